# The libraries that ranks load need only glibc 2.28, whichever they are built with.

# Since 2.34 the C library has these names in a new version, or has them for the first time. Linked
# against a stand-in, the references carry no version, and name the library that had them before.
moved_names = {
  'dl.so.2': ['dladdr', 'dladdr1', 'dlclose', 'dlerror', 'dlinfo', 'dlopen', 'dlsym', 'dlvsym',
    '_dl_find_object', '_Fork', '__libc_single_threaded', '__rseq_offset'],
  'pthread.so.0': ['pthread_attr_getstack', 'pthread_attr_setstacksize', 'pthread_create',
    'pthread_detach', 'pthread_getattr_np', 'pthread_getspecific', 'pthread_join',
    'pthread_key_create', '__pthread_key_create', 'pthread_kill', 'pthread_mutex_trylock',
    'pthread_once', 'pthread_getcpuclockid', 'pthread_setspecific', 'pthread_sigmask',
    'pthread_testcancel'],
}
stand_ins = []
foreach library, names : moved_names
  aliases = []
  foreach name : names
    aliases += f'-Wl,--defsym=@name@=stand_in'
  endforeach
  stand_ins += shared_library('stand-in-' + library.split('.')[0], 'stand_in.c',
    link_args: [aliases, f'-Wl,-soname,lib@library@'],
    override_options: ['b_sanitize=none'])
endforeach

# Each file is linked only into a library that calls one of its functions.
glibc_fallbacks = static_library('glibc_fallbacks', 'find_object.c', 'fork.c', 'numbers.c',
  'stat.c', 'strerror.c', 'thread_id.c',
  c_args: ['-Wno-missing-prototypes', '-fno-sanitize=all'],
  include_directories: 'include',
  gnu_symbol_visibility: 'hidden')

old_glibc_headers = declare_dependency(include_directories: 'include')
old_glibc = declare_dependency(dependencies: old_glibc_headers,
  link_with: [glibc_fallbacks, stand_ins],
  link_args: ['-Wl,--wrap=_Fork', '-Wl,--wrap=_dl_find_object'])
