# Meson's dependency('mpi') asks pkg-config for Open MPI's names first.
packages = {
  'c': ['mpisim', 'mpi', 'mpi-c', 'mpi-cxx', 'ompi-c', 'ompi-cxx'],
  'fortran': ['mpisim-fortran', 'mpi-fort', 'ompi-fort'],
}
foreach language, names : packages
  foreach name : names
    configure_file(input: 'mpisim.pc.in', output: name + '.pc',
      configuration: {
        'VERSION': meson.project_version(),
        'COMPILE': language == 'fortran' ? '-fallow-argument-mismatch' : '',
        'LINK': language == 'fortran' ? '-lmpifort_abi' : '',
      },
      install_dir: mpi_home / 'pkgconfig')
  endforeach
endforeach

built_home = 'mpi'
program_names = ['mpicc', 'mpicxx', 'mpic++', 'mpifort', 'mpif90', 'mpif77', 'mpiexec', 'mpirun']
run_command('sh', files('link_home.sh'), meson.project_build_root(), built_home, program_names,
  check: true)

bin_to_prefix = ''
foreach folder : get_option('bindir').split('/')
  bin_to_prefix += '../'
endforeach
home_to_prefix = ''
foreach folder : mpi_home.split('/')
  home_to_prefix += '../'
endforeach
foreach name : program_names
  install_symlink(name, install_dir: mpi_home / 'bin',
    pointing_to: '..' / home_to_prefix / get_option('bindir') / 'mpisim')
endforeach

programs = declare_dependency(dependencies: [user_files, libdw],
  link_with: static_library('programs',
    '../home.c',
    '../linkage.c',
    '../mpiexec.c',
    '../program.c',
    'build.c',
    'cache.c',
    'charge.c',
    'interfaces.c',
    'language.c',
    'watch.c',
    'wrapper.c',
    c_args: [
      '-DMPISIM_BUILT_HOME="@0@"'.format(built_home),
      '-DMPISIM_INSTALLED_HOME="@0@"'.format(bin_to_prefix / mpi_home),
    ],
    dependencies: [checker, user_files]))
