/* Notices when a file has been saved, by looking at it again and again. That is the same for a file
 * that is rewritten, renamed over, linked, yet to be made, or on another machine's disk. */
#pragma once

#include "base/digest.h"
#include "base/list.h"
#include "base/table.h"
#include <limits.h>

typedef struct {
    Digest stamp;    /* as it was before the script read it */
    bool is_written; /* by the script, which must not set off its own reload */
    char path[PATH_MAX];
} WatchedFile;

WatchedFile watched_file(const char *path, bool is_written);

/* For a file that was read before it got its stamp, after `start` by file_clock(). If it has been
 * saved meanwhile, it counts as changed. */
void watched_since(WatchedFile *file, double start);
double file_clock(void);

/* All zeros watches nothing. */
typedef struct {
    List files;
    Table numbers; /* for each path, 1 more than its place in the list */
    Digest last_look;
    double still_since, next_look;
} Watch;

void watch_add(Watch *watch, const WatchedFile *file);
void watch_clear(Watch *watch);

/* True once a file has changed and then held still for a moment, so that it is likely whole. */
bool watch_has_change(Watch *watch);
