/* The check that is made of a driver on which the library is not tested. Some drivers' compilers turn right kernels
 * into wrong ones, and nothing else would tell the user. */
#pragma once

#include "lib/run/submit.h"

/* The runner should have no disk cache, and be used for nothing else. The names are for the message. */
clrs_status clrs_verify(const clrs_runner *runner, const char *driver_name, const char *driver_version);
