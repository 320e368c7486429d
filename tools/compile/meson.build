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

program_names = ['mpicc', 'mpicxx', 'mpic++', 'mpifort', 'mpif90', 'mpif77', 'mpiexec', 'mpirun']
run_command('sh', files('link_home.sh'), meson.project_build_root(), program_names, check: true)

way_to_mpisim = run_command(way_between, prefix / mpi_home / 'bin', bindir / 'mpisim',
  check: true).stdout().strip()
foreach name : program_names
  install_symlink(name, install_dir: mpi_home / 'bin', pointing_to: way_to_mpisim)
endforeach

programs = declare_dependency(dependencies: [user_files, libdw],
  link_with: static_library('programs',
    'build.c',
    'cache.c',
    'charge.c',
    'compiler.c',
    'flang.c',
    'fill.c',
  'interfaces.c',
    'language.c',
    'linkage.c',
    'make_rule.c',
    'mpiexec.c',
    'program.c',
    'sources.c',
    'watch.c',
    dependencies: [checker, user_files]))
