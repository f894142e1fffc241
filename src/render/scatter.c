/* Points that are evenly spread over a shape, by rejection. A trial picks a part by a bound on its
 * area, and a point that is even in the part's own space. It keeps that as often as the transform
 * stretches the surface there, out of the most that it can. So no area need be known exactly.
 *
 * Where a part has no formula for such points, a trial takes all those in which a random line meets
 * it. By Cauchy and Crofton they are even too, and on average there are twice the part's area over
 * that of the box which the lines fill. */
#include "rtlua/scatter.h"
#include "base/list.h"
#include "base/table.h"
#include "scene/shapes/area.h"
#include "scene/shapes/walk.h"
#include <stdlib.h>

enum { MOST_MISSES = 1000000, MOST_CROSSINGS = 10000 };

/* The points of one line are not independent, so a few are drawn from at least this many. */
enum { SMALLEST_POOL = 256 };

/* The running total of the areas of a cloud's dots, or of a mesh's triangles as its first use
 * stretches them. */
typedef struct {
    Transform cofactors;
    size_t first_sum;
} Tally;

typedef struct {
    const RtShape *shape;
    Transform place;
    double most_stretch; /* of an area; for triangles, beyond that in their first use */
    size_t survey;       /* its place among the tallies, or else the boxes */
} Part;

typedef struct {
    RtProbe *probe;
    const RtShape *shape;
    uint64_t random;
    RtError *error;
    List parts, part_sums, tallies, tally_sums, boxes, points;
    Table numbers; /* of each shape's tally or box, from 1, by its address */
    bool ok;
} Scattering;

/* SplitMix64. */
static double draw(Scattering *scattering) {
    uint64_t bits = scattering->random += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

static RtVec3 draw_three(Scattering *scattering) {
    double x = draw(scattering), y = draw(scattering);
    return rt_vec3(x, y, draw(scattering));
}

/* One of `count` things, by the running total of their weights. */
static size_t draw_index(Scattering *scattering, const double *sums, size_t count) {
    double chosen = draw(scattering) * sums[count - 1];
    size_t low = 0;
    for (; count > 1; count -= count / 2)
        low += sums[low + count / 2 - 1] <= chosen ? count / 2 : 0;
    return low;
}

static bool has_triangles(const RtShape *shape) {
    return shape->form == FORM_MESH || shape->form == FORM_PATCH;
}

static bool has_tally(const RtShape *shape) {
    return has_triangles(shape) || shape->form == FORM_CLOUD;
}

static size_t tally_length(const RtShape *shape) {
    return (has_triangles(shape) ? 2 : 1) * shape->primitives;
}

static bool needs_lines(const RtShape *shape) {
    return !has_tally(shape) && shape->form != FORM_SPHERE && shape->form != FORM_SOLID;
}

/* By Gershgorin's theorem. It is exact where the axes stay square. */
static double longest_image(const Transform *t) {
    RtVec3 rows =
        rt_add(rt_add(rt_abs(transform_transposed(t, t->x)), rt_abs(transform_transposed(t, t->y))),
               rt_abs(transform_transposed(t, t->z)));
    return sqrt(rt_largest(rows));
}

static double area_in(const Tally *tally, const RtShape *shape, size_t number) {
    if (!has_triangles(shape)) return dot_area((const Cloud *)shape, number);
    return rt_length(transform_direction(&tally->cofactors, triangle_across(shape, number))) / 2;
}

static bool add_tally(Scattering *scattering, const Part *part) {
    Tally tally = {transform_cofactors(&part->place), scattering->tally_sums.count};
    size_t count = tally_length(part->shape);
    double *sums = list_extend(&scattering->tally_sums, count, sizeof *sums, scattering->error),
           total = 0;
    for (size_t i = 0; sums && i < count; i++) sums[i] = total += area_in(&tally, part->shape, i);
    return sums && list_add(&scattering->tallies, &tally, sizeof tally, scattering->error);
}

static bool add_box(Scattering *scattering, const Part *part) {
    RtBounds box = rt_shape_bounds((RtShape *)part->shape);
    RtVec3 margin = rt_scale(rt_sub(box.high, box.low), 0.01);
    box = (RtBounds){rt_sub(box.low, margin), rt_add(box.high, margin), box.radius};
    return list_add(&scattering->boxes, &box, sizeof box, scattering->error);
}

/* Gives the part its tally or its box, which all uses of a shape share. */
static bool survey(Scattering *scattering, Part *part) {
    uint64_t *number = table_value(
        &scattering->numbers, digest_bytes(0, &part->shape, sizeof(RtShape *)), scattering->error);
    bool is_box = needs_lines(part->shape);
    if (!number || (!*number && !(is_box ? add_box : add_tally)(scattering, part))) return false;
    if (!*number) *number = is_box ? scattering->boxes.count : scattering->tallies.count;
    part->survey = *number - 1;
    return true;
}

static const Tally *tally_of(const Scattering *scattering, const Part *part) {
    return (const Tally *)scattering->tallies.items + part->survey;
}

static const double *sums_of(const Scattering *scattering, const Part *part) {
    return (const double *)scattering->tally_sums.items + tally_of(scattering, part)->first_sum;
}

static const RtBounds *box_of(const Scattering *scattering, const Part *part) {
    return (const RtBounds *)scattering->boxes.items + part->survey;
}

static RtVec3 face_areas(const RtBounds *box) {
    RtVec3 s = rt_sub(box->high, box->low);
    return rt_vec3(s.y * s.z, s.z * s.x, s.x * s.y);
}

/* The area for which one point in a trial stands, before it is stretched. */
static double own_area(const Scattering *scattering, const Part *part) {
    const RtShape *shape = part->shape;
    if (shape->form == FORM_SPHERE) return 4 * M_PI;
    if (shape->form == FORM_SOLID) return solid_area((const SolidShape *)shape);
    if (has_tally(shape)) return sums_of(scattering, part)[tally_length(shape) - 1];
    return rt_dot(face_areas(box_of(scattering, part)), rt_splat(1));
}

static Transform own_transform(const RtShape *shape) {
    if (shape->form == FORM_SOLID) return ((const SolidShape *)shape)->transform;
    if (shape->form != FORM_SPHERE) return transform_identity();
    Transform transform = transform_scaling(rt_splat(fabs(((const Sphere *)shape)->radius)));
    transform.offset = ((const Sphere *)shape)->center;
    return transform;
}

static double total_of(const List *sums) {
    return sums->count ? ((const double *)sums->items)[sums->count - 1] : 0;
}

static bool add_part(Scattering *scattering, const RtShape *shape, Transform place) {
    if (scattering->parts.count == RT_MAX_SCATTER)
        return FAIL(scattering->error, "it has too many shapes: the limit is %d, counting each use",
                    RT_MAX_SCATTER);
    Part part = {.shape = shape,
                 .place = transform_compose(&place, (Transform[]){own_transform(shape)})};
    if ((has_tally(shape) || needs_lines(shape)) && !survey(scattering, &part)) return false;
    Transform stretch = transform_cofactors(&part.place);
    if (has_triangles(shape))
        stretch = transform_compose(
            &stretch, (Transform[]){transform_inverse(&tally_of(scattering, &part)->cofactors)});
    part.most_stretch = longest_image(&stretch);
    double sum = total_of(&scattering->part_sums) + own_area(scattering, &part) * part.most_stretch;
    return list_add(&scattering->parts, &part, sizeof part, scattering->error) &&
           list_add(&scattering->part_sums, &sum, sizeof sum, scattering->error);
}

static Step visit(void *context, const RtShape *shape, const Placement *placement) {
    if (shape->primitives == 0) return WALK_ON;
    if (shape->form == FORM_GROUP) return WALK_INTO;
    return step_unless_failed(add_part(context, shape, placement_at(placement, 0)));
}

/* `across` is the true normal, scaled to the unit of area that the point was drawn by. */
static bool offer(Scattering *scattering, const Part *part, RtSurfacePoint own, RtVec3 across) {
    Transform cofactors = transform_cofactors(&part->place);
    if (draw(scattering) * part->most_stretch >= rt_length(transform_direction(&cofactors, across)))
        return true;
    double side = rt_dot(part->place.x, cofactors.x) < 0 ? -1 : 1;
    RtSurfacePoint placed = {transform_point(&part->place, own.point),
                             rt_scale(rt_unit(transform_direction(&cofactors, own.normal)), side)};
    return list_add(&scattering->points, &placed, sizeof placed, scattering->error);
}

static bool try_tally(Scattering *scattering, const Part *part) {
    const RtShape *shape = part->shape;
    size_t number = draw_index(scattering, sums_of(scattering, part), tally_length(shape));
    double area = area_in(tally_of(scattering, part), shape, number);
    if (area == 0) return true;
    RtVec3 at = draw_three(scattering);
    if (has_triangles(shape))
        return offer(scattering, part, point_on_triangle(shape, number, at),
                     rt_scale(triangle_across(shape, number), 0.5 / area));
    RtSurfacePoint own = point_on_dot((const Cloud *)shape, number, at);
    return offer(scattering, part, own, own.normal);
}

/* A line that is uniform among those through a box enters by a face in proportion to its area, and
 * with a cosine's spread about its normal. A line is the same both ways, so each face is as good.
 */
static void draw_line(Scattering *scattering, const RtBounds *box, RtVec3 *origin,
                      RtVec3 *direction) {
    RtVec3 a = face_areas(box);
    size_t axis = draw_index(scattering, (double[]){a.x, a.x + a.y, a.x + a.y + a.z}, 3);
    RtVec3 inward = {axis == 0, axis == 1, axis == 2}, at = draw_three(scattering);
    double far = draw(scattering) < 0.5;
    at = rt_add(rt_mul(at, rt_sub(rt_splat(1), inward)), rt_scale(inward, far));
    *origin = rt_add(box->low, rt_mul(at, rt_sub(box->high, box->low)));
    *direction = rt_unit(
        rt_add(rt_scale(inward, 1 - 2 * far), point_on_sphere(draw_three(scattering)).point));
}

/* A line that grazes a surface may meet it again from the same side, where it has just been met. */
static bool try_line(Scattering *scattering, const Part *part) {
    const RtBounds *box = box_of(scattering, part);
    RtVec3 origin, direction;
    draw_line(scattering, box, &origin, &direction);
    double step = 1e-5 * box->radius;
    RtHit hit = {0};
    for (int crossings = 0; crossings < MOST_CROSSINGS; crossings++) {
        bool was_front = hit.front;
        if (!rt_probe_hit(scattering->probe, part->shape, origin, direction, &hit,
                          scattering->error))
            return false;
        if (hit.distance == HUGE_VAL) break;
        origin = rt_add(origin, rt_scale(direction, fmax(hit.distance, 0) + step));
        if (crossings > 0 && hit.front == was_front && hit.distance < 100 * step) continue;
        RtVec3 normal = rt_scale(hit.normal, hit.front ? 1 : -1);
        if (!offer(scattering, part, (RtSurfacePoint){hit.point, normal}, normal)) return false;
    }
    return true;
}

static bool try_once(Scattering *scattering) {
    const Part *part = (const Part *)scattering->parts.items +
                       draw_index(scattering, scattering->part_sums.items, scattering->parts.count);
    const RtShape *shape = part->shape;
    if (has_tally(shape)) return try_tally(scattering, part);
    if (needs_lines(shape)) return try_line(scattering, part);
    RtVec3 at = draw_three(scattering);
    RtSurfacePoint own = shape->form == FORM_SOLID ? point_on_solid((const SolidShape *)shape, at)
                                                   : point_on_sphere(at);
    if (shape->form == FORM_SPHERE && ((const Sphere *)shape)->radius < 0)
        own.normal = rt_scale(own.normal, -1);
    return offer(scattering, part, own, own.normal);
}

static void find_parts(void *context) {
    Scattering *scattering = context;
    scattering->ok =
        shape_walk(scattering->shape, (Placement[]){placement_none()}, visit, scattering);
}

static bool fill_pool(Scattering *scattering, size_t count) {
    if (scattering->boxes.count && count < SMALLEST_POOL) count = SMALLEST_POOL;
    for (int misses = 0; scattering->points.count < count;) {
        size_t before = scattering->points.count;
        if (!isnormal(total_of(&scattering->part_sums)) || misses == MOST_MISSES)
            return FAIL(scattering->error, "the shape has no surface, or one too slight to find");
        if (!try_once(scattering)) return false;
        misses = scattering->points.count > before ? 0 : misses + 1;
    }
    return true;
}

static void deal(Scattering *scattering, RtSurfacePoint *points, size_t count) {
    RtSurfacePoint *pool = scattering->points.items;
    for (size_t i = 0, left = scattering->points.count; i < count; i++) {
        size_t chosen = (size_t)(draw(scattering) * (double)left);
        points[i] = pool[chosen];
        pool[chosen] = pool[--left];
    }
}

bool rt_shape_scatter(RtProbe *probe, const RtShape *shape, uint64_t seed, RtSurfacePoint *points,
                      size_t count, RtError *error) {
    if (!check_range("count", (double)count, 0, RT_MAX_SCATTER, error)) return false;
    if (shape->contents & HAS_PLANE) return FAIL(error, "a plane is endless: use a quad or a disk");
    if (count == 0) return true;
    Scattering scattering = {.probe = probe, .shape = shape, .random = seed, .error = error};
    shape_recurse(shape, find_parts, &scattering);
    bool ok = scattering.ok && fill_pool(&scattering, count);
    if (ok) deal(&scattering, points, count);
    free(scattering.parts.items);
    free(scattering.part_sums.items);
    free(scattering.tallies.items);
    free(scattering.tally_sums.items);
    free(scattering.boxes.items);
    free(scattering.points.items);
    free(scattering.numbers.entries);
    return ok;
}
