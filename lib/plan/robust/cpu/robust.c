/* An array's length alone chooses between the short kernel and the long one. They add in different orders, and a result
 * must not depend on the layout, or on how many arrays come with it.
 *
 * Every variant is a general one, under a driver too: its options cost little beside a sort and several sums. */
#include "lib/plan/robust/cpu/robust.h"

#include "clsrc/robust/cpu/parameters.h"
#include "clsrc/sort/cpu/long/parameters.h"
#include "gen/network/print.h"
#include "lib/base/arithmetic.h"
#include "lib/plan/robust/robust.h"
#include "lib/plan/sort/access.h"
#include "lib/plan/sort/cpu/general.h"
#include "lib/plan/sort/cpu/workspace.h"
#include "lib/plan/subtask.h"

enum {
    LONGEST_SHORT = 512,
    LEAST_SHARED = 65536, /* keys in an array that repay the launches which sharing it takes */
    MOST_LANES = 16,
};

typedef struct short_constants {
    clrs_base_constants base;
    clrs_job_constants job;
    clrs_robust_constants robust;
#define CONSTANT CLRS_CONSTANT_FIELD
#include "clsrc/robust/cpu/constants.inc"
} short_constants;

typedef struct long_constants {
    clrs_cpu_long_constants sort;
    clrs_robust_constants robust;
} long_constants;

typedef struct long_buffers {
    job_buffers job;
    CPU_ROBUST_BUFFERS
} long_buffers;

static const clrs_constant short_table[] = {
#define CONSTANT CLRS_CONSTANT_ENTRY
#include "clsrc/robust/cpu/constants.inc"
    {NULL, NULL},
};

/* generated/networks.cl, for short.cl. */
static unsigned generate_networks(clrs_text *text, const char *name, const void *constants)
{
    (void)name;
    (void)constants;
    clrs_net net;
    clrs_net_bitonic(&net, WIRES);
    clrs_print_network_function(text, "bitonic_network", "word", "", &net);
    clrs_net_bitonic(&net, WIRES / 2);
    clrs_print_network_function(text, "half_bitonic_network", "word", "", &net);
    clrs_net_sort(&net, CLRS_NET_BEST, WIRES / 4);
    clrs_print_network_function(text, "quarter_network", "word", "", &net);
    clrs_net_sort(&net, CLRS_NET_BEST, WIRES / 2);
    clrs_print_network_function(text, "half_network", "word", "", &net);
    clrs_net_sort(&net, CLRS_NET_BEST, WIRES);
    return clrs_print_network_function(text, "network", "word", "", &net);
}

static const clrs_kernel short_kernel = {
    "clsrc/robust/cpu/short.cl", {clrs_base_table, clrs_job_table, clrs_robust_table, short_table}, generate_networks};
static const clrs_kernel long_kernel = {"clsrc/robust/cpu/long.cl",
                                        {clrs_base_table, clrs_job_table, clrs_cpu_long_table, clrs_robust_table},
                                        clrs_generate_cpu_long};

bool clrs_takes_cpu_robust(const clrs_task *task, const clrs_profile *profile)
{
    (void)task;
    return profile->target == CLRS_CPU;
}

static clrs_type signed_type_of(const clrs_task *task)
{
    const size_t size = clrs_item_size(&task->job, CLRS_KEYS);
    return size == 1 ? CLRS_I8 : size == 2 ? CLRS_I16 : size == 4 ? CLRS_I32 : CLRS_I64;
}

/* The capacity follows from the device's local memory, and may be 0. */
static short_constants short_constants_for(const clrs_task *task, const clrs_profile *profile)
{
    const clrs_robust_constants exact = clrs_task_robust_constants(task, profile);
    const unsigned widest = profile->has_int64 ? 8 : 4;
    short_constants constants = {
        .base = clrs_base_constants_for(signed_type_of(task), profile),
        .job = {.operation = task->operation == CLRS_MODE ? CLRS_MODE : CLRS_SIGMA_CLIP,
                .ragged = CLRS_BY_OFFSETS,
                .offset_size = widest,
                .has_keys_out = true,
                .out_index_size = widest,
                .has_mask = true,
                .has_nodata = true,
                .has_counts = true},
        .robust = {.has_doubles = exact.has_doubles, .number_is_real = exact.number_is_real},
        .capacity = LONGEST_SHORT,
    };
    clrs_base_constants *const base = &constants.base;
    base->is_general = true;
    base->code_size = (uint32_t)clrs_larger(base->key_size, 4);
    base->lanes = (uint32_t)clrs_larger(profile->vector_bytes / base->code_size, 4);
    base->ptx_capability = 0;
    while (constants.capacity &&
           (size_t)SHORT_WORDS(constants.capacity) * base->lanes * base->code_size > profile->local_bytes)
        constants.capacity -= WIRES;
    return constants;
}

static uint32_t robust_options_of(const clrs_task *task, const clrs_profile *profile)
{
    const clrs_robust_constants exact = clrs_task_robust_constants(task, profile);
    const robust_options options = {
        .operation = task->operation,
        .center = exact.center,
        .deviation = exact.deviation,
        .has_zero_sigma = exact.has_zero_sigma,
        .statistics = exact.statistics,
        .out_size = exact.out_size,
        .has_centers = exact.has_centers,
        .has_mask_out = exact.has_mask_out,
        .has_clipped_out = exact.has_clipped_out,
    };
    uint32_t number = 0;
    EACH_ROBUST_OPTION(CLRS_PUT_OPTION)
    return number;
}

/* What the passes of the long kernel have in common. */
typedef struct long_passes {
    const clrs_task *task;
    const clrs_profile *profile;
    clrs_plan *plan;
    long_constants constants;
    unsigned variant;
    size_t groups;
    long_buffers buffers;
    cpu_robust_numbers numbers;
} long_passes;

static void add_step(long_passes *passes, unsigned step, size_t groups)
{
    passes->numbers.step = step;
    CLRS_ADD_PASS(passes->plan, passes->variant, groups, passes->buffers, passes->numbers);
}

/* Sorts the codes of the shared arrays in place. */
static clrs_status add_sort(const long_passes *passes)
{
    const clrs_job *const job = &passes->task->job;
    const size_t size = clrs_item_size(job, CLRS_KEYS);
    clrs_task sort = {
        .operation = CLRS_SORT,
        .job = {.length = job->length, .count = job->count, .type = signed_type_of(passes->task)},
    };
    sort.operands[CLRS_KEYS] = sort.operands[CLRS_KEYS_OUT] = (clrs_operand){
        .name = "scratch",
        .memory = passes->plan->is_ahead ? (clrs_memory){.temporary = 1} : passes->buffers.sorted,
        .item_size = size,
        .alignment = size,
        .layout = CLRS_STRIDED,
        .axis_count = CLRS_BATCH_AXES,
        .axes = {{job->length, 1}, {job->count, (ptrdiff_t)passes->numbers.most}, {1, 0}},
        .is_read = true,
        .is_written = true,
        .buffer_size = job->count * passes->numbers.most * size,
    };
    return clrs_plan_subtask(&sort, passes->profile, passes->plan);
}

static clrs_status share_arrays(long_passes *passes)
{
    const clrs_task *const task = passes->task;
    const size_t count = task->job.count;
    passes->numbers.most = clrs_round_up(task->job.length, MOST_LANES) + MOST_LANES;
    clrs_status status = CLRS_OK;
    if (!passes->plan->is_ahead) {
        const size_t bytes =
            clrs_saturated_product(count * clrs_item_size(&task->job, CLRS_KEYS), passes->numbers.most);
        status = clrs_add_large_scratch(passes->plan, passes->profile, bytes, 0, &passes->buffers.sorted);
        passes->buffers.tallies = clrs_add_scratch(passes->plan, count * TALLY_BYTES, count * TALLY_BYTES);
        add_step(passes, STEP_GATHER, passes->groups);
    }
    if (status == CLRS_OK)
        status = add_sort(passes);
    if (status != CLRS_OK || passes->plan->is_ahead)
        return status;
    add_step(passes, STEP_DESCRIBE, passes->groups);
    if (clrs_has(task, CLRS_MASK_OUT) || clrs_has(task, CLRS_CLIPPED_OUT))
        add_step(passes, STEP_MARK, passes->groups);
    return CLRS_OK;
}

/* The copies of tiles are together at most half the size of the keys. */
static clrs_status take_own_arrays(long_passes *passes)
{
    const clrs_task *const task = passes->task;
    const size_t tiled = passes->groups * passes->constants.sort.base.lanes;
    const size_t bytes = clrs_saturated_product(tiled * clrs_item_size(&task->job, CLRS_KEYS), task->job.length);
    const bool is_side_by_side = clrs_has_closer_arrays(&task->operands[CLRS_KEYS]) && task->job.count >= 2 * tiled &&
                                 task->job.length > 0 && bytes <= passes->profile->buffer_bytes;
    if (is_side_by_side)
        passes->buffers.sorted = clrs_add_scratch(passes->plan, bytes, 0);
    size_t capacity = task->job.length;
    const clrs_status status = clrs_add_workspaces(passes->plan, passes->profile, &passes->constants.sort,
                                                   passes->groups, &capacity, &passes->buffers.workspaces);
    passes->numbers.most = capacity;
    add_step(passes, is_side_by_side ? STEP_SIDE_BY_SIDE : STEP_OWN_ARRAYS, passes->groups);
    return status;
}

/* A workspace for every core that held the longest array could be far larger than the keys. So the first launch takes
 * the arrays that fit a core's share of all the keys, and each later one has half as many workspaces, twice as large.
 */
static clrs_status take_ragged_arrays(long_passes *passes)
{
    const size_t longest = clrs_longest_array(passes->task);
    size_t groups = passes->groups;
    size_t capacity = clrs_smaller(longest, clrs_divide_up(clrs_count_slots(passes->task), groups));
    const clrs_status status = clrs_add_workspaces(passes->plan, passes->profile, &passes->constants.sort, groups,
                                                   &capacity, &passes->buffers.workspaces);
    for (const size_t words = groups * capacity; status == CLRS_OK && passes->numbers.least <= longest; groups /= 2) {
        passes->numbers.most = clrs_smaller(words / groups, clrs_larger(longest, capacity));
        add_step(passes, STEP_OWN_ARRAYS, groups);
        passes->numbers.least = clrs_larger(passes->numbers.least, passes->numbers.most + 1);
    }
    return status;
}

/* Shared keys of 8 or 16 bits are counted, which takes less time and memory than a workspace. Wider ones are merged,
 * which doubles the work while an array would fit the cache, or has as many ties as one with a mode does. */
static bool is_worth_sharing(const clrs_task *task, size_t cores)
{
    enum { ARRAYS_A_CORE = 4, MOST_CACHED = 1 << 20 };
    if (clrs_item_size(&task->job, CLRS_KEYS) < 4)
        return task->job.count < ARRAYS_A_CORE * cores;
    return task->job.count <= cores / (task->job.length > MOST_CACHED && task->operation != CLRS_MODE ? 2 : 3);
}

static clrs_status plan_long(long_passes *passes)
{
    const clrs_task *const task = passes->task;
    const bool may_share = !task->ragged && task->job.length >= LEAST_SHARED;
    passes->variant = clrs_add_variant(passes->plan, &long_kernel, &passes->constants, sizeof passes->constants);
    if (passes->plan->is_ahead)
        return may_share ? share_arrays(passes) : CLRS_OK;
    passes->groups = clrs_cpu_groups(passes->profile, passes->plan->keys, 1);
    if (task->ragged)
        return take_ragged_arrays(passes);
    return may_share && is_worth_sharing(task, passes->groups) ? share_arrays(passes) : take_own_arrays(passes);
}

clrs_status clrs_plan_cpu_robust(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan)
{
    enum { GROUPS_A_CORE = 16 };
    const short_constants constants = short_constants_for(task, profile);
    const job_buffers buffers = clrs_job_buffers(task);
    const size_t longest = plan->is_ahead ? clrs_length_bound(task) : clrs_longest_array(task);
    cpu_robust_numbers numbers = {.robust = clrs_robust_numbers(task, &constants.job),
                                  .job_options = clrs_job_options(task),
                                  .robust_options = robust_options_of(task, profile),
                                  .most = constants.capacity};
    if (constants.capacity && (task->ragged || longest <= constants.capacity)) {
        const unsigned variant = clrs_add_variant(plan, &short_kernel, &constants, sizeof constants);
        if (!plan->is_ahead)
            CLRS_ADD_PASS(plan, variant, clrs_cpu_groups(profile, plan->keys, GROUPS_A_CORE), buffers, numbers);
        if (longest <= constants.capacity)
            return CLRS_OK;
        numbers.least = constants.capacity + 1;
    }
    return plan_long(&(long_passes){
        .task = task,
        .profile = profile,
        .plan = plan,
        .constants = {{.base = constants.base, .job = constants.job, .limb_size = constants.base.code_size},
                      constants.robust},
        .buffers = {.job = buffers},
        .numbers = numbers,
    });
}
