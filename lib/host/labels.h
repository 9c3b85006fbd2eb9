/* The labels of a job, as the host reads them. */
#pragma once

#include "lib/job/task.h"

/* Names the first label that is beyond the task's groups, if its labels are in host memory. */
clrs_status clrs_check_labels(const clrs_task *task);
