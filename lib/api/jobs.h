/* What the calls that enqueue have in common, on every kind of device. The handle and `queue` have been checked.
 * `is_captured` is as in a clrs_work. */
#pragma once

#include "clrs_core.h"

clrs_status clrs_enqueue(clrs_handle *handle, void *queue, bool is_captured, clrs_operation operation,
                         const clrs_job *job);
clrs_status clrs_enqueue_filter(clrs_handle *handle, void *queue, bool is_captured, const clrs_filter_job *job);
