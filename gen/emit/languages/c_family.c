/* OpenCL C, C, CUDA and Metal. */
#include "gen/emit/languages/languages.h"

static const char c_words[] =
    " auto bool break case char const continue default defined do double else enum extern false float for goto if"
    " inline int long main ptrdiff_t register restrict return short signed size_t sizeof static struct switch true"
    " typedef union unsigned void volatile while ";

static const char cpp_words[] =
    " alignas alignof and and_eq asm bitand bitor catch char16_t char32_t char8_t class co_await co_return co_yield"
    " compl concept const_cast consteval constexpr constinit decltype delete dynamic_cast explicit export friend"
    " memcpy mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public"
    " reinterpret_cast requires static_assert static_cast template this thread_local throw try typeid typename typeof"
    " using virtual wchar_t xor xor_eq ";

const clrs_language clrs_opencl = {
    .option = "opencl",
    .title = "OpenCL C",
    .spellings = {clrs_opencl_spellings},
    .types = {[I8] = {"char", "char$1"},
              [U8] = {"uchar", "uchar$1"},
              [I16] = {"short", "short$1"},
              [U16] = {"ushort", "ushort$1"},
              [I32] = {"int", "int$1"},
              [U32] = {"uint", "uint$1"},
              [I64] = {"long", "long$1"},
              [U64] = {"ulong", "ulong$1"},
              [F16] = {"ushort", "ushort$1"},
              [BF16] = {"ushort", "ushort$1"},
              [F32] = {"float", "float$1"},
              [F64] = {"double", "double$1"}},
    .widest_vector = 16,
    .other_types = {" bool double event_t half half# image#d*_t intptr_t ptrdiff_t sampler_t size_t uintptr_t void"
                    " cl_mem_fence_flags "},
    .reserved = {c_words, " asm constant generic global kernel local private read_only read_write typeof write_only "},
    .declared = {clrs_opencl_names, clrs_math_macros, " NULL "},
    .computes_lanes = true,
    .has_c_types = true,
    .has_pointers = true,
    .has_arrays = true,
};

/* For C and C++, whose libraries have no min and max that serve both. */
static const clrs_definition hosted_spellings[] = {
    {"LESSER", "($1 < $2 ? $1 : $2)"},
    {"GREATER", "($1 < $2 ? $2 : $1)"},
    {"HEADERS", "#include <stdint.h>\n@if FLOAT\n#include <string.h>\n@end\n"},
    {0},
};

static const clrs_definition c_spellings[] = {
    /* A loop that calls the function can be vectorised only if the function is inlined, however long it is. */
    {"OPENING", "#include <stdbool.h>\n"
                "$HEADERS\n"
                "#ifdef __GNUC__\n"
                "#define $_INLINE static inline __attribute__((always_inline, unused))\n"
                "#else\n"
                "#define $_INLINE static inline\n"
                "#endif\n"},
    {"CLOSING", "#undef $_INLINE\n"},
    {"INLINE", "$_INLINE"},
    /* No initialiser suits every type in both C99 and C++, but a static variable starts as zeros. */
    {"ZEROS", "static $1 $2;"},
    {0},
};

const clrs_language clrs_c = {
    .option = "c",
    .title = "C",
    .spellings = {hosted_spellings, c_spellings},
    .types = {[I8] = {"int8_t", NULL},
              [U8] = {"uint8_t", NULL},
              [I16] = {"int16_t", NULL},
              [U16] = {"uint16_t", NULL},
              [I32] = {"int32_t", NULL},
              [U32] = {"uint32_t", NULL},
              [I64] = {"int64_t", NULL},
              [U64] = {"uint64_t", NULL},
              [F16] = {"uint16_t", NULL},
              [BF16] = {"uint16_t", NULL},
              [F32] = {"float", NULL},
              [F64] = {"double", NULL}},
    .other_types = {clrs_c_types},
    .reserved = {c_words, cpp_words},
    .declared = {clrs_c_macros, clrs_string_functions, " std "},
    .has_c_types = true,
    .has_pointers = true,
};

/* NVRTC has no standard headers. There an output names its integers itself, in a namespace, so that they cannot clash
 * with the caller's definitions. */
static const clrs_definition cuda_spellings[] = {
    {"OPENING", "#ifdef __CUDACC_RTC__\n"
                "namespace $_nvrtc {\n"
                "typedef signed char int8_t; typedef unsigned char uint8_t;\n"
                "typedef short int16_t; typedef unsigned short uint16_t;\n"
                "typedef int int32_t; typedef unsigned uint32_t;\n"
                "typedef long long int64_t; typedef unsigned long long uint64_t;\n"
                "#else\n"
                "$HEADERS\n"
                "#endif\n"},
    {"CLOSING", "#ifdef __CUDACC_RTC__\n"
                "}\n"
                "using $_nvrtc::$NAME;\n"
                "#endif\n"},
    {"INLINE", "[[maybe_unused]] static __host__ __device__ __forceinline__"},
    {"FMIN", "fmin($1, $2)"},
    {"FMAX", "fmax($1, $2)"},
    {"FMINWHERE", "#ifdef __CUDA_ARCH__"},
    {0},
};

const clrs_language clrs_cuda = {
    .option = "cuda",
    .title = "CUDA",
    .spellings = {hosted_spellings, cuda_spellings},
    .types = {[I8] = {"int8_t", "char$1"},
              [U8] = {"uint8_t", "uchar$1"},
              [I16] = {"int16_t", "short$1"},
              [U16] = {"uint16_t", "ushort$1"},
              [I32] = {"int32_t", "int$1"},
              [U32] = {"uint32_t", "uint$1"},
              [I64] = {"int64_t", "longlong$1"},
              [U64] = {"uint64_t", "ulonglong$1"},
              [F16] = {"uint16_t", "ushort$1"},
              [BF16] = {"uint16_t", "ushort$1"},
              [F32] = {"float", "float$1"},
              [F64] = {"double", "double$1"}},
    .widest_vector = 4,
    .other_types = {clrs_c_types,
                    " dim3 char1 uchar1 short1 ushort1 int1 uint1 long# ulong# longlong1 ulonglong1 float1"
                    " double1 *4_16a *4_32a "},
    .reserved = {c_words, cpp_words},
    .declared = {clrs_c_macros, clrs_math_macros,
                 " blockDim blockIdx fmax fmin gridDim max min std threadIdx warpSize CUDART_* EXIT_FAILURE"
                 " EXIT_SUCCESS RAND_MAX assert offsetof "},
    .has_c_types = true,
    .has_pointers = true,
};

/* Metal's headers are often shared with the host, so an output is plain C++ where it is not compiled as Metal. */
static const clrs_definition metal_spellings[] = {
    {"OPENING", "#ifdef __METAL_VERSION__\n"
                "#include <metal_stdlib>\n"
                "#define $_THREAD thread\n"
                "#else\n"
                "$HEADERS\n"
                "#define $_THREAD\n"
                "#endif\n"},
    {"CLOSING", "#undef $_THREAD\n"},
    {"INLINE", "static inline __attribute__((always_inline, unused))"},
    {"INARRAY", "$_THREAD const $1 $2[$N]"},
    {"INOUTARRAY", "$_THREAD $1 $2[$N]"},
    {"FMIN", "metal::fmin($1, $2)"},
    {"FMAX", "metal::fmax($1, $2)"},
    {"FMINWHERE", "#ifdef __METAL_VERSION__"},
    {"RETURNAS", "$1 clrs_y;\n"
                 "#ifdef __METAL_VERSION__\n"
                 "    clrs_y = as_type<$1>($2);\n"
                 "#else\n"
                 "    memcpy(&clrs_y, &$2, sizeof clrs_y);\n"
                 "#endif\n"
                 "    return clrs_y;"},
    {0},
};

const clrs_language clrs_metal = {
    .option = "metal",
    .title = "Metal",
    .spellings = {hosted_spellings, metal_spellings},
    .types = {[I8] = {"int8_t", "char$1"},
              [U8] = {"uint8_t", "uchar$1"},
              [I16] = {"int16_t", "short$1"},
              [U16] = {"uint16_t", "ushort$1"},
              [I32] = {"int32_t", "int$1"},
              [U32] = {"uint32_t", "uint$1"},
              [I64] = {"int64_t", "long$1"},
              [U64] = {"uint64_t", "ulong$1"},
              [F16] = {"uint16_t", "ushort$1"},
              [BF16] = {"uint16_t", "ushort$1"},
              [F32] = {"float", "float$1"}},
    .lacks_types = "it has no doubles",
    .widest_vector = 4,
    .other_types = {clrs_c_types, " uchar ushort uint ulong half half# bool# half#x# float#x# packed_float#"
                                  " packed_half# packed_int# packed_uint# "},
    .reserved = {c_words, cpp_words, " constant device fragment half kernel thread threadgroup vertex "},
    .declared = {clrs_c_macros, clrs_math_macros, " as_type metal std "},
    .has_c_types = true,
};
