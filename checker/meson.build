checker_sources = files(
  'explain/explain.c',
  'wildcards.c',
  'report/baseline.c',
  'report/checks.c',
  'report/deliver.c',
  'report/html.c',
  'report/json.c',
  'report/junit.c',
  'report/perfetto.c',
  'report/report.c',
  'report/sarif.c',
  'report/source.c',
  'report/suppressions.c',
  'report/terminal.c',
  'report/text_diagnostic.c',
  'report/text_summary.c',
  'rules/rule.c',
  'timeline/account.c',
  'timeline/calls.c',
  'timeline/chart.c',
  'timeline/describe.c',
  'timeline/excerpt.c',
  'timeline/objects.c',
  'timeline/timeline.c',
)
subdir('html')
checker_sources += [rule_table, html_page]
subdir('buffers')
subdir('conform')
subdir('deadlock')
subdir('explore')
subdir('findings')
subdir('schedule')

checker_needs = [sim, user_files, jansson, libdw, libxml2, zlib, cc.find_library('stdc++')]
checker = declare_dependency(dependencies: checker_needs,
  link_with: static_library('checker', checker_sources, dependencies: checker_needs))
