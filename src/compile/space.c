#include "compile/space.h"
#include "scene/shape.h"
#include <stdlib.h>

enum { MAX_LANDMARKS = 512 };

/* A place on a primitive, and the primitive's size. */
typedef struct {
    double size, place[3];
} Landmark;

typedef struct {
    Landmark landmarks[MAX_LANDMARKS];
    size_t count, seen, stride;
} Survey;

/* A point of the surface and not the centre, which for a ground lies far from anything seen. */
static bool note_landmark(void *context, const PlacedSphere *sphere) {
    Survey *survey = context;
    if (survey->seen++ % survey->stride) return true;
    double size = fabs(sphere->radius);
    RtVec3 place = rt_add(sphere->center, rt_scale(toward_origin(sphere->center), size));
    if (rt_finite(place) && isnormal(size))
        survey->landmarks[survey->count++] = (Landmark){size, {place.x, place.y, place.z}};
    return true;
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static int by_size(const void *a, const void *b) {
    const Landmark *first = a, *second = b;
    int order = by_value(&first->size, &second->size);
    for (int axis = 0; axis < 3 && !order; axis++)
        order = by_value(&first->place[axis], &second->place[axis]);
    return order;
}

static double median_place(const Landmark *landmarks, size_t count, int axis) {
    double values[MAX_LANDMARKS];
    for (size_t i = 0; i < count; i++) values[i] = landmarks[i].place[axis];
    qsort(values, count, sizeof *values, by_value);
    return values[count / 2];
}

/* The median of the smaller half of the primitives: those need precision most, and a median is
 * not drawn off by a distant moon. */
Space space_for(const RtShape *world) {
    Survey survey = {.stride = world ? world->primitives / MAX_LANDMARKS + 1 : 1};
    if (world) shape_visit(world, note_landmark, &survey);
    if (survey.count == 0) return (Space){.scale = 1};
    Landmark *landmarks = survey.landmarks;
    qsort(landmarks, survey.count, sizeof *landmarks, by_size);
    size_t half = (survey.count + 1) / 2;
    RtVec3 origin = {median_place(landmarks, half, 0), median_place(landmarks, half, 1),
                     median_place(landmarks, half, 2)};
    return (Space){origin, ldexp(1, -ilogb(landmarks[half - 1].size))};
}
