world_sources = files(
  'access_map.c',
  'access_table.c',
  'buffer.c',
  'checkpoint.c',
  'choice.c',
  'commit.c',
  'communicator.c',
  'deadlock.c',
  'ending.c',
  'finalize.c',
  'finding.c',
  'gate.c',
  'mailbox.c',
  'matching.c',
  'message.c',
  'naming.c',
  'operation.c',
  'piles.c',
  'polling.c',
  'resource.c',
  'site.c',
  'timers.c',
  'turn.c',
  'wait.c',
  'world.c',
)
subdir('causality')
subdir('collective')
subdir('file')
subdir('jobs')
subdir('rma')
world_needs = [wire, glib]
world = declare_dependency(dependencies: world_needs,
  link_with: static_library('world', world_sources, dependencies: world_needs,
    gnu_symbol_visibility: 'hidden'))
