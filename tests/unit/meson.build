unit_tests = [
  'access_table',
  'clock',
  'intervals',
  'stripes',
  'findings',
  'names',
  'wording',
]
cmocka = dependency('cmocka')
foreach name : unit_tests
  executable(name, name + '.c', dependencies: [cmocka, checker, models, scenarios])
endforeach
executable('datatype', 'datatype.c', dependencies: [cmocka, common, glib],
  objects: libmpisim.extract_objects(typemap_sources))
executable('exploration', 'exploration.c', 'reference/generate.c', 'reference/print.c',
  'reference/standard.c', 'reference/player.c', dependencies: [cmocka, checker])
