subdir('glibc')

common_sources = files(
  'base.c',
  'error_class.c',
  'basic.c',
  'intervals.c',
  'reduce.c',
  'rule_names.c',
  'sequence.c',
  'signature.c',
  'soft_counts.c',
  'stripes.c',
)
common_needs = [api, rule_ids, maths]
common = declare_dependency(dependencies: common_needs,
  link_with: static_library('common', common_sources, dependencies: common_needs,
    c_args: ['-ftree-vectorize'], # for the reductions
    gnu_symbol_visibility: 'hidden'))
