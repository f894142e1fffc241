#pragma once

#include "rtlua/render.h"

/* From that of the whole picture. */
RtFingerprint fingerprint_of_tile(RtFingerprint whole, int tile, int tiles);
