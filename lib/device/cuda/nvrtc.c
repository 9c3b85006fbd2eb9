#include "lib/device/cuda/nvrtc.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/error.h"
#include "lib/base/system.h"
#include "lib/device/cuda/calls.h"

/* The files' names, given the major version, and for the built-ins the minor one too. */
#ifdef _WIN32
#define LIBRARY "nvrtc64_%d0_0.dll"
#define BUILTINS "nvrtc-builtins64_%d%d.dll"
#define TOOLKIT "%s\\bin\\"
#define TOOLKIT_ROOT getenv("CUDA_PATH")
#else
#define LIBRARY "libnvrtc.so.%d"
#define BUILTINS "libnvrtc-builtins.so.%d.%d"
#define TOOLKIT "%s/lib64/"
#define TOOLKIT_ROOT "/usr/local/cuda"
#endif

enum { PATH_SIZE = 4096, MOST_TARGETS = 256 };

void clrs_nvrtc_init(clrs_nvrtc_search *search)
{
    *search = (clrs_nvrtc_search){0};
    clrs_lock_init(&search->lock);
}

void clrs_nvrtc_destroy(clrs_nvrtc_search *search)
{
    for (size_t i = 0; i < search->path_count; i++)
        free(search->paths[i]);
    free(search->paths);
    clrs_lock_destroy(&search->lock);
}

clrs_status clrs_nvrtc_add_path(clrs_nvrtc_search *search, const char *path)
{
    char *const copy = strdup(path);
    clrs_lock_acquire(&search->lock);
    char **const paths = copy ? realloc(search->paths, (search->path_count + 1) * sizeof *paths) : NULL;
    if (paths) {
        search->paths = paths;
        paths[search->path_count++] = copy;
    } else {
        free(copy);
    }
    clrs_lock_release(&search->lock);
    return paths ? CLRS_OK : clrs_out_of_memory();
}

/* ---- The search ---- */

/* NVRTC loads its built-ins by their name alone, which fails in a folder that is not on the search path, such as
 * pip's, unless they are loaded already. */
static void load_builtins_beside(const char *path, int major, int minor)
{
    size_t folder_length = strlen(path);
    while (folder_length && !strchr("/\\", path[folder_length - 1]))
        folder_length--;
    char builtins[PATH_SIZE];
    if (snprintf(builtins, sizeof builtins, "%.*s" BUILTINS, (int)folder_length, path, major, minor) < PATH_SIZE)
        clrs_os_load_library(builtins);
}

/* Machine code runs on its own capability and on the later ones of the same major number. Returns the best that this
 * NVRTC has for the GPU, or 0. Sets `*newest` to the greatest that it has at all. */
static int choose_target(const clrs_nvrtc *nvrtc, int capability, int *newest)
{
    int targets[MOST_TARGETS], count = 0, best = 0;
    if (nvrtc->GetNumSupportedArchs(&count) != 0 || count > MOST_TARGETS || nvrtc->GetSupportedArchs(targets) != 0)
        return 0;
    for (const int *target = targets; target < targets + count; target++) {
        if (*target / 10 == capability / 10 && *target <= capability && *target > best)
            best = *target;
        *newest = *target > *newest ? *target : *newest;
    }
    return best;
}

/* Whether the file suits. If not, this adds a line to `reasons`. */
static bool try_file(clrs_nvrtc_search *search, const char *path, clrs_text *reasons)
{
    clrs_nvrtc *const nvrtc = &search->found;
    void *const library = clrs_os_load_library(path);
    bool has_all = library != NULL;
#define LOAD(name, parameters)                                                                                         \
    has_all = has_all && (nvrtc->name = (__typeof__(nvrtc->name))clrs_os_symbol(library, "nvrtc" #name));
    CLRS_NVRTC_CALLS(LOAD)
#undef LOAD
    int major = 0, minor = 0, newest = 0;
    if (!has_all || nvrtc->Version(&major, &minor) != 0) {
        clrs_text_add(reasons, "\n  %s %s", path, library ? "is not a recent NVRTC" : "cannot be loaded");
        return false;
    }
    nvrtc->target = choose_target(nvrtc, search->capability, &newest);
    const char *const flaw = major < CLRS_LEAST_CUDA         ? "too old for clrs"
                             : major > clrs_cu.major_version ? "too new for the driver"
                             : nvrtc->target                 ? NULL
                             : newest < search->capability   ? "too old for the GPU"
                                                             : "too new for the GPU";
    if (flaw)
        clrs_text_add(reasons, "\n  %s is NVRTC %d.%d, which is %s", path, major, minor, flaw);
    else
        load_builtins_beside(path, major, minor);
    return !flaw;
}

static bool try_all(clrs_nvrtc_search *search, clrs_text *reasons)
{
    const char *const only = getenv("CLRS_NVRTC"), *const toolkit = TOOLKIT_ROOT;
    if (only && only[0])
        return try_file(search, only, reasons);
    for (size_t i = 0; i < search->path_count; i++)
        if (try_file(search, search->paths[i], reasons))
            return true;
    for (int major = clrs_cu.major_version; major >= CLRS_LEAST_CUDA; major--) {
        char path[PATH_SIZE];
        snprintf(path, sizeof path, LIBRARY, major);
        if (try_file(search, path, reasons))
            return true;
        if (toolkit && snprintf(path, sizeof path, TOOLKIT LIBRARY, toolkit, major) < PATH_SIZE &&
            try_file(search, path, reasons))
            return true;
    }
    return false;
}

static clrs_status find(clrs_nvrtc_search *search)
{
    clrs_text reasons = {0};
    clrs_lock_acquire(&search->lock);
    const bool is_found = search->is_found = search->is_found || try_all(search, &reasons);
    clrs_lock_release(&search->lock);
    if (!is_found)
        clrs_fail(CLRS_COMPILER_NOT_AVAILABLE,
                  "no NVRTC was found to compile for a GPU of capability %d.%d under a driver for CUDA %d. Install "
                  "one, with the CUDA toolkit or as pip's nvidia-cuda-nvrtc (nvidia-cuda-nvrtc-cu12 for CUDA 12), or "
                  "set CLRS_NVRTC to the path of its library. These were tried:%s",
                  search->capability / 10, search->capability % 10, clrs_cu.major_version,
                  reasons.data ? reasons.data : "");
    free(clrs_text_finish(&reasons));
    return is_found ? CLRS_OK : CLRS_COMPILER_NOT_AVAILABLE;
}

/* ---- Compiling ---- */

static clrs_status fail_with_log(const clrs_nvrtc *nvrtc, void *program, int result)
{
    size_t size = 0;
    char *const log = program && nvrtc->GetProgramLogSize(program, &size) == 0 ? calloc(size + 1, 1) : NULL;
    if (log)
        nvrtc->GetProgramLog(program, log);
    clrs_fail(CLRS_BUILD_FAILURE, "NVRTC failed with code %d. The build log:\n%s", result, log ? log : "");
    free(log);
    return CLRS_BUILD_FAILURE;
}

clrs_status clrs_nvrtc_compile(clrs_nvrtc_search *search, const char *source, unsigned char **cubin, size_t *size)
{
    *cubin = NULL;
    clrs_status status = find(search);
    if (status != CLRS_OK)
        return status;
    const clrs_nvrtc *const nvrtc = &search->found;
    char architecture[32];
    snprintf(architecture, sizeof architecture, "-arch=sm_%d", nvrtc->target);
    const char *const options[] = {architecture, CLRS_NVRTC_LANGUAGE, "-w"};

    void *program = NULL;
    int result = nvrtc->CreateProgram(&program, source, "clrs.cu", 0, NULL, NULL);
    if (result == 0)
        result = nvrtc->CompileProgram(program, sizeof options / sizeof *options, options);
    if (result == 0)
        result = nvrtc->GetCUBINSize(program, size);
    if (result == 0 && (*cubin = malloc(*size)))
        result = nvrtc->GetCUBIN(program, (char *)*cubin);
    status = result ? fail_with_log(nvrtc, program, result) : *cubin ? CLRS_OK : clrs_out_of_memory();
    if (program)
        nvrtc->DestroyProgram(&program);
    if (status != CLRS_OK) {
        free(*cubin);
        *cubin = NULL;
    }
    return status;
}
