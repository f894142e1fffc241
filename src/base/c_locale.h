/* Numbers in files and commands have a decimal point, whatever locale the host has set. */
#pragma once

#include <locale.h>

/* For this thread, until c_locale_leave. It cannot fail: the C locale needs no memory. */
static inline locale_t c_locale_enter(void) { return uselocale(newlocale(LC_ALL_MASK, "C", NULL)); }
static inline void c_locale_leave(locale_t before) { freelocale(uselocale(before)); }
