conformance = declare_dependency(dependencies: checker,
  link_with: static_library('conformance',
    'conform.c',
    'habits.c',
    'library.c',
    'litmus.c',
    'litmus_test.c',
    'oracle.c',
    'outcome.c',
    'test_pool.c',
    'violation.c',
    dependencies: checker))

run_command('ln', '-sfn', meson.current_source_dir() / 'litmus',
  meson.project_build_root() / 'share/litmus', check: true)
install_subdir('litmus', install_dir: shipped)
