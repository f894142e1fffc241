/* A line of text that is kept with an image file, and sealed with a digest of the file's bytes. */
#pragma once

#include "base/atomic_file.h"

/* Where in a format a note goes. */
typedef enum { NOTE_BESIDE, NOTE_IN_PNG, NOTE_IN_JPEG, NOTE_IN_WEBP, NOTE_AT_END } NotePlace;

/* For a file that holds a whole image. */
bool note_add(AtomicFile *out, NotePlace place, const char *note, RtError *error);
bool note_read(const char *path, NotePlace place, char *note, size_t size, RtError *error);
