/* One writer for each file format. They leave it to the caller to ask the stream whether a write
 * failed. */
#pragma once

#include "image/image.h"

typedef bool ImageWriter(const RtImage *image, const RtDisplay *display, FILE *stream,
                         RtError *error);

ImageWriter write_png, write_jpeg, write_ppm, write_pfm;
