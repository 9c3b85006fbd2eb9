#include "test/support/host_filter.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "test/support/statistics.h"

/* The reference looks at about so many keys for one job. */
enum { MOST_KEYS = 1 << 21 };

clrs_type filter_result_type(const clrs_filter_job *job)
{
    return job->result_type ? job->result_type : job->type;
}

max_align_t some_buffer;

clrs_grid *filter_grid(clrs_filter_job *job, role which)
{
    return which == KEYS        ? &job->keys
           : which == KEYS_OUT  ? &job->keys_out
           : which == MASK_GRID ? &job->mask
                                : &job->mask_out;
}

static const clrs_grid *grid_of(const clrs_filter_job *job, role which)
{
    return filter_grid((clrs_filter_job *)(uintptr_t)job, which); // NOLINT(performance-no-int-to-ptr)
}

bool filter_has(const clrs_filter_job *job, role which)
{
    return which <= KEYS_OUT || grid_of(job, which)->buffer;
}

size_t filter_element_size(const clrs_filter_job *job, role which)
{
    return which > KEYS_OUT ? 1 : key_size(which == KEYS ? job->type : filter_result_type(job));
}

static size_t product(const size_t *extents, size_t axes)
{
    size_t all = 1;
    for (size_t i = 0; i < axes; i++)
        all *= extents[i];
    return all;
}

size_t filter_elements(const clrs_filter_job *job)
{
    return product(job->shape, job->axes);
}

size_t filter_box(const clrs_filter_job *job)
{
    return product(job->window, job->axes);
}

size_t filter_make_ball(const clrs_filter_job *job, unsigned char *footprint)
{
    size_t radius = 0, count = 0;
    for (size_t i = 0; i < job->axes; i++)
        radius = job->window[i] / 2 > radius ? job->window[i] / 2 : radius;
    for (size_t cell = 0; cell < filter_box(job); cell++) {
        size_t squares = 0;
        for (size_t i = job->axes, rest = cell; i-- > 0; rest /= job->window[i])
            squares += (rest % job->window[i] - job->window[i] / 2) * (rest % job->window[i] - job->window[i] / 2);
        count += footprint[cell] = squares <= radius * radius;
    }
    return count;
}

size_t filter_locate(const clrs_filter_job *job, role which, size_t element)
{
    const clrs_grid *grid = grid_of(job, which);
    size_t at = grid->offset + (grid->layout == CLRS_PACKED ? element : 0);
    for (size_t i = job->axes; i-- > 0 && grid->layout == CLRS_STRIDED; element /= job->shape[i])
        at += element % job->shape[i] * (size_t)grid->strides[i];
    return at * filter_element_size(job, which);
}

host_filter host_filter_of(const clrs_filter_job *job)
{
    host_filter f = {.job = *job,
                     .memory = {.operation = CLRS_MEDIAN,
                                .job = {.type = job->type, .result_type = job->result_type, .value_size = 1}}};
    for (role which = KEYS; which <= MASK_OUT_GRID; which++) {
        if (!filter_has(job, which))
            continue;
        const clrs_grid *grid = grid_of(job, which);
        size_t last = 0; /* the element that lies furthest on */
        for (size_t i = 0; i < job->axes; i++)
            last = last * job->shape[i] + (grid->strides[i] < 0 ? 0 : job->shape[i] - 1);
        const size_t size = filter_element_size(job, which);
        host_job_attach(&f.memory, which, filter_elements(job) ? filter_locate(job, which, last) + size : 0);
    }
    return f;
}

host_buffer *host_filter_buffer(host_filter *f, role which)
{
    return &f->memory.buffers[f->memory.buffer_of[which]];
}

/* ---- The reference ---- */

/* The coordinate whose key stands at `at`, found by folding one end at a time. -1 if there is none. */
static ptrdiff_t fold(ptrdiff_t at, ptrdiff_t count, clrs_border border)
{
    while (at < 0 || at >= count) {
        if (border == CLRS_BORDER_CONSTANT || border == CLRS_BORDER_SHRINK)
            return -1;
        if (border == CLRS_BORDER_NEAREST || count == 1)
            at = at < 0 ? 0 : count - 1;
        else if (border == CLRS_BORDER_WRAP)
            at += at < 0 ? count : -count;
        else if (border == CLRS_BORDER_MIRROR)
            at = at < 0 ? -at : 2 * count - 2 - at;
        else
            at = at < 0 ? -1 - at : 2 * count - 1 - at;
    }
    return at;
}

/* The grid's keys are sorted once, with the fill as one more, so that a window is a list of small numbers. */
typedef struct reference {
    const clrs_filter_job *job;
    size_t elements;
    uint64_t *keys;
    bool *is_absent;
    uint32_t *order;                  /* the element of each place in the sorted grid */
    uint32_t *places;                 /* the place of each element */
    size_t first_nan;                 /* the place where the NaNs begin */
    ptrdiff_t *folded[CLRS_MAX_AXES]; /* for each axis, from the start of the first window on */
    uint32_t *window;
} reference;

static reference reference_open(const host_filter *f)
{
    const clrs_filter_job *job = &f->job;
    const size_t elements = filter_elements(job);
    reference r = {job,
                   elements,
                   must_calloc(elements + 1, sizeof *r.keys),
                   must_calloc(elements + 1, sizeof *r.is_absent),
                   must_calloc(elements + 1, sizeof *r.order),
                   must_calloc(elements + 1, sizeof *r.places),
                   .window = must_calloc(filter_box(job), sizeof *r.window)};
    for (size_t i = 0; i < elements; i++)
        r.keys[i] =
            key_load(job->type, f->memory.buffers[f->memory.buffer_of[KEYS]].before + filter_locate(job, KEYS, i));
    r.keys[elements] = job->fill ? key_load(job->type, job->fill) : 0;
    const unsigned char *const mask = f->memory.buffers[f->memory.buffer_of[MASK_GRID]].before;
    for (size_t i = 0; i <= elements; i++)
        r.is_absent[i] =
            (job->nodata && keys_tie(job->type, r.keys[i], key_load(job->type, job->nodata))) ||
            (i == elements ? job->border == CLRS_BORDER_SHRINK : mask && mask[filter_locate(job, MASK_GRID, i)]);
    keys_order(job->type, false, r.keys, elements + 1, r.order);
    for (uint32_t place = 0; place <= elements; place++) {
        r.places[r.order[place]] = place;
        r.first_nan += !key_is_nan(job->type, r.keys[place]);
    }
    for (size_t axis = 0; axis < job->axes; axis++) {
        const ptrdiff_t window = (ptrdiff_t)job->window[axis], count = (ptrdiff_t)job->shape[axis];
        r.folded[axis] = must_calloc((size_t)(count + window), sizeof *r.folded[axis]);
        for (ptrdiff_t i = 0; i < count + window - 1; i++)
            r.folded[axis][i] = fold(i - window / 2 - job->origin[axis], count, job->border);
    }
    return r;
}

static void reference_close(reference *r)
{
    for (size_t axis = 0; axis < CLRS_MAX_AXES; axis++)
        free(r->folded[axis]);
    free(r->keys);
    free(r->is_absent);
    free(r->order);
    free(r->places);
    free(r->window);
}

/* Lists the places of the keys in an element's window, and returns how many there are. */
static size_t list_window(const reference *r, size_t element)
{
    const clrs_filter_job *job = r->job;
    size_t center[CLRS_MAX_AXES], within[CLRS_MAX_AXES] = {0}, count = 0;
    for (size_t i = job->axes; i-- > 0; element /= job->shape[i])
        center[i] = element % job->shape[i];
    for (size_t cell = 0, box = filter_box(job); cell < box; cell++) {
        size_t source = 0;
        bool is_outside = false;
        for (size_t i = 0; i < job->axes; i++) {
            const ptrdiff_t at = r->folded[i][center[i] + within[i]];
            is_outside = is_outside || at < 0;
            source = source * job->shape[i] + (size_t)at;
        }
        source = is_outside ? r->elements : source;
        if ((!job->footprint || job->footprint[cell]) && !r->is_absent[source])
            r->window[count++] = r->places[source];
        for (size_t i = job->axes; i-- > 0 && ++within[i] == job->window[i];)
            within[i] = 0;
    }
    return count;
}

static size_t count_below(const reference *r, size_t count, size_t place)
{
    size_t below = 0;
    for (size_t i = 0; i < count; i++)
        below += r->window[i] < place;
    return below;
}

/* By bisection: the greatest place that has no more than `rank` keys of the window below it. */
static uint64_t key_of_rank(const reference *r, size_t count, size_t rank)
{
    size_t low = 0, high = r->elements;
    while (low < high) {
        const size_t middle = (low + high + 1) / 2;
        if (count_below(r, count, middle) <= rank)
            low = middle;
        else
            high = middle - 1;
    }
    return r->keys[r->order[low]];
}

/* Among keys that tie any may be chosen, but it must keep its bits. */
static bool is_key_of_window(const reference *r, size_t count, uint64_t wanted, uint64_t got)
{
    for (size_t i = 0; got != wanted && i < count; i++)
        if (r->keys[r->order[r->window[i]]] == got)
            return keys_tie(r->job->type, got, wanted);
    return got == wanted;
}

/* `got_mask` is NULL without a `mask_out`. */
static bool output_is_right(const reference *r, size_t element, uint64_t got, const unsigned char *got_mask,
                            FILE *report)
{
    const clrs_filter_job *job = r->job;
    const clrs_type result_type = filter_result_type(job);
    const size_t count = list_window(r, element), numbers = count_below(r, count, r->first_nan);
    uint64_t lower =
        job->nodata && !key_is_float(result_type) ? key_load(job->type, job->nodata) : key_none(result_type);
    uint64_t upper = lower;
    const bool has_result = numbers > 0 && numbers >= job->min_count && (numbers == count || job->skip_nan);
    bool is_right = got == lower;
    if (job->has_rank) {
        lower = upper = key_of_rank(r, count, job->rank);
        is_right = is_key_of_window(r, count, lower, got);
    } else if (has_result) {
        const between at = job->has_quantile ? quantile_place(job->quantile, job->method, numbers)
                                             : median_place(job->median, numbers);
        lower = key_of_rank(r, count, at.lower);
        upper = at.upper == at.lower ? lower : key_of_rank(r, count, at.upper);
        is_right =
            at.upper == at.lower && result_type == job->type
                ? is_key_of_window(r, count, lower, got)
                : (job->has_quantile ? is_quantile : is_median)(job->type, result_type, lower, upper, at.weight, got);
    }
    if (got_mask && *got_mask != !has_result) {
        fprintf(report, "  mask_out %zu is %u, but its window has %zu numbers\n", element, *got_mask, numbers);
        return false;
    }
    if (!is_right)
        fprintf(report,
                "  output %zu is 0x%" PRIx64 ", but its window of %zu keys calls for 0x%" PRIx64 " and 0x%" PRIx64 "\n",
                element, got, count, lower, upper);
    return is_right;
}

/* Whether nothing changed in a grid's buffer, but for the elements of the outputs. */
static bool buffer_is_untouched(const host_filter *f, unsigned buffer, size_t elements)
{
    const host_buffer *memory = &f->memory.buffers[buffer];
    unsigned char *restored = memcpy(must_calloc(memory->bytes, 1), memory->after, memory->bytes);
    for (role which = KEYS_OUT; which <= MASK_OUT_GRID; which += MASK_OUT_GRID - KEYS_OUT)
        for (size_t i = f->memory.buffer_of[which] == buffer ? elements : 0; i-- > 0;) {
            const size_t at = filter_locate(&f->job, which, i);
            memcpy(restored + at, memory->before + at, filter_element_size(&f->job, which));
        }
    const bool ok = memcmp(restored, memory->before, memory->bytes) == 0;
    free(restored);
    return ok;
}

static bool rest_is_untouched(const host_filter *f, size_t elements, FILE *report)
{
    bool ok = true;
    for (role which = KEYS; which <= MASK_OUT_GRID; which++)
        ok = ok && (!filter_has(&f->job, which) || buffer_is_untouched(f, f->memory.buffer_of[which], elements));
    if (!ok)
        fprintf(report, "  something outside the output grids was written\n");
    return ok;
}

bool host_filter_check(const host_filter *f, size_t from, size_t to, FILE *report)
{
    const clrs_filter_job *job = &f->job;
    if (filter_elements(job) == 0)
        return rest_is_untouched(f, 0, report);
    reference r = reference_open(f);
    const unsigned char *out = f->memory.buffers[f->memory.buffer_of[KEYS_OUT]].after;
    const unsigned char *masks = f->memory.buffers[f->memory.buffer_of[MASK_OUT_GRID]].after;
    const size_t slice = r.elements / job->shape[0], first = from * slice, last = to * slice - 1;
    const size_t longest_step = 2 * ((last - first) * filter_box(job) / MOST_KEYS) + 1;
    rng steps = {r.elements};
    bool ok = true;
    for (size_t i = first, done = 0; ok && done <= last; i += rng_between(&steps, 1, longest_step)) {
        i = i < last ? i : last;
        ok = output_is_right(&r, i, key_load(filter_result_type(job), out + filter_locate(job, KEYS_OUT, i)),
                             masks ? masks + filter_locate(job, MASK_OUT_GRID, i) : NULL, report);
        done = i + 1;
    }
    reference_close(&r);
    return ok && rest_is_untouched(f, r.elements, report);
}

/* ---- On a device ---- */

bool host_filter_run(const rig *on, host_filter *f, FILE *report)
{
    uploaded u = trial_upload(&on->device, &f->memory);
    clrs_filter_job job = f->job;
    for (role which = KEYS; which <= MASK_OUT_GRID; which++)
        filter_grid(&job, which)->buffer = job_view(&u.job, which)->buffer;
    const clrs_status status = rig_enqueue_filter(on, &job);
    if (status != CLRS_OK)
        fprintf(report, "  %s: %s\n", clrs_status_string(status), clrs_last_error());
    const bool ok = trial_download(&on->device, &u, &f->memory, report) && status == CLRS_OK &&
                    host_filter_check(f, 0, job.shape[0], report);
    if (!ok) {
        host_filter_print(f, report);
        rig_print(on, report);
    }
    return ok;
}

void host_filter_print(const host_filter *f, FILE *to)
{
    static const char *const borders[] = {"reflect", "nearest", "mirror", "wrap", "constant", "shrink"};
    const clrs_filter_job *job = &f->job;
    fprintf(to, "  filter %s to %s, border %s, %s %zu, skip_nan %u, min_count %zu%s; offsets %zu and %zu%s\n",
            key_name(job->type), key_name(filter_result_type(job)), borders[job->border],
            job->has_rank ? "rank" : "median", job->has_rank ? job->rank : job->median, job->skip_nan, job->min_count,
            job->footprint ? ", a footprint" : "", job->keys.offset, job->keys_out.offset,
            f->memory.buffer_of[KEYS] == f->memory.buffer_of[KEYS_OUT] ? " in one buffer" : "");
    if (job->has_quantile)
        fprintf(to, "  quantile %.17g, method %u\n", job->quantile, job->method);
    if (job->nodata)
        fprintf(to, "  nodata 0x%" PRIx64 "\n", key_load(job->type, job->nodata));
    for (role which = MASK_GRID; which <= MASK_OUT_GRID; which++)
        if (filter_has(job, which))
            fprintf(to, "  %s at offset %zu\n", which == MASK_GRID ? "mask" : "mask_out", grid_of(job, which)->offset);
    for (size_t i = 0; i < job->axes; i++)
        fprintf(to, "  axis %zu: shape %zu, window %zu, origin %td, strides %td, %td, %td and %td\n", i, job->shape[i],
                job->window[i], job->origin[i], job->keys.strides[i], job->keys_out.strides[i], job->mask.strides[i],
                job->mask_out.strides[i]);
}
