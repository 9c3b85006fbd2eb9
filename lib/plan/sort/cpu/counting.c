#include "lib/plan/sort/cpu/counting.h"

#include "clsrc/sort/cpu/long/counting.h"
#include "lib/base/arithmetic.h"
#include "lib/plan/sort/cpu/general.h"
#include "lib/plan/sort/cpu/long.h"
#include "lib/plan/sort/cpu/short.h"
#include "lib/plan/sort/cpu/workspace.h"

enum {
    LEAST_BYTES = 512,      /* in an array that repays its histogram */
    LEAST_SHORTS = 1 << 16, /* likewise */
    LEAST_PART = 1 << 17,   /* keys that repay a histogram more and a second launch */
    WIDEST_STRIDE = 16,     /* in bytes. Keys that lie further apart are transposed and compared instead. */
};

static const clrs_kernel kernel = CLRS_CPU_LONG_KERNEL("clsrc/sort/cpu/long/counting.cl");

typedef struct cpu_counting_buffers {
    job_buffers job;
    CPU_COUNTING_BUFFERS
} cpu_counting_buffers;

static bool has_close_keys(const clrs_task *task)
{
    const clrs_operand *const keys = &task->operands[CLRS_KEYS];
    return clrs_stride_size(keys->axes[CLRS_ELEMENT_AXIS].stride) <= WIDEST_STRIDE / keys->item_size;
}

/* Then planning ahead cannot know whether the keys will be close. */
static bool stride_is_count(const clrs_task *task)
{
    return task->operands[CLRS_KEYS].layout == CLRS_INTERLEAVED && !task->job.group_size;
}

bool clrs_takes_cpu_counting_sort(const clrs_task *task, const clrs_profile *profile)
{
    if (profile->target != CLRS_CPU || task->ragged)
        return false;
    const clrs_operand *const keys = &task->operands[CLRS_KEYS];
    return keys->item_size <= 2 && task->job.length >= (keys->item_size == 1 ? LEAST_BYTES : LEAST_SHORTS) &&
           (has_close_keys(task) || stride_is_count(task)) && !clrs_has(task, CLRS_VALUES_OUT) &&
           clrs_has(task, CLRS_KEYS_OUT) != clrs_has(task, CLRS_INDICES_OUT);
}

clrs_status clrs_plan_cpu_counting_sort(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan)
{
    if (stride_is_count(task) && (plan->is_ahead || !has_close_keys(task))) {
        const clrs_status status =
            (clrs_takes_short_on_cpu(task, profile) ? clrs_plan_short_on_cpu : clrs_plan_long_cpu_sort)(task, profile,
                                                                                                        plan);
        if (status != CLRS_OK || !plan->is_ahead)
            return status;
    }

    const clrs_cpu_long_constants constants = clrs_cpu_code_constants_for(task, profile);
    const unsigned variant = clrs_add_variant(plan, &kernel, &constants, sizeof constants);
    if (plan->is_ahead)
        return CLRS_OK;

    const size_t groups = clrs_cpu_groups(profile, plan->keys, 1), count = task->job.count;
    const size_t parts = count >= 4 * groups ? 1 : clrs_larger(clrs_smaller(groups, task->job.length / LEAST_PART), 1);
    const size_t histogram_bytes = BUCKETS_FOR(constants.base.key_size) * sizeof(uint32_t);
    cpu_counting_buffers buffers = {.job = clrs_job_buffers(task)};
    clrs_status status = clrs_add_large_scratch(plan, profile, groups * histogram_bytes, 0, &buffers.counters);
    if (status == CLRS_OK && parts > 1)
        status = clrs_add_large_scratch(plan, profile, count * parts * histogram_bytes, 0, &buffers.histograms);
    if (status != CLRS_OK)
        return status;

    cpu_counting_numbers numbers = {.job = clrs_cpu_job_numbers(task, &constants.base, &constants.job),
                                    .options = clrs_job_options(task),
                                    .parts = parts,
                                    .only_counts = true};
    if (parts > 1)
        CLRS_ADD_PASS(plan, variant, groups, buffers, numbers);
    numbers.only_counts = false;
    CLRS_ADD_PASS(plan, variant, groups, buffers, numbers);
    return CLRS_OK;
}
