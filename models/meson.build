models = declare_dependency(dependencies: [sim, libxml2, lua])
