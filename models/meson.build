model_sources = files(
  'cluster.c',
  'model.c',
  'placement.c',
  'platform.c',
  'routes.c',
  'sandbox.c',
  'wifi.c',
)
model_needs = [sim, engine, libxml2, lua]
models = declare_dependency(dependencies: model_needs,
  link_with: static_library('models', model_sources, dependencies: model_needs))

# The build folder's share/ leads to the data files in the source tree: see core/files/shipped.h.
run_command('mkdir', '-p', meson.project_build_root() / 'share', check: true)
run_command('ln', '-sfn', meson.current_source_dir(), meson.project_build_root() / 'share/models',
  check: true)
install_data('mpich.lua', 'openmpi.lua', 'small-pool.lua', 'standard.lua', 'strict.lua', 'stub.lua',
  install_dir: shipped / 'models')
install_subdir('lib', install_dir: shipped / 'models')
install_subdir('platforms', install_dir: shipped / 'models')
