wire = declare_dependency(dependencies: [common])
