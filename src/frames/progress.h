/* Tells the user how far the work has come, on standard error: as a bar on a terminal, and as a few
 * plain lines in a log. */
#pragma once

#include "base/error.h"

/* A frame's place in its sequence. All zeros for work that is no part of one. */
typedef struct {
    int number;
    int last;    /* 0 if not known */
    int left;    /* frames after this one that this run is to make */
    double pace; /* the seconds that a frame has taken so far; 0 before the first */
} SequencePlace;

typedef struct {
    bool silent, on_terminal, bar_shown;
    double last_line;

    /* The work in hand. */
    const char *label;
    SequencePlace sequence;
    double started, share_at_start;
    int tenths_logged;
} Progress;

typedef struct {
    char text[32];
} Duration;

/* Such as "4.2 s", "3 min 05 s" or "2 h 10 min". */
Duration duration_text(double seconds);

Progress progress_new(bool silent);

/* `label` must last until progress_end. */
void progress_start(Progress *progress, const char *label, SequencePlace sequence,
                    double share_done);
void progress_update(Progress *progress, double share_done);

/* Clears the bar's line for whatever is printed next. */
void progress_end(Progress *progress);

/* Prints a line, unless the run is to be quiet. */
void progress_say(Progress *progress, const char *format, ...) PRINTF_LIKE(2);

/* Prints a line, even then. */
void progress_warn(Progress *progress, const char *format, ...) PRINTF_LIKE(2);
