#include "lib/check/verify.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/api/handle.h"
#include "lib/base/error.h"
#include "lib/check/question.h"

/* Every clrs_create on such a driver pays for their builds, so there are only two, of one program each. The first sorts
 * in one work-item's registers. In the second, work-items carry positions and cooperate through local memory. */
static const clrs_question questions[] = {
    {"a sort of 9 floats in place", CLRS_SORT, CLRS_F32, .length = 9, .count = 300},
    {"an argsort of 150 integers", CLRS_ARGSORT, CLRS_I32, .length = 150, .count = 20},
};

clrs_status clrs_should_verify(const clrs_driver *driver, bool *should)
{
    const char *const setting = getenv("CLRS_VERIFY");
    const bool is_set = setting && setting[0];
    if (is_set && strcmp(setting, "0") != 0 && strcmp(setting, "1") != 0)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "CLRS_VERIFY is \"%s\", but must be 0 or 1", setting);
    *should = is_set ? setting[0] == '1' : !clrs_driver_is_tested(driver);
    return CLRS_OK;
}

/* Puts the driver and the question before the last error. */
static void blame(clrs_status status, const clrs_driver *driver, const clrs_question *question)
{
    char cause[CLRS_ERROR_SIZE];
    snprintf(cause, sizeof cause, "%s", clrs_last_error());
    clrs_fail(status,
              "the OpenCL driver \"%s\" %s, on \"%s\", %s %s (clrs-check tells more, and CLRS_VERIFY=0 skips "
              "this check): %s",
              driver->platform, driver->version, driver->device,
              status == CLRS_DRIVER_FAULT ? "gave a wrong answer to" : "could not be checked with", question->name,
              cause);
}

clrs_status clrs_verify(clrs_handle *handle)
{
    clrs_status status = CLRS_OK;
    cl_command_queue queue = clCreateCommandQueue(handle->context, handle->device_id, 0, &status);
    if (status != CL_SUCCESS)
        return clrs_check_call(status, "clCreateCommandQueue");

    for (size_t i = 0; i < sizeof questions / sizeof *questions && status == CLRS_OK; i++) {
        status = clrs_ask(handle, queue, &questions[i]);
        if (status == CLRS_UNSUPPORTED) /* the device is too small for the question, which is no fault */
            status = CLRS_OK;
        else if (status != CLRS_OK)
            blame(status, &handle->driver, &questions[i]);
    }
    clFinish(queue); /* after a failure, a kernel may still be running */
    clReleaseCommandQueue(queue);
    return status;
}
