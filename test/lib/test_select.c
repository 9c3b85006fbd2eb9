/* Selects, medians and quantiles of arrays that are too long for a network, on keys that are chosen to be hard. A job
 * with offsets meets many lengths and kinds of keys with the same few programs. */
#include "test/lib/fixture.h"

#include "test/support/hard_keys.h"

#define KEYS_AND_INDICES (VIEW(KEYS_OUT) | VIEW(INDICES_OUT))

static const double quartiles[] = {0.75, 0.25, 0.5};

/* Plans for the fixture's shape, with smaller work-groups and two compute units. Arrays then outgrow a tile, and are
 * split, at lengths that the reference sorts quickly. */
static void pretend(size_t max_group, size_t local_bytes)
{
    clrs_profile profile = rig_shape(&the, fixture_shape());
    if (profile.target == CLRS_GPU) {
        profile.max_group = max_group < profile.max_group ? max_group : profile.max_group;
        profile.local_bytes = local_bytes < profile.local_bytes ? local_bytes : profile.local_bytes;
        profile.compute_units = 2;
    }
    rig_pretend(&the, profile);
}

static unsigned char *contents(host_job *h, role which)
{
    return h->buffers[h->buffer_of[which]].before;
}

static void put_entry(host_job *h, role which, size_t index, size_t entry)
{
    key_store(CLRS_U32, contents(h, which) + index * sizeof(cl_uint), entry);
}

/* `job` has the hint as its length. `lengths` ends with SIZE_MAX, and the array of each is of the kind `first`, then of
 * the kinds after it. */
static void run_by_offsets(clrs_operation operation, const clrs_job *job, unsigned views, const size_t *lengths,
                           hardship first, size_t kinds)
{
    clrs_job sized = *job;
    size_t keys = 0;
    for (const size_t *length = lengths; *length != SIZE_MAX; length++) {
        sized.count += kinds;
        keys += kinds * *length;
    }
    sized.length = keys / sized.count + 1;
    sized.offset_type = CLRS_U32;
    host_job h = plain_job(operation, &sized, views | VIEW(OFFSETS));
    h.job.length = job->length;

    rng r = {keys + first};
    size_t begin = 0;
    for (size_t a = 0; a < sized.count; begin += lengths[a++ / kinds]) {
        put_entry(&h, OFFSETS, a, begin);
        hard_keys_fill(job->type, (hardship)(first + a % kinds), &r, contents(&h, KEYS) + begin * key_size(job->type),
                       lengths[a / kinds]);
    }
    put_entry(&h, OFFSETS, sized.count, keys);
    assert_runs(&h);
    host_job_free(&h);
}

/* Many arrays of each kind, and then one of each that has most of its batch's keys, and so is split. */
static void run_hard_keys(clrs_operation operation, const clrs_job *job, unsigned views)
{
    static const size_t many[] = {0, 1, 2, 7, 66, 199, 200, 255, 256, 257, 1023, 1025, 2050, 4501, SIZE_MAX};
    static const size_t few[] = {3, 9001, 300, SIZE_MAX};
    run_by_offsets(operation, job, views, many, HARD_NOISE, HARDSHIPS);
    for (hardship kind = HARD_NOISE; kind < HARDSHIPS; kind++)
        run_by_offsets(operation, job, views, few, kind, 1);
}

/* A fixed length, with arrays of each kind in turn. Layouts other than the packed one get the same keys in another
 * order. */
static void run_fixed(clrs_operation operation, const clrs_job *job, unsigned views, hardship first)
{
    host_job h = plain_job(operation, job, views);
    rng r = {job->length};
    for (size_t a = 0; a < job->count; a++)
        hard_keys_fill(job->type, (first + a) % HARDSHIPS, &r,
                       contents(&h, KEYS) + a * job->length * key_size(job->type), job->length);
    assert_runs(&h);
    host_job_free(&h);
}

static void the_first_ranks(void **state)
{
    (void)state;
    pretend(32, SIZE_MAX);
    for (size_t rank = 0; rank <= 5; rank += 5)
        run_hard_keys(
            CLRS_SELECT,
            CLRS_JOB(.type = CLRS_F32, .length = 200, .rank = rank, .k = 8, .descending = CL_TRUE, .skip_nan = CL_TRUE),
            KEYS_AND_INDICES);
    run_hard_keys(CLRS_SELECT, CLRS_JOB(.type = CLRS_F32, .length = 200, .k = 1), KEYS_AND_INDICES);
    /* A long candidate list, which a network sorts. Five arrays are split, and twenty are not. */
    for (size_t count = 5; count <= 20; count += 15)
        run_fixed(CLRS_SELECT, CLRS_JOB(.type = CLRS_I16, .length = 8200, .count = count, .k = 257), KEYS_AND_INDICES,
                  HARD_DESCENDING);
}

/* A candidate list shrinks with local memory, by halves. Each k would nearly fill the half of the one that it needs. */
static void first_ranks_in_little_local_memory(void **state)
{
    (void)state;
    static const size_t ks[] = {1000, 120, 15, 63, 250, 500};
    const bool is_thorough = fixture_is_thorough();
    for (size_t kibibytes = 32; kibibytes >= (is_thorough ? 1 : 32); kibibytes /= 2)
        for (size_t i = 0; i < (is_thorough ? COUNT_OF(ks) : 1); i++) {
            pretend(SIZE_MAX, kibibytes << 10);
            run_fixed(CLRS_SELECT, CLRS_JOB(.type = CLRS_U64, .length = 20000, .count = HARDSHIPS, .k = ks[i]),
                      KEYS_AND_INDICES, HARD_NOISE);
        }
}

static void ranks_in_the_middle(void **state)
{
    (void)state;
    pretend(32, SIZE_MAX);
    for (size_t rank = 1020; rank < 9000; rank *= 4)
        run_hard_keys(CLRS_SELECT,
                      CLRS_JOB(.type = CLRS_F32, .length = 2048, .rank = rank, .k = 9, .descending = CL_TRUE),
                      KEYS_AND_INDICES);
}

/* A search by digits keeps the keys near the wanted ones in order, a bitmap's length at a time, or finds that they are
 * too many. One array is split, and several are not. */
static void many_ranks_of_long_arrays(void **state)
{
    (void)state;
    pretend(32, 4 << 10);
    clrs_job job = *CLRS_JOB(.type = CLRS_F32, .length = 20001, .count = HARDSHIPS, .k = 1500, .descending = CL_TRUE);
    run_fixed(CLRS_SELECT, &job, KEYS_AND_INDICES, HARD_NOISE);
    job.count = 1;
    for (hardship kind = HARD_NOISE; kind < HARDSHIPS; kind++) {
        job.rank = kind % 2 ? 9000 : 0;
        run_fixed(CLRS_SELECT, &job, KEYS_AND_INDICES, kind);
    }
}

static void medians(void **state)
{
    (void)state;
    pretend(32, SIZE_MAX);
    run_hard_keys(CLRS_MEDIAN, CLRS_JOB(.type = CLRS_F32, .length = 200), VIEW(KEYS_OUT));
}

static void quantiles(void **state)
{
    (void)state;
    pretend(32, SIZE_MAX);
    run_hard_keys(CLRS_QUANTILE,
                  CLRS_JOB(.type = CLRS_F64, .length = 256, .k = 3, .quantiles = quartiles, .skip_nan = CL_TRUE),
                  VIEW(KEYS_OUT));

    /* So little local memory takes several candidate lists, or searches, for them all. */
    double many[CLRS_MAX_QUANTILES];
    for (size_t j = 0; j < COUNT_OF(many); j++)
        many[j] = (double)(j * 77 % COUNT_OF(many)) / 255;
    pretend(32, 4 << 10);
    run_by_offsets(CLRS_QUANTILE, CLRS_JOB(.type = CLRS_U32, .length = 1000, .k = COUNT_OF(many), .quantiles = many),
                   VIEW(KEYS_OUT), (const size_t[]){0, 1, 900, 1500, SIZE_MAX}, HARD_NOISE, HARDSHIPS);
}

static void a_crowded_bin(void **state)
{
    (void)state;
    enum { LENGTH = 20000, K = 2048, ONE = 0x3F800000, STEP = 7919 /* a prime, so every key comes once */ };
    pretend(SIZE_MAX, SIZE_MAX);
    host_job h =
        plain_job(CLRS_SELECT, CLRS_JOB(.type = CLRS_F32, .length = LENGTH, .count = 1, .k = K, .descending = CL_TRUE),
                  VIEW(KEYS_OUT));
    for (size_t i = 0; i < LENGTH; i++)
        put_entry(&h, KEYS, i, ONE + i * STEP % LENGTH);
    assert_runs(&h);
    for (size_t i = 0; i < K; i++)
        assert_int_equal(key_load(CLRS_U32, h.buffers[h.buffer_of[KEYS_OUT]].after + i * sizeof(cl_float)),
                         ONE + LENGTH - 1 - i);
    host_job_free(&h);
}

/* The wanted ranks begin with lone keys, each half as far from a crowd as the last, so that every histogram parts one
 * of them from the rest. They go on through the crowd, which ties, and up the same steps on its other side. */
static void lone_keys_at_every_scale(void **state)
{
    (void)state;
    enum { LENGTH = 400, STEPS = 31, COUNT = 9, STRIDE = 7919 };
    pretend(32, 2 << 10);
    for (size_t rank = 10; rank <= 300; rank += 290) {
        const size_t k = rank == 10 ? 50 : 99;
        host_job h = plain_job(
            CLRS_SELECT,
            CLRS_JOB(.type = CLRS_U32, .length = LENGTH, .count = COUNT, .rank = rank, .k = k, .offset_type = CLRS_U32),
            KEYS_AND_INDICES | VIEW(LENGTHS));
        for (size_t a = 0; a < COUNT; a++) {
            put_entry(&h, LENGTHS, a, LENGTH);
            for (size_t i = 0, middle = (size_t)1 << 31; i < LENGTH; i++)
                put_entry(&h, KEYS, a * LENGTH + i * STRIDE % LENGTH,
                          i < STEPS           ? middle - ((size_t)1 << i)
                          : i - STEPS < STEPS ? middle + ((size_t)1 << (i - STEPS))
                                              : middle + i % (a + 1));
        }
        assert_runs(&h);
        host_job_free(&h);
    }
}

/* Outputs with as many slots as the inputs may be those inputs. */
static void in_place(void **state)
{
    (void)state;
    pretend(32, 4 << 10);
    double evenly[200];
    for (size_t j = 0; j < COUNT_OF(evenly); j++)
        evenly[j] = (double)j / 199;
    const clrs_view columns = clrs_interleaved(NULL);
    const clrs_job *const jobs[] = {
        CLRS_JOB(.type = CLRS_F32, .length = 200, .count = 9, .k = 200, .quantiles = evenly),
        CLRS_JOB(.type = CLRS_F32, .length = 200, .count = 9, .k = 200, .skip_nan = CL_TRUE, .value_size = 12),
        CLRS_JOB(.type = CLRS_F32, .length = 3000, .count = 2, .k = 3000, .skip_nan = CL_TRUE, .value_size = 2,
                 .keys = columns, .keys_out = columns),
    };
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        host_job h = i == 0 ? plain_job(CLRS_QUANTILE, jobs[i], 0) : plain_job(CLRS_SELECT, jobs[i], VIEW(VALUES));
        h.buffer_of[KEYS_OUT] = h.buffer_of[KEYS];
        h.buffer_of[VALUES_OUT] = h.buffer_of[VALUES];
        assert_runs(&h);
        host_job_free(&h);
    }
}

/* A search keeps the keys that share the median's first digit, if they are at most a sixth of the array. Each array has
 * one more of them than the one before. They descend, so that the median moves if the last one is lost. */
static void a_crowd_that_just_fits_or_just_does_not(void **state)
{
    (void)state;
    enum { LENGTH = 6000, COUNT = 33, FEWEST = LENGTH / 6 - COUNT / 2, MIDDLE = 1 << 30 };
    pretend(32, SIZE_MAX);
    host_job h = plain_job(CLRS_MEDIAN, CLRS_JOB(.type = CLRS_U32, .length = LENGTH, .count = COUNT), VIEW(KEYS_OUT));
    for (size_t a = 0; a < COUNT; a++)
        for (size_t i = 0, crowd = FEWEST + a; i < LENGTH; i++)
            put_entry(&h, KEYS, a * LENGTH + i, i < crowd ? MIDDLE + crowd - i : i % 2 ? i : UINT32_MAX - i);
    assert_runs(&h);
    host_job_free(&h);
}

/* All ranks but one take several candidate lists, where a team's tile is too short. All of them are just a sort. */
static void every_rank(void **state)
{
    (void)state;
    pretend(64, 8 << 10);
    for (size_t rank = 0; rank <= 1; rank++)
        run_fixed(CLRS_SELECT,
                  CLRS_JOB(.type = CLRS_U8, .length = 1500, .count = HARDSHIPS, .rank = rank, .k = 1500 - rank,
                           .value_size = 12),
                  KEYS_AND_INDICES | VIEW(VALUES) | VIEW(VALUES_OUT), HARD_NOISE);
}

/* A GPU sorts these in teams: with and without whole vectors, and stored as one range or by each team. */
static void much_of_each_array(void **state)
{
    (void)state;
    pretend(64, SIZE_MAX);
    for (size_t rank = 8; rank <= 9; rank++)
        run_fixed(CLRS_SELECT, CLRS_JOB(.type = CLRS_F32, .length = 200, .count = 23, .rank = rank, .k = 100),
                  KEYS_AND_INDICES, HARD_NOISE);
    run_fixed(CLRS_SELECT,
              CLRS_JOB(.type = CLRS_F32, .length = 200, .count = 23, .rank = 100, .k = 100, .skip_nan = CL_TRUE),
              KEYS_AND_INDICES, HARD_NOISE);
    run_fixed(CLRS_SELECT, CLRS_JOB(.type = CLRS_I16, .length = 300, .count = 23, .rank = 201, .k = 99), VIEW(KEYS_OUT),
              HARD_NOISE);
    run_fixed(CLRS_SELECT,
              CLRS_JOB(.type = CLRS_F64, .length = 70, .count = 23, .rank = 30, .k = 40, .value_size = 8,
                       .descending = CL_TRUE, .values_out = clrs_interleaved(NULL)),
              VIEW(VALUES) | VIEW(VALUES_OUT), HARD_NOISE);
}

/* Each kernel at each phase, on so few keys that test/oclgrind can look for races in them. */
static void a_tiny_device(void **state)
{
    (void)state;
    static const size_t lengths[] = {0, 70, 300, 1700, SIZE_MAX};
    pretend(8, 2 << 10);
    for (hardship kind = HARD_DESCENDING; kind <= HARD_EXTREMES; kind += HARD_EXTREMES - HARD_DESCENDING) {
        run_by_offsets(CLRS_SELECT, CLRS_JOB(.type = CLRS_I32, .length = 70, .k = 5), KEYS_AND_INDICES, lengths, kind,
                       1);
        run_by_offsets(
            CLRS_SELECT,
            CLRS_JOB(.type = CLRS_BF16, .length = 70, .rank = 250, .k = 1, .descending = CL_TRUE, .skip_nan = CL_TRUE),
            KEYS_AND_INDICES, lengths, kind, 1);
        run_by_offsets(CLRS_MEDIAN, CLRS_JOB(.type = CLRS_F32, .length = 70), VIEW(KEYS_OUT), lengths, kind, 1);
    }
}

/* Together they have far more keys than their buffer, so the device must make their parts longer. */
static void long_arrays_that_overlap(void **state)
{
    (void)state;
    enum { LENGTH = 12000, COUNT = 9 };
    pretend(32, SIZE_MAX);
    host_job h =
        plain_job(CLRS_MEDIAN, CLRS_JOB(.type = CLRS_F32, .length = 200, .count = COUNT, .offset_type = CLRS_U32),
                  VIEW(KEYS_OUT) | VIEW(OFFSETS) | VIEW(ENDS));
    host_job_grow(&h, KEYS, LENGTH * sizeof(cl_float));
    hard_keys_fill(CLRS_F32, HARD_ADJACENT, &(rng){1}, contents(&h, KEYS), LENGTH);
    for (size_t a = 0; a < COUNT; a++) {
        put_entry(&h, OFFSETS, a, 101 * a);
        put_entry(&h, ENDS, a, LENGTH - 700 * a);
    }
    assert_runs(&h);
    host_job_free(&h);
}

/* Every operation on one type, at lengths, ranks and limits that choose each size of team and of candidate list. */
static void run_type(clrs_type type, rng *r)
{
    static const size_t lengths[] = {65, 129, 300, 1000, 2049, 8192, 16384, 16385, 70001};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        const size_t length = lengths[i], power = (size_t)2 << rng_below(r, 12);
        const size_t wish = rng_one_in(r, 8) ? length : power + 1 - rng_below(r, rng_one_in(r, 2) ? 3 : power / 2);
        const size_t k = wish < length ? wish : length,
                     max_group = rng_one_in(r, 2) ? SIZE_MAX : (size_t)4 << rng_below(r, 6);
        pretend(max_group, rng_between(r, 2, 4) << rng_between(r, 9, 14));
        const clrs_view keys = rng_one_in(r, 4) ? clrs_interleaved(NULL) : clrs_packed(NULL);
        const cl_bool skip_nan = rng_one_in(r, 2);
        run_fixed(CLRS_SELECT,
                  CLRS_JOB(.type = type, .length = length, .count = HARDSHIPS, .keys = keys, .k = k,
                           .rank = rng_one_in(r, 3) ? rng_below(r, length - k + 1) : 0, .descending = rng_one_in(r, 2),
                           .skip_nan = skip_nan),
                  rng_one_in(r, 3) ? VIEW(KEYS_OUT) : KEYS_AND_INDICES, HARD_NOISE);
        if (rng_one_in(r, 2))
            run_fixed(CLRS_MEDIAN,
                      CLRS_JOB(.type = type, .length = length, .count = HARDSHIPS, .keys = keys, .skip_nan = skip_nan),
                      VIEW(KEYS_OUT), HARD_NOISE);
        else
            run_fixed(CLRS_QUANTILE,
                      CLRS_JOB(.type = type, .length = length, .count = HARDSHIPS, .keys = keys, .k = 3,
                               .quantiles = quartiles, .skip_nan = skip_nan),
                      VIEW(KEYS_OUT), HARD_NOISE);
    }
}

static void every_type(void **state)
{
    (void)state;
    if (!fixture_is_thorough())
        skip();
    for (clrs_type type = CLRS_I8; type <= CLRS_F64; type++)
        run_type(type, &(rng){type});
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_ranks),
        cmocka_unit_test(first_ranks_in_little_local_memory),
        cmocka_unit_test(ranks_in_the_middle),
        cmocka_unit_test(many_ranks_of_long_arrays),
        cmocka_unit_test(medians),
        cmocka_unit_test(quantiles),
        cmocka_unit_test(a_crowded_bin),
        cmocka_unit_test(lone_keys_at_every_scale),
        cmocka_unit_test(in_place),
        cmocka_unit_test(a_crowd_that_just_fits_or_just_does_not),
        cmocka_unit_test(every_rank),
        cmocka_unit_test(much_of_each_array),
        cmocka_unit_test(long_arrays_that_overlap),
        cmocka_unit_test(a_tiny_device),
        cmocka_unit_test(every_type),
    };
    return RUN_TESTS(tests, argc, argv);
}
