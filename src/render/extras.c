#include "render/extras.h"
#include "base/clock.h"
#include "scene/shape.h"

/* Enough for smooth edges and textures, and few beside the paths of the light. */
enum { MOST_SAMPLES = 32 };

_Static_assert((int)PASS_DEPTH == RT_PASS_DEPTH && (int)PASS_NORMAL == RT_PASS_NORMAL &&
                   (int)PASS_ALBEDO == RT_PASS_ALBEDO && (int)PASS_ID == RT_PASS_ID,
               "an RtPass serves as a Pass");

bool guides_are_noisy(const RtFrame *frame) {
    enum { BY_CHANCE = HAS_VOLUME | HAS_CUTOUT | HAS_GLASS | HAS_THIN_GLASS | HAS_BLURRED_MIRROR };
    const RtShape *world = frame->world;
    return world &&
           (world->contents & BY_CHANCE || world->motions || frame->camera.defocus_angle > 0);
}

/* Guides need more samples where fog, motion or the lens blurs them. Glass adds a little noise,
 * which shows once the light has many. */
static int guide_samples(const Extras *extras) {
    bool blurs = extras->world->fog || extras->world->moves || extras->view->camera.aperture > 0;
    return blurs || (!extras->is_hurried && extras->samples >= 4 * MOST_SAMPLES) ? 4 * MOST_SAMPLES
                                                                                 : MOST_SAMPLES;
}

static int samples_for(const Extras *extras, Pass pass) {
    if (is_taken_at_center(pass)) return 1;
    bool is_guide = pass == PASS_GUIDE_NORMAL || pass == PASS_GUIDE_ALBEDO;
    if (is_guide) return guide_samples(extras);
    int most = extras->is_hurried ? MOST_SAMPLES / 4 : MOST_SAMPLES;
    return extras->samples > most ? most : extras->samples;
}

static bool want(Extras *extras, Pass pass, RtError *error) {
    RtFrame frame = {.width = extras->width,
                     .height = extras->height,
                     .samples = samples_for(extras, pass),
                     .transparent = pass == PASS_GUIDE_ALBEDO && extras->view->transparent};
    return extras->films[pass].image || film_open(&extras->films[pass], &frame, error);
}

bool extras_open(Extras *extras, const RtFrame *frame, const Device *device, const FlatWorld *world,
                 const FlatView *view, RtError *error) {
    *extras = (Extras){.device = device,
                       .world = world,
                       .view = view,
                       .width = frame->width,
                       .height = frame->height,
                       .samples = frame->samples,
                       .is_hurried = frame->time > 0,
                       .has_noisy_guides = guides_are_noisy(frame)};
    unsigned wanted = frame->passes;
    /* Otherwise the denoiser asks for them, when they no longer take time from the light. */
    if (frame->denoise && !extras->is_hurried)
        wanted |= 1U << PASS_GUIDE_NORMAL | 1U << PASS_GUIDE_ALBEDO;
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
    static const FlatGeometry nothing = {.root = NO_SHAPE};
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
