#include "render/sky_survey.h"
#include "base/memory.h"
#include "base/parallel.h"
#include <stdlib.h>

enum { WIDTH = SURVEY_WIDTH, HEIGHT = SURVEY_HEIGHT, SIDE = SKY_PATCH_SIDE };

/* Past so many cells on an edge, as among stars, patches would cost more than they save. */
enum { MOST_PATCHES = 1 << 14 };

typedef struct {
    SkyTable *table;
    const Device *device;
    const struct FlatTape *tape;
    float *peaks; /* for each cell on an edge, the brightness of its bright side; else 0 */
    size_t edges;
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

void sky_survey(SkyTable *table, const Device *device, const struct FlatTape *tape) {
    parallel_for(device->threads, HEIGHT, probe_row, &(Survey){table, device, tape, NULL, 0});
}

static void mark_edge(Survey *survey, int x, int row, float peak) {
    float *mark = &survey->peaks[row * WIDTH + x];
    survey->edges += *mark == 0;
    if (peak > *mark) *mark = peak;
}

/* Marks a bright cell and the neighbours that it far outshines, if there are any. */
static void mark_edges_of(Survey *survey, int x, int row) {
    float own = cells_of(survey->table, (size_t)row)[x];
    for (int i = 0; i < 9; i++) {
        int column = (x + i % 3 - 1 + WIDTH) % WIDTH, y = row + i / 3 - 1;
        if (y < 0 || y >= HEIGHT || cells_of(survey->table, (size_t)y)[column] > own / 2) continue;
        mark_edge(survey, column, y, own);
        mark_edge(survey, x, row, own);
    }
}

/* Returns the mean of the brightness that its cells held. */
static float sum_patch(SkyPatch *patch) {
    for (int y = 0; y < SIDE; y++)
        patch->rows[y + 1] = (float)accumulate_shares(patch->columns[y], SIDE, 0);
    return (float)accumulate_shares(patch->rows, SIDE, 0) / (SIDE * SIDE);
}

/* Each part counts as its brightest corner, and never as quite dark. */
static void probe_patch(const Survey *survey, int x, int row, SkyPatch *patch) {
    SkyProbe corners[SIDE + 1][SIDE + 1];
    for (int down = 0; down <= SIDE; down++)
        for (int across = 0; across <= SIDE; across++)
            corners[down][across] = (SkyProbe){(float)(x * SIDE + across) / (WIDTH * SIDE),
                                               (float)(row * SIDE + down) / (HEIGHT * SIDE), 0};
    device_probe_sky(survey->device, 0, survey->tape, (SkyProbe *)corners, (SIDE + 1) * (SIDE + 1));
    for (int part = 0; part < SIDE * SIDE; part++) {
        float most = survey->peaks[row * WIDTH + x] / 256;
        for (int i = 0; i < 4; i++)
            most = fmaxf(most, corners[part / SIDE + i / 2][part % SIDE + i % 2].brightness);
        patch->columns[part / SIDE][part % SIDE + 1] = most;
    }
}

static bool start_patches(SkyTable *table, size_t count, RtError *error) {
    table->patches = allocate(count + 1, sizeof *table->patches, error);
    table->patch_numbers = allocate((size_t)WIDTH * HEIGHT, sizeof *table->patch_numbers, error);
    if (!table->patches || !table->patch_numbers) return false;
    for (int part = 0; part < SIDE * SIDE; part++)
        table->patches->columns[part / SIDE][part % SIDE + 1] = 1;
    sum_patch(table->patches);
    return true;
}

static void refine_edges(const Survey *survey) {
    SkyTable *table = survey->table;
    uint32_t count = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        if (survey->peaks[i] == 0) continue;
        float *cell = &cells_of(table, (size_t)i / WIDTH)[i % WIDTH];
        if (table->patches) {
            table->patch_numbers[i] = ++count;
            probe_patch(survey, i % WIDTH, i / WIDTH, &table->patches[count]);
            *cell = sum_patch(&table->patches[count]);
        } else {
            *cell = fmaxf(*cell, survey->peaks[i] / 4);
        }
    }
}

bool sky_survey_edges(SkyTable *table, const Device *device, const struct FlatTape *tape,
                      double bright, RtError *error) {
    Survey survey = {table, device, tape, allocate((size_t)WIDTH * HEIGHT, sizeof(float), error),
                     0};
    if (!survey.peaks) return false;
    for (int row = 0; row < HEIGHT; row++)
        for (int x = 0; x < WIDTH; x++)
            if ((double)cells_of(table, (size_t)row)[x] > bright) mark_edges_of(&survey, x, row);
    bool ok = survey.edges == 0 || survey.edges > MOST_PATCHES ||
              start_patches(table, survey.edges, error);
    if (ok) refine_edges(&survey);
    free(survey.peaks);
    return ok;
}
