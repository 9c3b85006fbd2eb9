#include "lib/job/fields.h"

#include <stdint.h>

#include "gen/common/key_type.h"
#include "gen/network/network.h"
#include "lib/base/bytes.h"

static const char *const operation_names[] = {
    NULL,  "sort",         "argsort",  "select", "median", "rearrange", "quantile", "sigma clipping",
    "MAD", "trimmed mean", "biweight", "mode",   "rank"};

const char *clrs_operation_name(clrs_operation operation)
{
    return operation_names[operation];
}

clrs_status clrs_check_struct(const void *given, size_t size, const char *type_name, const char *makers)
{
    if (!given)
        return INVALID("job is NULL");
    if (*(const size_t *)given != size)
        return INVALID("struct_size is %zu, not the size of a %s (%zu): use %s, and build with the headers of clrs %s",
                       *(const size_t *)given, type_name, size, makers, CLRS_VERSION);
    return CLRS_OK;
}

clrs_status clrs_find_memory(const char *name, void *buffer, void *host, void *cuda, size_t cuda_bytes,
                             clrs_memory *memory)
{
    if (!!buffer + !!host + !!cuda > 1)
        return INVALID("%s has both %s and %s memory", name, buffer ? "a buffer" : "CUDA memory",
                       host ? "host" : "CUDA");
    if (cuda_bytes && !cuda)
        return INVALID("%s has cuda_bytes, but no CUDA memory", name);
    *memory = buffer ? (clrs_memory){buffer, CLRS_OPENCL_SPACE, 0}
              : host ? (clrs_memory){host, CLRS_HOST_SPACE, 0}
              : cuda ? (clrs_memory){cuda, CLRS_CUDA_SPACE, 0}
                     : (clrs_memory){0};
    return CLRS_OK;
}

clrs_status clrs_check_types(clrs_type type, clrs_type result_type)
{
    if (type == CLRS_TIME)
        return INVALID("type is CLRS_TIME, which only sorts, selections, medians and quantiles take, with no "
                       "result_type");
    if (!clrs_key_type_of(type))
        return INVALID("type is %u, not one of CLRS_I8 (%d) to CLRS_TIME (%d)", type, CLRS_I8, CLRS_TIME);
    if (result_type && result_type != CLRS_F32 && result_type != CLRS_F64)
        return INVALID("result_type is %u, not 0, CLRS_F32 (%d) or CLRS_F64 (%d)", result_type, CLRS_F32, CLRS_F64);
    return CLRS_OK;
}

uint64_t clrs_key_bits(clrs_type type, const void *key)
{
    return clrs_read_number(key, clrs_key_type_of(type)->size, 0);
}

bool clrs_is_nan_key(clrs_type type, const void *key)
{
    const clrs_key_type *const facts = clrs_key_type_of(type);
    const uint64_t magnitude = UINT64_MAX >> (65 - 8 * facts->size);
    const uint64_t infinity = magnitude >> facts->fraction_bits << facts->fraction_bits;
    const uint64_t bits = clrs_key_bits(type, key);
    return type == CLRS_TIME ? bits == magnitude + 1 : (bits & magnitude) > infinity;
}

static clrs_status check_types_of_ranks(const clrs_job *job)
{
    const bool is_integer = job->result_type == CLRS_U32 || job->result_type == CLRS_I64;
    if (!is_integer && job->result_type != CLRS_F32 && job->result_type != CLRS_F64)
        return INVALID("result_type is %u, but ranks need CLRS_F32, CLRS_F64, CLRS_U32 or CLRS_I64", job->result_type);
    if (is_integer && job->ties == CLRS_TIES_AVERAGE)
        return INVALID("result_type is an integer's, but average ranks may end in a half: use floats, or other ties");
    return clrs_check_types(job->type, 0);
}

static clrs_status check_ranges(clrs_operation operation, const clrs_job *job)
{
    const size_t most_length = clrs_is_given(&job->offsets) && operation != CLRS_REARRANGE ? SIZE_MAX : CLRS_MAX_LENGTH;
    const struct {
        const char *name;
        size_t value, most;
        unsigned used_by;
    } fields[] = {
        {"length", job->length, most_length, CLRS_IN_ANY},
        {"value_size", job->value_size, 64, CLRS_IN_SORT | CLRS_IN_SELECT},
        {"rank", job->rank, CLRS_MAX_LENGTH, CLRS_IN_SELECT},
        {"k", job->k, CLRS_MAX_LENGTH, CLRS_IN_SELECT | CLRS_IN_QUANTILE},
        {"descending", job->descending, true, CLRS_IN_SORT | CLRS_IN_ARGSORT | CLRS_IN_SELECT},
        {"network", job->network, CLRS_NETWORK_BATCHER,
         CLRS_IN_ANY & ~(CLRS_IN_REARRANGE | CLRS_IN_ROBUST | CLRS_IN_RANK)},
        {"median", job->median, CLRS_MEDIAN_UPPER, CLRS_IN_MEDIAN},
        {"skip_nan", job->skip_nan, true, CLRS_IN_SELECT | (CLRS_IN_COUNTING & ~CLRS_IN_SIGMA_CLIP)},
        {"method", job->method, CLRS_METHOD_NORMAL_UNBIASED, CLRS_IN_QUANTILE},
        {"result_type", job->result_type, CLRS_F64, CLRS_IN_COUNTING & ~CLRS_IN_MODE},
        {"ties", job->ties, CLRS_TIES_ORDINAL, CLRS_IN_RANK},
        {"statistics", job->statistics, 2 * CLRS_CLIP_HIGH - 1, CLRS_IN_SIGMA_CLIP},
        {"rounds", job->rounds, CLRS_MAX_LENGTH, CLRS_IN_SIGMA_CLIP},
        {"ddof", job->ddof, CLRS_MAX_LENGTH, CLRS_IN_SIGMA_CLIP},
        {"center", job->center, CLRS_CENTER_MEAN, CLRS_IN_SIGMA_CLIP},
        {"deviation", job->deviation, CLRS_DEVIATION_MAD_STD, CLRS_IN_SIGMA_CLIP},
        {"index_type", job->index_type, CLRS_F64, clrs_roles[CLRS_INDICES_OUT].used_by | CLRS_IN_COUNTING},
        {"weight_type", job->weight_type, CLRS_F64, clrs_roles[CLRS_WEIGHTS].used_by},
        {"groups", job->groups, CLRS_MAX_LENGTH, clrs_roles[CLRS_LABELS].used_by},
        {"label_type", job->label_type, CLRS_U64, clrs_roles[CLRS_LABELS].used_by},
    };
#pragma GCC unroll 32 /* so that no call builds the table */
    for (size_t i = 0; i < sizeof fields / sizeof fields[0]; i++) {
        if (fields[i].value && !(fields[i].used_by >> operation & 1))
            return INVALID("%s is %zu, but %s has no use for it", fields[i].name, fields[i].value,
                           operation_names[operation]);
        if (fields[i].value > fields[i].most)
            return INVALID("%s is %zu, and must be at most %zu", fields[i].name, fields[i].value, fields[i].most);
    }
    const bool takes_times = operation <= CLRS_QUANTILE && !job->result_type;
    const clrs_status status = operation == CLRS_RANK                  ? check_types_of_ranks(job)
                               : job->type == CLRS_TIME && takes_times ? CLRS_OK
                                                                       : clrs_check_types(job->type, job->result_type);
    if (status != CLRS_OK)
        return status;
    const bool counts_in_bytes = job->index_type == CLRS_U8 && (operation == CLRS_MEDIAN || operation == CLRS_QUANTILE);
    if (job->index_type && job->index_type != CLRS_U32 && job->index_type != CLRS_I64 && !counts_in_bytes)
        return INVALID("index_type is %u, not 0, CLRS_U32 or CLRS_I64", job->index_type);
    if (job->nodata && !(CLRS_IN_COUNTING >> operation & 1))
        return INVALID("nodata is given, but %s has no use for it", operation_names[operation]);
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

static clrs_status check_weights_and_labels(const clrs_job *job)
{
    const clrs_view *const labels = &job->labels;
    if (clrs_is_given(&job->weights) && !job->weight_type)
        return INVALID("weights is given, but weight_type is 0");
    if (clrs_is_given(&job->weights) && job->method != CLRS_METHOD_INVERTED_CDF)
        return INVALID("weights is given, but method is %u, not CLRS_METHOD_INVERTED_CDF", job->method);
    if (!clrs_is_given(labels) && !job->groups && !job->label_type)
        return CLRS_OK;
    if (!job->groups || !job->label_type || (!clrs_is_given(labels) && job->length && job->count))
        return INVALID("labels, groups and label_type go together, but %s", !job->groups       ? "groups is 0"
                                                                            : !job->label_type ? "label_type is 0"
                                                                                               : "labels is missing");
    if (labels->layout == CLRS_INTERLEAVED || labels->array_stride || labels->group_stride)
        return INVALID("all arrays share their labels, which must be packed or have only an element_stride");
    if (clrs_is_given(&job->weights) || clrs_is_given(&job->lengths) || clrs_is_given(&job->offsets) || job->network)
        return INVALID("labels is given together with weights, lengths, offsets or a named network");
    return CLRS_OK;
}

static clrs_status check_view(clrs_operation operation, const clrs_job *job, clrs_role role)
{
    const clrs_view *const view = clrs_view_of(job, role);
    const char *const name = clrs_roles[role].name;
    const bool has_strides = view->element_stride || view->array_stride || view->group_stride;
    if (view->layout > CLRS_STRIDED)
        return INVALID("%s.layout is %u, not CLRS_PACKED, CLRS_INTERLEAVED or CLRS_STRIDED", name, view->layout);
    if (has_strides && view->layout != CLRS_STRIDED)
        return INVALID("%s has strides, but its layout is not CLRS_STRIDED", name);
    if (!clrs_is_given(view) && (view->offset || view->layout) && job->count)
        return INVALID("%s has an offset or a layout, but its buffer is NULL", name);
    if (clrs_is_given(view) && !(clrs_roles[role].used_by >> operation & 1))
        return INVALID("%s is given, but %s has no use for it", name, operation_names[operation]);
    if (role >= CLRS_DATA_ROLES && view->layout != CLRS_PACKED)
        return INVALID("%s must be packed", name);
    return CLRS_OK;
}

clrs_status clrs_check_fields(clrs_operation operation, const clrs_job *job)
{
    if (operation < CLRS_SORT || operation > CLRS_RANK)
        return INVALID("operation is %u, not one of CLRS_SORT (%d) to CLRS_RANK (%d)", operation, CLRS_SORT, CLRS_RANK);
    clrs_status status = check_ranges(operation, job);
    if (status == CLRS_OK)
        status = check_quantiles(operation, job);
    for (clrs_role role = 0; status == CLRS_OK && role < CLRS_ROLES; role++)
        status = check_view(operation, job, role);
    return status == CLRS_OK ? check_weights_and_labels(job) : status;
}

clrs_status clrs_check_lengths(const clrs_job *job, clrs_ragged ragged, bool no_arrays)
{
    const bool is_offset_type = job->offset_type >= CLRS_I32 && job->offset_type <= CLRS_U64;
    if (clrs_is_given(&job->lengths) && clrs_is_given(&job->offsets))
        return INVALID("lengths and offsets are both given");
    if (job->network && (ragged || job->length > CLRS_NET_MAX_WIRES))
        return INVALID("network is %s, which takes fixed lengths up to %d, but the job has %s (length is %zu)",
                       clrs_net_name((clrs_net_kind)job->network), CLRS_NET_MAX_WIRES,
                       ragged ? "lengths or offsets" : "longer arrays", job->length);
    if ((ragged || job->offset_type) && !is_offset_type)
        return INVALID("offset_type is %u, not CLRS_I32, CLRS_U32, CLRS_I64 or CLRS_U64", job->offset_type);
    if (no_arrays)
        return CLRS_OK;
    if ((clrs_is_given(&job->ends) || job->longest) && !clrs_is_given(&job->offsets))
        return INVALID("%s is given without offsets", job->longest ? "longest" : "ends");
    if (!ragged && (job->offset_type || (clrs_is_given(&job->skipped) && !job->weight_type)))
        return INVALID("%s is given without lengths or offsets", job->offset_type ? "offset_type" : "skipped");
    if (ragged && job->count > UINT32_MAX)
        return clrs_fail(CLRS_UNSUPPORTED, "count is %zu, and with lengths or offsets must be below 2^32", job->count);
    if (!ragged && !job->quantiles && job->k && job->rank + job->k > job->length)
        return INVALID("rank %zu and k %zu reach past length, %zu", job->rank, job->k, job->length);
    return CLRS_OK;
}

static clrs_status check_median_with_indices(const clrs_job *job, clrs_ragged ragged)
{
    if (job->median == CLRS_MEDIAN_MEAN)
        return INVALID("indices_out is given, but a mean has no index: set median to CLRS_MEDIAN_LOWER or _UPPER");
    const char *const other = job->result_type                  ? "result_type"
                              : job->nodata                     ? "nodata"
                              : job->index_type == CLRS_U8      ? "index_type CLRS_U8"
                              : clrs_is_given(&job->mask)       ? "mask"
                              : clrs_is_given(&job->counts_out) ? "counts_out"
                              : clrs_is_given(&job->labels)     ? "labels"
                                                                : NULL;
    if (other)
        return INVALID("%s is given, but a median with indices_out has no use for it", other);
    return job->length || ragged ? CLRS_OK : INVALID("length is 0, so the median has no index for indices_out");
}

clrs_status clrs_check_presence(clrs_operation operation, const clrs_job *job, clrs_ragged ragged)
{
    const bool has_slots = job->length || ragged == CLRS_BY_OFFSETS;
    for (clrs_role role = 0; role < CLRS_DATA_ROLES; role++) {
        const bool has_items = role == CLRS_KEYS_OUT ? clrs_gives_statistics(operation) || job->length ||
                                                           (has_slots && operation == CLRS_RANK)
                                                     : has_slots;
        if (clrs_roles[role].needed_by >> operation & 1 && has_items && !clrs_is_given(clrs_view_of(job, role)))
            return INVALID("%s is missing, and %s needs it", clrs_roles[role].name, operation_names[operation]);
    }
    if (has_slots && job->index_type && !clrs_is_given(&job->indices_out) && !clrs_is_given(&job->counts_out))
        return INVALID("index_type is given without indices_out or counts_out");
    if (has_slots && job->weight_type && !clrs_is_given(&job->weights))
        return INVALID("weight_type is given without weights");
    if (clrs_is_given(&job->values) && !job->value_size)
        return INVALID("values is given, but value_size is 0");
    if (has_slots && !clrs_is_given(&job->values) && (job->value_size || clrs_is_given(&job->values_out)))
        return INVALID("%s is given without values", job->value_size ? "value_size" : "values_out");
    if (clrs_is_given(&job->values_out) && !job->value_size)
        return INVALID("values_out is given, but value_size is 0");
    if (clrs_is_given(&job->values) && !clrs_is_given(&job->values_out) &&
        (operation == CLRS_SELECT || clrs_is_given(&job->keys_out)))
        return INVALID("values is given without values_out, and the %s is not in place", operation_names[operation]);
    if (operation == CLRS_SORT && clrs_is_given(&job->values_out) && !clrs_is_given(&job->keys_out))
        return INVALID("values_out is given without keys_out");
    if (operation == CLRS_SELECT && !clrs_is_given(&job->keys_out) && !clrs_is_given(&job->values_out) &&
        !clrs_is_given(&job->indices_out))
        return INVALID("keys_out, values_out and indices_out are all missing");
    if (operation == CLRS_MEDIAN && clrs_is_given(&job->indices_out))
        return check_median_with_indices(job, ragged);
    return CLRS_OK;
}
