#include "lib/job/role.h"

#include "gen/common/key_type.h"
#include "lib/job/buffers.h"

#define FIELD(name) #name, offsetof(clrs_job, name)
#define READ(shape) CLRS_FOR_EACH_##shape, true, false
#define WRITTEN(shape) CLRS_FOR_EACH_##shape, false, true
#define UPDATED(shape) CLRS_FOR_EACH_##shape, true, true

_Static_assert((int)CLRS_ROLES <= CLRS_MAX_OPERANDS, "every role can be given");

const clrs_role_facts clrs_roles[CLRS_ROLES] = {
    [CLRS_KEYS] = {FIELD(keys), CLRS_ITEM_KEY, READ(KEY), CLRS_IN_ANY, CLRS_IN_ANY},
    [CLRS_KEYS_OUT] = {FIELD(keys_out), CLRS_ITEM_RESULT, WRITTEN(RESULT), CLRS_IN_ANY,
                       (CLRS_IN_COUNTING & ~CLRS_IN_SIGMA_CLIP) | CLRS_IN_REARRANGE},
    [CLRS_VALUES] = {FIELD(values), CLRS_ITEM_VALUE, READ(KEY), CLRS_IN_SORT | CLRS_IN_SELECT, 0},
    [CLRS_VALUES_OUT] = {FIELD(values_out), CLRS_ITEM_VALUE, WRITTEN(RESULT), CLRS_IN_SORT | CLRS_IN_SELECT, 0},
    [CLRS_INDICES_OUT] = {FIELD(indices_out), CLRS_ITEM_INDEX, WRITTEN(RESULT),
                          CLRS_IN_SORT | CLRS_IN_ARGSORT | CLRS_IN_SELECT | CLRS_IN_MEDIAN, CLRS_IN_ARGSORT},
    [CLRS_MASK] = {FIELD(mask), CLRS_ITEM_BYTE, READ(KEY), CLRS_IN_COUNTING, 0},
    [CLRS_COUNTS_OUT] = {FIELD(counts_out), CLRS_ITEM_INDEX, WRITTEN(ARRAY), CLRS_IN_COUNTING, 0},
    [CLRS_WEIGHTS] = {FIELD(weights), CLRS_ITEM_WEIGHT, READ(KEY), CLRS_IN_QUANTILE, 0},
    [CLRS_LABELS] = {FIELD(labels), CLRS_ITEM_LABEL, READ(KEY), CLRS_IN_MEDIAN | CLRS_IN_QUANTILE, 0},
    [CLRS_CENTERS] = {FIELD(centers), CLRS_ITEM_DOUBLE, READ(ARRAY), CLRS_IN_BIWEIGHT, 0},
    [CLRS_MASK_OUT] = {FIELD(mask_out), CLRS_ITEM_BYTE, WRITTEN(KEY), CLRS_IN_SIGMA_CLIP, 0},
    [CLRS_CLIPPED_OUT] = {FIELD(clipped_out), CLRS_ITEM_FLOAT_KEY, WRITTEN(KEY), CLRS_IN_SIGMA_CLIP, 0},
    [CLRS_LENGTHS] = {FIELD(lengths), CLRS_ITEM_OFFSET, READ(ARRAY), CLRS_IN_ANY, 0},
    [CLRS_OFFSETS] = {FIELD(offsets), CLRS_ITEM_OFFSET, READ(ARRAY), CLRS_IN_ANY, 0},
    [CLRS_ENDS] = {FIELD(ends), CLRS_ITEM_OFFSET, READ(ARRAY), CLRS_IN_ANY, 0},
    [CLRS_SKIPPED] = {FIELD(skipped), CLRS_ITEM_COUNT, UPDATED(ARRAY), CLRS_IN_ANY, 0},
};

size_t clrs_item_size(const clrs_job *job, clrs_role role)
{
    switch (clrs_roles[role].item) {
    case CLRS_ITEM_KEY:
        return clrs_key_type_of(job->type)->size;
    case CLRS_ITEM_RESULT:
        return clrs_key_type_of(job->result_type ? job->result_type : job->type)->size;
    case CLRS_ITEM_INDEX:
        return job->index_type ? clrs_key_type_of(job->index_type)->size : sizeof(uint32_t);
    case CLRS_ITEM_VALUE:
        return job->value_size;
    case CLRS_ITEM_OFFSET:
        return job->offset_type ? clrs_key_type_of(job->offset_type)->size : 0;
    case CLRS_ITEM_BYTE:
        return 1;
    case CLRS_ITEM_WEIGHT:
        return job->weight_type ? clrs_key_type_of(job->weight_type)->size : 0;
    case CLRS_ITEM_LABEL:
        return job->label_type ? clrs_key_type_of(job->label_type)->size : 0;
    case CLRS_ITEM_DOUBLE:
        return sizeof(double);
    case CLRS_ITEM_FLOAT_KEY:
        return clrs_key_type_of(job->type)->fraction_bits ? clrs_key_type_of(job->type)->size : sizeof(float);
    default:
        return sizeof(uint32_t);
    }
}
