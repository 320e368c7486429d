fuzz_sources = files('logs.c', 'mutate.c', 'play.c', 'source.c', 'target.c',
  get_option('libfuzzer') ? 'guided.c' : 'seeded.c')
fuzz_link_args = get_option('libfuzzer') ? ['-fsanitize=fuzzer'] : []
