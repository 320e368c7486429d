checker_sources = files(
  'findings/debug_info.c',
  'findings/diagnose.c',
  'findings/diagnostic.c',
  'findings/diagnostic_json.c',
  'findings/findings.c',
  'findings/ranks.c',
  'findings/symbols.c',
  'findings/wording.c',
  'report/deliver.c',
  'report/json.c',
  'report/junit.c',
  'report/report.c',
  'report/sarif.c',
  'report/source.c',
  'report/suppressions.c',
  'report/terminal.c',
  'report/text_diagnostic.c',
  'report/text_summary.c',
  'rules/rule.c',
)
checker_sources += rule_table

checker_needs = [sim, user_files, jansson, libdw, libxml2, cc.find_library('stdc++')]
checker = declare_dependency(dependencies: checker_needs,
  link_with: static_library('checker', checker_sources, dependencies: checker_needs))
