scenario_sources = files(
  'director/director.c',
  'director/event.c',
  'director/host.c',
  'director/scenario.c',
  'director/slowdown.c',
  'director/latch.c',
)
scenario_needs = [checker, models, lua]
scenarios = declare_dependency(dependencies: scenario_needs,
  link_with: static_library('scenarios', scenario_sources, dependencies: scenario_needs))

mpisim_lua = executable('mpisim-lua', 'interpreter/binding.c', 'interpreter/main.c',
  'interpreter/pool.c',
  dependencies: [api, rule_ids, lua, user_files],
  link_with: [libmpi_abi, libmpisim],
  install: true,
  install_dir: mpi_home / 'lib',
  install_rpath: '$ORIGIN')

# As in models/: links let the build folder find what an installation has in these places.
run_command('ln', '-sfn', meson.current_source_dir(),
  meson.project_build_root() / 'share/scenarios', check: true)
run_command('ln', '-sfn', '../../scenarios/mpisim-lua', meson.project_build_root() / 'core/abi',
  check: true)
install_subdir('.', install_dir: shipped / 'scenarios', strip_directory: true,
  exclude_directories: ['director', 'interpreter'], exclude_files: 'meson.build')
