bin_to_data = run_command('realpath', '--canonicalize-missing', '--no-symlinks',
  '--relative-to', get_option('prefix') / get_option('bindir'),
  get_option('prefix') / get_option('datadir') / 'mpisim', check: true).stdout().strip()

user_files = declare_dependency(dependencies: glib, include_directories: root,
  link_with: static_library('files', 'files.c', 'keeper.c', 'scratch.c', 'shipped.c',
    'subprocess.c',
    c_args: '-DMPISIM_INSTALLED_DATA="@0@"'.format(bin_to_data),
    dependencies: glib, include_directories: root))
