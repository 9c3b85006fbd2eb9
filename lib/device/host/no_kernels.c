/* In place of the table that compile_kernels.py writes, where the built-in device is left out. */
#include "lib/device/host/compiled.h"

const clrs_compiled_set clrs_compiled_sets[CLRS_INSTRUCTION_SETS] = {{NULL, 0}};
