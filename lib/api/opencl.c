/* The calls of <clrs.h> that take or give OpenCL's objects. */
#include "lib/device/opencl/opencl.h"
#include "lib/api/handle.h"
#include "lib/api/jobs.h"
#include "lib/base/error.h"
#include "lib/device/opencl/functions.h"
#include "lib/device/opencl/search.h"

static clrs_status find_opencl(const clrs_handle *handle, clrs_opencl_device **device)
{
    const clrs_status status = clrs_check_handle(handle);
    if (status != CLRS_OK || (*device = clrs_opencl_of(handle->runner.device)))
        return status;
    return clrs_fail(CLRS_INVALID_ARGUMENT,
                     "the handle is for %s, which has no OpenCL queues: use clrs_run, or open an OpenCL device",
                     clrs_device_name(handle));
}

clrs_status clrs_list_devices(cl_uint capacity, cl_device_id *devices, cl_uint *count)
{
    return clrs_list_opencl(capacity, devices, count);
}

cl_context clrs_get_context(const clrs_handle *handle)
{
    const clrs_opencl_device *const device = handle ? clrs_opencl_of(handle->runner.device) : NULL;
    return device ? device->context : NULL;
}

cl_device_id clrs_get_device(const clrs_handle *handle)
{
    const clrs_opencl_device *const device = handle ? clrs_opencl_of(handle->runner.device) : NULL;
    return device ? device->id : NULL;
}

clrs_status clrs_get_queue(clrs_handle *handle, cl_command_queue *queue)
{
    if (!queue)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "queue is NULL");
    *queue = NULL;
    clrs_opencl_device *device = NULL;
    const clrs_status status = find_opencl(handle, &device);
    return device ? clrs_own_queue(device, CLRS_MAIN_QUEUE, queue) : status;
}

static clrs_status check_queue(const clrs_handle *handle, const clrs_opencl_queue *to)
{
    clrs_opencl_device *device = NULL;
    const clrs_status status = find_opencl(handle, &device);
    return device ? clrs_check_queue(device, to) : status;
}

static clrs_status enqueue(clrs_operation operation, clrs_handle *handle, const clrs_job *job, clrs_opencl_queue to)
{
    const clrs_status status = check_queue(handle, &to);
    return status == CLRS_OK ? clrs_enqueue(handle, &to, false, operation, job) : status;
}

clrs_status clrs_sort_small(clrs_handle *handle, cl_command_queue queue, const clrs_job *job, cl_uint wait_count,
                            const cl_event *wait_list, cl_event *event)
{
    return enqueue(CLRS_SORT, handle, job, (clrs_opencl_queue){queue, wait_count, wait_list, event, NULL});
}

clrs_status clrs_argsort_small(clrs_handle *handle, cl_command_queue queue, const clrs_job *job, cl_uint wait_count,
                               const cl_event *wait_list, cl_event *event)
{
    return enqueue(CLRS_ARGSORT, handle, job, (clrs_opencl_queue){queue, wait_count, wait_list, event, NULL});
}

clrs_status clrs_select_small(clrs_handle *handle, cl_command_queue queue, const clrs_job *job, cl_uint wait_count,
                              const cl_event *wait_list, cl_event *event)
{
    return enqueue(CLRS_SELECT, handle, job, (clrs_opencl_queue){queue, wait_count, wait_list, event, NULL});
}

clrs_status clrs_median_small(clrs_handle *handle, cl_command_queue queue, const clrs_job *job, cl_uint wait_count,
                              const cl_event *wait_list, cl_event *event)
{
    return enqueue(CLRS_MEDIAN, handle, job, (clrs_opencl_queue){queue, wait_count, wait_list, event, NULL});
}

clrs_status clrs_quantile_small(clrs_handle *handle, cl_command_queue queue, const clrs_job *job, cl_uint wait_count,
                                const cl_event *wait_list, cl_event *event)
{
    return enqueue(CLRS_QUANTILE, handle, job, (clrs_opencl_queue){queue, wait_count, wait_list, event, NULL});
}

clrs_status clrs_sigma_clip_small(clrs_handle *handle, cl_command_queue queue, const clrs_job *job, cl_uint wait_count,
                                  const cl_event *wait_list, cl_event *event)
{
    return enqueue(CLRS_SIGMA_CLIP, handle, job, (clrs_opencl_queue){queue, wait_count, wait_list, event, NULL});
}

clrs_status clrs_mad_small(clrs_handle *handle, cl_command_queue queue, const clrs_job *job, cl_uint wait_count,
                           const cl_event *wait_list, cl_event *event)
{
    return enqueue(CLRS_MAD, handle, job, (clrs_opencl_queue){queue, wait_count, wait_list, event, NULL});
}

clrs_status clrs_trimmed_mean_small(clrs_handle *handle, cl_command_queue queue, const clrs_job *job,
                                    cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    return enqueue(CLRS_TRIMMED_MEAN, handle, job, (clrs_opencl_queue){queue, wait_count, wait_list, event, NULL});
}

clrs_status clrs_biweight_small(clrs_handle *handle, cl_command_queue queue, const clrs_job *job, cl_uint wait_count,
                                const cl_event *wait_list, cl_event *event)
{
    return enqueue(CLRS_BIWEIGHT, handle, job, (clrs_opencl_queue){queue, wait_count, wait_list, event, NULL});
}

clrs_status clrs_rank_small(clrs_handle *handle, cl_command_queue queue, const clrs_job *job, cl_uint wait_count,
                            const cl_event *wait_list, cl_event *event)
{
    return enqueue(CLRS_RANK, handle, job, (clrs_opencl_queue){queue, wait_count, wait_list, event, NULL});
}

clrs_status clrs_mode_small(clrs_handle *handle, cl_command_queue queue, const clrs_job *job, cl_uint wait_count,
                            const cl_event *wait_list, cl_event *event)
{
    return enqueue(CLRS_MODE, handle, job, (clrs_opencl_queue){queue, wait_count, wait_list, event, NULL});
}

clrs_status clrs_rearrange(clrs_handle *handle, cl_command_queue queue, const clrs_job *job, cl_uint wait_count,
                           const cl_event *wait_list, cl_event *event)
{
    return enqueue(CLRS_REARRANGE, handle, job, (clrs_opencl_queue){queue, wait_count, wait_list, event, NULL});
}

clrs_status clrs_filter(clrs_handle *handle, cl_command_queue queue, const clrs_filter_job *job, cl_uint wait_count,
                        const cl_event *wait_list, cl_event *event)
{
    clrs_opencl_queue to = {queue, wait_count, wait_list, event, NULL};
    const clrs_status status = check_queue(handle, &to);
    return status == CLRS_OK ? clrs_enqueue_filter(handle, &to, false, job) : status;
}
