#include "base/error.h"
#include "image/display.h"
#include "image/formats.h"
#include <stdlib.h>
#include <turbojpeg.h>

enum { QUALITY = 95 };

/* Colour keeps its full resolution: subsampling smears the sharp edges of a render. */
static bool encode(const RtImage *image, const uint8_t *bytes, FILE *stream, RtError *error) {
    tjhandle encoder = tjInitCompress();
    unsigned char *jpeg = NULL;
    unsigned long size = 0;
    bool ok = encoder && tjCompress2(encoder, bytes, image->width, 0, image->height, TJPF_RGB,
                                     &jpeg, &size, TJSAMP_444, QUALITY, TJFLAG_ACCURATEDCT) == 0;
    if (ok)
        fwrite(jpeg, 1, size, stream);
    else
        error_set(error, "cannot encode the JPEG: %s", tjGetErrorStr2(encoder));
    tjFree(jpeg);
    if (encoder) tjDestroy(encoder);
    return ok;
}

bool write_jpeg(const RtImage *image, const RtDisplay *display, FILE *stream, RtError *error) {
    uint8_t *bytes = display_bytes(image, display, 3, error);
    bool ok = bytes && encode(image, bytes, stream, error);
    free(bytes);
    return ok;
}
