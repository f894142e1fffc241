#pragma once

#include "rtlua/error.h"
#include <stdbool.h>

#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))

void error_set(RtError *error, const char *format, ...) PRINTF_LIKE(2);

/* For `return FAIL(error, ...)`. A macro, so that analysers see that it is always false. */
#define FAIL(...) (error_set(__VA_ARGS__), false)

/* For a message that may quote bytes of a file, which must not reach a terminal as controls. */
void error_blank_controls(RtError *error);

/* False, with a message that names the field, unless low <= value <= high. NaN is in no range. */
bool check_range(const char *field, double value, double low, double high, RtError *error);
