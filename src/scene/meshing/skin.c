/* Each row of the grid is a circle on one of the balls that make up the curve. At a sharp joint the
 * circles fan out around its ball, and their inner halves lie buried in the solid. */
#include "scene/meshing/skin.h"
#include "base/memory.h"
#include "math/angle.h"
#include "scene/meshing/cage.h"
#include <stdlib.h>

/* Straight stretches are cut into about square faces, but all together into no more rows. */
enum { MOST_ROWS_PER_SIDE = 16 };

typedef struct {
    RtVec3 center, axis, side, color;
    double radius;
    double latitude; /* on the ball: 0 is the equator, and the axis is a right angle above it */
    double distance; /* along the curve */
} Circle;

typedef struct {
    const Curve *curve;
    double turn, spacing; /* between rows, at most: in radians, and along the curve */
    Circle now;
    Circle *rows; /* or NULL, to count them */
    size_t count;
} Skin;

static RtVec3 color_of_tint(Tint tint) {
    RtVec3 roots = rt_scale(rt_vec3(~tint & TINT_STEPS, ~tint >> TINT_BITS & TINT_STEPS,
                                    ~tint >> 2 * TINT_BITS & TINT_STEPS),
                            1.0 / TINT_STEPS);
    return rt_mul(roots, roots);
}

static void add_row(Skin *skin, Circle circle) {
    if (skin->rows) skin->rows[skin->count] = circle;
    skin->count++;
}

/* Where a segment's cone touches the ball at its start. It has no side or distance yet. */
static Circle start_of(const Curve *curve, size_t segment) {
    const CurveJoint *joint = &curve->joints[segment];
    RtVec3 step = rt_sub(joint[1].center, joint->center);
    double length = rt_length(step),
           sine = length > 0 ? (joint->radius - joint[1].radius) / length : 0;
    return (Circle){.center = joint->center,
                    .axis = length > 0 ? rt_unit(step) : rt_vec3(0, 1, 0),
                    .color = color_of_tint(joint->tint),
                    .radius = joint->radius,
                    .latitude = asin(fmax(-1, fmin(sine, 1)))};
}

/* A share of the way to another axis and latitude on the same ball, without twisting. */
static Circle turned(Circle circle, const Circle *goal, double share) {
    RtVec3 hinge = rt_cross(circle.axis, goal->axis);
    Transform turn =
        transform_rotation(rt_length(hinge) > 1e-9 ? rt_unit(hinge) : circle.side,
                           share * angle_between(circle.axis, goal->axis) * 180 / M_PI);
    circle.axis = transform_direction(&turn, circle.axis);
    circle.side = transform_direction(&turn, circle.side);
    circle.latitude += share * (goal->latitude - circle.latitude);
    return circle;
}

/* A gentle joint gets one row, halfway, or the rows would cross on its inner side. */
static void add_joint(Skin *skin, Circle goal, bool is_end) {
    double angle =
        angle_between(skin->now.axis, goal.axis) + fabs(goal.latitude - skin->now.latitude);
    int pieces = (int)ceil(angle / skin->turn);
    if (!is_end && angle < M_PI / 8)
        add_row(skin, turned(skin->now, &goal, 0.5));
    else
        for (int i = 0; i <= pieces; i++)
            add_row(skin, turned(skin->now, &goal, pieces ? (double)i / pieces : 0));
    skin->now = turned(skin->now, &goal, 1);
}

/* The rows between a joint and the next. */
static void add_straight(Skin *skin, const CurveJoint *to) {
    Circle from = skin->now, *now = &skin->now;
    double length = rt_length(rt_sub(to->center, from.center));
    int pieces = length > skin->spacing ? (int)ceil(length / skin->spacing) : 1;
    for (int i = 1; i <= pieces; i++) {
        double t = (double)i / pieces;
        now->center = rt_lerp(from.center, to->center, t);
        now->color = rt_lerp(from.color, color_of_tint(to->tint), t);
        now->radius = from.radius * (1 - t) + to->radius * t;
        now->distance = from.distance + t * length;
        if (i < pieces) add_row(skin, *now);
    }
}

/* The rim is there twice, so that it shades sharply. */
static void add_flat_end(Skin *skin, bool is_last) {
    int pieces = (int)ceil(1 / skin->turn);
    if (is_last) add_row(skin, skin->now);
    for (int i = 0; i <= pieces; i++) {
        Circle circle = skin->now;
        circle.radius *= (double)(is_last ? pieces - i : i) / pieces;
        add_row(skin, circle);
    }
    if (!is_last) add_row(skin, skin->now);
}

static void add_rows(Skin *skin) {
    const Curve *curve = skin->curve;
    size_t segments = curve->compound.base.primitives;
    Circle first = start_of(curve, 0);
    first.side = transform_alignment(first.axis).x;
    skin->now = first;
    if (curve->has_flat_ends) {
        add_flat_end(skin, false);
    } else if (!curve->is_ring) {
        skin->now.latitude = -M_PI / 2;
        add_joint(skin, first, true);
    }
    for (size_t i = 1; i <= segments; i++) {
        add_straight(skin, &curve->joints[i]);
        if (i < segments || curve->is_ring) add_joint(skin, start_of(curve, i % segments), false);
    }
    if (curve->has_flat_ends)
        add_flat_end(skin, true);
    else if (!curve->is_ring)
        add_joint(skin, (Circle){.axis = skin->now.axis, .latitude = M_PI / 2}, true);
}

static Skin skin_of(const Curve *curve, int sides) {
    double length = 0, widest = curve->joints->radius, turn = 2 * M_PI / sides;
    for (size_t i = 1; i <= curve->compound.base.primitives; i++) {
        length += rt_length(rt_sub(curve->joints[i].center, curve->joints[i - 1].center));
        widest = fmax(widest, curve->joints[i].radius);
    }
    Skin skin = {.curve = curve,
                 .turn = turn,
                 .spacing = fmax(turn * widest, length / (MOST_ROWS_PER_SIDE * sides))};
    add_rows(&skin);
    return skin;
}

/* A ring comes back with its side turned. That twist is spread along it, and its first row is
 * repeated as its last. */
static void close_ring(Skin *skin) {
    Circle *rows = skin->rows, *end = &skin->now;
    RtVec3 side = transform_alignment(end->axis = start_of(skin->curve, 0).axis).x;
    double twist = atan2(rt_dot(rt_cross(end->side, side), end->axis), rt_dot(end->side, side));
    for (Circle *row = rows; row < rows + skin->count; row++) {
        Transform turn =
            transform_rotation(row->axis, twist * 180 / M_PI * row->distance / end->distance);
        row->side = transform_direction(&turn, row->side);
    }
    Circle last = rows[0];
    last.distance += end->distance;
    add_row(skin, last);
}

static RtVec3 point_on(const Circle *circle, double angle) {
    RtVec3 across = rt_add(rt_scale(circle->side, cos(angle)),
                           rt_scale(rt_cross(circle->axis, circle->side), sin(angle)));
    double sine = sin(circle->latitude);
    RtVec3 spoke = rt_add(rt_scale(across, sqrt(1 - sine * sine)), rt_scale(circle->axis, sine));
    return rt_add(circle->center, rt_scale(spoke, circle->radius));
}

static bool fill_grid(Cage *cage, const Skin *skin, size_t sides, RtError *error) {
    RtVec3 **layers = cage->vertices.layers;
    if (skin->curve->joints->tint) {
        layers[COLORS] = allocate(cage->vertices.count, sizeof(RtVec3), error);
        if (!layers[COLORS]) return false;
        cage->parts->layers |= 1 << COLORS;
    }
    for (size_t i = 0; i < cage->vertices.count; i++) {
        const Circle *row = &skin->rows[i / (sides + 1)];
        cage->points.layers[POSITIONS][i] =
            point_on(row, 2 * M_PI * (double)(i % (sides + 1) % sides) / (double)sides);
        layers[UVS][i].y = row->distance > 0 ? row->distance / skin->now.distance : 0;
        if (layers[COLORS]) layers[COLORS][i] = row->color;
    }
    return cage_finish_grid(cage, error);
}

size_t skin_count_faces(const Curve *curve, int sides) {
    return skin_of(curve, sides).count * (size_t)sides;
}

RtShape *skin_curve(const Curve *curve, int sides, RtError *error) {
    Skin skin = skin_of(curve, sides);
    skin.rows = allocate(skin.count + 1, sizeof(Circle), error);
    if (!skin.rows) return NULL;
    skin.count = 0;
    add_rows(&skin);
    if (curve->is_ring) close_ring(&skin);
    Cage cage = {0};
    RtShape *shape = NULL;
    if (cage_of_grid(&cage, (size_t)sides, skin.count - 1, curve->compound.base.material, error) &&
        fill_grid(&cage, &skin, (size_t)sides, error))
        cage_to_meshes(&cage, &shape, error);
    cage_free(&cage);
    free(skin.rows);
    return shape;
}
