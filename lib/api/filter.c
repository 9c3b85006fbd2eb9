/* The public operations on a clrs_filter_job. */
#include "lib/plan/filter/filter.h"
#include "lib/api/handle.h"
#include "lib/api/query.h"
#include "lib/api/submit.h"
#include "lib/base/error.h"

clrs_status clrs_filter(clrs_handle *handle, cl_command_queue queue, const clrs_filter_job *job, cl_uint wait_count,
                        const cl_event *wait_list, cl_event *event)
{
    const clrs_destination to = {queue, wait_count, wait_list, event};
    clrs_filter_task task;
    clrs_status status = clrs_check_destination(handle, &to);
    if (status == CLRS_OK)
        status = clrs_make_filter_task(job, false, &task);
    if (status == CLRS_OK && (task.job.keys.host || task.job.keys_out.host))
        status =
            clrs_fail(CLRS_INVALID_ARGUMENT, "%s is host memory, which clrs_run_filter takes but clrs_filter does not",
                      task.job.keys.host ? "keys" : "keys_out");
    if (status == CLRS_OK)
        status = clrs_check_buffers(handle->context, task.operands, CLRS_FILTER_OPERANDS);
    return status == CLRS_OK ? clrs_submit(handle, clrs_plan_filter, task.is_empty ? NULL : &task, &to) : status;
}

clrs_status clrs_prepare_filter(clrs_handle *handle, const clrs_filter_job *job, clrs_info *info)
{
    clrs_filter_task task;
    clrs_status status = clrs_check_preparation(handle, info);
    if (status == CLRS_OK)
        status = clrs_make_filter_task(job, true, &task);
    return status == CLRS_OK ? clrs_build_ahead(handle, clrs_plan_filter, task.is_empty ? NULL : &task, info) : status;
}
