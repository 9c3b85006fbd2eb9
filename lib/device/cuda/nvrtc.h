/* Finds NVRTC, CUDA's run-time compiler, and compiles with it. Any number of threads may do so at once. */
#pragma once

#include "clrs_core.h"
#include "lib/base/lock.h"

#define CLRS_NVRTC_LANGUAGE "-std=c++20"

/* X(name, parameters). Each returns an nvrtcResult, of which 0 is success. */
// clang-format off
#define CLRS_NVRTC_CALLS(X) \
    X(Version, (int *major, int *minor)) \
    X(GetNumSupportedArchs, (int *count)) \
    X(GetSupportedArchs, (int *capabilities)) \
    X(CreateProgram, (void **program, const char *source, const char *name, int header_count, \
                      const char *const *headers, const char *const *header_names)) \
    X(CompileProgram, (void *program, int option_count, const char *const *options)) \
    X(GetProgramLogSize, (void *program, size_t *size)) \
    X(GetProgramLog, (void *program, char *log)) \
    X(GetCUBINSize, (void *program, size_t *size)) \
    X(GetCUBIN, (void *program, char *cubin)) \
    X(DestroyProgram, (void **program))
// clang-format on

typedef struct clrs_nvrtc {
#define CLRS_POINTER_TO(name, parameters) int(*name) parameters; // NOLINT(bugprone-macro-parentheses)
    CLRS_NVRTC_CALLS(CLRS_POINTER_TO)
#undef CLRS_POINTER_TO
    int target; /* the capability that it compiles for */
} clrs_nvrtc;

/* The search for an NVRTC that suits one GPU. It takes place at the first compile, and again after a failure. */
typedef struct clrs_nvrtc_search {
    int capability; /* of the GPU, as 10 * major + minor */
    clrs_lock lock; /* for what follows */
    char **paths;   /* that the user has named */
    size_t path_count;
    bool is_found; /* once set, `found` does not change */
    clrs_nvrtc found;
} clrs_nvrtc_search;

void clrs_nvrtc_init(clrs_nvrtc_search *search);
void clrs_nvrtc_destroy(clrs_nvrtc_search *search);
clrs_status clrs_nvrtc_add_path(clrs_nvrtc_search *search, const char *path);

/* Gives machine code for the GPU, for the caller to free. PTX would not do: a driver refuses any that is newer. */
clrs_status clrs_nvrtc_compile(clrs_nvrtc_search *search, const char *source, unsigned char **cubin, size_t *size);
