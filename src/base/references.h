/* The count of an object's owners, safe between threads. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

typedef atomic_uint References;

static inline void references_add(References *count) {
    atomic_fetch_add_explicit(count, 1, memory_order_relaxed);
}

/* True for the last owner, who then frees the object. */
static inline bool references_drop(References *count) {
    return atomic_fetch_sub_explicit(count, 1, memory_order_acq_rel) == 1;
}
