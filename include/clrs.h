/* clrs for OpenCL programs: the jobs of <clrs_core.h>, enqueued on your own queues and buffers.
 *
 *     clrs_handle *clrs;
 *     clrs_create(context, device, &clrs);
 *     const clrs_job *job = CLRS_JOB(.type = CLRS_F32, .length = 9, .count = 1000000, .keys = clrs_packed(buffer));
 *     clrs_sort_small(clrs, queue, job, 0, NULL, NULL);
 *     clrs_destroy(clrs);
 */
#ifndef CLRS_H
#define CLRS_H

#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

#include "clrs_core.h"

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* ---- Handles ---- */

/* Makes a handle for a device of your own context, which it retains until it is destroyed. clrs_open needs no context.
 *
 * Unless the driver is NVIDIA's, PoCL, Intel's for CPUs or Oclgrind, this first checks two small jobs against known
 * answers, which takes as long as building two kernels. CLRS_VERIFY=1 in the environment forces that check, and
 * CLRS_VERIFY=0 skips it. */
clrs_status clrs_create(cl_context context, cl_device_id device, clrs_handle **handle);

/* Sets `*count` to the number of OpenCL devices that clrs_open chooses among, and stores up to `capacity` of them. */
clrs_status clrs_list_devices(cl_uint capacity, cl_device_id *devices, cl_uint *count);

/* A handle's own objects, which last as long as it does: do not release them. The queue is in order, and is the one on
 * which clrs_run puts every job that has a buffer among its views. A handle that is not OpenCL's has NULL
 * for all three. */
cl_context clrs_get_context(const clrs_handle *handle);
cl_device_id clrs_get_device(const clrs_handle *handle);
clrs_status clrs_get_queue(clrs_handle *handle, cl_command_queue *queue);

/* ---- Views. These take an OpenCL buffer, never a pointer to an array. For that, see clrs_host. ---- */

static inline clrs_view clrs_packed(cl_mem buffer)
{
    clrs_view view = {buffer, 0, 0, 0, 0, CLRS_PACKED, NULL, NULL, 0};
    return view;
}

static inline clrs_view clrs_interleaved(cl_mem buffer)
{
    clrs_view view = {buffer, 0, 0, 0, 0, CLRS_INTERLEAVED, NULL, NULL, 0};
    return view;
}

/* Rows with a pitch are (buffer, 0, 1, pitch); a sliding window is (buffer, 0, 1, 1). */
static inline clrs_view clrs_strided(cl_mem buffer, size_t offset, ptrdiff_t element_stride, ptrdiff_t array_stride)
{
    clrs_view view = {buffer, offset, element_stride, array_stride, 0, CLRS_STRIDED, NULL, NULL, 0};
    return view;
}

/* ---- Operations ----
 * Each does the clrs_operation of its name, and behaves like a clEnqueue* call: it checks the job, builds its kernel on
 * first use, enqueues and returns, never waiting for the queue. The job starts after the `wait_count` events of
 * `wait_list`, which is NULL if there are none. Unless `event` is NULL, it gets an event for you to release, which
 * completes when all of the job has, even if there was nothing to do. A job that is refused enqueues nothing and leaves
 * `event` unset.
 *
 * Views here are buffers. For host memory, clrs_run does the same jobs. */

clrs_status clrs_sort_small(clrs_handle *handle, cl_command_queue queue, const clrs_job *job, cl_uint wait_count,
                            const cl_event *wait_list, cl_event *event);
clrs_status clrs_argsort_small(clrs_handle *handle, cl_command_queue queue, const clrs_job *job, cl_uint wait_count,
                               const cl_event *wait_list, cl_event *event);
clrs_status clrs_select_small(clrs_handle *handle, cl_command_queue queue, const clrs_job *job, cl_uint wait_count,
                              const cl_event *wait_list, cl_event *event);
clrs_status clrs_median_small(clrs_handle *handle, cl_command_queue queue, const clrs_job *job, cl_uint wait_count,
                              const cl_event *wait_list, cl_event *event);
clrs_status clrs_quantile_small(clrs_handle *handle, cl_command_queue queue, const clrs_job *job, cl_uint wait_count,
                                const cl_event *wait_list, cl_event *event);
clrs_status clrs_sigma_clip_small(clrs_handle *handle, cl_command_queue queue, const clrs_job *job, cl_uint wait_count,
                                  const cl_event *wait_list, cl_event *event);
clrs_status clrs_mad_small(clrs_handle *handle, cl_command_queue queue, const clrs_job *job, cl_uint wait_count,
                           const cl_event *wait_list, cl_event *event);
clrs_status clrs_trimmed_mean_small(clrs_handle *handle, cl_command_queue queue, const clrs_job *job,
                                    cl_uint wait_count, const cl_event *wait_list, cl_event *event);
clrs_status clrs_biweight_small(clrs_handle *handle, cl_command_queue queue, const clrs_job *job, cl_uint wait_count,
                                const cl_event *wait_list, cl_event *event);
clrs_status clrs_mode_small(clrs_handle *handle, cl_command_queue queue, const clrs_job *job, cl_uint wait_count,
                            const cl_event *wait_list, cl_event *event);
clrs_status clrs_rank_small(clrs_handle *handle, cl_command_queue queue, const clrs_job *job, cl_uint wait_count,
                            const cl_event *wait_list, cl_event *event);
clrs_status clrs_rearrange(clrs_handle *handle, cl_command_queue queue, const clrs_job *job, cl_uint wait_count,
                           const cl_event *wait_list, cl_event *event);
clrs_status clrs_filter(clrs_handle *handle, cl_command_queue queue, const clrs_filter_job *job, cl_uint wait_count,
                        const cl_event *wait_list, cl_event *event);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
