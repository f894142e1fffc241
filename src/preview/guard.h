/* A thread of the run that looks on from outside, so it also sees a script that waits in C. It says
 * when the script may be stuck, stops one that is filling the machine's memory, and ends the run
 * when the server has gone. */
#pragma once

#include "rtlua/rtlua.h"
#include <pthread.h>

typedef struct {
    pthread_mutex_t lock;
    bool has_ended; /* the script */
    double last_progress, last_place;
    RtError place;
} Guard;

/* The guard must stay where it is. */
bool guard_start(Guard *guard, RtError *error);

void guard_note_place(Guard *guard, const char *place);
void guard_note_progress(Guard *guard);
void guard_note_end(Guard *guard);
