world_sources += files(
  'connectedness.c',
  'connection.c',
  'port.c',
  'spawn.c',
)
