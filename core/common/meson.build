common_sources = files(
  'base.c',
  'intervals.c',
)
common_needs = [api, rule_ids, maths]
common = declare_dependency(dependencies: common_needs,
  link_with: static_library('common', common_sources, dependencies: common_needs,
    gnu_symbol_visibility: 'hidden'))
