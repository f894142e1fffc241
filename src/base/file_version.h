/* Tells whether a file still holds what was read from it, mostly without reading it again. A file
 * can change twice within one tick of its time stamp, so while it is new its bytes are compared. */
#pragma once

#include "base/digest.h"

typedef struct {
    Digest status;   /* of which file it is, its size and its time stamps */
    bool is_settled; /* old enough that any change will show in those */
    Digest contents;
} FileVersion;

/* From the status alone. Take it before reading the file. One that is missing has a version too. */
FileVersion file_version(const char *path);

/* Adds the contents, once the file has proved worth reading. */
void file_version_seal(FileVersion *version, const char *path);

/* For a sealed version, which settles once it can. */
bool file_version_holds(FileVersion *version, const char *path);
