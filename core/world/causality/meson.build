world_sources += files(
  'causality.c',
  'clock.c',
  'order.c',
  'wait_graph.c',
)
