/* What the host library's tests share. */
#pragma once

#include "test/support/trial.h"
#include "test/trust/harness.h"

/* Open while a group of tests runs. */
extern rig the;

/* Runs the tests with the handle planning for the shape that argv[1] names, or else for the real device.
 * $CLRS_TEST_ONLY, if set, is a pattern for the names of those to run. */
#define RUN_TESTS(tests, argc, argv)                                                                                   \
    (fixture_choose((argc), (argv)), cmocka_run_group_tests((tests), fixture_open, fixture_close))
void fixture_choose(int argc, char **argv);
int fixture_open(void **state);
int fixture_close(void **state);
shape fixture_shape(void);

/* Whether $CLRS_TEST_THOROUGH asks for every combination, where a sample is the rule. */
bool fixture_is_thorough(void);

/* It has few registers and small work-groups, so its kernels build quickly. */
clrs_profile gpu_with_short_tiles(void);

#define VIEW(which) (1U << (which))

/* A job with packed buffers of noise, each just large enough, for `keys` and the VIEW()s in `views`.
 * With OFFSETS, `length` keys to an array are allowed for. The caller fills in lengths, offsets and ends. */
host_job plain_job(clrs_operation operation, const clrs_job *job, unsigned views);

/* Stores numbers at the start of a view's buffer, as `type`s. */
void put(host_job *h, role which, clrs_type type, const double *numbers, size_t count);
#define PUT(h, which, type, ...) put((h), (which), (type), NUMBERS(__VA_ARGS__))
#define NUMBERS(...) (const double[]){__VA_ARGS__}, COUNT_OF(((const double[]){__VA_ARGS__}))

/* Asserts that a view's buffer starts with these numbers after the job has run, bit for bit. */
void expect(const host_job *h, role which, clrs_type type, const double *numbers, size_t count);
#define EXPECT(h, which, type, ...) expect((h), (which), (type), NUMBERS(__VA_ARGS__))

/* Runs a job and checks it against the reference. */
#define assert_runs(h) assert_true(trial_run(&the, (h), stderr))
