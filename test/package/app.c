/* A user's program, in both C and C++: it sorts on the first device, and calls the generator. */
#define CL_TARGET_OPENCL_VERSION 120
#include <clrs.h>
#include <clrs_gen.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require(int condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "app: %s failed. %s%s\n", what, clrs_last_error(), clrs_gen_last_error());
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    cl_platform_id platform;
    cl_device_id device;
    require(clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS, "finding a platform");
    require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS, "finding a device");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_int keys[] = {3, 1, 2, 9, -8, 7};
    const cl_int sorted[] = {1, 2, 3, -8, 7, 9};
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof keys, keys, NULL);

    clrs_handle *clrs;
    require(clrs_create(context, device, &clrs) == CLRS_OK, "clrs_create");
    clrs_job job = clrs_job_init();
    job.type = CLRS_I32;
    job.length = 3;
    job.count = 2;
    job.keys = clrs_packed(buffer);
    require(clrs_sort_small(clrs, queue, &job, 0, NULL, NULL) == CLRS_OK, "clrs_sort_small");
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof keys, keys, 0, NULL, NULL);
    require(memcmp(keys, sorted, sizeof keys) == 0, "sorting");

    clrs_gen_options options = clrs_gen_options_init();
    options.what = CLRS_GEN_SORT;
    options.type = "f32";
    options.length = 9;
    char *source;
    require(clrs_gen_source(&options, &source) == CLRS_GEN_OK, "clrs_gen_source");
    fputs(source, stdout);

    free(source);
    clrs_destroy(clrs);
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}
