#include "scene/sky.h"
#include "base/memory.h"
#include "scene/check.h"
#include "scene/formula.h"
#include <stdlib.h>

RtSky *rt_sky_gradient(RtVec3 bottom, RtVec3 top, RtError *error) {
    if (!check_radiance("bottom", bottom, error) || !check_radiance("top", top, error)) return NULL;
    RtSky *sky = allocate(1, sizeof *sky, error);
    if (sky) *sky = (RtSky){1, bottom, top, NULL};
    return sky;
}

RtSky *rt_sky_plain(RtVec3 background, RtError *error) {
    if (!check_radiance("background", background, error)) return NULL;
    return rt_sky_gradient(background, background, error);
}

RtSky *rt_sky_formula(RtFormula *formula, RtError *error) {
    RtSky *sky = rt_sky_plain(rt_splat(0), error);
    if (sky) sky->formula = formula_retain(formula);
    return sky;
}

RtSky *rt_sky_retain(RtSky *sky) {
    if (sky) references_add(&sky->references);
    return sky;
}

void rt_sky_release(RtSky *sky) {
    if (!sky || !references_drop(&sky->references)) return;
    rt_formula_release(sky->formula);
    free(sky);
}
