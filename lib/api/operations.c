/* The public operations on a clrs_job. */
#include "lib/api/operations.h"

#include "lib/api/handle.h"
#include "lib/api/query.h"
#include "lib/api/submit.h"
#include "lib/job/task.h"
#include "lib/plan/families.h"

clrs_status clrs_enqueue(clrs_operation operation, clrs_handle *handle, const clrs_job *job, const clrs_destination *to)
{
    clrs_task task;
    clrs_status status = clrs_check_destination(handle, to);
    if (status == CLRS_OK)
        status = clrs_make_task(operation, job, false, &task);
    if (status == CLRS_OK)
        status = clrs_check_buffers(handle->context, task.operands, CLRS_ROLES);
    return status == CLRS_OK ? clrs_submit(handle, clrs_plan_task, task.is_empty ? NULL : &task, to) : status;
}

clrs_status clrs_sort_small(clrs_handle *handle, cl_command_queue queue, const clrs_job *job, cl_uint wait_count,
                            const cl_event *wait_list, cl_event *event)
{
    return clrs_enqueue(CLRS_SORT, handle, job, &(clrs_destination){queue, wait_count, wait_list, event});
}

clrs_status clrs_argsort_small(clrs_handle *handle, cl_command_queue queue, const clrs_job *job, cl_uint wait_count,
                               const cl_event *wait_list, cl_event *event)
{
    return clrs_enqueue(CLRS_ARGSORT, handle, job, &(clrs_destination){queue, wait_count, wait_list, event});
}

clrs_status clrs_select_small(clrs_handle *handle, cl_command_queue queue, const clrs_job *job, cl_uint wait_count,
                              const cl_event *wait_list, cl_event *event)
{
    return clrs_enqueue(CLRS_SELECT, handle, job, &(clrs_destination){queue, wait_count, wait_list, event});
}

clrs_status clrs_median_small(clrs_handle *handle, cl_command_queue queue, const clrs_job *job, cl_uint wait_count,
                              const cl_event *wait_list, cl_event *event)
{
    return clrs_enqueue(CLRS_MEDIAN, handle, job, &(clrs_destination){queue, wait_count, wait_list, event});
}

clrs_status clrs_quantile_small(clrs_handle *handle, cl_command_queue queue, const clrs_job *job, cl_uint wait_count,
                                const cl_event *wait_list, cl_event *event)
{
    return clrs_enqueue(CLRS_QUANTILE, handle, job, &(clrs_destination){queue, wait_count, wait_list, event});
}

clrs_status clrs_rearrange(clrs_handle *handle, cl_command_queue queue, const clrs_job *job, cl_uint wait_count,
                           const cl_event *wait_list, cl_event *event)
{
    return clrs_enqueue(CLRS_REARRANGE, handle, job, &(clrs_destination){queue, wait_count, wait_list, event});
}

clrs_status clrs_prepare(clrs_handle *handle, clrs_operation operation, const clrs_job *job, clrs_info *info)
{
    clrs_task task;
    clrs_status status = clrs_check_preparation(handle, info);
    if (status == CLRS_OK)
        status = clrs_make_task(operation, job, true, &task);
    return status == CLRS_OK ? clrs_build_ahead(handle, clrs_plan_task, task.is_empty ? NULL : &task, info) : status;
}
