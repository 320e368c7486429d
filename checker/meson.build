checker = declare_dependency(dependencies: [sim, jansson, libdw, libxml2])
