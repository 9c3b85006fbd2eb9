#include "lib/device/opencl/opencl.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/arithmetic.h"
#include "lib/base/error.h"
#include "lib/device/opencl/functions.h"

enum { CAPABILITY_MAJOR_NV = 0x4000 }; /* from cl_nv_device_attribute_query */

/* Large enough to hide the cost of a chunk's commands, and small enough for a handle to keep its buffers. */
enum { CHUNK_BYTES = 32 << 20 };

/* For answers of any length. The caller frees the result, which is NULL after a failure. */
static void *ask_for_all(clrs_status *status, cl_device_id id, cl_device_info name)
{
    size_t size = 0;
    if (*status == CLRS_OK)
        *status = CLRS_CALL(GetDeviceInfo, id, name, 0, NULL, &size);
    if (*status != CLRS_OK)
        return NULL;
    void *const value = calloc(size + sizeof(size_t), 1);
    if (!value)
        *status = clrs_out_of_memory();
    clrs_ask_device(status, id, name, size, value);
    return value;
}

static clrs_status query_limits(cl_device_id id, clrs_opencl_device *device)
{
    const clrs_opencl_names *const names = &device->names;
    const char *const version = names->device_version;
    if (strncmp(version, "OpenCL 1.0", 10) == 0 || strncmp(version, "OpenCL 1.1", 10) == 0)
        return clrs_fail(CLRS_UNSUPPORTED, "device supports %s, and clrs needs OpenCL 1.2", version);

    /* The type is a set of bits, and a simulator may claim them all. */
    clrs_device_facts facts = {.is_cpu = (names->type & CL_DEVICE_TYPE_CPU) && !(names->type & CL_DEVICE_TYPE_GPU),
                               .platform_name = names->platform};
    cl_device_local_mem_type local_type = 0;
    cl_bool is_unified = CL_FALSE;
    cl_ulong memory_bytes = 0;
    clrs_status status = CLRS_OK;
#define ASK(name, value) clrs_ask_device(&status, id, name, sizeof(value), &(value))
    ASK(CL_DEVICE_VENDOR_ID, facts.vendor_id);
    ASK(CL_DEVICE_MAX_COMPUTE_UNITS, facts.compute_units);
    ASK(CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, facts.int_lanes);
    ASK(CL_DEVICE_MAX_WORK_GROUP_SIZE, facts.max_group);
    ASK(CL_DEVICE_LOCAL_MEM_SIZE, facts.local_bytes);
    ASK(CL_DEVICE_LOCAL_MEM_TYPE, local_type);
    ASK(CL_DEVICE_MAX_PARAMETER_SIZE, facts.parameter_bytes);
    ASK(CL_DEVICE_MAX_MEM_ALLOC_SIZE, facts.buffer_bytes);
    ASK(CL_DEVICE_HOST_UNIFIED_MEMORY, is_unified);
    ASK(CL_DEVICE_GLOBAL_MEM_SIZE, memory_bytes);

    size_t *const item_sizes = ask_for_all(&status, id, CL_DEVICE_MAX_WORK_ITEM_SIZES);
    char *const conformance = ask_for_all(&status, id, CL_DEVICE_PROFILE);
    char *const extensions = ask_for_all(&status, id, CL_DEVICE_EXTENSIONS);
    if (item_sizes && conformance && extensions) {
        if (strstr(extensions, "cl_nv_device_attribute_query"))
            ASK(CAPABILITY_MAJOR_NV, facts.compute_capability);
        facts.max_group = clrs_smaller(facts.max_group, item_sizes[0]);
        facts.has_local_memory = local_type == CL_LOCAL;
        facts.has_int64 = strcmp(conformance, "FULL_PROFILE") == 0 || strstr(extensions, "cles_khr_int64");
        facts.has_doubles = strstr(extensions, "cl_khr_fp64") != NULL;
        device->base.profile = clrs_profile_of(&facts);
    }
#undef ASK
    free(item_sizes);
    free(conformance);
    free(extensions);

    /* The query is deprecated, so a CPU may deny it and still work on the host's memory. Or it may be another
     * machine's, as under PoCL's remote driver. */
    device->base.shares_memory = is_unified || (names->type & CL_DEVICE_TYPE_CPU);
    device->base.never_shadows = is_unified && facts.is_cpu && device->is_pocl;
    device->base.memory_bytes = memory_bytes < SIZE_MAX ? (size_t)memory_bytes : SIZE_MAX;
    return status;
}

static clrs_status identify(cl_device_id id, clrs_opencl_device *device)
{
    const clrs_opencl_names *const names = &device->names;
    const clrs_status status = clrs_name_device(id, &device->names);
    if (status != CLRS_OK)
        return status;
    const bool is_cpu = names->type & CL_DEVICE_TYPE_CPU;
    device->is_pocl = strcmp(names->platform, "Portable Computing Language") == 0;
    device->trusts_queue_order = device->is_pocl || strcmp(names->platform, "NVIDIA CUDA") == 0;
    /* One of Intel's platforms may hold its GPUs beside the CPU. */
    device->is_tested = device->trusts_queue_order || strcmp(names->platform, "Oclgrind") == 0 ||
                        (is_cpu && strstr(names->platform, "Intel(R)") == names->platform);
    /* PoCL allocates a plain buffer at its first use, and aborts if it cannot. On a GPU this flag would ask for the
     * host's slower memory. */
    device->scratch.flags = CL_MEM_READ_WRITE | (is_cpu ? CL_MEM_ALLOC_HOST_PTR : 0);

    clrs_text identity = {0};
    clrs_text_add(&identity, "%s\n%s\n%s\n%s\n%s\n%s", names->platform, names->platform_version, names->device,
                  names->device_version, names->driver_version, CLRS_BUILD_OPTIONS);
    device->base.identity = device->identity = clrs_text_finish(&identity);
    return device->identity ? CLRS_OK : clrs_out_of_memory();
}

/* A sub-device may be used in a context that lists only its parent. */
static clrs_status check_membership(cl_context context, cl_device_id id)
{
    size_t size = 0;
    clrs_status status = CLRS_CALL(GetContextInfo, context, CL_CONTEXT_DEVICES, 0, NULL, &size);
    if (status != CLRS_OK)
        return status;
    cl_device_id *const members = malloc(size);
    if (!members)
        return clrs_out_of_memory();
    status = CLRS_CALL(GetContextInfo, context, CL_CONTEXT_DEVICES, size, members, NULL);

    bool found = false;
    while (status == CLRS_OK && id && !found) {
        for (size_t i = 0; i < size / sizeof *members; i++)
            found = found || members[i] == id;
        if (!found)
            clrs_ask_device(&status, id, CL_DEVICE_PARENT_DEVICE, sizeof id, &id);
    }
    free(members);
    return status == CLRS_OK && !found ? clrs_fail(CLRS_INVALID_ARGUMENT, "device is not one of the context's")
                                       : status;
}

static void close_device(clrs_device *base)
{
    clrs_opencl_device *const device = clrs_as_opencl(base);
    for (unsigned i = 0; i < CLRS_FIRST_CHUNK_QUEUE + CLRS_CHUNK_QUEUES; i++)
        if (atomic_load(&device->queues[i]))
            clrs_cl.ReleaseCommandQueue(atomic_load(&device->queues[i]));
    clrs_scratch_pool_destroy(&device->scratch);
    clrs_tables_destroy(&device->tables);
    if (device->id)
        clrs_cl.ReleaseDevice(device->id);
    if (device->context)
        clrs_cl.ReleaseContext(device->context);
    free(device->identity);
    free(device);
}

static const clrs_driver driver = {
    .close = close_device,
    .check_usable = clrs_check_unforked,
    .compile = clrs_opencl_compile,
    .save = clrs_opencl_save,
    .load = clrs_opencl_load,
    .unload = clrs_opencl_unload,
    .describe = clrs_opencl_describe,
    .launch = clrs_opencl_launch,
    .begin = clrs_opencl_begin,
    .finish = clrs_opencl_finish,
    .allocate = clrs_opencl_allocate,
    .release = clrs_opencl_release,
    .transfer = clrs_opencl_transfer,
    .wrap = clrs_opencl_wrap,
};

clrs_status clrs_open_opencl(cl_context context, cl_device_id id, clrs_device **device)
{
    clrs_status status = clrs_check_unforked();
    if (status != CLRS_OK)
        return status;
    if (!clrs_load_opencl())
        return clrs_fail(CLRS_DEVICE_NOT_FOUND, "the system has no loader for OpenCL 1.2, such as ocl-icd");
    clrs_opencl_device *const made = calloc(1, sizeof *made);
    if (!made)
        return clrs_out_of_memory();
    made->base = (clrs_device){&driver, made->names.device, .space = CLRS_OPENCL_SPACE, .chunk_bytes = CHUNK_BYTES};
    clrs_scratch_pool_init(&made->scratch, context);
    clrs_tables_init(&made->tables);

    status = identify(id, made);
    if (status == CLRS_OK)
        status = query_limits(id, made);
    if (status == CLRS_OK)
        status = check_membership(context, id);
    if (status == CLRS_OK && (status = CLRS_CALL(RetainContext, context)) == CLRS_OK)
        made->context = context;
    if (status == CLRS_OK && (status = CLRS_CALL(RetainDevice, id)) == CLRS_OK)
        made->id = id;
    if (status == CLRS_OK)
        *device = &made->base;
    else
        close_device(&made->base);
    return status;
}

clrs_opencl_device *clrs_opencl_of(clrs_device *device)
{
    return device->driver == &driver ? clrs_as_opencl(device) : NULL;
}

clrs_status clrs_check_queue(const clrs_opencl_device *device, const clrs_opencl_queue *to)
{
    if (!to->queue)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "queue is NULL");
    if (!to->wait_count != !to->wait_list)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "wait_count is %u, but wait_list is %sNULL", to->wait_count,
                         to->wait_list ? "not " : "");
    cl_context context = NULL;
    cl_device_id id = NULL;
    clrs_status status = CLRS_CALL(GetCommandQueueInfo, to->queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
    if (status == CLRS_OK)
        status = CLRS_CALL(GetCommandQueueInfo, to->queue, CL_QUEUE_DEVICE, sizeof id, &id, NULL);
    if (status == CLRS_OK && (context != device->context || id != device->id))
        return clrs_fail(CLRS_INVALID_ARGUMENT, "queue belongs to another %s than the handle",
                         context != device->context ? "context" : "device");
    return status;
}
