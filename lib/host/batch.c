#include "lib/host/batch.h"

#include <inttypes.h>
#include <stdlib.h>

#include "lib/base/arithmetic.h"
#include "lib/base/error.h"
#include "lib/host/batch_chunks.h"
#include "lib/host/in_place.h"
#include "lib/host/labels.h"
#include "lib/run/work.h"

/* A task with `lengths` or `offsets`, and what the host has read of those. */
typedef struct ragged_batch {
    clrs_task *task;
    clrs_segments segments;
    unsigned char *copies[CLRS_ROLES]; /* of those entries, where it needs any */
} ragged_batch;

/* The name of an operand in host memory that `offsets` cut up, or NULL. */
static const char *host_operand_at_offsets(const clrs_task *task)
{
    for (clrs_role role = 0; role < CLRS_DATA_ROLES; role++)
        if (task->operands[role].at_offsets && clrs_is_in_host(&task->operands[role]))
            return task->operands[role].name;
    return NULL;
}

static bool writes_at_offsets(const clrs_task *task)
{
    for (clrs_role role = 0; role < CLRS_DATA_ROLES; role++)
        if (task->operands[role].at_offsets && task->operands[role].is_written)
            return true;
    return false;
}

/* Finds the entries of `lengths`, `offsets` or `ends` in host memory, or brings a copy there. */
static clrs_status read_entries(clrs_device *device, ragged_batch *batch, clrs_role role, const unsigned char **entries)
{
    const clrs_operand *const operand = &batch->task->operands[role];
    if (!clrs_is_present(operand) || clrs_is_in_host(operand)) {
        *entries = clrs_is_present(operand) ? clrs_address(operand) : NULL;
        return CLRS_OK;
    }
    if (host_operand_at_offsets(batch->task))
        return clrs_fail(CLRS_INVALID_ARGUMENT, "%s is a buffer, but must be host memory, since %s is", operand->name,
                         host_operand_at_offsets(batch->task));
    const size_t bytes = clrs_item_bytes(operand);
    if (!(*entries = batch->copies[role] = malloc(bytes)))
        return clrs_out_of_memory();
    const clrs_transfer down = {
        batch->copies[role], bytes, 1, 0, operand->memory.base, operand->offset * operand->item_size, true};
    void *queue = NULL;
    const clrs_status status = device->driver->begin(device, CLRS_MAIN_QUEUE, &queue);
    return status == CLRS_OK ? device->driver->finish(device, queue, device->driver->transfer(device, queue, &down))
                             : status;
}

/* Sets the count of each host operand that offsets cut up, as far as the address space allows. */
static void set_host_counts(clrs_task *task, size_t count)
{
    for (clrs_operand *operand = task->operands; operand < task->operands + CLRS_DATA_ROLES; operand++)
        if (operand->at_offsets && clrs_is_in_host(operand))
            operand->axes[CLRS_ELEMENT_AXIS].count = clrs_smaller(count, PTRDIFF_MAX / 2 / operand->item_size);
}

/* Checks the memory, but for that which only the entries can bound, and reads the entries. */
static clrs_status survey(clrs_device *device, const clrs_work *work, ragged_batch *batch)
{
    clrs_task *const task = batch->task;
    const unsigned char *entries[CLRS_ROLES] = {NULL};
    set_host_counts(task, 0);
    clrs_status status = clrs_check_memory(device, work, true);
    for (clrs_role role = CLRS_LENGTHS; role <= CLRS_ENDS && status == CLRS_OK; role++)
        status = read_entries(device, batch, role, &entries[role]);
    if (status != CLRS_OK)
        return status;

    set_host_counts(task, SIZE_MAX);
    const size_t entry_size = clrs_item_size(&task->job, CLRS_OFFSETS);
    const unsigned char *const begins = entries[CLRS_OFFSETS];
    batch->segments = (clrs_segments){
        .begins = begins,
        .ends = !begins              ? entries[CLRS_LENGTHS]
                : entries[CLRS_ENDS] ? entries[CLRS_ENDS]
                                     : begins + entry_size,
        .entry_size = entry_size,
        .is_signed = task->job.offset_type == CLRS_I32 || task->job.offset_type == CLRS_I64,
        .count = task->job.count,
        .limit = clrs_limit_of(task),
        .max_length = clrs_length_bound(task),
    };
    clrs_survey_segments(&batch->segments);
    if (batch->segments.bad_count && !clrs_has(task, CLRS_SKIPPED))
        return clrs_refuse_bad_array(&batch->segments);
    const bool sorts_at_offsets = writes_at_offsets(task) || (begins && clrs_sorts_for_quantiles(task));
    return sorts_at_offsets ? clrs_check_disjoint(&batch->segments) : CLRS_OK;
}

/* A bound on the lengths spares the passes and the scratch memory for longer arrays. It also chooses the kernels, so it
 * is coarse: batches that are alike should share theirs. */
static size_t round_bound(const clrs_job *job, size_t longest)
{
    enum { LEAST_BOUND = 64, STEP = 8 };
    if (job->length && longest <= job->length)
        return job->length;
    size_t bound = LEAST_BOUND;
    while (bound < longest)
        bound = clrs_saturated_product(bound, STEP);
    return bound;
}

/* Narrows what the offsets cut up to the part that they reach. */
static void narrow(clrs_task *task, const clrs_segments *segments)
{
    task->job.longest = clrs_smaller(round_bound(&task->job, segments->longest), clrs_larger(segments->max_length, 1));
    for (clrs_operand *operand = task->operands; operand < task->operands + CLRS_DATA_ROLES; operand++)
        operand->offset += operand->at_offsets ? segments->least_begin : 0;
    set_host_counts(task, segments->greatest_end - segments->least_begin);
}

/* The memory before the least begin need not exist, so the job gets copies of its entries that count from there. */
static clrs_status rebase(ragged_batch *batch)
{
    clrs_segments *const segments = &batch->segments;
    for (clrs_role role = CLRS_OFFSETS; role <= CLRS_ENDS && clrs_has(batch->task, role); role++) {
        clrs_operand *const operand = &batch->task->operands[role];
        if (!(batch->copies[role] = malloc(clrs_item_bytes(operand))))
            return clrs_out_of_memory();
        clrs_rebase_entries(segments, clrs_address(operand), operand->axes[0].count, batch->copies[role]);
        *operand = clrs_compact(operand, batch->copies[role]);
        segments->begins = batch->copies[CLRS_OFFSETS];
        segments->ends = role == CLRS_ENDS ? batch->copies[CLRS_ENDS] : segments->begins + segments->entry_size;
    }
    segments->limit = segments->greatest_end -= segments->least_begin;
    segments->least_begin = 0;
    return CLRS_OK;
}

static clrs_status run(const clrs_runner *runner, clrs_spare_chunks *spare, const clrs_work *work,
                       const clrs_segments *segments)
{
    clrs_status status = CLRS_OK;
    return clrs_try_in_place(runner, work, &status) ? status : clrs_run_batch_in_chunks(runner, spare, work, segments);
}

/* Only the kernels can tell which arrays have bad weights. If the job does not count those, this does. */
static clrs_status run_or_refuse_weights(const clrs_runner *runner, clrs_spare_chunks *spare, const clrs_work *work,
                                         const clrs_segments *segments)
{
    clrs_operand *const skipped = &work->operands[CLRS_SKIPPED];
    if (!clrs_has(work->task, CLRS_WEIGHTS) || clrs_is_present(skipped))
        return run(runner, spare, work, segments);
    uint32_t bad_count = 0;
    *skipped = (clrs_operand){.name = "skipped",
                              .memory = {&bad_count, CLRS_HOST_SPACE, 0},
                              .item_size = sizeof bad_count,
                              .alignment = sizeof bad_count,
                              .axis_count = 1,
                              .axes = {{1, 1}},
                              .is_read = true,
                              .is_written = true,
                              .buffer_size = sizeof bad_count};
    const clrs_status status = run(runner, spare, work, segments);
    *skipped = (clrs_operand){0};
    if (status != CLRS_OK || bad_count == 0)
        return status;
    return clrs_fail(CLRS_INVALID_ARGUMENT, "the weights of %" PRIu32 " arrays are negative, not finite or all 0",
                     bad_count);
}

static clrs_status run_ragged(const clrs_runner *runner, clrs_spare_chunks *spare, const clrs_work *work,
                              ragged_batch *batch)
{
    const bool cuts_up_host = host_operand_at_offsets(batch->task) != NULL;
    clrs_status status = survey(runner->device, work, batch);
    if (status == CLRS_OK && cuts_up_host) {
        narrow(batch->task, &batch->segments);
        status = clrs_check_memory(runner->device, work, true);
        if (status == CLRS_OK && batch->segments.least_begin)
            status = rebase(batch);
    }
    if (status != CLRS_OK)
        return status;

    /* The host has counted the bad arrays already, which spares a counter there its transfers, unless
     * weights may add to them. */
    clrs_operand *const skipped = &work->operands[CLRS_SKIPPED];
    const bool has_counted = clrs_is_in_host(skipped) && !clrs_has(batch->task, CLRS_WEIGHTS);
    uint32_t *const counter = has_counted ? (uint32_t *)clrs_address(skipped) : NULL;
    if (counter)
        *skipped = (clrs_operand){0};
    status = run_or_refuse_weights(runner, spare, work, cuts_up_host ? &batch->segments : NULL);
    if (status == CLRS_OK && counter)
        *counter += (uint32_t)batch->segments.bad_count;
    return status;
}

clrs_status clrs_run_batch(const clrs_runner *runner, clrs_spare_chunks *spare, clrs_operation operation,
                           const clrs_job *job)
{
    clrs_task task;
    clrs_status status = clrs_make_task(operation, job, false, &task);
    if (status != CLRS_OK || task.is_empty)
        return status;
    const clrs_work work = clrs_work_of(&task);
    if (task.ragged == CLRS_FIXED) {
        status = clrs_check_memory(runner->device, &work, true);
        if (status == CLRS_OK)
            status = clrs_check_labels(&task);
        return status == CLRS_OK ? run_or_refuse_weights(runner, spare, &work, NULL) : status;
    }
    ragged_batch batch = {.task = &task};
    status = run_ragged(runner, spare, &work, &batch);
    for (clrs_role role = CLRS_LENGTHS; role <= CLRS_ENDS; role++)
        free(batch.copies[role]);
    return status;
}
