#include "rtlua/passes.h"
#include "base/path.h"
#include "image/formats.h"
#include "image/note.h"
#include <string.h>

RtImage *rt_image_pass(const RtImage *picture, RtPass pass) { return picture->passes[pass]; }

bool rt_pass_fits_png(const RtImage *picture, RtPass pass) {
    if (RT_PASS_INFO[pass].values != RT_VALUES_IDS) return false;
    const RtImage *ids = picture->passes[pass];
    for (size_t i = 0; i < image_area(ids); i++)
        if (ids->pixels[i].r > UINT16_MAX) return false;
    return true;
}

bool rt_ids_fit_png(const RtImage *picture) { return rt_pass_fits_png(picture, RT_PASS_ID); }

static NotePlace note_place(const char *path) {
    return strcmp(path_extension(path), ".png") == 0 ? NOTE_IN_PNG : NOTE_AT_END;
}

bool rt_pass_save(const RtImage *picture, RtPass pass, const char *path, const char *note,
                  RtError *error) {
    return rt_pass_save_with(picture, pass, path, &(RtDisplay){0}, note, error);
}

bool rt_pass_save_with(const RtImage *picture, RtPass pass, const char *path,
                       const RtDisplay *display, const char *note, RtError *error) {
    const RtImage *image = picture->passes[pass];
    AtomicFile out;
    if (!rt_display_check(display, error) || !atomic_file_open(&out, path, error)) return false;
    bool written = note_place(path) == NOTE_IN_PNG
                       ? write_png_of_ids(image, display->threads, out.stream, error)
                       : write_exr_of_pass(image, pass, display->threads, out.stream, error);
    if (written && note_add(&out, note_place(path), note, error))
        return atomic_file_commit(&out, error);
    atomic_file_discard(&out);
    return false;
}

bool rt_pass_read_note(const char *path, char note[RT_MAX_NOTE], RtError *error) {
    return note_read(path, note_place(path), note, RT_MAX_NOTE, error);
}
