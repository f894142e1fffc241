/* One frame, from its description to its pixels. */
#include "base/clock.h"
#include "base/memory.h"
#include "compile/view.h"
#include "compile/world.h"
#include "device/device.h"
#include <stdlib.h>

struct RtRenderer {
    Device device;
    World world;
    FlatView view;
    Film film;
    RtCounts counts;
};

RtRenderer *rt_renderer_new(int threads, RtError *error) {
    RtRenderer *renderer = allocate(1, sizeof *renderer, error);
    if (renderer && device_open(&renderer->device, threads, error)) return renderer;
    free(renderer);
    return NULL;
}

static void drop_frame(RtRenderer *renderer) {
    rt_image_release(renderer->film.image);
    renderer->film = (Film){0};
    renderer->counts = (RtCounts){0};
    world_free(&renderer->world);
}

void rt_renderer_free(RtRenderer *renderer) {
    if (!renderer) return;
    drop_frame(renderer);
    device_close(&renderer->device);
    free(renderer);
}

bool rt_renderer_start(RtRenderer *renderer, const RtFrame *frame, RtError *error) {
    drop_frame(renderer);
    Device *device = &renderer->device;
    World *world = &renderer->world;
    if (!rt_frame_check(frame, error) ||
        !world_compile(world, frame->world, device->kernel->lanes, device->threads, error) ||
        !view_compile(&renderer->view, frame, &world->space, error) ||
        !device_prepare(device, &world->flat, error))
        return false;
    RtImage *image = rt_image_new(frame->width, frame->height, error);
    if (image) renderer->film = (Film){.image = image, .samples = frame->samples};
    return image != NULL;
}

bool rt_renderer_run(RtRenderer *renderer, double seconds) {
    if (!film_finished(&renderer->film))
        device_trace(&renderer->device, &renderer->world.flat, &renderer->view, &renderer->film,
                     clock_seconds() + seconds, &renderer->counts);
    return film_finished(&renderer->film);
}

double rt_renderer_progress(const RtRenderer *renderer) { return film_progress(&renderer->film); }
RtCounts rt_renderer_counts(const RtRenderer *renderer) { return renderer->counts; }
RtImage *rt_renderer_image(const RtRenderer *renderer) { return renderer->film.image; }

const char *rt_instruction_set(RtError *error) {
    const Kernel *kernel = kernel_choose(error);
    return kernel ? kernel->name : NULL;
}
