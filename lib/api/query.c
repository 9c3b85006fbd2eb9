#include "lib/api/query.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/arithmetic.h"
#include "lib/base/error.h"

enum { COMPUTE_CAPABILITY_MAJOR_NV = 0x4000 }; /* from cl_nv_device_attribute_query */

/* ---- Devices ---- */

/* For answers of any length. The caller frees the result, which is NULL after a failure. */
static void *ask_for_all(clrs_status *status, cl_device_id id, cl_device_info name)
{
    size_t size = 0;
    if (*status == CLRS_OK)
        *status = clrs_check_call(clGetDeviceInfo(id, name, 0, NULL, &size), "clGetDeviceInfo");
    if (*status != CLRS_OK)
        return NULL;
    void *const value = calloc(size + sizeof(size_t), 1);
    if (!value)
        *status = clrs_out_of_memory();
    clrs_ask_device(status, id, name, size, value);
    return value;
}

clrs_status clrs_query_profile(cl_device_id device, const clrs_driver *driver, clrs_profile *profile)
{
    const char *const version = driver->device_version;
    if (strncmp(version, "OpenCL 1.0", 10) == 0 || strncmp(version, "OpenCL 1.1", 10) == 0)
        return clrs_fail(CLRS_UNSUPPORTED, "device supports %s, and clrs needs OpenCL 1.2", version);

    clrs_status status = CLRS_OK;
    clrs_device_facts facts = {.type = driver->type, .platform_name = driver->platform};
    clrs_ask_device(&status, device, CL_DEVICE_VENDOR_ID, sizeof facts.vendor_id, &facts.vendor_id);
    clrs_ask_device(&status, device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof facts.compute_units, &facts.compute_units);
    clrs_ask_device(&status, device, CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, sizeof facts.int_lanes, &facts.int_lanes);
    clrs_ask_device(&status, device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof facts.max_group, &facts.max_group);
    clrs_ask_device(&status, device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof facts.local_bytes, &facts.local_bytes);
    clrs_ask_device(&status, device, CL_DEVICE_LOCAL_MEM_TYPE, sizeof facts.local_type, &facts.local_type);
    clrs_ask_device(&status, device, CL_DEVICE_MAX_PARAMETER_SIZE, sizeof facts.parameter_bytes,
                    &facts.parameter_bytes);
    clrs_ask_device(&status, device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof facts.buffer_bytes, &facts.buffer_bytes);

    size_t *const item_sizes = ask_for_all(&status, device, CL_DEVICE_MAX_WORK_ITEM_SIZES);
    char *const conformance = ask_for_all(&status, device, CL_DEVICE_PROFILE);
    char *const extensions = ask_for_all(&status, device, CL_DEVICE_EXTENSIONS);
    if (item_sizes && conformance && extensions) {
        facts.max_group = clrs_smaller(facts.max_group, item_sizes[0]);
        facts.has_int64 = strcmp(conformance, "FULL_PROFILE") == 0 || strstr(extensions, "cles_khr_int64");
        if (strstr(extensions, "cl_nv_device_attribute_query"))
            clrs_ask_device(&status, device, COMPUTE_CAPABILITY_MAJOR_NV, sizeof facts.compute_capability,
                            &facts.compute_capability);
        *profile = clrs_profile_of(&facts);
    }
    free(item_sizes);
    free(conformance);
    free(extensions);
    return status;
}

/* ---- Buffers ---- */

static void ask_buffer(cl_int *status, cl_mem buffer, cl_mem_info name, size_t size, void *value)
{
    if (*status == CL_SUCCESS)
        *status = clGetMemObjectInfo(buffer, name, size, value, NULL);
}

clrs_status clrs_query_buffer(cl_context context, const clrs_operand *operand, clrs_buffer_facts *facts)
{
    cl_mem buffer = operand->memory.buffer;
    cl_context owner = NULL;
    cl_mem_object_type type = 0;
    cl_int status = CL_SUCCESS;
    *facts = (clrs_buffer_facts){0};
    ask_buffer(&status, buffer, CL_MEM_CONTEXT, sizeof owner, &owner);
    ask_buffer(&status, buffer, CL_MEM_TYPE, sizeof type, &type);
    ask_buffer(&status, buffer, CL_MEM_FLAGS, sizeof facts->flags, &facts->flags);
    ask_buffer(&status, buffer, CL_MEM_SIZE, sizeof facts->size, &facts->size);
    ask_buffer(&status, buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof facts->root, &facts->root);
    if (facts->root)
        ask_buffer(&status, buffer, CL_MEM_OFFSET, sizeof facts->base, &facts->base);
    else
        facts->root = buffer;
    if (facts->flags & CL_MEM_USE_HOST_PTR)
        ask_buffer(&status, buffer, CL_MEM_HOST_PTR, sizeof facts->host, &facts->host);

    if (status != CL_SUCCESS)
        return clrs_fail(status, "%s: clGetMemObjectInfo failed: %s", operand->name, clrs_status_string(status));
    if (owner != context)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "%s belongs to another context", operand->name);
    if (type != CL_MEM_OBJECT_BUFFER)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "%s is not a buffer", operand->name);
    return CLRS_OK;
}

clrs_status clrs_check_buffers(cl_context context, clrs_operand *operands, unsigned count)
{
    clrs_buffer_facts facts[CLRS_MAX_OPERANDS];
    clrs_status status = CLRS_OK;
    for (unsigned i = 0; i < count && status == CLRS_OK; i++)
        if (clrs_is_present(&operands[i]))
            status = clrs_query_buffer(context, &operands[i], &facts[i]);
    return status == CLRS_OK ? clrs_check_operands(operands, facts, count) : status;
}
