/* Format 1: a Header, the film's RGBA floats, and a digest of both, all little-endian. Its two
 * counters mean what device/film.c says, so a change to that schedule needs a new format. */
#include "render/checkpoint.h"
#include "base/digest.h"
#include "base/draft.h"
#include <errno.h>
#include <string.h>

enum { FORMAT = 1 };
static const char MAGIC[16] = {'r', 't', 'l', 'u', 'a', ' ', 'c', 'h',
                               'e', 'c', 'k', 'p', 'o', 'i', 'n', 't'};

typedef struct {
    char magic[16];
    uint32_t format, width, height, samples_done;
    uint64_t tiles_done;
    RtFingerprint fingerprint;
} Header;

_Static_assert(sizeof(Header) == 64, "the header is stored as it lies in memory");

bool checkpoint_save(const Film *film, const RtFingerprint *fingerprint, const char *path,
                     RtError *error) {
    const RtImage *image = film->image;
    Header header = {{0},
                     FORMAT,
                     (uint32_t)image->width,
                     (uint32_t)image->height,
                     (uint32_t)film->samples_done,
                     film->tiles_done,
                     *fingerprint};
    memcpy(header.magic, MAGIC, sizeof MAGIC);
    size_t size = image_area(image) * sizeof(RtPixel);
    Digest digest = digest_bytes(digest_bytes(0, &header, sizeof header), image->pixels, size);
    Draft draft;
    if (!draft_open(&draft, path, error)) return false;
    fwrite(&header, sizeof header, 1, draft.stream);
    fwrite(image->pixels, 1, size, draft.stream);
    fwrite(&digest, sizeof digest, 1, draft.stream);
    return draft_publish(&draft, error);
}

static bool damaged(RtError *error) { return FAIL(error, "it is damaged"); }

static bool read_header(Header *header, FILE *stream, const Film *film,
                        const RtFingerprint *fingerprint, RtError *error) {
    if (fread(header, sizeof *header, 1, stream) != 1 ||
        memcmp(header->magic, MAGIC, sizeof MAGIC) != 0)
        return damaged(error);
    if (header->format != FORMAT)
        return FAIL(error, "it has format %u, which this version cannot read", header->format);
    const char *change = rt_fingerprint_change(&header->fingerprint, fingerprint);
    if (change) return FAIL(error, "%s", change);
    return (header->samples_done <= (uint32_t)film->samples &&
            header->tiles_done < film_tiles_left(film)) ||
           damaged(error);
}

static bool read_pixels(RtImage *image, FILE *stream, const Header *header, RtError *error) {
    size_t size = image_area(image) * sizeof(RtPixel);
    Digest stored = 0;
    if (fread(image->pixels, 1, size, stream) == size &&
        fread(&stored, sizeof stored, 1, stream) == 1 && fgetc(stream) == EOF &&
        stored == digest_bytes(digest_bytes(0, header, sizeof *header), image->pixels, size))
        return true;
    for (size_t i = 0; i < image_area(image); i++) image->pixels[i] = (RtPixel){.a = 1};
    return damaged(error);
}

bool checkpoint_load(Film *film, const RtFingerprint *fingerprint, const char *path,
                     RtError *error) {
    FILE *stream = fopen(path, "rbe");
    if (!stream) return FAIL(error, "%s", strerror(errno));
    Header header;
    bool ok = read_header(&header, stream, film, fingerprint, error) &&
              read_pixels(film->image, stream, &header, error);
    fclose(stream);
    if (!ok) return false;
    film->samples_done = (int)header.samples_done;
    film->tiles_done = header.tiles_done;
    return true;
}
