/* What every kernel uses. The constants of constants.inc, and those of the kernel's family, are defined before this. */
#pragma once

#include "clsrc/common/choices.h"

/* Plain conditions on constants leave code unused, and some drivers print warnings whatever the build's options are.
 * The tests define SHOWS_WARNINGS. */
#if defined(__clang__) && !defined(SHOWS_WARNINGS)
#pragma clang diagnostic ignored "-Weverything"
#endif

/* A GPU's kernels are also compiled as CUDA C++, for which cuda.cuh has defined these. */
#ifndef __CUDACC_RTC__
#define IS_CUDA 0
#define INLINE static inline __attribute__((always_inline))

/* Declares a variable in local memory. `local` alone is only for what a pointer points to. */
#define LOCAL_VARIABLE local

/* MAKE(uint2)(a, b) is a vector of those components, and MAKE(uint2)(a) has `a` in each. */
#define MAKE(type) (type)
#define SWIZZLE(vector, components) (vector).components

/* Compilers make better code for a known size of group. PoCL learns it at the launch anyway, and if it is told here,
 * version 3.1 aborts when the binary is fetched during a launch. */
#ifdef POCL_DEVICE_ADDRESS_BITS
#define KERNEL_OF_GROUP kernel void
#else
#define KERNEL_OF_GROUP kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
#endif

/* The same for a kernel to which CUDA's compiler would give more `registers` than this, and so fewer work-groups at a
 * time than it needs. 0 leaves it to the compiler, as OpenCL always does. */
#define KERNEL_WITHIN(registers) KERNEL_OF_GROUP
#endif

/* In such a loop, never both set a struct's fields and copy it whole, as a function does that returns one. Once the
 * loop is straight code, Rusticl 25.0 overlooks the copies, and keeps only the last iteration's writes. */
#define UNROLLED _Pragma("unroll")
#if IS_CUDA
#define ROLLED _Pragma("unroll 1")
#else
#define ROLLED _Pragma("nounroll")
#endif

/* For a CPU's loop that counts into a histogram. Clang 14 can make it AVX-512's gathers and scatters, and lose counts.
 */
#define SCALAR_LOOP _Pragma("clang loop vectorize(disable)")

#define PASTE_(left, right) left##right
#define PASTE(left, right) PASTE_(left, right)

/* OpenCL C 1.2 has no _Static_assert. `claim` is a name that says what is asserted. */
#define STATIC_ASSERT(claim, condition) typedef char claim[(condition) ? 1 : -1]

#define ITEM_ID ((uint)get_local_id(0))

/* How a CPU's kernel declares local memory. The built-in device has its own way, in lib/device/host/builtins.cl. */
#ifndef LOCAL_ARRAY
#define LOCAL_ARRAY(type, name, count) local type name[count] __attribute__((aligned(64)))
#endif

/* A 1 that no compiler can see through, since it does not know that launches have one dimension. */
#define OPAQUE_ONE ((uint)get_num_groups(1))

/* For a constant that is chosen against a byte, which C widens first. Rusticl 25.0 narrows that choice to 8 bits again
 * but the constant to 16, and then crashes. So it is kept from seeing a constant. */
#if TARGET == TARGET_GPU
#define HIDDEN_IF_BYTE(constant) (sizeof(constant) == 1 ? (constant) + (int)(OPAQUE_ONE - 1) : (constant))
#else
#define HIDDEN_IF_BYTE(constant) (constant)
#endif

/* The fence is global too, because in place one work-item writes what another has read.
 *
 * A GPU's kernels keep their barriers even in a group of one, since they also keep the compiler from reordering
 * accesses to local memory that is written as one type and read as another. A CPU's never do that without
 * `may_alias`, and PoCL 5.0's compiler crashes on their barriers. */
#if TARGET == TARGET_CPU && GROUP == 1
#define SYNC() (void)0
#else
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif

/* Ends a branch that holds barriers, which a work-group takes or skips as one. Otherwise a test that follows the last
 * barrier can jump straight to where the branches meet, and PoCL 3.1 then sends all work-items the way of the first. */
#ifdef POCL_DEVICE_ADDRESS_BITS
#define END_SYNCED_BRANCH() SYNC()
#else
#define END_SYNCED_BRANCH() (void)0
#endif

/* The names of the integer types of `size` bytes. */
#define SIGNED(size) PASTE(SIGNED_, size)
#define UNSIGNED(size) PASTE(u, SIGNED(size))
#define SIGNED_1 char
#define SIGNED_2 short
#define SIGNED_4 int
#define SIGNED_8 long

/* A vector of LANES scalars. With one lane, the scalar itself. */
#if LANES == 1
#define VECTOR(scalar) scalar
#define FIRST_LANE(vector) (vector)
#else
#define VECTOR(scalar) PASTE(scalar, LANES)
#define FIRST_LANE(vector) (vector).s0
#endif

/* OpenCL C's vectors end at 16 lanes, where bytes fill only part of a register. Clang has longer ones, with all the
 * operators but no built-in function. Under any other compiler, a kernel that asks for those gets 16 lanes. */
#if LANES > 16 && !defined(__clang__)
#undef LANES
#define LANES 16
#endif
#if LANES > 16
typedef char VECTOR(char) __attribute__((ext_vector_type(LANES)));
typedef uchar VECTOR(uchar) __attribute__((ext_vector_type(LANES)));
typedef int VECTOR(int) __attribute__((ext_vector_type(LANES)));
#define AS(scalar, vector) __builtin_astype(vector, VECTOR(scalar))
#define CONVERT(scalar, vector) __builtin_convertvector(vector, VECTOR(scalar))
#else
#define AS(scalar, vector) PASTE(as_, VECTOR(scalar))(vector)
#define CONVERT(scalar, vector) PASTE(convert_, VECTOR(scalar))(vector)
#endif

/* An index into a buffer, and the difference of two. Negative strides work by wrapping round. */
typedef UNSIGNED(INDEX_SIZE) index_t;
typedef SIGNED(INDEX_SIZE) distance_t;

INLINE index_t divide_up(index_t dividend, index_t divisor)
{
    return (dividend + divisor - 1) / divisor;
}

/* A work-group's part of some numbered things: those in [from, to). */
typedef struct {
    index_t from, to;
} share;

/* This work-group's share, where `total` things are dealt evenly among all the groups. */
INLINE share share_of(index_t total)
{
    const index_t each = divide_up(total, get_num_groups(0));
    const index_t from = min(each * (index_t)get_group_id(0), total);
    const share mine = {from, min(from + each, total)};
    return mine;
}
