scenarios = declare_dependency(dependencies: [checker, models, lua])
