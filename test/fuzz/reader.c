#include "test/fuzz/reader.h"

#include "lib/api/handle.h"
#include "test/fuzz/oracle.h"

enum { ROOTS = 6 };

unsigned byte(reader *in)
{
    if (in->left == 0)
        return 0;
    in->left--;
    return *in->data++;
}

size_t number(reader *in, unsigned usual)
{
    const unsigned first = byte(in);
    if (first < 240)
        return first % usual;
    const unsigned power = byte(in) % 65;
    return (power < 64 ? (size_t)1 << power : 0) + first - 248;
}

ptrdiff_t stride(reader *in)
{
    const size_t size = number(in, 60);
    return (ptrdiff_t)(byte(in) < 192 ? size : 0 - size);
}

void read_buffers(reader *in, struct _cl_mem buffers[BUFFERS])
{
    for (size_t i = 0; i < BUFFERS; i++) {
        const unsigned choice = byte(in);
        const size_t size = number(in, 240);
        buffers[i] = (struct _cl_mem){
            .size = size < 240 ? ORACLE_BYTES - 17 * size : size % MOCK_BUFFER_BYTES + 1,
            .flags = choice == 255   ? CL_MEM_READ_ONLY
                     : choice == 254 ? CL_MEM_WRITE_ONLY
                                     : CL_MEM_READ_WRITE,
            .context = choice == 253 ? mock_other_context : mock_context,
        };
        if (i >= ROOTS) {
            buffers[i].parent = &buffers[0];
            buffers[i].context = buffers[0].context;
            buffers[i].origin = (size_t)16 * (choice % 32) % buffers[0].size / 16 * 16;
            buffers[i].size = 1 + (buffers[i].size - 1) % (buffers[0].size - buffers[i].origin);
        }
    }
}

static clrs_profile read_device(reader *in, clrs_profile device)
{
    const unsigned kind = byte(in), limits = byte(in);
    device.target = kind & 1 ? CLRS_CPU : CLRS_GPU;
    device.has_int64 = !(kind & 2);
    device.has_doubles = !(kind & 34);
    device.has_local_memory = !(kind & 16);
    device.register_bytes = limits & 128 ? 256 : 512;
    device.parameter_bytes = 1024;
    device.vector_bytes = 16U << (kind / 4 % 3);
    device.compute_units = kind & 64 ? 1 : 132;
    device.max_group = (kind & 128 ? 1536U : 1024U) >> (limits % 11);
    device.local_bytes = (size_t)(48 << 10) >> (limits / 11 % 7);
    device.buffer_bytes = kind & 32 ? (cl_ulong)1 << 31 : MOCK_BUFFER_BYTES;
    return device;
}

clrs_handle *read_handle(reader *in)
{
    clrs_handle *handle;
    require(clrs_create(mock_context, (cl_device_id)mock_context, &handle) == CLRS_OK, "no handle");
    handle->runner.device->profile = read_device(in, handle->runner.device->profile);
    mock_generates = byte(in) == 1;
    mock_commands = 0;
    return handle;
}

size_t reach_of(const clrs_handle *handle)
{
    const bool is_narrow =
        !handle->runner.device->profile.has_int64 || handle->runner.device->profile.buffer_bytes < MOCK_BUFFER_BYTES;
    return is_narrow ? (size_t)1 << 31 : MOCK_BUFFER_BYTES;
}

void require_verdict_matches(clrs_status status, cl_event event)
{
    mock_generates = false;
    if (status == CLRS_OK) {
        require(event && mock_commands > 0, "a job that was accepted has no event");
        clReleaseEvent(event);
    } else {
        require(!event && mock_commands == 0, "a job that was refused enqueued something");
        require(clrs_last_error()[0], "a job was refused without a message");
    }
}

void require_clean_end(clrs_handle *handle)
{
    clrs_destroy(handle);
    require(mock_objects == 0, "a buffer or an event leaked");
}
