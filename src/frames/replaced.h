/* A script that opens its default output after render() may want the new picture, or an earlier
 * render that it uses as a texture. It wants the new one if it read that file back in the run that
 * wrote it, which an extended attribute remembers. Otherwise the earlier one is put back. */
#pragma once

#include "frames/names.h"
#include <stdio.h>

/* All zeros is empty. */
typedef struct {
    Name path;
    FILE *earlier; /* still open, or NULL if nothing is to be put back */
    bool is_read_back;
} Replaced;

/* For just before the picture is written to `path`, and just after. */
void replaced_hold(Replaced *replaced, const char *path, bool differs);
void replaced_written(const Replaced *replaced);

/* For when the script is about to read `path`. True if replaced_put_back must follow. */
bool replaced_note_read(Replaced *replaced, const char *path);

/* Moves the new picture to `detour`. */
bool replaced_put_back(Replaced *replaced, const char *detour, RtError *error);
void replaced_forget(Replaced *replaced);
