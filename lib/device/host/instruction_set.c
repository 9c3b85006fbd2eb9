#include "lib/device/host/instruction_set.h"

#include <string.h>

static const struct {
    const char *name;
    unsigned vector_bytes;
} sets[CLRS_INSTRUCTION_SETS] = {
    [CLRS_SSE4_2] = {"sse4.2", 16},
    [CLRS_AVX2] = {"avx2", 32},
    [CLRS_AVX512] = {"avx512", 64},
    [CLRS_NEON] = {"neon", 16},
};

const char *clrs_instruction_set_name(clrs_instruction_set set)
{
    return sets[set].name;
}

clrs_instruction_set clrs_instruction_set_named(const char *name)
{
    clrs_instruction_set set = 0;
    while (set < CLRS_INSTRUCTION_SETS && strcmp(sets[set].name, name) != 0)
        set++;
    return set;
}

unsigned clrs_vector_bytes(clrs_instruction_set set)
{
    return sets[set].vector_bytes;
}

#if defined(__x86_64__)
#include <cpuid.h>

typedef struct cpuid_leaf {
    unsigned eax, ebx, ecx, edx;
} cpuid_leaf;

/* All zeros if the CPU has no such leaf. */
static cpuid_leaf read_leaf(unsigned number)
{
    cpuid_leaf leaf = {0};
    __get_cpuid_count(number, 0, &leaf.eax, &leaf.ebx, &leaf.ecx, &leaf.edx);
    return leaf;
}

static unsigned saved_registers(void)
{
    unsigned low = 0, high = 0;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}

static bool has_all(unsigned bits, unsigned wanted)
{
    return (bits & wanted) == wanted;
}

/* __builtin_cpu_supports would need a run-time library that not every toolchain links, and clang's knows no LZCNT. */
bool clrs_cpu_runs(clrs_instruction_set set)
{
    enum { YMM_STATE = 0x06, ZMM_STATE = 0xE6 };
    const unsigned basic = read_leaf(1).ecx;
    if (set == CLRS_NEON || !has_all(basic, bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT))
        return false;
    if (set == CLRS_SSE4_2)
        return true;

    const unsigned extended = read_leaf(7).ebx;
    if (!has_all(basic, bit_OSXSAVE | bit_AVX | bit_FMA | bit_F16C | bit_MOVBE) ||
        !has_all(extended, bit_AVX2 | bit_BMI | bit_BMI2) || !has_all(read_leaf(0x80000001).ecx, bit_LZCNT) ||
        !has_all(saved_registers(), YMM_STATE))
        return false;
    return set == CLRS_AVX2 ||
           (has_all(extended, bit_AVX512F | bit_AVX512BW | bit_AVX512CD | bit_AVX512DQ | (unsigned)bit_AVX512VL) &&
            has_all(saved_registers(), ZMM_STATE));
}
#elif defined(__aarch64__)
bool clrs_cpu_runs(clrs_instruction_set set)
{
    return set == CLRS_NEON;
}
#else
bool clrs_cpu_runs(clrs_instruction_set set)
{
    (void)set;
    return false;
}
#endif
