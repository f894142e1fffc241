/* Tells the user how far a frame has come, on standard error: as a bar on a terminal, and as a few
 * plain lines in a log. */
#pragma once

#include <stdbool.h>

typedef struct {
    const char *label;
    bool silent, on_terminal, bar_shown;
    double started, last_line;
    int tenths_logged;
} Progress;

typedef struct {
    char text[32];
} Duration;

/* Such as "4.2 s", "3 min 05 s" or "2 h 10 min". */
Duration duration_text(double seconds);

Progress progress_start(const char *label, bool silent);
void progress_update(Progress *progress, double share_done);

/* Clears the bar's line for whatever is printed next. */
void progress_end(Progress *progress);
