/* A plan is a list of passes, each one launch of a kernel, with the variants and the temporary memory that they use.
 * A planner appends to it, as a pure function of a task and a profile: nothing in lib/plan calls OpenCL. */
#pragma once

#include "lib/job/operand.h"
#include "lib/plan/variant.h"

enum {
    CLRS_MAX_VARIANTS = 16,
    CLRS_MAX_PASSES = 48,
    CLRS_MAX_SCRATCH = 16,             /* buffers of one plan */
    CLRS_MAX_BUFFERS = 20,             /* that one pass is given */
    CLRS_MAX_NUMBERS = 48,             /* likewise */
    CLRS_TABLE = CLRS_MAX_SCRATCH + 1, /* the table's clrs_memory.temporary; scratch buffers count from 1 */
};

/* A kernel's parameters are some buffers, and then one struct of numbers. The host holds each number in 64 bits, and
 * the launch narrows them to the variant's INDEX_SIZE. */
typedef struct clrs_pass {
    unsigned variant; /* its place in the plan */
    size_t groups;    /* work-groups to launch, at least 1 */
    unsigned buffer_count;
    unsigned number_count;
    clrs_memory buffers[CLRS_MAX_BUFFERS];
    uint64_t numbers[CLRS_MAX_NUMBERS];
} clrs_pass;

typedef struct clrs_plan {
    /* For clrs_prepare. The planner adds every variant that any count, buffers and offsets could need, the main one
     * first, and nothing else. The operands have not been checked against their buffers. */
    bool is_ahead;

    /* About how many keys the task has, where its planner heeds the profile's `shares_programs`. Else SIZE_MAX. */
    size_t keys;

    /* Plans any clrs_task, for clrs_plan_subtask. */
    clrs_status (*choose_family)(const void *task, const clrs_profile *profile, struct clrs_plan *plan);

    unsigned variant_count;
    clrs_variant variants[CLRS_MAX_VARIANTS];

    unsigned scratch_count;
    size_t scratch_sizes[CLRS_MAX_SCRATCH];
    size_t zeroed_sizes[CLRS_MAX_SCRATCH]; /* bytes at the start of each that are 0 when the first pass begins */

    void *table; /* bytes that the planner worked out for the kernels to read, or NULL */
    size_t table_size;

    unsigned pass_count;
    clrs_pass passes[CLRS_MAX_PASSES]; /* each starts when the one before has ended */
} clrs_plan;

/* Appends the passes of some kind of task to a plan. */
typedef clrs_status clrs_planner(const void *task, const clrs_profile *profile, clrs_plan *plan);

/* Every plan that is started must be released. */
void clrs_start_plan(clrs_plan *plan, bool is_ahead);
void clrs_release_plan(clrs_plan *plan);

/* Returns the variant's place, which it may have already. `constants` is the struct that the kernel's tables describe.
 */
unsigned clrs_add_variant(clrs_plan *plan, const clrs_kernel *kernel, const void *constants, size_t size);

/* A buffer of at least `size` bytes that holds anything, but for its first `zeroed_size`, a multiple of 4. None if
 * `size` is 0. */
clrs_memory clrs_add_scratch(clrs_plan *plan, size_t size, size_t zeroed_size);

/* The same for a size that follows the job's, which is refused if the device has no buffer so large. */
clrs_status clrs_add_large_scratch(clrs_plan *plan, const clrs_profile *profile, size_t size, size_t zeroed_size,
                                   clrs_memory *scratch);

/* Returns `size` zeroed bytes for the planner to fill, or NULL if memory ran out. A plan has one table at most. Kernels
 * read it through CLRS_TABLE_MEMORY. */
void *clrs_add_table(clrs_plan *plan, size_t size);
#define CLRS_TABLE_MEMORY ((clrs_memory){.temporary = CLRS_TABLE})

/* `buffers` is a struct of clrs_memory and `numbers` one of number_t, both declared in a header that the kernel
 * includes too: see clsrc/common/parameters.h. */
#define CLRS_ADD_PASS(plan, variant, groups, buffers, numbers)                                                         \
    clrs_add_pass(plan, variant, groups, &(buffers), sizeof(buffers), &(numbers), sizeof(numbers))
void clrs_add_pass(clrs_plan *plan, unsigned variant, size_t groups, const void *buffers, size_t buffers_size,
                   const void *numbers, size_t numbers_size);

/* Refuses operands whose buffers are too large for the indices of this device's kernels. */
clrs_status clrs_check_reach(const clrs_operand *operands, unsigned count, const clrs_profile *profile);

/* Refuses a plan with more arguments than the device takes. */
clrs_status clrs_check_parameters(const clrs_plan *plan, const clrs_profile *profile);
