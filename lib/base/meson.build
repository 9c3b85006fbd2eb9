os_sources = files(host_machine.system() == 'windows' ? 'windows.c' : 'posix.c')
