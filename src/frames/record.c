/* Format 1: "resume 1", and in hexadecimal the digests of scene, camera, settings and display. */
#include "frames/record.h"
#include "base/digest.h"
#include "base/error.h"
#include "frames/names.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define FORMAT "resume 1 "

Record record_of(const RtFrame *frame, const RtDisplay *display) {
    return record_of_fingerprint(rt_frame_fingerprint(frame), frame->passes, display);
}

Record record_of_fingerprint(RtFingerprint fingerprint, unsigned passes, const RtDisplay *display) {
    Digest shown = DIGEST_NUMBERS(0, display->exposure, display->gamma);
    if (display->tonemap != RT_TONEMAP_NONE || display->bits == 16)
        shown = DIGEST_NUMBERS(shown, display->tonemap, display->bits == 16);
    return (Record){fingerprint, shown, passes, display->quality};
}

void record_write(const Record *record, char note[RT_MAX_NOTE]) {
    snprintf(note, RT_MAX_NOTE, FORMAT "%016" PRIx64 " %016" PRIx64 " %016" PRIx64 " %016" PRIx64,
             record->frame.scene, record->frame.camera, record->frame.settings, record->display);
}

bool record_agrees(const Record *record, char note[RT_MAX_NOTE], RtError *why_not) {
    if (strncmp(note, FORMAT, strlen(FORMAT)) != 0)
        return FAIL(why_not, "its record has a format that this version cannot read");
    char *at = note + strlen(FORMAT);
    Record stored;
    stored.frame.scene = strtoull(at, &at, 16);
    stored.frame.camera = strtoull(at, &at, 16);
    stored.frame.settings = strtoull(at, &at, 16);
    stored.display = strtoull(at, &at, 16);
    const char *change = rt_fingerprint_change(&stored.frame, &record->frame);
    if (change) return FAIL(why_not, "%s", change);
    return stored.display == record->display ||
           FAIL(why_not, "the exposure or gamma has changed, or tonemap or bits, or quality");
}

Record record_for(Record record, const char *path) {
    if (record.passes && holds_passes(path))
        record.frame.settings = DIGEST_NUMBERS(record.frame.settings, record.passes);
    if (record.quality && rt_image_is_lossy(path))
        record.display = DIGEST_NUMBERS(digest_text(record.display, "quality"), record.quality);
    return (Record){.frame = record.frame, .display = record.display};
}

bool record_save(const Record *record, const RtImage *image, const char *path,
                 const RtDisplay *display, RtError *error) {
    char note[RT_MAX_NOTE];
    Record own = record_for(*record, path);
    record_write(&own, note);
    return rt_image_save_noted(image, path, display, note, error);
}

bool record_matches(const Record *record, const char *path, RtError *why_not) {
    char note[RT_MAX_NOTE];
    Record own = record_for(*record, path);
    return rt_image_read_note(path, note, why_not) && record_agrees(&own, note, why_not);
}
