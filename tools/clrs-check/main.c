/* clrs-check: lists the OpenCL devices, and checks the library's answers on one. */
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/api/handle.h"
#include "lib/base/files.h"
#include "lib/device/opencl/opencl.h"
#include "tools/clrs-check/questions.h"

enum { EXIT_WRONG = 1, EXIT_TROUBLE = 2, MAX_DEVICES = 64, QUESTIONS = sizeof questions / sizeof *questions };

static const char usage[] =
    "usage: clrs-check [--only TEXT] [DEVICE]\n"
    "       clrs-check --list\n"
    "\n"
    "Lists the OpenCL devices, runs sorts, selections and filters on one, and compares each answer\n"
    "with the host's. If one is wrong, paste all of the output into a bug report.\n"
    "\n"
    "DEVICE is gpu, cpu, host, or part of a device's or platform's name. Without it the device is\n"
    "$CLRS_DEVICE, else a GPU, else any.\n"
    "\n"
    "  --list       only list the devices\n"
    "  --only TEXT  run only the jobs whose names contain TEXT\n"
    "  --version    print the version\n";

static void must(clrs_status status)
{
    if (status == CLRS_OK)
        return;
    fprintf(stderr, "clrs-check: %s\n", clrs_last_error());
    exit(EXIT_TROUBLE);
}

static void list_devices(void)
{
    cl_device_id devices[MAX_DEVICES];
    cl_uint count = 0;
    must(clrs_list_devices(MAX_DEVICES, devices, &count));
    puts(count ? "Devices:" : "There is no OpenCL device.");
    for (cl_uint i = 0; i < count && i < MAX_DEVICES; i++) {
        clrs_opencl_names names;
        if (clrs_name_device(devices[i], &names) == CLRS_OK)
            printf("  %s (%s %s)\n", names.device, names.platform, names.driver_version);
        else
            printf("  one without a name: %s\n", clrs_last_error());
    }
}

/* All that somebody without the device needs to plan the same kernels. */
static void describe(const clrs_handle *handle)
{
    const clrs_opencl_device *const opencl = clrs_opencl_of(handle->runner.device);
    printf("\nChecking %s\n", clrs_device_name(handle));
    if (opencl)
        printf("  device:   %s, driver %s\n  platform: %s, %s\n", opencl->names.device_version,
               opencl->names.driver_version, opencl->names.platform, opencl->names.platform_version);
    const clrs_profile *const p = &handle->runner.device->profile;
    printf("  kernels:  for a %s with %u compute units, %zu work-items and %zu bytes of local memory in a group,\n"
           "            %u bytes of registers, vectors of %u bytes, buffers of %llu MiB and %s64-bit integers\n\n",
           p->target == CLRS_GPU ? "GPU" : "CPU", p->compute_units, p->max_group, p->local_bytes, p->register_bytes,
           p->vector_bytes, (unsigned long long)(p->buffer_bytes >> 20), p->has_int64 ? "" : "no ");
}

/* False for a wrong answer or an error. The name is printed first, so that it is there if the driver crashes. */
static bool ask(const clrs_handle *handle, const clrs_question *question)
{
    printf("%-44s", question->name);
    fflush(stdout);
    const int64_t began = clrs_os_now();
    const clrs_status status = clrs_ask(&handle->runner, question);
    const double seconds = (double)(clrs_os_now() - began) / 1e6;
    if (status == CLRS_OK)
        printf(" right (%.1f s)\n", seconds);
    else if (status == CLRS_UNSUPPORTED)
        printf(" left out: %s\n", clrs_last_error());
    else if (status == CLRS_DRIVER_FAULT)
        printf(" WRONG: %s\n", clrs_last_error());
    else
        printf(" FAILED: %s\n", clrs_last_error());
    return status == CLRS_OK || status == CLRS_UNSUPPORTED;
}

static unsigned count_chosen(const char *only)
{
    unsigned count = 0;
    for (size_t i = 0; i < QUESTIONS; i++)
        count += strstr(questions[i].name, only) != NULL;
    return count;
}

static int check(const char *device, const char *only)
{
    /* A driver that clrs_create would refuse is the one most worth a whole report. */
    static char skip_first_check[] = "CLRS_VERIFY=0";
    putenv(skip_first_check);
    clrs_handle *handle;
    must(clrs_open(device, &handle));
    must(clrs_set_cache_dir(handle, NULL));
    describe(handle);

    unsigned asked = 0, failed = 0;
    for (size_t i = 0; i < QUESTIONS; i++) {
        if (!strstr(questions[i].name, only))
            continue;
        printf("[%2u/%u] ", ++asked, count_chosen(only));
        failed += !ask(handle, &questions[i]);
    }
    clrs_destroy(handle);
    printf("\n%u of %u jobs went wrong.\n", failed, asked);
    if (failed)
        puts("Do not rely on clrs with this driver. Please report a bug, with all of the above.");
    return failed ? EXIT_WRONG : EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    static const struct option known[] = {
        {"list", no_argument, NULL, 'l'},
        {"only", required_argument, NULL, 'o'},
        {"version", no_argument, NULL, 'v'},
        {"help", no_argument, NULL, 'h'},
        {NULL, 0, NULL, 0},
    };
    const char *only = "";
    bool only_lists = false;
    for (int letter; (letter = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        switch (letter) {
        case 'l':
            only_lists = true;
            break;
        case 'o':
            only = optarg;
            break;
        case 'v':
            printf("clrs-check %s\n", clrs_version());
            return EXIT_SUCCESS;
        case 'h':
            fputs(usage, stdout);
            return EXIT_SUCCESS;
        default:
            fputs("See clrs-check --help.\n", stderr);
            return EXIT_TROUBLE;
        }
    }
    if (argc - optind > 1) {
        fprintf(stderr, "clrs-check: \"%s\" is a second DEVICE. Put a name that has spaces in quotes.\n",
                argv[optind + 1]);
        return EXIT_TROUBLE;
    }
    if (count_chosen(only) == 0) {
        fprintf(stderr, "clrs-check: no job's name contains \"%s\"\n", only);
        return EXIT_TROUBLE;
    }

    printf("clrs %s, built for %s\n", clrs_version(), CLRS_BUILT_FOR);
    list_devices();
    return only_lists ? EXIT_SUCCESS : check(argv[optind], only);
}
