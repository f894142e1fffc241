#include "image/netpbm.h"
#include "image/formats.h"

static bool is_space(uint8_t c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

/* Stops before the end of the comment's line. */
static void skip_comment(Bytes *file) {
    if (!bytes_match(file, "#")) return;
    while (file->size > 0 && *file->at != '\n' && *file->at != '\r') bytes_take(file, 1);
}

Bytes netpbm_take_word(Bytes *file) {
    for (skip_comment(file); file->size > 0 && is_space(*file->at); skip_comment(file))
        bytes_take(file, 1);
    Bytes word = {file->at, 0};
    while (word.size < file->size && !is_space(word.at[word.size]) && word.at[word.size] != '#')
        word.size++;
    bytes_take(file, word.size);
    return word;
}

/* As much of a word as a message can show. */
static int printable_length(Bytes word) {
    size_t length = 0;
    while (length < word.size && length < 20 && word.at[length] > ' ' && word.at[length] <= '~')
        length++;
    return (int)length;
}

bool netpbm_take_number(Bytes *file, const char *name, uint32_t limit, uint32_t *number,
                        RtError *error) {
    Bytes word = netpbm_take_word(file);
    if (word.size == 0) return FAIL(error, CUT_SHORT);
    uint64_t value = 0;
    for (size_t i = 0; i < word.size; i++) {
        unsigned digit = (unsigned)word.at[i] - '0';
        value = value * 10 + digit;
        if (digit > 9 || value > limit)
            return FAIL(error, "%s must be a whole number from 0 to %u, not '%.*s'", name, limit,
                        printable_length(word), (const char *)word.at);
    }
    *number = (uint32_t)value;
    return true;
}

bool netpbm_take_header(Bytes *file, NetpbmHeader *header, RtError *error) {
    const uint8_t *start = file->at;
    Bytes signature = netpbm_take_word(file);
    header->kind = (char)signature.at[signature.size - 1]; /* a byte order mark may come first */
    if (!netpbm_take_number(file, "the width", INT32_MAX, &header->width, error) ||
        !netpbm_take_number(file, "the height", INT32_MAX, &header->height, error))
        return false;
    size_t size = (size_t)(file->at - start) + (file->size < 2 ? file->size : 2);
    header->has_crlf = memmem(start, size, "\r\n", 2) != NULL;
    return true;
}

/* One space ends the header, so in CR LF the LF could be the first pixel's. It is taken for the
 * header's if other lines end so too, or if there is a byte to spare. */
const uint8_t *netpbm_take_raster(Bytes *file, const NetpbmHeader *header, size_t size,
                                  RtError *error) {
    skip_comment(file);
    bool crlf = (header->has_crlf || file->size >= size + 2) && bytes_match(file, "\r\n");
    const uint8_t *raster = crlf || bytes_take(file, 1) ? bytes_take(file, size) : NULL;
    if (!raster) error_set(error, CUT_SHORT);
    if (!raster || !crlf || file->size == 0 || (file->size == 2 && bytes_match(file, "\r\n")))
        return raster;
    error_set(error, "it is damaged: it seems to have been written in text mode, which adds a CR "
                     "to every pixel byte of 10");
    return NULL;
}
