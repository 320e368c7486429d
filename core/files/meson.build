user_files = declare_dependency(dependencies: glib, include_directories: root,
  link_with: static_library('files', 'files.c', dependencies: glib, include_directories: root))
