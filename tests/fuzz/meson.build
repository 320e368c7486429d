fuzz_sources = files('mutate.c', 'play.c', 'recording.c', 'source.c', 'tape.c', 'target.c',
  '../../tools/cli/rank_counts.c',
  get_option('libfuzzer') ? 'guided.c' : 'seeded.c')
fuzz_link_args = get_option('libfuzzer') ? ['-fsanitize=fuzzer'] : []
