#include "render/aovs.h"
#include "base/clock.h"
#include "scene/backdrop.h"
#include "scene/shape.h"

/* Enough for smooth edges and textures, and few beside the paths of the light. */
enum { MOST_SAMPLES = 32 };

bool guides_are_noisy(const RtFrame *frame) {
    enum {
        BY_CHANCE = HAS_VOLUME | HAS_CUTOUT | HAS_GLASS | HAS_THIN_GLASS | HAS_BLURRED_MIRROR |
                    HAS_MIX | HAS_REFLECTING_CATCHER
    };
    const RtShape *world = frame->world;
    return world && (world->contents & BY_CHANCE || world->motions || frame->camera_moves ||
                     frame->camera.defocus_angle > 0);
}

/* Guides need more samples where fog, motion or the lens blurs them. Glass adds a little noise,
 * which shows once the light has many. */
static int guide_samples(const Aovs *aovs) {
    bool blurs = aovs->world->fog || aovs->world->moves || aovs->view->camera.aperture > 0 ||
                 aovs->view->camera_motion.moves;
    return blurs || (!aovs->has_time_limit && aovs->samples >= 4 * MOST_SAMPLES) ? 4 * MOST_SAMPLES
                                                                                 : MOST_SAMPLES;
}

/* All zeros for those that are no RtPass. */
static RtPassInfo info_of(Pass pass) {
    return pass < RT_PASSES ? RT_PASS_INFO[pass] : (RtPassInfo){0};
}

static int samples_for(const Aovs *aovs, Pass pass) {
    if (info_of(pass).is_taken_at_center) return 1;
    bool is_guide = pass == PASS_GUIDE_NORMAL || pass == PASS_GUIDE_ALBEDO;
    if (is_guide) return guide_samples(aovs);
    int most = aovs->has_time_limit ? MOST_SAMPLES / 4 : MOST_SAMPLES;
    return aovs->samples > most ? most : aovs->samples;
}

static bool want(Aovs *aovs, Pass pass, RtError *error) {
    RtFrame frame = {.width = aovs->width,
                     .height = aovs->height,
                     .region = aovs->region,
                     .samples = samples_for(aovs, pass),
                     .transparent = pass == PASS_GUIDE_ALBEDO &&
                                    (aovs->view->transparent || aovs->view->plate.pixels)};
    return aovs->films[pass].image || film_open(&aovs->films[pass], &frame, error);
}

bool aovs_open(Aovs *aovs, const RtFrame *frame, const Device *device, const FlatWorld *world,
               const FlatView *view, RtError *error) {
    *aovs = (Aovs){.device = device,
                   .world = world,
                   .view = view,
                   .width = frame->width,
                   .height = frame->height,
                   .samples = frame->samples,
                   .region = frame->region,
                   .has_time_limit = frame->time > 0,
                   .has_noisy_guides = guides_are_noisy(frame)};
    if (frame->tiles) return true; /* they are traced once the tiles are joined */
    unsigned wanted = frame->passes;
    /* Otherwise the denoiser asks for them, when they no longer take time from the light. */
    if (frame->denoise && !aovs->has_time_limit)
        wanted |= 1U << PASS_GUIDE_NORMAL | 1U << PASS_GUIDE_ALBEDO;
    if (frame->transparent && !has_backdrop(frame)) wanted |= 1U << BACKDROP;
    for (Pass pass = 0; pass <= PASS_LIGHT; pass++)
        if (wanted >> pass & 1 && !want(aovs, pass, error)) return false;
    return true;
}

void aovs_close(Aovs *aovs) {
    for (int i = 0; i < AOVS; i++) film_close(&aovs->films[i]);
    *aovs = (Aovs){0};
}

/* With its suns, which are part of the background. */
static FlatWorld emptied(const FlatWorld *world) {
    static const FlatGeometry nothing = {.root = NO_SHAPE};
    return (FlatWorld){.top = &nothing, .lights = world->lights, .moves = world->moves};
}

static bool trace(Aovs *aovs, Pass pass, double deadline) {
    Film *film = &aovs->films[pass];
    if (!film->image) return true;
    FlatWorld world = pass == PASS_LIGHT ? emptied(aovs->world) : *aovs->world;
    FlatView view = *aovs->view;
    view.pass = pass;
    if (pass == PASS_LIGHT) view.transparent = false;
    view.is_taken_at_center = info_of(pass).is_taken_at_center;
    view.pass_background = info_of(pass).background;
    if (view.is_taken_at_center) {
        view.antialias = false;
        view.camera.aperture = 0;
    }
    while (!film_finished(film)) {
        device_trace(aovs->device, &world, &view, film, deadline, &(RtCounts){0});
        if (clock_seconds() >= deadline) break;
    }
    return film_finished(film);
}

bool aovs_trace(Aovs *aovs, double deadline) {
    for (Pass pass = 0; pass <= PASS_LIGHT; pass++)
        if (!trace(aovs, pass, deadline)) return false;
    return true;
}

RtImage *aovs_finish(Aovs *aovs, Pass pass, RtError *error) {
    if (!want(aovs, pass, error)) return NULL;
    trace(aovs, pass, HUGE_VAL);
    return aovs->films[pass].image;
}
