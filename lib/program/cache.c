#include "lib/program/cache.h"

#include <stdlib.h>
#include <string.h>

#include "gen/common/text.h"
#include "lib/base/files.h"
#include "lib/program/folder.h"
#include "lib/program/source.h"

/* All that a binary depends on, for the caller to free. NULL if memory ran out. */
static char *key_for(const clrs_driver *driver, const char *source)
{
    clrs_text key = {0};
    clrs_text_add(&key, "clrs %s, %zu-bit\n%s\n%s\n%s\n%s\n%s\n%s\n%s", CLRS_VERSION, 8 * sizeof(void *),
                  driver->platform, driver->platform_version, driver->device, driver->device_version, driver->version,
                  CLRS_BUILD_OPTIONS, source);
    return clrs_text_finish(&key);
}

cl_program clrs_cache_load(const char *folder, cl_context context, cl_device_id device, const clrs_driver *driver,
                           const char *source)
{
    char *const key = key_for(driver, source);
    size_t size = 0;
    unsigned char *const entry = key ? clrs_folder_read(folder, clrs_hash(key, strlen(key)), &size) : NULL;
    cl_program program = NULL;
    clrs_bytes binary;
    if (entry && clrs_entry_unpack((clrs_bytes){entry, size}, key, &binary)) {
        cl_int accepted = CL_SUCCESS;
        program = clCreateProgramWithBinary(context, 1, &device, &binary.size, &binary.data, &accepted, NULL);
        if (program && accepted != CL_SUCCESS) {
            clReleaseProgram(program);
            program = NULL;
        }
    }
    free(entry);
    free(key);
    return program;
}

/* Which of a program's `count` binaries is `device`'s, or `count` if that is unknown. PoCL lists a sub-device as its
 * parent and packs the binaries to the front, but no other device was built for, so a lone binary is the one. */
static size_t slot_of(cl_device_id device, const cl_device_id *devices, const size_t *sizes, size_t count)
{
    size_t built = 0, last = count;
    for (size_t i = 0; i < count; i++) {
        if (sizes[i] == 0)
            continue;
        if (devices[i] == device)
            return i;
        built++;
        last = i;
    }
    return built == 1 ? last : count;
}

/* `*size` bytes for the caller to free, or NULL. */
static unsigned char *fetch_binary(cl_program program, cl_device_id device, size_t *size)
{
    cl_uint count = 0;
    if (clGetProgramInfo(program, CL_PROGRAM_NUM_DEVICES, sizeof count, &count, NULL) != CL_SUCCESS || count == 0)
        return NULL;
    cl_device_id *const devices = calloc(count, sizeof *devices);
    size_t *const sizes = calloc(count, sizeof *sizes);
    unsigned char **const binaries = calloc(count, sizeof *binaries);
    bool ok = devices && sizes && binaries &&
              clGetProgramInfo(program, CL_PROGRAM_DEVICES, count * sizeof *devices, devices, NULL) == CL_SUCCESS &&
              clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, count * sizeof *sizes, sizes, NULL) == CL_SUCCESS;

    /* Every binary gets room, because not every driver skips a NULL slot. */
    for (size_t i = 0; ok && i < count; i++) {
        binaries[i] = sizes[i] ? malloc(sizes[i]) : NULL;
        ok = binaries[i] || !sizes[i];
    }
    ok = ok && clGetProgramInfo(program, CL_PROGRAM_BINARIES, count * sizeof *binaries, binaries, NULL) == CL_SUCCESS;

    const size_t slot = ok ? slot_of(device, devices, sizes, count) : count;
    unsigned char *binary = NULL;
    for (size_t i = 0; binaries && i < count; i++) {
        if (i == slot) {
            binary = binaries[i];
            *size = sizes[i];
        } else {
            free(binaries[i]);
        }
    }
    free(binaries);
    free(sizes);
    free(devices);
    return binary;
}

void clrs_cache_store(const char *folder, cl_program program, cl_device_id device, const clrs_driver *driver,
                      const char *source)
{
    if (!clrs_os_create_folder(folder))
        return;
    size_t binary_size = 0, size = 0;
    char *const key = key_for(driver, source);
    unsigned char *const binary = key ? fetch_binary(program, device, &binary_size) : NULL;
    unsigned char *const entry = binary ? clrs_entry_pack(key, (clrs_bytes){binary, binary_size}, &size) : NULL;
    if (entry) {
        clrs_folder_write(folder, clrs_hash(key, strlen(key)), (clrs_bytes){entry, size});
        clrs_folder_trim(folder, CLRS_FOLDER_LIMIT);
    }
    free(entry);
    free(binary);
    free(key);
}
