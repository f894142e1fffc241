#include "base/error.h"
#include <stdarg.h>
#include <stdio.h>

void error_set(RtError *error, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(error->message, sizeof error->message, format, values);
    va_end(values);
}

/* Those of ASCII, and U+0080 to U+009F in UTF-8. */
void error_blank_controls(RtError *error) {
    for (unsigned char *c = (unsigned char *)error->message; *c; c++) {
        if (c[0] == 0xC2 && c[1] >= 0x80 && c[1] < 0xA0) c[0] = c[1] = ' ';
        if (*c < ' ' || *c == 0x7F) *c = ' ';
    }
}

bool check_range(const char *field, double value, double low, double high, RtError *error) {
    if (value >= low && value <= high) return true;
    return FAIL(error, "'%s' must be from %.10g to %.10g, not %.10g", field, low, high, value);
}
