#include "compile/space.h"
#include "math/floats.h"
#include "scene/camera.h"
#include "scene/shapes/balls.h"
#include "scene/shapes/walk.h"
#include <stdlib.h>

enum { MAX_LANDMARKS = 64 };

/* Within this many of its own sizes from the origin, a shape is as precise as it need be. */
#define NEAR_ENOUGH 64

typedef struct {
    RtVec3 place;
    double size;
} Landmark;

typedef struct {
    Landmark landmarks[MAX_LANDMARKS];
    size_t count;
    size_t allowance; /* for the shape in hand */
    RtVec3 plane;     /* a point of one, for when there is nothing else */
} Landmarks;

static void note(Landmarks *found, const Placement *placement, RtVec3 place, RtVec3 reach) {
    Transform whole = placement_at(placement, 0);
    Landmark landmark = {transform_point(&whole, place),
                         rt_length(transform_direction(&whole, reach))};
    if (rt_finite(landmark.place) && isnormal(landmark.size))
        found->landmarks[found->count++] = landmark;
}

static Step visit(void *context, const RtShape *shape, const Placement *placement);

static bool has_size(const RtShape *shape) {
    return shape->primitives || shape->contents & HAS_VOLUME;
}

/* Looks at evenly spaced members, and shares its allowance among them. */
static void sample_group(Landmarks *found, const Group *group, const Placement *placement) {
    size_t allowance = found->allowance,
           picks = group->count < allowance ? group->count : allowance;
    for (size_t pick = 0; pick < picks; pick++) {
        size_t at = pick * group->count / picks, end = (pick + 1) * group->count / picks;
        while (at + 1 < end && !has_size(group->members[at])) at++;
        found->allowance = allowance / picks;
        shape_walk(group->members[at], placement, visit, found);
    }
}

static void sample_operands(Landmarks *found, const Csg *csg, const Placement *placement) {
    size_t allowance = found->allowance;
    for (size_t i = 0; i < 2; i++) {
        found->allowance = (allowance + 1 - i) / 2;
        if (found->allowance) shape_walk(csg->operands[i], placement, visit, found);
    }
}

static void sample_mesh(Landmarks *found, const Mesh *mesh, const Placement *placement) {
    size_t pairs = mesh->compound.base.primitives,
           picks = pairs < found->allowance ? pairs : found->allowance;
    for (size_t pick = 0; pick < picks; pick++) {
        const uint32_t *corners = mesh->pairs[pick * pairs / picks].corners;
        note(found, placement, mesh->vertices[corners[0]],
             rt_sub(mesh->vertices[corners[1]], mesh->vertices[corners[3]]));
    }
}

static void sample_balls(Landmarks *found, const RtShape *shape, const Placement *placement) {
    size_t count = shape->primitives, picks = count < found->allowance ? count : found->allowance;
    for (size_t pick = 0; pick < picks; pick++) {
        size_t at = pick * count / picks;
        Ball ball = ball_at(shape, at), next = ball_at(shape, at + (shape->form == FORM_CURVE));
        double size = fmax(ball.radius, next.radius) + rt_length(rt_sub(next.center, ball.center));
        note(found, placement, ball.center, rt_vec3(size, 0, 0));
    }
}

/* Apart, so that its frame is not on the stack once for each level of nesting. */
__attribute__((noinline)) static void sample_primitives(Landmarks *found, const RtShape *shape,
                                                        const Placement *placement) {
    const Sphere *sphere = (const Sphere *)shape;
    const Patch *patch = (const Patch *)shape;
    const SolidShape *solid = (const SolidShape *)shape;
    const Sdf *sdf = (const Sdf *)shape;
    if (shape->form == FORM_SPHERE)
        note(found, placement, sphere->center, rt_vec3(sphere->radius, 0, 0));
    if (shape->form == FORM_PATCH)
        note(found, placement, rt_lerp(patch->corners[1], patch->corners[3], 0.5),
             rt_sub(patch->corners[1], patch->corners[3]));
    if (shape->form == FORM_SOLID && solid->solid == SOLID_PLANE)
        found->plane =
            transform_point((Transform[]){placement_at(placement, 0)}, solid->transform.offset);
    if (shape->form == FORM_SOLID && solid->solid != SOLID_PLANE)
        note(found, placement, solid->transform.offset,
             rt_add(solid->transform.x, solid->transform.y));
    if (shape->form == FORM_SDF)
        note(found, placement, rt_lerp(sdf->low, sdf->high, 0.5),
             rt_scale(rt_sub(sdf->high, sdf->low), 0.5));
    if (shape->form == FORM_MESH) sample_mesh(found, (const Mesh *)shape, placement);
    if (is_made_of_balls(shape)) sample_balls(found, shape, placement);
}

static Step visit(void *context, const RtShape *shape, const Placement *placement) {
    Landmarks *found = context;
    sample_primitives(found, shape, placement);
    if (shape->form == FORM_GROUP) sample_group(found, (const Group *)shape, placement);
    if (shape->form == FORM_CSG) sample_operands(found, (const Csg *)shape, placement);
    return shape->form == FORM_VOLUME ? WALK_INTO : WALK_ON;
}

static int by_size(const void *a, const void *b) {
    double first = ((const Landmark *)a)->size, second = ((const Landmark *)b)->size;
    return (first > second) - (first < second);
}

/* The bits of precision that the landmarks lose with this origin, on the mean. A logarithm is not
 * drawn off by a distant moon. */
static double bits_lost(const Landmarks *found, RtVec3 origin) {
    double sum = 0;
    for (const Landmark *landmark = found->landmarks; landmark < found->landmarks + found->count;
         landmark++) {
        double sizes = rt_length(rt_sub(landmark->place, origin)) / (NEAR_ENOUGH * landmark->size);
        if (sizes > 1) sum += logb(sizes) + 1;
    }
    return sum / (double)found->count;
}

/* The script's own origin has a start of three bits, because cameras tend to be near it. */
static RtVec3 best_origin(const Landmarks *found) {
    RtVec3 best = rt_splat(0);
    double least = bits_lost(found, best) - 3;
    for (size_t i = 0; i < found->count && least > 0; i++) {
        double lost = bits_lost(found, found->landmarks[i].place);
        if (lost < least) best = found->landmarks[i].place;
        least = fmin(least, lost);
    }
    return best;
}

/* Of landmarks in order of size: the median, or less if that would dwarf the smallest, as planets
 * do a ball that lies on one. A shape that an animation has all but shrunk away must not push the
 * rest past the limit. */
static double size_of_detail(const Landmarks *found) {
    double smallest = found->landmarks[0].size,
           median = found->landmarks[(found->count - 1) / 2].size,
           largest = found->landmarks[found->count - 1].size;
    return fmax(fmin(median, 64 * smallest), fmax(median / 1024, 1e-8 * largest));
}

Space space_for(const RtShape *shape) {
    Landmarks found = {.allowance = MAX_LANDMARKS};
    Placement placement = placement_none();
    shape_walk(shape, &placement, visit, &found);
    if (found.count == 0) return (Space){found.plane, 1};
    qsort(found.landmarks, found.count, sizeof(Landmark), by_size);
    /* CSG takes faces for flush within a share of their coordinates, so it keeps those small. */
    return (Space){shape->form == FORM_CSG ? found.landmarks->place : best_origin(&found),
                   scale_for(size_of_detail(&found))};
}

/* Within so many viewing distances of the origin, ray offsets stay well below a pixel. */
#define VIEWS_FROM_ORIGIN 64

static double snapped(double value, double step) { return step * round(value / step) + 0.0; }

Anchor anchor_for(const RtShape *shape, const RtCamera *camera, int width, int height) {
    if (!shape || !has_size(shape)) return (Anchor){0};
    Lens lens = camera_lens(camera, width, height);
    double distance = rt_length(rt_sub(lens.target, lens.position));
    if (camera->view == RT_VIEW_ORTHO) distance = fmax(distance, lens.half_height);
    double reach = VIEWS_FROM_ORIGIN / scale_for(distance);
    Space own = space_for(shape);
    double away = rt_length(rt_sub(lens.target, own.origin));
    /* Much farther, and the shapes would not fit the space. */
    if (!(away * own.scale < SPACE_LIMIT / 4)) return (Anchor){0};
    /* To go back to the script's own origin takes no steps, so it is worth a smaller gain. */
    if (rt_length(lens.target) <= 8 * distance && away > 32 * distance)
        return (Anchor){.reach = reach};
    if (away <= 2 * reach) return (Anchor){0};
    RtVec3 at = lens.target;
    return (Anchor){{snapped(at.x, reach), snapped(at.y, reach), snapped(at.z, reach)}, reach};
}

static Float4 corner_of(RtVec3 v) {
    return float4_of(rt_max(rt_splat(-SPACE_LIMIT), rt_min(v, rt_splat(SPACE_LIMIT))));
}

Box box_of_extent(Extent extent) {
    RtVec3 slack = rt_scale(rt_add(rt_abs(extent.low), rt_abs(extent.high)), 0x1p-20);
    return (Box){corner_of(rt_sub(extent.low, slack)), corner_of(rt_add(extent.high, slack))};
}

Extent extent_of_box(Box box) {
    return (Extent){{(double)box.low[0], (double)box.low[1], (double)box.low[2]},
                    {(double)box.high[0], (double)box.high[1], (double)box.high[2]}};
}
