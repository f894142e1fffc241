/* A WebP still. It always has the extended header, after which a chunk with a note is allowed. */
#include "image/display.h"
#include "image/formats.h"
#include <stdlib.h>
#include <webp/encode.h>
#include <webp/mux_types.h>

enum { RIFF_HEADER = 12, EXTENDED_HEADER = 18 };

/* Colour has half the resolution in a lossy WebP, and the sharp conversion keeps edges clean. */
static bool encode(const RtImage *image, const uint8_t *rgba, int quality, WebPMemoryWriter *out,
                   RtError *error) {
    WebPConfig config;
    WebPPicture picture;
    if (!WebPConfigInit(&config) || !WebPPictureInit(&picture))
        return FAIL(error, "libwebp is of another version");
    config.lossless = quality == 100;
    if (!config.lossless) config.quality = (float)quality; /* or else it is the effort */
    config.use_sharp_yuv = picture.use_argb = true;
    picture.width = image->width;
    picture.height = image->height;
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = out;
    bool ok =
        WebPPictureImportRGBA(&picture, rgba, 4 * image->width) && WebPEncode(&config, &picture);
    if (!ok)
        error_set(error, "cannot encode the WebP: %s",
                  picture.error_code >= VP8_ENC_ERROR_PARTITION0_OVERFLOW &&
                          picture.error_code != VP8_ENC_ERROR_BAD_WRITE
                      ? "it has too much detail for the format, so lower 'quality' or use PNG"
                      : "out of memory");
    WebPPictureFree(&picture);
    return ok;
}

static void write_extended(const RtImage *image, Bytes webp, FILE *stream) {
    if (memcmp(webp.at + RIFF_HEADER, "VP8X", 4) != 0) {
        uint8_t header[] = "RIFFsizeWEBPVP8X\x0A\0\0\0\0\0\0\0wwwhhh";
        put_little_endian(header + 4, 4, (uint32_t)webp.size - 8 + EXTENDED_HEADER);
        header[20] = image_is_opaque(image) ? 0 : ALPHA_FLAG;
        put_little_endian(header + 24, 3, (uint32_t)image->width - 1);
        put_little_endian(header + 27, 3, (uint32_t)image->height - 1);
        fwrite(header, 1, RIFF_HEADER + EXTENDED_HEADER, stream);
        bytes_take(&webp, RIFF_HEADER);
    }
    fwrite(webp.at, 1, webp.size, stream);
}

bool write_webp(const RtImage *image, const RtDisplay *display, FILE *stream, RtError *error) {
    uint8_t *rgba = display_bytes(image, display, 4, error);
    WebPMemoryWriter out;
    WebPMemoryWriterInit(&out);
    bool ok = rgba &&
              encode(image, rgba, display->quality ? display->quality : USUAL_QUALITY, &out, error);
    if (ok) write_extended(image, (Bytes){out.mem, out.size}, stream);
    WebPMemoryWriterClear(&out);
    free(rgba);
    return ok;
}
