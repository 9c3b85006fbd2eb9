#include "lib/program/cache.h"

#include <stdlib.h>
#include <string.h>

#include "gen/common/text.h"
#include "lib/base/files.h"
#include "lib/program/folder.h"

/* All that a binary depends on, for the caller to free. NULL if memory ran out. */
static char *key_for(const clrs_device *device, const char *source)
{
    clrs_text key = {0};
    clrs_text_add(&key, "clrs %s, %zu-bit\n%s\n%s", CLRS_VERSION, 8 * sizeof(void *), device->identity, source);
    return clrs_text_finish(&key);
}

bool clrs_cache_load(const char *folder, clrs_device *device, const clrs_variant *variant, const char *source,
                     clrs_built_kernel *kernel)
{
    char *const key = key_for(device, source);
    size_t size = 0;
    unsigned char *const entry = key ? clrs_folder_read(folder, clrs_hash(key, strlen(key)), &size) : NULL;
    clrs_bytes binary;
    const bool is_loaded = entry && clrs_entry_unpack((clrs_bytes){entry, size}, key, &binary) &&
                           device->driver->load(device, variant, binary, kernel);
    free(entry);
    free(key);
    return is_loaded;
}

void clrs_cache_store(const char *folder, clrs_device *device, const char *source, const clrs_built_kernel *kernel)
{
    if (!clrs_os_create_folder(folder))
        return;
    size_t binary_size = 0, size = 0;
    char *const key = key_for(device, source);
    unsigned char *const binary = key ? device->driver->save(device, kernel, &binary_size) : NULL;
    unsigned char *const entry = binary ? clrs_entry_pack(key, (clrs_bytes){binary, binary_size}, &size) : NULL;
    if (entry) {
        clrs_folder_write(folder, clrs_hash(key, strlen(key)), (clrs_bytes){entry, size});
        clrs_folder_trim(folder, CLRS_FOLDER_LIMIT);
    }
    free(entry);
    free(binary);
    free(key);
}
