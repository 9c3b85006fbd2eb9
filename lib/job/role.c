#include "lib/job/role.h"

#include "gen/common/key_type.h"

#define FIELD(name) #name, offsetof(clrs_job, name)
#define READ true, false
#define WRITTEN false, true
#define UPDATED true, true

const clrs_role_facts clrs_roles[CLRS_ROLES] = {
    [CLRS_KEYS] = {FIELD(keys), CLRS_ITEM_KEY, READ, CLRS_IN_ANY, CLRS_IN_ANY},
    [CLRS_KEYS_OUT] = {FIELD(keys_out), CLRS_ITEM_RESULT, WRITTEN, CLRS_IN_ANY, CLRS_IN_STATISTICS | CLRS_IN_REARRANGE},
    [CLRS_VALUES] = {FIELD(values), CLRS_ITEM_VALUE, READ, CLRS_IN_SORT | CLRS_IN_SELECT, 0},
    [CLRS_VALUES_OUT] = {FIELD(values_out), CLRS_ITEM_VALUE, WRITTEN, CLRS_IN_SORT | CLRS_IN_SELECT, 0},
    [CLRS_INDICES_OUT] = {FIELD(indices_out), CLRS_ITEM_INDEX, WRITTEN, CLRS_IN_SORT | CLRS_IN_ARGSORT | CLRS_IN_SELECT,
                          CLRS_IN_ARGSORT},
    [CLRS_LENGTHS] = {FIELD(lengths), CLRS_ITEM_OFFSET, READ, CLRS_IN_ANY, 0},
    [CLRS_OFFSETS] = {FIELD(offsets), CLRS_ITEM_OFFSET, READ, CLRS_IN_ANY, 0},
    [CLRS_ENDS] = {FIELD(ends), CLRS_ITEM_OFFSET, READ, CLRS_IN_ANY, 0},
    [CLRS_SKIPPED] = {FIELD(skipped), CLRS_ITEM_COUNT, UPDATED, CLRS_IN_ANY, 0},
};

size_t clrs_item_size(const clrs_job *job, clrs_role role)
{
    switch (clrs_roles[role].item) {
    case CLRS_ITEM_KEY:
        return clrs_key_type_of(job->type)->size;
    case CLRS_ITEM_RESULT:
        return clrs_key_type_of(job->result_type ? job->result_type : job->type)->size;
    case CLRS_ITEM_INDEX:
        return job->index_type == CLRS_I64 ? sizeof(int64_t) : sizeof(uint32_t);
    case CLRS_ITEM_VALUE:
        return job->value_size;
    case CLRS_ITEM_OFFSET:
        return job->offset_type ? clrs_key_type_of(job->offset_type)->size : 0;
    default:
        return sizeof(uint32_t);
    }
}
