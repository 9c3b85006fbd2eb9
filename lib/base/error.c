#include "lib/base/error.h"

#include <stdarg.h>
#include <stdio.h>

/* An array, so that there is no destructor to run when a thread ends. */
static _Thread_local char last_error[CLRS_ERROR_SIZE];

const char *clrs_last_error(void)
{
    return last_error;
}

clrs_status clrs_fail(clrs_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(last_error, sizeof last_error, format, arguments);
    va_end(arguments);
    return status;
}

clrs_status clrs_out_of_memory(void)
{
    return clrs_fail(CLRS_OUT_OF_HOST_MEMORY, "out of host memory");
}
