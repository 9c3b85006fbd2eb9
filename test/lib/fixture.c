#include "test/lib/fixture.h"

#include <stdlib.h>
#include <string.h>

#include "test/support/sweep.h"

rig the;
static shape chosen = SHAPE_NATIVE;

void fixture_choose(int argc, char **argv)
{
    cmocka_set_test_filter(getenv("CLRS_TEST_ONLY"));
    if (argc > 1)
        chosen = shape_named(argv[1]);
}

int fixture_open(void **state)
{
    (void)state;
    the = rig_open();
    rig_pretend(&the, rig_shape(&the, chosen));
    return 0;
}

int fixture_close(void **state)
{
    (void)state;
    rig_close(&the);
    return 0;
}

shape fixture_shape(void)
{
    return chosen;
}

bool fixture_is_thorough(void)
{
    const char *value = getenv("CLRS_TEST_THOROUGH");
    return value && *value;
}

clrs_profile gpu_with_short_tiles(void)
{
    clrs_profile gpu = rig_shape(&the, SHAPE_GPU);
    gpu.register_bytes = 128;
    gpu.max_group = 16;
    return gpu;
}

host_job plain_job(clrs_operation operation, const clrs_job *job, unsigned views)
{
    host_job h = {.operation = operation, .job = *job};
    for (role which = KEYS; which < ROLES; which++) {
        if (which != KEYS && !(views & VIEW(which)))
            continue;
        const size_t elements = which == SKIPPED   ? 1
                                : which >= LENGTHS ? job->count + (which == OFFSETS && !(views & VIEW(ENDS)))
                                                   : job->count * job_slots(operation, job, which);
        host_job_attach(&h, which, elements * job_element_size(job, which));
    }
    return h;
}

void put(host_job *h, role which, clrs_type type, const double *numbers, size_t count)
{
    const host_buffer *buffer = &h->buffers[h->buffer_of[which]];
    assert_true(count * key_size(type) <= buffer->bytes);
    for (size_t i = 0; i < count; i++)
        key_store(type, buffer->before + i * key_size(type), key_from(type, numbers[i]));
}

void expect(const host_job *h, role which, clrs_type type, const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_int_equal(key_load(type, h->buffers[h->buffer_of[which]].after + i * key_size(type)),
                         key_from(type, numbers[i]));
}
