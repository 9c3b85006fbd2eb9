#include "test/support/draw.h"
#include "test/support/draw_robust.h"
#include "test/support/robust.h"

#define PICK(r, choices) ((choices)[rng_below((r), COUNT_OF(choices))])

enum { NETWORK_LIMIT = 64, LONG_LIMIT = 40000, SIMULATOR_LONG_LIMIT = 512 };

size_t draw_long_length(rng *r, size_t limit)
{
    static const size_t edges[] = {64,  64,   80,   96,   128,  128,  160,  192,  256,  256,   496,   512,
                                   768, 1024, 1024, 2048, 2048, 3008, 4096, 4096, 8192, 12288, 16384, 32768};
    size_t edge;
    do
        edge = PICK(r, edges);
    while (edge > limit && edge > NETWORK_LIMIT);
    return edge + (edge == NETWORK_LIMIT || rng_one_in(r, 2));
}

static size_t draw_length(rng *r, bool for_simulator)
{
    static const size_t edges[] = {0, 1, 2, 16, 17, 32, 33, 48, 49, 63, 64};
    const size_t choice = rng_below(r, 10);
    return choice < 4   ? rng_between(r, 2, 16)
           : choice < 5 ? PICK(r, edges)
           : choice < 7 ? rng_between(r, 17, NETWORK_LIMIT)
                        : draw_long_length(r, for_simulator ? SIMULATOR_LONG_LIMIT : LONG_LIMIT);
}

void draw_absence(rng *r, recipe *what)
{
    if (rng_one_in(r, 2))
        return;
    what->views[MASK] = rng_one_in(r, 3) ? ABSENT : PACKED;
    what->has_nodata = rng_one_in(r, 2);
    if (rng_one_in(r, 2)) {
        what->views[COUNTS_OUT] = PACKED;
        what->job.index_type = rng_one_in(r, 3)                                       ? CLRS_I64
                               : what->operation <= CLRS_QUANTILE && rng_one_in(r, 2) ? CLRS_U8
                                                                                      : 0;
    }
}

/* Sometimes gives a median or quantiles labels, weights, or more quantiles than a selection takes. */
static void draw_sorted_copy(rng *r, recipe *what)
{
    clrs_job *job = &what->job;
    if (what->operation == CLRS_QUANTILE && rng_one_in(r, 6))
        job->k = rng_between(r, CLRS_MAX_QUANTILES + 1, what->for_simulator ? 260 : MOST_DRAWN_QUANTILES);
    if (what->ragged == FIXED && rng_one_in(r, 4)) {
        what->views[LABELS] = PACKED;
        job->label_type = (clrs_type)rng_between(r, CLRS_I8, CLRS_U64);
        job->groups = rng_between(r, 1, job->k > 8 || what->for_simulator || rng_one_in(r, 2) ? 6 : 300);
    } else if (what->operation == CLRS_QUANTILE && rng_one_in(r, 3)) {
        what->views[WEIGHTS] = PACKED;
        what->counts_skipped = !rng_one_in(r, 3);
        job->weight_type = (clrs_type)rng_between(r, rng_one_in(r, 2) ? CLRS_I8 : CLRS_F32, CLRS_F64);
        job->method = CLRS_METHOD_INVERTED_CDF;
    }
}

static void draw_statistics(rng *r, recipe *what)
{
    clrs_job *job = &what->job;
    if (what->operation == CLRS_QUANTILE)
        job->k =
            rng_one_in(r, 8) ? rng_between(r, 6, what->for_simulator ? 20 : CLRS_MAX_QUANTILES) : rng_between(r, 1, 5);
    else if (rng_one_in(r, 2))
        job->median = (clrs_median)rng_between(r, CLRS_MEDIAN_LOWER, CLRS_MEDIAN_UPPER);
    job->skip_nan = key_has_nans(job->type) && rng_one_in(r, 2);
    if (job->type != CLRS_TIME && rng_one_in(r, 3))
        job->result_type = rng_one_in(r, 2) ? CLRS_F32 : CLRS_F64;
    draw_sorted_copy(r, what);
}

static void draw_ranks(rng *r, recipe *what)
{
    clrs_job *job = &what->job;
    job->skip_nan = key_has_nans(job->type) && rng_one_in(r, 2);
    if (what->ragged == FIXED && job->length == 0)
        job->length = 1;
    /* Ragged arrays may lack ranks, even all of them. */
    const size_t ranks = job->length + (what->ragged != FIXED && (job->length == 0 || rng_one_in(r, 3)) ? 9 : 0);
    job->k = rng_between(r, 1, ranks > 8 && !rng_one_in(r, 4) ? 8 : ranks);
    const size_t choice = rng_below(r, 4);
    job->rank = choice < 2 ? 0 : choice == 2 ? ranks - job->k : rng_between(r, 0, ranks - job->k);
}

/* The ties cost no build, so each job draws its own. */
static void draw_ranking(rng *r, recipe *what)
{
    static const clrs_type result_types[] = {CLRS_F64, CLRS_F32, CLRS_U32, CLRS_I64};
    what->job.result_type = PICK(r, result_types);
    what->job.ties = CLRS_TIES_MIN;
    what->job.skip_nan = key_is_float(what->job.type) && !rng_one_in(r, 3);
    draw_absence(r, what);
}

/* Which views there are: all packed so far. */
static void draw_presence(rng *r, recipe *what)
{
    static const size_t value_sizes[] = {1, 2, 4, 4, 4, 8, 8, 12, 16, 20, 32, 60, 64};
    const clrs_operation operation = what->operation;
    const bool values = (operation == CLRS_SORT || operation == CLRS_SELECT) && rng_one_in(r, 3);
    const bool indices = operation == CLRS_ARGSORT || (operation == CLRS_SORT && rng_one_in(r, 6)) ||
                         (operation == CLRS_SELECT && rng_one_in(r, 2));
    const bool may_lack_keys = operation == CLRS_SORT || values || indices;
    const bool keys_out = !may_lack_keys || !rng_one_in(r, 3);
    what->views[KEYS] = PACKED;
    what->views[KEYS_OUT] = keys_out ? PACKED : ABSENT;
    what->views[VALUES] = values ? PACKED : ABSENT;
    what->views[VALUES_OUT] = values && (keys_out || operation == CLRS_SELECT) ? PACKED : ABSENT;
    what->views[INDICES_OUT] = indices ? PACKED : ABSENT;
    if (indices && rng_one_in(r, 3))
        what->job.index_type = rng_one_in(r, 4) ? CLRS_U32 : CLRS_I64;
    what->job.value_size = values ? PICK(r, value_sizes) : 0;
}

static void draw_arrangements(rng *r, recipe *what)
{
    static const arrangement choices[] = {PACKED,      PACKED,  PACKED,  INTERLEAVED,
                                          INTERLEAVED, PITCHED, COLUMNS, SCATTERED};
    arrangement *views = what->views;
    const bool sorts = what->operation == CLRS_SORT;
    const bool by_offsets = what->ragged >= BY_OFFSETS;
    const bool outputs_by_offsets = by_offsets && has_result_for_each_key(what->operation);
    const arrangement usual = PICK(r, choices);
    const bool mixed = rng_one_in(r, 3);
    for (role which = KEYS; which < DATA_ROLES; which++) {
        const bool is_input = !role_is_output(which),
                   has_each_key = is_input || which == MASK_OUT || which == CLIPPED_OUT;
        if (views[which] == ABSENT || which == LABELS || (has_each_key ? by_offsets : outputs_by_offsets))
            continue;
        views[which] = mixed ? PICK(r, choices) : usual;
        if (is_input && (!sorts || views[KEYS_OUT] != ABSENT) && rng_one_in(r, 7))
            views[which] = WINDOWS;
    }
    if (!by_offsets && views[VALUES] != ABSENT && rng_one_in(r, 5))
        views[KEYS] = views[VALUES] = FIELD;
    if (!outputs_by_offsets && views[KEYS_OUT] != ABSENT && views[VALUES_OUT] != ABSENT && rng_one_in(r, 6)) {
        views[KEYS_OUT] = views[VALUES_OUT] = FIELD;
    } else if (sorts) {
        for (role output = KEYS_OUT; output <= VALUES_OUT; output += 2)
            if (views[output] != ABSENT && views[output - 1] != WINDOWS && rng_one_in(r, 8))
                views[output] = AS_INPUT;
    }
    if (what->operation == CLRS_RANK && key_size(what->job.type) == key_size(what->job.result_type) &&
        views[KEYS] != WINDOWS && rng_one_in(r, 3))
        views[KEYS_OUT] = AS_INPUT;
    if (views[CLIPPED_OUT] != ABSENT && key_is_float(what->job.type) && !by_offsets && views[KEYS] != WINDOWS &&
        rng_one_in(r, 3))
        views[CLIPPED_OUT] = AS_INPUT;
    what->grouped = !outputs_by_offsets && rng_one_in(r, 4);
}

recipe draw_recipe(rng *r, bool for_simulator)
{
    static const clrs_operation operations[] = {CLRS_SORT,     CLRS_SORT,     CLRS_SORT,   CLRS_SORT,   CLRS_ARGSORT,
                                                CLRS_SELECT,   CLRS_SELECT,   CLRS_MEDIAN, CLRS_MEDIAN, CLRS_REARRANGE,
                                                CLRS_QUANTILE, CLRS_QUANTILE, CLRS_RANK};
    if (rng_one_in(r, 5))
        return draw_recipe_of(
            r, rng_one_in(r, 3) ? CLRS_SIGMA_CLIP : (clrs_operation)rng_between(r, CLRS_SIGMA_CLIP, CLRS_MODE),
            for_simulator);
    return draw_recipe_of(r, PICK(r, operations), for_simulator);
}

recipe draw_recipe_of(rng *r, clrs_operation operation, bool for_simulator)
{
    static const raggedness forms[] = {FIXED, FIXED, FIXED, FIXED, FIXED, BY_LENGTHS, BY_OFFSETS, BY_ENDS};
    static const clrs_type offset_types[] = {CLRS_I32, CLRS_U32, CLRS_I64, CLRS_U64};
    recipe what = {.job = clrs_job_init(), .for_simulator = for_simulator};
    clrs_job *job = &what.job;
    what.operation = operation;
    what.ragged = PICK(r, forms);
    job->type = rng_one_in(r, 6)
                    ? CLRS_F32
                    : (clrs_type)rng_between(r, CLRS_I8, what.operation <= CLRS_QUANTILE ? CLRS_TIME : CLRS_F64);
    job->length = draw_length(r, for_simulator);
    if (what.ragged >= BY_OFFSETS && rng_one_in(r, 2)) /* hints are mostly small, or not given */
        job->length = rng_one_in(r, 3) ? 0 : rng_between(r, 1, NETWORK_LIMIT);
    if (what.ragged != FIXED) {
        job->offset_type = PICK(r, offset_types);
        what.counts_skipped = !rng_one_in(r, 3);
    }

    if (what.ragged >= BY_OFFSETS && rng_one_in(r, 3))
        job->longest = rng_one_in(r, 3) ? job->length : draw_length(r, for_simulator);

    if (what.operation == CLRS_MEDIAN || what.operation == CLRS_QUANTILE)
        draw_statistics(r, &what);
    else if (what.operation == CLRS_RANK)
        draw_ranking(r, &what);
    else if (what.operation != CLRS_REARRANGE && !is_robust(operation))
        job->descending = rng_one_in(r, 3);
    if (what.operation == CLRS_SELECT)
        draw_ranks(r, &what);

    /* The quadratic networks take long to build at the greater lengths. */
    if (what.ragged == FIXED && what.operation != CLRS_REARRANGE && operation <= CLRS_QUANTILE && !job->groups &&
        job->length <= NETWORK_LIMIT && rng_one_in(r, job->length <= 16 ? 4 : 12))
        job->network = (clrs_network)rng_between(r, CLRS_NETWORK_BUBBLE, CLRS_NETWORK_BATCHER);
    draw_presence(r, &what);
    if (is_robust(operation))
        draw_robust_fields(r, &what);
    if (job->median && !job->result_type && !job->groups && (job->length || what.ragged >= BY_OFFSETS) &&
        rng_one_in(r, 2)) {
        what.views[INDICES_OUT] = PACKED;
        job->index_type = rng_one_in(r, 2) ? CLRS_I64 : 0;
    } else if (what.operation == CLRS_MEDIAN || what.operation == CLRS_QUANTILE) {
        draw_absence(r, &what);
    }
    draw_arrangements(r, &what);
    return what;
}

static size_t at_most(size_t limit, size_t value)
{
    return value < limit ? value : limit;
}

clrs_profile draw_device(rng *r, const rig *on, shape kind, const recipe *what)
{
    static const size_t groups[] = {1, 8, 32, 48, 64, 128, 256};
    static const size_t local_sizes[] = {1 << 10, 2 << 10, 4 << 10, 16 << 10, 32 << 10};
    static const unsigned vectors[] = {16, 32, 64};
    const shape either = rng_one_in(r, 2) ? SHAPE_GPU : SHAPE_CPU;
    clrs_profile device = rig_shape(on, kind == SHAPE_ANY ? either : kind);
    device.shares_programs = rng_one_in(r, 5);
    if (kind == SHAPE_NATIVE)
        return device;

    /* Little local memory brings the merges through global memory down to lengths that a simulator can afford. */
    if (rng_one_in(r, what->for_simulator && what->job.length > NETWORK_LIMIT ? 2 : 5))
        device.local_bytes = at_most(device.local_bytes, PICK(r, local_sizes));
    if (rng_one_in(r, 5))
        device.max_group = at_most(device.max_group, PICK(r, groups));
    if (device.target == CLRS_CPU && rng_one_in(r, 2))
        device.vector_bytes = PICK(r, vectors);
    if (device.target == CLRS_GPU && rng_one_in(r, 4))
        device.register_bytes = 256;
    if (device.target == CLRS_GPU && rng_one_in(r, 8))
        device.has_local_memory = false;
    device.buffer_bytes = (cl_ulong)1 << (rng_one_in(r, 2) && device.has_int64 ? 34 : 31);

    const bool needs_int64 = what->job.weight_type || what->job.label_type >= CLRS_I64 ||
                             key_size(what->job.type) == 8 || key_size(job_result_type(&what->job)) == 8 ||
                             what->job.index_type == CLRS_I64 || what->views[CENTERS] != ABSENT ||
                             (what->job.offset_type && key_size(what->job.offset_type) == 8);
    if (!needs_int64 && rng_one_in(r, 12)) {
        device.has_int64 = false;
        device.buffer_bytes = (cl_ulong)1 << 30;
    }
    if (is_robust(what->operation) && (key_size(what->job.type) < 8 || what->operation == CLRS_MODE) &&
        rng_one_in(r, 4))
        device.has_doubles = false;
    return device;
}
