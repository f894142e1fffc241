/* Reads OpenEXR, whose colours are premultiplied by alpha. The library has two C interfaces. Core
 * reads floats, but in version 3.1 neither DWA nor luminance with chroma. ImfCRgbaFile reads those,
 * as halves, which is how both store their colours. */
#include "base/memory.h"
#include "image/formats.h"
#include "image/primaries.h"
#include <ImfCRgbaFile.h>
#include <math.h>
#include <openexr.h>
#include <stdlib.h>

enum { RED, GREEN, BLUE, ALPHA, SLOTS };

typedef struct {
    exr_context_t exr;
    Bytes input;
    char cause[256]; /* Core's first complaint, which is its most exact */
    exr_attr_box2i_t window;
    exr_compression_t compression;
    const exr_attr_chlist_t *channels;
    int sources[SLOTS]; /* the channel that each is read from, or -1 */
    bool tiled;
    int32_t width, height, chunk_width, chunk_height;
} Reader;

static void keep_cause(exr_const_context_t exr, exr_result_t code, const char *message) {
    (void)code;
    void *data = NULL;
    if (!exr || exr_get_user_data(exr, &data) != EXR_ERR_SUCCESS) return;
    Reader *reader = data;
    if (!reader->cause[0]) snprintf(reader->cause, sizeof reader->cause, "%s", message);
}

static int64_t input_size(exr_const_context_t exr, void *reader) {
    (void)exr;
    return (int64_t)((Reader *)reader)->input.size;
}

static int64_t from_input(exr_const_context_t exr, void *reader, void *to, uint64_t size,
                          uint64_t offset, exr_stream_error_func_ptr_t report) {
    (void)exr;
    (void)report;
    Bytes rest = ((Reader *)reader)->input;
    if (!bytes_take(&rest, offset)) return 0;
    if (size > rest.size) size = rest.size;
    memcpy(to, rest.at, size);
    return (int64_t)size;
}

static bool damaged(const char *cause, RtError *error) {
    return FAIL(error, "the OpenEXR file is cut short or damaged: %s", cause);
}

static bool succeeded(const Reader *reader, exr_result_t status, RtError *error) {
    const char *cause = reader->cause;
    return status == EXR_ERR_SUCCESS ||
           damaged(cause[0] ? cause : exr_get_default_error_message(status), error);
}

static bool read_layout(Reader *reader, RtError *error) {
    exr_storage_t storage = EXR_STORAGE_SCANLINE;
    exr_result_t status = exr_get_storage(reader->exr, 0, &storage);
    if (storage == EXR_STORAGE_DEEP_SCANLINE || storage == EXR_STORAGE_DEEP_TILED)
        return FAIL(error, "it is a deep OpenEXR file: flatten it first");
    if (!status) status = exr_get_data_window(reader->exr, 0, &reader->window);
    if (!status) status = exr_get_compression(reader->exr, 0, &reader->compression);
    if (!status) status = exr_get_channels(reader->exr, 0, &reader->channels);
    if (!succeeded(reader, status, error)) return false;
    double width = (double)reader->window.max.x - reader->window.min.x + 1;
    double height = (double)reader->window.max.y - reader->window.min.y + 1;
    if (!canvas_check_size(width, height, HUGE_VAL, error)) return false;
    reader->width = reader->chunk_width = (int32_t)width;
    reader->height = (int32_t)height;
    reader->tiled = storage == EXR_STORAGE_TILED;
    status = reader->tiled ? exr_get_tile_sizes(reader->exr, 0, 0, 0, &reader->chunk_width,
                                                &reader->chunk_height)
                           : exr_get_scanlines_per_chunk(reader->exr, 0, &reader->chunk_height);
    return succeeded(reader, status, error);
}

/* The channel whose name is the first `length` characters of `layer` and then `letter`, or -1. */
static int find_channel(const Reader *reader, const char *layer, size_t length, char letter) {
    for (int i = 0; i < reader->channels->num_channels; i++) {
        const char *name = reader->channels->entries[i].name.str;
        if (strncmp(name, layer, length) == 0 && name[length] == letter && !name[length + 1])
            return i;
    }
    return -1;
}

static bool choose_layer(Reader *reader, const char *layer, size_t length) {
    int *sources = reader->sources;
    for (int slot = 0; slot < SLOTS; slot++)
        sources[slot] = find_channel(reader, layer, length, "RGBA"[slot]);
    return sources[RED] >= 0 || sources[GREEN] >= 0 || sources[BLUE] >= 0;
}

/* The red channel of the only layer in colour, or else of the one that Blender calls Combined. */
static const char *main_layer(const Reader *reader) {
    const char *found = NULL;
    int count = 0;
    for (int i = 0; i < reader->channels->num_channels; i++) {
        const char *name = reader->channels->entries[i].name.str, *dot = strrchr(name, '.');
        if (!dot || strcmp(dot, ".R") != 0) continue;
        if (strstr(name, "Combined.R")) return name;
        found = name;
        count++;
    }
    return count == 1 ? found : NULL;
}

static bool choose_channels(Reader *reader, RtError *error) {
    int *sources = reader->sources, count = reader->channels->num_channels;
    if (count > 1 && choose_layer(reader, "", 0)) return true;
    int grey = count == 1 ? 0 : find_channel(reader, "", 0, 'Y');
    if (grey >= 0) {
        sources[RED] = sources[GREEN] = sources[BLUE] = grey;
        if (count == 1) sources[ALPHA] = -1;
        return true;
    }
    const char *red = main_layer(reader);
    return (red && choose_layer(reader, red, strlen(red) - 1)) ||
           FAIL(error, "it has %d channels, such as '%s', but no plain R, G and B, and no Y", count,
                count > 0 ? reader->channels->entries[0].name.str : "");
}

static bool is_dwa(const Reader *reader) {
    return reader->compression == EXR_COMPRESSION_DWAA ||
           reader->compression == EXR_COMPRESSION_DWAB;
}

static bool is_beyond_core(const Reader *reader) {
    for (int i = 0; i < reader->channels->num_channels; i++) {
        const exr_attr_chlist_entry_t *channel = &reader->channels->entries[i];
        if (channel->x_sampling != 1 || channel->y_sampling != 1) return true;
    }
    return is_dwa(reader) || find_channel(reader, "R", 1, 'Y') >= 0;
}

/* Does something with the chunk whose top left pixel is (x, y), counted from the window's. */
typedef bool ChunkVisitor(const Reader *reader, const exr_chunk_info_t *chunk, int x, int y,
                          void *context, RtError *error);

static bool visit_chunks(Reader *reader, ChunkVisitor *visit, void *context, RtError *error) {
    for (int y = 0; y < reader->height; y += reader->chunk_height)
        for (int x = 0; x < reader->width; x += reader->chunk_width) {
            exr_chunk_info_t chunk;
            exr_result_t status =
                reader->tiled ? exr_read_tile_chunk_info(reader->exr, 0, x / reader->chunk_width,
                                                         y / reader->chunk_height, 0, 0, &chunk)
                              : exr_read_scanline_chunk_info(reader->exr, 0,
                                                             reader->window.min.y + y, &chunk);
            if (!succeeded(reader, status, error) || !visit(reader, &chunk, x, y, context, error))
                return false;
        }
    return true;
}

/* Before deflate, PXR24 can drop a byte in four, and DWA all but a half of a block of 64 floats. */
static bool check_chunk(const Reader *reader, const exr_chunk_info_t *chunk, int x, int y,
                        void *context, RtError *error) {
    (void)x;
    (void)y;
    (void)context;
    uint64_t ratio = MAX_DEFLATE_RATIO * (is_dwa(reader) ? 128 : 2);
    if (reader->compression == EXR_COMPRESSION_NONE) ratio = 1;
    return chunk->unpacked_size <= ratio * chunk->packed_size ||
           damaged("a block is too short for its pixels", error);
}

static RtPixel straight(const float rgba[SLOTS]) {
    /* Light with no coverage, such as a glow, keeps its colour. */
    float alpha = rgba[ALPHA], divisor = alpha > 0 && alpha < 1 ? alpha : 1;
    return (RtPixel){rgba[RED] / divisor, rgba[GREEN] / divisor, rgba[BLUE] / divisor, alpha};
}

static float sample_at(const uint8_t *line, int x, uint16_t type) {
    if (type == EXR_PIXEL_HALF) return ImfHalfToFloat((ImfHalf)unsigned_at(line + 2 * x, 2, false));
    if (type == EXR_PIXEL_UINT) return (float)unsigned_at(line + 4 * x, 4, false);
    return float_at(line + 4 * x, false);
}

/* A row holds each channel's line in turn. Returns the next row. */
static const uint8_t *unpack_row(const Reader *reader, const exr_decode_pipeline_t *decoder,
                                 const uint8_t *row, RtPixel *pixels) {
    const int *sources = reader->sources;
    const uint8_t *lines[SLOTS] = {0};
    for (int i = 0; i < decoder->channel_count; i++) {
        for (int slot = 0; slot < SLOTS; slot++)
            if (sources[slot] == i) lines[slot] = row;
        row += decoder->chunk.width * decoder->channels[i].bytes_per_element;
    }
    for (int x = 0; x < decoder->chunk.width; x++) {
        float rgba[SLOTS] = {[ALPHA] = 1};
        for (int slot = 0; slot < SLOTS; slot++)
            if (lines[slot])
                rgba[slot] = sample_at(lines[slot], x, decoder->channels[sources[slot]].data_type);
        pixels[x] = straight(rgba);
    }
    return row;
}

/* Core only decompresses. In 3.1.5 its own unpacking writes out of bounds when a channel is left
 * out, and it runs B44 over a chunk that was stored as it is because B44 did not shrink it. */
static bool paint_chunk(const Reader *reader, const exr_chunk_info_t *chunk, int x, int y,
                        void *canvas, RtError *error) {
    exr_decode_pipeline_t decoder = {0};
    exr_result_t status = exr_decoding_initialize(reader->exr, 0, chunk, &decoder);
    if (!status) status = exr_decoding_choose_default_routines(reader->exr, 0, &decoder);
    decoder.unpack_and_convert_fn = NULL;
    if (chunk->packed_size == chunk->unpacked_size) decoder.decompress_fn = NULL;
    if (!status) status = exr_decoding_run(reader->exr, 0, &decoder);
    const uint8_t *row = decoder.unpacked_buffer;
    for (int i = 0; !status && i < chunk->height; i++)
        row = unpack_row(reader, &decoder, row, canvas_pixel(canvas, x, y + i));
    exr_decoding_destroy(reader->exr, &decoder);
    return succeeded(reader, status, error);
}

static bool paint_half_rows(const Reader *reader, ImfInputFile *file, ImfRgba *row,
                            const Canvas *canvas) {
    /* The library wants the address of column 0, which need not be in the window. */
    uintptr_t origin = (uintptr_t)row - (uintptr_t)reader->window.min.x * sizeof *row;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    if (!ImfInputSetFrameBuffer(file, (ImfRgba *)origin, 1, 0)) return false;
    for (int y = 0; y < reader->height; y++) {
        if (!ImfInputReadPixels(file, reader->window.min.y + y, reader->window.min.y + y))
            return false;
        for (int x = 0; x < reader->width; x++)
            *canvas_pixel(canvas, x, y) =
                straight((float[]){ImfHalfToFloat(row[x].r), ImfHalfToFloat(row[x].g),
                                   ImfHalfToFloat(row[x].b), ImfHalfToFloat(row[x].a)});
    }
    return true;
}

/* The two interfaces parse the header apart, and the row is only as wide as Core found it. */
static bool has_same_window(const Reader *reader, const ImfInputFile *file) {
    int left, top, right, bottom;
    ImfHeaderDataWindow(ImfInputHeader(file), &left, &top, &right, &bottom);
    return left == reader->window.min.x && right == reader->window.max.x;
}

static bool paint_halves(const Reader *reader, const char *path, const Canvas *canvas,
                         RtError *error) {
    ImfInputFile *file = ImfOpenInputFile(path);
    if (!file) return damaged(ImfErrorMessage(), error);
    ImfRgba *row = allocate((size_t)reader->width, sizeof *row, error);
    bool ok = row && (has_same_window(reader, file) || damaged("it has two sizes", error)) &&
              (ImfInputChannels(file) & (IMF_WRITE_RGB | IMF_WRITE_Y) ||
               FAIL(error, "only channels named R, G, B or Y can be read from a file with DWA "
                           "compression or subsampling: save it with ZIP")) &&
              (paint_half_rows(reader, file, row, canvas) || damaged(ImfErrorMessage(), error));
    free(row);
    ImfCloseInputFile(file);
    return ok;
}

static void heed_primaries(const Reader *reader, RtImage *image) {
    exr_attr_chromaticities_t c;
    if (exr_attr_get_chromaticities(reader->exr, 0, "chromaticities", &c)) return;
    convert_primaries(image, &(Primaries){{c.red_x, c.red_y},
                                          {c.green_x, c.green_y},
                                          {c.blue_x, c.blue_y},
                                          {c.white_x, c.white_y}});
}

bool read_exr(ImageFile file, Canvas *canvas, RtError *error) {
    Reader reader = {.input = file.bytes};
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.user_data = &reader;
    setup.error_handler_fn = keep_cause;
    setup.read_fn = from_input;
    setup.size_fn = input_size;
    setup.max_tile_width = setup.max_tile_height = RT_MAX_IMAGE_SIDE;
    /* Left to itself, Core skips a damaged attribute and makes up a value for it. */
    setup.flags = EXR_CONTEXT_FLAG_STRICT_HEADER | EXR_CONTEXT_FLAG_DISABLE_CHUNK_RECONSTRUCTION;
    bool ok = succeeded(&reader, exr_start_read(&reader.exr, file.path, &setup), error) &&
              read_layout(&reader, error) && choose_channels(&reader, error) &&
              visit_chunks(&reader, check_chunk, NULL, error) &&
              canvas_open(canvas, reader.width, reader.height, (Orientation){0}, error) &&
              (is_beyond_core(&reader) ? paint_halves(&reader, file.path, canvas, error)
                                       : visit_chunks(&reader, paint_chunk, canvas, error));
    if (ok) heed_primaries(&reader, canvas->image);
    exr_finish(&reader.exr);
    return ok;
}
