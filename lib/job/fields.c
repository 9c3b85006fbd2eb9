#include "lib/job/fields.h"

#include <stdint.h>
#include <string.h>

#include "gen/common/key_type.h"
#include "gen/network/network.h"
#include "lib/base/error.h"

#define INVALID(...) clrs_fail(CLRS_INVALID_ARGUMENT, __VA_ARGS__)

/* A caller's struct_size beyond this is a mistake rather than a later version's, and is not read. */
enum { LARGEST_STRUCT = 4096 };

static const char *const operation_names[] = {NULL, "sort", "argsort", "select", "median", "rearrange", "quantile"};

clrs_status clrs_copy_struct(const void *given, void *copy, size_t size, const char *type_name, const char *makers)
{
    if (!given)
        return INVALID("job is NULL");
    const size_t given_size = *(const size_t *)given;
    if (given_size < sizeof given_size || given_size > LARGEST_STRUCT || given_size % sizeof(uint32_t))
        return INVALID("struct_size is %zu, not the size of a %s (%zu): use %s", given_size, type_name, size, makers);
    for (size_t i = size; i < given_size; i++)
        if (((const char *)given)[i])
            return clrs_fail(CLRS_UNSUPPORTED, "struct_size is %zu and byte %zu is set, but clrs %s knows only %zu",
                             given_size, i, CLRS_VERSION, size);
    memset(copy, 0, size);
    memcpy(copy, given, given_size < size ? given_size : size);
    return CLRS_OK;
}

clrs_status clrs_check_types(clrs_type type, clrs_type result_type)
{
    if (!clrs_key_type_of(type))
        return INVALID("type is %u, not one of CLRS_I8 (%d) to CLRS_F64 (%d)", type, CLRS_I8, CLRS_F64);
    if (result_type && result_type != CLRS_F32 && result_type != CLRS_F64)
        return INVALID("result_type is %u, not 0, CLRS_F32 (%d) or CLRS_F64 (%d)", result_type, CLRS_F32, CLRS_F64);
    return CLRS_OK;
}

static clrs_status check_ranges(clrs_operation operation, const clrs_job *job)
{
    const size_t most_length = job->offsets.buffer && operation != CLRS_REARRANGE ? SIZE_MAX : CLRS_MAX_LENGTH;
    const struct {
        const char *name;
        size_t value, most;
        unsigned used_by;
    } fields[] = {
        {"length", job->length, most_length, CLRS_IN_ANY},
        {"value_size", job->value_size, 64, CLRS_IN_SORT | CLRS_IN_SELECT},
        {"rank", job->rank, CLRS_MAX_LENGTH, CLRS_IN_SELECT},
        {"k", job->k, operation == CLRS_QUANTILE ? CLRS_MAX_QUANTILES : CLRS_MAX_LENGTH,
         CLRS_IN_SELECT | CLRS_IN_QUANTILE},
        {"descending", job->descending, CL_TRUE, CLRS_IN_SORT | CLRS_IN_ARGSORT | CLRS_IN_SELECT},
        {"network", job->network, CLRS_NETWORK_BATCHER, CLRS_IN_ANY & ~CLRS_IN_REARRANGE},
        {"median", job->median, CLRS_MEDIAN_UPPER, CLRS_IN_MEDIAN},
        {"skip_nan", job->skip_nan, CL_TRUE, CLRS_IN_SELECT | CLRS_IN_STATISTICS},
        {"method", job->method, CLRS_METHOD_MIDPOINT, CLRS_IN_QUANTILE},
        {"result_type", job->result_type, CLRS_F64, CLRS_IN_STATISTICS},
        {"index_type", job->index_type, CLRS_F64, clrs_roles[CLRS_INDICES_OUT].used_by},
    };
    for (size_t i = 0; i < sizeof fields / sizeof fields[0]; i++) {
        if (fields[i].value && !(fields[i].used_by >> operation & 1))
            return INVALID("%s is %zu, but %s has no use for it", fields[i].name, fields[i].value,
                           operation_names[operation]);
        if (fields[i].value > fields[i].most)
            return INVALID("%s is %zu, and must be at most %zu", fields[i].name, fields[i].value, fields[i].most);
    }
    const clrs_status status = clrs_check_types(job->type, job->result_type);
    if (status != CLRS_OK)
        return status;
    if (job->index_type && job->index_type != CLRS_U32 && job->index_type != CLRS_I64)
        return INVALID("index_type is %u, not 0, CLRS_U32 or CLRS_I64", job->index_type);
    if (job->reserved)
        return clrs_fail(CLRS_UNSUPPORTED, "reserved is set, and clrs %s has no use for it", CLRS_VERSION);
    if (job->value_size > 2 && job->value_size % 4)
        return INVALID("value_size is %zu, not 1, 2 or a multiple of 4", job->value_size);
    if (job->group_size && job->count % job->group_size)
        return INVALID("group_size is %zu, which does not divide count, %zu", job->group_size, job->count);
    return CLRS_OK;
}

static clrs_status check_quantiles(clrs_operation operation, const clrs_job *job)
{
    if (operation != CLRS_QUANTILE)
        return job->quantiles ? INVALID("quantiles is given, but %s has no use for it", operation_names[operation])
                              : CLRS_OK;
    if (job->k && !job->quantiles)
        return INVALID("k is %zu, but quantiles is NULL", job->k);
    for (size_t j = 0; j < job->k; j++)
        if (!(job->quantiles[j] >= 0 && job->quantiles[j] <= 1))
            return INVALID("quantiles[%zu] is %.17g, and must be in [0, 1]", j, job->quantiles[j]);
    return CLRS_OK;
}

static clrs_status check_view(clrs_operation operation, const clrs_job *job, clrs_role role)
{
    const clrs_view *const view = clrs_view_of(job, role);
    const char *const name = clrs_roles[role].name;
    const bool has_strides = view->element_stride || view->array_stride || view->group_stride;
    if (view->reserved[2] == CLRS_HOST_MARK)
        return INVALID("%s is host memory, which only clrs_run takes", name);
    if (view->reserved[0] || view->reserved[1] || view->reserved[2])
        return clrs_fail(CLRS_UNSUPPORTED, "%s.reserved is set, and clrs %s has no use for it", name, CLRS_VERSION);
    if (view->layout > CLRS_STRIDED)
        return INVALID("%s.layout is %u, not CLRS_PACKED, CLRS_INTERLEAVED or CLRS_STRIDED", name, view->layout);
    if (has_strides && view->layout != CLRS_STRIDED)
        return INVALID("%s has strides, but its layout is not CLRS_STRIDED", name);
    if (!view->buffer && (view->offset || view->layout) && job->count)
        return INVALID("%s has an offset or a layout, but its buffer is NULL", name);
    if (view->buffer && !(clrs_roles[role].used_by >> operation & 1))
        return INVALID("%s is given, but %s has no use for it", name, operation_names[operation]);
    if (role >= CLRS_DATA_ROLES && view->layout != CLRS_PACKED)
        return INVALID("%s must be packed", name);
    return CLRS_OK;
}

clrs_status clrs_check_fields(clrs_operation operation, const clrs_job *job)
{
    if (operation < CLRS_SORT || operation > CLRS_QUANTILE)
        return INVALID("operation is %u, not one of CLRS_SORT (%d) to CLRS_QUANTILE (%d)", operation, CLRS_SORT,
                       CLRS_QUANTILE);
    clrs_status status = check_ranges(operation, job);
    if (status == CLRS_OK)
        status = check_quantiles(operation, job);
    for (clrs_role role = 0; status == CLRS_OK && role < CLRS_ROLES; role++)
        status = check_view(operation, job, role);
    return status;
}

clrs_status clrs_check_lengths(const clrs_job *job, clrs_ragged ragged, bool no_arrays)
{
    const bool is_offset_type = job->offset_type >= CLRS_I32 && job->offset_type <= CLRS_U64;
    if (job->lengths.buffer && job->offsets.buffer)
        return INVALID("lengths and offsets are both given");
    if (job->network && (ragged || job->length > CLRS_NET_MAX_WIRES))
        return INVALID("network is %s, which takes fixed lengths up to %d, but the job has %s (length is %zu)",
                       clrs_net_name((clrs_net_kind)job->network), CLRS_NET_MAX_WIRES,
                       ragged ? "lengths or offsets" : "longer arrays", job->length);
    if ((ragged || job->offset_type) && !is_offset_type)
        return INVALID("offset_type is %u, not CLRS_I32, CLRS_U32, CLRS_I64 or CLRS_U64", job->offset_type);
    if (no_arrays)
        return CLRS_OK;
    if ((job->ends.buffer || job->longest) && !job->offsets.buffer)
        return INVALID("%s is given without offsets", job->longest ? "longest" : "ends");
    if (!ragged && (job->offset_type || job->skipped.buffer))
        return INVALID("%s is given without lengths or offsets", job->offset_type ? "offset_type" : "skipped");
    if (ragged && job->count > UINT32_MAX)
        return clrs_fail(CLRS_UNSUPPORTED, "count is %zu, and with lengths or offsets must be below 2^32", job->count);
    if (!ragged && !job->quantiles && job->k && job->rank + job->k > job->length)
        return INVALID("rank %zu and k %zu reach past length, %zu", job->rank, job->k, job->length);
    return CLRS_OK;
}

clrs_status clrs_check_presence(clrs_operation operation, const clrs_job *job, clrs_ragged ragged)
{
    const bool has_slots = job->length || ragged == CLRS_BY_OFFSETS;
    for (clrs_role role = 0; role < CLRS_DATA_ROLES; role++) {
        const bool has_items = role == CLRS_KEYS_OUT ? clrs_gives_statistics(operation) || job->length : has_slots;
        if (clrs_roles[role].needed_by >> operation & 1 && has_items && !clrs_view_of(job, role)->buffer)
            return INVALID("%s is missing, and %s needs it", clrs_roles[role].name, operation_names[operation]);
    }
    if (has_slots && job->index_type && !job->indices_out.buffer)
        return INVALID("index_type is given without indices_out");
    if (job->values.buffer && !job->value_size)
        return INVALID("values is given, but value_size is 0");
    if (has_slots && !job->values.buffer && (job->value_size || job->values_out.buffer))
        return INVALID("%s is given without values", job->value_size ? "value_size" : "values_out");
    if (job->values_out.buffer && !job->value_size)
        return INVALID("values_out is given, but value_size is 0");
    if (job->values.buffer && !job->values_out.buffer && (operation == CLRS_SELECT || job->keys_out.buffer))
        return INVALID("values is given without values_out, and the %s is not in place", operation_names[operation]);
    if (operation == CLRS_SORT && job->values_out.buffer && !job->keys_out.buffer)
        return INVALID("values_out is given without keys_out");
    if (operation == CLRS_SELECT && !job->keys_out.buffer && !job->values_out.buffer && !job->indices_out.buffer)
        return INVALID("keys_out, values_out and indices_out are all missing");
    return CLRS_OK;
}
