#ifndef CLRS_LIB_API_HANDLE_H
#define CLRS_LIB_API_HANDLE_H

#include "clrs.h"
#include "lib/api/driver.h"
#include "lib/plan/profile.h"
#include "lib/run/tables.h"

struct clrs_handle {
    cl_context context;
    cl_device_id device_id;
    clrs_driver driver;
    clrs_profile profile;
    struct clrs_programs *programs;
    struct clrs_scratch_pool *scratch;
    _Atomic(struct clrs_runner *) runner; /* NULL until clrs_run or clrs_get_queue needs it */
    clrs_tables tables;
};

#endif
