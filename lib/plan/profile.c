#include "lib/plan/profile.h"

#include <stdint.h>
#include <string.h>

#include "lib/base/arithmetic.h"

/* What a vendor's GPUs can afford, as far as their compilers' reports show: see docs/drivers.md. */
typedef struct gpu_budget {
    uint32_t vendor_id;
    unsigned register_bytes;
    size_t local_bytes; /* beyond which too few work-groups fit a compute unit */
} gpu_budget;

static const gpu_budget gpu_budgets[] = {
    {CLRS_VENDOR_NVIDIA, 512, SIZE_MAX},
    {CLRS_VENDOR_AMD, 448, 32 << 10},
    {CLRS_VENDOR_INTEL, 256, 32 << 10},
};

/* For Apple's, Arm's, Qualcomm's and any other. */
static const gpu_budget unknown_gpu = {0, 256, 32 << 10};

/* For a CPU that gets a GPU's kernels. Mesa makes a loop of each access to memory there, and takes a minute to build a
 * kernel that holds 32 keys with values. */
static const gpu_budget posing_cpu = {0, 128, 32 << 10};

static const gpu_budget *budget_of(const clrs_device_facts *device, clrs_target target)
{
    if (device->is_cpu && target == CLRS_GPU)
        return &posing_cpu;
    for (size_t i = 0; i < sizeof gpu_budgets / sizeof *gpu_budgets; i++)
        if (gpu_budgets[i].vendor_id == device->vendor_id)
            return &gpu_budgets[i];
    return &unknown_gpu;
}

static clrs_target target_of(const clrs_device_facts *device)
{
    /* Mesa runs a CPU as it would a GPU: it splits vectors into scalars, and fills SIMD lanes with work-items. */
    return device->is_cpu && strcmp(device->platform_name, "rusticl") != 0 ? CLRS_CPU : CLRS_GPU;
}

clrs_profile clrs_profile_of(const clrs_device_facts *device)
{
    const clrs_target target = target_of(device);
    const gpu_budget *const budget = budget_of(device, target);
    const size_t local_bytes = (size_t)(device->local_bytes < SIZE_MAX ? device->local_bytes : SIZE_MAX);
    /* A driver may put variables of its own in local memory. NVIDIA's need less than the planners' own margins. */
    const size_t reserve = device->vendor_id == CLRS_VENDOR_NVIDIA ? 0 : local_bytes / 32;
    /* PoCL's CUDA back end reports a compute capability too, but cannot compile `asm`. */
    const bool has_ptx = device->compute_capability >= 7 && strcmp(device->platform_name, "NVIDIA CUDA") == 0;
    return (clrs_profile){
        .target = target,
        .compute_units = device->compute_units,
        .vector_bytes = device->int_lanes >= 16  ? 64
                        : device->int_lanes >= 8 ? 32
                                                 : 16,
        .register_bytes = budget->register_bytes,
        .max_group = device->max_group,
        .local_bytes = target == CLRS_GPU ? clrs_smaller(local_bytes - reserve, budget->local_bytes) : local_bytes,
        .parameter_bytes = device->parameter_bytes,
        .buffer_bytes = device->buffer_bytes,
        .has_local_memory = device->has_local_memory,
        .small_job_keys = CLRS_SMALL_JOB_KEYS,
        .has_int64 = device->has_int64,
        .has_doubles = device->has_doubles,
        .compares_pairs = (has_ptx && device->compute_capability >= 9) || device->vendor_id == CLRS_VENDOR_AMD,
        .groups_can_wait = has_ptx, /* OpenCL 1.2 has no fence for the whole device, and PTX has */
        .ptx_capability = has_ptx ? device->compute_capability : 0,
    };
}

size_t clrs_cpu_groups(const clrs_profile *profile, size_t keys, unsigned each_core)
{
    enum { KEYS_WORTH_A_THREAD = 1 << 14 };
    const size_t most = (size_t)profile->compute_units * each_core;
    /* Under a driver the number does not follow the job, because PoCL 3.1 can abort if a wider grid of a kernel starts
     * while two narrower ones run. */
    if (!profile->has_catalog)
        return most;
    return profile->compute_units == 1 ? 1 : clrs_smaller(clrs_larger(keys / KEYS_WORTH_A_THREAD, 1), most);
}

unsigned clrs_index_size(const clrs_profile *profile)
{
    /* The full profile promises this much. With 64-bit numbers, the arguments would not fit the embedded one's 256. */
    enum { ROOMY_PARAMETERS = 1024 };
    const bool can_be_wide = profile->has_int64 && profile->parameter_bytes >= ROOMY_PARAMETERS;
    return can_be_wide && profile->buffer_bytes > CLRS_NARROW_BUFFER ? 8 : 4;
}
