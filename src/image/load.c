#include "image/load.h"
#include "base/memory.h"
#include "image/signature.h"
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Before the file is opened, because opening a pipe would wait for its writer. */
static bool find_size(const char *path, size_t *size, RtError *error) {
    struct stat status;
    if (stat(path, &status)) return FAIL(error, "%s", strerror(errno));
    if (S_ISDIR(status.st_mode)) return FAIL(error, "it is a folder");
    *size = (size_t)status.st_size;
    return S_ISREG(status.st_mode) || FAIL(error, "not a regular file");
}

/* Only a file of a known format is read whole. */
static const Readable *read_stream(FILE *stream, const char *path, size_t size, Canvas *canvas,
                                   RtError *error) {
    uint8_t start[SIGNATURE_SIZE];
    size_t start_size = fread(start, 1, size < sizeof start ? size : sizeof start, stream);
    const Readable *format = recognize_format(start, start_size, error);
    uint8_t *bytes = format ? allocate(size, 1, error) : NULL;
    if (bytes) {
        memcpy(bytes, start, start_size);
        size = start_size + fread(bytes + start_size, 1, size - start_size, stream);
    }
    bool ok = (!ferror(stream) || FAIL(error, "%s", strerror(errno))) && bytes &&
              format->read((ImageFile){path, {bytes, size}}, canvas, error);
    free(bytes);
    return ok ? format : NULL;
}

static const Readable *read_file(const char *path, Canvas *canvas, RtError *error) {
    size_t size = 0;
    if (!find_size(path, &size, error)) return NULL;
    FILE *stream = fopen(path, "rbe");
    if (!stream) {
        error_set(error, "%s", strerror(errno));
        return NULL;
    }
    const Readable *format = read_stream(stream, path, size, canvas, error);
    fclose(stream);
    return format;
}

static float number(float value) { return isnan(value) ? 0 : value; }

/* One NaN would spread to all that is computed from it. Infinity stays, as a depth may be that. */
static void tame_floats(RtImage *image) {
    for (size_t i = 0; i < image_area(image); i++) {
        RtPixel p = image->pixels[i];
        float alpha = p.a < 0 ? 0 : p.a;
        image->pixels[i] = (RtPixel){number(p.r), number(p.g), number(p.b), alpha < 1 ? alpha : 1};
    }
}

/* `format` is NULL if the reading failed. */
static RtImage *finish_reading(const char *name, const Readable *format, Canvas canvas,
                               RtError *cause, Encoding *encoding, RtError *error) {
    if (!format) {
        rt_image_release(canvas.image);
        free(canvas.profile.bytes);
        error_blank_controls(cause);
        error_set(error, "cannot read '%s': %s", name, cause->message);
        return NULL;
    }
    *encoding = (Encoding){format->is_encoded, canvas.profile};
    if (!format->is_encoded) tame_floats(canvas.image);
    return canvas.image;
}

RtImage *image_read(const char *path, Encoding *encoding, RtError *error) {
    Canvas canvas = {0};
    RtError cause;
    const Readable *format = read_file(path, &canvas, &cause);
    return finish_reading(path, format, canvas, &cause, encoding, error);
}

RtImage *image_decode(const char *name, const uint8_t *bytes, size_t size, Encoding *encoding,
                      RtError *error) {
    Canvas canvas = {0};
    RtError cause;
    const Readable *format = recognize_format(bytes, size, &cause);
    /* The reader of OpenEXR goes back to the file by its path for some codecs. */
    bool ok = format &&
              (format->read != read_exr || FAIL(&cause, "OpenEXR must be in a file of its own")) &&
              format->read((ImageFile){name, {bytes, size}}, &canvas, &cause);
    return finish_reading(name, ok ? format : NULL, canvas, &cause, encoding, error);
}

typedef struct {
    float encoded, linear;
} Decoding;

/* A file has at most 65,536 levels, so each needs its pow() only once. */
static float decode_level(Decoding known[UINT16_MAX + 1], float encoded) {
    Decoding *level = &known[(int)(encoded * UINT16_MAX)];
    if (level->encoded != encoded)
        *level = (Decoding){encoded, (float)rt_srgb_to_linear((double)encoded)};
    return level->linear;
}

static bool decode_srgb(RtImage *image, RtError *error) {
    Decoding *known = allocate(UINT16_MAX + 1, sizeof *known, error);
    if (!known) return false;
    for (RtPixel *p = image->pixels; p < image->pixels + image_area(image); p++)
        *p = (RtPixel){decode_level(known, p->r), decode_level(known, p->g),
                       decode_level(known, p->b), p->a};
    free(known);
    return true;
}

/* Takes over the image. */
static RtImage *decode_colors(RtImage *image, const IccProfile *profile, RtError *error) {
    RtImage *colors = NULL;
    if (icc_decode(profile, image, &colors, error) && !colors && decode_srgb(image, error))
        return image;
    rt_image_release(image);
    return colors;
}

RtImage *rt_image_load(const char *path, bool linear, RtError *error) {
    Encoding encoding = {0};
    RtImage *image = image_read(path, &encoding, error);
    if (image && encoding.is_encoded && !linear)
        image = decode_colors(image, &encoding.profile, error);
    free(encoding.profile.bytes);
    return image;
}
