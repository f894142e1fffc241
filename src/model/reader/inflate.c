#include "model/reader/inflate.h"
#include "model/reader/text.h"
#include "rtlua/model.h"
#include <libdeflate.h>
#include <stdlib.h>
#include <strings.h>

#define DAMAGED "it is damaged or cut short: save or download it again"

enum { MAX_RATIO = 1032 };

Content inflated(Reader *reader, Bytes packed, uint64_t size, bool has_zlib_header) {
    if (size / MAX_RATIO > packed.size) give_up(reader, DAMAGED);
    check_count(reader, (double)size, "bytes when unpacked", RT_MAX_MODEL_BYTES);
    char *bytes = zeros(reader, size + 1, 1);
    struct libdeflate_decompressor *unpacker = must(reader, libdeflate_alloc_decompressor());
    if ((has_zlib_header ? libdeflate_zlib_decompress : libdeflate_deflate_decompress)(
            unpacker, packed.at, packed.size, bytes, size, NULL) != LIBDEFLATE_SUCCESS)
        give_up(reader, DAMAGED);
    libdeflate_free_decompressor(unpacker);
    return (Content){bytes, size};
}

static const uint8_t *at(Reader *reader, Content zip, uint64_t offset, uint64_t size) {
    if (offset > zip.size || size > zip.size - offset) give_up(reader, DAMAGED);
    return (const uint8_t *)zip.bytes + offset;
}

static uint64_t number_at(Reader *reader, Content zip, uint64_t offset, int size) {
    return little_endian(at(reader, zip, offset, (uint64_t)size), size);
}

/* The record that tells comes last but for a comment. That of ZIP64 is found by one before it. */
static uint64_t find_directory(Reader *reader, Content zip) {
    enum { END_SIZE = 22, LOCATOR_SIZE = 20 };
    uint64_t end = zip.size - END_SIZE;
    while (memcmp(at(reader, zip, end, END_SIZE), "PK\5\6", 4) != 0) end--;
    if (end < LOCATOR_SIZE || memcmp(zip.bytes + end - LOCATOR_SIZE, "PK\6\7", 4) != 0)
        return number_at(reader, zip, end + 16, 4);
    return number_at(reader, zip, number_at(reader, zip, end - LOCATOR_SIZE + 8, 8) + 48, 8);
}

enum { ENTRY_SIZE = 46, LOCAL_SIZE = 30 };
enum { SIZE, PACKED_SIZE, PLACE, WIDE_FIELDS };

/* A field that is all ones has its value in the extra data of ZIP64. */
static void read_wide_fields(Reader *reader, Content zip, uint64_t entry, uint64_t *fields) {
    enum { ZIP64 = 1 };
    uint64_t extra = entry + ENTRY_SIZE + number_at(reader, zip, entry + 28, 2),
             end = extra + number_at(reader, zip, entry + 30, 2);
    while (extra < end && number_at(reader, zip, extra, 2) != ZIP64)
        extra += 4 + number_at(reader, zip, extra + 2, 2);
    static const uint64_t offsets[WIDE_FIELDS] = {24, 20, 42};
    for (int i = 0; i < WIDE_FIELDS; i++) {
        fields[i] = number_at(reader, zip, entry + offsets[i], 4);
        if (fields[i] != UINT32_MAX) continue;
        fields[i] = number_at(reader, zip, extra + 4, 8);
        extra += 8;
    }
}

static Content unpack_entry(Reader *reader, Content zip, uint64_t entry) {
    enum { STORED = 0, DEFLATED = 8, ENCRYPTED = 1 };
    uint64_t fields[WIDE_FIELDS], method = number_at(reader, zip, entry + 10, 2);
    if ((method != STORED && method != DEFLATED) ||
        number_at(reader, zip, entry + 8, 2) & ENCRYPTED)
        give_up(reader, "it is encrypted, or packed in a rare way: export it again");
    read_wide_fields(reader, zip, entry, fields);
    const uint8_t *local = at(reader, zip, fields[PLACE], LOCAL_SIZE);
    uint64_t start =
        fields[PLACE] + LOCAL_SIZE + little_endian(local + 26, 2) + little_endian(local + 28, 2);
    Bytes packed = {at(reader, zip, start, fields[PACKED_SIZE]), fields[PACKED_SIZE]};
    Content content = {NULL, packed.size};
    if (method == DEFLATED)
        content = inflated(reader, packed, fields[SIZE], false);
    else
        content.bytes = memcpy(zeros(reader, packed.size + 1, 1), packed.at, packed.size);
    if (libdeflate_crc32(0, content.bytes, content.size) != number_at(reader, zip, entry + 16, 4))
        give_up(reader, DAMAGED);
    return content;
}

static char *plain_name(Reader *reader, const char *name, size_t length) {
    char *plain = memcpy(zeros(reader, length + 1, 1), name, length), *start = plain;
    decode_percents(plain);
    for (char *slash = plain; (slash = strchr(slash, '\\'));) *slash = '/';
    while (*start == '/' || starts_with(start, "./")) start++;
    return memmove(plain, start, strlen(start) + 1);
}

static bool is_named(Reader *reader, const char *own, size_t length, const char *name) {
    char *has = plain_name(reader, own, length), *wanted = plain_name(reader, name, strlen(name));
    bool is_same = strcasecmp(has, wanted) == 0;
    free(has);
    free(wanted);
    return is_same;
}

Content zip_member(Reader *reader, Content zip, const char *name) {
    uint64_t entry = find_directory(reader, zip);
    while (memcmp(at(reader, zip, entry, 4), "PK\1\2", 4) == 0) {
        size_t length = number_at(reader, zip, entry + 28, 2);
        const char *own = (const char *)at(reader, zip, entry + ENTRY_SIZE, length);
        if (is_named(reader, own, length, name)) return unpack_entry(reader, zip, entry);
        entry += ENTRY_SIZE + length + number_at(reader, zip, entry + 30, 2) +
                 number_at(reader, zip, entry + 32, 2);
    }
    return (Content){0};
}
