#include "compile/lights/glow_grid.h"
#include "compile/lights/grid.h"
#include "kernel/traversal/glow_search.h"
#include "math/floats.h"
#include <stdlib.h>

/* Each cell has this many samples along each axis. */
enum { FINENESS = 2, RAYS_IN_ROW = FINENESS * FINENESS };

/* A flame may be far smaller than its boundary. Then the grid is drawn in. */
enum { MOST_ZOOMS = 2 };

/* Rays run along x through each row of cells, and their stretches tell what is inside. */
typedef struct {
    const FlatWorld *world;
    RayQueue *rays;
    RayStream *stream;
    GridDraft draft;
    RtVec3 sum; /* over the cells, of their mean emission */
} GlowSurvey;

/* They are a little off centre, where a boundary often has its edges. */
static void place_rays(GlowSurvey *survey, uint32_t first, uint32_t count) {
    const GridDraft *draft = &survey->draft;
    RayQueue *rays = survey->rays;
    RtVec3 size = grid_cell_size(draft);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = (first + i) / RAYS_IN_ROW, y = row % draft->counts[1],
                 z = row / draft->counts[1], across = (first + i) % FINENESS,
                 up = (first + i) / FINENESS % FINENESS;
        RtVec3 place = rt_vec3(0, y + (across + 0.47) / FINENESS, z + (up + 0.52) / FINENESS);
        float origin[3];
        write_floats(origin, rt_add(draft->box.low, rt_mul(place, size)));
        for (size_t axis = 0; axis < 3; axis++) {
            rays->origin[axis][i] = origin[axis];
            rays->direction[axis][i] = axis == 0 ? 1 : 0;
        }
        rays->distance[i] = (float)(draft->box.high.x - draft->box.low.x);
    }
    rays->count = count;
}

/* The parts of the stretches that are in one cell of their rows. */
static void weigh_cell(GlowSurvey *survey, const GlowSearch *search, const Stretches *some,
                       Words rows, uint32_t x) {
    float size = (float)grid_cell_size(&survey->draft).x;
    Floats from = maximum(some->from, splat((float)x * size)),
           length = minimum(some->to, splat((float)(x + 1) * size)) - from, distances[FINENESS];
    uint32_t bits = bits_of(some->live & (length > 0));
    if (!bits) return;
    for (uint32_t i = 0; i < FINENESS; i++)
        distances[i] = from + length * (((float)i + 0.5F) / FINENESS);
    Vecs values[FINENESS], light = grey(splat(0));
    glow_on_stretches(search, some, distances, FINENESS, values);
    for (uint32_t i = 0; i < FINENESS; i++)
        light = add_scaled(light, length / (size * FINENESS * RAYS_IN_ROW), values[i]);
    for (; bits; bits &= bits - 1) {
        int lane = __builtin_ctz(bits);
        survey->draft.weights[rows[lane] * survey->draft.counts[0] + x] += sum_of(light)[lane];
        survey->sum = rt_add(survey->sum,
                             read_floats((float[]){light.x[lane], light.y[lane], light.z[lane]}));
    }
}

static bool weigh_box(GlowSurvey *survey, Extent box, uint32_t cells, RtError *error) {
    GridDraft *draft = &survey->draft;
    free(draft->weights);
    if (!grid_draft(draft, box, cells, error)) return false;
    survey->sum = rt_splat(0);
    uint32_t total = draft->counts[1] * draft->counts[2] * RAYS_IN_ROW;
    for (uint32_t first = 0; first < total; first += MAX_BATCH_PATHS) {
        place_rays(survey, first,
                   total - first < MAX_BATCH_PATHS ? total - first : MAX_BATCH_PATHS);
        GlowSearch search = {survey->world, survey->stream, .rays = survey->rays};
        for (Stretches some; next_stretches(&search, &some);)
            for (uint32_t x = 0; x < draft->counts[0]; x++)
                weigh_cell(survey, &search, &some, (some.ray + first) / RAYS_IN_ROW, x);
    }
    return true;
}

static double volume_of(Extent box) {
    RtVec3 sizes = rt_sub(box.high, box.low);
    return sizes.x * sizes.y * sizes.z;
}

static bool weigh_core(GlowSurvey *survey, Extent box, uint32_t cells, RtError *error) {
    for (int zoom = 0; weigh_box(survey, box, cells, error); zoom++) {
        box = grid_core(&survey->draft);
        if (zoom == MOST_ZOOMS || volume_of(box) > 0.5 * volume_of(survey->draft.box)) return true;
    }
    return false;
}

Geometry *glow_grid_survey(const FlatWorld *world, Extent box, uint32_t cells, RtError *error) {
    size_t size = sizeof(RayQueue) + stream_size(world);
    RayQueue *rays = allocate_pages(size, error);
    if (!rays) return NULL;
    GlowSurvey survey = {world, rays, .stream = (RayStream *)(rays + 1)};
    Geometry *grid = NULL;
    if (weigh_core(&survey, box, cells, error))
        grid = grid_finish(&survey.draft, rt_scale(survey.sum, 1.0 / survey.draft.total), error);
    free(survey.draft.weights);
    free_pages(rays, size);
    return grid;
}
