#include "lib/device/cuda/tables.h"

#include <string.h>

#include "lib/base/arithmetic.h"
#include "lib/device/cuda/modules.h"

/* With the address, this fits the 4 KiB of arguments that every GPU takes. */
#define BYTES_PER_LAUNCH 4000
#define SPELLED(number) #number
#define AS_TEXT(number) SPELLED(number)

/* to[threadIdx.x] = words[threadIdx.x], in PTX that the driver compiles itself, so that it needs no NVRTC. */
// clang-format off
static const char writer[] =
    ".version 7.0\n"
    ".target sm_52\n"
    ".address_size 64\n"
    ".visible .entry write_words(.param .u64 to, .param .align 4 .b8 words[" AS_TEXT(BYTES_PER_LAUNCH) "])\n"
    "{\n"
    "    .reg .b32 %thread, %word;\n"
    "    .reg .b64 %offset, %source, %destination;\n"
    "    mov.u32 %thread, %tid.x;\n"
    "    mul.wide.u32 %offset, %thread, 4;\n"
    "    mov.u64 %source, words;\n"
    "    add.u64 %source, %source, %offset;\n"
    "    ld.param.u32 %word, [%source];\n"
    "    ld.param.u64 %destination, [to];\n"
    "    add.u64 %destination, %destination, %offset;\n"
    "    st.u32 [%destination], %word;\n"
    "    ret;\n"
    "}\n";
// clang-format on

clrs_status clrs_cuda_load_table_writer(clrs_cuda_device *device)
{
    clrs_cuda_function loaded = {0};
    const clrs_bytes image = {(const unsigned char *)writer, sizeof writer};
    const clrs_status status = clrs_cuda_load_function(image, "write_words", &loaded);
    device->write_words = loaded.function;
    return status;
}

clrs_status clrs_cuda_write_table(const clrs_cuda_device *device, void *stream, unsigned char *to, const void *table,
                                  size_t size)
{
    /* A large table may be mostly zeros, as that of many quantiles of one length is. One call then writes all those. */
    const bool is_cleared = size > (size_t)2 * BYTES_PER_LAUNCH;
    clrs_status status =
        is_cleared ? CLRS_CU(MemsetD32Async, to, 0, clrs_divide_up(size, sizeof(uint32_t)), stream) : CLRS_OK;
    for (size_t done = 0; done < size && status == CLRS_OK; done += BYTES_PER_LAUNCH) {
        const size_t bytes = clrs_smaller(size - done, BYTES_PER_LAUNCH);
        const unsigned threads = (unsigned)clrs_divide_up(bytes, sizeof(uint32_t));
        uint32_t words[BYTES_PER_LAUNCH / sizeof(uint32_t)] = {0};
        if (is_cleared && memcmp(words, (const unsigned char *)table + done, bytes) == 0)
            continue;
        memcpy(words, (const unsigned char *)table + done, bytes);
        unsigned char *address = to + done;
        void *parameters[] = {&address, words};
        status = CLRS_CU(LaunchKernel, device->write_words, 1, 1, 1, threads, 1, 1, 0, stream, parameters, NULL);
    }
    return status;
}
