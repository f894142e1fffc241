#include "scene/shapes/area.h"
#include "math/floats.h"

static RtVec3 on_circle(double radius, double y, double turns) {
    return rt_vec3(radius * cos(2 * M_PI * turns), y, radius * sin(2 * M_PI * turns));
}

RtSurfacePoint point_on_sphere(RtVec3 at) {
    double y = 2 * at.y - 1;
    RtVec3 point = on_circle(sqrt(1 - y * y), y, at.x);
    return (RtSurfacePoint){point, point};
}

static double top_radius(const SolidShape *solid) {
    return sqrt((double)profile_of(solid->solid, solid->top).girth);
}

double solid_area(const SolidShape *solid) {
    if (solid->solid == SOLID_BOX) return 16;
    if (solid->solid == SOLID_DISK) return M_PI;
    double top = top_radius(solid);
    return M_PI * (top * top + 1 + (1 + top) * hypot(1, 1 - top));
}

/* Its top and bottom are twice as large as a side. */
static RtSurfacePoint point_on_box(RtVec3 at) {
    int eighth = (int)(8 * at.z);
    double side = eighth % 2 ? 1 : -1, across = 2 * at.x - 1;
    if (eighth < 2) return (RtSurfacePoint){{side, -at.y, across}, {side, 0, 0}};
    if (eighth < 4) return (RtSurfacePoint){{across, -at.y, side}, {0, 0, side}};
    return (RtSurfacePoint){{across, fmin(side, 0), 2 * at.y - 1}, {0, side, 0}};
}

RtSurfacePoint point_on_solid(const SolidShape *solid, RtVec3 at) {
    if (solid->solid == SOLID_BOX) return point_on_box(at);
    double top = top_radius(solid), past_top = at.z * solid_area(solid) / M_PI - top * top;
    if (past_top < 0) return (RtSurfacePoint){on_circle(top * sqrt(at.y), 0, at.x), {0, 1, 0}};
    if (past_top < 1) return (RtSurfacePoint){on_circle(sqrt(at.y), -1, at.x), {0, -1, 0}};
    double share = 1 - at.y, radius = sqrt(top * top + share * (1 - top * top));
    return (RtSurfacePoint){on_circle(radius, -share * (1 + top) / (radius + top), at.x),
                            rt_unit(on_circle(1, 1 - top, at.x))};
}

/* Returns the vertices that the corners are numbers of. */
static const RtVec3 *corners_of(const RtShape *shape, size_t triangle, uint32_t corners[3]) {
    static const uint32_t IN_PAIR[2][3] = {{0, 1, 3}, {2, 3, 1}};
    const Mesh *mesh = shape->form == FORM_MESH ? (const Mesh *)shape : NULL;
    for (int i = 0; i < 3; i++) {
        corners[i] = IN_PAIR[triangle % 2][i];
        if (mesh) corners[i] = mesh->pairs[triangle / 2].corners[corners[i]];
    }
    return mesh ? mesh->vertices : ((const Patch *)shape)->corners;
}

RtVec3 triangle_across(const RtShape *shape, size_t triangle) {
    uint32_t c[3];
    const RtVec3 *vertices = corners_of(shape, triangle, c);
    return rt_cross(rt_sub(vertices[c[1]], vertices[c[0]]), rt_sub(vertices[c[2]], vertices[c[0]]));
}

RtSurfacePoint point_on_triangle(const RtShape *shape, size_t triangle, RtVec3 at) {
    uint32_t corners[3];
    const RtVec3 *vertices = corners_of(shape, triangle, corners);
    const Vertex *details = shape->form == FORM_MESH ? ((const Mesh *)shape)->details : NULL;
    double reach = sqrt(at.x), weights[] = {1 - reach, reach * (1 - at.y), reach * at.y};
    RtVec3 point = {0}, smooth = {0}, flat = triangle_across(shape, triangle);
    for (int i = 0; i < 3; i++) {
        point = rt_add(point, rt_scale(vertices[corners[i]], weights[i]));
        if (details)
            smooth = rt_add(smooth, rt_scale(read_floats(details[corners[i]].normal), weights[i]));
    }
    double agreement = rt_dot(smooth, rt_unit(flat));
    return (RtSurfacePoint){point, rt_unit(agreement != 0 ? rt_scale(smooth, agreement) : flat)};
}

double dot_area(const Cloud *cloud, size_t dot) {
    double radius = (double)cloud->dots[dot].radius * cloud->unit;
    return 4 * M_PI * radius * radius;
}

RtSurfacePoint point_on_dot(const Cloud *cloud, size_t dot, RtVec3 at) {
    RtVec3 normal = point_on_sphere(at).normal;
    RtVec3 point = rt_add(read_floats(cloud->dots[dot].center),
                          rt_scale(normal, (double)cloud->dots[dot].radius));
    return (RtSurfacePoint){rt_add(cloud->origin, rt_scale(point, cloud->unit)), normal};
}
