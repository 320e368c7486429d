marking = declare_dependency(dependencies: [checker, programs],
  link_with: static_library('marking', 'attempt.c', 'marking.c', 'results.c', 'submission.c',
    dependencies: [checker, programs]))

install_subdir(meson.project_source_root() / 'docs/course', install_dir: shipped)
