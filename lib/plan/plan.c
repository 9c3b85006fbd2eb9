#include "lib/plan/plan.h"

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/error.h"

/* The lists are left as they are, since clearing them would cost a cached call a microsecond. */
void clrs_start_plan(clrs_plan *plan, bool is_ahead)
{
    plan->is_ahead = is_ahead;
    plan->keys = SIZE_MAX;
    plan->variant_count = plan->scratch_count = plan->pass_count = 0;
    plan->table = NULL;
    plan->table_size = 0;
}

void clrs_release_plan(clrs_plan *plan)
{
    free(plan->table);
    plan->table = NULL;
}

unsigned clrs_add_variant(clrs_plan *plan, const clrs_kernel *kernel, const void *constants, size_t size)
{
    assert(plan->variant_count < CLRS_MAX_VARIANTS && size <= sizeof plan->variants->constants);
    clrs_variant *const variant = &plan->variants[plan->variant_count];
    memset(variant, 0, sizeof *variant);
    variant->kernel = kernel;
    memcpy(variant->constants, constants, size);
    unsigned place = 0;
    while (!clrs_is_same_variant(&plan->variants[place], variant))
        place++;
    plan->variant_count += place == plan->variant_count;
    return place;
}

clrs_memory clrs_add_scratch(clrs_plan *plan, size_t size, size_t zeroed_size)
{
    if (size == 0)
        return (clrs_memory){0};
    assert(plan->scratch_count < CLRS_MAX_SCRATCH && zeroed_size <= size);
    plan->scratch_sizes[plan->scratch_count] = size;
    plan->zeroed_sizes[plan->scratch_count] = zeroed_size;
    return (clrs_memory){.temporary = ++plan->scratch_count};
}

clrs_status clrs_add_large_scratch(clrs_plan *plan, const clrs_profile *profile, size_t size, size_t zeroed_size,
                                   clrs_memory *scratch)
{
    if (size > profile->buffer_bytes)
        return clrs_fail(CLRS_UNSUPPORTED,
                         "the job needs a scratch buffer of %zu bytes, but the device's largest has %zu", size,
                         (size_t)profile->buffer_bytes);
    *scratch = clrs_add_scratch(plan, size, zeroed_size);
    return CLRS_OK;
}

void *clrs_add_table(clrs_plan *plan, size_t size)
{
    assert(!plan->table && size > 0);
    plan->table = calloc(size, 1);
    plan->table_size = size;
    return plan->table;
}

void clrs_add_pass(clrs_plan *plan, unsigned variant, size_t groups, const void *buffers, size_t buffers_size,
                   const void *numbers, size_t numbers_size)
{
    clrs_pass *const pass = &plan->passes[plan->pass_count++];
    assert(plan->pass_count <= CLRS_MAX_PASSES && groups > 0);
    assert(buffers_size <= sizeof pass->buffers && numbers_size <= sizeof pass->numbers);
    pass->variant = variant;
    pass->groups = groups;
    pass->buffer_count = (unsigned)(buffers_size / sizeof *pass->buffers);
    pass->number_count = (unsigned)(numbers_size / sizeof *pass->numbers);
    memcpy(pass->buffers, buffers, buffers_size);
    memcpy(pass->numbers, numbers, numbers_size);
}

/* Some drivers hand out buffers larger than they say they can. */
clrs_status clrs_check_reach(const clrs_operand *operands, unsigned count, const clrs_profile *profile)
{
    for (unsigned i = 0; i < count && clrs_index_size(profile) == 4; i++)
        if (operands[i].buffer_size > CLRS_NARROW_BUFFER)
            return clrs_fail(CLRS_UNSUPPORTED,
                             "%s has a buffer of %zu bytes, but this device's kernels index at most %zu",
                             operands[i].name, operands[i].buffer_size, CLRS_NARROW_BUFFER);
    return CLRS_OK;
}

clrs_status clrs_check_parameters(const clrs_plan *plan, const clrs_profile *profile)
{
    for (const clrs_pass *pass = plan->passes; pass < plan->passes + plan->pass_count; pass++) {
        const size_t bytes =
            pass->buffer_count * sizeof(uint64_t) + (size_t)pass->number_count * clrs_index_size(profile);
        if (bytes > profile->parameter_bytes)
            return clrs_fail(CLRS_UNSUPPORTED, "the job needs %zu bytes of kernel arguments, and the device takes %zu",
                             bytes, profile->parameter_bytes);
    }
    return CLRS_OK;
}
