/* A device's profile: all that planners know of it. Tests change a handle's profile to run any device's plans on the
 * one at hand. */
#pragma once

#include <stdbool.h>

#include "clrs_core.h"

/* Where no buffer can have more bytes than this, kernels index with 32 bits. */
#define CLRS_NARROW_BUFFER ((size_t)1 << 31)

/* A build takes up to a second, in which a kernel for any length could have sorted many small jobs. So a job with fewer
 * keys than the first of these gets a program of its own only when such jobs add up to the second times as many. */
enum { CLRS_SMALL_JOB_KEYS = 1 << 20, CLRS_SMALL_JOBS_IN_A_BUILD = 64 };

/* How kernels spread their work over the device. */
typedef enum clrs_target {
    CLRS_GPU, /* for GPUs: many scalar work-items, which cooperate through local memory */
    CLRS_CPU, /* for CPUs: one work-item in a group, which fills the lanes of its vectors */
} clrs_target;

typedef struct clrs_profile {
    clrs_target target;
    unsigned compute_units;
    unsigned vector_bytes;   /* CPU: of a SIMD register, 16, 32 or 64 */
    unsigned register_bytes; /* GPU: of the keys and positions that a work-item can hold without spilling */
    size_t max_group;        /* work-items in a one-dimensional work-group */
    size_t local_bytes;      /* that one work-group should take at most, which may be less than it could */
    size_t parameter_bytes;  /* in all the arguments of one kernel */
    uint64_t buffer_bytes;   /* in the largest buffer that kernels may be given */
    bool has_local_memory;   /* false where it is only global memory, so that passing through it gains nothing */
    bool groups_can_wait;    /* a work-group may wait for one that started before it, and then read what that wrote */
    bool has_int64;
    bool has_doubles;
    bool compares_pairs;     /* GPU: one instruction gives the minima of two pairs of 16-bit integers */
    unsigned ptx_capability; /* the major compute capability, from 7 on, if NVIDIA's own compiler takes PTX; else 0 */

    size_t small_job_keys; /* CLRS_SMALL_JOB_KEYS, or 0 to give every job its own programs */
    /* Set while a small job is planned. Then planners choose kernels that take their lengths and ranks as arguments, so
     * that lengths 1 to 300 of one operation and type need a dozen programs at most. */
    bool shares_programs;
    /* The device has no compiler, only the variants of catalog.h. With `shares_programs`, every plan keeps to those. */
    bool has_catalog;
} clrs_profile;

/* What a driver says of a device. */
typedef struct clrs_device_facts {
    bool is_cpu;
    uint32_t vendor_id;
    const char *platform_name;   /* which tells whose compiler builds the kernels */
    uint32_t compute_capability; /* the major one, of an NVIDIA GPU; else 0 */
    uint32_t compute_units;
    uint32_t int_lanes; /* 32-bit integers in a SIMD register */
    size_t max_group;
    uint64_t local_bytes;
    bool has_local_memory;
    size_t parameter_bytes;
    uint64_t buffer_bytes;
    bool has_int64;
    bool has_doubles;
} clrs_device_facts;

/* PCI's numbers, which CL_DEVICE_VENDOR_ID gives under any driver. */
enum { CLRS_VENDOR_AMD = 0x1002, CLRS_VENDOR_NVIDIA = 0x10DE, CLRS_VENDOR_INTEL = 0x8086 };

clrs_profile clrs_profile_of(const clrs_device_facts *device);

/* The work-groups of a CPU's launch on about so many keys: up to `each_core` for every core. */
size_t clrs_cpu_groups(const clrs_profile *profile, size_t keys, unsigned each_core);

/* The bytes in a kernel's indices, and in each of the numbers that it is passed: 4 or 8. */
unsigned clrs_index_size(const clrs_profile *profile);
