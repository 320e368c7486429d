run_command('ln', '-sfn', meson.current_source_dir(), meson.project_build_root() / 'share/litmus',
  check: true)
install_subdir('.', install_dir: shipped / 'litmus', strip_directory: true,
  exclude_files: 'meson.build')
