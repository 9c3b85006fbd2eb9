#include "lib/api/jobs.h"

#include "lib/api/handle.h"
#include "lib/host/batch.h"
#include "lib/host/filter.h"
#include "lib/run/work.h"

static clrs_status enqueue(const clrs_runner *runner, void *queue, bool is_captured, clrs_work work)
{
    work.is_captured = is_captured;
    const clrs_status status = clrs_check_memory(runner->device, &work, false);
    return status == CLRS_OK ? clrs_submit(runner, &work, queue) : status;
}

clrs_status clrs_enqueue(clrs_handle *handle, void *queue, bool is_captured, clrs_operation operation,
                         const clrs_job *job)
{
    clrs_task task;
    const clrs_status status = clrs_make_task(operation, job, false, &task);
    return status == CLRS_OK ? enqueue(&handle->runner, queue, is_captured, clrs_work_of(&task)) : status;
}

clrs_status clrs_enqueue_filter(clrs_handle *handle, void *queue, bool is_captured, const clrs_filter_job *job)
{
    clrs_filter_task task;
    const clrs_status status = clrs_make_filter_task(job, false, &task);
    return status == CLRS_OK ? enqueue(&handle->runner, queue, is_captured, clrs_work_of_filter(&task)) : status;
}

clrs_status clrs_prepare(clrs_handle *handle, clrs_operation operation, const clrs_job *job, clrs_info *info)
{
    clrs_task task;
    clrs_status status = clrs_check_handle(handle);
    if (status != CLRS_OK || (status = clrs_make_task(operation, job, true, &task)) != CLRS_OK)
        return status;
    const clrs_work work = clrs_work_of(&task);
    status = clrs_check_spaces(handle->runner.device, &work, false);
    return status == CLRS_OK ? clrs_build_ahead(&handle->runner, &work, info) : status;
}

clrs_status clrs_prepare_filter(clrs_handle *handle, const clrs_filter_job *job, clrs_info *info)
{
    clrs_filter_task task;
    clrs_status status = clrs_check_handle(handle);
    if (status != CLRS_OK || (status = clrs_make_filter_task(job, true, &task)) != CLRS_OK)
        return status;
    const clrs_work work = clrs_work_of_filter(&task);
    return clrs_build_ahead(&handle->runner, &work, info);
}

clrs_status clrs_run(clrs_handle *handle, clrs_operation operation, const clrs_job *job)
{
    const clrs_status status = clrs_check_handle(handle);
    return status == CLRS_OK ? clrs_run_batch(&handle->runner, &handle->spare_chunks, operation, job) : status;
}

clrs_status clrs_run_filter(clrs_handle *handle, const clrs_filter_job *job)
{
    const clrs_status status = clrs_check_handle(handle);
    return status == CLRS_OK ? clrs_run_host_filter(&handle->runner, &handle->spare_chunks, job) : status;
}
