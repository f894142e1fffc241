#include "base/memory.h"
#include "image/display.h"
#include "image/exif.h"
#include "image/formats.h"
#include <stdlib.h>
#include <turbojpeg.h>

enum { QUALITY = 95 };
enum { START_OF_IMAGE = 0xD8, END_OF_IMAGE = 0xD9, APPLICATION_1 = 0xE1, APPLICATION_2 = 0xE2 };

/* Huffman coding spends at least a bit on each block of 8x8. */
enum { MAX_PIXELS_A_BYTE = 8 * 64 };

typedef struct {
    int width, height, components;
    Orientation orientation;
    int part_count;
    Bytes parts[256]; /* of the ICC profile, which are numbered from 1 */
} Outline;

/* Zero is no marker but an escaped 0xFF, and restart markers belong to the coded pixels. */
static bool is_marker(uint8_t code) {
    return code >= 0xC0 && code != 0xFF && (code & 0xF8) != 0xD0;
}

static bool is_frame_header(int code) {
    return code <= 0xCF && code != 0xC4 && code != 0xC8 && code != 0xCC;
}

/* Passes over coded pixels and padding. Returns 0 at the end of the file. */
static int take_marker(Bytes *file) {
    for (const uint8_t *mark; (mark = memchr(file->at, 0xFF, file->size));) {
        bytes_take(file, (size_t)(mark - file->at) + 1);
        if (file->size > 0 && is_marker(*file->at)) return *bytes_take(file, 1);
    }
    return 0;
}

static void note_segment(int code, Bytes body, Outline *outline) {
    if (is_frame_header(code) && body.size >= 6 && !outline->components) {
        outline->height = (int)unsigned_at(body.at + 1, 2, true);
        outline->width = (int)unsigned_at(body.at + 3, 2, true);
        outline->components = body.at[5];
    }
    if (code == APPLICATION_1 && bytes_match(&body, "Exif") && bytes_take(&body, 2))
        outline->orientation = exif_orientation(body);
    if (code == APPLICATION_2 && bytes_match(&body, "ICC_PROFILE") && body.size >= 3) {
        const uint8_t *head = bytes_take(&body, 3); /* a NUL, the part's number, and the count */
        outline->parts[head[1]] = body;
        outline->part_count = head[2];
    }
}

/* False if the file ends before its end marker. libjpeg would only warn, and fill in grey. */
static bool find_outline(Bytes file, Outline *outline) {
    for (int code; (code = take_marker(&file));) {
        if (code == END_OF_IMAGE) return true;
        if (code == START_OF_IMAGE) continue;
        const uint8_t *length = bytes_take(&file, 2);
        if (!length) return false;
        size_t size = unsigned_at(length, 2, true);
        Bytes body = {file.at, size < 2 ? 0 : size - 2};
        if (!bytes_take(&file, body.size)) return false;
        note_segment(code, body, outline);
    }
    return false;
}

/* Some phones and webcams write sound pictures that libjpeg warns of. TurboJPEG tells its warnings
 * apart by their text alone. */
static bool is_harmless(const char *warning) {
    return strstr(warning, "extraneous bytes") || strstr(warning, "Invalid SOS parameters") ||
           strstr(warning, "unknown JFIF revision");
}

static bool decode(Bytes file, const Outline *outline, uint8_t *rgb, RtError *error) {
    tjhandle decoder = tjInitDecompress();
    bool ok = decoder &&
              (tjDecompress2(decoder, file.at, file.size, rgb, outline->width, 0, outline->height,
                             TJPF_RGB, TJFLAG_ACCURATEDCT | TJFLAG_LIMITSCANS) == 0 ||
               is_harmless(tjGetErrorStr2(decoder)));
    if (!ok) error_set(error, "the JPEG is damaged or of a rare kind: %s", tjGetErrorStr2(decoder));
    if (decoder) tjDestroy(decoder);
    return ok;
}

static bool keep_profile(const Outline *outline, IccProfile *profile, RtError *error) {
    for (int part = 1; part <= outline->part_count; part++)
        if (!outline->parts[part].at) return true;
    profile->is_grey = outline->components == 1;
    return !outline->part_count ||
           icc_keep(profile, outline->parts + 1, outline->part_count, error);
}

static void paint(const Canvas *canvas, const uint8_t *rgb) {
    for (int row = 0; row < canvas->rows; row++)
        for (int column = 0; column < canvas->columns; column++, rgb += 3)
            *canvas_pixel(canvas, column, row) =
                (RtPixel){(float)rgb[0] / 255, (float)rgb[1] / 255, (float)rgb[2] / 255, 1};
}

bool read_jpeg(ImageFile file, Canvas *canvas, RtError *error) {
    Outline outline = {0};
    if (!find_outline(file.bytes, &outline)) return FAIL(error, CUT_SHORT);
    /* Inks have no colours without the printer's profile. */
    if (outline.components == 4) return FAIL(error, "it is a CMYK JPEG: save it as RGB");
    int width = outline.width, height = outline.height;
    if (!canvas_check_size(width, height, (double)file.bytes.size * MAX_PIXELS_A_BYTE, error))
        return false;
    uint8_t *rgb = allocate((size_t)width * (size_t)height, 3, error);
    bool ok = rgb && decode(file.bytes, &outline, rgb, error) &&
              canvas_open(canvas, width, height, outline.orientation, error) &&
              keep_profile(&outline, &canvas->profile, error);
    if (ok) paint(canvas, rgb);
    free(rgb);
    return ok;
}

/* Colour keeps its full resolution: subsampling smears the sharp edges of a render. */
static bool encode(const RtImage *image, const uint8_t *bytes, int quality, FILE *stream,
                   RtError *error) {
    tjhandle encoder = tjInitCompress();
    unsigned char *jpeg = NULL;
    unsigned long size = 0;
    bool ok = encoder && tjCompress2(encoder, bytes, image->width, 0, image->height, TJPF_RGB,
                                     &jpeg, &size, TJSAMP_444, quality, TJFLAG_ACCURATEDCT) == 0;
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
    bool ok =
        bytes && encode(image, bytes, display->quality ? display->quality : QUALITY, stream, error);
    free(bytes);
    return ok;
}
