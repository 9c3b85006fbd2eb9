/* The instruction sets that the built-in device's kernels can be compiled for. */
#pragma once

#include <stdbool.h>

/* Of those that one CPU runs, the later is the faster. compile_kernels.py has the compiler's options for each. */
typedef enum clrs_instruction_set {
    CLRS_SSE4_2, /* x86-64-v2 */
    CLRS_AVX2,   /* x86-64-v3 */
    CLRS_AVX512, /* x86-64-v4 */
    CLRS_NEON,
    CLRS_INSTRUCTION_SETS,
} clrs_instruction_set;

const char *clrs_instruction_set_name(clrs_instruction_set set);

/* CLRS_INSTRUCTION_SETS if none has this name. */
clrs_instruction_set clrs_instruction_set_named(const char *name);

unsigned clrs_vector_bytes(clrs_instruction_set set);

/* Whether this CPU has the instructions, and the system saves their registers. */
bool clrs_cpu_runs(clrs_instruction_set set);
