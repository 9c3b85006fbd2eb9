/* The bounds and overlap checks against brute force: two strided views anywhere in or near one small buffer. */
#include <stdlib.h>
#include <string.h>

#include "test/lib/fixture.h"
#include "test/support/reference.h"

enum { ELEMENTS = 96, LENGTH = 3, ROUNDS = 20000 };

static clrs_view draw_view(rng *r, bool grouped)
{
    const ptrdiff_t element = (ptrdiff_t)rng_below(r, 9) - 4;
    const ptrdiff_t array = (ptrdiff_t)rng_below(r, 25) - 12;
    clrs_view view = clrs_strided(NULL, rng_below(r, ELEMENTS + 1), element, array);
    view.group_stride = grouped ? (ptrdiff_t)rng_below(r, 61) - 30 : 0;
    return view;
}

/* Counts a view's visits to each element. False if it leaves the buffer. */
static bool visit(const host_job *h, role which, unsigned visits[ELEMENTS])
{
    for (size_t i = 0; i < h->job.count * LENGTH; i++) {
        const size_t at = host_job_locate(h, which, i / LENGTH, i % LENGTH) / sizeof(cl_int);
        if (at >= ELEMENTS)
            return false;
        visits[at]++;
    }
    return true;
}

static void every_verdict_is_safe(void **state)
{
    (void)state;
    rng r = {1};
    unsigned accepted = 0;
    for (int round = 0; round < ROUNDS; round++) {
        host_job h = {.operation = CLRS_SORT, .job = *CLRS_JOB(.type = CLRS_I32, .length = LENGTH)};
        h.job.group_size = rng_below(&r, 4);
        h.job.count = rng_between(&r, 1, 3) * (h.job.group_size ? h.job.group_size : 1);
        h.job.keys = draw_view(&r, h.job.group_size);
        h.job.keys_out = draw_view(&r, h.job.group_size);
        host_job_attach(&h, KEYS, ELEMENTS * sizeof(cl_int));
        h.buffer_of[KEYS_OUT] = h.buffer_of[KEYS];

        unsigned reads[ELEMENTS] = {0};
        unsigned writes[ELEMENTS] = {0};
        const bool inside = visit(&h, KEYS, reads) && visit(&h, KEYS_OUT, writes);
        uploaded u = trial_upload(&the.device, &h);
        const clrs_status status = clrs_sort_small(the.handle, the.device.queue, &u.job, 0, NULL, NULL);
        trial_download(&the.device, &u, &h, stderr);

        /* Where an output is its input exactly, the reference is the judge. */
        bool clash = false;
        const bool alike = memcmp(reads, writes, sizeof reads) == 0;
        for (size_t i = 0; i < ELEMENTS; i++)
            clash |= writes[i] > 1 || (writes[i] && reads[i] && !alike);
        const bool right = status == CLRS_OK ? inside && !clash && reference_check(&h, stderr)
                                             : status == CLRS_OVERLAP || (status == CLRS_OUT_OF_BOUNDS && !inside);
        if (!right) {
            host_job_print(&h, stderr);
            fail_msg("%s, with inside %d and clash %d", clrs_status_string(status), inside, clash);
        }
        accepted += status == CLRS_OK;
        host_job_free(&h);
    }
    assert_true(accepted > ROUNDS / 10);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_verdict_is_safe)};
    return RUN_TESTS(tests, argc, argv);
}
