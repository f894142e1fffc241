/* Any bytes, as an SVG file or else as path data, are an error or extrude to a sealed shape. */
#include "fuzz.h"
#include "rtlua/rtlua.h"
#include "scene/shape.h"
#include <string.h>

static RtOutline *read_outline(const uint8_t *bytes, size_t size, RtError *error) {
    if (size && bytes[0] != 'M' && bytes[0] != 'm')
        return rt_outline_svg(file_with(bytes, size), &(RtError){""}, error);
    char *data = strndup((const char *)bytes, size);
    RtOutline *outline = rt_outline_path(data, error);
    free(data);
    return outline;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    RtError error = {""};
    RtOutline *outline = read_outline(bytes, size, &error);
    RtShape *shape =
        outline ? rt_outline_extrude(outline, 1, size % 2 ? 0.3 : 0, NULL, &error) : NULL;
    if (shape ? shape->contents & HAS_STRAY_FACES : !error.message[0]) abort();
    rt_shape_release(shape);
    rt_outline_release(outline);
    return 0;
}
