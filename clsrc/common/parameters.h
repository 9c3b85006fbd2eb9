/* For both C and OpenCL C: how a kernel's parameters are declared once for both.
 *
 * A kernel takes some buffers and then one struct of numbers. Its family's header lists the buffers in a macro, as
 * `BUFFER(name) BUFFER(name) ...`. That gives the kernel its parameters and the host a struct with the same names. The
 * struct of numbers holds only number_t, so that its layout is the same for every compiler. */
#pragma once

#ifdef __OPENCL_C_VERSION__
#if INDEX_SIZE == 8
typedef ulong number_t;
#else
typedef uint number_t;
#endif
#define BUFFER(name) global uchar *name,
#else
#include <lib/job/operand.h>
typedef uint64_t number_t;
#define BUFFER(name) clrs_memory name;
#endif
