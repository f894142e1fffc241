/* A tube is a closed mesh: a prism for each straight piece, mitred at the joints. A transform stack
 * of cylinders and balls would have surfaces inside it, which glass would show. */
#include "base/memory.h"
#include "scene/check.h"
#include "scene/shape.h"
#include <stdlib.h>

enum { SIDES = 32, RING = SIDES + 1 /* the seam has two vertices, for u = 0 and u = 1 */ };

/* A joint is a crease where the cosine of its turn is below this. */
#define SMOOTH_TURN 0.75

typedef struct {
    RtVec3 point, in, out; /* the directions of the pieces that meet there */
    RtVec3 side;           /* across `in`, carried from joint to joint without twisting */
    double length;         /* of the tube before it */
} Joint;

typedef struct {
    Joint *joints;
    size_t count;
    bool is_loop;
    double radius;
    double twist; /* that a loop needs, for its ends to meet */
    RtMesh mesh;
    RtVec3 *vertices, *normals;
    double *uvs;
    uint32_t *face_sizes, *corners, *next_corner;
} Tube;

/* The normal of the plane in which two pieces meet. */
static RtVec3 mitre_of(const Joint *joint) {
    RtVec3 sum = rt_add(joint->in, joint->out);
    return rt_length(sum) > 1e-9 ? rt_unit(sum) : joint->side;
}

/* A vector across the incoming piece, as it goes on across the outgoing one. */
static RtVec3 past(const Joint *joint, RtVec3 across) {
    RtVec3 mitre = mitre_of(joint);
    return rt_sub(across, rt_scale(mitre, 2 * rt_dot(across, mitre)));
}

/* A loop may miss its start by a rounding, as one made with sines does. */
static void gather_joints(Tube *tube, const RtVec3 *points, size_t count) {
    Joint *joints = tube->joints;
    double hair = 1e-6 * tube->radius;
    for (size_t i = 0; i < count; i++) {
        Joint *last = tube->count ? &joints[tube->count - 1] : NULL;
        RtVec3 step = rt_sub(points[i], last ? last->point : points[i]);
        if (last && rt_length(step) <= hair) continue;
        if (last) last->out = rt_unit(step);
        joints[tube->count++] = (Joint){points[i],
                                        rt_unit(step),
                                        rt_unit(step),
                                        {0, 0, 0},
                                        last ? last->length + rt_length(step) : 0};
    }
    tube->is_loop = tube->count > 3 &&
                    rt_length(rt_sub(joints[0].point, joints[tube->count - 1].point)) <= hair;
}

static void orient_joints(Tube *tube) {
    Joint *first = tube->joints, *last = first + tube->count - 1;
    first->in = tube->is_loop ? last->in : first->out;
    first->side = transform_alignment(first->in).x;
    for (Joint *joint = first; joint < last; joint++) joint[1].side = past(joint, joint->side);
    if (tube->is_loop)
        tube->twist = atan2(rt_dot(rt_cross(last->side, first->side), first->in),
                            rt_dot(last->side, first->side));
}

static void add_vertex(Tube *tube, RtVec3 place, RtVec3 normal, double u, double v) {
    size_t at = tube->mesh.vertex_count++;
    tube->vertices[at] = place;
    tube->normals[at] = normal;
    tube->uvs[2 * at] = u;
    tube->uvs[2 * at + 1] = v;
}

typedef enum { RING_ARRIVES, RING_LEAVES, RING_CAP } RingUse;

/* The rings of one joint have the very same places, which keeps the mesh closed. */
static uint32_t add_ring(Tube *tube, size_t number, RingUse use) {
    const Joint *joint = &tube->joints[tube->is_loop ? number % (tube->count - 1) : number];
    double length = tube->joints[tube->count - 1].length;
    RtVec3 mitre = mitre_of(joint), other_side = rt_cross(joint->in, joint->side);
    for (int i = 0; i < RING; i++) {
        double angle = 2 * M_PI * (i % SIDES) / SIDES + tube->twist * joint->length / length;
        RtVec3 across = rt_add(rt_scale(joint->side, cos(angle)), rt_scale(other_side, sin(angle)));
        /* At a hairpin a true mitre would reach out without end. */
        double slide = rt_dot(across, mitre) / fmax(rt_dot(joint->in, mitre), 0.5);
        RtVec3 place = rt_add(joint->point,
                              rt_scale(rt_sub(across, rt_scale(joint->in, slide)), tube->radius));
        RtVec3 normal = use == RING_LEAVES ? past(joint, across) : across;
        if (rt_dot(joint->in, joint->out) > SMOOTH_TURN)
            normal = rt_add(across, past(joint, across));
        add_vertex(tube, place, use == RING_CAP ? rt_splat(0) : normal, (double)i / SIDES,
                   tube->joints[number].length / length);
    }
    return (uint32_t)tube->mesh.vertex_count - RING;
}

static void add_piece(Tube *tube, size_t number) {
    uint32_t start = add_ring(tube, number, RING_LEAVES),
             end = add_ring(tube, number + 1, RING_ARRIVES);
    for (uint32_t i = 0; i < SIDES; i++) {
        const uint32_t corners[] = {start + i, start + i + 1, end + i + 1, end + i};
        for (int corner = 0; corner < 4; corner++) *tube->next_corner++ = corners[corner];
        tube->face_sizes[tube->mesh.face_count++] = 4;
    }
}

static void add_cap(Tube *tube, size_t number) {
    uint32_t ring = add_ring(tube, number, RING_CAP);
    for (uint32_t i = 0; i < SIDES; i++) *tube->next_corner++ = ring + (number ? i : SIDES - i);
    tube->face_sizes[tube->mesh.face_count++] = SIDES;
}

static void add_faces(Tube *tube) {
    if (tube->count < 2 || tube->radius == 0) return;
    orient_joints(tube);
    tube->next_corner = tube->corners;
    for (size_t i = 0; i + 1 < tube->count; i++) add_piece(tube, i);
    if (tube->is_loop) return;
    add_cap(tube, 0);
    add_cap(tube, tube->count - 1);
}

static bool make_room(Tube *tube, size_t points, RtError *error) {
    RtMesh *mesh = &tube->mesh;
    tube->joints = allocate(points, sizeof(Joint), error);
    mesh->vertices = tube->vertices = allocate(2 * points * RING, sizeof(RtVec3), error);
    mesh->normals = tube->normals = allocate(2 * points * RING, sizeof(RtVec3), error);
    mesh->uvs = tube->uvs = allocate(2 * points * RING, 2 * sizeof(double), error);
    mesh->face_sizes = tube->face_sizes = allocate(points * SIDES, sizeof(uint32_t), error);
    mesh->corners = tube->corners = allocate(points * SIDES, 4 * sizeof(uint32_t), error);
    return tube->joints && tube->vertices && tube->normals && tube->uvs && tube->face_sizes &&
           tube->corners;
}

RtShape *rt_tube(const RtVec3 *points, size_t count, double radius, RtMaterial *material,
                 RtError *error) {
    enum { MAX_POINTS = RT_MAX_MESH_SIZE / (4 * SIDES) };
    if (count < 2 || count > MAX_POINTS) {
        error_set(error, "'points' must list from 2 to %d points, not %zu", MAX_POINTS, count);
        return NULL;
    }
    for (size_t i = 0; i < count; i++)
        if (!check_finite("points", points[i], error)) return NULL;
    Tube tube = {.radius = radius};
    RtShape *shape = NULL;
    if (check_size("radius", radius, error) && make_room(&tube, count, error)) {
        gather_joints(&tube, points, count);
        add_faces(&tube);
        shape = rt_mesh(&tube.mesh, material, error);
    }
    void *blocks[] = {tube.joints, tube.vertices,   tube.normals,
                      tube.uvs,    tube.face_sizes, tube.corners};
    for (size_t i = 0; i < COUNT_OF(blocks); i++) free(blocks[i]);
    return shape;
}
