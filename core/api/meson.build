api = declare_dependency(include_directories: root)
