#include "test/fuzz/oracle.h"

#include <string.h>

#include "test/fuzz/mock.h"

__extension__ typedef __int128 wide;

enum {
    KEYS,
    KEYS_OUT,
    VALUES,
    VALUES_OUT,
    INDICES_OUT,
    MASK,
    MASK_OUT,
    CLIPPED_OUT,
    WEIGHTS,
    LABELS,
    CENTERS,
    COUNTS_OUT,
    LENGTHS,
    OFFSETS,
    ENDS,
    SKIPPED,
    VIEWS
};
enum { AXES = CLRS_MAX_AXES };

/* A view or a grid with its figures. A view's axes are element, array and group. Unused axes have a count of 1. */
typedef struct region {
    wide offset, counts[AXES], strides[AXES];
    cl_mem buffer;
    size_t element_size;
    bool written;
    bool is_strided;
    bool by_offsets; /* only the device knows which elements it has */
    int its_output;  /* if not 0, a view that may be the very same elements */
} region;

size_t oracle_type_size(clrs_type type)
{
    static const size_t sizes[] = {0, 1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4, 8, 8};
    return type <= CLRS_TIME ? sizes[type] : 0;
}

static region region_of(const clrs_view *view, bool written, size_t element_size, wide length, wide count, wide group)
{
    region r = {view->offset,           {length, group, count / group, 1, 1},
                .buffer = view->buffer, .element_size = element_size,
                .written = written,     .is_strided = view->layout == CLRS_STRIDED};
    /* Past this, one group is beyond every buffer already. */
    const wide limit = (wide)1 << 62, span = length > limit || group > limit ? limit : length * group;
    const wide strides[][3] = {
        [CLRS_PACKED] = {1, length, span},
        [CLRS_INTERLEAVED] = {group, 1, span},
        [CLRS_STRIDED] = {view->element_stride, view->array_stride, view->group_stride},
    };
    require(view->layout <= CLRS_STRIDED, "an unknown layout was looked into");
    memcpy(r.strides, strides[view->layout], sizeof strides[0]);
    return r;
}

static bool is_statistic(clrs_operation operation)
{
    return operation == CLRS_MEDIAN || (operation >= CLRS_QUANTILE && operation <= CLRS_MODE);
}

static void find_regions(clrs_operation operation, const clrs_job *job, region regions[VIEWS])
{
    const size_t key = oracle_type_size(job->type), entry = oracle_type_size(job->offset_type);
    const size_t count = job->count, group = job->group_size ? job->group_size : count;
    const size_t out = operation == CLRS_SELECT || operation == CLRS_QUANTILE ? job->k
                       : operation == CLRS_SIGMA_CLIP ? (size_t)__builtin_popcount(job->statistics)
                       : is_statistic(operation)      ? 1
                                                      : job->length;
    const bool in_place = operation == CLRS_SORT && !job->keys_out.buffer;
    regions[KEYS] = region_of(&job->keys, in_place, key, job->length, count, group);
    regions[VALUES] = region_of(&job->values, in_place, job->value_size, job->length, count, group);
    regions[KEYS_OUT] =
        region_of(&job->keys_out, true, job->result_type ? oracle_type_size(job->result_type) : key, out, count, group);
    regions[VALUES_OUT] = region_of(&job->values_out, true, job->value_size, out, count, group);
    const size_t index = job->index_type ? oracle_type_size(job->index_type) : sizeof(cl_uint);
    regions[INDICES_OUT] = region_of(&job->indices_out, true, index, out, count, group);
    regions[MASK] = region_of(&job->mask, false, 1, job->length, count, group);
    regions[COUNTS_OUT] = region_of(&job->counts_out, true, index, 1, count, group);
    regions[WEIGHTS] = region_of(&job->weights, false, oracle_type_size(job->weight_type), job->length, count, group);
    regions[LABELS] = region_of(&job->labels, false, oracle_type_size(job->label_type), job->length, 1, 1);
    if (job->groups) {
        regions[KEYS_OUT] =
            region_of(&job->keys_out, true, regions[KEYS_OUT].element_size, (wide)out * job->groups, count, group);
        regions[COUNTS_OUT] = region_of(&job->counts_out, true, index, job->groups, count, group);
    }
    regions[LENGTHS] = region_of(&job->lengths, false, entry, count, 1, 1);
    regions[OFFSETS] = region_of(&job->offsets, false, entry, (wide)count + !job->ends.buffer, 1, 1);
    regions[ENDS] = region_of(&job->ends, false, entry, count, 1, 1);
    regions[SKIPPED] = region_of(&job->skipped, true, sizeof(cl_uint), 1, 1, 1);
    regions[CENTERS] = region_of(&job->centers, false, sizeof(double), 1, count, group);
    regions[MASK_OUT] = region_of(&job->mask_out, true, 1, job->length, count, group);
    regions[CLIPPED_OUT] =
        region_of(&job->clipped_out, true, job->type >= CLRS_F16 ? key : sizeof(float), job->length, count, group);
    regions[KEYS].its_output = operation == CLRS_SIGMA_CLIP ? CLIPPED_OUT : KEYS_OUT;
    regions[VALUES].its_output = VALUES_OUT;
    for (int v = KEYS; v <= WEIGHTS; v++)
        regions[v].by_offsets =
            job->offsets.buffer && (v == KEYS || v == VALUES || v >= MASK || operation <= CLRS_ARGSORT ||
                                    (operation == CLRS_RANK && v == KEYS_OUT));
}

static bool has_known_elements(const region *r)
{
    return r->buffer && !r->by_offsets && r->counts[0] > 0;
}

/* Whether it lies in its buffer. If so, it spans the elements [low, high]. */
static bool in_bounds(const region *r, wide *low, wide *high)
{
    const wide room = r->buffer->size / r->element_size;
    *low = *high = r->offset;
    for (int axis = 0; axis < AXES; axis++) {
        wide reach;
        if (__builtin_mul_overflow(r->counts[axis] - 1, r->strides[axis], &reach) || reach > room || reach < -room)
            return false;
        *(reach < 0 ? low : high) += reach;
    }
    return *low >= 0 && *high < room;
}

static cl_mem root_of(const region *r)
{
    return r->buffer->parent ? r->buffer->parent : r->buffer;
}

/* Who writes each byte of one buffer. */
typedef struct writer {
    bool present;
    int view;
    size_t byte; /* of the region, counted through its elements in order */
} writer;

/* The number of elements, or more than ORACLE_BYTES. */
static wide elements_of(const region *r)
{
    wide elements = 1;
    for (int axis = 0; axis < AXES && elements <= ORACLE_BYTES; axis++)
        elements *= r->counts[axis];
    return elements;
}

/* Notes the bytes of a written region, or looks up those of a read one. Whether any is shared against the rules. */
static bool collides(const region *r, int view, writer writers[ORACLE_BYTES])
{
    for (size_t index = 0, count = (size_t)elements_of(r); index < count; index++) {
        wide element = r->offset;
        for (size_t axis = 0, rest = index; rest > 0; rest /= (size_t)r->counts[axis++])
            element += rest % (size_t)r->counts[axis] * r->strides[axis];
        for (size_t b = 0; b < r->element_size; b++) {
            writer *const w = &writers[r->buffer->origin + (size_t)element * r->element_size + b];
            const size_t byte = index * r->element_size + b;
            const bool own_output = r->its_output && w->view == r->its_output;
            if (w->present && !(own_output && w->byte == byte))
                return true;
            if (r->written)
                *w = (writer){true, view, byte};
        }
    }
    return false;
}

static bool is_small(const region *r)
{
    return root_of(r)->size <= ORACLE_BYTES && elements_of(r) <= ORACLE_BYTES;
}

static void require_no_overlap(const region regions[VIEWS], cl_mem root)
{
    static writer writers[ORACLE_BYTES];
    memset(writers, 0, root->size * sizeof *writers);
    for (int written = 1; written >= 0; written--) {
        for (int v = 0; v < VIEWS; v++) {
            const region *const r = &regions[v];
            if (has_known_elements(r) && root_of(r) == root && r->written == written && is_small(r))
                require(!collides(r, v, writers), "views that overlap were accepted");
        }
    }
}

static void judge_accepted(const region regions[VIEWS], size_t reach)
{
    for (int v = 0; v < VIEWS; v++) {
        const region *const r = &regions[v];
        wide low, high;
        require(!r->buffer || r->buffer->size <= reach, "a buffer that kernels cannot index was accepted");
        if (!has_known_elements(r))
            continue;
        require(r->buffer->context == mock_context, "another context's buffer was accepted");
        require(!r->written || !(r->buffer->flags & CL_MEM_READ_ONLY), "a read-only output was accepted");
        const bool read = (!r->written || v == KEYS || v == VALUES || v == SKIPPED);
        require(!read || !(r->buffer->flags & CL_MEM_WRITE_ONLY), "a write-only input was accepted");
        require(in_bounds(r, &low, &high), "a view that leaves its buffer was accepted");
        require(!r->written || root_of(r)->size > ORACLE_BYTES || is_small(r), "more elements than bytes are written");
    }
    for (int v = 0; v < VIEWS; v++)
        if (has_known_elements(&regions[v]) && regions[v].written && is_small(&regions[v]))
            require_no_overlap(regions, root_of(&regions[v]));
}

/* The bytes [first, end) of its root buffer that it may touch. False if it leaves its own. */
static bool extent_of(const region *r, wide *first, wide *end)
{
    wide low = r->offset, high = (wide)(r->buffer->size / r->element_size) - 1;
    if (r->by_offsets ? low > high + 1 : !in_bounds(r, &low, &high))
        return false;
    *first = r->buffer->origin + low * r->element_size;
    *end = r->buffer->origin + (high + 1) * r->element_size;
    return true;
}

/* A refusal needs a ground: a view out of bounds, a written view with strides, or extents that cross. */
static void judge_refused(const region regions[VIEWS], clrs_status status)
{
    bool outside = false, crossing = false;
    wide first[VIEWS] = {0}, end[VIEWS] = {0};
    for (int v = 0; v < VIEWS; v++) {
        const region *const r = &regions[v];
        if (!has_known_elements(r) && !(r->buffer && r->by_offsets))
            continue;
        if (r->element_size == 0)
            return;
        outside = !extent_of(r, &first[v], &end[v]) || outside;
        crossing = crossing || (r->written && r->is_strided);
        for (int u = 0; u < v; u++)
            crossing = crossing || (regions[u].buffer && first[u] < end[v] && first[v] < end[u] &&
                                    root_of(r) == root_of(&regions[u]) && (r->written || regions[u].written));
    }
    require(outside || (status == CLRS_OVERLAP && crossing), "a job was refused for no reason");
}

static bool is_about_buffers(clrs_status status)
{
    return status == CLRS_OK || status == CLRS_OUT_OF_BOUNDS || status == CLRS_OVERLAP;
}

static void judge(const region regions[VIEWS], size_t reach, clrs_status status)
{
    if (status == CLRS_OK)
        judge_accepted(regions, reach);
    else
        judge_refused(regions, status);
}

void oracle_judge(clrs_operation operation, const clrs_job *job, size_t reach, clrs_status status)
{
    const bool has_no_keys = job->length == 0 && !job->lengths.buffer && !job->offsets.buffer;
    const bool has_k = operation == CLRS_SELECT || operation == CLRS_QUANTILE;
    const bool is_empty = job->count == 0 || (has_no_keys && !is_statistic(operation) && !job->counts_out.buffer) ||
                          (has_k && job->k == 0);
    if (is_empty || !is_about_buffers(status))
        return;
    require(job->group_size == 0 || job->count % job->group_size == 0, "a group size that is no divisor got through");
    region regions[VIEWS];
    find_regions(operation, job, regions);
    judge(regions, reach, status);
}

static region region_of_grid(const clrs_filter_job *job, const clrs_grid *grid, clrs_type type)
{
    region r = {grid->offset, .buffer = grid->buffer, .element_size = oracle_type_size(type),
                .written = grid == &job->keys_out || grid == &job->mask_out,
                .is_strided = grid->layout == CLRS_STRIDED};
    const wide limit = (wide)1 << 62; /* beyond every buffer */
    wide packed = 1;
    for (size_t axis = AXES; axis-- > 0;) {
        r.counts[axis] = axis < job->axes ? job->shape[axis] : 1;
        r.strides[axis] = r.is_strided ? grid->strides[axis] : packed;
        packed = packed * r.counts[axis] < limit ? packed * r.counts[axis] : limit;
    }
    return r;
}

void oracle_judge_filter(const clrs_filter_job *job, size_t reach, clrs_status status)
{
    if (!is_about_buffers(status))
        return;
    require(job->axes >= 1 && job->axes <= CLRS_MAX_AXES, "an impossible number of axes got through");
    for (size_t axis = 0; axis < job->axes; axis++)
        if (job->shape[axis] == 0)
            return;
    const region regions[VIEWS] = {
        [KEYS] = region_of_grid(job, &job->keys, job->type),
        [KEYS_OUT] = region_of_grid(job, &job->keys_out, job->result_type ? job->result_type : job->type),
        [VALUES] = region_of_grid(job, &job->mask, CLRS_U8),
        [VALUES_OUT] = region_of_grid(job, &job->mask_out, CLRS_U8),
    };
    judge(regions, reach, status);
}
