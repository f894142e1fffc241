/* Stopping a run without losing anything. Whoever stops it sets `requested`, takes `lock`, and ends
 * the process. The run holds the lock only while it has work that is not on disk, so anywhere else,
 * in Lua code too, it ends at once. At the prompt, Ctrl-C sets `cancelled` instead: the work in
 * hand is kept in the same way and fails, and the process goes on. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

typedef struct {
    atomic_bool requested, cancelled;
    pthread_mutex_t lock;
} Interrupt;

/* All of these accept NULL. */

static inline bool interrupt_requested(const Interrupt *interrupt) {
    return interrupt && (interrupt->requested || interrupt->cancelled);
}

static inline void interrupt_hold(Interrupt *interrupt) {
    if (interrupt) pthread_mutex_lock(&interrupt->lock);
}

/* Does not return once a stop is requested: a script could catch an error and go on. */
static inline void interrupt_yield(const Interrupt *interrupt) {
    while (interrupt && interrupt->requested) pause();
}

static inline void interrupt_allow(Interrupt *interrupt) {
    if (interrupt) pthread_mutex_unlock(&interrupt->lock);
    interrupt_yield(interrupt);
}
