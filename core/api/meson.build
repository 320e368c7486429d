api_generator = [lua_program, files('generate.lua'), '@OUTDIR@']
api_files = files(
  'api.lua',
  'c.lua',
  'callbacks.lua',
  'constants.lua',
  'functions/attributes.lua',
  'functions/collectives.lua',
  'functions/communicators.lua',
  'functions/datatypes.lua',
  'functions/environment.lua',
  'functions/errors.lua',
  'functions/files.lua',
  'functions/one_sided.lua',
  'functions/point_to_point.lua',
  'functions/processes.lua',
  'functions/removed.lua',
  'functions/requests.lua',
  'functions/tools.lua',
  'functions/topologies.lua',
  'kinds.lua',
  'list.lua',
  'state_roles.lua',
  'waits.lua',
)

fortran_files = files(
  'fortran/arguments.lua',
  'fortran/binding.lua',
  'fortran/constants.lua',
  'fortran/interfaces.lua',
  'fortran/mpif.lua',
)

# All that programs compile and link against is installed under this folder.
mpi_home = get_option('libdir') / 'mpisim'

entry_files = custom_target('entries',
  input: 'writers/entries.lua',
  output: ['entries.h', 'impl.h', 'entries.c'],
  depend_files: [api_files, 'passing.lua'],
  command: [api_generator, '@INPUT@'])

subdir('include')

api = declare_dependency(sources: [mpi_header, entry_files[0], entry_files[1]],
  include_directories: [root, include_directories('.', 'include')])
