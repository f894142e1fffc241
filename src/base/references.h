/* The count of an object's owners, safe between threads. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

typedef atomic_uint References;

static inline void references_add(References *count) {
    atomic_fetch_add_explicit(count, 1, memory_order_relaxed);
}

/* For a pointer that owns nothing. False if the last owner has gone, and is freeing the object. */
static inline bool references_add_if_any(References *count) {
    unsigned owners = atomic_load(count);
    while (owners > 0 && !atomic_compare_exchange_weak(count, &owners, owners + 1)) continue;
    return owners > 0;
}

/* True for the last owner, who then frees the object. */
static inline bool references_drop(References *count) {
    return atomic_fetch_sub_explicit(count, 1, memory_order_acq_rel) == 1;
}
