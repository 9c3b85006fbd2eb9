/* A stand-in for the CUDA driver and for NVRTC, in one library that is named as the driver is. It has two GPUs whose
 * memory is the host's, and runs no kernel but the one that writes tables. It aborts on a call that a real driver would
 * refuse, or that would spoil a capture. One thread at a time may use it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { FAKE_DEVICES = 2 };

/* A stream is the address of one of these. */
typedef struct fake_stream {
    int device;
    bool is_captured;
} fake_stream;

/* The library exports one of these, as `fake`. */
typedef struct fake_cuda {
    /* Set by tests. */
    int driver_version, capability;
    int nvrtc_major, nvrtc_oldest, nvrtc_newest; /* the last two are the only capabilities that it knows */
    bool lacks_pools;
    bool is_capturing;  /* some stream of the process is captured */
    unsigned countdown; /* the call that brings this to 0 fails, unless it is one that only gives something back */
    int failure;

    /* Read by tests. */
    unsigned depth; /* of the stack of contexts */
    int capture_mode;
    unsigned streams, pools, allocations, programs; /* that exist */
    unsigned compiles, loads, launches, waits;
    size_t table_bytes; /* that have been written */
    char architecture[16];
    bool loaded_elf;

    /* Memory as a caller of the library would have it. */
    void *(*allocate)(int device, size_t bytes, bool is_managed);
    void (*free)(void *memory);
} fake_cuda;
