/* BMP has seven headers and two codes for runs. stb_image misreads some and refuses others. */
#pragma once

#include "base/error.h"
#include "image/bytes.h"

/* The same picture with the header of version 4, a full palette if any, and no runs. Its size has
 * been checked. The caller frees it. */
uint8_t *plain_bmp(Bytes file, size_t *size, RtError *error);
