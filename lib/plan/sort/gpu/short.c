#include "lib/plan/sort/gpu/short.h"

#include "clsrc/sort/parameters.h"
#include "lib/base/arithmetic.h"
#include "lib/plan/sort/kernels.h"
#include "lib/plan/sort/short.h"

typedef struct sort_buffers {
    job_buffers job;
    SORT_BUFFERS
} sort_buffers;

static size_t count_groups(const clrs_task *task, const clrs_sort_constants *kernel)
{
    const size_t slices = kernel->in_slices ? clrs_divide_up(clrs_length_bound(task), kernel->wires) : 1;
    return clrs_divide_up(task->job.count * slices, (size_t)kernel->base.group * kernel->arrays);
}

void clrs_add_short_pass(const clrs_task *task, const clrs_sort_constants *kernel, clrs_plan *plan, clrs_memory lists,
                         size_t list_at, size_t tile)
{
    const unsigned variant = clrs_add_sort_variant(plan, kernel);
    if (plan->is_ahead)
        return;
    const sort_buffers buffers = {.job = clrs_job_buffers(task), .lists_data = lists};
    const sort_numbers numbers = {.job = clrs_job_numbers(task, &kernel->job), .list_at = list_at, .tile = tile};
    CLRS_ADD_PASS(plan, variant, count_groups(task, kernel), buffers, numbers);
}

clrs_status clrs_plan_gpu_short(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan)
{
    clrs_sort_constants kernel;
    const clrs_status status = clrs_choose_short_kernel(task, profile, &kernel);
    if (status == CLRS_OK)
        clrs_add_short_pass(task, &kernel, plan, (clrs_memory){0}, 0, 0);
    return status;
}
