/* Lists the steps of clsrc/filter/cpu/extreme.cl. */
#include <stdlib.h>

#include "lib/base/arithmetic.h"
#include "lib/base/error.h"
#include "lib/plan/filter/cpu/choose.h"

bool clrs_wants_cpu_extreme(const clrs_ranked *r)
{
    const clrs_filter_job *const job = &r->task->job;
    const clrs_base_constants *const base = &r->constants.filter.base;
    if (job->has_rank)
        return job->rank == 0 || job->rank == r->task->keys - 1;
    /* The kernel counts the keys only of boxes, and does not tell NaNs from absent keys. */
    return job->has_quantile && (job->quantile == 0 || job->quantile == 1) && !job->footprint &&
           (base->skip_nan || !base->fraction_bits);
}

/* The steps are listed twice: first with no `words`, to count them. */
typedef struct step_list {
    unsigned *words;
    size_t count;  /* of words so far */
    size_t latest; /* where the last step begins */
    unsigned steps;
} step_list;

static void add_word(step_list *list, size_t word)
{
    if (list->words)
        list->words[list->count] = (unsigned)word;
    list->count++;
}

static void add_step(step_list *list, size_t to, size_t length)
{
    list->latest = list->count;
    list->steps++;
    add_word(list, to);
    add_word(list, length);
    add_word(list, 0);
}

static void add_term(step_list *list, size_t distance)
{
    if (list->words)
        ((extreme_step *)(list->words + list->latest))->terms++;
    add_word(list, distance);
}

/* The terms that cover a run of `length` pixels, which are `step` apart, with runs of `covered`. */
static void add_run(step_list *list, size_t first, size_t step, size_t length, size_t covered)
{
    for (size_t at = 0; at + covered < length; at += covered)
        add_term(list, first + at * step);
    add_term(list, first + (length - covered) * step);
}

/* Each step lengthens the runs in place, and leaves fewer pixels whose run is all within the patch. */
static void list_box(const clrs_ranked *r, step_list *list)
{
    enum { MOST_TERMS = 4 };
    size_t valid = r->layout.pixel_count;
    for (size_t axis = 0, step = 1; axis < r->layout.window_axes; step *= r->layout.pixels[axis++])
        for (size_t covered = 1; covered < r->axes.at[axis].window;) {
            const size_t length = clrs_smaller(MOST_TERMS * covered, r->axes.at[axis].window);
            valid -= (length - covered) * step;
            add_step(list, 0, valid);
            add_run(list, 0, step, length, covered);
            covered = length;
        }
}

/* Keys of a footprint that follow one another along a row. */
typedef struct key_run {
    unsigned distance, length;
} key_run;

/* Returns the runs, and then one of no keys, for free(). */
static key_run *find_runs(const clrs_ranked *r)
{
    const size_t width = r->axes.at[clrs_has_channels(r)].window;
    key_run *const runs = calloc(r->task->keys + 1, sizeof *runs), *next = runs;
    for (size_t row = 0; runs && row < r->box; row += width)
        for (size_t pixel = row; pixel < row + width; pixel++) {
            const size_t first = pixel;
            while (pixel < row + width && clrs_is_key(r->task, &r->axes, pixel))
                pixel++;
            if (pixel > first)
                *next++ = (key_run){clrs_distance_of(r, first), (unsigned)(pixel - first)};
        }
    return runs;
}

/* The runs of the patch double in place. In between, those of the footprint that two of them cover join the results so
 * far. */
static void list_footprint(const clrs_ranked *r, const key_run *runs, size_t result_at, step_list *list)
{
    const size_t pixels = r->layout.pixel_count, windows = pixels - clrs_distance_of(r, r->box - 1);
    const size_t step = clrs_has_channels(r) ? r->layout.pixels[0] : 1;
    for (size_t covered = 1, keys_left = r->task->keys;; covered *= 2) {
        const size_t before = keys_left;
        for (const key_run *run = runs; run->length; run++) {
            if (run->length > 2 * covered || (run->length <= covered && covered > 1))
                continue;
            if (keys_left == before)
                add_step(list, result_at, windows);
            if (keys_left == before && before < r->task->keys)
                add_term(list, result_at);
            add_run(list, run->distance, step, run->length, covered);
            keys_left -= run->length;
        }
        if (keys_left == 0)
            return;
        add_step(list, 0, pixels - (2 * covered - 1) * step);
        add_run(list, 0, step, 2 * covered, covered);
    }
}

/* `runs` is NULL for a box. */
static void list_steps(const clrs_ranked *r, const key_run *runs, size_t result_at, step_list *list)
{
    if (runs)
        list_footprint(r, runs, result_at, list);
    else
        list_box(r, list);
}

/* Shrinks the `wanted` outputs until the patch has at most so many bytes, always along the axis with the most windows
 * to spare. Each keeps a window or two, where a row's counts as at least `row_bytes`. */
static void shrink_patch(const clrs_ranked *r, size_t most_bytes, size_t row_bytes, size_t wanted[GRID_AXES])
{
    const clrs_filter_axis *const axes = r->axes.at;
    const unsigned row = clrs_has_channels(r), count = r->layout.window_axes;
    const size_t size = r->constants.filter.base.key_size * (row ? axes[0].outputs : 1);
    for (;;) {
        double bytes = (double)size, most_windows = count - row < 3 ? 2 : 1;
        unsigned shrunk = GRID_AXES;
        for (unsigned i = row; i < count; i++) {
            const double windows =
                (double)wanted[i] / (double)clrs_larger(axes[i].window, i == row ? row_bytes / size : 0);
            bytes *= (double)(wanted[i] + axes[i].window - 1);
            if (windows > most_windows) {
                most_windows = windows;
                shrunk = i;
            }
        }
        if (bytes <= (double)most_bytes || shrunk == GRID_AXES)
            return;
        wanted[shrunk] -= clrs_divide_up(wanted[shrunk], 4);
    }
}

/* Long rows stream best. Few of a patch's pixels should be shared with others, and all should stay in a cache. */
static void choose_patch(clrs_ranked *r)
{
    enum {
        ROW_BYTES = 16 << 10,
        SHORT_ROW_BYTES = 1024,
        PATCH_BYTES = 256 << 10,
        MOST_BYTES = 2 << 20,
        MOST_WINDOWS = 16
    };
    const clrs_filter_axis *const axes = r->axes.at;
    const unsigned row = clrs_has_channels(r), count = r->layout.window_axes;
    const size_t size = r->constants.filter.base.key_size * (row ? axes[0].outputs : 1);
    size_t wanted[GRID_AXES] = {axes[0].outputs};
    for (unsigned i = row; i < count; i++)
        wanted[i] =
            clrs_smaller(clrs_larger(MOST_WINDOWS * axes[i].window, i == row ? ROW_BYTES / size : 0), axes[i].outputs);
    shrink_patch(r, PATCH_BYTES, count > row + 1 ? SHORT_ROW_BYTES / (count - row) : 0, wanted);
    shrink_patch(r, MOST_BYTES, 0, wanted);
    r->pixel_cost = r->task->job.footprint ? 4 : 1;
    clrs_set_cpu_patch(r, wanted);
}

clrs_status clrs_lay_out_extreme(clrs_ranked *r, clrs_plan *plan)
{
    choose_patch(r);
    const size_t size = r->constants.filter.base.key_size, pixels = r->layout.pixel_count;
    const size_t result_at = r->task->job.footprint ? WITH_OVERRUN(pixels * size) / size : 0;
    const size_t for_counts = r->task->job.has_rank ? 0 : WITH_OVERRUN(pixels) + pixels * sizeof(unsigned);
    r->scratch_words = (WITH_OVERRUN((result_at + pixels) * size) + for_counts) / 4;

    key_run *const runs = r->task->job.footprint ? find_runs(r) : NULL;
    if (r->task->job.footprint && !runs)
        return clrs_out_of_memory();
    step_list list = {0};
    list_steps(r, runs, result_at, &list);
    cpu_layout *const table = clrs_add_cpu_table(r, list.count, plan);
    if (table) {
        table->steps = list.steps;
        table->result_at = (unsigned)result_at;
        list_steps(r, runs, result_at, &(step_list){.words = (unsigned *)(table + 1)});
    }
    free(runs);
    return table ? CLRS_OK : clrs_out_of_memory();
}
