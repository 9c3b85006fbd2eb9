/* The table of each language. */
#pragma once

#include "gen/emit/language.h"

extern const clrs_language clrs_opencl, clrs_c, clrs_cuda, clrs_metal; /* c_family.c */
extern const clrs_language clrs_glsl, clrs_hlsl, clrs_wgsl;            /* shaders.c */
extern const clrs_language clrs_json;                                  /* json.c */

/* Lists of words, in library_names.c. */
extern const char clrs_c_types[], clrs_c_macros[], clrs_string_functions[], clrs_math_macros[];
extern const char clrs_opencl_names[], clrs_glsl_names[];

/* The indices of the key types in a table. */
enum { I8, U8, I16, U16, I32, U32, I64, U64, F16, BF16, F32, F64 };
