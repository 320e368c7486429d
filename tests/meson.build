subdir('fuzz')
if get_option('unit_tests')
  subdir('unit')
endif

# tests/run finds the tests by itself, and runs them in parallel.
runner = find_program('run')
foreach suite, filter : {'unit': 'unit/', 'rules': 'rules/', 'programs': 'programs/',
                         'commands': 'commands/', 'manual': '.md'}
  test(suite, runner, args: ['--build', meson.project_build_root(), filter],
    is_parallel: false, timeout: 0)
endforeach
