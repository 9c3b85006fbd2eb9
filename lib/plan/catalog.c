#include "lib/plan/catalog.h"

#include <stdlib.h>
#include <string.h>

#include "lib/plan/families.h"
#include "lib/plan/filter/filter.h"

enum { MANY = 4096, LONG = 100, VERY_LONG = 1 << 25 };

clrs_profile clrs_catalog_profile(unsigned vector_bytes, unsigned compute_units)
{
    return (clrs_profile){
        .target = CLRS_CPU,
        .compute_units = compute_units,
        .vector_bytes = vector_bytes,
        .max_group = 1,
        .local_bytes = 512 << 10,
        .parameter_bytes = SIZE_MAX,
        .buffer_bytes = INT64_MAX,
        .has_int64 = true,
        .has_doubles = true,
        .has_catalog = true,
    };
}

/* The list is made by planning a job of each kind. */
typedef struct listing {
    clrs_profile profile;
    clrs_variant *variants;
    size_t count;
    bool has_failed;
} listing;

static void add_variant(listing *list, const clrs_variant *variant)
{
    for (size_t i = 0; i < list->count; i++)
        if (clrs_is_same_variant(&list->variants[i], variant))
            return;
    clrs_variant *const longer = realloc(list->variants, (list->count + 1) * sizeof *longer);
    if (!longer) {
        list->has_failed = true;
        return;
    }
    list->variants = longer;
    list->variants[list->count++] = *variant;
}

static void add_task(listing *list, clrs_planner *planner, const void *task)
{
    clrs_plan plan;
    clrs_start_plan(&plan, true);
    list->has_failed |= planner(task, &list->profile, &plan) != CLRS_OK;
    for (unsigned i = 0; i < plan.variant_count; i++)
        add_variant(list, &plan.variants[i]);
    clrs_release_plan(&plan);
}

/* Planning ahead asks only whether a view is there. */
static clrs_view some_view(clrs_layout layout)
{
    static max_align_t stand_in;
    return (clrs_view){.buffer = (void *)&stand_in, .layout = layout};
}

/* The job gets many arrays, and packed keys unless it has some. So with their output, which an argsort does without. */
static void add_job(listing *list, clrs_operation operation, clrs_job *job)
{
    clrs_task task;
    job->count = MANY;
    job->keys = some_view(job->keys.layout);
    if (operation != CLRS_ARGSORT)
        job->keys_out = some_view(job->keys_out.layout);
    if (clrs_make_task(operation, job, true, &task) == CLRS_OK)
        add_task(list, clrs_plan_task, &task);
    else
        list->has_failed = true;
}

/* The grid is packed. An axis of the window that is 0 is one of three channels. */
static void add_filter(listing *list, clrs_filter_job *job)
{
    clrs_filter_task task;
    size_t keys = 1;
    for (size_t i = 0; i < job->axes; i++) {
        job->shape[i] = job->window[i] ? MANY : 3;
        job->window[i] += !job->window[i];
        keys *= job->window[i];
    }
    job->rank = job->has_rank ? keys / 2 : 0;
    if (clrs_make_filter_task(job, true, &task) == CLRS_OK)
        add_task(list, clrs_plan_filter, &task);
    else
        list->has_failed = true;
}

/* Its kernels also serve many quantiles. */
static void add_weighted_quantile(listing *list, clrs_type type, clrs_type result_type)
{
    static const double half = 0.5;
    add_job(list, CLRS_QUANTILE,
            CLRS_JOB(.type = type, .length = LONG, .result_type = result_type, .k = 1, .quantiles = &half,
                     .method = CLRS_METHOD_INVERTED_CDF, .weights = some_view(CLRS_PACKED), .weight_type = CLRS_U8));
}

/* Each length stands for a kernel, or for a width of word. */
static void add_general_variants(listing *list, clrs_type type)
{
    static const size_t lengths[] = {2, LONG, VERY_LONG};
    static const clrs_type result_types[] = {0, CLRS_F32, CLRS_F64};
    const clrs_view packed = some_view(CLRS_PACKED);
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        const size_t n = lengths[i];
        add_job(list, CLRS_SORT, CLRS_JOB(.type = type, .length = n));
        add_job(list, CLRS_SORT, CLRS_JOB(.type = type, .length = n, .indices_out = packed, .index_type = CLRS_I64));
        for (size_t r = 0; r < sizeof result_types / sizeof *result_types; r++)
            add_job(list, CLRS_MEDIAN, CLRS_JOB(.type = type, .length = n, .result_type = result_types[r]));
    }
    add_job(list, CLRS_ARGSORT, CLRS_JOB(.type = type, .length = VERY_LONG, .indices_out = packed));
    add_job(list, CLRS_RANK, CLRS_JOB(.type = type, .length = LONG, .mask = packed, .result_type = CLRS_F64));
    add_job(list, CLRS_SELECT, CLRS_JOB(.type = type, .length = LONG, .k = 1));
    add_job(list, CLRS_SELECT, CLRS_JOB(.type = type, .length = LONG, .k = 1, .indices_out = packed));
    for (size_t n = 2; n <= VERY_LONG; n *= VERY_LONG / 2) {
        add_job(list, CLRS_MAD, CLRS_JOB(.type = type, .length = n, .result_type = CLRS_F64));
        add_job(list, CLRS_RANK, CLRS_JOB(.type = type, .length = n, .result_type = CLRS_F64));
        add_job(list, CLRS_MODE, CLRS_JOB(.type = type, .length = n));
    }
    for (size_t r = 0; r < sizeof result_types / sizeof *result_types; r++)
        add_weighted_quantile(list, type, result_types[r]);
    add_job(list, CLRS_MEDIAN,
            CLRS_JOB(.type = type, .length = LONG, .labels = packed, .groups = 1, .label_type = CLRS_U8));
    add_job(list, CLRS_REARRANGE, CLRS_JOB(.type = type, .length = LONG));
    add_job(list, CLRS_REARRANGE, CLRS_JOB(.type = type, .length = LONG, .lengths = packed, .offset_type = CLRS_U32));

    for (size_t r = 0; r < sizeof result_types / sizeof *result_types; r++) {
        const clrs_type result = result_types[r];
        add_filter(list, CLRS_FILTER_JOB(.type = type, .result_type = result, .axes = 1, .window = {2}));
        add_filter(list, CLRS_FILTER_JOB(.type = type, .result_type = result, .axes = 1, .window = {2},
                                         .has_quantile = true, .skip_nan = true));
        add_filter(list, CLRS_FILTER_JOB(.type = type, .result_type = result, .axes = 1, .window = {LONG}));
        add_filter(list, CLRS_FILTER_JOB(.type = type, .result_type = result, .axes = 2, .window = {LONG, LONG}));
    }
}

/* The general sorts and selections of 64-bit keys serve times too, and filters take none. */
static void add_time_variants(listing *list)
{
    add_job(list, CLRS_MEDIAN, CLRS_JOB(.type = CLRS_TIME, .length = 2));
    add_job(list, CLRS_MEDIAN, CLRS_JOB(.type = CLRS_TIME, .length = LONG));
    add_weighted_quantile(list, CLRS_TIME, 0);
}

/* What is both common and several times as fast for being exact. A filter's middle rank is SciPy's median. */
static void add_exact_variants(listing *list)
{
    for (clrs_type type = CLRS_F32; type <= CLRS_F64; type++) {
        for (size_t length = 2; length <= 16; length++)
            add_job(list, CLRS_SORT, CLRS_JOB(.type = type, .length = length));
        const clrs_view stack = some_view(CLRS_INTERLEAVED);
        for (size_t frames = 2; frames <= 9; frames++) {
            add_job(list, CLRS_MEDIAN, CLRS_JOB(.type = type, .length = frames, .keys = stack));
            add_job(list, CLRS_MEDIAN, CLRS_JOB(.type = type, .length = frames, .keys = stack, .skip_nan = true));
            add_job(list, CLRS_MEDIAN, CLRS_JOB(.type = type, .length = frames, .keys = stack, .mask = stack));
        }
    }

    for (clrs_type type = CLRS_I8; type <= CLRS_F64; type++) {
        for (size_t side = 3; side <= 7; side += 2)
            add_filter(list, CLRS_FILTER_JOB(.type = type, .has_rank = true, .axes = 2, .window = {side, side}));
        add_filter(list, CLRS_FILTER_JOB(.type = type, .has_rank = true, .axes = 3, .window = {3, 3, 3}));
    }
    for (size_t side = 3; side <= 5; side += 2) {
        add_filter(list, CLRS_FILTER_JOB(.type = CLRS_U8, .has_rank = true, .axes = 3, .window = {side, side, 0}));
        add_filter(list, CLRS_FILTER_JOB(.type = CLRS_F32, .axes = 2, .window = {side, side}));
    }
    add_filter(list, CLRS_FILTER_JOB(.type = CLRS_U8, .has_rank = true, .axes = 2, .window = {LONG, LONG}));
}

size_t clrs_list_catalog(const clrs_profile *profile, clrs_variant **variants)
{
    listing list = {.profile = *profile};
    list.profile.shares_programs = true;
    for (clrs_type type = CLRS_I8; type <= CLRS_F64; type++)
        add_general_variants(&list, type);
    add_time_variants(&list);
    list.profile.shares_programs = false;
    add_exact_variants(&list);
    if (list.has_failed) {
        free(list.variants);
        list = (listing){0};
    }
    *variants = list.variants;
    return list.count;
}
