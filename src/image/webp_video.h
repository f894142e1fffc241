/* An animated WebP. Its frames are WebP stills, which go in as they are. */
#pragma once

#include "rtlua/video.h"

bool encode_webp(const RtVideo *video, const char *output, RtError *error);
