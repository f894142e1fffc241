/* Radiance HDR: a pixel is three 8-bit mantissas and the exponent that they share. Radiance itself
 * adds half a step to each mantissa. Like most other programs this does not, so that 0 and 1 are
 * exact, and rounds when it writes instead. */
#include "base/c_locale.h"
#include "base/memory.h"
#include "image/bands.h"
#include "image/formats.h"
#include <math.h>
#include <stdlib.h>

enum { BIAS = 128 + 8, MIN_RUN = 4, MAX_RUN = 127, MAX_LITERALS = 128 };

#define BAD_RUN "it is damaged: a run of pixels does not fit its row"

typedef uint8_t Rgbe[4];

typedef struct {
    int columns, rows;
    Orientation orientation;
    double gain[3]; /* what the pixels have been multiplied by since they were radiances */
} Header;

typedef char Line[128];

/* Only rows of these widths can have runs in each channel. */
static bool can_have_runs(int width) { return width >= 8 && width <= 0x7FFF; }

/* Without its line end. The lines that matter are short, so a long one may lose its tail. */
static bool take_line(Bytes *file, Line line, RtError *error) {
    const uint8_t *start = file->at, *end = memchr(start, '\n', file->size);
    if (!end) return FAIL(error, CUT_SHORT);
    size_t size = (size_t)(end - start);
    bytes_take(file, size + 1);
    if (size > 0 && end[-1] == '\r') size--;
    if (size >= sizeof(Line)) size = sizeof(Line) - 1;
    memcpy(line, start, size);
    line[size] = 0;
    return true;
}

/* What follows `name`, or NULL if the line does not start with it. */
static char *value_of(char *line, const char *name) {
    return strncmp(line, name, strlen(name)) == 0 ? line + strlen(name) : NULL;
}

static double take_number(char **text) {
    locale_t before = c_locale_enter();
    double number = strtod(*text, text);
    c_locale_leave(before);
    return number;
}

/* FreeImage writes 0 into every file, and means none. */
static double exposure_of(char *text) {
    char *end = text;
    double exposure = take_number(&end);
    return exposure == 0 && end > text ? 1 : exposure;
}

static bool read_variable(char *line, Header *header, RtError *error) {
    const char *format = value_of(line, "FORMAT=");
    if (format && !strstr(format, "32-bit_rle_rgbe"))
        return FAIL(error, "its pixels are not RGBE: it has %s", line);
    char *exposure = value_of(line, "EXPOSURE="), *correction = value_of(line, "COLORCORR=");
    for (int c = 0; c < 3; c++) {
        if (exposure) header->gain[c] *= exposure_of(exposure);
        if (correction) header->gain[c] *= take_number(&correction);
        if (!isnormal(header->gain[c]) || header->gain[c] < 0)
            return FAIL(error, "it is damaged: it has %s", line);
    }
    return true;
}

/* Such as "-Y 480". Returns 'X' or 'Y', or 0 if the text is something else. */
static int take_axis(char **text, long *count, Orientation *orientation) {
    char *axis = *text + strspn(*text, " \t");
    if ((axis[0] != '+' && axis[0] != '-') || (axis[1] != 'X' && axis[1] != 'Y')) return 0;
    *count = strtol(axis + 2, text, 10);
    if (axis[1] == 'X') orientation->from_right = axis[0] == '-';
    if (axis[1] == 'Y') orientation->from_bottom = axis[0] == '+';
    return axis[1];
}

static bool read_size(char *line, Header *header, RtError *error) {
    long rows = 0, columns = 0;
    int slow = take_axis(&line, &rows, &header->orientation);
    int fast = take_axis(&line, &columns, &header->orientation);
    if (!slow || !fast || slow == fast)
        return FAIL(error, "it is damaged: no size follows its header");
    if (!canvas_check_size((double)columns, (double)rows, HUGE_VAL, error)) return false;
    header->orientation.transposed = slow == 'X';
    header->columns = (int)columns;
    header->rows = (int)rows;
    return true;
}

static bool take_header(Bytes *file, Header *header, RtError *error) {
    *header = (Header){.gain = {1, 1, 1}};
    Line line;
    do {
        if (!take_line(file, line, error) || !read_variable(line, header, error)) return false;
    } while (line[0]);
    return take_line(file, line, error) && read_size(line, header, error);
}

static bool take_channel(Bytes *file, Rgbe *row, int width, int channel, RtError *error) {
    for (int x = 0; x < width;) {
        const uint8_t *code = bytes_take(file, 1);
        if (!code) return FAIL(error, CUT_SHORT);
        bool is_run = *code > MAX_LITERALS;
        int count = is_run ? *code - MAX_LITERALS : *code;
        if (count == 0 || count > width - x) return FAIL(error, BAD_RUN);
        const uint8_t *values = bytes_take(file, is_run ? 1 : (size_t)count);
        if (!values) return FAIL(error, CUT_SHORT);
        for (int i = 0; i < count; i++) row[x++][channel] = values[is_run ? 0 : i];
    }
    return true;
}

/* Whole pixels. Mantissas of 1, 1, 1 repeat the last pixel, and several such give the count's bytes
 * from the lowest up. */
static bool take_flat_row(Bytes *file, Rgbe *row, int width, RtError *error) {
    for (int x = 0, shift = 0; x < width;) {
        const uint8_t *pixel = bytes_take(file, sizeof(Rgbe));
        if (!pixel) return FAIL(error, CUT_SHORT);
        if (x == 0 || memcmp(pixel, "\1\1\1", 3) != 0) {
            memcpy(row[x++], pixel, sizeof(Rgbe));
            shift = 0;
            continue;
        }
        if (shift > 8 || pixel[3] << shift > width - x) return FAIL(error, BAD_RUN);
        for (int i = 0; i < pixel[3] << shift; i++, x++) memcpy(row[x], row[x - 1], sizeof(Rgbe));
        shift += 8;
    }
    return true;
}

static bool take_row(Bytes *file, Rgbe *row, int width, RtError *error) {
    const uint8_t *mark = file->at;
    if (!can_have_runs(width) || file->size < 4 || mark[0] != 2 || mark[1] != 2 || mark[2] >= 128)
        return take_flat_row(file, row, width, error);
    if (unsigned_at(bytes_take(file, 4) + 2, 2, true) != (uint32_t)width)
        return FAIL(error, "it is damaged: a row is not as wide as the header says");
    for (int channel = 0; channel < 4; channel++)
        if (!take_channel(file, row, width, channel, error)) return false;
    return true;
}

static RtPixel pixel_of(const Rgbe rgbe, const double gain[3]) {
    double step = rgbe[3] ? ldexp(1, rgbe[3] - BIAS) : 0;
    return (RtPixel){(float)(rgbe[0] * step / gain[0]), (float)(rgbe[1] * step / gain[1]),
                     (float)(rgbe[2] * step / gain[2]), 1};
}

/* Without a canvas it only checks them. */
static bool read_rows(Bytes file, const Header *header, const Canvas *canvas, RtError *error) {
    Rgbe *row = allocate((size_t)header->columns, sizeof *row, error);
    bool ok = row != NULL;
    for (int y = 0; ok && y < header->rows; y++) {
        ok = take_row(&file, row, header->columns, error);
        for (int x = 0; canvas && x < header->columns; x++)
            *canvas_pixel(canvas, x, y) = pixel_of(row[x], header->gain);
    }
    free(row);
    return ok;
}

/* A dozen bytes can fill any row, so only a dry run can tell whether the header's size is true. */
bool read_hdr(ImageFile file, Canvas *canvas, RtError *error) {
    Header header;
    return take_header(&file.bytes, &header, error) &&
           read_rows(file.bytes, &header, NULL, error) &&
           canvas_open(canvas, header.columns, header.rows, header.orientation, error) &&
           read_rows(file.bytes, &header, canvas, error);
}

static double representable(float light) {
    return light > 0 ? (double)(light < 0xFFp119F ? light : 0xFFp119F) : 0;
}

static void encode_pixel(RtPixel pixel, Rgbe rgbe) {
    double rgb[3] = {representable(pixel.r), representable(pixel.g), representable(pixel.b)};
    double largest = fmax(rgb[0], fmax(rgb[1], rgb[2]));
    memset(rgbe, 0, sizeof(Rgbe));
    if (largest < 0x1p-128) return;
    int exponent = 0;
    if (frexp(largest, &exponent) >= 255.5 / 256) exponent++; /* it would round up to 256 */
    double scale = ldexp(256, -exponent);
    for (int c = 0; c < 3; c++) rgbe[c] = (uint8_t)lround(rgb[c] * scale);
    rgbe[3] = (uint8_t)(exponent + 128);
}

static int run_length(Rgbe *row, int x, int width, int channel) {
    int length = 1;
    while (length < MAX_RUN && x + length < width && row[x + length][channel] == row[x][channel])
        length++;
    return length;
}

/* Each of these two returns the end of what it has written. */
static uint8_t *put_channel(Rgbe *row, int width, int channel, uint8_t *packet) {
    for (int x = 0; x < width;) {
        int count = 0;
        while (count < MAX_LITERALS && x < width && run_length(row, x, width, channel) < MIN_RUN)
            packet[++count] = row[x++][channel];
        packet[0] = (uint8_t)count;
        if (count == 0) {
            int length = run_length(row, x, width, channel);
            packet[0] = (uint8_t)(MAX_LITERALS + length);
            packet[++count] = row[x][channel];
            x += length;
        }
        packet += count + 1;
    }
    return packet;
}

static uint8_t *put_row(Rgbe *row, int width, uint8_t *out) {
    if (!can_have_runs(width)) return mempcpy(out, row, (size_t)width * sizeof *row);
    out = mempcpy(out, (Rgbe){2, 2, (uint8_t)(width >> 8), (uint8_t)width}, sizeof(Rgbe));
    for (int channel = 0; channel < 4; channel++) out = put_channel(row, width, channel, out);
    return out;
}

/* No packet is more than twice as long as what it holds. */
static bool encode_band(const void *context, Band *band, RtError *error) {
    const RtImage *image = context;
    Rgbe *row = allocate((size_t)image->width, sizeof *row, error);
    uint8_t *end = band->bytes =
        row ? allocate(band_area(image, band), 2 * sizeof *row, error) : NULL;
    const RtPixel *pixel = band_pixels(image, band);
    for (int y = 0; end && y < band->rows; y++) {
        for (int x = 0; x < image->width; x++) encode_pixel(*pixel++, row[x]);
        end = put_row(row, image->width, end);
        band->size = (size_t)(end - band->bytes);
    }
    free(row);
    return end != NULL;
}

bool write_hdr(const RtImage *image, const RtDisplay *display, FILE *stream, RtError *error) {
    fprintf(stream, "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n", image->height,
            image->width);
    BandEncoder encoder = {image, .threads = display->threads, .encode = encode_band,
                           .stream = stream, .context = (void *)image};
    return encode_in_bands(&encoder, error);
}
