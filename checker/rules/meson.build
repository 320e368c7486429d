rule_ids = declare_dependency(include_directories: root)
