#include "caustics/pilot.h"
#include "caustics/sky_suns.h"
#include "device/sobol.h"
#include "math/floats.h"
#include "math/quantile.h"
#include "math/sequence.h"
#include <stdlib.h>
#include <string.h>

/* Paths find a light that is less bright than so many times the picture often enough themselves.
 * A sky's own table helps them. */
#define BRIGHT 32
#define BRIGHT_SKY 256

/* For what has no size, and what is not known. */
#define GREATEST_CONTRAST 1e5

/* Light that adds less than this share to a path is not always worth its shadow ray. */
#define FAINT 0.25

/* The beams are fitted again until this share of the photons do the work. */
#define GOOD_EFFICIENCY 0.1

/* For so many paths of the frame, the survey takes one. */
#define PILOT_SHARE 512.0

enum {
    FIRST_LOOK_PATHS = 2048,
    FEWEST_BATCHES = 2,
    MOST_BATCHES = 8,
    MOST_SUNS = 48,
    FEWEST_FITTINGS = 2,
    MOST_FITTINGS = 8,
    CELLS_IN_RADIUS = 8, /* of the importance map */
    TRACK_RATE = 48      /* for a sample in nearly each of those cells that a photon crosses */
};

/* See PhotonBatch. */
typedef struct {
    float score;
    uint32_t collisions;
} FogTally;

typedef struct {
    const Stage *stage;
    PhotonPlan *plan;
    uint32_t seed;
    size_t batches; /* of paths */
    ViewSurvey surveys[MOST_BATCHES];
    float casters[MOST_BATCHES * MAX_SIGHTS][3];
    size_t caster_count;
    Float4 sums[FIRST_LOOK_PATHS];
    double radiance; /* the mean of the picture's red, green and blue together */
    ImportanceMap importance;
    SampleTables tables;
    List fog_tallies; /* one for each batch of photons */
} Pilot;

CellGrid grid_about(RtVec3 center, double unit, double cells, uint32_t seed) {
    RtVec3 drawn[2];
    for (uint32_t i = 0; i < 2; i++)
        drawn[i] = rt_vec3(random_for(seed, 3 * i) - 0.5, random_for(seed, 3 * i + 1) - 0.5,
                           random_for(seed, 3 * i + 2) - 0.5);
    RtVec3 x = rt_unit(drawn[0]), y = rt_unit(rt_cross(x, drawn[1]));
    CellGrid grid = {.unit = (float)unit, .cells = (float)ceil(fmin(cells, 0x1p16))};
    write_floats(grid.center, rt_add(center, rt_scale(drawn[1], 2 * unit / (double)grid.cells)));
    write_floats(grid.axes[0], x);
    write_floats(grid.axes[1], y);
    write_floats(grid.axes[2], rt_cross(x, y));
    return grid;
}

/* By medians, which a horizon does not draw off. */
static Subject subject_of(const Sights *sights, const FlatCamera *camera) {
    enum { PICKS = 127 };
    float center[3], values[PICKS];
    for (size_t axis = 0; axis < 3; axis++) {
        for (size_t i = 0; i < PICKS; i++)
            values[i] = sights->points[i * sights->count / PICKS][axis];
        center[axis] = quantile(values, PICKS, 0.5);
    }
    RtVec3 middle = read_floats(center);
    for (size_t i = 0; i < PICKS; i++)
        values[i] = (float)rt_length(
            rt_sub(read_floats(sights->points[i * sights->count / PICKS]), middle));
    double rounding = rt_length(middle) + rt_length(read_floats(camera->position)) + 1;
    return (Subject){middle, fmax((double)quantile(values, PICKS, 0.5), 0x1p-10 * rounding)};
}

/* Of what is not background. The brightest are left out, as they may be lights or fireflies. */
static double mean_radiance(const Float4 *sums, const Batch *batch, uint32_t seen) {
    float values[FIRST_LOOK_PATHS];
    double sum = 0, lit = 0;
    for (uint32_t i = 0; i < batch->pixel_count; i++)
        values[i] = sums[i][0] + sums[i][1] + sums[i][2];
    sort_floats(values, batch->pixel_count);
    for (uint32_t i = 0; i < batch->pixel_count - 1 - batch->pixel_count / 200; i++) {
        sum += (double)values[i];
        lit += values[i] > 0 ? batch->samples : 0;
    }
    return sum / fmax(fmax(lit, seen), 1);
}

static bool look_first(void *context, size_t job, void *workspace) {
    Pilot *pilot = context;
    const Stage *stage = pilot->stage;
    SampleTables tables;
    Batch batch;
    (void)job;
    stage_spread_batch(stage, FIRST_LOOK_PATHS, pilot->seed, &tables, &batch);
    stage->device->kernel->survey_view(stage->world, stage->view, &batch, workspace, pilot->surveys,
                                       NULL);
    stage->device->kernel->trace_batch(stage->world, stage->view, &batch, workspace, pilot->sums);
    pilot->radiance = mean_radiance(pilot->sums, &batch, pilot->surveys->seen.count);
    return true;
}

static bool survey_some(void *context, size_t job, void *workspace) {
    Pilot *pilot = context;
    const Stage *stage = pilot->stage;
    SampleTables tables;
    Batch batch;
    stage_spread_batch(stage, MAX_BATCH_PATHS, seed_for(pilot->seed, (uint32_t)job), &tables,
                       &batch);
    stage->device->kernel->survey_view(stage->world, stage->view, &batch, workspace,
                                       &pilot->surveys[job], &pilot->importance);
    return true;
}

static void survey_view(Pilot *pilot) {
    Subject subject = pilot->plan->subject;
    pilot->importance.grid =
        grid_about(subject.center, subject.radius, CELLS_IN_RADIUS, pilot->seed);
    double pixels = (double)pilot->stage->width * pilot->stage->height,
           cells = pilot->plan->coarse_cells = fmin(fmax(sqrt(pixels) / 8, 8), 32);
    pilot->importance.sparseness =
        (float)(pow(cells / CELLS_IN_RADIUS, 2) * (double)pilot->batches * MAX_BATCH_PATHS /
                (MAX_ROUND_SAMPLES * pixels));
    device_run(pilot->stage->device, pilot->batches, survey_some, pilot);
    for (const ViewSurvey *survey = pilot->surveys; survey < pilot->surveys + pilot->batches;
         survey++) {
        memcpy(pilot->casters[pilot->caster_count], survey->casters.points,
               survey->casters.count * sizeof *pilot->casters);
        pilot->caster_count += survey->casters.count;
    }
}

/* The photons' points go at the end of their source's list, which has room. */
static bool try_photons(void *context, size_t job, void *workspace) {
    Pilot *pilot = context;
    const Stage *stage = pilot->stage;
    PhotonBatch batch = {
        .tables = &pilot->tables, .caustics = &pilot->plan->flat, .importance = &pilot->importance};
    Source *source = sources_batch(&pilot->plan->sources, job, pilot->seed, &batch);
    stage->device->kernel->shoot_photons(stage->world, stage->view, &batch, workspace);
    BeamPoint *points =
        (BeamPoint *)source->points.items + source->points.count - source->photons + batch.first;
    for (uint32_t i = 0; i < batch.count; i++)
        points[i] = (BeamPoint){batch.u[i], batch.v[i], batch.score[i], batch.area[i], 0};
    ((FogTally *)pilot->fog_tallies.items)[job] = (FogTally){batch.fog_score, batch.collisions};
    return true;
}

/* Keeps the new points that scored, and a little of the score of those before them. */
static void take_scores(Source *source, double *squares) {
    BeamPoint *points = source->points.items;
    size_t old = source->points.count - source->photons, kept = old;
    double before = 0;
    source->score = 0;
    for (size_t i = 0; i < old; i++) before += (double)points[i].score;
    for (size_t i = old; i < source->points.count; i++) {
        if (!isnormal(points[i].score)) continue;
        source->score += (double)points[i].score;
        *squares += (double)points[i].score * (double)points[i].score;
        points[kept++] = points[i];
    }
    source->points.count = kept;
    for (size_t i = 0; kept > old && i < kept; i++)
        points[i].score =
            fmaxf((float)((double)points[i].score * (i < old ? 0.3 / before : 1 / source->score)),
                  1e-30F);
}

static bool fit_all(List *sources, RtError *error) {
    for (Source *source = sources->items; source < (Source *)sources->items + sources->count;
         source++)
        if (!beams_fit(&source->beams, &source->points, error)) return false;
    return true;
}

/* For `photons` that have this `score` in all. */
static void tally_fog(Pilot *pilot, double photons, double score) {
    const FogTally *tallies = pilot->fog_tallies.items;
    FogPlan *fog = &pilot->plan->fog;
    *fog = (FogPlan){0};
    for (size_t i = 0; score > 0 && i < pilot->fog_tallies.count; i++) {
        fog->share += pilot->plan->share * fmin((double)tallies[i].score / score, 1);
        fog->collisions += tallies[i].collisions / photons;
    }
    for (size_t i = 0; pilot->stage->world->fog && i < IMPORTANCE_CELLS; i++)
        fog->lit_volume += pilot->importance.cells[i].has_lit_fog / pow(CELLS_IN_RADIUS, 3);
}

/* Shoots photons along the beams, and fits those to the photons that mattered. */
static bool refit(Pilot *pilot, double photons, RtError *error) {
    List *list = &pilot->plan->sources;
    Source *sources = list->items;
    size_t batches = sources_share(list, photons);
    for (size_t i = 0; i < list->count; i++)
        if (!list_extend(&sources[i].points, sources[i].photons, sizeof(BeamPoint), error))
            return false;
    pilot->fog_tallies.count = 0;
    if (!list_extend(&pilot->fog_tallies, batches, sizeof(FogTally), error)) return false;
    pilot->seed = seed_for(pilot->seed, 0);
    device_run(pilot->stage->device, batches, try_photons, pilot);
    double score = 0, squares = 0;
    for (size_t i = 0; i < list->count; i++) {
        take_scores(&sources[i], &squares);
        score += sources[i].score;
    }
    PhotonPlan *plan = pilot->plan;
    plan->efficiency = squares > 0 ? score * score / (squares * photons) : 1;
    plan->irradiance = score / (double)(pilot->batches * MAX_BATCH_PATHS);
    double radiance = plan->irradiance * 0.5 / M_PI; /* on a middle grey */
    plan->share = radiance > 0 ? radiance / (radiance + pilot->radiance) : 0;
    tally_fog(pilot, photons, score);
    return fit_all(list, error);
}

static double coverage_of(const Pilot *pilot) {
    const ImportanceCell *cells = pilot->importance.cells;
    double looks = 0;
    for (size_t i = 0; i < IMPORTANCE_CELLS; i++)
        looks += cells[i].has_photons ? cells[i].looks[FINE_MAP] : 0;
    return fmin(looks / (double)(FULL_LOOK * pilot->batches * MAX_BATCH_PATHS), 1);
}

/* Only photons give a shadow catcher its caustics. */
static double contrast_of(const Pilot *pilot) {
    if (has_catchers(pilot->stage->world)) return GREATEST_CONTRAST;
    const List *sources = &pilot->plan->sources;
    double most = 0;
    for (size_t i = 0; i < sources->count; i++)
        most = fmax(most, source_radiance((const Source *)sources->items + i,
                                          &pilot->stage->world->lights));
    return fmin(most / pilot->radiance, GREATEST_CONTRAST);
}

static bool learn(Pilot *pilot, RtError *error) {
    PhotonPlan *plan = pilot->plan;
    Source *sources = plan->sources.items;
    survey_view(pilot);
    plan->flat.fog.track_rate = TRACK_RATE;
    for (size_t i = 0; i < plan->sources.count; i++)
        if (!source_aim(&sources[i], plan->subject, (const float(*)[3])pilot->casters,
                        pilot->caster_count, error))
            return false;
    if (!fit_all(&plan->sources, error)) return false;
    sobol_fill(&pilot->tables, pilot->seed, 0, MAX_ROUND_SAMPLES);
    for (int i = 0;
         i < FEWEST_FITTINGS || (i < MOST_FITTINGS && plan->efficiency < GOOD_EFFICIENCY); i++) {
        double batches =
            fmax(FEWEST_BATCHES, 2 * (double)pilot->batches * fmin(10 * plan->share, 1));
        if (!refit(pilot, batches * MAX_BATCH_PATHS, error)) return false;
    }
    plan->coverage = coverage_of(pilot);
    plan->specks = plan->share * contrast_of(pilot);
    return true;
}

static size_t suns_among(const List *sources) {
    size_t suns = 0;
    for (size_t i = 0; i < sources->count; i++)
        suns += ((const Source *)sources->items)[i].flat.is_sun;
    return suns;
}

static bool fly(Pilot *pilot, RtError *error) {
    const Stage *stage = pilot->stage;
    PhotonPlan *plan = pilot->plan;
    device_run(stage->device, 1, look_first, pilot);
    const Sights *seen = &pilot->surveys->seen, *casters = &pilot->surveys->casters;
    if (seen->count + casters->count == 0) return true;
    plan->subject = subject_of(seen->count ? seen : casters, &stage->view->camera);
    plan->flat.faint = (float)fmax(FAINT * M_PI * pilot->radiance, 1e-30);
    plan->flat.least_radiance = (float)(BRIGHT * pilot->radiance);
    if (!sources_find(&plan->sources, &stage->world->lights, plan->flat.least_radiance,
                      plan->subject, error))
        return false;
    if (suns_among(&plan->sources) > MOST_SUNS) return true;
    const FlatSky *sky = &stage->view->sky;
    if (sky->table.has_suns)
        plan->flat.sky_suns =
            sky_suns_find(sky, pilot->surveys->sky, (float)(BRIGHT_SKY * pilot->radiance));
    return sources_add_sky(&plan->sources, &plan->flat.sky_suns, plan->subject, error) &&
           (plan->sources.count == 0 || seen->count == 0 || learn(pilot, error));
}

bool pilot_plan(PhotonPlan *plan, const Stage *stage, double paths, RtError *error) {
    *plan = (PhotonPlan){0};
    if (!(stage->world->traits & TRAIT_CASTER) ||
        (stage->world->lights.count == 0 && !stage->view->sky.table.has_suns))
        return true;
    Pilot *pilot = allocate(1, sizeof *pilot, error);
    if (!pilot) return false;
    pilot->stage = stage;
    pilot->plan = plan;
    pilot->seed = seed_for(stage->view->seed, 0);
    pilot->batches =
        (size_t)fmin(fmax(paths / (PILOT_SHARE * MAX_BATCH_PATHS), FEWEST_BATCHES), MOST_BATCHES);
    bool ok = fly(pilot, error);
    free(pilot->fog_tallies.items);
    free(pilot);
    return ok;
}
