/* A cell's chance goes by how much brighter it is than the mean. The rest is left to the paths' own
 * rays, which find dim, wide light well (Karlík et al., "MIS Compensation"). They also find what
 * the table misses, so a wrong table costs noise and never biases the picture. */
#include "render/sky_table.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "scene/sky.h"
#include <stdlib.h>

/* A formula's grid is fine enough that the real sun cannot slip through it. */
enum { WIDTH = 1024, HEIGHT = 512 };

/* Cells at a sharp edge are probed again, so many times each way, unless there are too many. */
enum { FINE = 8, MOST_EDGES = 1 << 14 };

/* A cell is bright from so many times the mean. */
#define BRIGHT 3

/* Light that is less than this share of the whole is not worth a ray. */
#define LEAST_SHARE 0.02

/* Until they are summed, a row's cells hold their brightness. */
static float *cells_of(const SkyTable *table, size_t row) {
    return table->columns + row * (table->width + 1) + 1;
}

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

typedef struct {
    const Device *device;
    const struct FlatTape *tape;
    const SkyTable *table;
    float *rims; /* for each cell: 0, or the brightness of a neighbour that far outshines it */
} Survey;

static bool probe_row(void *context, size_t row, int worker) {
    const Survey *survey = context;
    SkyProbe probes[WIDTH];
    for (int x = 0; x < WIDTH; x++)
        probes[x] = (SkyProbe){((float)x + 0.5F) / WIDTH, ((float)row + 0.5F) / HEIGHT, 0};
    device_probe_sky(survey->device, worker, survey->tape, probes, WIDTH);
    for (int x = 0; x < WIDTH; x++) cells_of(survey->table, row)[x] = probes[x].brightness;
    return true;
}

/* Returns how many of the cell's neighbours it is the first to outshine. */
static int mark_rim(const Survey *survey, int x, int row) {
    float own = cells_of(survey->table, (size_t)row)[x];
    int count = 0;
    for (int i = 0; i < 9; i++) {
        int column = (x + i % 3 - 1 + WIDTH) % WIDTH, y = row + i / 3 - 1;
        if (y < 0 || y >= HEIGHT || cells_of(survey->table, (size_t)y)[column] > own / 2) continue;
        float *rim = &survey->rims[y * WIDTH + column];
        count += *rim == 0;
        if (own > *rim) *rim = own;
    }
    return count;
}

static float fine_brightness(const Survey *survey, int x, int row) {
    SkyProbe probes[FINE * FINE];
    for (int down = 0; down < FINE; down++)
        for (int across = 0; across < FINE; across++)
            probes[down * FINE + across] =
                (SkyProbe){((float)(x * FINE + across) + 0.5F) / (WIDTH * FINE),
                           ((float)(row * FINE + down) + 0.5F) / (HEIGHT * FINE), 0};
    device_probe_sky(survey->device, 0, survey->tape, probes, FINE * FINE);
    float sum = 0;
    for (int i = 0; i < FINE * FINE; i++) sum += probes[i].brightness;
    return sum / (FINE * FINE);
}

/* A sun reaches into cells whose centres it misses. With no chance of their own, those would give
 * bright specks. */
static bool widen_edges(Survey *survey, double bright, RtError *error) {
    survey->rims = allocate((size_t)WIDTH * HEIGHT, sizeof *survey->rims, error);
    if (!survey->rims) return false;
    int edges = 0;
    for (int row = 0; row < HEIGHT; row++)
        for (int x = 0; x < WIDTH; x++)
            if ((double)cells_of(survey->table, (size_t)row)[x] > bright)
                edges += mark_rim(survey, x, row);
    for (int i = 0; edges > 0 && i < WIDTH * HEIGHT; i++) {
        float rim = survey->rims[i], *cell = &cells_of(survey->table, (size_t)i / WIDTH)[i % WIDTH];
        if (rim == 0) continue;
        float fine = edges > MOST_EDGES ? rim / 4 : fine_brightness(survey, i % WIDTH, i / WIDTH);
        /* The root is what makes least noise of a cell that is only partly lit. */
        *cell = fmaxf(sqrtf(fine) * sqrtf(rim), rim / 16);
    }
    free(survey->rims);
    return true;
}

/* Turns the `count` values after sums[0] into running shares of their excess over `level`, and
 * returns the whole excess. */
static double accumulate(float *sums, size_t count, float level) {
    double total = 0, sum = 0;
    for (size_t i = 1; i <= count; i++) {
        sums[i] = sums[i] > level ? sums[i] - level : 0;
        total += (double)sums[i];
    }
    for (size_t i = 1; total > 0 && i <= count; i++)
        sums[i] = (float)((sum += (double)sums[i]) / total);
    return total;
}

static double sum_table(const SkyTable *table, double level) {
    for (size_t row = 0; row < table->height; row++)
        table->rows[row + 1] =
            (float)(accumulate(cells_of(table, row) - 1, table->width, (float)level) *
                    solid_angle(table, row));
    return accumulate(table->rows, table->height, 0);
}

/* Leaves a power of 0 for a sky that has no bright parts. */
static bool tabulate(SkyCache *cache, const Device *device, const RtSky *sky, const FlatSky *flat,
                     RtError *error) {
    SkyTable *table = &cache->table;
    *table = sky->image ? flat->table : (SkyTable){.width = WIDTH, .height = HEIGHT};
    table->rows = allocate(table->height + 1, sizeof(float), error);
    table->columns = allocate((size_t)table->height * (table->width + 1), sizeof(float), error);
    if (!table->rows || !table->columns) return false;
    Survey survey = {device, flat->tape, table, NULL};
    if (sky->image)
        read_pixels(table, sky->image->pixels);
    else
        parallel_for(device->threads, HEIGHT, probe_row, &survey);
    double power = power_above(table, 0), mean = power / (4 * M_PI);
    if (power_above(table, BRIGHT * mean) <= LEAST_SHARE * power) return true;
    if (!sky->image && !widen_edges(&survey, BRIGHT * mean, error)) return false;
    cache->power = sum_table(table, mean);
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
    if (cache->power * sky->strength > LEAST_SHARE * power_of_suns(&world->lights))
        view->sky.table = cache->table;
    return true;
}

void sky_table_free(SkyCache *cache) {
    free(cache->table.rows);
    free(cache->table.columns);
    *cache = (SkyCache){0};
}
