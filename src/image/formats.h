/* A reader and a writer for each file format. */
#pragma once

#include "image/bytes.h"
#include "image/canvas.h"

#define CUT_SHORT "it is cut short"

/* Deflate's best case is two bits for a run of 258 bytes. */
enum { MAX_DEFLATE_RATIO = 1032 };

/* Of the lossy formats, but for JPEG. */
enum { USUAL_QUALITY = 90 };

typedef struct {
    const char *path;
    Bytes bytes; /* all of it, which starts with the format's signature */
} ImageFile;

/* Opens the canvas and paints all of it. On failure the caller releases the canvas's image and
 * profile, and adds the file's name to the message. */
typedef bool ImageReader(ImageFile file, Canvas *canvas, RtError *error);

/* Leaves it to the caller to ask the stream whether a write failed. */
typedef bool ImageWriter(const RtImage *image, const RtDisplay *display, FILE *stream,
                         RtError *error);

ImageReader read_png, read_jpeg, read_ppm, read_pfm, read_hdr, read_exr;
ImageReader read_webp, read_tga, read_bmp, read_gif;
ImageWriter write_png, write_jpeg, write_ppm, write_pfm, write_hdr, write_exr, write_webp;

/* These two write the numbers of a pass as they are. */
bool write_png_of_ids(const RtImage *ids, int threads, FILE *stream, RtError *error);
bool write_exr_of_pass(const RtImage *image, RtPass pass, int threads, FILE *stream,
                       RtError *error);
