project('mpisim', 'c', version: '0.1.0', license: 'MIT', meson_version: '>=1.0',
  default_options: ['c_std=gnu17', 'warning_level=2', 'buildtype=debugoptimized'])

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', '-DMPISIM_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments('-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes',
    '-Wno-unused-parameter', '-Wno-missing-field-initializers'),
  language: 'c')

root = include_directories('.')
lua_program = find_program('lua5.4')
glib = dependency('glib-2.0')
jansson = dependency('jansson')
libdw = dependency('libdw')
libxml2 = dependency('libxml-2.0')
lua = dependency('lua5.4')
simgrid = dependency('simgrid')
zlib = dependency('zlib')
maths = cc.find_library('m')

# For the libraries that programs link. Bound to AddressSanitizer's memcpy, which has no version,
# they would fall under the --wrap of --watch-memory.
libc_first = []
if get_option('b_sanitize').contains('address') and cc.get_id() == 'gcc'
  libc_first = ['-fno-sanitize=address', '-Wl,--no-as-needed,-lc,-lasan']
endif

# Each mapping of a library is copied, faulted in and torn down for every rank.
few_mappings = '-Wl,-z,noseparate-code'

if get_option('libfuzzer')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: 'c')
endif

# In the order of the layers, which .ci/layers checks.
subdir('core/api')
subdir('checker/rules')
subdir('core/common')
subdir('core/wire')
subdir('core/rank')
subdir('core/abi')
subdir('core/watch')
subdir('core/system')
subdir('core/world')
subdir('core/runtime')
subdir('checker')
subdir('models')
subdir('scenarios')
subdir('tools')

# Defined here so that it is build/mpisim.
mpisim = executable('mpisim', cli_sources, dependencies: cli_needs, install: true,
  link_args: '-Wl,--export-dynamic')
custom_target('man_page', input: 'tools/cli/man_page.lua', output: 'mpisim.1', capture: true,
  command: [lua_program, '@INPUT@', mpisim.full_path()], depends: mpisim,
  install: true, install_dir: get_option('mandir') / 'man1')
install_data('tools/cli/completion.bash', rename: 'mpisim',
  install_dir: get_option('datadir') / 'bash-completion/completions')

subdir('tests')

# Beside mpisim, so that it finds the same data files.
if get_option('unit_tests')
  # One target reads its own debug information.
  executable('fuzz', fuzz_sources, dependencies: cli_needs, c_args: '-g2',
    link_args: fuzz_link_args)
endif
