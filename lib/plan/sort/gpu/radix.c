#include "lib/plan/sort/gpu/radix.h"

#include "clsrc/sort/gpu/radix/parameters.h"
#include "lib/base/arithmetic.h"
#include "lib/plan/sort/gpu/kernels.h"
#include "lib/plan/sort/gpu/ping_pong.h"

typedef struct radix_constants {
    clrs_base_constants base;
    clrs_job_constants job;
#define CONSTANT CLRS_CONSTANT_FIELD
#include "clsrc/sort/gpu/radix/constants.inc"
} radix_constants;

static const clrs_constant radix_table[] = {
#define CONSTANT CLRS_CONSTANT_ENTRY
#include "clsrc/sort/gpu/radix/constants.inc"
    {NULL, NULL},
};

#define KERNEL(file)                                                                                                   \
    {                                                                                                                  \
        file, {clrs_base_table, clrs_job_table, radix_table}, NULL                                                     \
    }

static const clrs_kernel count_kernel = KERNEL("clsrc/sort/gpu/radix/count.cl"),
                         scatter_kernel = KERNEL("clsrc/sort/gpu/radix/scatter.cl"),
                         counting_kernel = KERNEL("clsrc/sort/gpu/radix/counting.cl");

typedef struct radix_buffers {
    job_buffers job;
    BUFFER(counts_data)
    clrs_ping_pong ping_pong;
} radix_buffers;

/* The numbers come from an H100. */
enum {
    ROW_BYTES = DIGITS * sizeof(uint32_t),
    PARAMETER_BYTES = 512, /* enough for these kernels. An embedded device may take only 256, as the merges do. */
    LEAST_SLICE = 4,
    GROUPS_FOR_A_UNIT = 20,     /* that count keys: enough for them to end together */
    LEAST_PART = 8192,          /* keys that are worth a work-group of their own */
    LEAST_COUNTED_16 = 1 << 21, /* keys of 16 bits that are worth a counter for each code */
    MOST_PARTS = 512,           /* of an array, where one work-group adds up their counts */
};

/* ---- Choosing the constants ---- */

static radix_constants shared_constants(const clrs_task *task, const clrs_profile *profile)
{
    radix_constants constants = {
        .base = clrs_task_base_constants(task, profile),
        .job = clrs_task_job_constants(task),
        .adjacent = clrs_has_adjacent_elements(task),
    };
    constants.base.group = DIGITS;
    clrs_choose_value_parts(&constants.job, sizeof(uint32_t));
    return constants;
}

/* The longer a tile, the longer the runs that it writes. It is 0 if the device is too small. */
static radix_constants scatter_constants(const clrs_task *task, const clrs_profile *profile)
{
    radix_constants constants = shared_constants(task, profile);
    constants.looks_back = profile->groups_can_wait && clrs_length_bound(task) <= LONGEST_LOOKING_BACK;
    const size_t code_size = constants.base.code_size;
    const size_t besides = SCATTER_LOCAL_BYTES(DIGITS, WARP_FOR(profile->ptx_capability));
    if (profile->max_group < DIGITS || profile->local_bytes < besides || profile->parameter_bytes < PARAMETER_BYTES)
        return constants;
    const size_t in_registers = profile->register_bytes / 3 / code_size;
    const size_t slice = clrs_smaller(in_registers, (profile->local_bytes - besides) / DIGITS / code_size);
    constants.tile = slice < LEAST_SLICE ? 0 : (unsigned)slice * DIGITS;
    return constants;
}

static bool only_counts(const clrs_task *task, const clrs_base_constants *base)
{
    return !base->stable &&
           (base->key_size == 1 || (base->key_size == 2 && clrs_length_bound(task) >= LEAST_COUNTED_16));
}

/* The steps of merges that take longer than the passes of a radix sort. */
static unsigned least_steps(const radix_constants *constants)
{
    static const unsigned looking_back[] = {[1] = 1, [2] = 2, [4] = 4, [8] = 7};
    static const unsigned otherwise[] = {[1] = 1, [2] = 3, [4] = 5, [8] = 11};
    return (constants->looks_back ? looking_back : otherwise)[constants->base.key_size];
}

bool clrs_suits_radix_sort(const clrs_task *task, const clrs_profile *profile, unsigned merge_steps)
{
    const radix_constants constants = scatter_constants(task, profile);
    return task->ragged != CLRS_BY_OFFSETS && constants.tile > 0 && merge_steps >= least_steps(&constants);
}

/* ---- Passes ---- */

/* Divides each array into at most so many `parts`, each a multiple of `unit` keys. */
static void divide_arrays(radix_numbers *numbers, size_t parts, size_t unit)
{
    const size_t length = numbers->job.length;
    numbers->part_keys = clrs_round_up(clrs_divide_up(length, parts), unit);
    numbers->parts = clrs_divide_up(length, numbers->part_keys);
}

static void plan_counting_sort(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan)
{
    radix_constants constants = shared_constants(task, profile);
    const size_t codes = (size_t)1 << 8 * constants.base.key_size, count = task->job.count;
    const size_t readers = clrs_divide_up(codes, profile->local_bytes / sizeof(uint32_t) - (size_t)2 * DIGITS);
    constants.bins = (unsigned)clrs_divide_up(codes, readers);
    const unsigned variant = clrs_add_variant(plan, &counting_kernel, &constants, sizeof constants);
    if (plan->is_ahead)
        return;

    const size_t groups = (size_t)GROUPS_FOR_A_UNIT * profile->compute_units;
    const size_t counted = count * codes * sizeof(uint32_t), sums = codes > DIGITS ? count * ROW_BYTES : 0;
    const radix_buffers buffers = {clrs_job_buffers(task),
                                   .counts_data = clrs_add_scratch(plan, counted + sums, counted)};
    radix_numbers numbers = {clrs_job_numbers(task, &constants.job), .phase = PHASE_COUNTS};
    divide_arrays(&numbers, clrs_divide_up(groups, readers * count), clrs_larger(LEAST_PART, codes));
    CLRS_ADD_PASS(plan, variant, count * numbers.parts * readers, buffers, numbers);
    if (sums) {
        numbers = (radix_numbers){numbers.job, .phase = PHASE_SUMS, .parts = DIGITS};
        CLRS_ADD_PASS(plan, variant, count * DIGITS, buffers, numbers);
    }
    numbers.phase = PHASE_WRITES;
    divide_arrays(&numbers, clrs_divide_up(2 * groups, count), LEAST_PART / 4);
    CLRS_ADD_PASS(plan, variant, count * numbers.parts, buffers, numbers);
}

static bool is_in_place(const clrs_task *task, clrs_role output)
{
    const clrs_operand *const out = &task->operands[output], *const in = out - 1;
    return out->is_in_place || (out->memory.temporary && out->memory.temporary == in->memory.temporary);
}

static clrs_status add_radix_passes(const clrs_task *task, const clrs_profile *profile, const radix_constants *scatter,
                                    unsigned counting, unsigned scattering, clrs_plan *plan)
{
    const size_t count = task->job.count, key_size = scatter->base.key_size;
    const size_t tile = scatter->tile;
    const bool needs_scratch = is_in_place(task, CLRS_KEYS_OUT) || is_in_place(task, CLRS_VALUES_OUT);
    const size_t passes = needs_scratch ? MOST_PASSES(key_size) : key_size;
    size_t in_batch;
    const clrs_status status = clrs_choose_batch(task, profile, plan, sizeof(uint32_t),
                                                 scatter->looks_back ? 1 + passes : 3 * passes, &in_batch);
    if (status != CLRS_OK)
        return status;

    radix_numbers counted = {clrs_job_numbers(task, &scatter->job), .passes = passes};
    const size_t parts = clrs_divide_up((size_t)GROUPS_FOR_A_UNIT * profile->compute_units, in_batch);
    divide_arrays(&counted, scatter->looks_back ? parts : clrs_smaller(parts, MOST_PARTS), tile);
    counted.counted_tiles = counted.part_keys / tile;
    radix_numbers scattered = counted;
    divide_arrays(&scattered, counted.job.length, tile);
    const size_t bytes = ROW_BYTES * (scatter->looks_back ? TOTALS_ROW(count, key_size) + count * scattered.parts
                                                          : in_batch * scattered.parts);
    radix_buffers buffers = {.job = clrs_job_buffers(task)};
    buffers.counts_data = clrs_add_scratch(plan, bytes, scatter->looks_back ? bytes : 0);
    buffers.ping_pong = clrs_add_ping_pong(task, in_batch * counted.job.length, passes, sizeof(uint32_t), plan);

    for (size_t first = 0; first < count; first += in_batch) {
        const size_t arrays = clrs_smaller(in_batch, count - first);
        counted.first_array = scattered.first_array = first;
        for (unsigned pass = 0; pass < passes; pass++, scattered.launch++) {
            counted.pass = scattered.pass = pass;
            if (pass == 0 || !scatter->looks_back)
                CLRS_ADD_PASS(plan, counting, arrays * counted.parts, buffers, counted);
            if (!scatter->looks_back && counted.parts > 1) {
                radix_numbers summed = counted;
                summed.phase = PHASE_SUMS;
                summed.parts = 1;
                CLRS_ADD_PASS(plan, counting, arrays, buffers, summed);
            }
            CLRS_ADD_PASS(plan, scattering, arrays * scattered.parts, buffers, scattered);
        }
    }
    return CLRS_OK;
}

clrs_status clrs_plan_radix_sort(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan)
{
    const radix_constants scatter = scatter_constants(task, profile);
    if (only_counts(task, &scatter.base)) {
        plan_counting_sort(task, profile, plan);
        return CLRS_OK;
    }
    const unsigned scattering = clrs_add_variant(plan, &scatter_kernel, &scatter, sizeof scatter);
    const unsigned counting = clrs_add_variant(plan, &count_kernel, &scatter, sizeof scatter);
    return plan->is_ahead ? CLRS_OK : add_radix_passes(task, profile, &scatter, counting, scattering, plan);
}
