/* The message of a refused call. */
#pragma once

#include "gen/emit/options.h"

/* Why a call is refused. Starts as {0}. */
typedef struct clrs_refusal {
    char message[512];
} clrs_refusal;

/* Adds to the message, as far as it fits. Returns false. */
bool clrs_refuse(clrs_refusal *refusal, const char *format, ...) CLRS_PRINTF(2, 3);

/* Each adds the valid choices to the message, and returns false. */
bool clrs_refuse_what(clrs_refusal *refusal);
bool clrs_refuse_value(clrs_refusal *refusal, clrs_option option);
