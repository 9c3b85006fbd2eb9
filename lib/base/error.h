/* Setting the calling thread's last error. */
#pragma once

#include "clrs_core.h"
#include "gen/common/text.h"

/* Longer messages are cut. This holds the part of a build log that matters, its beginning. */
enum { CLRS_ERROR_SIZE = 8192 };

/* Records the message and returns `status`. */
clrs_status clrs_fail(clrs_status status, const char *format, ...) CLRS_PRINTF(2, 3);

/* Records and returns CLRS_OUT_OF_HOST_MEMORY. */
clrs_status clrs_out_of_memory(void);
