# Followed by two absolute paths, this prints the way from the first to the second.
way_between = ['realpath', '--canonicalize-missing', '--no-symlinks', '--relative-to']
prefix = get_option('prefix')
bindir = prefix / get_option('bindir')
shipped = get_option('datadir') / 'mpisim'

installed_places = []
foreach name, folder : {'MPI': mpi_home, 'DATA': shipped}
  way = run_command(way_between, bindir, prefix / folder, check: true).stdout().strip()
  installed_places += f'-DMPISIM_INSTALLED_@name@="@way@"'
endforeach

user_files = declare_dependency(dependencies: glib, include_directories: root,
  link_with: static_library('files', 'cache_folder.c', 'files.c', 'helper.c', 'interruption.c',
    'launch_line.c', 'scratch.c', 'shipped.c', 'subprocess.c',
    c_args: installed_places,
    dependencies: glib, include_directories: root))
