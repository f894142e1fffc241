/* The saves to a sequence are numbered as they come. A script that saves a frame only where it was
 * not `.skipped` would give each run other numbers, so that is looked for, and refused. */
#pragma once

#include "base/error.h"

/* All zeros is the start of a run. */
typedef struct {
    bool saw_skipped, saw_made, has_saved; /* since the latest frame */
    bool has_missed;                       /* an earlier frame, which it saw to be skipped */
    bool has_choosy_video;                 /* one with a frame that it saw to be made */
} SkipWatch;

static inline void skip_watch_test(SkipWatch *watch, bool is_skipped) {
    *(is_skipped ? &watch->saw_skipped : &watch->saw_made) = true;
}

static inline void skip_watch_frame(SkipWatch *watch) {
    watch->has_missed |= watch->saw_skipped && !watch->has_saved;
    watch->saw_skipped = watch->saw_made = watch->has_saved = false;
}

static inline bool skip_watch_refuse(RtError *error) {
    return FAIL(
        error, "frames that are saved only if they are not .skipped cannot be numbered: save every "
               "frame, which traces none that is left out, or put each one's number in its name");
}

static inline bool skip_watch_save(SkipWatch *watch, bool is_video, RtError *error) {
    watch->has_saved = true;
    watch->has_choosy_video |= is_video && watch->saw_made;
    return !(watch->saw_made && watch->has_missed) || skip_watch_refuse(error);
}

/* Before videos are encoded, of which one might lack its end. */
static inline bool skip_watch_end(SkipWatch *watch, RtError *error) {
    skip_watch_frame(watch);
    return !(watch->has_choosy_video && watch->has_missed) || skip_watch_refuse(error);
}
