#include "base/error.h"
#include <stdarg.h>
#include <stdio.h>

void error_set(RtError *error, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(error->message, sizeof error->message, format, values);
    va_end(values);
}

bool check_range(const char *field, double value, double low, double high, RtError *error) {
    if (value >= low && value <= high) return true;
    return FAIL(error, "'%s' must be from %.10g to %.10g, not %.10g", field, low, high, value);
}
