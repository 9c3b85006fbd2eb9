/* What an OpenCL driver would give the CPU's kernels: types, built-in functions, and a work-group's place and memory.
 * With this before it, clang compiles a kernel as an ordinary function. compile_kernels.py adds the as_ and convert_
 * macros, and the function that C calls. A kernel that needs another built-in fails to compile until it is added here.
 */
#define kernel
#define reqd_work_group_size(x, y, z)

/* A fused multiply-add rounds otherwise, and not every instruction set has one. */
#pragma OPENCL FP_CONTRACT OFF

/* ---- Types ---- */

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef ulong size_t;

#define INT_MAX 0x7FFFFFFF
#define UINT_MAX 0xFFFFFFFFu

#define EACH_VECTOR(define, ...)                                                                                       \
    define(2, __VA_ARGS__) define(4, __VA_ARGS__) define(8, __VA_ARGS__) define(16, __VA_ARGS__)
#define EACH_WIDTH(define, ...) define(, __VA_ARGS__) EACH_VECTOR(define, __VA_ARGS__)

#define VECTOR_TYPE(n, T) typedef T T##n __attribute__((ext_vector_type(n)));
#define VECTOR_TYPES(T) EACH_VECTOR(VECTOR_TYPE, T) EACH_VECTOR(VECTOR_TYPE, u##T)
VECTOR_TYPES(char)
VECTOR_TYPES(short)
VECTOR_TYPES(int)
VECTOR_TYPES(long)
EACH_VECTOR(VECTOR_TYPE, float)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
EACH_VECTOR(VECTOR_TYPE, double)

/* ---- The work-group, which work_group.c describes ---- */

__attribute__((const)) size_t clrs_group_id(void);
__attribute__((const)) size_t clrs_group_count(void);
__attribute__((malloc, assume_aligned(64))) local void *clrs_take_local_memory(size_t bytes);
bool clrs_is_stopping(void);

#define get_local_id(dimension) ((size_t)0)
#define get_group_id(dimension) ((dimension) == 0 ? clrs_group_id() : 0)
#define get_num_groups(dimension) ((dimension) == 0 ? clrs_group_count() : 1)
#define IS_STOPPING() clrs_is_stopping()
#define LOCAL_ARRAY(type, name, count)                                                                                 \
    _Static_assert(sizeof(type) * (count) <= LOCAL_MEMORY_BYTES, "the array fits local memory");                       \
    local type *const name = clrs_take_local_memory(sizeof(type) * (count))

/* Groups of one launch share only counters, and the pool orders one launch before the next. */
#define atomic_add(pointer, number) __atomic_fetch_add(pointer, number, __ATOMIC_RELAXED)
#define atomic_inc(pointer) atomic_add(pointer, 1)

/* All the variants are linked into one library, so whatever follows is private to its own. */
#pragma clang attribute push(__attribute__((internal_linkage)), apply_to = any(function, variable(is_global)))

/* ---- Integers ---- */

#define BUILT_IN static inline __attribute__((overloadable, always_inline))

/* clang-format off */
#define ANY_INTEGER(n, T)                                                                                              \
    BUILT_IN T##n min(T##n a, T##n b) { return __builtin_elementwise_min(a, b); }                                      \
    BUILT_IN T##n max(T##n a, T##n b) { return __builtin_elementwise_max(a, b); }                                      \
    BUILT_IN T##n hadd(T##n a, T##n b) { return (a & b) + ((a ^ b) >> (T)1); }

#define INTEGER_PAIR(n, T)                                                                                             \
    ANY_INTEGER(n, T)                                                                                                  \
    ANY_INTEGER(n, u##T)                                                                                               \
    BUILT_IN u##T##n abs(T##n a) { return a < (T)0 ? (u##T)0 - as_u##T##n(a) : as_u##T##n(a); }                        \
    BUILT_IN u##T##n sub_sat(u##T##n a, u##T##n b) { return max(a, b) - b; }

/* On x86 a reduction becomes one instruction that gathers the signs. On Arm, clang 14 would gather them one by one. */
#ifdef __aarch64__
#define TESTS_OF_SIGNS(n, T)                                                                                           \
    BUILT_IN int any(T##n a) { return any((__typeof__(a.lo))(a.lo | a.hi)); }                                          \
    BUILT_IN int all(T##n a) { return all((__typeof__(a.lo))(a.lo & a.hi)); }
#else
#define TESTS_OF_SIGNS(n, T)                                                                                           \
    BUILT_IN int any(T##n a) { return __builtin_reduce_min(a >> (T)(8 * sizeof(T) - 1)) != 0; }                        \
    BUILT_IN int all(T##n a) { return __builtin_reduce_max(a >> (T)(8 * sizeof(T) - 1)) != 0; }
#endif

#define INTEGERS(T)                                                                                                    \
    EACH_WIDTH(INTEGER_PAIR, T)                                                                                        \
    BUILT_IN int any(T a) { return a < 0; }                                                                            \
    BUILT_IN int all(T a) { return a < 0; }                                                                            \
    EACH_VECTOR(TESTS_OF_SIGNS, T)

INTEGERS(char)
INTEGERS(short)
INTEGERS(int)
INTEGERS(long)

BUILT_IN ushort clz(ushort a) { return a ? __builtin_clzs(a) : 16; }
BUILT_IN uint clz(uint a) { return a ? __builtin_clz(a) : 32; }
BUILT_IN ulong clz(ulong a) { return a ? __builtin_clzl(a) : 64; }
BUILT_IN uint popcount(uint a) { return __builtin_popcount(a); }
BUILT_IN ulong popcount(ulong a) { return __builtin_popcountl(a); }
BUILT_IN ulong mul_hi(ulong a, ulong b) { return (unsigned __int128)a * b >> 64; }

#define LANE_BY_LANE(n, T, result)                                                                                     \
    T##n all_lanes;                                                                                                    \
    _Pragma("unroll") for (int i = 0; i < n; i++) all_lanes[i] = result;                                               \
    return all_lanes;

#define BY_LANES(n, unused)                                                                                            \
    BUILT_IN ushort##n clz(ushort##n a) { LANE_BY_LANE(n, ushort, clz(a[i])) }                                         \
    BUILT_IN uint##n clz(uint##n a) { LANE_BY_LANE(n, uint, clz(a[i])) }                                               \
    BUILT_IN ulong##n clz(ulong##n a) { LANE_BY_LANE(n, ulong, clz(a[i])) }                                            \
    BUILT_IN ulong##n mul_hi(ulong##n a, ulong##n b) { LANE_BY_LANE(n, ulong, mul_hi(a[i], b[i])) }
EACH_VECTOR(BY_LANES, )

#define WIDENING(n, unused)                                                                                            \
    BUILT_IN uint##n mul_hi(uint##n a, uint##n b)                                                                      \
    {                                                                                                                  \
        return convert_uint##n(convert_ulong##n(a) * convert_ulong##n(b) >> 32);                                       \
    }                                                                                                                  \
    BUILT_IN ulong##n upsample(uint##n high, uint##n low)                                                              \
    {                                                                                                                  \
        return convert_ulong##n(high) << 32 | convert_ulong##n(low);                                                   \
    }                                                                                                                  \
    BUILT_IN long##n upsample(int##n high, uint##n low) { return as_long##n(upsample(as_uint##n(high), low)); }
EACH_WIDTH(WIDENING, )

/* ---- Floats. None of these calls the C library. ---- */

#define ANY_FLOAT(n, T) BUILT_IN T##n fabs(T##n a) { return __builtin_elementwise_abs(a); }
EACH_WIDTH(ANY_FLOAT, float)
EACH_WIDTH(ANY_FLOAT, double)

#define ROOTS(n, unused)                                                                                               \
    BUILT_IN float##n sqrt(float##n a) { LANE_BY_LANE(n, float, __builtin_sqrtf(a[i])) }                               \
    BUILT_IN double##n sqrt(double##n a) { LANE_BY_LANE(n, double, __builtin_sqrt(a[i])) }
EACH_VECTOR(ROOTS, )
BUILT_IN float native_sqrt(float a) { return __builtin_sqrtf(a); }

#define FMIN(n, unused) BUILT_IN float##n fmin(float##n a, float##n b) { return (b < a) | (a != a) ? b : a; }
EACH_WIDTH(FMIN, )

#if defined(__FMA__) || defined(__aarch64__)
BUILT_IN float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
#define FMA(n, unused)                                                                                                 \
    BUILT_IN float##n fma(float##n a, float##n b, float##n c) { LANE_BY_LANE(n, float, fma(a[i], b[i], c[i])) }
EACH_VECTOR(FMA, )
#else
/* The product is exact as a double. Rounding the sum to a double and again to a float could differ from rounding it
 * once, so an inexact sum first moves to whichever of its two neighbours is odd, which no float's midpoint is. */
#define FMA(n, unused)                                                                                                 \
    BUILT_IN float##n fma(float##n a, float##n b, float##n c)                                                          \
    {                                                                                                                  \
        const double##n product = convert_double##n(a) * convert_double##n(b), addend = convert_double##n(c);          \
        const double##n sum = product + addend, added = sum - product;                                                 \
        const double##n error = (product - (sum - added)) + (addend - added);                                          \
        const long##n bits = as_long##n(sum), towards_zero = bits + ((bits ^ as_long##n(error)) >> 63);                \
        return convert_float##n(as_double##n((error < 0.0) | (error > 0.0) ? towards_zero | 1L : bits));               \
    }
EACH_WIDTH(FMA, )
#endif
/* clang-format on */
