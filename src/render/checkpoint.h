/* An unfinished film in a file. */
#pragma once

#include "device/film.h"
#include "rtlua/render.h"

bool checkpoint_save(const Film *film, const RtFingerprint *fingerprint, const char *path,
                     RtError *error);

/* For a film on which nothing has been traced. A failure leaves it so. */
bool checkpoint_load(Film *film, const RtFingerprint *fingerprint, const char *path,
                     RtError *error);
