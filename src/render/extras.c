#include "render/extras.h"
#include "base/clock.h"

/* Enough for smooth edges and textures, and few beside the paths of the light. */
enum { MOST_SAMPLES = 32 };

_Static_assert((int)PASS_DEPTH == RT_PASS_DEPTH && (int)PASS_NORMAL == RT_PASS_NORMAL &&
                   (int)PASS_ALBEDO == RT_PASS_ALBEDO && (int)PASS_ID == RT_PASS_ID,
               "an RtPass serves as a Pass");

static bool want(Extras *extras, Pass pass, RtError *error) {
    RtFrame frame = {.width = extras->width,
                     .height = extras->height,
                     .samples = is_taken_at_center(pass) ? 1 : extras->samples};
    return extras->films[pass].image || film_open(&extras->films[pass], &frame, error);
}

bool extras_open(Extras *extras, const RtFrame *frame, const Device *device, const FlatWorld *world,
                 const FlatView *view, RtError *error) {
    int most = frame->time > 0 ? MOST_SAMPLES / 4 : MOST_SAMPLES;
    *extras = (Extras){.device = device,
                       .world = world,
                       .view = view,
                       .width = frame->width,
                       .height = frame->height,
                       .samples = frame->samples < most ? frame->samples : most};
    unsigned wanted = frame->passes;
    if (frame->denoise) wanted |= 1U << PASS_GUIDE_NORMAL | 1U << PASS_GUIDE_ALBEDO;
    if (frame->transparent) wanted |= 1U << BACKDROP;
    for (Pass pass = 0; pass <= PASS_LIGHT; pass++)
        if (wanted >> pass & 1 && !want(extras, pass, error)) return false;
    return true;
}

void extras_close(Extras *extras) {
    for (int i = 0; i < EXTRAS; i++) film_close(&extras->films[i]);
    *extras = (Extras){0};
}

/* With its suns, which are part of the background. */
static FlatWorld emptied(const FlatWorld *world) {
    static const FlatModel nothing = {.root = (Ref)KIND_NONE << REF_INDEX_BITS};
    return (FlatWorld){.top = &nothing, .lights = world->lights, .moves = world->moves};
}

static bool trace(Extras *extras, Pass pass, double deadline) {
    Film *film = &extras->films[pass];
    if (!film->image) return true;
    FlatWorld world = pass == PASS_LIGHT ? emptied(extras->world) : *extras->world;
    FlatView view = *extras->view;
    view.pass = pass;
    if (pass == PASS_LIGHT) view.transparent = false;
    if (is_taken_at_center(pass)) {
        view.antialias = false;
        view.camera.aperture = 0;
    }
    while (!film_finished(film)) {
        device_trace(extras->device, &world, &view, film, deadline, &(RtCounts){0});
        if (clock_seconds() >= deadline) break;
    }
    return film_finished(film);
}

bool extras_trace(Extras *extras, double deadline) {
    for (Pass pass = 0; pass <= PASS_LIGHT; pass++)
        if (!trace(extras, pass, deadline)) return false;
    return true;
}

RtImage *extras_finish(Extras *extras, Pass pass, RtError *error) {
    if (!want(extras, pass, error)) return NULL;
    trace(extras, pass, HUGE_VAL);
    return extras->films[pass].image;
}
