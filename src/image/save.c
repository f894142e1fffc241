#include "base/draft.h"
#include "base/memory.h"
#include "base/path.h"
#include "image/formats.h"
#include <errno.h>
#include <string.h>
#include <strings.h>

static const struct {
    const char *extension;
    ImageWriter *write;
} FORMATS[] = {
    {".png", write_png}, {".jpg", write_jpeg}, {".jpeg", write_jpeg},
    {".ppm", write_ppm}, {".pfm", write_pfm},
};

static ImageWriter *writer_for(const char *path, RtError *error) {
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        if (strcasecmp(path_extension(path), FORMATS[i].extension) == 0) return FORMATS[i].write;
    error_set(error, "cannot write '%s': the name must end in .png, .jpg, .ppm or .pfm", path);
    return NULL;
}

bool rt_image_can_save(const char *path, RtError *error) {
    return writer_for(path, error) && draft_possible(path, error);
}

bool rt_image_save(const RtImage *image, const char *path, const RtDisplay *display,
                   RtError *error) {
    ImageWriter *write = writer_for(path, error);
    Draft draft;
    if (!write || !rt_display_check(display, error) || !draft_open(&draft, path, error))
        return false;
    if (write(image, display, draft.stream, error)) return draft_publish(&draft, error);
    draft_discard(&draft);
    return false;
}

bool rt_image_print(const RtImage *image, FILE *stream, const RtDisplay *display, RtError *error) {
    if (!rt_display_check(display, error) || !write_ppm(image, display, stream, error))
        return false;
    return (!fflush(stream) && !ferror(stream)) ||
           FAIL(error, "cannot write the image: %s", strerror(errno));
}
