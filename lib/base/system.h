/* The process, as each system has it. */
#pragma once

/* A shared library, which is never unloaded, or NULL. A NULL `name` gives the program with what it was linked to. */
void *clrs_os_load_library(const char *name);

/* To be cast to the function's real type. NULL if the library has none of that name. */
typedef void clrs_os_function(void);
clrs_os_function *clrs_os_symbol(void *library, const char *name);

/* How many forks lie between this process and the one that first asked. It takes no system call. */
unsigned clrs_os_fork_count(void);
