#include "base/memory.h"
#include "base/path.h"
#include "image/formats.h"
#include "image/note.h"
#include <errno.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const char *extension;
    ImageWriter *write;
    NotePlace note_place;
    bool has_alpha;
} Format;

/* A PPM could hold a comment, but the readers that people write from the book do not expect one. */
static const Format FORMATS[] = {
    {".png", write_png, NOTE_IN_PNG, true},     {".jpg", write_jpeg, NOTE_IN_JPEG, false},
    {".jpeg", write_jpeg, NOTE_IN_JPEG, false}, {".ppm", write_ppm, NOTE_BESIDE, false},
    {".pfm", write_pfm, NOTE_BESIDE, false},    {".hdr", write_hdr, NOTE_BESIDE, false},
    {".exr", write_exr, NOTE_BESIDE, true},
};

static const Format *format_for(const char *path, RtError *error) {
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        if (strcasecmp(path_extension(path), FORMATS[i].extension) == 0) return &FORMATS[i];
    error_set(error,
              "cannot write '%s': the name must end in .png, .jpg, .ppm, .pfm, .hdr or .exr (or, "
              "for a video, .mp4, .webm or .gif)",
              path);
    return NULL;
}

static bool write_as(const Format *format, const RtImage *image, const RtDisplay *display,
                     FILE *stream, RtError *error) {
    if (format->has_alpha) return format->write(image, display, stream, error);
    RtImage *flat = rt_image_flatten(image, error);
    bool ok = flat && format->write(flat, display, stream, error);
    rt_image_release(flat);
    return ok;
}

bool rt_image_can_save(const char *path, RtError *error) {
    return format_for(path, error) && atomic_file_can_open(path, error);
}

bool rt_image_save(const RtImage *image, const char *path, const RtDisplay *display,
                   RtError *error) {
    return rt_image_save_noted(image, path, display, NULL, error);
}

bool rt_image_save_noted(const RtImage *image, const char *path, const RtDisplay *display,
                         const char *note, RtError *error) {
    const Format *format = format_for(path, error);
    AtomicFile out;
    if (!format || !rt_display_check(display, error) || !atomic_file_open(&out, path, error))
        return false;
    if (write_as(format, image, display, out.stream, error) &&
        (!note || note_add(&out, format->note_place, note, error)))
        return atomic_file_commit(&out, error);
    atomic_file_discard(&out);
    return false;
}

bool rt_image_read_note(const char *path, char note[RT_MAX_NOTE], RtError *error) {
    const Format *format = format_for(path, error);
    return format && note_read(path, format->note_place, note, RT_MAX_NOTE, error);
}

bool rt_image_print(const RtImage *image, FILE *stream, const RtDisplay *display, RtError *error) {
    return rt_image_write(image, ".ppm", stream, display, error);
}

bool rt_image_write(const RtImage *image, const char *extension, FILE *stream,
                    const RtDisplay *display, RtError *error) {
    const Format *format = format_for(extension, error);
    if (!format || !rt_display_check(display, error) ||
        !write_as(format, image, display, stream, error))
        return false;
    return (!fflush(stream) && !ferror(stream)) ||
           FAIL(error, "cannot write the image: %s", strerror(errno));
}
