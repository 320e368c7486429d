subdir('compile')
subdir('record')
subdir('conform')
subdir('cli')
