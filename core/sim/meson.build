sim = declare_dependency(dependencies: [world])
