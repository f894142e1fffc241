/* TGA, BMP and GIF, by stb_image. It trusts a header's size and takes a cut file to go on in zeros,
 * so both are checked here. */
#include "base/memory.h"
#include "image/bmp.h"
#include "image/formats.h"
#include <errno.h>
#include <stdlib.h>

#define STBI_ONLY_TGA
#define STBI_ONLY_BMP
#define STBI_ONLY_GIF
#define STBI_NO_LINEAR
#define STBI_NO_STDIO
/* These two leave it no variable that is read, so the compiler drops its global state. */
#define STBI_NO_FAILURE_STRINGS
#ifndef __clang_analyzer__
#define STB_IMAGE_STATIC
#pragma GCC diagnostic ignored "-Wunused-function"
#define STB_IMAGE_IMPLEMENTATION
#endif
#include <stb_image.h>

typedef struct {
    Bytes left;
    bool is_cut; /* more was wanted when nothing was left */
} Source;

static void skip(void *source, int count) {
    Bytes *left = &((Source *)source)->left;
    if (!bytes_take(left, (size_t)count)) bytes_take(left, left->size);
}

static int take(void *context, char *bytes, int wanted) {
    Source *source = context;
    size_t count = (size_t)wanted < source->left.size ? (size_t)wanted : source->left.size;
    source->is_cut |= count == 0;
    memcpy(bytes, source->left.at, count);
    skip(source, (int)count);
    return (int)count;
}

static int is_at_end(void *source) { return ((Source *)source)->left.size == 0; }

static bool decode(const char *format, Bytes file, Orientation orientation, Canvas *canvas,
                   RtError *error) {
    Source source = {file, false};
    int width = 0, height = 0;
    errno = 0;
    uint8_t *rgba = stbi_load_from_callbacks(&(stbi_io_callbacks){take, skip, is_at_end}, &source,
                                             &width, &height, &(int){0}, 4);
    if (source.is_cut)
        error_set(error, CUT_SHORT);
    else if (!rgba && errno == ENOMEM)
        error_set(error, "out of memory");
    else if (!rgba)
        error_set(error, "the %s is damaged or of a rare kind: save it again as a PNG", format);
    bool ok = rgba && !source.is_cut && canvas_open(canvas, width, height, orientation, error);
    if (ok) canvas_paint(canvas, rgba, false);
    stbi_image_free(rgba);
    return ok;
}

static uint32_t little(Bytes file, size_t offset, int size) {
    return unsigned_at(file.at + offset, size, false);
}

/* An animation gives its first frame. */
bool read_gif(ImageFile file, Canvas *canvas, RtError *error) {
    enum { HEADER_SIZE = 13, LONGEST_CODE = 4096 };
    Bytes gif = file.bytes;
    if (gif.size < HEADER_SIZE) return FAIL(error, CUT_SHORT);
    return canvas_check_size(little(gif, 6, 2), little(gif, 8, 2), (double)gif.size * LONGEST_CODE,
                             error) &&
           decode("GIF", gif, (Orientation){0}, canvas, error);
}

/* Programs that have no use for the fourth byte of a pixel leave it 0. */
static void ignore_unused_alpha(RtImage *image) {
    RtPixel *pixels = rt_image_pixels(image);
    size_t count = (size_t)rt_image_width(image) * (size_t)rt_image_height(image);
    for (size_t i = 0; i < count; i++)
        if (pixels[i].a > 0) return;
    for (size_t i = 0; i < count; i++) pixels[i].a = 1;
}

bool read_tga(ImageFile file, Canvas *canvas, RtError *error) {
    enum { HEADER_SIZE = 18, HAS_RUNS = 8, LONGEST_RUN = 128, FROM_RIGHT = 0x10 };
    Bytes tga = file.bytes, pixels = tga;
    if (!bytes_take(&pixels, HEADER_SIZE + (size_t)tga.at[0])) return FAIL(error, CUT_SHORT);
    size_t palette_size = tga.at[1] ? little(tga, 5, 2) * ((tga.at[7] + 7U) / 8) : 0;
    if (!bytes_take(&pixels, palette_size)) return FAIL(error, CUT_SHORT);
    int pixel_size = tga.at[16] ? (tga.at[16] + 7) / 8 : 1;
    double room = (double)pixels.size * (tga.at[2] & HAS_RUNS ? LONGEST_RUN : 1) / pixel_size;
    if (!canvas_check_size(little(tga, 12, 2), little(tga, 14, 2), room, error) ||
        !decode("TGA", tga, (Orientation){.from_right = tga.at[17] & FROM_RIGHT}, canvas, error))
        return false;
    ignore_unused_alpha(canvas->image);
    return true;
}

bool read_bmp(ImageFile file, Canvas *canvas, RtError *error) {
    size_t size = 0;
    uint8_t *plain = plain_bmp(file.bytes, &size, error);
    bool ok = plain && decode("BMP", (Bytes){plain, size}, (Orientation){0}, canvas, error);
    if (ok) ignore_unused_alpha(canvas->image);
    free(plain);
    return ok;
}
