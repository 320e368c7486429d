simgrid_sources = files(
  'simgrid/actors.c',
  'simgrid/engine.c',
  'simgrid/flows.c',
  'simgrid/probe.c',
)
# SimGrid is opened at run time, so only its headers are needed here.
engine_needs = [world, user_files, cc.find_library('dl')]
engine = declare_dependency(dependencies: engine_needs,
  link_with: static_library('engine', simgrid_sources,
    implicit_include_directories: false, # or our simgrid/ would hide SimGrid's own
    c_args: '-DSIMGRID_SONAME="libsimgrid.so.@0@"'.format(simgrid.version()),
    dependencies: [engine_needs, simgrid.partial_dependency(compile_args: true)]))

model_sources = files(
  'libraries/model.c',
  'platforms/cluster.c',
  'platforms/placement.c',
  'platforms/platform.c',
  'platforms/routes.c',
  'platforms/wifi.c',
  'sandbox/sandbox.c',
)
model_needs = [runtime, engine, libxml2, lua]
models = declare_dependency(dependencies: model_needs,
  link_with: static_library('models', model_sources, dependencies: model_needs))

# The build folder's share/ leads to the data files in the source tree: see core/system/shipped.h.
run_command('mkdir', '-p', meson.project_build_root() / 'share', check: true)
run_command('ln', '-sfn', meson.current_source_dir(), meson.project_build_root() / 'share/models',
  check: true)
install_subdir('libraries', install_dir: shipped / 'models', exclude_files: ['model.c', 'model.h'])
install_subdir('sandbox', install_dir: shipped / 'models',
  exclude_files: ['sandbox.c', 'sandbox.h'])
install_data('platforms/fat-tree.xml', 'platforms/laptop.xml', 'platforms/torus.xml', 'platforms/two-sites.xml',
  install_dir: shipped / 'models/platforms')
