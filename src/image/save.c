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
    bool has_alpha, is_lossy;
    int longest_side; /* or 0, if any image fits */
} Format;

/* A PPM could hold a comment, but the readers that people write from the book do not expect one. */
static const Format FORMATS[] = {
    {".png", write_png, NOTE_IN_PNG, .has_alpha = true},
    {".jpg", write_jpeg, NOTE_IN_JPEG, .is_lossy = true},
    {".jpeg", write_jpeg, NOTE_IN_JPEG, .is_lossy = true},
    {".webp", write_webp, NOTE_IN_WEBP, .has_alpha = true, .is_lossy = true, .longest_side = 16383},
    {".ppm", write_ppm, .note_place = NOTE_BESIDE},
    {".pfm", write_pfm, .note_place = NOTE_BESIDE},
    {".hdr", write_hdr, .note_place = NOTE_BESIDE},
    {".exr", write_exr, NOTE_BESIDE, .has_alpha = true},
};

static const Format *format_for(const char *path, RtError *error) {
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        if (strcasecmp(path_extension(path), FORMATS[i].extension) == 0) return &FORMATS[i];
    error_set(
        error,
        "cannot write '%s': the name must end in .png, .jpg, .webp, .ppm, .pfm, .hdr or .exr (or, "
        "for a video, .mp4, .webm, .mov or .gif)",
        path);
    return NULL;
}

bool rt_image_is_lossy(const char *path) {
    const Format *format = format_for(path, &(RtError){{0}});
    return format && format->is_lossy;
}

bool rt_image_fits(const char *path, int width, int height, RtError *error) {
    const Format *format = format_for(path, error);
    if (!format) return false;
    int most = format->longest_side;
    return !most || (width <= most && height <= most) ||
           FAIL(error, "a %s file has at most %d pixels on a side, and this picture is %dx%d",
                format->extension, most, width, height);
}

static bool write_as(const Format *format, const RtImage *image, const RtDisplay *display,
                     FILE *stream, RtError *error) {
    if (!rt_image_fits(format->extension, image->width, image->height, error)) return false;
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
