/* Pictures in memory and in files. */
#pragma once

#include "rtlua/error.h"
#include "rtlua/linkage.h"
#include <stdbool.h>
#include <stdio.h>

RT_BEGIN_API

#define RT_MAX_IMAGE_SIDE 32768
#define RT_MAX_IMAGE_PIXELS 268435456
#define RT_MAX_THREADS 1024
#define RT_MAX_NOTE 192 /* bytes, with the final zero */

/* Linear light. The colour is not premultiplied by alpha. */
typedef struct {
    float r, g, b, a;
} RtPixel;

typedef struct RtImage RtImage;

/* Opaque black. */
RtImage *rt_image_new(int width, int height, RtError *error);
RtImage *rt_image_retain(RtImage *image);
void rt_image_release(RtImage *image);
bool rt_image_check_size(double width, double height, RtError *error);

int rt_image_width(const RtImage *image);
int rt_image_height(const RtImage *image);

/* Rows run from the top down, with no gap between them. */
RtPixel *rt_image_pixels(RtImage *image);

/* The exact layer, or NULL: the part of each pixel's colour that is not light, such as a backdrop's
 * or an overlay's. An RtDisplay shows that part in sRGB, whatever its exposure, tone map and gamma.
 * The layer's alpha is the share of the pixel that the part covers. */
RtImage *rt_image_exact(const RtImage *image);
/* The same, but an image without one gets one of zeros. It belongs to the image. */
RtImage *rt_image_add_exact(RtImage *image, RtError *error);

/* Copies `source` with its top left pixel at (x, y), counted from 0. What overhangs is cut off.
 * Exact colours stay so if `image` has an exact layer. */
void rt_image_paste(RtImage *image, const RtImage *source, int x, int y);

/* New images. A part keeps the passes, and resizing weighs colours by their alpha. The last has the
 * size of `below`, with `image` over it at (x, y). `threads` is as in RtDisplay. */
RtImage *rt_image_crop(const RtImage *image, int x, int y, int width, int height, RtError *error);
RtImage *rt_image_resize(const RtImage *image, int width, int height, int threads, RtError *error);
RtImage *rt_image_over(const RtImage *image, const RtImage *below, int x, int y, int threads,
                       RtError *error);

/* Reads a PNG, JPEG, WebP, TGA, BMP, GIF, PPM, PGM, PFM, Radiance HDR or OpenEXR file, whatever its
 * name. Integer colours are decoded from sRGB, or by the file's ICC profile, unless `linear`. Float
 * colours may be negative or infinite, but NaN becomes 0, and alpha is from 0 to 1. */
RtImage *rt_image_load(const char *path, bool linear, RtError *error);

typedef enum { RT_TONEMAP_NONE, RT_TONEMAP_NEUTRAL, RT_TONEMAP_AGX } RtTonemap;

/* How linear light becomes the integers of a PNG, JPEG or PPM. All zeros is the default. */
typedef struct {
    double exposure; /* in stops */
    double gamma;    /* 0 is the sRGB curve */
    RtTonemap tonemap;
    int bits;    /* 8, or 16 for a PNG or PPM; 0 means 8 */
    int threads; /* that encode a file of any format; 0 means the cores that this process may use */
    int quality; /* of a JPEG or WebP, from 1 to 100; 0 is the default */
} RtDisplay;

bool rt_display_check(const RtDisplay *display, RtError *error);
double rt_srgb_to_linear(double encoded);

/* The extension chooses the format: .png, .jpg, .webp, .ppm, .pfm, .hdr or .exr. Folders are made
 * as needed, and the file appears whole or not at all. */
bool rt_image_save(const RtImage *image, const char *path, const RtDisplay *display,
                   RtError *error);

/* Also stores `note`, a line of ASCII: inside a PNG, JPEG or WebP, and for the other formats in a
 * hidden file beside the image. */
bool rt_image_save_noted(const RtImage *image, const char *path, const RtDisplay *display,
                         const char *note, RtError *error);

/* Fails unless the file is, byte for byte, as it was saved with the note. */
bool rt_image_read_note(const char *path, char note[RT_MAX_NOTE], RtError *error);
void rt_image_drop_hidden_note(const char *path);

/* Whether rt_image_save could write `path` now. Makes its folders, and no file. */
bool rt_image_can_save(const char *path, RtError *error);

/* Whether its format can hold an image of that size. */
bool rt_image_fits(const char *path, int width, int height, RtError *error);

/* Whether `quality` applies to its format. */
bool rt_image_is_lossy(const char *path);

/* Writes and flushes a stream, in the format of an extension such as ".png". EXR needs a file. */
bool rt_image_write(const RtImage *image, const char *extension, FILE *stream,
                    const RtDisplay *display, RtError *error);

/* The same for a P3 PPM. */
bool rt_image_print(const RtImage *image, FILE *stream, const RtDisplay *display, RtError *error);

/* A PNG without compression, for a reader that is waiting for it. */
bool rt_image_write_quick_png(const RtImage *image, FILE *stream, const RtDisplay *display,
                              RtError *error);

RT_END_API
