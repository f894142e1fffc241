/* A cell's chance goes by how much brighter it is than the mean. The rest is left to the paths' own
 * rays, which find dim, wide light well (Karlík et al., "MIS Compensation"). They also find what
 * the table misses, so a wrong table costs noise and never biases the picture. */
#include "render/sky_table.h"
#include "base/memory.h"
#include "render/sky_survey.h"
#include "scene/sky.h"
#include <stdlib.h>

/* A cell is bright from so many times the mean. */
#define BRIGHT 3

/* Light that is less than this share of the whole is not worth a ray. */
#define LEAST_SHARE 0.02

static double solid_angle(const SkyTable *table, size_t row) {
    double step = M_PI / table->height;
    return 4 * M_PI / table->width * sin(step / 2) * sin(step * ((double)row + 0.5));
}

/* The light over all directions, of what lies above `level`. */
static double power_above(const SkyTable *table, double level) {
    double power = 0;
    for (size_t row = 0; row < table->height; row++) {
        const float *cells = cells_of(table, row);
        double sum = 0;
        for (size_t x = 0; x < table->width; x++)
            sum += (double)cells[x] > level ? (double)cells[x] - level : 0;
        power += sum * solid_angle(table, row);
    }
    return power;
}

static void read_pixels(const SkyTable *table, const RtPixel *pixel) {
    for (size_t row = 0; row < table->height; row++)
        for (size_t x = 0; x < table->width; x++, pixel++)
            cells_of(table, row)[x] = pixel->r + pixel->g + pixel->b;
}

static double sum_table(const SkyTable *table, double level) {
    for (size_t row = 0; row < table->height; row++)
        table->rows[row + 1] =
            (float)(accumulate_shares(cells_of(table, row) - 1, table->width, (float)level) *
                    solid_angle(table, row));
    return accumulate_shares(table->rows, table->height, 0);
}

/* Leaves a power of 0 for a sky that has no bright parts. */
static bool tabulate(SkyCache *cache, const Device *device, const RtSky *sky, const FlatSky *flat,
                     RtError *error) {
    SkyTable *table = &cache->table;
    *table = sky->image ? flat->table : (SkyTable){.width = SURVEY_WIDTH, .height = SURVEY_HEIGHT};
    table->rows = allocate(table->height + 1, sizeof(float), error);
    table->columns = allocate((size_t)table->height * (table->width + 1), sizeof(float), error);
    if (!table->rows || !table->columns) return false;

    if (sky->image)
        read_pixels(table, sky->image->pixels);
    else
        sky_survey(table, device, flat->tape);
    double power = power_above(table, 0), mean = power / (4 * M_PI);
    if (power_above(table, BRIGHT * mean) <= LEAST_SHARE * power) return true;
    if (!sky->image && !sky_survey_edges(table, device, flat->tape, BRIGHT * mean, error))
        return false;
    table->level = (float)mean;
    table->has_suns = power_above(table, SKY_SUN_CONTRAST * mean) > LEAST_SHARE * power;
    table->power = sum_table(table, mean);
    return true;
}

static double power_of_suns(const FlatLights *all) {
    double power = 0;
    for (uint32_t i = 0; i < all->sun_count; i++) {
        const FlatLight *sun = &all->lights[all->suns[i]];
        power += 2 * M_PI * (double)(sun->spread * (sun->color[0] + sun->color[1] + sun->color[2]));
    }
    return power;
}

bool sky_table_attach(SkyCache *cache, const Device *device, const FlatWorld *world,
                      const RtSky *sky, FlatView *view, RtError *error) {
    if (!sky || (!sky->image && !sky->formula)) return true;
    if (!cache->table.rows || cache->source != sky->source) {
        sky_table_free(cache);
        cache->source = sky->source;
        if (!tabulate(cache, device, sky, &view->sky, error)) {
            sky_table_free(cache);
            return false;
        }
    }
    /* Stars are bright, but light nothing beside a sun. */
    if (cache->table.power * sky->strength > LEAST_SHARE * power_of_suns(&world->lights))
        view->sky.table = cache->table;
    return true;
}

typedef struct {
    const Device *device;
    const FlatSky *sky;
    CatcherSky *table;
} CatcherSkyJob;

static bool tabulate_for_catchers(void *context, size_t index, void *workspace) {
    const CatcherSkyJob *job = context;
    (void)index;
    job->device->kernel->tabulate_catcher_sky(job->sky, workspace, job->table);
    return true;
}

void catcher_sky_attach(SkyCache *cache, const Device *device, FlatView *view) {
    device_run(device, 1, tabulate_for_catchers,
               &(CatcherSkyJob){device, &view->sky, &cache->catcher_sky});
    view->catcher_sky = &cache->catcher_sky;
}

void sky_table_free(SkyCache *cache) {
    free(cache->table.rows);
    free(cache->table.columns);
    free(cache->table.patches);
    free(cache->table.patch_numbers);
    cache->table = (SkyTable){0};
}
