#include "lib/device/cuda/modules.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/error.h"
#include "lib/base/lock.h"

typedef struct module {
    struct module *next;
    void *library;
    size_t size;
    _Alignas(16) unsigned char image[];
} module;

static clrs_lock lock = CLRS_LOCK_INITIALIZER;
static module *modules;

static clrs_status find_or_load(clrs_bytes image, const module **found)
{
    for (*found = modules; *found; *found = (*found)->next)
        if ((*found)->size == image.size && memcmp((*found)->image, image.data, image.size) == 0)
            return CLRS_OK;
    module *const made = malloc(sizeof *made + image.size);
    if (!made)
        return clrs_out_of_memory();
    made->next = modules;
    made->size = image.size;
    memcpy(made->image, image.data, image.size);
    const clrs_status status = CLRS_CU(LibraryLoadData, &made->library, made->image, NULL, NULL, 0, NULL, NULL, 0);
    if (status == CLRS_OK)
        *found = modules = made;
    else
        free(made);
    return status;
}

clrs_status clrs_cuda_load_function(clrs_bytes image, const char *name, clrs_cuda_function *loaded)
{
    const module *found = NULL;
    clrs_lock_acquire(&lock);
    clrs_status status = find_or_load(image, &found);
    clrs_lock_release(&lock);
    if (!found)
        return status;
    void *kernel = NULL;
    loaded->image = (clrs_bytes){found->image, found->size};
    status = CLRS_CU(LibraryGetKernel, &kernel, found->library, name);
    return status == CLRS_OK ? CLRS_CU(KernelGetFunction, &loaded->function, kernel) : status;
}
