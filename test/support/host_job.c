#include "test/support/host_job.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "test/support/robust.h"

#define FIELD(name) #name, offsetof(clrs_job, name)
static const struct {
    const char *name;
    size_t offset;
    enum { EACH_KEY, EACH_RESULT, EACH_ARRAY } slots;
    bool is_output;
} roles[ROLES] = {
    [KEYS] = {FIELD(keys), EACH_KEY, false},
    [KEYS_OUT] = {FIELD(keys_out), EACH_RESULT, true},
    [VALUES] = {FIELD(values), EACH_KEY, false},
    [VALUES_OUT] = {FIELD(values_out), EACH_RESULT, true},
    [INDICES_OUT] = {FIELD(indices_out), EACH_RESULT, true},
    [MASK] = {FIELD(mask), EACH_KEY, false},
    [COUNTS_OUT] = {FIELD(counts_out), EACH_ARRAY, true},
    [WEIGHTS] = {FIELD(weights), EACH_KEY, false},
    [LABELS] = {FIELD(labels), EACH_KEY, false},
    [CENTERS] = {FIELD(centers), EACH_ARRAY, false},
    [MASK_OUT] = {FIELD(mask_out), EACH_KEY, true},
    [CLIPPED_OUT] = {FIELD(clipped_out), EACH_KEY, true},
    [LENGTHS] = {FIELD(lengths), EACH_ARRAY, false},
    [OFFSETS] = {FIELD(offsets), EACH_ARRAY, false},
    [ENDS] = {FIELD(ends), EACH_ARRAY, false},
    [SKIPPED] = {FIELD(skipped), EACH_ARRAY, false},
};

static const struct {
    const char *name;
    clrs_status (*enqueue)(clrs_handle *, cl_command_queue, const clrs_job *, cl_uint, const cl_event *, cl_event *);
} operations[] = {
    [CLRS_SORT] = {"sort", clrs_sort_small},
    [CLRS_ARGSORT] = {"argsort", clrs_argsort_small},
    [CLRS_SELECT] = {"select", clrs_select_small},
    [CLRS_MEDIAN] = {"median", clrs_median_small},
    [CLRS_REARRANGE] = {"rearrange", clrs_rearrange},
    [CLRS_QUANTILE] = {"quantile", clrs_quantile_small},
    [CLRS_SIGMA_CLIP] = {"sigma_clip", clrs_sigma_clip_small},
    [CLRS_MAD] = {"mad", clrs_mad_small},
    [CLRS_TRIMMED_MEAN] = {"trimmed_mean", clrs_trimmed_mean_small},
    [CLRS_BIWEIGHT] = {"biweight", clrs_biweight_small},
    [CLRS_MODE] = {"mode", clrs_mode_small},
    [CLRS_RANK] = {"rank", clrs_rank_small},
};

const char *role_name(role which)
{
    return roles[which].name;
}

bool role_is_output(role which)
{
    return roles[which].is_output;
}

const char *operation_name(clrs_operation operation)
{
    return operations[operation].name;
}

clrs_view *job_view(clrs_job *job, role which)
{
    return (clrs_view *)((char *)job + roles[which].offset);
}

const clrs_view *job_const_view(const clrs_job *job, role which)
{
    return (const clrs_view *)((const char *)job + roles[which].offset);
}

clrs_type job_result_type(const clrs_job *job)
{
    return job->result_type ? job->result_type : job->type;
}

clrs_type job_clipped_type(const clrs_job *job)
{
    return key_is_float(job->type) ? job->type : CLRS_F32;
}

clrs_type job_index_type(const clrs_job *job)
{
    return job->index_type ? job->index_type : CLRS_U32;
}

size_t job_element_size(const clrs_job *job, role which)
{
    switch (which) {
    case KEYS:
        return key_size(job->type);
    case KEYS_OUT:
        return key_size(job_result_type(job));
    case VALUES:
    case VALUES_OUT:
        return job->value_size;
    case MASK:
    case MASK_OUT:
        return 1;
    case CENTERS:
        return sizeof(double);
    case CLIPPED_OUT:
        return key_size(job_clipped_type(job));
    case INDICES_OUT:
    case COUNTS_OUT:
        return key_size(job_index_type(job));
    case WEIGHTS:
        return key_size(job->weight_type);
    case LABELS:
        return key_size(job->label_type);
    case SKIPPED:
        return sizeof(cl_uint);
    default:
        return key_size(job->offset_type);
    }
}

bool has_result_for_each_key(clrs_operation operation)
{
    return operation == CLRS_SORT || operation == CLRS_ARGSORT || operation == CLRS_RANK;
}

size_t job_slots(clrs_operation operation, const clrs_job *job, role which)
{
    if (job->groups && roles[which].slots != EACH_KEY)
        return job->groups * (which == KEYS_OUT && operation == CLRS_QUANTILE ? job->k : 1);
    if (roles[which].slots != EACH_RESULT)
        return roles[which].slots == EACH_KEY ? job->length : 1;
    if (is_robust(operation))
        return operation == CLRS_SIGMA_CLIP ? (size_t)__builtin_popcount(job->statistics) : 1;
    return operation == CLRS_SELECT || operation == CLRS_QUANTILE ? job->k : operation == CLRS_MEDIAN ? 1 : job->length;
}

clrs_status job_enqueue(clrs_handle *handle, cl_command_queue queue, clrs_operation operation, const clrs_job *job,
                        cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    return operations[operation].enqueue(handle, queue, job, wait_count, wait_list, event);
}

void *host_job_attach(host_job *h, role which, size_t bytes)
{
    const unsigned index = 1 + (unsigned)which;
    h->buffer_of[which] = index;
    host_job_grow(h, which, bytes ? bytes : 1);
    return h->buffers[index].before;
}

void host_job_grow(host_job *h, role which, size_t bytes)
{
    host_buffer *buffer = &h->buffers[h->buffer_of[which]];
    unsigned char *grown = must_calloc(bytes + sizeof(uint64_t), 1);
    rng noise = {bytes * ROLES + which};
    if (buffer->bytes)
        memcpy(grown, buffer->before, buffer->bytes);
    for (size_t i = buffer->bytes; i < bytes; i += sizeof(uint64_t))
        memcpy(grown + i, &(uint64_t){rng_next(&noise)}, sizeof(uint64_t));
    free(buffer->before);
    free(buffer->after);
    buffer->before = grown;
    buffer->after = must_calloc(bytes, 1);
    buffer->bytes = bytes;
}

double *host_job_quantiles(host_job *h)
{
    free(h->quantiles);
    h->job.quantiles = h->quantiles = must_calloc(h->job.k, sizeof *h->quantiles);
    return h->quantiles;
}

void host_job_set_nodata(host_job *h, uint64_t key)
{
    free(h->nodata);
    h->job.nodata = h->nodata = must_calloc(1, key_size(h->job.type));
    key_store(h->job.type, h->nodata, key);
}

void host_job_free(host_job *h)
{
    for (size_t i = 0; i < COUNT_OF(h->buffers); i++) {
        free(h->buffers[i].before);
        free(h->buffers[i].after);
    }
    free(h->quantiles);
    free(h->nodata);
    *h = (host_job){0};
}

bool host_job_has(const host_job *h, role which)
{
    return h->buffer_of[which] != 0;
}

bool job_sorts(clrs_operation operation, const clrs_job *job)
{
    return has_result_for_each_key(operation) ||
           (operation == CLRS_QUANTILE && (job->weight_type || job->k > CLRS_MAX_QUANTILES));
}

bool host_job_follows_offsets(const host_job *h, role which)
{
    return host_job_has(h, OFFSETS) && (roles[which].slots == EACH_KEY ||
                                        (roles[which].slots == EACH_RESULT && has_result_for_each_key(h->operation)));
}

size_t host_job_locate(const host_job *h, role which, size_t array, size_t element)
{
    const clrs_view *view = job_const_view(&h->job, which);
    const size_t slots = job_slots(h->operation, &h->job, which);
    const size_t group_size = h->job.group_size ? h->job.group_size : h->job.count;
    const size_t group = array / group_size;
    const size_t member = array % group_size;
    size_t at = view->offset;
    if (view->layout == CLRS_PACKED)
        at += (which == LABELS ? 0 : array * slots) + element;
    else if (view->layout == CLRS_INTERLEAVED)
        at += (group * slots + element) * group_size + member;
    else
        at += group * (size_t)view->group_stride + member * (size_t)view->array_stride +
              element * (size_t)view->element_stride;
    return at * job_element_size(&h->job, which);
}

static void print_field(FILE *to, const char *name, size_t value)
{
    if (value)
        fprintf(to, ", %s %zu", name, value);
}

static void print_real(FILE *to, const char *name, double value)
{
    if (value != 0)
        fprintf(to, ", %s %.17g", name, value);
}

void host_job_print(const host_job *h, FILE *to)
{
    static const char *const layouts[] = {"packed", "interleaved", "strided"};
    static const char *const placements[] = {"", ", a sub-buffer", ", at a misaligned host pointer"};
    const clrs_job *job = &h->job;
    fprintf(to, "  %s %s, length %zu, count %zu", operation_name(h->operation), key_name(job->type), job->length,
            job->count);
    print_field(to, "group_size", job->group_size);
    print_field(to, "value_size", job->value_size);
    print_field(to, "rank", job->rank);
    print_field(to, "k", job->k);
    print_field(to, "descending", job->descending);
    print_field(to, "network", job->network);
    print_field(to, "median", job->median);
    print_field(to, "skip_nan", job->skip_nan);
    print_field(to, "longest", job->longest);
    print_field(to, "method", job->method);
    print_field(to, "ties", job->ties);
    print_field(to, "statistics", job->statistics);
    print_field(to, "rounds", job->rounds);
    print_field(to, "ddof", job->ddof);
    print_field(to, "center", job->center);
    print_field(to, "deviation", job->deviation);
    print_real(to, "sigma_lower", job->sigma_lower);
    print_real(to, "sigma_upper", job->sigma_upper);
    print_real(to, "scale", job->scale);
    print_real(to, "proportion", job->proportion);
    print_real(to, "tuning", job->tuning);
    if (job->nodata)
        fprintf(to, ", nodata 0x%" PRIx64, key_load(job->type, job->nodata));
    print_field(to, "groups", job->groups);
    print_field(to, "label_type", job->label_type);
    print_field(to, "weight_type", job->weight_type);
    if (job->result_type)
        fprintf(to, ", result_type %s", key_name(job->result_type));
    if (job->index_type)
        fprintf(to, ", index_type %s", key_name(job->index_type));
    if (job->offset_type)
        fprintf(to, ", offset_type %s", key_name(job->offset_type));
    fputc('\n', to);
    for (role which = KEYS; which < ROLES; which++) {
        const clrs_view *view = job_const_view(job, which);
        const host_buffer *buffer = &h->buffers[h->buffer_of[which]];
        if (!host_job_has(h, which))
            continue;
        fprintf(to, "  %-11s %s, offset %zu", role_name(which), layouts[view->layout], view->offset);
        if (view->layout == CLRS_STRIDED)
            fprintf(to, ", element %td, array %td, group %td", view->element_stride, view->array_stride,
                    view->group_stride);
        fprintf(to, "; buffer %u of %zu bytes%s%s\n", h->buffer_of[which], buffer->bytes,
                buffer->access == CL_MEM_READ_ONLY    ? ", read-only"
                : buffer->access == CL_MEM_WRITE_ONLY ? ", write-only"
                                                      : "",
                placements[buffer->placement]);
    }
}
