/* One frame, from its description to its pixels. */
#include "render/renderer.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/stack.h"
#include "compile/view.h"
#include "render/catcher_axes.h"
#include "render/checkpoint.h"
#include "render/darkness.h"
#include "scene/shape.h"
#include "scene/sky.h"
#include <stdlib.h>

RtRenderer *rt_renderer_new(int threads, RtError *error) {
    RtRenderer *renderer = allocate(1, sizeof *renderer, error);
    if (!renderer || !device_open(&renderer->device, threads, error)) {
        free(renderer);
        return NULL;
    }
    renderer->cache =
        (Cache){.lanes = renderer->device.kernel->lanes, .threads = renderer->device.threads};
    return renderer;
}

static void drop_frame(RtRenderer *renderer) {
    film_close(&renderer->film);
    aovs_close(&renderer->aovs);
    caustics_close(&renderer->caustics);
    guide_close(&renderer->guide);
    rt_effect_release(renderer->effects);
    renderer->effects = NULL;
    renderer->counts = (RtCounts){0};
}

void rt_renderer_free(RtRenderer *renderer) {
    if (!renderer) return;
    drop_frame(renderer);
    world_free(&renderer->world);
    cache_free(&renderer->cache);
    sky_table_free(&renderer->sky);
    backing_free(&renderer->backing);
    device_close(&renderer->device);
    client_stop(&renderer->denoiser);
    free(renderer);
}

/* By content and not by address, so a list that a script passes again, or makes again, counts. */
static bool prepare_world(RtRenderer *renderer, const RtShape *shape, const RtFrame *frame,
                          RtError *error) {
    Anchor anchor = anchor_for(frame->world, &frame->camera, frame->width, frame->height);
    Digest digest = digest_anchor(shape_digest(shape), anchor);
    if (renderer->has_world && renderer->world_digest == digest) return true;
    Device *device = &renderer->device;
    world_free(&renderer->world);
    renderer->world_digest = digest;
    renderer->has_world = world_compile(&renderer->world, &renderer->cache, shape, anchor, error) &&
                          device_prepare(device, &renderer->world.flat, error);
    if (!renderer->has_world) return false;
    device_survey_lights(device, &renderer->world.flat);
    if (has_catchers(&renderer->world.flat))
        find_catcher_axes(shape, renderer->sky.catcher_sky.axes);
    return true;
}

/* The world, with the lamps that come with the sky. */
static bool prepare_lit_world(RtRenderer *renderer, const RtFrame *frame, RtError *error) {
    RtShape *lamps = frame->background ? frame->background->lamps : NULL;
    if (!lamps) return prepare_world(renderer, frame->world, frame, error);
    RtShape *both = rt_group((RtShape *[]){lamps, frame->world}, frame->world ? 2 : 1, error);
    bool ok = both && prepare_world(renderer, both, frame, error);
    rt_shape_release(both);
    return ok;
}

static bool prepare_view(RtRenderer *renderer, const RtFrame *frame, RtError *error) {
    if (!view_compile(&renderer->view, frame, &renderer->world.top->space, error)) return false;
    if (!frame->world) return true;
    if (!sky_table_attach(&renderer->sky, &renderer->device, &renderer->world.flat,
                          frame->background, &renderer->view, error))
        return false;
    if (has_catchers(&renderer->world.flat))
        catcher_sky_attach(&renderer->sky, &renderer->device, &renderer->view);
    return true;
}

static bool prepare_caustics(RtRenderer *renderer, const RtFrame *frame, RtError *error) {
    double before = clock_seconds();
    bool ok = caustics_open(&renderer->caustics, frame, &renderer->device, &renderer->world.flat,
                            &renderer->view, error);
    film_set_glints(&renderer->film, renderer->caustics.glints.items,
                    renderer->caustics.glints.count);
    renderer->counts.pilot_seconds = clock_seconds() - before;
    return ok;
}

/* A tile's rows are not side by side, so it gets none. */
static void keep_effects(RtRenderer *renderer, const RtFrame *frame) {
    if (frame->tiles > 1) return;
    renderer->effects = rt_effect_retain(frame->effects);
    renderer->effect_options = (RtEffectOptions){
        frame->width,  frame->height,     frame->region.x,         frame->region.y,
        frame->number, frame->coarseness, renderer->device.threads};
}

static bool start(RtRenderer *renderer, const RtFrame *frame, RtError *error) {
    drop_frame(renderer);
    renderer->started = clock_seconds();
    renderer->time = frame->time > 0 ? frame->time : HUGE_VAL;
    if (!rt_frame_check(frame, error) ||
        (frame->denoise && !client_start(&renderer->denoiser, renderer->device.threads, error)) ||
        !prepare_lit_world(renderer, frame, error) || !prepare_view(renderer, frame, error))
        return false;
    RtFrame light = rt_frame_light(frame);
    renderer->fingerprint = rt_frame_fingerprint(&light);
    renderer->passes = frame->passes;
    keep_effects(renderer, frame);
    return film_open(&renderer->film, frame, error) &&
           backing_attach(&renderer->backing, frame, renderer->device.threads, &renderer->view,
                          error) &&
           aovs_open(&renderer->aovs, frame, &renderer->device, &renderer->world.flat,
                     &renderer->view, error) &&
           prepare_caustics(renderer, frame, error) &&
           guide_open(&renderer->guide, frame, &renderer->device, &renderer->world.flat,
                      &renderer->view, error);
}

typedef struct {
    RtRenderer *renderer;
    const RtFrame *frame;
    RtError *error;
    bool ok;
} StartCall;

static void call_start(void *context) {
    StartCall *call = context;
    call->ok = start(call->renderer, call->frame, call->error);
}

bool rt_renderer_start(RtRenderer *renderer, const RtFrame *frame, RtError *error) {
    StartCall call = {renderer, frame, error, false};
    with_ample_stack(call_start, &call);
    return call.ok;
}

/* Until each pixel has a sample, there is no picture to stop at. */
static double end_of_time(const RtRenderer *renderer) {
    return renderer->film.samples_done > 0 ? renderer->started + renderer->time : HUGE_VAL;
}

static bool is_finished(const RtRenderer *renderer) {
    return film_finished(&renderer->film) || clock_seconds() >= end_of_time(renderer);
}

/* Lessons take the photons of the first round, which are the same whenever they are needed. */
static void train(RtRenderer *renderer, double deadline) {
    Film first = renderer->film;
    first.adaptive = NULL;
    first.samples_done = 0;
    if (caustics_shoot(&renderer->caustics, &first, deadline, &renderer->counts))
        guide_train(&renderer->guide, deadline, &renderer->counts);
}

bool rt_renderer_run(RtRenderer *renderer, double seconds) {
    double before = clock_seconds(), deadline = before + seconds;
    bool has_aovs = aovs_trace(&renderer->aovs, deadline);
    renderer->counts.pass_seconds += clock_seconds() - before;
    if (!has_aovs) return false;
    while (!is_finished(renderer)) {
        double end = fmin(deadline, end_of_time(renderer));
        if (guide_is_behind(&renderer->guide, &renderer->film))
            train(renderer, end);
        else if (caustics_shoot(&renderer->caustics, &renderer->film, end, &renderer->counts))
            device_trace(&renderer->device, &renderer->world.flat, &renderer->view, &renderer->film,
                         end, &renderer->counts);
        if (clock_seconds() >= deadline) break;
    }
    return is_finished(renderer);
}

double rt_renderer_progress(const RtRenderer *renderer) {
    return fmax(film_progress(&renderer->film),
                fmin((clock_seconds() - renderer->started) / renderer->time, 1));
}

double rt_renderer_samples(const RtRenderer *renderer) { return film_samples(&renderer->film); }
RtCounts rt_renderer_counts(const RtRenderer *renderer) { return renderer->counts; }
RtImage *rt_renderer_image(const RtRenderer *renderer) { return renderer->film.image; }

const char *rt_renderer_why_black(const RtRenderer *renderer) {
    if (renderer->film.has_alpha) return NULL;
    return darkness_cause(&renderer->device, &renderer->world, &renderer->view,
                          renderer->film.image);
}

bool rt_renderer_save(const RtRenderer *renderer, const char *path, RtError *error) {
    return checkpoint_save(&renderer->film, &renderer->fingerprint, path, error);
}

bool rt_renderer_restore(RtRenderer *renderer, const char *path, RtError *error) {
    return checkpoint_load(&renderer->film, &renderer->fingerprint, path, error);
}

const char *rt_instruction_set(RtError *error) {
    const Kernel *kernel = kernel_choose(error);
    return kernel ? kernel->name : NULL;
}
