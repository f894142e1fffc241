#include "guiding/look.h"
#include "math/quantile.h"

enum { PIXELS = LOOK_BATCHES * LESSON_PIXELS, POINTS = LOOK_BATCHES * LESSON_POINTS };

/* The mean, with the brightest held down: they may be lights or fireflies. */
static float level_of(const LessonPixel *const *pixels, size_t count) {
    float values[PIXELS], sum = 0;
    size_t lit = 0;
    for (size_t i = 0; i < count; i++) {
        values[lit] = 0.5F * (pixels[i]->radiance[0] + pixels[i]->radiance[1]);
        lit += values[lit] > 0;
    }
    if (lit == 0) return 0;
    float most = quantile(values, lit, 0.8);
    for (size_t i = 0; i < lit; i++) sum += fminf(values[i], most);
    return sum / (float)count;
}

/* A few fireflies alone do not make it high, unless they are all the light there is. */
static float noise_of(const LessonPixel *const *pixels, size_t count, float level) {
    float sum = 0, lit = 0;
    for (size_t i = 0; i < count; i++)
        lit += pixels[i]->radiance[0] + pixels[i]->radiance[1] > 0 ? 1.0F : 0;
    for (size_t i = 0; i < count; i++) {
        float gap =
            (pixels[i]->indirect[0] - pixels[i]->indirect[1]) * weight_of_pixel(pixels[i], level);
        sum += fminf(gap * gap, 16 * (float)count / lit);
    }
    return sum * LESSON_SAMPLES / (4 * (float)count);
}

/* Cells are nearly even within the radius, so it reaches well past most bounces. */
static void place_cells(Look *look, const LessonResult *results) {
    float values[POINTS], widest = 1e-10F;
    for (size_t axis = 0; axis < 3; axis++) {
        for (size_t i = 0; i < POINTS; i++)
            values[i] = results[i / LESSON_POINTS].points[i % LESSON_POINTS][axis];
        float low = quantile(values, POINTS, 0.05), high = quantile(values, POINTS, 0.95);
        look->center[axis] = 0.5F * (low + high);
        look->radius[axis] = 1.2F * (high - low);
        widest = fmaxf(widest, look->radius[axis]);
    }
    for (size_t axis = 0; axis < 3; axis++)
        look->radius[axis] = fmaxf(look->radius[axis], widest / 4);
}

/* Only pixels that show a matte surface count, and not the view through a window. */
Look look_at(const LessonResult results[LOOK_BATCHES]) {
    const LessonPixel *pixels[PIXELS];
    size_t count = 0;
    for (size_t i = 0; i < PIXELS; i++) {
        pixels[count] = &results[i / LESSON_PIXELS].pixels[i % LESSON_PIXELS];
        count += 4 * pixels[count]->bounced >= LESSON_SAMPLES;
    }
    Look look = {.level = level_of(pixels, count)};
    if (!isnormal(look.level)) return (Look){0};
    look.noise = noise_of(pixels, count, look.level);
    place_cells(&look, results);
    return look;
}
