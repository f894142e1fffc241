#include "frames/request.h"
#include "base/error.h"

typedef struct {
    double width, height, aspect_ratio;
} Size;

/* A side that is 0 follows from the other. If both are, the size stays. */
static Size resized(Size size, double width, double height) {
    if (width > 0 && height > 0) return (Size){width, height, width / height};
    if (width > 0)
        return (Size){width, fmax(1, round(width / size.aspect_ratio)), size.aspect_ratio};
    if (height > 0)
        return (Size){fmax(1, round(height * size.aspect_ratio)), height, size.aspect_ratio};
    return size;
}

static bool script_size(Size *size, const RenderRequest *request, RtError *error) {
    RtFrame standard = rt_frame_default();
    double ratio = request->aspect_ratio > 0 ? request->aspect_ratio
                                             : (double)standard.width / standard.height;
    Size unset = resized((Size){.aspect_ratio = ratio}, standard.width, 0);
    *size = resized(unset, request->width, request->height);
    /* Either side may be the one that was rounded. */
    if (request->aspect_ratio > 0 && request->width && request->height &&
        fabs(size->width / ratio - size->height) >= 1 &&
        fabs(size->height * ratio - size->width) >= 1)
        return FAIL(error,
                    "'aspect_ratio' disagrees with 'width' and 'height': give two of the three");
    return true;
}

/* With `noise` alone there is still a limit, so that a pixel that never settles cannot hold up a
 * frame for ever. */
static int default_samples(const RtFrame *frame) {
    enum { MOST_FOR_NOISE = 1 << 16 };
    return frame->time > 0    ? RT_MAX_SAMPLES
           : frame->noise > 0 ? MOST_FOR_NOISE
                              : rt_frame_default().samples;
}

/* The fewest pixels that cover as much of a frame of the new size. */
static RtRegion rescaled(RtRegion region, Size from, Size to) {
    double left = floor(region.x * to.width / from.width),
           top = floor(region.y * to.height / from.height),
           right = ceil((region.x + region.width) * to.width / from.width),
           bottom = ceil((region.y + region.height) * to.height / from.height);
    return (RtRegion){(int)left, (int)top, (int)(right - left), (int)(bottom - top)};
}

static RtCamera without_k(const RtCamera *camera, Size size) {
    return camera->k.fx > 0 ? rt_camera_placed(camera, (int)size.width, (int)size.height) : *camera;
}

/* What the script measured in pixels keeps its place in a picture of another size. */
static void rescale(RtFrame *frame, Size from, Size to) {
    if (from.width == to.width && from.height == to.height) return;
    frame->region = rescaled(frame->region, from, to);
    frame->coarseness = fmax(from.width / to.width, from.height / to.height);
    frame->camera = without_k(&frame->camera, from);
    frame->moved = without_k(&frame->moved, from);
}

bool request_frame(RtFrame *frame, const RenderRequest *request, const RunOptions *options,
                   RtError *error) {
    Size size;
    if (!script_size(&size, request, error)) return false;
    Size asked = size;
    *frame = request->frame;
    if (options->samples) frame->samples = options->samples;
    /* The script relies on a step's size, as when it pastes tiles into a contact sheet. */
    if (!request->is_step) {
        size = resized(size, options->width, options->height);
        if (options->has_seed) frame->seed = options->seed;
        if (options->denoise) frame->denoise = true;
        if (options->noise > 0) frame->noise = options->noise;
        if (options->time > 0) frame->time = options->time;
    }
    if (frame->samples == 0) frame->samples = default_samples(frame);
    frame->display = request->display;
    if (!rt_image_check_size(size.width, size.height, error)) return false;
    frame->width = (int)size.width;
    frame->height = (int)size.height;
    rescale(frame, asked, size);
    if (options->region.width && !request->is_step) frame->region = options->region;
    return rt_frame_check(frame, error);
}
