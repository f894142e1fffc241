/* Format 1: a Header, the film's RGBA floats, its tallies if it is adaptive, its shares of a
 * backdrop if it has one, and a digest of those, all little-endian. Its two counters mean what
 * device/film.c says, so a change to that schedule needs a new format. */
#include "render/checkpoint.h"
#include "base/atomic_file.h"
#include "base/digest.h"
#include <errno.h>
#include <string.h>

enum { FORMAT = 1 };
static const char MAGIC[16] = {'r', 't', 'l', 'u', 'a', ' ', 'c', 'h',
                               'e', 'c', 'k', 'p', 'o', 'i', 'n', 't'};

typedef struct {
    char magic[16];
    uint32_t format, width, height, samples_done;
    uint64_t batches_done;
    RtFingerprint fingerprint;
} Header;

_Static_assert(sizeof(Header) == 64, "the header is stored as it lies in memory");

typedef struct {
    void *parts[3];
    size_t sizes[3];
    int count;
} Body;

static void add_part(Body *body, void *part, size_t size) {
    body->parts[body->count] = part;
    body->sizes[body->count++] = size;
}

static Body body_of(const Film *film) {
    size_t area = image_area(film->image);
    Body body = {0};
    add_part(&body, film->image->pixels, area * sizeof(RtPixel));
    if (film->adaptive) add_part(&body, film->adaptive->tallies, area * sizeof(PixelTally));
    if (film->backdrop) add_part(&body, film->backdrop, area * sizeof *film->backdrop);
    return body;
}

static Digest digest_of(const Header *header, const Body *body) {
    Digest digest = digest_bytes(0, header, sizeof *header);
    for (int i = 0; i < body->count; i++)
        digest = digest_bytes(digest, body->parts[i], body->sizes[i]);
    return digest;
}

bool checkpoint_save(const Film *film, const RtFingerprint *fingerprint, const char *path,
                     RtError *error) {
    const RtImage *image = film->image;
    Header header = {{0},
                     FORMAT,
                     (uint32_t)image->width,
                     (uint32_t)image->height,
                     (uint32_t)film->samples_done,
                     film->batches_done,
                     *fingerprint};
    memcpy(header.magic, MAGIC, sizeof MAGIC);
    Body body = body_of(film);
    Digest digest = digest_of(&header, &body);
    AtomicFile out;
    if (!atomic_file_open(&out, path, error)) return false;
    fwrite(&header, sizeof header, 1, out.stream);
    for (int i = 0; i < body.count; i++) fwrite(body.parts[i], 1, body.sizes[i], out.stream);
    fwrite(&digest, sizeof digest, 1, out.stream);
    return atomic_file_commit(&out, error);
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
    return header->samples_done <= (uint32_t)film->samples || damaged(error);
}

static void move_to(Film *film, uint32_t samples_done) {
    film->samples_done = (int)samples_done;
    if (film->adaptive) adaptive_list(film->adaptive, film->image);
}

static bool read_body(Film *film, FILE *stream, const Header *header, RtError *error) {
    Body body = body_of(film);
    Digest stored = 0;
    bool whole = true;
    for (int i = 0; i < body.count; i++)
        whole = whole && fread(body.parts[i], 1, body.sizes[i], stream) == body.sizes[i];
    whole = whole && fread(&stored, sizeof stored, 1, stream) == 1 && fgetc(stream) == EOF &&
            stored == digest_of(header, &body);
    if (whole) move_to(film, header->samples_done);
    if (whole && (header->batches_done == 0 || header->batches_done < film_batches_left(film))) {
        film->batches_done = header->batches_done;
        return true;
    }
    for (size_t i = 0; i < image_area(film->image); i++) film->image->pixels[i] = (RtPixel){.a = 1};
    for (int i = 1; i < body.count; i++) memset(body.parts[i], 0, body.sizes[i]);
    move_to(film, 0);
    return damaged(error);
}

bool checkpoint_load(Film *film, const RtFingerprint *fingerprint, const char *path,
                     RtError *error) {
    FILE *stream = fopen(path, "rbe");
    if (!stream) return FAIL(error, "%s", strerror(errno));
    Header header;
    bool ok = read_header(&header, stream, film, fingerprint, error) &&
              read_body(film, stream, &header, error);
    fclose(stream);
    return ok;
}
