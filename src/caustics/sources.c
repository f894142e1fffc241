#include "caustics/sources.h"
#include "caustics/shares.h"
#include "math/floats.h"
#include "math/sequence.h"
#include <stdlib.h>

enum { MOST_GROUPS = 16, FEWEST_PHOTONS = 256 };

static Source *source_at(const List *sources, size_t i) { return (Source *)sources->items + i; }

void sources_free(List *sources) {
    for (size_t i = 0; i < sources->count; i++) {
        free(source_at(sources, i)->lights.items);
        free(source_at(sources, i)->beams.items);
        free(source_at(sources, i)->points.items);
    }
    free(sources->items);
    *sources = (List){0};
}

static FlatSource source_of_sun(const float direction[3], Subject subject) {
    FlatSource source = {.is_sun = true, .scale = (float)subject.radius};
    RtVec3 z = rt_unit(read_floats(direction)),
           x = rt_unit(rt_cross(z, fabs(z.y) < 0.99 ? rt_vec3(0, 1, 0) : rt_vec3(0, 0, 1)));
    write_floats(source.center, subject.center);
    write_floats(source.axes[0], x);
    write_floats(source.axes[1], rt_cross(z, x));
    write_floats(source.axes[2], z);
    return source;
}

RtVec3 center_of_light(const FlatLight *light) {
    RtVec3 sides = rt_add(read_floats(light->x), read_floats(light->y));
    double share = light->kind == LIGHT_QUAD ? 0.5 : light->kind == LIGHT_PAIR ? 1.0 / 3 : 0;
    return rt_add(read_floats(light->origin), rt_scale(sides, share));
}

/* NULL if there is none within `reach`. */
static Source *group_near(const List *sources, RtVec3 place, double reach) {
    for (Source *source = sources->items; source < source_at(sources, sources->count); source++)
        if (!source->flat.is_sun &&
            rt_length(rt_sub(read_floats(source->flat.center), place)) <= reach)
            return source;
    return NULL;
}

static bool add_light(Source *source, const FlatLights *all, uint32_t light, RtError *error) {
    const SourceLight *lights = source->lights.items;
    double before = source->lights.count ? lights[source->lights.count - 1].end : 0,
           power = all->count > 1 ? (double)all->nodes[all->lights[light].node].power : 1;
    return list_add(&source->lights, &(SourceLight){before + fmax(power, 1e-30), light},
                    sizeof *lights, error);
}

/* Lights share a group if they are within this angle, as seen from the subject. It stops early once
 * there are more `groups` than may be. */
static bool group_lights(List *sources, const FlatLights *all, float least_radiance,
                         Subject subject, double angle, size_t *groups, RtError *error) {
    *groups = 0;
    for (uint32_t i = 0; i < all->count && *groups <= MOST_GROUPS; i++) {
        const FlatLight *light = &all->lights[i];
        float radiance = light->color[0] + light->color[1] + light->color[2];
        if (!SHOOTS_PHOTONS(light, radiance, least_radiance)) continue;
        RtVec3 place = center_of_light(light);
        bool is_sun = light->kind == LIGHT_SUN;
        Source *source =
            is_sun || !sources->count
                ? NULL
                : group_near(sources, place, angle * rt_length(rt_sub(place, subject.center)));
        if (!source) {
            Source fresh = {.score = 1};
            write_floats(fresh.flat.center, place);
            if (is_sun) fresh.flat = source_of_sun(light->y, subject);
            if (!list_add(sources, &fresh, sizeof fresh, error)) return false;
            source = source_at(sources, sources->count - 1);
            *groups += !is_sun;
        }
        if (!add_light(source, all, i, error)) return false;
    }
    return true;
}

bool sources_find(List *sources, const FlatLights *lights, float least_radiance, Subject subject,
                  RtError *error) {
    size_t groups = 0;
    for (int doublings = 0;; doublings++) {
        if (!group_lights(sources, lights, least_radiance, subject,
                          doublings < 8 ? ldexp(0.05, doublings) : HUGE_VAL, &groups, error))
            return false;
        if (groups <= MOST_GROUPS) return true;
        sources_free(sources);
    }
}

bool sources_add_sky(List *sources, const SkySuns *suns, Subject subject, RtError *error) {
    for (uint32_t i = 0; i < suns->count; i++) {
        Source sun = {.flat = source_of_sun(suns->toward[i], subject), .score = 1};
        sun.flat.is_sky = true;
        sun.flat.sky_sun = i;
        if (!list_add(sources, &sun, sizeof sun, error)) return false;
    }
    return true;
}

/* Makes the plane and the height reach well past all the casters, of which only the undersides
 * may have been seen. It stops short of those on a horizon, where floats are too coarse. */
static void fit_sun(FlatSource *sun, Subject subject, const float (*casters)[3], size_t count) {
    double width = 64 * subject.radius, height = 2 * subject.radius, nearest = HUGE_VAL;
    for (size_t i = 0; i < count; i++) {
        RtVec3 offset = rt_sub(read_floats(casters[i]), subject.center);
        width = fmax(width, rt_length(offset));
        nearest = fmin(nearest, rt_length(offset));
        height = fmax(height, rt_dot(offset, read_floats(sun->axes[2])));
    }
    sun->stretch = (float)asinh(16 * fmin(width / subject.radius, 1e6));
    sun->height = (float)(fmin(16 * height, fmax(2048 * subject.radius, 64 * nearest)));
}

/* The inverse of what FlatSource says. */
static BeamPoint point_toward(const FlatSource *source, RtVec3 place) {
    RtVec3 offset = rt_sub(place, read_floats(source->center));
    if (!source->is_sun)
        return (BeamPoint){(float)rt_unit(offset).z, (float)(atan2(offset.y, offset.x) / M_PI), 1,
                           0, 0};
    offset = rt_scale(offset, 1 / (double)source->scale);
    return (BeamPoint){(float)asinh(rt_dot(offset, read_floats(source->axes[0]))) / source->stretch,
                       (float)asinh(rt_dot(offset, read_floats(source->axes[1]))) / source->stretch,
                       1, 0, 0};
}

bool source_aim(Source *source, Subject subject, const float (*casters)[3], size_t count,
                RtError *error) {
    if (source->flat.is_sun) fit_sun(&source->flat, subject, casters, count);
    if (count == 0) return true;
    BeamPoint *points = list_extend(&source->points, count, sizeof *points, error);
    for (size_t i = 0; points && i < count; i++)
        points[i] = point_toward(&source->flat, read_floats(casters[i]));
    return points != NULL;
}

double source_radiance(const Source *source, const FlatLights *all) {
    double most = source->flat.is_sky ? HUGE_VAL : 0;
    for (size_t i = 0; i < source->lights.count; i++) {
        const FlatLight *light = &all->lights[((const SourceLight *)source->lights.items)[i].light];
        most = HAS_NO_SIZE(light)
                   ? HUGE_VAL
                   : fmax(most, (double)(light->color[0] + light->color[1] + light->color[2]));
    }
    return most;
}

static size_t batches_of(const Source *source) {
    return (source->photons + MAX_BATCH_PATHS - 1) / MAX_BATCH_PATHS;
}

size_t sources_share(List *sources, double photons) {
    double total = 0;
    size_t batches = 0;
    for (size_t i = 0; i < sources->count; i++) total += source_at(sources, i)->score;
    for (Source *source = sources->items; source < source_at(sources, sources->count); source++) {
        double even = 1 / (double)sources->count,
               share = total > 0 ? 0.9 * source->score / total + 0.1 * even : even;
        source->photons = (uint32_t)fmin(fmax(photons * share, FEWEST_PHOTONS), 0x1p31);
        batches += batches_of(source);
    }
    return batches;
}

static void choose_lights(const List *list, PhotonBatch *batch) {
    const SourceLight *lights = list->items;
    double total = lights[list->count - 1].end;
    uint32_t shift = seed_for(batch->seed, 2);
    for (uint32_t i = 0; i < batch->count; i++) {
        double power = total * kronecker(PLASTIC_STEP_1, batch->first + i, shift);
        const SourceLight *light = share_holding(list, sizeof *light, power);
        batch->light[i] = light->light;
        if (list->count > 1)
            batch->area[i] *= (float)(total / (light->end - (light > lights ? light[-1].end : 0)));
    }
}

Source *sources_batch(const List *sources, size_t number, uint32_t seed, PhotonBatch *batch) {
    Source *source = sources->items;
    for (; number >= batches_of(source); source++) number -= batches_of(source);
    batch->source = &source->flat;
    batch->seed = seed_for(seed, (uint32_t)(source - source_at(sources, 0)));
    batch->first = (uint32_t)number * MAX_BATCH_PATHS;
    uint32_t left = source->photons - batch->first;
    batch->count = left < MAX_BATCH_PATHS ? left : MAX_BATCH_PATHS;
    beams_place(&source->beams, source->photons, batch);
    if (source->lights.count) choose_lights(&source->lights, batch);
    return source;
}
