#include "scene/meshing/tessellate.h"
#include "scene/meshing/profile.h"
#include "scene/meshing/skin.h"

static RtShape *mesh_of_patch(const Patch *patch, RtError *error) {
    bool is_triangle = rt_equal(patch->corners[1], patch->corners[2]);
    RtVec3 normal = rt_cross(rt_sub(patch->corners[1], patch->corners[0]),
                             rt_sub(patch->corners[3], patch->corners[0]));
    RtMesh data = {4, 1, patch->corners, .normals = (RtVec3[]){normal, normal, normal, normal}};
    data.uvs = (double[]){0, 0, 1, 0, 1, 1, 0, 1};
    data.face_sizes = (uint32_t[]){is_triangle ? 3 : 4};
    data.corners = (uint32_t[]){0, 1, is_triangle ? 3 : 2, 3};
    return rt_mesh(&data, patch->base.material, error);
}

/* Each face shows the whole square of uv, as on the solid. */
static RtShape *mesh_of_box(const SolidShape *box, RtError *error) {
    static const RtVec3 RIGHT_AND_UP[6][2] = {{{1, 0, 0}, {0, 1, 0}},  {{-1, 0, 0}, {0, 1, 0}},
                                              {{0, 0, -1}, {0, 1, 0}}, {{0, 0, 1}, {0, 1, 0}},
                                              {{1, 0, 0}, {0, 0, -1}}, {{1, 0, 0}, {0, 0, 1}}};
    RtVec3 vertices[24], normals[24];
    double uvs[24][2];
    uint32_t corners[24];
    for (uint32_t i = 0; i < 24; i++) {
        const RtVec3 *axes = RIGHT_AND_UP[i / 4];
        double u = uvs[i][0] = i % 4 == 1 || i % 4 == 2, v = uvs[i][1] = i % 4 > 1;
        normals[i] = rt_cross(axes[0], axes[1]);
        RtVec3 p =
            rt_add(normals[i], rt_add(rt_scale(axes[0], 2 * u - 1), rt_scale(axes[1], 2 * v - 1)));
        vertices[i] = transform_point(&box->transform, rt_vec3(p.x, (p.y - 1) / 2, p.z));
        corners[i] = i;
    }
    RtMesh data = {24, 6, vertices, normals, .uvs = (const double *)uvs, .corners = corners};
    data.face_sizes = (uint32_t[]){4, 4, 4, 4, 4, 4};
    return rt_mesh(&data, box->base.material, error);
}

/* A negative radius mirrors it, and so turns it inside out. */
static RtShape *mesh_of_sphere(const Sphere *sphere, int steps, RtError *error) {
    double profile[MAX_TESSELLATION_STEPS / 2 + 1][2];
    int last = steps / 2;
    for (int i = 0; i <= last; i++) {
        profile[i][0] = sin(M_PI * i / last);
        profile[i][1] = -cos(M_PI * i / last);
    }
    Transform place = transform_scaling(rt_splat(sphere->radius));
    place.offset = sphere->center;
    RtLathe lathe = {(size_t)last + 1, (const double *)profile, steps, false};
    return lathe_placed(&lathe, &(Mounting){place, NULL}, sphere->base.material, error);
}

static bool is_cap(RtVec3 normal) { return fabs(normal.y) > 0.9; }

/* As the kernel has it. */
static RtVec3 solid_uv(RtVec3 point, RtVec3 normal, RtVec3 uv) {
    return is_cap(normal) ? rt_vec3((1 + point.x) / 2, (1 - point.z * normal.y) / 2, 0)
                          : rt_vec3(uv.x, point.y + 1, 0);
}

static RtVec3 funnel_uv(RtVec3 point, RtVec3 normal, RtVec3 uv) {
    uv = solid_uv(point, normal, uv);
    return is_cap(normal) ? uv : rt_vec3(1 - uv.x, 1 - uv.y, 0);
}

/* A cap has an eighth of the steps, and the side a quarter. */
static RtShape *mesh_of_round_solid(const SolidShape *solid, int steps, RtError *error) {
    Profile form = profile_of(solid->solid, solid->top);
    const RtVec3 outline[] = {{0, -1, 0}, {1, -1, 0}, {sqrt((double)form.girth), 0, 0}, {0, 0, 0}};
    double profile[MAX_TESSELLATION_STEPS / 2 + 1][2] = {{0}};
    size_t count = 0;
    for (int side = solid->solid == SOLID_DISK ? 2 : 0; side < 3; side++)
        for (int i = 0, pieces = steps / (side == 1 ? 4 : 8); i < pieces; i++) {
            RtVec3 point = rt_lerp(outline[side], outline[side + 1], (double)i / pieces);
            profile[count][0] = point.x;
            profile[count++][1] = point.y;
        }
    RtLathe lathe = {count + 1, (const double *)profile, steps, false};
    Mounting mounting = {solid->transform, solid->solid == SOLID_FUNNEL ? funnel_uv : solid_uv};
    return lathe_placed(&lathe, &mounting, solid->base.material, error);
}

bool count_tessellation(const RtShape *shape, int steps, Faces *faces, RtError *error) {
    size_t count = (size_t)(steps * steps / 2);
    switch (shape->form) {
    case FORM_MESH:
        *faces =
            (Faces){((const Mesh *)shape)->face_count, ((const Mesh *)shape)->corner_count, NULL};
        return true;
    case FORM_SPHERE: break;
    case FORM_PATCH: count = 1; break;
    case FORM_CURVE: count = skin_count_faces((const Curve *)shape, steps / 2); break;
    case FORM_SOLID:
        if (shape->contents & HAS_PLANE) return FAIL(error, "a plane is endless: use a quad");
        if (((const SolidShape *)shape)->solid == SOLID_BOX) count = 6;
        if (((const SolidShape *)shape)->solid == SOLID_DISK) count /= 4;
        break;
    case FORM_SDF: return FAIL(error, "an sdf has no mesh: change its function");
    case FORM_VOLUME: return FAIL(error, "a volume has no mesh: change its boundary first");
    default: return FAIL(error, "CSG and points have no mesh");
    }
    *faces = (Faces){count, 4 * count, NULL};
    return true;
}

RtShape *tessellate(RtShape *shape, int steps, RtError *error) {
    if (shape->form == FORM_MESH) return rt_shape_retain(shape);
    if (shape->form == FORM_PATCH) return mesh_of_patch((const Patch *)shape, error);
    if (shape->form == FORM_SPHERE) return mesh_of_sphere((const Sphere *)shape, steps, error);
    if (shape->form == FORM_CURVE) return skin_curve((const Curve *)shape, steps / 2, error);
    const SolidShape *solid = (const SolidShape *)shape;
    return solid->solid == SOLID_BOX ? mesh_of_box(solid, error)
                                     : mesh_of_round_solid(solid, steps, error);
}
