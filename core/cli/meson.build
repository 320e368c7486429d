subdir('compile')
