#include "test/bench/filter_workload.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "test/support/host_filter.h"

enum { ROUND_SIDE = 64, CHECKED_ELEMENTS = 20000 };

/* The footprint lasts until one of another side is asked for, so that no timed call draws it. */
static const unsigned char *disc_of(size_t side)
{
    static unsigned char *footprint;
    static size_t drawn_side;
    if (side != drawn_side) {
        free(footprint);
        footprint = must_calloc(side * side, 1);
        drawn_side = side;
        const size_t radius = side / 2;
        for (size_t i = 0; i < side * side; i++) {
            const size_t x = i % side - radius, y = i / side - radius;
            footprint[i] = x * x + y * y <= radius * radius;
        }
    }
    return footprint;
}

clrs_filter_job filter_of_case(const bench_case *c, size_t elements)
{
    const case_filter *f = c->family->filter;
    clrs_filter_job job = *CLRS_FILTER_JOB(.type = c->type, .axes = f->axes + (f->channels != 0),
                                           .border = CLRS_BORDER_NEAREST, .skip_nan = c->family->skip_nan);
    size_t side = (size_t)(pow((double)elements / (f->channels ? f->channels : 1), 1.0 / f->axes) + 0.5);
    side = side > ROUND_SIDE ? side / ROUND_SIDE * ROUND_SIDE - f->is_odd : 1;
    for (size_t i = 0; i < job.axes; i++) {
        job.shape[i] = i < f->axes ? side : f->channels;
        job.window[i] = i < f->axes ? c->n : 1;
    }
    job.footprint = f->is_disc ? disc_of(c->n) : NULL;
    job.has_rank = f->takes_quartile || f->takes_least;
    job.rank = f->takes_quartile ? filter_box(&job) / 4 : 0;
    if (f->is_view)
        job.origin[0] = -(ptrdiff_t)(c->n / 2);
    if (f->trails) {
        job.origin[0] = (ptrdiff_t)((c->n - 1) / 2);
        job.border = CLRS_BORDER_SHRINK;
        job.skip_nan = CL_TRUE;
        job.min_count = c->n;
    }
    return job;
}

size_t filter_elements_in(const arena *a, const bench_case *c)
{
    return a->bytes / (a->device->is_gpu && key_size(c->type) <= 4 ? 4 : 8);
}

static clrs_job median_of_view(const bench_case *c, size_t elements, cl_mem in, cl_mem out)
{
    return *CLRS_JOB(.type = c->type, .length = c->n, .count = elements - c->n + 1, .keys = clrs_strided(in, 0, 1, 1),
                     .keys_out = clrs_packed(out));
}

clrs_status filter_prepare(const rig *on, const bench_case *c, cl_mem stand_in, size_t elements, clrs_info *info)
{
    const clrs_filter_job job = filter_of_case(c, elements);
    const clrs_job median = median_of_view(c, elements, stand_in, stand_in);
    return c->family->filter->is_view ? rig_prepare(on, CLRS_MEDIAN, &median, info)
                                      : clrs_prepare_filter(on->handle, &job, info);
}

clrs_status filter_enqueue(const rig *on, const workload *w)
{
    clrs_filter_job job = filter_of_case(w->c, filter_elements_in(w->arena, w->c));
    job.keys.buffer = w->job.keys.buffer;
    job.keys_out.buffer = w->job.keys_out.buffer;
    const clrs_job median = median_of_view(w->c, w->keys, job.keys.buffer, job.keys_out.buffer);
    return w->c->family->filter->is_view ? rig_enqueue(on, CLRS_MEDIAN, &median) : rig_enqueue_filter(on, &job);
}

/* The slices [from, to) and their halo are a small filter of their own, with the same outputs there. */
static bool verify_slices(const workload *w, clrs_filter_job job, size_t from, size_t to)
{
    const size_t slice_bytes = filter_elements(&job) / job.shape[0] * key_size(job.type);
    const size_t before = (size_t)((ptrdiff_t)(job.window[0] / 2) + job.origin[0]), after = job.window[0] - 1 - before;
    const size_t first = from > before ? from - before : 0;
    job.shape[0] = (to + after < job.shape[0] ? to + after : job.shape[0]) - first;
    host_filter f = host_filter_of(&job);
    for (role which = KEYS; which <= KEYS_OUT; which++) {
        host_buffer *buffer = host_filter_buffer(&f, which);
        device_read(w->arena->device, job_const_view(&w->job, which)->buffer, first * slice_bytes, buffer->bytes,
                    buffer->after);
        memcpy(buffer->before, buffer->after, buffer->bytes);
    }
    const bool ok = host_filter_check(&f, from - first, to - first, stdout);
    if (!ok)
        printf("  in %s, counting from slice %zu\n", w->c->name, first);
    host_job_free(&f.memory);
    return ok;
}

bool filter_verify(const workload *w)
{
    const clrs_filter_job job = filter_of_case(w->c, filter_elements_in(w->arena, w->c));
    assert(job.shape[0] > 0 && w->keys >= job.shape[0]);
    const size_t slices = job.shape[0] - (w->c->family->filter->is_view ? w->c->n - 1 : 0);
    const size_t wanted = CHECKED_ELEMENTS / (w->keys / job.shape[0]) + 1, count = wanted < slices ? wanted : slices;
    const size_t firsts[] = {0, (slices - count) / 2, slices - count};
    for (size_t i = 0; i < COUNT_OF(firsts); i++)
        if (!verify_slices(w, job, firsts[i], firsts[i] + count))
            return false;
    return true;
}
