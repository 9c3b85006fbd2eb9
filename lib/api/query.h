/* Asks the driver what checking and planning need to know, so that those make no OpenCL call themselves. */
#ifndef CLRS_LIB_API_QUERY_H
#define CLRS_LIB_API_QUERY_H

#include "lib/api/driver.h"
#include "lib/job/buffers.h"
#include "lib/plan/profile.h"

/* Refuses a device that is too old. */
clrs_status clrs_query_profile(cl_device_id device, const clrs_driver *driver, clrs_profile *profile);

/* Describes the operand's buffer. Refuses one that is not a buffer of `context`. */
clrs_status clrs_query_buffer(cl_context context, const clrs_operand *operand, clrs_buffer_facts *facts);

/* clrs_query_buffer for each operand that is present, then clrs_check_operands. */
clrs_status clrs_check_buffers(cl_context context, clrs_operand *operands, unsigned count);

#endif
