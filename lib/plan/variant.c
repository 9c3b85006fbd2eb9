#include "lib/plan/variant.h"

#include "clsrc/common/choices.h"
#include "gen/common/key_type.h"

_Static_assert(TARGET_GPU == CLRS_GPU && TARGET_CPU == CLRS_CPU, "kernels number the targets as the host does");
_Static_assert(MEDIAN_MEAN == CLRS_MEDIAN_MEAN && MEDIAN_LOWER == CLRS_MEDIAN_LOWER &&
                   MEDIAN_UPPER == CLRS_MEDIAN_UPPER,
               "kernels number the medians as clrs.h does");

const clrs_constant clrs_base_table[] = {
#define CONSTANT CLRS_CONSTANT_ENTRY
#include "clsrc/common/constants.inc"
    {NULL, NULL},
};

clrs_base_constants clrs_base_constants_for(clrs_type type, const clrs_profile *profile)
{
    const clrs_key_type *const key = clrs_key_type_of(type);
    clrs_base_constants constants = {
        .key_size = key->size,
        .is_unsigned = key->kind == CLRS_KEY_UNSIGNED,
        .fraction_bits = key->fraction_bits,
        .is_time = key->kind == CLRS_KEY_TIME,
        .target = profile->target,
        .lanes = 1,
        .group = 1,
        .index_size = clrs_index_size(profile),
        .has_int64 = profile->has_int64,
        .ptx_capability = profile->ptx_capability,
    };
    clrs_choose_word(&constants, false);
    return constants;
}

void clrs_choose_word(clrs_base_constants *constants, bool stable)
{
    const bool in_lanes = constants->target == TARGET_CPU;
    const unsigned key_size = constants->key_size;
    constants->stable = stable;
    /* A narrow key's code is widened to make room for its position, or because a GPU has no narrower registers. */
    constants->code_size = key_size < 4 && (stable || !in_lanes) ? 4 : key_size;
    /* A vector of positions must be as wide as the comparison that chooses among them. */
    constants->position_size = !stable || key_size < 4 ? 0 : in_lanes ? key_size : 4;
}

unsigned clrs_converted_size(clrs_type type, clrs_type result_type)
{
    return result_type && result_type != type ? clrs_key_type_of(result_type)->size : 0;
}

unsigned clrs_word_size(const clrs_base_constants *constants)
{
    return constants->position_size ? 2 * constants->code_size : constants->code_size;
}
