/* clrs_gen: the generator of the clrs-gen command, for programs that splice its code into their own kernels.
 * It needs no OpenCL headers or runtime.
 *
 *     char *source;
 *     if (clrs_gen_source(CLRS_GEN_OPTIONS(.what = CLRS_GEN_MEDIAN, .type = "f32", .length = n, .name = "median"),
 *                         &source) != CLRS_GEN_OK)
 *         puts(clrs_gen_last_error());
 *     ...
 *     clrs_gen_free(source);
 *
 * Any number of threads may call it at once.
 */
#ifndef CLRS_GEN_H
#define CLRS_GEN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* "major.minor.patch" of the library that is loaded. */
const char *clrs_gen_version(void);

/* Numbered like clrs_status. */
typedef int32_t clrs_gen_status;
enum {
    CLRS_GEN_OK = 0,
    CLRS_GEN_OUT_OF_MEMORY = -6,
    CLRS_GEN_INVALID_ARGUMENT = -20001, /* missing, out of range, or at odds with another field or the language */
    CLRS_GEN_UNSUPPORTED = -20004,      /* a fault in the library, which the last error describes */
};

/* Why this thread's latest failed call failed, with each field named as the command's option. Never NULL. */
const char *clrs_gen_last_error(void);

typedef uint32_t clrs_gen_what;
enum {
    CLRS_GEN_SORT = 1,
    CLRS_GEN_MEDIAN,
    CLRS_GEN_SELECT,
    CLRS_GEN_TOPK,
    CLRS_GEN_ARRAY,
    CLRS_GEN_BUNDLE,
    CLRS_GEN_DIAGRAM, /* SVG, not code */
};

/* Numbered like clrs_network. */
typedef uint32_t clrs_gen_network;
enum {
    CLRS_GEN_NETWORK_BEST,
    CLRS_GEN_NETWORK_BUBBLE,
    CLRS_GEN_NETWORK_SHELL,
    CLRS_GEN_NETWORK_ODD_EVEN,
    CLRS_GEN_NETWORK_BATCHER,
};

/* Numbered like clrs_median. */
typedef uint32_t clrs_gen_median;
enum { CLRS_GEN_MEDIAN_MEAN, CLRS_GEN_MEDIAN_LOWER, CLRS_GEN_MEDIAN_UPPER };

typedef uint32_t clrs_gen_language;
enum {
    CLRS_GEN_LANGUAGE_OPENCL,
    CLRS_GEN_LANGUAGE_C,    /* C99, which is also C++ */
    CLRS_GEN_LANGUAGE_CUDA, /* for host and device */
    CLRS_GEN_LANGUAGE_GLSL, /* 4.50 and ES 3.00 */
    CLRS_GEN_LANGUAGE_HLSL,
    CLRS_GEN_LANGUAGE_WGSL,
    CLRS_GEN_LANGUAGE_METAL,
    CLRS_GEN_LANGUAGE_JSON, /* the network as data */
};

/* Each field is the option of that name in clrs-gen(1). Zero or NULL leaves the option out. */
typedef struct clrs_gen_options {
    size_t struct_size; /* sizeof(clrs_gen_options), which shows that the header and the library agree */

    const char *type;    /* "f32", "float", ...; with `less`, any type name */
    const char *name;    /* of what is defined */
    const char *payload; /* a type name */
    const char *less;    /* an expression over `a` and `b` */

    clrs_gen_what what;
    uint32_t length;
    clrs_gen_network network;
    clrs_gen_median median;
    uint32_t lanes;
    uint32_t align;
    uint32_t rank; /* needs `has_rank`, as 0 is a rank too */

    /* True where not zero. */
    uint32_t has_rank;
    uint32_t descending;
    uint32_t skip_nan;
    uint32_t no_nan;
    uint32_t runtime_count;
    uint32_t in_vector;

    clrs_gen_language language;
} clrs_gen_options;

/* C:   clrs_gen_source(CLRS_GEN_OPTIONS(.what = CLRS_GEN_SORT, ...), &source);
 * C++: clrs_gen_options options = clrs_gen_options_init(); options.what = CLRS_GEN_SORT; ... */
#define CLRS_GEN_OPTIONS(...) (&(clrs_gen_options){.struct_size = sizeof(clrs_gen_options), __VA_ARGS__})

static inline clrs_gen_options clrs_gen_options_init(void)
{
#ifdef __cplusplus
    clrs_gen_options options = {};
#else
    clrs_gen_options options = {0};
#endif
    options.struct_size = sizeof options;
    return options;
}

/* Sets `*source` to what the command would print, or to NULL on failure. The caller gives it to clrs_gen_free. */
clrs_gen_status clrs_gen_source(const clrs_gen_options *options, char **source);

/* Frees what clrs_gen_source made; NULL is allowed. Plain free() works too, but only where the caller and this library
 * share one C runtime, which on Windows they may not. */
void clrs_gen_free(char *source);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
