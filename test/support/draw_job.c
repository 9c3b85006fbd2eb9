#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "test/support/draw.h"
#include "test/support/draw_robust.h"
#include "test/support/robust.h"
#include "test/support/statistics.h"
#include "test/support/weights.h"

enum { USUAL_KEYS = 20000, MANY_KEYS = 200000, SIMULATOR_KEYS = 700, NETWORK_LIMIT = 64 };

typedef struct drawing {
    rng *r;
    const recipe *what;
    host_job h;
    size_t budget;      /* about how many keys the job may have */
    size_t span;        /* with `offsets`: the elements that the valid arrays cover */
    unsigned shareable; /* a buffer that later views may be appended to */
} drawing;

static size_t draw_count(rng *r, size_t limit)
{
    const size_t choice = rng_below(r, 24);
    const size_t near_power = ((size_t)2 << rng_below(r, 10)) + rng_below(r, 3) - 1;
    const size_t count = choice == 0 ? 0 : choice < 5 ? rng_between(r, 1, 4) : near_power;
    return choice < 12 && count <= limit ? count : rng_between(r, 1, limit);
}

static void draw_sizes(drawing *d)
{
    clrs_job *job = &d->h.job;
    /* Lengths within 16 of each other share their kernels once they are long. */
    if (job->length > NETWORK_LIMIT && d->h.operation != CLRS_SELECT && rng_one_in(d->r, 2))
        job->length = job->length % 2 ? job->length + rng_below(d->r, 16) : job->length - rng_below(d->r, 16);
    const size_t widest = job->k > job->length ? job->k : job->length;
    const size_t slots =
        widest + job->groups * (job->k + 1 + job->length / 16); /* The reference goes group by group. */
    job->count = draw_count(d->r, 2 + d->budget / (slots + 3));
    if (d->what->grouped && job->count) {
        job->group_size = rng_between(d->r, 1, job->count > 40 && rng_one_in(d->r, 2) ? 40 : job->count);
        job->count -= job->count % job->group_size;
    }
}

/* Half of all views touch the ends of their buffers, where bounds checks and simulators notice one step too far. */
static size_t draw_margin(rng *r)
{
    return rng_one_in(r, 2) ? 0 : rng_one_in(r, 3) ? 16 * rng_between(r, 1, 4) : rng_between(r, 1, 19);
}

/* Finds room for `elements` of `size` bytes in a new or shared buffer, and returns the index of the first. */
static size_t place(drawing *d, role which, size_t size, size_t elements)
{
    host_job *h = &d->h;
    const bool may_share = which >= LENGTHS || !host_job_follows_offsets(h, which);
    const bool shares = may_share && d->shareable && rng_one_in(d->r, 6);
    const size_t used = shares ? (h->buffers[d->shareable].bytes + size - 1) / size : 0;
    const size_t first = used + draw_margin(d->r);
    const size_t end = first + elements + draw_margin(d->r);
    const size_t bytes = end * size + (rng_one_in(d->r, 8) ? rng_below(d->r, size) : 0);
    if (shares) {
        h->buffer_of[which] = d->shareable;
        host_job_grow(h, which, bytes);
    } else {
        host_job_attach(h, which, bytes);
    }
    if (may_share)
        d->shareable = h->buffer_of[which];
    return first;
}

/* Strides for elements, arrays and groups, of which there are `sizes`. */
static void draw_strides(rng *r, arrangement how, const size_t sizes[3], ptrdiff_t strides[3])
{
    if (how == WINDOWS) {
        const bool sliding = rng_one_in(r, 2);
        for (size_t i = 0; i < 3; i++)
            strides[i] = sliding && i < 2 ? 1 : (ptrdiff_t)rng_below(r, 7) - 3;
        return;
    }
    size_t order[3] = {how == COLUMNS, how != COLUMNS, 2};
    for (size_t i = 2; how == SCATTERED && i > 0; i--) {
        const size_t other = rng_below(r, i + 1);
        const size_t moved = order[other];
        order[other] = order[i];
        order[i] = moved;
    }
    size_t step = how == SCATTERED ? rng_between(r, 1, 3) : 1;
    for (size_t i = 0; i < 3; i++) {
        const size_t size = sizes[order[i]];
        strides[order[i]] = how == SCATTERED && rng_one_in(r, 3) ? -(ptrdiff_t)step : (ptrdiff_t)step;
        step *= size ? size : 1;
        if (how != FIELD && !rng_one_in(r, 4))
            step = rng_one_in(r, 3) ? (step + 15) / 16 * 16 : step + rng_between(r, 1, 5);
    }
}

/* A view whose lowest element is 0, and the number of elements from there to its highest. */
static clrs_view draw_layout(drawing *d, role which, arrangement how, size_t *extent)
{
    const clrs_job *job = &d->h.job;
    const size_t slots = job_slots(d->h.operation, job, which);
    clrs_view view = {.layout = how == PACKED ? CLRS_PACKED : how == INTERLEAVED ? CLRS_INTERLEAVED : CLRS_STRIDED};
    *extent = slots * job->count;
    if (host_job_follows_offsets(&d->h, which))
        *extent = d->span - (rng_one_in(d->r, 16) ? rng_below(d->r, d->span / 4 + 1) : 0);
    if (view.layout != CLRS_STRIDED)
        return view;

    const size_t members = job->group_size ? job->group_size : job->count;
    const size_t sizes[3] = {slots, members, job->group_size ? job->count / members : 1};
    ptrdiff_t strides[3];
    draw_strides(d->r, how, sizes, strides);
    view.element_stride = strides[0];
    view.array_stride = strides[1];
    view.group_stride = job->group_size ? strides[2] : 0;
    if (*extent == 0)
        return view;
    *extent = 1;
    for (size_t i = 0; i < 3; i++) {
        const size_t reach = (size_t)labs(strides[i]) * (sizes[i] - 1);
        *extent += reach;
        view.offset += strides[i] < 0 ? reach : 0;
    }
    return view;
}

/* Keys and values as two fields of a record, each at a multiple of its own size. */
static void draw_records(drawing *d, role keys, role values)
{
    const role fields[2] = {keys, values};
    const size_t sizes[2] = {key_size(d->h.job.type), d->h.job.value_size};
    size_t unit = sizes[1];
    while (unit % sizes[0])
        unit += sizes[1];
    const size_t units = rng_between(d->r, 2, 3);
    const size_t first_unit = rng_below(d->r, units);
    size_t extent;
    const clrs_view records = draw_layout(d, keys, rng_one_in(d->r, 4) ? SCATTERED : FIELD, &extent);
    const size_t first = records.offset + place(d, keys, units * unit, extent ? extent : 1);
    d->h.buffer_of[values] = d->h.buffer_of[keys];
    for (size_t i = 0; i < 2; i++) {
        const size_t per_unit = unit / sizes[i];
        const ptrdiff_t scale = (ptrdiff_t)(units * per_unit);
        const size_t offset = (first * units + (first_unit + i) % units) * per_unit + rng_below(d->r, per_unit);
        clrs_view *view = job_view(&d->h.job, fields[i]);
        *view = clrs_strided(NULL, offset, records.element_stride * scale, records.array_stride * scale);
        view->group_stride = records.group_stride * scale;
    }
}

/* One row for all arrays, in any direction. A few groups may have most of the keys, and some keys have none. */
static void draw_labels(drawing *d)
{
    clrs_job *job = &d->h.job;
    const clrs_type type = job->label_type;
    const ptrdiff_t stride = rng_one_in(d->r, 4) ? (ptrdiff_t)rng_below(d->r, 5) - 2 : 1;
    const size_t reach = (size_t)labs(stride) * (job->length ? job->length - 1 : 0);
    job->labels = stride == 1 ? (clrs_view){0} : clrs_strided(NULL, stride < 0 ? reach : 0, stride, 0);
    job->labels.offset += place(d, LABELS, key_size(type), job->length ? reach + 1 : 0);
    const size_t named = (size_t)fmin((double)job->groups, key_value(type, key_max(type)) + 1);
    const bool is_skewed = rng_one_in(d->r, 2), has_none = key_min(type) != 0 && rng_one_in(d->r, 2);
    for (size_t i = 0; i < job->length && job->count; i++) {
        const size_t group = rng_below(d->r, is_skewed && !rng_one_in(d->r, 8) ? (named + 63) / 64 : named);
        const uint64_t none = rng_one_in(d->r, 2) ? key_min(type) : key_from(type, has_none ? -1 : 0);
        key_store(type, d->h.buffers[d->h.buffer_of[LABELS]].before + host_job_locate(&d->h, LABELS, 0, i),
                  has_none && rng_one_in(d->r, 4) ? none : group);
    }
}

static void draw_view(drawing *d, role which)
{
    const arrangement how = d->what->views[which];
    clrs_view *view = job_view(&d->h.job, which);
    if (how == AS_INPUT) {
        const role input = which == VALUES_OUT ? VALUES : KEYS;
        *view = *job_view(&d->h.job, input);
        d->h.buffer_of[which] = d->h.buffer_of[input];
    } else if (how == FIELD) {
        if (which < VALUES)
            draw_records(d, which, which + 2);
    } else if (how != ABSENT && which == LABELS) {
        draw_labels(d);
    } else if (how != ABSENT) {
        size_t extent;
        *view = draw_layout(d, which, how, &extent);
        view->offset += place(d, which, job_element_size(&d->h.job, which), extent);
    }
}

/* Lengths mostly within the job's `length`. With `offsets`, that is only a hint, and often a wrong one. */
static void draw_lengths(drawing *d, uint64_t *lengths)
{
    enum { UNIFORM, FULL, TINY, HALF_EMPTY, EMPTY };
    rng *r = d->r;
    const clrs_job *job = &d->h.job;
    const bool by_offsets = d->what->ragged >= BY_OFFSETS;
    const size_t usual = by_offsets && (job->length == 0 || rng_one_in(r, 5)) ? job->length + 20 : job->length;
    const size_t style = rng_one_in(r, 20) ? EMPTY : rng_below(r, EMPTY);
    for (size_t a = 0; a < job->count; a++) {
        const bool empty = style == EMPTY || (style == HALF_EMPTY && rng_one_in(r, 2));
        lengths[a] = empty ? 0 : style == FULL ? usual : rng_between(r, 0, style == TINY && usual > 3 ? 3 : usual);
    }
    for (size_t outliers = job->count && rng_one_in(r, 2) ? rng_between(r, 1, 4) : 0; outliers > 0; outliers--) {
        const size_t a = rng_one_in(r, 4) ? job->count - 1 : rng_below(r, job->count);
        lengths[a] = !by_offsets || rng_one_in(r, 4) ? job->length + rng_below(r, 2) : draw_long_length(r, d->budget);
    }
}

/* An entry that no buffer can hold, though it may look fine without its sign or its high half. */
static uint64_t draw_wild(rng *r, clrs_type type, uint64_t fine)
{
    const uint64_t high = key_size(type) == 8 ? (uint64_t)1 << 32 : (uint64_t)1 << 30;
    const uint64_t choices[] = {UINT64_MAX,
                                ~fine,
                                key_max(type),
                                fine + high,
                                fine + 2 * high,
                                fine + ((uint64_t)1 << (8 * key_size(type) - 1)),
                                fine + ((uint64_t)1 << (8 * key_size(type) - 2))};
    return choices[rng_below(r, COUNT_OF(choices))];
}

/* Stores `entries` as a view, with a few spoilt where `spoil` is set. */
static void store_entries(drawing *d, role which, uint64_t *entries, size_t count, bool spoil, bool may_overlap)
{
    const clrs_type type = d->h.job.offset_type;
    for (size_t n = spoil && count ? rng_between(d->r, 1, 5) : 0; n > 0; n--) {
        uint64_t *entry = &entries[rng_below(d->r, count)];
        *entry =
            may_overlap && rng_one_in(d->r, 2) ? rng_below(d->r, d->span + 3) : draw_wild(d->r, type, *entry % 1000);
    }
    const size_t first = place(d, which, key_size(type), count);
    job_view(&d->h.job, which)->offset = first;
    for (size_t i = 0; i < count; i++)
        key_store(type, d->h.buffers[d->h.buffer_of[which]].before + (first + i) * key_size(type), entries[i]);
}

/* Turns lengths into extents: back to back, or with `ends` apart, out of order, or on top of each other. */
static void draw_extents(drawing *d, uint64_t *begins, uint64_t *ends, bool may_overlap)
{
    rng *r = d->r;
    const size_t count = d->h.job.count;
    const bool has_ends = d->what->ragged == BY_ENDS;
    const bool piled = has_ends && may_overlap && rng_one_in(r, 3);
    const size_t gap = has_ends && rng_one_in(r, 2) ? 7 : 1;
    d->span = draw_margin(r);
    for (size_t a = 0; a < count; a++) {
        begins[a] = piled ? rng_below(r, 50) : d->span + rng_below(r, gap);
        ends[a] += begins[a];
        d->span = ends[a] > d->span ? (size_t)ends[a] : d->span;
    }
    begins[count] = d->span;
    for (size_t a = has_ends && rng_one_in(r, 2) ? count : 0; a > 1; a--) {
        const size_t other = rng_below(r, a);
        const uint64_t moved[2] = {begins[other], ends[other]};
        begins[other] = begins[a - 1];
        ends[other] = ends[a - 1];
        begins[a - 1] = moved[0];
        ends[a - 1] = moved[1];
    }
}

static void draw_ragged(drawing *d)
{
    const recipe *what = d->what;
    const size_t count = d->h.job.count;
    const bool writes_in_extents = has_result_for_each_key(what->operation) || what->views[MASK_OUT] != ABSENT ||
                                   what->views[CLIPPED_OUT] != ABSENT;
    const bool may_overlap =
        writes_in_extents ? !what->for_simulator && rng_one_in(d->r, 3) : !job_sorts(what->operation, &what->job);
    const bool spoil = rng_one_in(d->r, 3);
    uint64_t *begins = must_calloc(count + 1, sizeof *begins);
    uint64_t *ends = must_calloc(count, sizeof *ends);
    draw_lengths(d, ends);
    if (what->ragged == BY_LENGTHS) {
        store_entries(d, LENGTHS, ends, count, spoil, false);
    } else {
        draw_extents(d, begins, ends, may_overlap);
        store_entries(d, OFFSETS, begins, count + (what->ragged == BY_OFFSETS), spoil, may_overlap);
        if (what->ragged == BY_ENDS)
            store_entries(d, ENDS, ends, count, spoil, may_overlap);
    }
    free(begins);
    free(ends);
}

/* Makes some of the keys `nodata`, which is one of them, a zero of either sign, or the greatest number. */
static void draw_nodata(drawing *d, uint64_t *keys, size_t count)
{
    const clrs_type type = d->h.job.type;
    const uint64_t choices[] = {count ? keys[rng_below(d->r, count)] : 1, count ? keys[0] : 2, 0, key_from(type, -0.0),
                                key_max(type)};
    const uint64_t nodata = choices[rng_below(d->r, COUNT_OF(choices))];
    const size_t in_eight = rng_below(d->r, 9);
    for (size_t i = 0; i < count; i++)
        keys[i] = rng_below(d->r, 8) < in_eight ? nodata : keys[i];
    host_job_set_nodata(&d->h, nodata);
}

/* Masks anything from no keys to all, with bytes of any value. */
static void fill_mask(drawing *d)
{
    static const size_t shares[] = {0, 1, 8, 16, 32, 32, 56, 63, 64};
    const host_job *h = &d->h;
    const host_buffer *buffer = &h->buffers[h->buffer_of[MASK]];
    const bool by_offsets = host_job_has(h, OFFSETS);
    const size_t in_64 = shares[rng_below(d->r, COUNT_OF(shares))], length = h->job.length;
    for (size_t i = 0; i < (by_offsets ? buffer->bytes : h->job.count * length); i++)
        buffer->before[by_offsets ? i : host_job_locate(h, MASK, i / length, i % length)] =
            rng_below(d->r, 64) < in_64 ? (unsigned char)(1 << rng_below(d->r, 8)) : 0;
}

static void fill_keys(drawing *d)
{
    const host_job *h = &d->h;
    const clrs_job *job = &h->job;
    const host_buffer *buffer = &h->buffers[h->buffer_of[KEYS]];
    const size_t size = key_size(job->type);
    const bool by_offsets = host_job_has(h, OFFSETS);
    const size_t count = by_offsets ? buffer->bytes / size : job->count * job->length;
    uint64_t *keys = must_calloc(count, sizeof *keys);
    keys_draw(job->type, d->r, keys, count);
    if (is_robust(h->operation))
        draw_robust_keys(d->r, d->what, keys, count);
    if (host_job_has(h, CENTERS))
        draw_centers(d->r, &d->h, keys, count);
    if (d->what->has_nodata)
        draw_nodata(d, keys, count);
    for (size_t i = 0; i < count; i++) {
        const size_t at = by_offsets ? i * size : host_job_locate(h, KEYS, i / job->length, i % job->length);
        key_store(job->type, buffer->before + at, keys[i]);
    }
    free(keys);
}

/* Gives some buffers no more access than their views need, and puts some between guard bands. */
static void draw_buffer_kinds(drawing *d)
{
    host_job *h = &d->h;
    const bool in_place = h->operation == CLRS_SORT && !host_job_has(h, KEYS_OUT);
    bool read[1 + ROLES] = {false};
    bool written[1 + ROLES] = {false};
    for (role which = KEYS; which < ROLES; which++) {
        const bool is_output = role_is_output(which);
        read[h->buffer_of[which]] |= !is_output;
        written[h->buffer_of[which]] |= is_output || which == SKIPPED || (in_place && which < LENGTHS);
    }
    for (size_t b = 1; b < COUNT_OF(h->buffers); b++) {
        if (read[b] != written[b] && rng_one_in(d->r, 2))
            h->buffers[b].access = read[b] ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY;
        if (!d->what->for_simulator && rng_one_in(d->r, 2))
            h->buffers[b].placement = rng_one_in(d->r, 3) ? HOST_POINTER : SUB_BUFFER;
    }
}

static void draw_quantiles(drawing *d)
{
    double *quantiles = host_job_quantiles(&d->h);
    for (size_t j = 0; j < d->h.job.k; j++)
        quantiles[j] = draw_quantile(d->r, d->h.job.length);
    if (!d->h.job.weight_type && rng_one_in(d->r, 2))
        d->h.job.method = (clrs_method)rng_between(d->r, CLRS_METHOD_LOWER, CLRS_METHOD_NORMAL_UNBIASED);
}

host_job draw_job(rng *r, const recipe *what)
{
    drawing d = {.r = r, .what = what, .h = {.operation = what->operation, .job = what->job}};
    d.budget = what->for_simulator ? SIMULATOR_KEYS : rng_one_in(r, 16) ? MANY_KEYS : USUAL_KEYS;
    draw_sizes(&d);
    if (what->operation == CLRS_QUANTILE)
        draw_quantiles(&d);
    if (what->operation == CLRS_RANK)
        d.h.job.ties = (clrs_ties)rng_between(r, !key_is_float(what->job.result_type), CLRS_TIES_ORDINAL);
    if (is_robust(what->operation))
        draw_robust_numbers(r, &d.h);
    if (what->ragged != FIXED)
        draw_ragged(&d);
    if (what->counts_skipped)
        d.h.job.skipped.offset = place(&d, SKIPPED, sizeof(cl_uint), 1);
    for (role which = KEYS; which < DATA_ROLES; which++)
        draw_view(&d, which);
    fill_keys(&d);
    if (host_job_has(&d.h, MASK))
        fill_mask(&d);
    if (host_job_has(&d.h, WEIGHTS))
        draw_weights(r, &d.h);
    draw_buffer_kinds(&d);
    return d.h;
}
