/* The rules for the fields that only robust statistics have. */
#pragma once

#include "clrs_core.h"

/* Each such field by itself. The job's type must be known to be good. */
clrs_status clrs_check_robust_fields(clrs_operation operation, const clrs_job *job);

/* That a job of sigma clipping which has work to do has outputs that go together. */
clrs_status clrs_check_clipping_outputs(const clrs_job *job);
