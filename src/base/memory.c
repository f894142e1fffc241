#include "base/memory.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

static const char SHORTAGE[] = "out of memory";

bool is_out_of_memory(const RtError *error) {
    size_t length = strlen(error->message), wanted = strlen(SHORTAGE);
    return length >= wanted && strcmp(error->message + length - wanted, SHORTAGE) == 0;
}

static void *checked(void *block, RtError *error) {
    if (!block) error_set(error, "%s", SHORTAGE);
    return block;
}

void *allocate(size_t count, size_t size, RtError *error) {
    return checked(calloc(count ? count : 1, size), error);
}

void *allocate_aligned(size_t count, size_t size, RtError *error) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count ? count : 1, size, &bytes)) return checked(NULL, error);
    bool huge = bytes >= (size_t)2 * HUGE_PAGE;
    void *block = NULL;
    if (posix_memalign(&block, huge ? HUGE_PAGE : CACHE_LINE, bytes)) return checked(NULL, error);
#ifdef MADV_HUGEPAGE
    /* Rays read a large BVH at random, and with small pages most reads would miss the TLB. */
    if (huge) madvise(block, bytes, MADV_HUGEPAGE);
#endif
    return block;
}

void *allocate_pages(size_t size, RtError *error) {
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return checked(pages == MAP_FAILED ? NULL : pages, error);
}

void free_pages(void *pages, size_t size) {
    if (pages) munmap(pages, size);
}

void *reserve(void *array, size_t *capacity, size_t count, size_t size, RtError *error) {
    if (array && count <= *capacity) return array;
    size_t room = count + count / 2 + 8;
    void *grown = checked(reallocarray(array, room, size), error);
    if (grown) *capacity = room;
    return grown;
}

char *format_text(RtError *error, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *text = NULL;
    int length = vasprintf(&text, format, values);
    va_end(values);
    return checked(length < 0 ? NULL : text, error);
}
