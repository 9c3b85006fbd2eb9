#include "lib/device/host/memory.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "lib/base/arithmetic.h"
#include "lib/device/host/system.h"

#ifndef __has_feature
#define __has_feature(feature) 0 // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, bytes) ((void)(start), (void)(bytes))
#define ASAN_UNPOISON_MEMORY_REGION(start, bytes) ((void)(start), (void)(bytes))
#endif

enum { CACHE_LINE = 64, MOST_KEPT = 64 };

typedef struct mapping {
    size_t bytes; /* in all, with this header */
    _Alignas(CACHE_LINE) unsigned char workspace[];
} mapping;

static _Atomic(mapping *) kept[MOST_KEPT];
static atomic_size_t kept_bytes;

static mapping *take_kept(void)
{
    for (unsigned i = 0; i < MOST_KEPT; i++) {
        mapping *const taken =
            atomic_load_explicit(&kept[i], memory_order_relaxed) ? atomic_exchange(&kept[i], NULL) : NULL;
        if (taken) {
            atomic_fetch_sub(&kept_bytes, taken->bytes);
            return taken;
        }
    }
    return NULL;
}

static bool keep(mapping *idle)
{
    const size_t bytes = idle->bytes;
    const bool fits = atomic_fetch_add(&kept_bytes, bytes) + bytes <= CLRS_KEPT_BYTES;
    for (unsigned i = 0; fits && i < MOST_KEPT; i++) {
        mapping *none = NULL;
        if (atomic_compare_exchange_strong(&kept[i], &none, idle))
            return true;
    }
    atomic_fetch_sub(&kept_bytes, bytes);
    return false;
}

static void unmap(mapping *idle)
{
    ASAN_UNPOISON_MEMORY_REGION(idle, idle->bytes);
    clrs_unmap_pages(idle, idle->bytes);
}

unsigned char *clrs_borrow_workspace(size_t bytes)
{
    if (bytes > SIZE_MAX / 2)
        return NULL;
    bytes += sizeof(mapping);
    mapping *found = take_kept();
    if (found && found->bytes >= bytes)
        return found->workspace;
    if (found)
        unmap(found);

    /* Rounded up, so that a series of growing jobs does not start afresh each time. */
    bytes = clrs_round_up(bytes, 1 << 20);
    found = clrs_map_pages(bytes);
    if (!found) {
        clrs_free_kept_workspaces();
        found = clrs_map_pages(bytes);
    }
    if (!found)
        return NULL;
    found->bytes = bytes;
    clrs_forget_arrays(found->workspace, bytes - sizeof(mapping));
    return found->workspace;
}

void clrs_return_workspace(unsigned char *workspace)
{
    mapping *const idle = (mapping *)(void *)(workspace - offsetof(mapping, workspace));
    if (!keep(idle))
        unmap(idle);
}

void clrs_free_kept_workspaces(void)
{
    for (mapping *idle; (idle = take_kept()) != NULL;)
        unmap(idle);
}

size_t clrs_array_pitch(size_t bytes)
{
    return bytes > SIZE_MAX / 2 ? SIZE_MAX : clrs_round_up(bytes, CACHE_LINE) + CACHE_LINE;
}

void *clrs_place_array(unsigned char *workspace, size_t *used, size_t bytes)
{
    unsigned char *const array = workspace + *used;
    *used += clrs_array_pitch(bytes);
    ASAN_UNPOISON_MEMORY_REGION(array, bytes);
    return array;
}

void clrs_forget_arrays(const unsigned char *workspace, size_t used)
{
    ASAN_POISON_MEMORY_REGION(workspace, used);
}
