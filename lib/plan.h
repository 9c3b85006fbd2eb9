/* job -> plan: which kernels run a job on a device, and their shapes. */
#ifndef CLRS_LIB_PLAN_H
#define CLRS_LIB_PLAN_H

#include "clrs.h"

/* All that source generation sees. It has no padding, so its bytes are the key of the program in memory. */
typedef struct clrs_plan {
    cl_uint type;
} clrs_plan;

#endif
