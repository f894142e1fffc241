/* Writes OpenEXR: full floats, colours premultiplied by alpha, and a render's passes as layers.
 * The library packs a chunk under a lock, and in 3.1 compresses with zlib, which is slow on noise.
 * So it is given chunks that are ready. */
#include "base/memory.h"
#include "image/bands.h"
#include "image/formats.h"
#include <libdeflate.h>
#include <openexr.h>
#include <stdlib.h>

/* A channel to write: one float of each pixel of an image. */
typedef struct {
    char name[32];
    const RtImage *image;
    int component;
    bool is_premultiplied;
} Plane;

typedef struct {
    const RtImage *image; /* has the size of the planes' */
    Plane planes[4 * (1 + RT_PASSES)];
    int count;
    exr_context_t context;
} Exr;

static bool encoded(exr_result_t status, RtError *error) {
    return !status ||
           FAIL(error, "cannot encode the OpenEXR file: %s", exr_get_default_error_message(status));
}

static int64_t to_output(exr_const_context_t exr, void *stream, const void *from, uint64_t size,
                         uint64_t offset, exr_stream_error_func_ptr_t report) {
    (void)exr;
    (void)report;
    if (fseek(stream, (long)offset, SEEK_SET) && !ferror(stream)) return -1;
    fwrite(from, 1, size, stream);
    return (int64_t)size;
}

static exr_result_t put_header(const Exr *exr) {
    int part = 0;
    exr_result_t status = exr_add_part(exr->context, NULL, EXR_STORAGE_SCANLINE, &part);
    if (!status)
        status = exr_initialize_required_attr_simple(exr->context, part, exr->image->width,
                                                     exr->image->height, EXR_COMPRESSION_ZIP);
    for (int i = 0; !status && i < exr->count; i++)
        status = exr_add_channel(exr->context, part, exr->planes[i].name, EXR_PIXEL_FLOAT,
                                 EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1);
    return status ? status : exr_write_header(exr->context);
}

/* Row by row, and in each the planes one after another. */
static void pack(const Exr *exr, const Band *band, float *out) {
    for (int y = band->top; y < band->top + band->rows; y++)
        for (const Plane *plane = exr->planes; plane < exr->planes + exr->count; plane++) {
            const RtPixel *row = &plane->image->pixels[image_index(plane->image, 0, y)];
            for (const RtPixel *pixel = row; pixel < row + exr->image->width; pixel++) {
                float value = ((const float *)pixel)[plane->component];
                *out++ = !plane->is_premultiplied ? value : pixel->a > 0 ? value * pixel->a : 0;
            }
        }
}

/* What ZIP deflates: the even bytes and then the odd ones, each as a step from the one before. */
static void predict(const uint8_t *bytes, size_t size, uint8_t *restrict steps) {
    size_t half = size / 2;
    steps[0] = bytes[0];
    steps[half] = (uint8_t)(bytes[1] - bytes[size - 2] + 128);
    for (size_t i = 1; i < half; i++) {
        steps[i] = (uint8_t)(bytes[2 * i] - bytes[2 * i - 2] + 128);
        steps[half + i] = (uint8_t)(bytes[2 * i + 1] - bytes[2 * i - 1] + 128);
    }
}

/* A chunk that would not shrink is stored as it is. The low bits of floats are noise, which no
 * level of compression shrinks. */
static bool encode_chunk(const void *context, Band *band, RtError *error) {
    const Exr *exr = context;
    size_t size = band_area(exr->image, band) * (size_t)exr->count * sizeof(float);
    struct libdeflate_compressor *zip = libdeflate_alloc_compressor(1);
    uint8_t *steps = allocate(size, 1, error);
    float *floats = allocate(size, 1, error);
    band->bytes = (uint8_t *)floats;
    bool ok = (zip && steps && floats) || FAIL(error, "out of memory");
    if (ok) {
        pack(exr, band, floats);
        predict(band->bytes, size, steps);
        band->size = libdeflate_zlib_compress(zip, steps, size, band->bytes, size - 1);
    }
    if (ok && band->size == 0) {
        pack(exr, band, floats);
        band->size = size;
    }
    libdeflate_free_compressor(zip);
    free(steps);
    return ok;
}

static bool put_chunk(void *context, const Band *band, RtError *error) {
    const Exr *exr = context;
    return encoded(exr_write_scanline_chunk(exr->context, 0, band->top, band->bytes, band->size),
                   error);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const Plane *)a)->name, ((const Plane *)b)->name);
}

/* The file has its channels in the order of their names. */
static bool write_planes(Exr *exr, int threads, FILE *stream, RtError *error) {
    qsort(exr->planes, (size_t)exr->count, sizeof(Plane), compare_names);
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.user_data = stream;
    setup.write_fn = to_output;
    BandEncoder encoder = {exr->image, .threads = threads, .encode = encode_chunk,
                           .write = put_chunk, .context = exr};
    exr_result_t status = exr_start_write(&exr->context, "image", EXR_WRITE_FILE_DIRECTLY, &setup);
    if (!status) status = put_header(exr);
    if (!status) status = exr_get_scanlines_per_chunk(exr->context, 0, &encoder.rows);
    bool ok = encoded(status, error) && encode_in_bands(&encoder, error);
    exr_finish(&exr->context);
    fseek(stream, 0, SEEK_END); /* the last thing written is the table after the header */
    return ok;
}

/* One for each letter of `channels`, in a layer unless that is "". */
static void add_planes(Exr *exr, const RtImage *image, const char *layer, const char *channels) {
    bool has_alpha = strchr(channels, 'A') != NULL;
    for (int i = 0; image && channels[i]; i++) {
        Plane *plane = &exr->planes[exr->count++];
        *plane = (Plane){
            .image = image, .component = i, .is_premultiplied = has_alpha && channels[i] != 'A'};
        snprintf(plane->name, sizeof plane->name, "%s%s%c", layer, *layer ? "." : "", channels[i]);
    }
}

bool write_exr(const RtImage *image, const RtDisplay *display, FILE *stream, RtError *error) {
    Exr exr = {.image = image};
    add_planes(&exr, image, "", image_is_opaque(image) ? "RGB" : "RGBA");
    for (int pass = 0; pass < RT_PASSES; pass++)
        add_planes(&exr, image->passes[pass], RT_PASS_NAMES[pass], RT_PASS_INFO[pass].channels);
    return write_planes(&exr, display->threads, stream, error);
}

/* Under the plain names, which are all that many readers know. */
bool write_exr_of_pass(const RtImage *image, RtPass pass, int threads, FILE *stream,
                       RtError *error) {
    Exr exr = {.image = image};
    add_planes(&exr, image, "", strlen(RT_PASS_INFO[pass].channels) == 1 ? "Y" : "RGB");
    return write_planes(&exr, threads, stream, error);
}
