/* Setting the calling thread's last error. */
#ifndef CLRS_LIB_BASE_ERROR_H
#define CLRS_LIB_BASE_ERROR_H

#include "clrs.h"
#include "gen/common/text.h"

/* Longer messages are cut. This has room for the part of a build log that matters, its beginning. */
enum { CLRS_ERROR_SIZE = 8192 };

/* Records the message and returns `status`. */
clrs_status clrs_fail(clrs_status status, const char *format, ...) CLRS_PRINTF(2, 3);

/* Returns `status`, what the OpenCL function `call` gave, and records it if it is a failure. */
clrs_status clrs_check_call(cl_int status, const char *call);

/* Records and returns CL_OUT_OF_HOST_MEMORY. */
clrs_status clrs_out_of_memory(void);

#endif
