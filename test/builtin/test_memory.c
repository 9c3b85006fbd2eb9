/* What the built-in device takes of the process's memory, and what it does when there is none. */
#include <stdint.h>
#include <string.h>

#include "test/builtin/child.h"
#include "test/builtin/rows.h"

static size_t mapped_bytes, most_mapped_bytes, mappings_made, mappings_left = SIZE_MAX;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
void *__real_clrs_map_pages(size_t bytes);
void *__wrap_clrs_map_pages(size_t bytes);
void __real_clrs_unmap_pages(void *pages, size_t bytes);
void __wrap_clrs_unmap_pages(void *pages, size_t bytes);

void *__wrap_clrs_map_pages(size_t bytes)
{
    if (mappings_left == 0)
        return NULL;
    mappings_left--;
    mappings_made++;
    mapped_bytes += bytes;
    most_mapped_bytes = mapped_bytes > most_mapped_bytes ? mapped_bytes : most_mapped_bytes;
    return __real_clrs_map_pages(bytes);
}

void __wrap_clrs_unmap_pages(void *pages, size_t bytes)
{
    mapped_bytes -= bytes;
    __real_clrs_unmap_pages(pages, bytes);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static void a_lack_of_memory_is_an_error_before_anything_is_written(void)
{
    clrs_handle *const handle = open_with_threads(3);
    const rows batch = make_rows(500000, 1, true), same = make_rows(500000, 1, true);
    mappings_left = 0;
    CHECK(sort_rows(handle, &batch) == CLRS_OUT_OF_HOST_MEMORY && strstr(clrs_last_error(), "scratch"));
    CHECK(memcmp(batch.keys, same.keys, batch.length * sizeof *batch.keys) == 0 && is_whole(&batch));

    /* This leaves none for the other threads, which the job can do without. */
    mappings_left = 1;
    CHECK(sort_rows(handle, &batch) == CLRS_OK && is_sorted(&batch));
}

static void scratch_is_kept_for_the_next_call_until_the_handle_goes(void)
{
    clrs_handle *const handle = open_with_threads(1);
    CHECK(sorts_rows(handle, 500000, 1) && sorts_rows(handle, 9, 1) && sorts_rows(handle, 400000, 1));
    CHECK(mappings_made == 1);
    clrs_destroy(handle);
    CHECK(mapped_bytes == 0);
}

static void scratch_beyond_64_mib_is_freed_when_the_call_returns(void)
{
    const rows batch = make_rows(9 << 20, 1, true);
    CHECK(sort_rows(open_with_threads(1), &batch) == CLRS_OK && is_sorted(&batch));
    CHECK(most_mapped_bytes > 64 << 20 && mapped_bytes <= 64 << 20);
}

int main(void)
{
    const child_test tests[] = {
        CHILD_TEST(a_lack_of_memory_is_an_error_before_anything_is_written),
        CHILD_TEST(scratch_is_kept_for_the_next_call_until_the_handle_goes),
        CHILD_TEST(scratch_beyond_64_mib_is_freed_when_the_call_returns),
    };
    return run_child_tests(tests, sizeof tests / sizeof *tests);
}
