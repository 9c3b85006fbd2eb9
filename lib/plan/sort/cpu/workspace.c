#include "lib/plan/sort/cpu/workspace.h"

#include "clsrc/sort/cpu/long/parameters.h"
#include "gen/network/print.h"
#include "lib/base/arithmetic.h"
#include "lib/plan/sort/access.h"
#include "lib/plan/sort/cpu/general.h"

enum {
    MOST_VECTORS = 16,        /* in a tile of tile.cl */
    MOST_LOCAL_WORDS = 32768, /* beyond which a workspace outgrows a core's own cache, and an array is worth sharing */
    LEAST_LOCAL_WORDS = 1024,
    CACHE_LINE = 64,

    WORKSPACE_ALIGNMENT = 256, /* in words: a whole tile */
};

const clrs_constant clrs_cpu_long_table[] = {
#define CONSTANT CLRS_CONSTANT_ENTRY
#include "clsrc/sort/cpu/long/constants.inc"
    {NULL, NULL},
};

/* generated/networks.cl: the best network for each size of tile. */
unsigned clrs_generate_cpu_long(clrs_text *text, const char *name, const void *constants)
{
    (void)name;
    (void)constants;
    clrs_net net = {0};
    clrs_text_add(text, "INLINE void sort_columns(limbs *wire, const uint vectors)\n{\n");
    for (unsigned vectors = 2; vectors <= MOST_VECTORS; vectors *= 2) {
        clrs_net_sort(&net, CLRS_NET_BEST, vectors);
        clrs_text_add(text, "    if (vectors == %u) {\n", vectors);
        clrs_print_network(text, &net, "");
        clrs_text_add(text, "    }\n");
    }
    clrs_text_add(text, "}\n");
    return net.size;
}

/* A stable word keeps the position below its code if one integer has bits for both. */
static void choose_word(clrs_cpu_long_constants *constants, size_t longest)
{
    clrs_base_constants *const base = &constants->base;
    base->code_size = constants->limb_size = base->key_size < 4 ? 4 : base->key_size;
    base->position_size = 0;
    if (!base->stable || (base->key_size < 4 && longest <= (size_t)1 << 8 * (4 - base->key_size)))
        return;
    if (base->key_size < 8 && base->has_int64)
        constants->limb_size = 8;
    else
        base->position_size = base->code_size;
}

size_t clrs_cpu_long_word_size(const clrs_cpu_long_constants *constants)
{
    return constants->limb_size + constants->base.position_size;
}

static size_t workspace_bytes(const clrs_cpu_long_constants *constants, size_t capacity)
{
    return clrs_saturated_product(capacity + WORKSPACE_MARGIN, 2 * clrs_cpu_long_word_size(constants));
}

static bool wants_transposing(const clrs_task *task)
{
    return !task->ragged && clrs_has_closer_arrays(&task->operands[CLRS_KEYS]);
}

static clrs_cpu_long_constants constants_for_words(const clrs_task *task, const clrs_profile *profile, size_t longest)
{
    clrs_cpu_long_constants constants = {
        .base = clrs_task_base_constants(task, profile),
        .job = clrs_task_job_constants(task),
    };
    clrs_choose_value_parts(&constants.job, 4);
    if (profile->has_catalog)
        clrs_generalise(&constants.base, &constants.job);
    choose_word(&constants, longest);

    /* The codes and positions of pairs share one vector type, which has at most 16 lanes. */
    const size_t lanes = clrs_larger(profile->vector_bytes / constants.limb_size, 4);
    constants.base.lanes = (uint32_t)clrs_smaller(lanes, constants.base.position_size ? 8 : 16);
    return constants;
}

clrs_cpu_long_constants clrs_cpu_code_constants_for(const clrs_task *task, const clrs_profile *profile)
{
    return constants_for_words(task, profile, 0);
}

clrs_cpu_long_constants clrs_cpu_long_constants_for(const clrs_task *task, const clrs_profile *profile,
                                                    unsigned most_workspaces)
{
    /* Selections from narrow keys are too rare to be worth two variants in a catalog. */
    const size_t longest = profile->has_catalog && task->operation != CLRS_SORT ? SIZE_MAX : clrs_length_bound(task);
    clrs_cpu_long_constants constants = constants_for_words(task, profile, longest);
    unsigned words = MOST_LOCAL_WORDS;
    while (words >= LEAST_LOCAL_WORDS && workspace_bytes(&constants, words) > profile->local_bytes)
        words /= 2;
    constants.transposes = profile->has_catalog || wants_transposing(task);
    if (words >= LEAST_LOCAL_WORDS && !constants.transposes &&
        clrs_length_bound(task) <= (size_t)most_workspaces * words)
        constants.local_words = words;
    return constants;
}

/* A workspace in scratch costs memory, so there is just one for each core. */
size_t clrs_cpu_long_groups(const clrs_cpu_long_constants *constants, const clrs_profile *profile, size_t keys)
{
    return clrs_cpu_groups(profile, keys, constants->local_words ? 8 : 1);
}

clrs_status clrs_add_workspaces(clrs_plan *plan, const clrs_profile *profile, const clrs_cpu_long_constants *constants,
                                size_t count, size_t *capacity, clrs_memory *workspaces)
{
    *capacity = clrs_round_up(*capacity, WORKSPACE_ALIGNMENT);
    return clrs_add_large_scratch(plan, profile, clrs_saturated_product(count, workspace_bytes(constants, *capacity)),
                                  0, workspaces);
}

size_t clrs_add_transposed(clrs_plan *plan, const clrs_task *task, const clrs_profile *profile, size_t groups,
                           size_t most_arrays, clrs_memory *transposed)
{
    const bool has_indices = task->operation == CLRS_SORT && clrs_has(task, CLRS_INDICES_OUT);
    const size_t key_size = clrs_item_size(&task->job, CLRS_KEYS);
    const size_t item_size =
        key_size + (has_indices ? clrs_item_size(&task->job, CLRS_INDICES_OUT) : clrs_has(task, CLRS_MASK));
    const size_t bytes_each = clrs_saturated_product(TRANSPOSED_PITCH(task->job.length), item_size * groups);
    size_t size = wants_transposing(task) ? clrs_smaller(CACHE_LINE / key_size, MOST_TRANSPOSED) : 1;
    while (size > 1 && (size * groups > most_arrays || bytes_each > profile->buffer_bytes / size))
        size /= 2;
    if (size > 1)
        *transposed = clrs_add_scratch(plan, size * bytes_each, 0);
    return size;
}
