#include "image/bmp.h"
#include "base/memory.h"
#include "image/formats.h"
#include <math.h>
#include <stdlib.h>

/* Offsets in the file, for all headers but OS/2's first. */
enum { PIXELS_AT = 10, HEADER = 14, WIDTH = 18, HEIGHT = 22, PLANES = 26, BITS = 28, CODING = 30 };
enum { MASKS = 54 };
enum { OS2_HEADER = 12, SHORT_HEADER = 40, HEADER_WITH_ALPHA = 56, HEADER_4 = 108 };
enum { PLAIN, RUNS_OF_8, RUNS_OF_4, MASKED, MASKED_WITH_ALPHA = 6 };
enum { COLORS = 256 };

typedef struct {
    int32_t width, height; /* the height is negative for rows from the top */
    uint32_t bits, coding;
    size_t color_size;
    Bytes masks, palette, pixels;
} Bmp;

static bool has_runs(const Bmp *bmp) {
    return bmp->coding == RUNS_OF_8 || bmp->coding == RUNS_OF_4;
}

static bool read_header(Bytes file, Bmp *bmp, RtError *error) {
    if (file.size < WIDTH) return FAIL(error, CUT_SHORT);
    size_t header = unsigned_at(file.at + HEADER, 4, false),
           start = unsigned_at(file.at + PIXELS_AT, 4, false);
    bool is_os2 = header == OS2_HEADER;
    if ((!is_os2 && header < SHORT_HEADER) || start < HEADER || start - HEADER < header)
        return FAIL(error, "the BMP is damaged: its header has no known size");
    if (start > file.size) return FAIL(error, CUT_SHORT);
    int size = is_os2 ? 2 : 4;
    *bmp = (Bmp){.width = (int32_t)unsigned_at(file.at + WIDTH, size, false),
                 .height = (int32_t)unsigned_at(file.at + WIDTH + size, size, false),
                 .bits = unsigned_at(file.at + (is_os2 ? BITS - 4 : BITS), 2, false),
                 .coding = is_os2 ? PLAIN : unsigned_at(file.at + CODING, 4, false),
                 .color_size = is_os2 ? 3 : 4,
                 .palette = {file.at + HEADER + header, start - HEADER - header},
                 .pixels = {file.at + start, file.size - start}};
    if (bmp->coding == MASKED || bmp->coding == MASKED_WITH_ALPHA) {
        bool has_alpha = bmp->coding == MASKED_WITH_ALPHA || header >= HEADER_WITH_ALPHA;
        bmp->masks = (Bytes){file.at + MASKS, has_alpha ? 16 : 12};
    }
    bool is_known = bmp->masks.size ? start >= MASKS + bmp->masks.size : bmp->coding < MASKED;
    return (is_known && bmp->bits > 0 && bmp->bits <= 32) ||
           FAIL(error, "the BMP is damaged or of a rare kind: save it again as a PNG");
}

/* The pixels of a run, or of a stretch without one. Each becomes a byte. */
static void put_pixels(const Bmp *bmp, const uint8_t *values, bool is_run, size_t count,
                       uint8_t *out) {
    size_t shared = bmp->coding == RUNS_OF_4; /* whether two pixels share a byte */
    for (size_t i = 0; i < count; i++) {
        uint8_t value = values[is_run ? 0 : i >> shared];
        out[i] = !shared ? value : i % 2 ? value & 15 : value >> 4;
    }
}

/* After a 0, a byte is one of these, or else a count of pixels that follow. */
enum { END_OF_ROW, END_OF_PICTURE, JUMP };

static size_t size_after(const Bmp *bmp, size_t code) {
    if (code <= JUMP) return code == JUMP ? 2 : 0;
    size_t size = bmp->coding == RUNS_OF_4 ? (code + 1) / 2 : code;
    return size + size % 2;
}

/* A run is a count and a value. What is jumped over has the first colour. */
static bool expand_runs(const Bmp *bmp, size_t rows, size_t stride, uint8_t *out, RtError *error) {
    Bytes file = bmp->pixels;
    for (size_t x = 0, y = 0; y < rows;) {
        const uint8_t *pair = bytes_take(&file, 2);
        if (!pair || (!pair[0] && !bytes_take(&file, size_after(bmp, pair[1]))))
            return FAIL(error, CUT_SHORT);
        bool is_run = pair[0] > 0;
        size_t count = pair[!is_run];
        if (is_run || count > JUMP) {
            if (x < stride)
                put_pixels(bmp, pair + 2 - is_run, is_run, count < stride - x ? count : stride - x,
                           out + y * stride + x);
            x += count;
        } else if (count == JUMP) {
            x += pair[2];
            y += pair[3];
        } else {
            x = 0;
            y = count == END_OF_ROW ? y + 1 : rows;
        }
    }
    return true;
}

static void put(uint8_t *at, uint32_t value) {
    for (int i = 0; i < 4; i++) at[i] = (uint8_t)(value >> 8 * i);
}

static void write_header(const Bmp *bmp, size_t start, uint8_t *out) {
    out[0] = 'B';
    out[1] = 'M';
    put(out + PIXELS_AT, (uint32_t)start);
    put(out + HEADER, HEADER_4);
    put(out + WIDTH, (uint32_t)bmp->width);
    put(out + HEIGHT, (uint32_t)bmp->height);
    out[PLANES] = 1;
    out[BITS] = (uint8_t)bmp->bits;
    out[CODING] = bmp->masks.size ? MASKED : PLAIN;
    if (bmp->masks.size) memcpy(out + MASKS, bmp->masks.at, bmp->masks.size);
    Bytes palette = bmp->palette;
    for (size_t at = HEADER + HEADER_4; at < start && palette.size >= bmp->color_size; at += 4)
        memcpy(out + at, bytes_take(&palette, bmp->color_size), 3);
}

uint8_t *plain_bmp(Bytes file, size_t *size, RtError *error) {
    Bmp bmp;
    if (!read_header(file, &bmp, error)) return NULL;
    if (has_runs(&bmp)) bmp.bits = 8;
    double height = fabs((double)bmp.height), most = has_runs(&bmp) ? UINT8_MAX : 8.0 / bmp.bits;
    if (!canvas_check_size(bmp.width, height, (double)bmp.pixels.size * most, error)) return NULL;
    size_t rows = (size_t)height, stride = ((size_t)bmp.width * bmp.bits + 31) / 32 * 4;
    size_t start = HEADER + HEADER_4 + (bmp.bits <= 8 ? 4 * COLORS : 0);
    *size = start + (has_runs(&bmp) ? rows * stride : bmp.pixels.size);
    uint8_t *plain = allocate(*size, 1, error);
    if (!plain) return NULL;
    write_header(&bmp, start, plain);
    if (!has_runs(&bmp)) memcpy(plain + start, bmp.pixels.at, bmp.pixels.size);
    if (!has_runs(&bmp) || expand_runs(&bmp, rows, stride, plain + start, error)) return plain;
    free(plain);
    return NULL;
}
