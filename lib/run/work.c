#include "lib/run/work.h"

#include "lib/plan/families.h"
#include "lib/plan/filter/filter.h"

clrs_work clrs_work_of(clrs_task *task)
{
    return (clrs_work){clrs_plan_task, task->is_empty ? NULL : task, task->operands, CLRS_ROLES, false};
}

clrs_work clrs_work_of_filter(clrs_filter_task *task)
{
    return (clrs_work){clrs_plan_filter, task->is_empty ? NULL : task, task->operands, CLRS_FILTER_OPERANDS, false};
}
