/* Pairs each kind of task with its planner. The work refers to the task, which must have been made. */
#pragma once

#include "lib/job/filter.h"
#include "lib/job/task.h"
#include "lib/run/submit.h"

clrs_work clrs_work_of(clrs_task *task);
clrs_work clrs_work_of_filter(clrs_filter_task *task);
