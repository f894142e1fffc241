/* A sealed note is "DIGEST NOTE". In a PNG it is a tEXt chunk and in a JPEG a comment, each the
 * last thing before the end marker. In a WebP it is the last chunk. In a pass's OpenEXR file it
 * follows the last block, where no reader looks. In those the digest is of all that comes before
 * it. Otherwise it is the hidden file .NAME.resume, and the digest is of the whole image file. */
#include "image/note.h"
#include "base/digest.h"
#include "base/memory.h"
#include "base/path.h"
#include "image/bytes.h"
#include "rtlua/image.h"
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { DIGEST_DIGITS = 16, MAX_TAIL = RT_MAX_NOTE + 64 };

/* What stands around the sealed note. The length goes before `tag`, and a PNG's CRC before `end`.
 */
typedef struct {
    const char *tag, *end;
    size_t header_size, tag_size, crc_size, end_size;
} Wrapping;

static const Wrapping WRAPPINGS[] = {
    [NOTE_BESIDE] = {"rtlua ", "\n", 0, 6, 0, 1},
    [NOTE_IN_PNG] = {"tEXtrtlua", "\0\0\0\0IEND\xAE\x42\x60\x82", 4, 10, 4, 12},
    [NOTE_IN_JPEG] = {"rtlua ", "\xFF\xD9", 4, 6, 0, 2},
    [NOTE_IN_WEBP] = {"rtlua ", "", 8, 6, 0, 0},
    [NOTE_AT_END] = {"rtlua ", "", 0, 6, 0, 0},
};

typedef struct {
    unsigned char bytes[MAX_TAIL];
    size_t size;
} Tail;

static Tail wrap(NotePlace place, Digest digest, const char *note) {
    const Wrapping *wrapping = &WRAPPINGS[place];
    Tail tail;
    unsigned char *body = tail.bytes + wrapping->header_size;
    memcpy(body, wrapping->tag, wrapping->tag_size);
    size_t size = wrapping->tag_size;
    size += (size_t)snprintf((char *)body + size, DIGEST_DIGITS + 1 + RT_MAX_NOTE,
                             "%016" PRIx64 " %.*s", digest, RT_MAX_NOTE - 1, note);
    if (place == NOTE_IN_WEBP) {
        size += size % 2; /* a chunk's length is even, and snprintf has left a zero there */
        memcpy(tail.bytes, (char[]){'N', 'O', 'T', 'E'}, 4);
        put_little_endian(tail.bytes + 4, 4, (uint32_t)size);
    }
    if (place == NOTE_IN_JPEG) put_big_endian(tail.bytes, 4, 0xFFFE0000 | (uint32_t)(size + 2));
    if (place == NOTE_IN_PNG) put_big_endian(tail.bytes, 4, (uint32_t)size - 4);
    if (place == NOTE_IN_PNG)
        put_big_endian(body + size, 4, (uint32_t)crc32(0, body, (unsigned)size));
    memcpy(body + size + wrapping->crc_size, wrapping->end, wrapping->end_size);
    tail.size = wrapping->header_size + size + wrapping->crc_size + wrapping->end_size;
    return tail;
}

static bool write_beside(const char *image_path, const Tail *tail, RtError *error) {
    char *path = path_of_note(image_path, error);
    AtomicFile out;
    bool ok = path && atomic_file_open(&out, path, error);
    if (ok) {
        fwrite(tail->bytes, 1, tail->size, out.stream);
        ok = atomic_file_commit(&out, error);
    }
    free(path);
    return ok;
}

/* A WebP starts with the size of all that follows its first 8 bytes. */
static bool set_riff_size(FILE *stream, size_t file_size) {
    uint8_t size[4];
    put_little_endian(size, 4, (uint32_t)file_size - 8);
    return fseek(stream, 4, SEEK_SET) == 0 && fwrite(size, sizeof size, 1, stream) == 1;
}

bool note_add(AtomicFile *out, NotePlace place, const char *note, RtError *error) {
    FILE *stream = out->stream;
    long size = ftell(stream) - (place == NOTE_BESIDE ? 0 : (long)WRAPPINGS[place].end_size);
    Digest digest = 0;
    if ((place == NOTE_IN_WEBP &&
         !set_riff_size(stream, (size_t)size + wrap(place, 0, note).size)) ||
        fflush(stream) || ferror(stream) || !digest_file(stream, size, &digest) ||
        fseek(stream, size, SEEK_SET))
        return FAIL(error, "cannot write '%s': %s", out->path, strerror(errno));
    Tail tail = wrap(place, digest, note);
    if (place == NOTE_BESIDE) return write_beside(out->path, &tail, error);
    fwrite(tail.bytes, 1, tail.size, stream);
    return true;
}

static long size_of(FILE *stream) { return fseek(stream, 0, SEEK_END) ? 0 : ftell(stream); }

/* Empty if the file cannot be read. */
static Tail read_tail(const char *path) {
    Tail tail = {0};
    FILE *stream = path ? fopen(path, "rbe") : NULL;
    if (!stream) return tail;
    long size = size_of(stream);
    if (fseek(stream, size > MAX_TAIL ? size - MAX_TAIL : 0, SEEK_SET) == 0)
        tail.size = fread(tail.bytes, 1, MAX_TAIL, stream);
    fclose(stream);
    return tail;
}

static bool unwrap(const Tail *tail, NotePlace place, char *note, size_t size) {
    const Wrapping *wrapping = &WRAPPINGS[place];
    const unsigned char *tag = memmem(tail->bytes, tail->size, wrapping->tag, wrapping->tag_size);
    if (!tag) return false;
    size_t start = (size_t)(tag - tail->bytes) + wrapping->tag_size + DIGEST_DIGITS + 1;
    size_t after = wrapping->crc_size + wrapping->end_size;
    if (start + after > tail->size) return false;
    snprintf(note, size, "%.*s", (int)(tail->size - after - start),
             (const char *)tail->bytes + start);
    return true;
}

/* The file is whole if sealing it again would give the very tail that it has. */
static bool is_sealed(const char *path, NotePlace place, const char *note, const Tail *found) {
    FILE *stream = fopen(path, "rbe");
    if (!stream) return false;
    size_t tail_size = wrap(place, 0, note).size;
    Digest digest = 0;
    bool read = digest_file(stream, size_of(stream) - (place == NOTE_BESIDE ? 0 : (long)tail_size),
                            &digest);
    fclose(stream);
    Tail expected = wrap(place, digest, note);
    return read && found->size >= tail_size &&
           memcmp(found->bytes + found->size - tail_size, expected.bytes, tail_size) == 0;
}

bool note_read(const char *path, NotePlace place, char *note, size_t size, RtError *error) {
    char *beside = place == NOTE_BESIDE ? path_of_note(path, error) : NULL;
    Tail tail = read_tail(place == NOTE_BESIDE ? beside : path);
    free(beside);
    if (!unwrap(&tail, place, note, size))
        return FAIL(error, "it is cut short, or has no record of what made it");
    return is_sealed(path, place, note, &tail) ||
           FAIL(error, "it is damaged, or was changed after it was written");
}

void rt_image_drop_hidden_note(const char *path) {
    char *beside = path_of_note(path, &(RtError){{0}});
    if (beside) unlink(beside);
    free(beside);
}
