/* What compilers and standard headers declare, so that an output cannot take the name. */
#include "gen/emit/languages/languages.h"

const char clrs_c_types[] = " bool char double float int long short signed unsigned void char#_t wchar_t size_t"
                            " ptrdiff_t locale_t int#_t uint#_t int_fast#_t uint_fast#_t int_least#_t uint_least#_t"
                            " intmax_t uintmax_t intptr_t uintptr_t ";

const char clrs_c_macros[] =
    " NULL linux unix i386 INT#_C UINT#_C INTMAX_C UINTMAX_C INT*_MIN INT*_MAX UINT*_MAX INT*_WIDTH UINT*_WIDTH"
    " PTRDIFF_MIN PTRDIFF_MAX PTRDIFF_WIDTH SIG_ATOMIC_* SIZE_MAX SIZE_WIDTH WCHAR_MIN WCHAR_MAX WCHAR_WIDTH WINT_* ";

const char clrs_string_functions[] =
    " bcmp bcopy bzero explicit_bzero ffs ffsl ffsll index memccpy memchr memcmp memcpy memmove memset rindex stpcpy"
    " stpncpy strcasecmp strcat strchr strcmp strcoll strcpy strcspn strdup strerror strerror_r strlcat strlcpy strlen"
    " strncasecmp strncat strncmp strncpy strndup strnlen strpbrk strrchr strsep strsignal strspn strstr strtok"
    " strtok_r strxfrm str*_l ";

const char clrs_math_macros[] =
    " CHAR_BIT CHAR_MIN CHAR_MAX SCHAR_MIN SCHAR_MAX UCHAR_MAX SHRT_MIN SHRT_MAX USHRT_MAX INT_MIN INT_MAX UINT_MAX"
    " LONG_MIN LONG_MAX ULONG_MAX LLONG_MIN LLONG_MAX ULLONG_MAX FLT_* DBL_* FP_* HUGE_VAL* INFINITY MAXFLOAT NAN"
    " HALF_DIG HALF_EPSILON HALF_MANT_DIG HALF_MAX* HALF_MIN* HALF_RADIX M_E M_E_* M_LN#* M_LOG#E* M_PI M_PI_* M_#_PI*"
    " M_#_SQRTPI* M_SQRT#* ";

const char clrs_opencl_names[] =
    " CL_VERSION_* CLK_* cl_amd_* cl_arm_* cl_clang_* cl_ext_* cl_intel_* cl_khr_* cl_nv_* cles_khr_*"
    " kernel_exec vec_step printf as_char* as_uchar* as_short* as_ushort* as_int*"
    " as_uint* as_long* as_ulong* as_half* as_float* as_double* as_size_t as_ptrdiff_t convert_char* convert_uchar*"
    " convert_short* convert_ushort* convert_int* convert_uint* convert_long* convert_ulong* convert_half*"
    " convert_float* convert_double* vload# vstore# vload_half* vloada_half* vstore_half* vstorea_half* read_image*"
    " write_image* get_image_* get_global_id get_global_offset get_global_size get_group_id get_local_id"
    " get_local_size get_num_groups get_work_dim barrier mem_fence read_mem_fence write_mem_fence"
    " async_work_group_* wait_group_events prefetch atom_* atomic_add atomic_and atomic_cmpxchg atomic_dec atomic_inc"
    " atomic_max atomic_min atomic_or atomic_sub atomic_xchg atomic_xor abs abs_diff acos acosh acospi add_sat all any"
    " asin asinh asinpi atan atan2 atan2pi atanh atanpi bitselect cbrt ceil clamp clz copysign cos cosh cospi cross"
    " degrees distance dot erf erfc exp exp2 exp10 expm1 fabs fast_distance fast_length fast_normalize fdim floor fma"
    " fmax fmin fmod fract frexp hadd hypot ilogb isequal isfinite isgreater isgreaterequal isinf isless islessequal"
    " islessgreater isnan isnormal isnotequal isordered isunordered ldexp length lgamma lgamma_r log log2 log10 log1p"
    " logb mad mad24 mad_hi mad_sat max maxmag min minmag mix modf mul24 mul_hi nan nextafter normalize popcount pow"
    " pown powr radians remainder remquo rhadd rint rootn rotate round rsqrt select shuffle shuffle2 sign signbit sin"
    " sincos sinh sinpi smoothstep sqrt step sub_sat tan tanh tanpi tgamma trunc upsample half_cos half_divide"
    " half_exp half_exp# half_log half_log# half_powr half_recip half_rsqrt half_sin half_sqrt half_tan native_cos"
    " native_divide native_exp native_exp# native_log native_log# native_powr native_recip native_rsqrt native_sin"
    " native_sqrt native_tan ";

/* ES 3.00 forbids even an overload of a built-in function. */
const char clrs_glsl_names[] =
    " VULKAN abs acos acosh all any asin asinh atan atanh ceil clamp cos cosh cross dFdx dFdy degrees determinant"
    " distance dot equal exp exp2 faceforward floatBitsToInt floatBitsToUint floor fract fwidth greaterThan"
    " greaterThanEqual intBitsToFloat inverse inversesqrt isinf isnan length lessThan lessThanEqual log log2"
    " matrixCompMult max min mix mod modf normalize not notEqual outerProduct pack*#x# pow radians reflect refract"
    " round roundEven sign sin sinh smoothstep sqrt step tan tanh texelFetch texelFetchOffset texture textureGrad*"
    " textureLod* textureOffset textureProj* textureSize transpose trunc uintBitsToFloat unpack*#x# atomic_uint"
    " sampler samplerShadow *sampler#D* *samplerCube* *samplerBuffer *image#D* *imageCube* *imageBuffer fvec# hvec# ";
