/* OpenCL C in CUDA C++, as far as the GPU's kernels use it. It goes before a kernel that NVRTC compiles, as
 * C++20, and needs no header. What the two languages spell too differently for this file to
 * hide is a macro of base.cl: INLINE, KERNEL_OF_GROUP, KERNEL_WITHIN, LOCAL_VARIABLE, MAKE and SWIZZLE.
 *
 * One difference stays: OpenCL C takes a shift's count modulo the width, and C++ leaves a greater one undefined. */

/* The headers that C includes too tell a kernel by this. */
#define __OPENCL_C_VERSION__ 120
#define __ENDIAN_LITTLE__ 1

/* The compiler finds out for itself which memory a pointer is to. CUDA's macro __global__ expands to the word `global`,
 * so the attribute of that name takes its place. */
#undef __global__
#define global
#define local
#define restrict __restrict__

#define IS_CUDA 1
#define INLINE static __device__ __forceinline__
#define KERNEL_OF_GROUP extern "C" __attribute__((__global__)) void __launch_bounds__(GROUP)
#define KERNEL_WITHIN(registers)                                                                                       \
    extern "C" __attribute__((__global__)) void __launch_bounds__(GROUP, GROUPS_WITHIN(registers))
#define LOCAL_VARIABLE __shared__
#define MAKE(type) type::of
#define SWIZZLE(vector, components) (vector).components()

/* Each quarter of a multiprocessor has 512 registers for each lane of its warps. */
#define GROUPS_WITHIN(registers) ((registers) ? 4 * (512 / ((registers) + !(registers))) / ((GROUP + 31) / 32) : 0)

#define __asm__ asm
#ifndef __COUNTER__
#define __COUNTER__ __LINE__
#endif

/* A comma that is meant to build a vector, and does not, is "an expression that has no effect". */
#pragma nv_diag_error 174

/* ---- Types ---- */

typedef unsigned char uchar, uchar_;
typedef unsigned short ushort;
typedef unsigned uint;
typedef unsigned long long ulong_;

/* `char` has no sign on Arm, and `long` has 32 bits on Windows. Kernels paste these names into others. */
typedef signed char char_;
typedef long long long_;
#define char char_
#define long long_
#define ulong ulong_

#define INT_MAX 0x7FFFFFFF
#define UINT_MAX 0xFFFFFFFFU

/* Vectors have no constructors, so `(uint4)(a, b, c, d)`, which C++ would read as a cast of `d`, does not compile. */
template <class T> struct alignas(2 * sizeof(T)) vector2 {
    T s0, s1;

    INLINE vector2 of(T a, T b)
    {
        return {a, b};
    }
    INLINE vector2 of(T all)
    {
        return {all, all};
    }
    __device__ vector2 s10() const
    {
        return {s1, s0};
    }
};

template <class T> struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) vector4 {
    T s0, s1, s2, s3;

    INLINE vector4 of(T a, T b, T c, T d)
    {
        return {a, b, c, d};
    }
    INLINE vector4 of(vector2<T> low, vector2<T> high)
    {
        return {low.s0, low.s1, high.s0, high.s1};
    }
    INLINE vector4 of(T all)
    {
        return {all, all, all, all};
    }
    __device__ vector4 s3210() const
    {
        return {s3, s2, s1, s0};
    }
    __device__ vector2<T> lo() const
    {
        return {s0, s1};
    }
    __device__ vector2<T> hi() const
    {
        return {s2, s3};
    }
};

template <class To, class From> INLINE To reinterpret(From from)
{
    static_assert(sizeof(To) == sizeof(From), "as_ keeps the size");
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

// clang-format off
#define DEFINE_TYPE(T, T2, T4)                                                                                         \
    typedef vector2<T> T2;                                                                                             \
    typedef vector4<T> T4;                                                                                             \
    template <class F> INLINE T as_##T(F from) { return reinterpret<T>(from); }                                        \
    template <class F> INLINE T convert_##T(F from) { return (T)from; }                                                \
    template <class F> INLINE T2 convert_##T2(vector2<F> v) { return T2::of(v.s0, v.s1); }                             \
    template <class F> INLINE T4 convert_##T4(vector4<F> v) { return T4::of(v.s0, v.s1, v.s2, v.s3); }
DEFINE_TYPE(char_, char_2, char_4)
DEFINE_TYPE(uchar, uchar_2, uchar_4)
DEFINE_TYPE(short, short_2, short_4)
DEFINE_TYPE(ushort, ushort_2, ushort_4)
DEFINE_TYPE(int, int_2, int_4)
DEFINE_TYPE(uint, uint_2, uint_4)
DEFINE_TYPE(long_, long_2, long_4)
DEFINE_TYPE(ulong_, ulong_2, ulong_4)
DEFINE_TYPE(float, float_2, float_4)
DEFINE_TYPE(double, double_2, double_4)
// clang-format on

/* CUDA has other types of these names. */
#define uchar2 uchar_2
#define uchar4 uchar_4
#define short2 short_2
#define short4 short_4
#define ushort2 ushort_2
#define ushort4 ushort_4
#define int2 int_2
#define int4 int_4
#define uint2 uint_2
#define uint4 uint_4
#define ulong2 ulong_2
#define ulong4 ulong_4
#define as_short2 reinterpret<short_2>
#define as_ushort2 reinterpret<ushort_2>
#define as_uchar_ as_uchar
#define convert_uchar_ convert_uchar

/* ---- Work-items ---- */

/* Launch bounds do not tell the optimiser the range, as OpenCL's size of group does. __builtin_assume would, but it
 * counts as a store, and so keeps `restrict` inputs out of the read-only cache. */
INLINE size_t get_local_id(uint axis)
{
    return (GROUP & (GROUP - 1)) == 0 ? threadIdx.x % GROUP : umin(threadIdx.x, GROUP - 1);
}

#define get_group_id(axis) ((size_t)blockIdx.x)
#define get_num_groups(axis) ((size_t)((axis) == 0 ? gridDim.x : gridDim.y))
#define barrier(fences) __syncthreads()
#define mem_fence(fences) __threadfence()

// clang-format off
INLINE uint atomic_add(volatile uint *at, uint term) { return atomicAdd((uint *)at, term); }
INLINE uint atomic_inc(volatile uint *at) { return atomicAdd((uint *)at, 1U); }
INLINE uint atomic_or(volatile uint *at, uint bits) { return atomicOr((uint *)at, bits); }
INLINE uint atomic_min(volatile uint *at, uint other) { return atomicMin((uint *)at, other); }
INLINE uint atomic_max(volatile uint *at, uint other) { return atomicMax((uint *)at, other); }

/* ---- Arithmetic. As in OpenCL C, both arguments have one type. ---- */

#define min lesser_of
#define max greater_of
#define abs magnitude_of
template <class T> INLINE T min(T a, T b) { return b < a ? b : a; }
template <class T> INLINE T max(T a, T b) { return a < b ? b : a; }
template <class T> INLINE T clamp(T x, T least, T most) { return min(max(x, least), most); }
template <class T> INLINE T hadd(T a, T b) { return (a >> 1) + (b >> 1) + (a & b & 1); }
INLINE uint abs(int x) { return x < 0 ? 0 - (uint)x : x; }
INLINE ulong abs(long x) { return x < 0 ? 0 - (ulong)x : x; }
INLINE uint sub_sat(uint a, uint b) { return max(a, b) - b; }
INLINE ulong sub_sat(ulong a, ulong b) { return max(a, b) - b; }
INLINE uint clz(uint x) { return __clz(x); }
INLINE ulong clz(ulong x) { return __clzll(x); }
INLINE uint popcount(uint x) { return __popc(x); }
INLINE uint mul_hi(uint a, uint b) { return __umulhi(a, b); }
INLINE ulong mul_hi(ulong a, ulong b) { return __umul64hi(a, b); }
INLINE ulong upsample(uint high, uint low) { return (ulong)high << 32 | low; }
INLINE long upsample(int high, uint low) { return (long)upsample((uint)high, low); }

/* ---- The same for each component of a vector ---- */

#define FOR_VECTORS_TOO(name, f)                                                                                       \
    template <class T> INLINE vector2<T> name(vector2<T> a, vector2<T> b)                                              \
    { return vector2<T>::of(f(a.s0, b.s0), f(a.s1, b.s1)); }                                                           \
    template <class T> INLINE vector4<T> name(vector4<T> a, vector4<T> b)                                              \
    { return vector4<T>::of(f(a.s0, b.s0), f(a.s1, b.s1), f(a.s2, b.s2), f(a.s3, b.s3)); }
template <class T> INLINE T sum_of(T a, T b) { return a + b; }
FOR_VECTORS_TOO(min, min)
FOR_VECTORS_TOO(max, max)
FOR_VECTORS_TOO(sub_sat, sub_sat)
FOR_VECTORS_TOO(operator+, sum_of)
INLINE void operator+=(uint2 &a, uint2 b) { a = a + b; }
INLINE void operator+=(uint4 &a, uint4 b) { a = a + b; }

/* These need only their components' alignment. */
template <class T> INLINE vector2<T> vload2(size_t i, const T *from) { return {from[2 * i], from[2 * i + 1]}; }
template <class T> INLINE vector4<T> vload4(size_t i, const T *from)
{ return vector4<T>::of(vload2(2 * i, from), vload2(2 * i + 1, from)); }
template <class T> INLINE void vstore4(vector4<T> v, size_t i, T *to)
{ to[4 * i] = v.s0, to[4 * i + 1] = v.s1, to[4 * i + 2] = v.s2, to[4 * i + 3] = v.s3; }
// clang-format on
