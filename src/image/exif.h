/* A camera saves the pixels as its sensor lay, and says in Exif data which way is up. */
#pragma once

#include "image/bytes.h"
#include "image/canvas.h"

/* `tiff` starts at the byte order mark. Data that makes no sense counts as upright, as in viewers.
 */
Orientation exif_orientation(Bytes tiff);
