#include "caustics/glints.h"
#include "math/floats.h"
#include "math/sequence.h"
#include <stdlib.h>

/* Shares of a frame's paths: for the first look at all of it, for each step after, and for the
 * glints. */
#define LOOK_SHARE 0.008
#define STEP_SHARE 0.001
#define GLINT_SHARE 0.025

/* In the light's radii. A pixel that has come no nearer has no glint. */
#define NEAR_MISS 8

/* That of the real one, in radians. */
#define SKY_SUN_RADIUS 0.005F

enum {
    MOST_LOOK_BATCHES = 256,
    MOST_STEP_BATCHES = 32,
    LEADS_IN_BATCH = 32,
    FIRST_WINDOWS = 24, /* across the picture */
    LAST_STEPS = 2      /* with windows of one pixel */
};

typedef struct {
    uint32_t pixel, window;
    float miss;
} Lead;

typedef struct {
    const Stage *stage;
    GlintLights lights;
    uint32_t seed, width; /* the second is a window's, in pixels */
    List leads;           /* from near to far, and then room for what the step finds */
    size_t followed, first_new;
} Search;

/* A few of each source's, if it has many. */
static void add_lights(GlintLights *all, const Source *source, const FlatLights *lights,
                       size_t most) {
    for (size_t i = 0; i < most && all->count < MOST_GLINT_LIGHTS &&
                       i < source->lights.count + source->flat.is_sky;
         i++) {
        const FlatLight *light =
            source->flat.is_sky
                ? NULL
                : &lights->lights[((const SourceLight *)source->lights.items)[i].light];
        float radius = !light                      ? SKY_SUN_RADIUS
                       : source->flat.is_sun       ? sqrtf(2 * light->spread)
                       : light->kind == LIGHT_SPOT ? 0
                                                   : (float)rt_length(read_floats(light->x));
        if (!(radius > 0) || (light && light->flags & TRAIT_HIDDEN_FROM_REFLECTIONS)) continue;
        write_floats(all->lights[all->count].place, source->flat.is_sun
                                                        ? read_floats(source->flat.axes[2])
                                                        : center_of_light(light));
        all->lights[all->count].radius = radius;
        all->lights[all->count++].is_sun = source->flat.is_sun;
    }
}

static int by_miss(const void *a, const void *b) {
    const Lead *first = a, *second = b;
    if (first->miss != second->miss) return first->miss < second->miss ? -1 : 1;
    return (first->pixel > second->pixel) - (first->pixel < second->pixel);
}

static int by_window(const void *a, const void *b) {
    const Lead *first = a, *second = b;
    return first->window == second->window  ? by_miss(a, b)
           : first->window < second->window ? -1
                                            : 1;
}

/* Keeps the nearest in each window, from near to far. Returns how many those are. */
static size_t rank_leads(Lead *leads, size_t count, uint32_t width) {
    size_t near = 0, kept = 0;
    for (size_t i = 0; i < count; i++) {
        leads[near] = leads[i];
        leads[near].window =
            (leads[i].pixel >> 16) / width << 16 | (leads[i].pixel & 0xFFFF) / width;
        near += isfinite(leads[i].miss) != 0;
    }
    qsort(leads, near, sizeof *leads, by_window);
    for (size_t i = 0; i < near; i++)
        if (kept == 0 || leads[i].window != leads[kept - 1].window) leads[kept++] = leads[i];
    qsort(leads, kept, sizeof *leads, by_miss);
    return kept;
}

static uint32_t near_to(uint32_t middle, uint32_t reach, double u, uint32_t size) {
    return (uint32_t)fmin(fmax(middle + 0.5 + (2 * u - 1) * reach, 0), size - 1);
}

/* Moves the batch's pixels to the windows about its leads. */
static void follow_leads(const Search *search, size_t job, uint32_t seed, Batch *batch) {
    const Lead *leads = search->leads.items;
    for (uint32_t i = 0; i < batch->pixel_count; i++) {
        uint32_t pixel =
            leads[(job * LEADS_IN_BATCH + i * LEADS_IN_BATCH / MAX_BATCH_PATHS) % search->followed]
                .pixel;
        batch->pixels[i] = near_to(pixel >> 16, search->width, kronecker(PLASTIC_STEP_1, i, seed),
                                   search->stage->height)
                               << 16 |
                           near_to(pixel & 0xFFFF, search->width,
                                   kronecker(PLASTIC_STEP_2, i, ~seed), search->stage->width);
    }
}

static bool search_some(void *context, size_t job, void *workspace) {
    const Search *search = context;
    const Stage *stage = search->stage;
    uint32_t seed = seed_for(search->seed, (uint32_t)job);
    SampleTables tables;
    Batch batch;
    float misses[MAX_BATCH_PATHS];
    Lead found[MAX_BATCH_PATHS];
    stage_spread_pixels(stage, MAX_BATCH_PATHS, 1, seed, &tables, &batch);
    if (search->followed) follow_leads(search, job, seed, &batch);
    batch.has_repeats = true;
    stage->device->kernel->survey_glints(stage->world, stage->view, &batch, workspace,
                                         &search->lights, misses);
    for (size_t i = 0; i < MAX_BATCH_PATHS; i++) found[i] = (Lead){batch.pixels[i], 0, misses[i]};
    size_t count = rank_leads(found, MAX_BATCH_PATHS, (search->width + 1) / 2);
    Lead *kept = (Lead *)search->leads.items + search->first_new + job * 4 * LEADS_IN_BATCH;
    for (size_t i = 0; i < (size_t)4 * LEADS_IN_BATCH; i++)
        kept[i] = i < count ? found[i] : (Lead){.miss = INFINITY};
    return true;
}

/* Afterwards the windows are half as wide. */
static bool step(Search *search, size_t batches, RtError *error) {
    search->first_new = search->leads.count;
    if (!list_extend(&search->leads, batches * 4 * LEADS_IN_BATCH, sizeof(Lead), error))
        return false;
    search->seed = seed_for(search->seed, 0);
    device_run(search->stage->device, batches, search_some, search);
    search->width = (search->width + 1) / 2;
    search->leads.count = rank_leads(search->leads.items, search->leads.count, search->width);
    return true;
}

static bool close_in(Search *search, double batches, RtError *error) {
    size_t in_step = (size_t)fmin(ceil(STEP_SHARE * batches), MOST_STEP_BATCHES);
    if (!step(search, (size_t)fmin(LOOK_SHARE * batches, MOST_LOOK_BATCHES), error)) return false;
    for (int last = 0; search->leads.count && last < LAST_STEPS;) {
        last += search->width == 1;
        search->followed = search->leads.count < in_step * LEADS_IN_BATCH
                               ? search->leads.count
                               : in_step * LEADS_IN_BATCH;
        if (!step(search, in_step, error)) return false;
    }
    return true;
}

static bool take_pixels(List *pixels, const Search *search, RtError *error) {
    const Lead *leads = search->leads.items;
    double most = GLINT_SHARE * search->stage->width * search->stage->height / FILM_REPEATS;
    for (size_t i = 0; i < search->leads.count && (double)i < most && leads[i].miss < NEAR_MISS;
         i++)
        if (!list_add(pixels, &leads[i].pixel, sizeof leads->pixel, error)) return false;
    return true;
}

bool glints_find(List *pixels, const Stage *stage, const PhotonPlan *plan, double paths,
                 RtError *error) {
    Search search = {stage, .seed = seed_for(stage->view->seed, GOLDEN_STEP),
                     .width = 2 * (stage->width / FIRST_WINDOWS + 1)};
    for (size_t i = 0; i < plan->sources.count; i++)
        add_lights(&search.lights, (const Source *)plan->sources.items + i, &stage->world->lights,
                   1 + MOST_GLINT_LIGHTS / plan->sources.count);
    double batches = paths / MAX_BATCH_PATHS;
    if (search.lights.count == 0 || LOOK_SHARE * batches < 2) return true;
    bool ok = close_in(&search, batches, error) && take_pixels(pixels, &search, error);
    free(search.leads.items);
    return ok;
}
