/* The two words of which the kernel's data is made. */
#pragma once

#include <stdint.h>

/* A Ref names an item in one of several arrays: its top bits say which, and the rest where. */
typedef uint32_t Ref;
enum { REF_INDEX_BITS = 28, REF_INDEX_MASK = (1 << REF_INDEX_BITS) - 1 };

static inline Ref ref_make(uint32_t kind, uint32_t index) { return kind << REF_INDEX_BITS | index; }
static inline uint32_t ref_kind(Ref ref) { return ref >> REF_INDEX_BITS; }
static inline uint32_t ref_index(Ref ref) { return ref & REF_INDEX_MASK; }

typedef union {
    float number;
    uint32_t word;
} Cell;
