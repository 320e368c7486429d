rank_sources += files(
  'cartesian.c',
  'dimensions.c',
  'distributed_graph.c',
  'graph.c',
  'topology.c',
)
