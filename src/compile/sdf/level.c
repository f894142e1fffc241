#include "compile/sdf/level.h"
#include "base/memory.h"
#include "kernel/lanes/hash.h"
#include "kernel/shapes/march.h"
#include "kernel/warp.h"
#include <stdlib.h>

/* Each shell is twice as thick as the last. The first is the field's nudge. */
enum { SHELLS = 4 };

/* POOL rays, which are aimed from all sides at the cells near the surface. */
typedef struct {
    FieldSurvey *survey;
    March march;
    Rays rays[POOL / LANES];
} Trial;

typedef struct {
    uint32_t hits;
    uint32_t clean; /* of those: a ray offset to either side of the hit is on that side */
} Score;

static void place_rays(Trial *trial, size_t near_cells) {
    const FieldSurvey *survey = trial->survey;
    size_t ray = 0;
    for (size_t cell = 0, seen = 0; cell < survey->total; cell++) {
        seen += survey_is_near(survey, cell);
        for (; ray * near_cells < seen * POOL; ray++) {
            Vecs *target = &trial->rays[ray / LANES].origin;
            target->x[ray % LANES] = survey->samples[cell].point[0];
            target->y[ray % LANES] = survey->samples[cell].point[1];
            target->z[ray % LANES] = survey->samples[cell].point[2];
        }
    }
    for (uint32_t i = 0; i < POOL / LANES; i++) {
        Rays *rays = &trial->rays[i];
        Words hash = mix(lane_numbers() + i * LANES + 1);
        Square at = {to_floats(hash >> 16) * 0x1p-16F, to_floats(hash & 0xFFFF) * 0x1p-16F};
        rays->direction = on_cap(at, splat(2));
        rays->origin = add_scaled(rays->origin, splat(-4), rays->direction);
    }
}

static uint32_t count_clean(const Trial *trial, Rays rays, Floats distance, Words face) {
    const FieldSurvey *survey = trial->survey;
    Mask hit = distance > 0;
    Intersection intersection = field_intersection(
        survey->field, survey->registers, hit, face,
        add_scaled(rays.origin, distance, rays.direction), rays.direction, splat(0));
    Vecs sides[2] = {add_scaled(intersection.point, intersection.ray_offset, intersection.normal),
                     add_scaled(intersection.point, -intersection.ray_offset, intersection.normal)};
    Floats values[2];
    field_values(survey->field, survey->registers, sides, 2 * LANES, values);
    return count_bits(
        bits_of(hit & (((face & FIELD_WALL) != 0) | ((values[0] > 0) & (values[1] < 0)))));
}

static Score try_level(Trial *trial, float level) {
    FieldSurvey *survey = trial->survey;
    March *march = &trial->march;
    float distances[POOL] = {0};
    uint32_t faces[POOL] = {0};
    Score score = {0};
    if (level != survey->field->level) survey_bound_slopes(survey, level);
    for (uint32_t at = 0; at < POOL; at += LANES)
        enlist_marchers(survey->field, march, lanes_in_use(at, POOL), lane_numbers() + at,
                        trial->rays[at / LANES], splat(INFINITY));
    while (march->count > 0) {
        march_round(survey->field, survey->registers, march, MARCH_TO_FIRST);
        for (uint32_t i = 0; i < march->found; i++, score.hits++) {
            distances[march->ids[i]] = march->distances[i];
            faces[march->ids[i]] = march->faces[i];
        }
    }
    for (uint32_t at = 0; at < POOL; at += LANES)
        score.clean += count_clean(trial, trial->rays[at / LANES], load(&distances[at]),
                                   load_words(&faces[at]));
    return score;
}

static bool nearly_all(uint32_t some, uint32_t all) { return 32 * some >= 31 * all; }

/* What the samples inside the solid are like. One that is 0 throughout has a kink at its surface,
 * which would bend the normals. */
typedef enum { INSIDE_UNSEEN, INSIDE_ZERO, INSIDE_NEGATIVE } Inside;

/* `slope` turns a thickness into a value. If no shell serves, the formula jumps, and none would. */
static float best_level(Trial *trial, float slope, Inside inside) {
    Score bare = inside == INSIDE_ZERO ? (Score){0} : try_level(trial, 0);
    if (inside == INSIDE_NEGATIVE && nearly_all(bare.clean, bare.hits)) return 0;
    float thinnest = slope * trial->survey->field->nudge, thickest = thinnest * (1 << (SHELLS - 1));
    Score thick = try_level(trial, thickest);
    if (nearly_all(bare.clean, bare.hits) && 2 * bare.hits >= thick.hits) return 0;
    for (int shell = 0; shell + 1 < SHELLS; shell++) {
        float level = thinnest * (float)(1 << shell);
        if (nearly_all(try_level(trial, level).clean, thick.hits)) return level;
    }
    return thick.clean > bare.clean ? thickest : 0;
}

bool level_choose(FieldSurvey *survey, RtError *error) {
    size_t near_cells = 0, sloping = 0;
    double exponents = 0;
    Inside inside = INSIDE_UNSEEN;
    for (size_t i = 0; i < survey->total; i++) {
        const Sample *sample = &survey->samples[i];
        if (sample->value < 0 && inside != INSIDE_NEGATIVE)
            inside = sample->value < -FIELD_ZERO ? INSIDE_NEGATIVE : INSIDE_ZERO;
        near_cells += survey_is_near(survey, i);
        if (!survey_is_near(survey, i) || sample->value < 0 || !isnormal(sample->slope)) continue;
        exponents += ilogbf(1.4F * sample->slope);
        sloping++;
    }
    if (sloping == 0) return true;
    Trial *trial = allocate_aligned(1, sizeof *trial, error);
    if (!trial) return false;
    *trial = (Trial){.survey = survey};
    place_rays(trial, near_cells);
    float level = best_level(trial, ldexpf(1, (int)lround(exponents / (double)sloping)), inside);
    if (level != survey->field->level) survey_bound_slopes(survey, level);
    free(trial);
    return true;
}
