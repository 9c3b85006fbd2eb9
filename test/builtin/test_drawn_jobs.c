/* The random jobs and filters on the built-in device, between guard pages. Kernels cost nothing here, so each job has a
 * recipe of its own. Usage: test_drawn_jobs INSTRUCTION_SET [FIRST_JOB JOBS] */
#include <stdlib.h>

#include "lib/api/handle.h"
#include "test/host/subject.h"
#include "test/support/draw.h"
#include "test/support/draw_filter.h"

enum { JOBS = 1500, THOROUGH_JOBS = 100000, JOBS_PER_FILTER = 8, SKIPPED_TEST = 77 };

static bool run(clrs_handle *handle, subject s, rng *r)
{
    static const unsigned threads[] = {1, 2, 3, 8};
    handle->runner.device->profile.compute_units = threads[rng_below(r, COUNT_OF(threads))];
    subject_run(&s, handle, &s.memory->job, ~0U, rng_one_in(r, 2));
    const bool ok = subject_check(&s, stderr);
    if (!ok)
        fprintf(stderr, "  with %u threads:\n", handle->runner.device->profile.compute_units);
    return ok;
}

static bool run_job(clrs_handle *handle, rng *r)
{
    const recipe what = draw_recipe(r, false);
    host_job h = draw_job(r, &what);
    const bool ok = run(handle, subject_of_job(&h), r);
    if (!ok)
        host_job_print(&h, stderr);
    host_job_free(&h);
    return ok;
}

static bool run_filter(clrs_handle *handle, rng *r)
{
    filter_recipe what;
    draw_filter_recipe(r, false, &what);
    host_filter f = draw_filter(r, &what);
    const bool ok = run(handle, subject_of_filter(&f), r);
    if (!ok)
        host_filter_print(&f, stderr);
    host_job_free(&f.memory);
    return ok;
}

int main(int argc, char **argv)
{
    if (argc != 2 && argc != 4)
        die("usage: test_drawn_jobs INSTRUCTION_SET [FIRST_JOB JOBS]");
    const size_t first = argc == 4 ? strtoul(argv[2], NULL, 10) : 0;
    const size_t jobs = argc == 4 ? strtoul(argv[3], NULL, 10) : getenv("CLRS_TEST_THOROUGH") ? THOROUGH_JOBS : JOBS;
    setenv("CLRS_INSTRUCTION_SET", argv[1], 1);
    clrs_handle *handle = NULL;
    const clrs_status status = clrs_open("host", &handle);
    if (status != CLRS_OK) {
        fprintf(stderr, "%s\n", clrs_last_error());
        return status == CLRS_DEVICE_NOT_FOUND ? SKIPPED_TEST : EXIT_FAILURE;
    }

    size_t failures = 0;
    for (size_t i = first; i < first + jobs && failures < 5; i++) {
        rng r = {rng_next(&(rng){i})};
        if (!(i % JOBS_PER_FILTER ? run_job : run_filter)(handle, &r)) {
            fprintf(stderr, "FAILED: test_drawn_jobs %s %zu 1\n\n", argv[1], i);
            failures++;
        }
    }
    printf("%zu of %zu jobs went wrong on %s\n", failures, jobs, clrs_device_name(handle));
    clrs_destroy(handle);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
