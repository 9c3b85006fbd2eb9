#include "lib/host/filter.h"

#include "lib/base/arithmetic.h"
#include "lib/host/in_place.h"
#include "lib/run/work.h"

/* A halo's slices travel with two chunks, so a chunk should have this many times as many of its own. */
enum { SLICES_PER_HALO = 8 };

/* The slices in a halo. It is the same on both sides of a chunk, because a border that reflects turns a window's reach
 * on one side into reach on the other. */
static size_t halo_of(const clrs_filter_task *task)
{
    const size_t before = (size_t)-task->first[0];
    return clrs_larger(before, task->job.window[0] - 1 - before);
}

/* A run of input slices, which wraps around where it passes the last. */
typedef struct slices {
    size_t first, count;
    size_t lead; /* how many of them come before the chunk's own first */
} slices;

/* The input slices of a chunk. Where they reach an end of the input and do not wrap, the kernel applies the border
 * there as it would to the whole input. */
static slices inputs_of(const clrs_filter_task *task, size_t first, size_t count)
{
    const size_t total = task->job.shape[0], halo = halo_of(task);
    if (halo && task->job.border == CLRS_BORDER_WRAP) {
        const clrs_operand *const mask = &task->operands[CLRS_FILTER_MASK];
        if (count + 2 * halo >= total || !clrs_is_in_host(&task->operands[CLRS_FILTER_IN]) ||
            (clrs_is_present(mask) && !clrs_is_in_host(mask)))
            return (slices){0, total, first};
        return (slices){(first + total - halo) % total, count + 2 * halo, halo};
    }
    const size_t lead = clrs_smaller(first, halo);
    return (slices){first - lead, lead + clrs_smaller(count + halo, total - first), lead};
}

static size_t chunk_bytes(const clrs_filter_task *task, size_t inputs, size_t outputs)
{
    const size_t counts[CLRS_FILTER_OPERANDS] = {inputs, outputs, inputs, outputs};
    size_t total = 0;
    for (unsigned i = 0; i < CLRS_FILTER_OPERANDS; i++) {
        const clrs_operand part = clrs_slice(task->operands[i], 0, 0, clrs_smaller(counts[i], task->job.shape[0]));
        if (clrs_is_in_host(&part) && __builtin_add_overflow(total, clrs_item_bytes(&part), &total))
            return SIZE_MAX;
    }
    return total;
}

static size_t measure(const void *state, size_t first, size_t *count) // NOLINT(readability-non-const-parameter)
{
    return chunk_bytes(state, inputs_of(state, first, *count).count, *count);
}

/* Narrows `input` to these slices, and moves them to the device. */
static clrs_status send_inputs(clrs_chunk *chunk, slices inputs, unsigned which, clrs_operand *input)
{
    const size_t before_end = clrs_smaller(inputs.count, input->axes[0].count - inputs.first);
    const clrs_operand head = clrs_slice(*input, 0, inputs.first, before_end),
                       tail = clrs_slice(*input, 0, 0, inputs.count - before_end);
    if (before_end == inputs.count) {
        *input = head;
        return clrs_is_in_host(input) ? clrs_move_to_device(chunk, which, true, input) : CLRS_OK;
    }
    *input = clrs_slice(*input, 0, 0, inputs.count);
    const clrs_status status = clrs_reserve(chunk, which, input);
    if (status != CLRS_OK)
        return status;
    clrs_operand staged = *input;
    staged.memory.base = chunk->buffers[which].staging;
    const clrs_operand staged_head = clrs_slice(staged, 0, 0, before_end);
    const clrs_operand staged_tail = clrs_slice(staged, 0, before_end, tail.axes[0].count);
    clrs_copy_items(&staged_head, &head);
    clrs_copy_items(&staged_tail, &tail);
    return clrs_transfer_staging(chunk, which, clrs_item_bytes(input), false);
}

static clrs_status start(const void *state, clrs_chunk *chunk)
{
    clrs_filter_task task = *(const clrs_filter_task *)state;
    const slices inputs = inputs_of(&task, chunk->first, chunk->count);
    task.first[0] += (ptrdiff_t)inputs.lead;
    task.is_open_ended = chunk->count < task.job.shape[0];

    clrs_status status = CLRS_OK;
    clrs_operand outputs[CLRS_FILTER_OPERANDS] = {0};
    for (unsigned i = 0; i < CLRS_FILTER_OPERANDS && status == CLRS_OK; i++) {
        clrs_operand *const operand = &task.operands[i];
        if (operand->is_read)
            status = send_inputs(chunk, inputs, i, operand);
        else if (operand->is_written)
            outputs[i] = *operand = clrs_slice(*operand, 0, chunk->first, chunk->count);
        if (clrs_is_in_host(&outputs[i]))
            status = clrs_move_to_device(chunk, i, false, operand);
    }
    const clrs_work work = clrs_work_of_filter(&task);
    if (status == CLRS_OK)
        status = clrs_submit(chunk->runner, &work, chunk->queue);
    for (unsigned i = 0; i < CLRS_FILTER_OPERANDS && status == CLRS_OK; i++)
        if (clrs_is_in_host(&outputs[i]))
            status = clrs_fetch(chunk, i, &outputs[i]);
    return status;
}

clrs_status clrs_run_host_filter(const clrs_runner *runner, clrs_spare_chunks *spare, const clrs_filter_job *job)
{
    clrs_filter_task task;
    clrs_status status = clrs_make_filter_task(job, false, &task);
    if (status != CLRS_OK || task.is_empty)
        return status;
    const clrs_work work = clrs_work_of_filter(&task);
    status = clrs_check_memory(runner->device, &work, true);
    if (status != CLRS_OK || clrs_try_in_place(runner, &work, &status))
        return status;
    const size_t halo = halo_of(&task), good = 2 * halo * SLICES_PER_HALO; /* Halving may take half of that. */
    const clrs_chunking chunking = {
        .state = &task,
        .work = &work,
        .total = task.job.shape[0],
        .least = "one slice, with those that its windows reach,",
        .least_bytes = chunk_bytes(&task, 1 + 2 * halo, 1),
        .good_bytes = chunk_bytes(&task, good, good),
        .measure = measure,
        .start = start,
    };
    return clrs_run_chunks(runner, spare, &chunking);
}
