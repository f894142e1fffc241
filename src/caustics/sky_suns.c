#include "caustics/sky_suns.h"
#include "math/floats.h"
#include <stdlib.h>
#include <string.h>

static int by_brightness(const void *a, const void *b) {
    const SkyDraw *first = a, *second = b;
    if (first->pdf != second->pdf) return first->pdf < second->pdf ? 1 : -1;
    return (first->number > second->number) - (first->number < second->number);
}

static bool holds(const SkySuns *suns, const float direction[3]) {
    for (size_t i = 0; i < suns->count; i++)
        if (rt_dot(read_floats(suns->toward[i]), read_floats(direction)) > (double)SKY_SUN_COSINE)
            return true;
    return false;
}

SkySuns sky_suns_find(const FlatSky *sky, SkyDraw draws[SKY_DRAWS], float least_radiance) {
    const SkyTable *table = &sky->table;
    float least = fmaxf(least_radiance / sky->strength, SKY_SUN_CONTRAST * table->level);
    SkySuns suns = {.least_pdf = (float)((double)(least - table->level) / table->power)};
    qsort(draws, SKY_DRAWS, sizeof *draws, by_brightness);
    for (size_t i = 0; i < SKY_DRAWS && suns.count < MOST_SKY_SUNS; i++)
        if (draws[i].pdf >= suns.least_pdf && !holds(&suns, draws[i].direction))
            memcpy(suns.toward[suns.count++], draws[i].direction, sizeof *suns.toward);
    return suns;
}
