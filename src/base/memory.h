/* Allocation that reports its failure. Every block goes back through free(). */
#pragma once

#include "base/error.h"
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Whether a failure, however it has been prefixed since, was for want of memory. */
bool is_out_of_memory(const RtError *error);

/* Zeroed. Never NULL on success, even for a count of 0. */
void *allocate(size_t count, size_t size, RtError *error);

/* Not zeroed, and aligned for any vector. For the large arrays that the kernel reads. */
void *allocate_aligned(size_t count, size_t size, RtError *error);

/* Zeros, of which only the pages that are touched take memory. NULL may be freed. */
void *allocate_pages(size_t size, RtError *error);
void free_pages(void *pages, size_t size);

/* Returns `array`, moved if need be, with room for `count` items. If that fails it returns NULL,
 * and `array` is as it was. */
void *reserve(void *array, size_t *capacity, size_t count, size_t size, RtError *error);

char *format_text(RtError *error, const char *format, ...) PRINTF_LIKE(2);
