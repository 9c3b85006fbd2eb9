#include "lib/check/verify.h"

#include <stdio.h>

#include "lib/base/error.h"
#include "lib/check/question.h"

/* Every clrs_create on such a driver pays for their builds, so there are only two, of one program each. The first sorts
 * in one work-item's registers. In the second, work-items carry positions and cooperate through local memory. */
static const clrs_question questions[] = {
    {"a sort of 9 floats in place", CLRS_SORT, CLRS_F32, .length = 9, .count = 300},
    {"an argsort of 150 integers", CLRS_ARGSORT, CLRS_I32, .length = 150, .count = 20},
};

clrs_status clrs_verify(const clrs_runner *runner, const char *driver_name, const char *driver_version)
{
    for (const clrs_question *question = questions; question < questions + sizeof questions / sizeof *questions;
         question++) {
        const clrs_status status = clrs_ask(runner, question);
        if (status == CLRS_OK || status == CLRS_UNSUPPORTED) /* The device may be too small, which is no fault. */
            continue;
        char cause[CLRS_ERROR_SIZE];
        snprintf(cause, sizeof cause, "%s", clrs_last_error());
        return clrs_fail(status,
                         "the OpenCL driver \"%s\" %s, on \"%s\", %s %s (clrs-check tells more, and CLRS_VERIFY=0 "
                         "skips this check): %s",
                         driver_name, driver_version, runner->device->name,
                         status == CLRS_DRIVER_FAULT ? "gave a wrong answer to" : "could not be checked with",
                         question->name, cause);
    }
    return CLRS_OK;
}
