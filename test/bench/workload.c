#include "test/bench/workload.h"

#include <stdlib.h>
#include <string.h>

#include "bench_kernels.h"
#include "gen/common/key_type.h"
#include "test/bench/counting.h"
#include "test/bench/filter_workload.h"
#include "test/bench/photo.h"
#include "test/bench/selecting.h"
#include "test/support/host_filter.h"
#include "test/support/reference.h"
#include "test/support/robust.h"

enum { POISON = 0x7A, WINDOW_KEYS = 1024, ONE_WINDOW_FROM = 50000, PITCH_BYTES = 64, FILL_GROUP = 64, NAN_ONE_IN = 20 };

arena arena_open(const test_device *device, size_t bytes, const char *photo)
{
    return (arena){
        .device = device, .bytes = bytes, .fill = device_kernel(device, clrs_cl_fill, NULL, "fill"), .photo = photo};
}

void arena_close(arena *a)
{
    for (role which = KEYS; which <= MASK; which++)
        if (a->buffers[which])
            device_release(a->device, a->buffers[which]);
    device_release_kernel(a->device, a->fill);
    if (a->arrange)
        device_release_kernel(a->device, a->arrange);
}

cl_mem arena_buffer(arena *a, role which)
{
    if (!a->buffers[which])
        a->buffers[which] = device_buffer(a->device, a->bytes, NULL);
    return a->buffers[which];
}

/* Every word of a buffer becomes (random & keep) | set, but for one in `nan_one_in`, unless that is 0. */
static void fill(arena *a, role which, cl_uint keep, cl_uint set, cl_uint nan_one_in)
{
    device_call(a->device, a->fill, a->bytes / sizeof(cl_uint), FILL_GROUP,
                (plain_arguments){arena_buffer(a, which), 4, {which, keep, set, nan_one_in}});
}

/* Floats are normal numbers of either sign, on which the baselines' own comparisons are right too. */
static void fill_keys(arena *a, const bench_case *c)
{
    const clrs_type type = c->type;
    const cl_uint exponent_top = !key_is_float(type) ? 0 : key_size(type) == 2 ? 0x40004000U : 0x40000000U;
    fill(a, KEYS, ~exponent_top, exponent_top >> 1,
         c->family->skip_nan || (c->family->has_nodata && !key_is_float(type)) ? NAN_ONE_IN : 0);
}

/* Turns the random keys into the case's pattern, which repeats every `period` keys. Robust statistics of evenly
 * spread keys would have nothing to leave out, so theirs are measurements if they have no other pattern. */
static void arrange_keys(arena *a, const bench_case *c, size_t period)
{
    if (!a->arrange) {
        const size_t bytes = strlen(clrs_cl_patterns) + strlen(clrs_cl_arrange) + 1;
        char *source = must_calloc(bytes, 1);
        snprintf(source, bytes, "%s%s", clrs_cl_patterns, clrs_cl_arrange);
        a->arrange = device_kernel(a->device, source, NULL, "arrange");
        free(source);
    }
    const cl_uint size = (cl_uint)key_size(c->type), length = (cl_uint)period;
    const cl_uint pattern = c->pattern == PATTERN_RANDOM ? PATTERN_MEASURED : c->pattern;
    const cl_uint fraction_bits = clrs_key_type_of(c->type)->fraction_bits;
    device_call(a->device, a->arrange, a->bytes / size, FILL_GROUP,
                (plain_arguments){a->buffers[KEYS], 4, {size, length, pattern, fraction_bits}});
}

/* From one array's start to the next's, in elements, but for interleaving. */
static size_t row_of(const bench_case *c, const clrs_job *job, role which)
{
    const clrs_view *view = job_const_view(job, which);
    return view->layout == CLRS_STRIDED ? (size_t)view->array_stride : job_slots(c->family->operation, job, which);
}

/* As astropy has them by default, but for the proportion, which SciPy leaves open. */
static void set_robust_fields(const case_family *f, clrs_job *job)
{
    if (f->operation == CLRS_SIGMA_CLIP) {
        job->sigma_lower = job->sigma_upper = 3;
        job->rounds = f->until_settled ? 0 : 5;
        job->deviation = f->deviation;
        job->statistics = CLRS_CLIP_MEAN | CLRS_CLIP_MEDIAN | CLRS_CLIP_STD;
    }
    job->proportion = f->operation == CLRS_TRIMMED_MEAN ? 0.1 : 0;
    job->tuning = f->operation == CLRS_BIWEIGHT ? 6 : 0;
    job->result_type = f->operation != CLRS_MODE && !key_is_float(job->type) ? CLRS_F32 : 0;
}

static clrs_job workload_job(const bench_case *c, cl_mem stand_in)
{
    const case_family *f = c->family;
    const size_t line = PITCH_BYTES / key_size(c->type);
    const clrs_view view = f->layout == LAYOUT_INTERLEAVED ? clrs_interleaved(stand_in)
                           : f->layout == LAYOUT_PITCHED
                               ? clrs_strided(stand_in, 0, 1, (ptrdiff_t)((c->n / line + 1) * line))
                               : clrs_packed(stand_in);
    clrs_job job = *CLRS_JOB(.type = c->type, .length = c->n, .count = 1, .value_size = f->value_size, .k = f->k,
                             .descending = f->k != 0, .median = f->median, .skip_nan = f->skip_nan, .keys = view);
    if (f->operation == CLRS_QUANTILE) {
        static const double quantiles[] = {0.16, 0.5, 0.84};
        job.quantiles = quantiles;
        job.k = COUNT_OF(quantiles);
    }
    if (is_robust(f->operation))
        set_robust_fields(f, &job);
    if (f->operation == CLRS_RANK)
        job.result_type = CLRS_F32;
    if (f->operation != CLRS_ARGSORT)
        job.keys_out = view;
    if (f->has_mask)
        job.mask = view;
    if (f->has_nodata) {
        static const uint64_t zero = 0, all_ones = UINT64_MAX;
        job.nodata = key_is_float(c->type) ? &zero : &all_ones;
    }
    if (f->value_size)
        job.values = job.values_out = view;
    if (f->operation == CLRS_ARGSORT || f->k || f->with_wide_indices)
        job.indices_out = view;
    if (f->with_wide_indices)
        job.index_type = CLRS_I64;
    if (f->lengths != LENGTHS_FIXED) {
        job.length = f->without_hint ? 0 : f->lengths >= LENGTHS_TINY ? TINY_LENGTH : c->n;
        job.longest = f->with_longest ? job.length : 0;
        job.offset_type = CLRS_U32;
        job.offsets = view;
    }
    return job;
}

/* Draws arrays until the case has its number of them, or until `capacity` keys are reached. */
static bool make_offsets(workload *w, size_t capacity)
{
    const case_lengths lengths = w->c->family->lengths;
    const size_t wanted = lengths == LENGTHS_GIANT ? 1 : lengths >= LENGTHS_TINY ? w->c->n : SIZE_MAX;
    size_t count = 0;
    for (size_t length; count < wanted && w->keys + (length = case_length(w->c, count)) <= capacity; count++)
        w->keys += length;
    if (w->keys == 0 || (wanted != SIZE_MAX && count < wanted))
        return false;

    const bool wide = w->keys > UINT32_MAX;
    cl_uint *narrow = must_calloc(wide ? 0 : count + 1, sizeof *narrow);
    w->offsets = must_calloc(count + 1, sizeof *w->offsets);
    for (size_t a = 0; a < count; a++) {
        w->offsets[a + 1] = w->offsets[a] + case_length(w->c, a);
        if (!wide)
            narrow[a + 1] = (cl_uint)w->offsets[a + 1];
    }
    w->job.count = count;
    w->job.offset_type = wide ? CLRS_U64 : CLRS_U32;
    w->job.offsets.buffer = device_buffer(w->arena->device, (count + 1) * key_size(w->job.offset_type),
                                          wide ? (const void *)w->offsets : narrow);
    free(narrow);
    return true;
}

static bool has(const workload *w, role which)
{
    return job_const_view(&w->job, which)->buffer != NULL;
}

/* Whether the view's arrays lie where the offsets say. The outputs of a selection have arrays of one size. */
static bool is_cut_up(const workload *w, role which)
{
    const clrs_operation operation = w->c->family->operation;
    return w->offsets && (!role_is_output(which) || has_result_for_each_key(operation));
}

/* The work and scratch of a job with offsets follow its buffers' size, so a small one gets small buffers. */
static cl_mem buffer_for(const workload *w, role which)
{
    const size_t bytes =
        w->c->family->lengths < LENGTHS_TINY ? w->arena->bytes : w->keys * job_element_size(&w->job, which);
    return device_part(w->arena->device, arena_buffer(w->arena, which), 0, bytes);
}

static bool open_filter(arena *a, const bench_case *c, workload *w)
{
    const clrs_filter_job filter = filter_of_case(c, filter_elements_in(a, c));
    const size_t elements = filter_elements(&filter);
    *w = (workload){
        .arena = a, .c = c, .job = {.count = elements}, .keys = elements, .moved = 2 * elements * key_size(c->type)};
    if (elements < c->n)
        return false;
    w->job.keys.buffer = buffer_for(w, KEYS);
    w->job.keys_out.buffer = buffer_for(w, KEYS_OUT);
    fill_keys(a, c);
    const size_t rows = filter.axes > 1 ? filter.shape[0] : 1;
    if (c->pattern == PATTERN_PHOTO)
        photo_write(a->device, w->job.keys.buffer, a->photo, c->type, rows, elements / rows);
    else if (c->pattern != PATTERN_RANDOM)
        arrange_keys(a, c, elements);
    return true;
}

bool workload_open(arena *a, const bench_case *c, workload *w)
{
    if (c->family->filter)
        return open_filter(a, c, w);
    const bool ragged = c->family->lengths != LENGTHS_FIXED;
    *w = (workload){.arena = a, .c = c, .job = workload_job(c, arena_buffer(a, KEYS))};
    size_t widest = 1; /* bytes for an array, or where ragged for a key, in the largest view */
    for (role which = KEYS; which <= MASK; which++) {
        const size_t bytes = job_element_size(&w->job, which) * (ragged ? 1 : row_of(c, &w->job, which));
        widest = has(w, which) && bytes > widest ? bytes : widest;
    }
    if (widest > a->bytes || (ragged && !make_offsets(w, a->bytes / widest)))
        return false;
    if (!ragged) {
        w->job.count = c->family->arrays ? c->family->arrays : a->bytes / widest;
        if (w->job.count > a->bytes / widest)
            return false;
        w->keys = w->job.count * c->n;
    }
    for (role which = KEYS; which <= MASK; which++)
        if (has(w, which)) {
            const size_t elements =
                is_cut_up(w, which) ? w->keys : w->job.count * job_slots(c->family->operation, &w->job, which);
            w->moved += elements * job_element_size(&w->job, which);
            job_view(&w->job, which)->buffer = buffer_for(w, which);
        }
    fill_keys(a, c);
    if (c->pattern != PATTERN_RANDOM || is_robust(c->family->operation))
        arrange_keys(a, c, c->n);
    if (has(w, MASK))
        fill(a, MASK, 0x01010101U, 0, 0);
    if (has(w, VALUES))
        fill(a, VALUES, UINT32_MAX, 0, 0);
    return true;
}

clrs_status workload_prepare(const rig *on, const bench_case *c, cl_mem stand_in, clrs_info *info)
{
    enum { LARGE_GRID = 1 << 30 };
    if (c->family->filter)
        return filter_prepare(on, c, stand_in, LARGE_GRID, info);
    const clrs_job job = workload_job(c, stand_in);
    return rig_prepare(on, c->family->operation, &job, info);
}

clrs_status workload_enqueue(const rig *on, const workload *w)
{
    if (w->c->family->filter)
        return filter_enqueue(on, w);
    return rig_enqueue(on, w->c->family->operation, &w->job);
}

void workload_close(workload *w)
{
    for (role which = KEYS; which < ROLES; which++)
        if (has(w, which))
            device_release(w->arena->device, job_view(&w->job, which)->buffer);
    free(w->offsets);
}

void workload_poison(const workload *w)
{
    for (role which = KEYS; which <= MASK; which++)
        if (has(w, which) && role_is_output(which))
            fill(w->arena, which, 0, POISON * 0x01010101U, 0);
    device_finish(w->arena->device);
}

/* Gathers runs that lie `pitch` bytes apart. A read takes as long to begin as to move some KiB, so close runs share
 * one. */
static void read_runs(const test_device *device, cl_mem buffer, size_t from, size_t pitch, size_t runs,
                      size_t run_bytes, unsigned char *to)
{
    enum { CLOSE = 32 << 10, BLOCK = 4 << 20 };
    if (runs == 1 || pitch > CLOSE) {
        for (size_t run = 0; run < runs; run++)
            device_read(device, buffer, from + run * pitch, run_bytes, to + run * run_bytes);
        return;
    }
    unsigned char *const block = must_calloc(BLOCK, 1);
    for (size_t first = 0; first < runs; first += BLOCK / pitch) {
        const size_t in_block = runs - first < BLOCK / pitch ? runs - first : BLOCK / pitch;
        device_read(device, buffer, from + first * pitch, (in_block - 1) * pitch + run_bytes, block);
        for (size_t run = 0; run < in_block; run++)
            memcpy(to + (first + run) * run_bytes, block + run * pitch, run_bytes);
    }
    free(block);
}

/* Copies one view of arrays [first, first + h->job.count) into `h`, in the same layout. */
static void fetch(const workload *w, role which, size_t first, host_job *h)
{
    const size_t size = job_element_size(&w->job, which);
    const size_t row = row_of(w->c, &w->job, which);
    const size_t end = first + h->job.count;
    const bool interleaved = w->c->family->layout == LAYOUT_INTERLEAVED;
    const size_t runs = interleaved ? row : 1;
    const size_t from = size * (is_cut_up(w, which) ? w->offsets[first] : interleaved ? first : first * row);
    const size_t run_bytes = size * (is_cut_up(w, which) ? w->offsets[end] : interleaved ? end : end * row) - from;

    host_job_attach(h, which, runs * run_bytes);
    host_buffer *buffer = &h->buffers[h->buffer_of[which]];
    memset(buffer->after, POISON, buffer->bytes);
    read_runs(w->arena->device, job_const_view(&w->job, which)->buffer, from, w->job.count * size, runs, run_bytes,
              buffer->after);
    if (role_is_output(which))
        memset(buffer->before, POISON, buffer->bytes);
    else
        memcpy(buffer->before, buffer->after, buffer->bytes);
}

static bool verify_window(const workload *w, size_t first, size_t count)
{
    host_job h = {.operation = w->c->family->operation, .job = w->job};
    h.job.count = count;
    for (role which = KEYS; which <= MASK; which++)
        if (has(w, which))
            fetch(w, which, first, &h);
    if (w->offsets) {
        const size_t size = key_size(h.job.offset_type);
        unsigned char *offsets = host_job_attach(&h, OFFSETS, (count + 1) * size);
        for (size_t a = 0; a <= count; a++)
            key_store(h.job.offset_type, offsets + a * size, w->offsets[first + a] - w->offsets[first]);
        memcpy(h.buffers[h.buffer_of[OFFSETS]].after, offsets, (count + 1) * size);
    }
    const bool by_counting = w->c->n > ONE_WINDOW_FROM && counting_can_check(&h);
    const bool ok = by_counting               ? counting_check(&h, stdout)
                    : selecting_can_check(&h) ? selecting_check(&h, stdout)
                                              : reference_check(&h, stdout);
    if (!ok)
        printf("  in %s, counting from array %zu of %zu\n", w->c->name, first, w->job.count);
    host_job_free(&h);
    return ok;
}

bool workload_verify(const workload *w)
{
    if (w->c->family->filter)
        return filter_verify(w);
    const size_t length = w->keys / w->job.count + 1;
    const size_t count = w->job.count > WINDOW_KEYS / length ? WINDOW_KEYS / length + 1 : w->job.count;
    const size_t last = w->job.count - count;
    rng r = {w->keys};
    const size_t firsts[] = {last, 0, last / 2, rng_between(&r, 0, last), rng_between(&r, 0, last)};
    for (size_t i = 0; i < (length > ONE_WINDOW_FROM ? 1 : COUNT_OF(firsts)); i++)
        if (!verify_window(w, firsts[i], count))
            return false;
    return true;
}
