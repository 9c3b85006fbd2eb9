#include "test/support/draw_filter.h"

#include <math.h>
#include <stdlib.h>

#include "test/support/draw.h"
#include "test/support/statistics.h"

#define PICK(r, choices) ((choices)[rng_below((r), COUNT_OF(choices))])

static void shuffle(rng *r, size_t *items, size_t count)
{
    for (size_t i = count; i > 1; i--) {
        const size_t other = rng_below(r, i), item = items[i - 1];
        items[i - 1] = items[other];
        items[other] = item;
    }
}

/* Half of the windows are small enough for a graph that builds quickly, and the others too large for any graph. */
static void draw_window(rng *r, bool for_simulator, clrs_filter_job *job)
{
    static const size_t spans[] = {0, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3, 3, 4, 5};
    static const size_t small_sides[][2] = {{1, 1}, {2, 20}, {2, 5}, {2, 3}, {2, 3}, {2, 3}};
    static const size_t large_sides[][2] = {{1, 1}, {256, 9000}, {16, 70}, {7, 12}, {2, 6}, {2, 4}};
    const size_t spanned = PICK(r, spans);
    const size_t *const sides = rng_one_in(r, 2) ? small_sides[spanned] : large_sides[spanned];
    job->axes = rng_between(r, spanned ? spanned : 1, rng_one_in(r, 3) || spanned > 3 ? CLRS_MAX_AXES : spanned + 1);
    const size_t most = for_simulator || rng_one_in(r, 2) ? sides[0] + (sides[1] - sides[0] + 7) / 8 : sides[1];
    for (size_t i = 0; i < job->axes; i++)
        job->window[i] = i < spanned ? rng_between(r, sides[0], sides[0] < 7 ? sides[1] : most) : 1;
    if (rng_one_in(r, 2))
        shuffle(r, job->window, job->axes);
    for (size_t i = 0; i < job->axes && rng_one_in(r, 2); i++)
        job->origin[i] = (ptrdiff_t)rng_below(r, job->window[i]) - (ptrdiff_t)(job->window[i] / 2);
}

/* Most grids have blocks that meet no border. Some are smaller than their window. */
static void draw_shape(rng *r, bool for_simulator, clrs_filter_job *job)
{
    const bool is_costly = filter_box(job) > 30;
    const double elements = for_simulator      ? (is_costly ? 50 : 1000)
                            : rng_one_in(r, 4) ? 500
                            : is_costly        ? 15000
                                               : 50000;
    size_t long_axes = 0, rest = 1;
    for (size_t i = 0; i < job->axes; i++) {
        const bool is_short = job->window[i] == 1 ? filter_box(job) > 200 || !rng_one_in(r, 3) : rng_one_in(r, 8);
        job->shape[i] = is_short ? rng_between(r, 1, 4) : 0;
        long_axes += !is_short;
        rest *= is_short ? job->shape[i] : 1;
    }
    for (size_t i = 0; i < job->axes; i++)
        if (job->shape[i] == 0) {
            const double side = pow(elements / (double)rest, 1 / (double)long_axes--);
            job->shape[i] = (size_t)(side * (long_axes ? 0.3 + 0.7 * rng_unit(r) : 1)) + 1;
            rest *= job->shape[i];
        }
}

static size_t draw_footprint(rng *r, filter_recipe *what)
{
    const size_t box = filter_box(&what->job), one_in = rng_between(r, 2, 9);
    what->has_footprint = box <= MAX_DRAWN_FOOTPRINT && rng_one_in(r, 4);
    if (!what->has_footprint)
        return box;
    if (rng_one_in(r, 3))
        return filter_make_ball(&what->job, what->footprint);
    size_t keys = 0;
    for (size_t i = 0; i < box; i++) {
        what->footprint[i] = rng_one_in(r, one_in) && (keys || i + 1 < box) ? 0 : (unsigned char)rng_between(r, 1, 255);
        keys += what->footprint[i] != 0;
    }
    return keys;
}

void draw_filter_recipe(rng *r, bool for_simulator, filter_recipe *what)
{
    static const clrs_type common_types[] = {CLRS_F32, CLRS_U8};
    *what = (filter_recipe){.job = clrs_filter_job_init()};
    clrs_filter_job *job = &what->job;
    job->type = rng_one_in(r, 3) ? PICK(r, common_types) : (clrs_type)rng_between(r, CLRS_I8, CLRS_F64);
    draw_window(r, for_simulator, job);
    draw_shape(r, for_simulator, job);
    const size_t keys = draw_footprint(r, what);

    job->has_rank = rng_one_in(r, 4);
    if (job->has_rank) {
        job->rank = rng_one_in(r, 3) ? (keys - 1) * rng_below(r, 2) : rng_below(r, keys);
    } else {
        job->median =
            rng_one_in(r, 2) ? CLRS_MEDIAN_MEAN : (clrs_median)rng_between(r, CLRS_MEDIAN_LOWER, CLRS_MEDIAN_UPPER);
        job->result_type = !rng_one_in(r, 4) ? 0 : rng_one_in(r, 2) ? CLRS_F32 : CLRS_F64;
        job->skip_nan = rng_one_in(r, 2);
        job->border = rng_one_in(r, 3) ? CLRS_BORDER_SHRINK : CLRS_BORDER_REFLECT;
        job->min_count = rng_one_in(r, 3) ? rng_between(r, 1, keys + 1) : 0;
        job->has_quantile = rng_one_in(r, 3);
        if (job->has_quantile) {
            job->median = 0;
            job->quantile = draw_quantile(r, keys);
            job->method =
                rng_one_in(r, 3) ? CLRS_METHOD_LINEAR : (clrs_method)rng_below(r, CLRS_METHOD_NORMAL_UNBIASED + 1);
        }
        job->nodata = rng_one_in(r, 5) ? SOME_BUFFER : NULL;
        job->mask.buffer = rng_one_in(r, 5) ? SOME_BUFFER : NULL;
        job->mask_out.buffer = rng_one_in(r, 5) ? SOME_BUFFER : NULL;
    }

    const bool are_alike = !rng_one_in(r, 5);
    for (size_t grid = 0; grid < 2; grid++) {
        for (size_t i = 0; i < job->axes; i++)
            what->order[grid][i] = grid && are_alike ? what->order[0][i] : job->axes - 1 - i;
        if ((grid == 0 || !are_alike) && rng_one_in(r, 3))
            shuffle(r, what->order[grid], job->axes);
        what->is_dense[grid] = !rng_one_in(r, 6);
    }
}

/* `which` is 0 for the input, which may also repeat itself along an axis. */
static clrs_grid draw_grid(rng *r, const filter_recipe *what, size_t which)
{
    const clrs_filter_job *job = &what->job;
    const size_t *const order = what->order[which];
    clrs_grid grid = {.layout = CLRS_STRIDED, .offset = rng_one_in(r, 2) ? 0 : rng_below(r, 20)};
    const bool has_channels = job->window[order[0]] == 1, is_aligned = rng_one_in(r, 2);
    bool is_packed = true;
    size_t stride = what->is_dense[which] ? 1 : rng_between(r, 1, 3), packed = 1;
    for (size_t i = 0; i < job->axes; i++) {
        const size_t axis = order[i];
        const bool is_fixed = what->is_dense[which] && i <= has_channels;
        /* A gap decides whether two axes can become one, which is the recipe's business where neither is spanned. */
        if (i > 0 && !is_fixed && job->window[axis] + job->window[order[i - 1]] > 2 && job->shape[order[i - 1]] > 4)
            stride = is_aligned ? (stride + 15) / 16 * 16 : stride + rng_below(r, 3);
        else if (i > 0 && !what->is_dense[which])
            stride++;
        const bool is_reversed = !is_fixed && job->window[axis] > 1 && rng_one_in(r, 8);
        const bool repeats = which == 0 && !what->is_dense[which] && job->window[axis] > 1 && rng_one_in(r, 8);
        grid.strides[axis] = repeats ? 0 : is_reversed ? -(ptrdiff_t)stride : (ptrdiff_t)stride;
        grid.offset += is_reversed ? stride * (job->shape[axis] - 1) : 0;
        is_packed = is_packed && axis == job->axes - 1 - i && grid.strides[axis] == (ptrdiff_t)packed;
        stride *= job->shape[axis];
        packed *= job->shape[axis];
    }
    return is_packed ? (clrs_grid){.offset = grid.offset} : grid;
}

/* A mask lies as its keys do, or else in a way of its own. One that is read may repeat itself along any axis. */
static clrs_grid draw_mask_grid(rng *r, const filter_recipe *what, size_t which, clrs_grid like)
{
    if (rng_one_in(r, 2)) {
        filter_recipe other = *what;
        shuffle(r, other.order[which], what->job.axes);
        like = draw_grid(r, &other, which);
        if (which == 0 && like.layout == CLRS_STRIDED && rng_one_in(r, 2))
            like.strides[rng_below(r, what->job.axes)] = 0;
    }
    like.buffer = SOME_BUFFER;
    return like;
}

/* Absent keys are few or most, and come singly or in runs that empty whole windows. */
static void draw_absent_keys(rng *r, host_filter *f, role which)
{
    const size_t one_in = rng_between(r, 2, rng_one_in(r, 2) ? 4 : 3000),
                 run = rng_one_in(r, 2) ? 1 : 2 * filter_box(&f->job);
    const bool are_most = rng_one_in(r, 6);
    bool is_absent = false;
    for (size_t i = 0; i < filter_elements(&f->job); i++) {
        is_absent = i % run ? is_absent : rng_one_in(r, one_in) != are_most;
        unsigned char *const at = host_filter_buffer(f, which)->before + filter_locate(&f->job, which, i);
        if (which == MASK_GRID)
            *at = is_absent ? (unsigned char)rng_between(r, 1, 255) : 0;
        else if (is_absent)
            key_store(f->job.type, at, key_load(f->job.type, f->job.nodata));
    }
}

/* The styles of keys_draw have NaNs everywhere or nowhere, and kernels treat blocks with and without them apart. */
static void draw_keys(rng *r, host_filter *f)
{
    const clrs_type type = f->job.type;
    const size_t elements = filter_elements(&f->job), kept_nans = rng_one_in(r, 3) ? 1 : rng_between(r, 1, 3000);
    uint64_t *keys = must_calloc(elements, sizeof *keys);
    keys_draw(type, r, keys, elements);
    for (size_t i = 0; i < elements; i++) {
        const bool loses_nan = key_is_nan(type, keys[i]) && !rng_one_in(r, kept_nans);
        key_store(type, host_filter_buffer(f, KEYS)->before + filter_locate(&f->job, KEYS, i),
                  loses_nan ? keys[i] & ~key_max(type) : keys[i]);
    }
    free(keys);
}

host_filter draw_filter(rng *r, filter_recipe *what)
{
    clrs_filter_job job = what->job;
    job.footprint = what->has_footprint ? what->footprint : NULL;
    if (job.border != CLRS_BORDER_SHRINK)
        job.border = (clrs_border)rng_below(r, CLRS_BORDER_SHRINK);
    if (job.border == CLRS_BORDER_CONSTANT && !rng_one_in(r, 4)) {
        uint64_t fill = 0;
        keys_draw(job.type, r, &fill, 1);
        key_store(job.type, &what->fill, fill);
        job.fill = &what->fill;
    }
    job.keys = draw_grid(r, what, 0);
    job.keys_out = draw_grid(r, what, 1);
    if (job.mask.buffer)
        job.mask = draw_mask_grid(r, what, 0, job.keys);
    if (job.mask_out.buffer)
        job.mask_out = draw_mask_grid(r, what, 1, job.keys_out);
    if (job.nodata) {
        uint64_t nodata = 0;
        keys_draw(job.type, r, &nodata, 1);
        key_store(job.type, &what->nodata, nodata);
        job.nodata = job.fill && rng_one_in(r, 4) ? job.fill : &what->nodata;
    }

    /* Sometimes the output follows the input in one buffer. */
    host_filter f = host_filter_of(&job);
    const size_t result_size = key_size(filter_result_type(&job));
    if (rng_one_in(r, 6)) {
        const size_t skipped = host_filter_buffer(&f, KEYS)->bytes / result_size + 1;
        const size_t bytes = skipped * result_size + host_filter_buffer(&f, KEYS_OUT)->bytes;
        f.job.keys_out.offset += skipped;
        f.memory.buffer_of[KEYS_OUT] = f.memory.buffer_of[KEYS];
        host_job_grow(&f.memory, KEYS, bytes);
    } else if (rng_one_in(r, 3)) {
        host_filter_buffer(&f, KEYS)->access = CL_MEM_READ_ONLY;
        host_filter_buffer(&f, KEYS_OUT)->access = CL_MEM_WRITE_ONLY;
    }
    for (role which = KEYS; which <= KEYS_OUT; which++)
        host_filter_buffer(&f, which)->placement = (placement)rng_between(r, OWN_BUFFER, HOST_POINTER);
    draw_keys(r, &f);
    if (job.nodata)
        draw_absent_keys(r, &f, KEYS);
    if (job.mask.buffer)
        draw_absent_keys(r, &f, MASK_GRID);
    return f;
}

clrs_profile draw_filter_device(rng *r, const rig *on, shape kind, const filter_recipe *what, bool for_simulator)
{
    const recipe with_its_types = {.job = {.type = what->job.type, .result_type = what->job.result_type}};
    clrs_profile device = draw_device(r, on, kind, &with_its_types);
    if (kind == SHAPE_NATIVE)
        return device;
    /* Small work-groups make small blocks, so that a grid of modest size has many. */
    if (device.max_group > 16 && (for_simulator || rng_one_in(r, 2)))
        device.max_group = 16;
    device.compares_pairs = !rng_one_in(r, 4);
    return device;
}
