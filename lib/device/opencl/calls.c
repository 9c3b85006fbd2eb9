#include "lib/device/opencl/calls.h"

#include <stdatomic.h>

#include "lib/base/error.h"
#include "lib/base/lock.h"
#include "lib/base/system.h"

#if defined __APPLE__
#define LOADER "/System/Library/Frameworks/OpenCL.framework/OpenCL"
#elif defined _WIN32
#define LOADER "OpenCL.dll"
#else
#define LOADER "libOpenCL.so.1"
#endif

clrs_opencl_calls clrs_cl;

static bool load_from(void *library)
{
    bool has_all = library != NULL;
#define LOAD(name) has_all = has_all && (clrs_cl.name = (__typeof__(clrs_cl.name))clrs_os_symbol(library, "cl" #name));
    CLRS_OPENCL_CALLS(LOAD)
#undef LOAD
    return has_all;
}

bool clrs_load_opencl(void)
{
    static clrs_lock lock = CLRS_LOCK_INITIALIZER;
    static bool is_loaded;
    clrs_lock_acquire(&lock);
    /* The program's own OpenCL comes first, since its objects may be of no use to any other. */
    is_loaded = is_loaded || load_from(clrs_os_load_library(NULL)) || load_from(clrs_os_load_library(LOADER));
    const bool result = is_loaded;
    clrs_lock_release(&lock);
    return result;
}

clrs_status clrs_check_unforked(void)
{
    static atomic_uint first_user; /* that process's count of forks, plus 1 */
    const unsigned own = clrs_os_fork_count() + 1;
    if (atomic_load(&first_user) == 0)
        atomic_store(&first_user, own);
    if (atomic_load(&first_user) == own)
        return CLRS_OK;
    return clrs_fail(CLRS_DEVICE_NOT_AVAILABLE,
                     "this process was forked from one that had used OpenCL, whose drivers do not survive a fork. "
                     "Use the device \"host\" here, fork before the first use, or start the process afresh.");
}

clrs_status clrs_check_call(cl_int status, const char *call)
{
    if (status == CL_SUCCESS)
        return CLRS_OK;
    return clrs_fail(status, "%s failed: %s (%d)", call, clrs_status_string(status), status);
}
