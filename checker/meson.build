checker_sources = files(
  'buffering/knot.c',
  'buffering/relief.c',
  'buffering/search.c',
  'buffering/shadow.c',
  'explain/explain.c',
  'findings/debug_info.c',
  'findings/diagnose.c',
  'findings/diagnostic.c',
  'findings/diagnostic_json.c',
  'findings/findings.c',
  'findings/ranks.c',
  'findings/symbols.c',
  'findings/wording.c',
  'record.c',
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
  'schedule/dice.c',
  'schedule/follower.c',
  'schedule/logger.c',
  'schedule/read.c',
  'schedule/schedule.c',
  'schedule/write.c',
)
checker_sources += rule_table
subdir('buffers')

checker_needs = [sim, user_files, jansson, libdw, libxml2, cc.find_library('stdc++')]
checker = declare_dependency(dependencies: checker_needs,
  link_with: static_library('checker', checker_sources, dependencies: checker_needs))
