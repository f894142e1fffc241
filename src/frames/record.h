/* The resume record: a note in each frame's file that says what made it. */
#pragma once

#include "rtlua/rtlua.h"

typedef struct {
    RtFingerprint frame;
    uint64_t display;
} Record;

Record record_of(const RtFrame *frame, const RtDisplay *display);
bool record_save(const Record *record, const RtImage *image, const char *path,
                 const RtDisplay *display, RtError *error);

/* Whether the file is whole and was made as `record` says. If not, the error says why. */
bool record_matches(const Record *record, const char *path, RtError *why_not);
