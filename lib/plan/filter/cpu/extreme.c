/* Lists the steps of clsrc/filter/cpu/extreme.cl. */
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

/* The keys from this pixel of the box on along axis 0, if it is the first of a run. */
static size_t run_from(const clrs_ranked *r, size_t pixel)
{
    const size_t width = r->axes.at[0].window, column = pixel % width;
    size_t length = 0;
    if (column == 0 || !clrs_is_key(r->task, &r->axes, pixel - 1))
        while (column + length < width && clrs_is_key(r->task, &r->axes, pixel + length))
            length++;
    return length;
}

/* The runs double in place. In between, those of the footprint that two of them cover join the results so far. */
static void list_footprint(const clrs_ranked *r, size_t result_at, step_list *list)
{
    const size_t pixels = r->layout.pixel_count, windows = pixels - clrs_distance_of(r, r->box - 1);
    bool has_results = false;
    for (size_t covered = 1, keys_left = r->task->keys;; covered *= 2) {
        bool has_step = false;
        for (size_t pixel = 0; pixel < r->box; pixel++) {
            const size_t length = run_from(r, pixel);
            if (length > 2 * covered || length <= (covered > 1 ? covered : 0))
                continue;
            if (!has_step) {
                add_step(list, result_at, windows);
                if (has_results)
                    add_term(list, result_at);
            }
            has_step = has_results = true;
            add_run(list, clrs_distance_of(r, pixel), 1, length, covered);
            keys_left -= length;
        }
        if (keys_left == 0)
            return;
        add_step(list, 0, pixels - (2 * covered - 1));
        add_run(list, 0, 1, 2 * covered, covered);
    }
}

static void list_steps(const clrs_ranked *r, size_t result_at, step_list *list)
{
    if (r->task->job.footprint)
        list_footprint(r, result_at, list);
    else
        list_box(r, list);
}

/* Long rows stream best. Few of a patch's pixels should be shared with others, and all should stay in a cache. */
static void choose_patch(clrs_ranked *r)
{
    enum { ROW_BYTES = 4096, PATCH_BYTES = 256 << 10, MOST_WINDOWS = 16 };
    const clrs_filter_axis *const axes = r->axes.at;
    const size_t size = r->constants.filter.base.key_size, count = r->layout.window_axes;
    const size_t least = count == 1 ? 8 : count == 2 ? 2 : 1; /* windows along each axis */
    const size_t row_bytes = count == 1 ? 4 * (size_t)ROW_BYTES : count == 2 ? ROW_BYTES : ROW_BYTES / 8;
    size_t wanted[GRID_AXES] = {
        clrs_larger(row_bytes / size, clrs_smaller(least * axes[0].window, 2 * CLRS_MAX_WINDOW))};
    for (size_t windows = MOST_WINDOWS; windows >= least; windows--) {
        size_t bytes = size * (clrs_smaller(wanted[0], axes[0].outputs) + axes[0].window);
        for (unsigned i = 1; i < count; i++) {
            wanted[i] = windows * axes[i].window;
            bytes = clrs_saturated_product(bytes, clrs_smaller(wanted[i], axes[i].outputs) + axes[i].window);
        }
        if (bytes <= PATCH_BYTES)
            break;
        /* A very tall window gets short rows. */
        while (windows == least && bytes > 4 * (size_t)PATCH_BYTES && wanted[0] >= 2 * least * axes[0].window &&
               wanted[0] * size > OVERRUN_BYTES) {
            wanted[0] /= 2;
            bytes /= 2;
        }
    }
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

    step_list list = {0};
    list_steps(r, result_at, &list);
    cpu_layout *const table = clrs_add_cpu_table(r, list.count, plan);
    if (!table)
        return clrs_out_of_memory();
    table->steps = list.steps;
    table->result_at = (unsigned)result_at;
    list_steps(r, result_at, &(step_list){.words = (unsigned *)(table + 1)});
    return CLRS_OK;
}
