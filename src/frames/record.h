/* The resume record: a note in each frame's file that says what made it. */
#pragma once

#include "rtlua/rtlua.h"

typedef struct {
    RtFingerprint frame;
    uint64_t display;
    unsigned passes; /* they count only in a file that holds them */
    int quality;     /* and this only in a lossy one */
} Record;

Record record_of(const RtFrame *frame, const RtDisplay *display);
Record record_of_fingerprint(RtFingerprint fingerprint, unsigned passes, const RtDisplay *display);

/* As a file of that name holds it. */
Record record_for(Record record, const char *path);

bool record_save(const Record *record, const RtImage *image, const char *path,
                 const RtDisplay *display, RtError *error);

/* Whether the file is whole and was made as `record` says. If not, the error says why. */
bool record_matches(const Record *record, const char *path, RtError *why_not);

/* The same for a note that the caller stores and reads. */
void record_write(const Record *record, char note[RT_MAX_NOTE]);
bool record_agrees(const Record *record, char note[RT_MAX_NOTE], RtError *why_not);
