# What makes samples. The explorer itself, and the tree, are in the checker's library.
sampling_sources = files(
  'budget.c',
  'lenient_chooser.c',
  'run_limit.c',
  'sampling/coverage.c',
  'sampling/delayer.c',
  'sampling/novelty.c',
  'sampling/outliers.c',
  'sampling/predictions.c',
  'sampling/sample.c',
  'sampling/sample_worker.c',
  'sampling/sampler.c',
  'sampling/shaker.c',
  'sampling/survey.c',
  'worker_process.c',
)

checker = declare_dependency(dependencies: checker,
  link_with: static_library('sampling', sampling_sources, dependencies: checker_needs,
    c_args: '-DVIEWED=const'))
