sim_sources = files(
  'activity.c',
  'command.c',
  'events.c',
  'files/caller.c',
  'files/calls.c',
  'files/commit.c',
  'files/emulator.c',
  'files/isolation.c',
  'files/journal.c',
  'files/listing.c',
  'files/names.c',
  'files/store.c',
  'files/supervisor.c',
  'files/view.c',
  'fork_server.c',
  'inherited.c',
  'lanes.c',
  'launcher.c',
  'lookout.c',
  'output.c',
  'outside.c',
  'patience.c',
  'remote.c',
  'resources.c',
  'reuse/part.c',
  'reuse/residents.c',
  'reuse/reuse.c',
  'reuse/troupe.c',
  'simulation.c',
  'turns.c',
  'whereabouts.c',
)
sim_needs = [world, user_files, libdw, dependency('threads')]
sim = declare_dependency(dependencies: sim_needs,
  link_with: static_library('sim', sim_sources, dependencies: sim_needs))

# SimGrid is opened at run time, so only its headers are needed here.
engine_needs = [world, user_files, cc.find_library('dl')]
engine = declare_dependency(dependencies: engine_needs,
  link_with: static_library('engine', 'actors.c', 'engine.c', 'flows.c', 'probe.c',
    c_args: '-DSIMGRID_SONAME="libsimgrid.so.@0@"'.format(simgrid.version()),
    dependencies: [engine_needs, simgrid.partial_dependency(compile_args: true)]))
