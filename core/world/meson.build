world = declare_dependency(dependencies: [wire, glib])
