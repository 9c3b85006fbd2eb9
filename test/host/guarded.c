#include "test/host/guarded.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/base/arithmetic.h"
#include "test/support/device.h"

size_t page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

guarded guarded_make(size_t bytes, size_t boundary)
{
    const size_t page = page_size(), before = page + clrs_round_up(boundary, page);
    const size_t total = before + clrs_round_up(bytes, page) + page;
    const int zeros = open("/dev/zero", O_RDWR);
    unsigned char *const pages = mmap(NULL, total, PROT_READ | PROT_WRITE, MAP_PRIVATE, zeros, 0);
    if (pages == MAP_FAILED) // NOLINT(performance-no-int-to-ptr): the system's macro
        die("cannot map %zu bytes", total);
    close(zeros);
    return (guarded){pages + before - boundary, pages, total};
}

static void protect(unsigned char *pages, size_t bytes, int access)
{
    if (mprotect(pages, bytes, access) != 0)
        die("mprotect failed");
}

void guarded_limit(const guarded *memory, size_t first, size_t end, bool is_written)
{
    const size_t page = page_size(), lead = (size_t)(memory->data - memory->pages);
    const size_t from = (lead + first) / page * page, to = clrs_round_up(lead + end, page);
    protect(memory->pages, memory->page_bytes, PROT_NONE);
    if (first < end)
        protect(memory->pages + from, to - from, PROT_READ | (is_written ? PROT_WRITE : 0));
}

void guarded_open(const guarded *memory)
{
    protect(memory->pages, memory->page_bytes, PROT_READ | PROT_WRITE);
}

void guarded_free(guarded *memory)
{
    munmap(memory->pages, memory->page_bytes);
    *memory = (guarded){0};
}
