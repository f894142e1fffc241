/* Writes OpenEXR: full floats, colours premultiplied by alpha, and a render's passes as layers. */
#include "base/error.h"
#include "image/formats.h"
#include <openexr.h>

/* A channel to write: one float of each pixel of an image. */
typedef struct {
    char name[32];
    const RtImage *image;
    size_t offset; /* within a pixel */
} Plane;

static int64_t to_output(exr_const_context_t exr, void *stream, const void *from, uint64_t size,
                         uint64_t offset, exr_stream_error_func_ptr_t report) {
    (void)exr;
    (void)report;
    if (fseek(stream, (long)offset, SEEK_SET) && !ferror(stream)) return -1;
    fwrite(from, 1, size, stream);
    return (int64_t)size;
}

static exr_result_t put_header(exr_context_t exr, const RtImage *image, const Plane *planes,
                               int count) {
    int part = 0;
    exr_result_t status = exr_add_part(exr, NULL, EXR_STORAGE_SCANLINE, &part);
    if (!status)
        status = exr_initialize_required_attr_simple(exr, part, image->width, image->height,
                                                     EXR_COMPRESSION_ZIP);
    for (int i = 0; !status && i < count; i++)
        status = exr_add_channel(exr, part, planes[i].name, EXR_PIXEL_FLOAT,
                                 EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1);
    return status ? status : exr_write_header(exr);
}

/* The file has its channels in the order of their names. */
static void point_at_plane(exr_coding_channel_info_t *channel, const Plane *plane, int y) {
    while (strcmp(plane->name, channel->channel_name) != 0) plane++;
    const RtPixel *row = &plane->image->pixels[image_index(plane->image, 0, y)];
    channel->encode_from_ptr = (const uint8_t *)row + plane->offset;
    channel->user_pixel_stride = sizeof *row;
    channel->user_line_stride = plane->image->width * channel->user_pixel_stride;
}

static exr_result_t put_chunk(exr_context_t exr, const Plane *planes, int y) {
    exr_chunk_info_t chunk;
    exr_encode_pipeline_t encoder = {0};
    exr_result_t status = exr_write_scanline_chunk_info(exr, 0, y, &chunk);
    if (!status) status = exr_encoding_initialize(exr, 0, &chunk, &encoder);
    for (int i = 0; !status && i < encoder.channel_count; i++)
        point_at_plane(&encoder.channels[i], planes, y);
    if (!status) status = exr_encoding_choose_default_routines(exr, 0, &encoder);
    if (!status) status = exr_encoding_run(exr, 0, &encoder);
    exr_encoding_destroy(exr, &encoder);
    return status;
}

/* The planes' images have the size of `image`. */
static bool write_planes(const RtImage *image, const Plane *planes, int count, FILE *stream,
                         RtError *error) {
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.user_data = stream;
    setup.write_fn = to_output;
    setup.zip_level = 1; /* the low bits of floats are noise, which no level shrinks */
    exr_context_t exr = NULL;
    int32_t rows = 0;
    exr_result_t status = exr_start_write(&exr, "image", EXR_WRITE_FILE_DIRECTLY, &setup);
    if (!status) status = put_header(exr, image, planes, count);
    if (!status) status = exr_get_scanlines_per_chunk(exr, 0, &rows);
    for (int y = 0; !status && y < image->height; y += rows) status = put_chunk(exr, planes, y);
    exr_finish(&exr);
    fseek(stream, 0, SEEK_END); /* the last thing written is the table after the header */
    return !status ||
           FAIL(error, "cannot encode the OpenEXR file: %s", exr_get_default_error_message(status));
}

static RtImage *premultiplied(const RtImage *image, RtError *error) {
    RtImage *copy = image_new_clear(image->width, image->height, error);
    for (size_t i = 0; copy && i < image_area(image); i++) {
        RtPixel p = image->pixels[i];
        if (p.a > 0) copy->pixels[i] = (RtPixel){p.r * p.a, p.g * p.a, p.b * p.a, p.a};
    }
    return copy;
}

/* One for each letter of `channels`, in a layer unless that is "". Returns how many it listed. */
static int list_planes(Plane *planes, const RtImage *image, const char *layer,
                       const char *channels) {
    int count = 0;
    for (; image && channels[count]; count++) {
        Plane *plane = &planes[count];
        *plane = (Plane){.image = image, .offset = (size_t)count * sizeof(float)};
        snprintf(plane->name, sizeof plane->name, "%s%s%c", layer, *layer ? "." : "",
                 channels[count]);
    }
    return count;
}

bool write_exr(const RtImage *image, const RtDisplay *display, FILE *stream, RtError *error) {
    (void)display;
    bool opaque = image_is_opaque(image);
    RtImage *copy = opaque ? NULL : premultiplied(image, error);
    if (!opaque && !copy) return false;
    Plane planes[4 * (1 + RT_PASSES)];
    int count =
        opaque ? list_planes(planes, image, "", "RGB") : list_planes(planes, copy, "", "RGBA");
    for (int pass = 0; pass < RT_PASSES; pass++)
        count += list_planes(planes + count, image->passes[pass], RT_PASS_NAMES[pass],
                             RT_PASS_INFO[pass].channels);
    bool ok = write_planes(image, planes, count, stream, error);
    rt_image_release(copy);
    return ok;
}

/* Under the plain names, which are all that many readers know. */
bool write_exr_of_pass(const RtImage *image, RtPass pass, FILE *stream, RtError *error) {
    Plane planes[4];
    const char *channels = strlen(RT_PASS_INFO[pass].channels) == 1 ? "Y" : "RGB";
    return write_planes(image, planes, list_planes(planes, image, "", channels), stream, error);
}
