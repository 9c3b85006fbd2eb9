#include "lib/plan/sort/gpu/ping_pong.h"

#include <assert.h>

#include "lib/base/arithmetic.h"
#include "lib/base/error.h"

clrs_status clrs_choose_batch(const clrs_task *task, const clrs_profile *profile, const clrs_plan *plan,
                              size_t index_size, size_t passes, size_t *in_batch)
{
    const size_t count = task->job.count, length = clrs_length_bound(task);
    const size_t widest = clrs_larger(clrs_larger(clrs_item_size(&task->job, CLRS_KEYS), task->job.value_size),
                                      clrs_has(task, CLRS_INDICES_OUT) ? index_size : 0);
    const size_t largest_buffer = (size_t)(profile->buffer_bytes < SIZE_MAX ? profile->buffer_bytes : SIZE_MAX);
    assert(widest > 0 && length > 0);
    *in_batch = clrs_smaller(count, largest_buffer / widest / length);
    if (*in_batch == 0 || clrs_divide_up(count, *in_batch) > (CLRS_MAX_PASSES - plan->pass_count) / passes)
        return clrs_fail(
            CLRS_UNSUPPORTED,
            "%zu arrays of %zu keys need scratch buffers of %zu bytes a key, but the device's largest has %zu", count,
            length, widest, largest_buffer);
    return CLRS_OK;
}

/* An even buffer is needed only where the output cannot serve, because the job lacks it, kernels may not read it, or
 * its items have another size. */
static clrs_memory add_even_buffer(const clrs_operand *out, size_t elements, size_t size, clrs_plan *plan)
{
    const bool output_serves = clrs_is_present(out) && !out->write_only && out->item_size == size;
    return clrs_add_scratch(plan, output_serves ? 0 : elements * size, 0);
}

clrs_ping_pong clrs_add_ping_pong(const clrs_task *task, size_t elements, size_t times, size_t index_size,
                                  clrs_plan *plan)
{
    const size_t key = clrs_item_size(&task->job, CLRS_KEYS), index = clrs_has(task, CLRS_INDICES_OUT) ? index_size : 0,
                 value = clrs_has(task, CLRS_VALUES_OUT) ? task->job.value_size : 0;
    const size_t odd = times > 1 ? elements : 0, even = times > 2 ? elements : 0;
    clrs_ping_pong buffers;
    buffers.keys_odd = clrs_add_scratch(plan, odd * key, 0);
    buffers.values_odd = clrs_add_scratch(plan, odd * value, 0);
    buffers.indices_odd = clrs_add_scratch(plan, odd * index, 0);
    buffers.keys_even = add_even_buffer(&task->operands[CLRS_KEYS_OUT], even, key, plan);
    buffers.values_even = add_even_buffer(&task->operands[CLRS_VALUES_OUT], even, value, plan);
    buffers.indices_even = add_even_buffer(&task->operands[CLRS_INDICES_OUT], even, index, plan);
    return buffers;
}
