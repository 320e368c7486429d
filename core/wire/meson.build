wire_sources = files(
  'channel.c',
  'heap.c',
)
wire = declare_dependency(dependencies: common,
  link_with: static_library('wire', wire_sources, dependencies: common,
    gnu_symbol_visibility: 'hidden'))
