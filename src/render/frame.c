/* The defaults and limits of a frame's settings. */
#include "base/error.h"
#include "rtlua/render.h"

RtFrame rt_frame_default(void) {
    return (RtFrame){.camera = rt_camera_default(),
                     .width = 800,
                     .height = 450,
                     .samples = 100,
                     .antialias = true,
                     .caustics = true,
                     .guiding = true};
}

RtRegion rt_frame_region(const RtFrame *frame) {
    RtRegion region = frame->region;
    bool is_whole = !region.x && !region.y && !region.width && !region.height;
    return is_whole ? (RtRegion){0, 0, frame->width, frame->height} : region;
}

RtFrame rt_frame_light(const RtFrame *frame) {
    RtFrame light = *frame;
    light.passes = 0;
    light.denoise = false;
    light.effects = NULL;
    return light;
}

static bool check_region(const RtFrame *frame, RtError *error) {
    RtRegion region = rt_frame_region(frame);
    return (region.x >= 0 && region.y >= 0 && region.width > 0 && region.height > 0 &&
            region.width <= frame->width - region.x && region.height <= frame->height - region.y) ||
           FAIL(error,
                "'region' must lie within the frame's %dx%d pixels, but it is %dx%d, with %d to "
                "its left and %d above it",
                frame->width, frame->height, region.width, region.height, region.x, region.y);
}

bool rt_frame_check(const RtFrame *frame, RtError *error) {
    return rt_image_check_size(frame->width, frame->height, error) && check_region(frame, error) &&
           check_range("tiles", frame->tiles, 0, RT_MAX_TILES, error) &&
           check_range("tile", frame->tile, 0, frame->tiles ? frame->tiles - 1 : 0, error) &&
           check_range("samples", frame->samples, 1, RT_MAX_SAMPLES, error) &&
           check_range("max_depth", frame->max_depth, 0, RT_MAX_DEPTH, error) &&
           (frame->noise == 0 || check_range("noise", frame->noise, RT_LEAST_NOISE, 1, error)) &&
           check_range("passes", frame->passes, 0, (1 << RT_PASSES) - 1, error) &&
           check_range("time", frame->time, 0, 1e9, error) &&
           check_range("clamp", frame->clamp, 0, 1e30, error) &&
           rt_display_check(&frame->display, error) && rt_camera_check(&frame->camera, error) &&
           (!frame->camera_moves || rt_camera_check_move(&frame->camera, &frame->moved, error));
}
