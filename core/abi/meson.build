subdir('fortran')
subdir('vendor')

standard_abi_source = custom_target('standard_abi',
  output: 'standard_abi.c',
  depend_files: [api_files, '../api/writers/standard_abi.lua'],
  command: [api_generator, 'writers.standard_abi'])

libmpi_abi = shared_library('mpi_abi', standard_abi_source, fortran_sentinels,
  soversion: 1,
  c_args: ['-fno-plt', '-g0'],
  dependencies: [api],
  link_args: few_mappings,
  link_with: libmpisim,
  install: true,
  install_dir: mpi_home / 'lib',
  install_rpath: '$ORIGIN')

libmpifort_abi = shared_library('mpifort_abi',
  fortran_sources, fortran_native_sources, fortran_modules[0], checked_mpif,
  soversion: 1,
  c_args: ['-fno-plt'],
  dependencies: [api, rule_ids.partial_dependency(sources: true, includes: true)],
  gnu_symbol_visibility: 'hidden',
  link_args: libc_first,
  link_whole: fortran_glue,
  link_with: [libmpi_abi, libmpisim],
  install: true,
  install_dir: mpi_home / 'lib',
  install_rpath: '$ORIGIN')

vendor_libraries = []
foreach name, parts : vendors
  vendor_libraries += shared_library('mpisim-' + name, parts[0],
    dependencies: [vendor, old_glibc],
    gnu_symbol_visibility: 'hidden',
    link_whole: [vendor_common, vendor_glue],
    link_with: libmpisim,
    link_args: parts[1].full_path(),
    link_depends: parts[1],
    install: true,
    install_dir: mpi_home / 'lib',
    install_rpath: '$ORIGIN')
endforeach

# An auditor has a namespace of its own, which a sanitizer's runtime would be loaded into again.
libselector = shared_library('mpisim-selector', 'selector.c',
  c_args: ['-fno-sanitize=all', '-ffreestanding', '-fno-stack-protector'],
  link_args: ['-fno-sanitize=all', '-nostdlib'],
  override_options: ['b_coverage=false'],
  include_directories: root,
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: mpi_home / 'lib')
