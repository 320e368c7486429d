# The build tree gets a home like the installed one, made of links to where things are built.
built_home = 'mpi'
run_command('sh', files('link_home.sh'), meson.project_build_root(), built_home, check: true)

to_prefix = []
foreach folder : get_option('bindir').split('/')
  to_prefix += '..'
endforeach

programs = declare_dependency(dependencies: [user_files, libdw],
  link_with: static_library('programs',
    '../home.c',
    '../program.c',
    'build.c',
    'cache.c',
    'interfaces.c',
    'language.c',
    'wrapper.c',
    c_args: [
      '-DMPISIM_BUILT_HOME="@0@"'.format(built_home),
      '-DMPISIM_INSTALLED_HOME="@0@"'.format('/'.join(to_prefix) / mpi_home),
    ],
    dependencies: [checker, user_files]))
