/* cmocka, and what the tests that need a driver begin and end with. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "test/trust/files.h"
#include "test/trust/sample.h"
#include "test/trust/spy.h"

/* Each test has a new context, an empty folder, and the driver as it is. */
extern test_device device;
extern path folder;

#define TRUST_TEST(test) cmocka_unit_test_setup_teardown(test, harness_set_up, harness_tear_down)

int harness_set_up(void **state);
int harness_tear_down(void **state);

/* Where a new or used handle finds the sample's kernel. */
clrs_origin origin_of(clrs_handle *handle, const sample *s);

/* Fails unless the last error has `part` in it. */
void assert_error_mentions(const char *part);
