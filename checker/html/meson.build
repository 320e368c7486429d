html_page = custom_target('html_page',
  input: ['bundle.lua', 'page.html', 'page.css', get_option('d3'), 'analysis.js', 'main.js',
    'painter.js', 'panels.js', 'pictures.js', 'run.js', 'view.js'],
  output: 'page.c',
  capture: true,
  command: [lua_program, '@INPUT@'])
