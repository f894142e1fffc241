/* From an outline to closed meshes. Each region is built once, on any thread, and then placed. */
#include "base/parallel.h"
#include "outline/front.h"
#include "outline/outline.h"
#include "outline/rim.h"
#include "scene/check.h"
#include <stdlib.h>

typedef struct {
    RtVec3 at, normal;
    bool is_wall;
    Point uv; /* of a wall; a face's depends on where it is placed */
} SolidVertex;

/* Vertices that differ in normal or uv have exactly the same place, so it is watertight. */
typedef struct {
    List vertices, corners;
    RtError *failure;
} Solid;

typedef struct {
    const RtOutline *outline;
    double depth, bevel;
    Solid *solids;   /* one for each region */
    RtError *errors; /* one for each thread */
} Extrusion;

static void add_face(Geos *geos, Solid *solid, const Front *front, double depth, bool is_back) {
    uint32_t first = (uint32_t)solid->vertices.count;
    if (geos->failed) return;
    SolidVertex *vertices =
        list_extend(&solid->vertices, front->vertices.count, sizeof *vertices, geos->error);
    uint32_t *corners =
        list_extend(&solid->corners, front->corners.count, 3 * sizeof *corners, geos->error);
    if (!geos_check(geos, vertices && corners)) return;
    for (size_t i = 0; i < front->vertices.count; i++) {
        FrontVertex v = ((FrontVertex *)front->vertices.items)[i];
        vertices[i] = (SolidVertex){.at = {v.at.x, v.at.y, is_back ? v.drop : depth - v.drop},
                                    .normal = rt_mul(v.normal, rt_vec3(1, 1, is_back ? -1 : 1))};
    }
    for (size_t i = 0; i < 3 * front->corners.count; i++)
        corners[i] = first + ((uint32_t *)front->corners.items)[is_back ? i + 2 - i % 3 * 2 : i];
}

/* The two vertices of an upright edge, and the quad from the edge before if it `joins` that. */
static void add_upright(Geos *geos, Solid *solid, SolidVertex back, double top, double depth,
                        bool joins) {
    uint32_t n = (uint32_t)solid->vertices.count;
    SolidVertex *pair = list_extend(&solid->vertices, 2, sizeof *pair, geos->error);
    if (!geos_check(geos, pair)) return;
    pair[0] = pair[1] = back;
    pair[1].at.z = top;
    for (int i = 0; i < 2; i++) pair[i].uv.y = pair[i].at.z / depth;
    const uint32_t triangles[2][3] = {{n - 2, n, n + 1}, {n - 2, n + 1, n - 1}};
    for (int i = 0; joins && i < 2; i++)
        geos_check(geos, list_add(&solid->corners, triangles[i], sizeof *triangles, geos->error));
}

static void add_wall(Geos *geos, Solid *solid, const Region *region, Ring ring, double bevel,
                     double depth) {
    const Point *points = (Point *)region->points.items + ring.first;
    double size = point_length(rect_size(region->bounds)), length = 0, along = 0;
    for (size_t i = 0; i < ring.count; i++)
        length += point_length(point_sub(points[i + 1], points[i]));
    for (size_t i = 0; i <= ring.count; i++) {
        RimPoint rim = rim_point(region, ring, i < ring.count ? i : 0, size);
        bool starts = i == 0 || (i < ring.count && is_corner(&rim));
        for (int side = i == 0; side <= starts; side++) {
            SolidVertex back = {{rim.at.x, rim.at.y, bevel},
                                {rim.normals[side].x, rim.normals[side].y, 0},
                                true,
                                {along / length, 0}};
            add_upright(geos, solid, back, depth - bevel, depth, side == 0);
        }
        along += point_length(point_sub(rim.next, rim.at));
    }
}

static void add_polygon(Geos *geos, Solid *solid, Area *polygon, double depth, double bevel) {
    Front front = front_of(geos, polygon, bevel);
    add_face(geos, solid, &front, depth, false);
    add_face(geos, solid, &front, depth, true);
    Region region = {0};
    if (region_of_area(geos, polygon, &region) && front.bevel < depth / 2)
        for (size_t i = 0; i < region.rings.count; i++)
            add_wall(geos, solid, &region, ((Ring *)region.rings.items)[i], front.bevel, depth);
    region_free(&region);
    free(front.vertices.items);
    free(front.corners.items);
}

static bool build_solid(void *context, size_t index, int worker) {
    const Extrusion *extrusion = context;
    Solid *solid = &extrusion->solids[index];
    Geos geos;
    geos_open(&geos, &extrusion->errors[worker]);
    const Region *region = (Region *)extrusion->outline->regions.items + index;
    Area *area = area_of_region(&geos, region, affine_scaling(1, 1));
    for (size_t i = 0; i < area_polygon_count(&geos, area); i++)
        add_polygon(&geos, solid, area_polygon(&geos, area, i), extrusion->depth, extrusion->bevel);
    geos_close(&geos);
    if (geos.failed) solid->failure = geos.error;
    return !geos.failed;
}

static bool build_solids(Extrusion *extrusion, RtError *error) {
    size_t count = extrusion->outline->regions.count;
    int threads = count > 1 && extrusion->bevel > 0 ? usable_cores() : 1;
    extrusion->errors = allocate((size_t)threads, sizeof(RtError), error);
    if (!extrusion->errors) return false;
    parallel_for(threads, count, build_solid, extrusion);
    for (size_t i = 0; i < count; i++)
        if (extrusion->solids[i].failure)
            return FAIL(error, "%s", extrusion->solids[i].failure->message);
    return true;
}

typedef struct {
    RtVec3 *vertices, *normals;
    Point *uvs;
    uint32_t *corners;
    size_t vertex_count, corner_count;
} Arrays;

static void copy_solid(Arrays *to, const Solid *solid, Point offset, Rect frame) {
    for (size_t i = 0; i < 3 * solid->corners.count; i++)
        to->corners[to->corner_count++] =
            (uint32_t)to->vertex_count + ((uint32_t *)solid->corners.items)[i];
    Point size = rect_size(frame);
    for (size_t i = 0; i < solid->vertices.count; i++, to->vertex_count++) {
        const SolidVertex *v = (SolidVertex *)solid->vertices.items + i;
        RtVec3 at = to->vertices[to->vertex_count] = rt_add(v->at, rt_vec3(offset.x, offset.y, 0));
        to->normals[to->vertex_count] = v->normal;
        Point flat = {(at.x - frame.low.x) / fmax(size.x, 1e-300),
                      (at.y - frame.low.y) / fmax(size.y, 1e-300)};
        to->uvs[to->vertex_count] = v->is_wall ? v->uv : flat;
    }
}

/* One mesh of several placements. The faces' uv spans `frame`. */
static RtShape *mesh_of(const Solid *solids, const Placement *placed, size_t count, Rect frame,
                        RtMaterial *material, RtError *error) {
    size_t vertices = 0, triangles = 0;
    for (size_t i = 0; i < count; i++) {
        vertices += solids[placed[i].region].vertices.count;
        triangles += solids[placed[i].region].corners.count;
    }
    RtVec3 *vectors = allocate(2 * vertices, sizeof *vectors, error);
    Point *uvs = allocate(vertices, sizeof *uvs, error);
    uint32_t *indices = allocate(4 * triangles, sizeof *indices, error);
    RtShape *shape = NULL;
    if (vectors && uvs && indices) {
        Arrays arrays = {vectors, vectors + vertices, uvs, indices + triangles, 0, 0};
        for (size_t i = 0; i < triangles; i++) indices[i] = 3;
        for (size_t i = 0; i < count; i++)
            copy_solid(&arrays, &solids[placed[i].region], placed[i].offset, frame);
        RtMesh mesh = {.vertex_count = vertices,
                       .face_count = triangles,
                       .vertices = arrays.vertices,
                       .normals = arrays.normals,
                       .uvs = (double *)uvs,
                       .face_sizes = indices,
                       .corners = arrays.corners,
                       .smooth = true};
        shape = rt_mesh(&mesh, material, error);
    }
    free(vectors);
    free(uvs);
    free(indices);
    return shape;
}

static RtShape *colored_mesh(const Solid *solids, const Placement *placed, Rect frame,
                             RtError *error) {
    RtMaterial *material = NULL;
    if (placed->fill.has_color && !(material = rt_lambertian(rt_color(placed->fill.color), error)))
        return NULL;
    RtShape *shape = mesh_of(solids, placed, 1, frame, material, error);
    rt_material_release(material);
    return shape;
}

/* `letter` keeps the mesh of the region. */
static RtShape *instance_of(const Extrusion *extrusion, Placement placed, RtShape **letter,
                            RtMaterial *material, RtError *error) {
    Rect frame = ((Region *)extrusion->outline->regions.items)[placed.region].bounds;
    if (!*letter)
        *letter = mesh_of(extrusion->solids, &(Placement){.region = placed.region}, 1, frame,
                          material, error);
    return *letter
               ? rt_shape_translate(*letter, rt_vec3(placed.offset.x, placed.offset.y, 0), error)
               : NULL;
}

static bool has_colors(const RtOutline *outline) {
    for (size_t i = 0; i < outline->placements.count; i++)
        if (((Placement *)outline->placements.items)[i].fill.has_color) return true;
    return false;
}

static RtShape *assemble(const Extrusion *extrusion, RtMaterial *material, RtError *error) {
    const RtOutline *outline = extrusion->outline;
    const Placement *placed = outline->placements.items;
    size_t count = outline->placements.count, room = count + outline->regions.count, made = 0;
    Rect frame = outline_bounds(outline);
    bool is_colored = has_colors(outline);
    if (!is_colored && count <= RT_MAX_MERGED_LETTERS)
        return mesh_of(extrusion->solids, placed, count, frame, material, error);
    RtShape **members = (RtShape **)allocate(room, sizeof(void *), error);
    if (!members) return NULL;
    for (RtShape **letters = members + count; made < count; made++) {
        members[made] = is_colored ? colored_mesh(extrusion->solids, &placed[made], frame, error)
                                   : instance_of(extrusion, placed[made],
                                                 &letters[placed[made].region], material, error);
        if (!members[made]) break;
    }
    RtShape *group = made == count ? rt_group(members, count, error) : NULL;
    for (size_t i = 0; i < room; i++) rt_shape_release(members[i]);
    free((void *)members);
    return group;
}

static RtShape *extrude(const RtOutline *outline, double depth, double bevel, RtMaterial *material,
                        RtError *error) {
    Extrusion extrusion = {outline, depth, fmin(bevel, depth / 2),
                           allocate(outline->regions.count, sizeof(Solid), error), NULL};
    if (!extrusion.solids) return NULL;
    RtShape *shape = build_solids(&extrusion, error) ? assemble(&extrusion, material, error) : NULL;
    for (size_t i = 0; i < outline->regions.count; i++) {
        free(extrusion.solids[i].vertices.items);
        free(extrusion.solids[i].corners.items);
    }
    free(extrusion.solids);
    free(extrusion.errors);
    return shape;
}

RtShape *rt_outline_extrude(const RtOutline *outline, double depth, double bevel,
                            RtMaterial *material, RtError *error) {
    if (!check_size("depth", depth, error) || !check_size("bevel", bevel, error)) return NULL;
    if (depth == 0 || outline->placements.count == 0) return rt_group(NULL, 0, error);
    if (!material || !has_colors(outline)) return extrude(outline, depth, bevel, material, error);
    RtOutline *plain = outline_plain(outline, error);
    RtShape *shape = plain ? extrude(plain, depth, bevel, material, error) : NULL;
    rt_outline_release(plain);
    return shape;
}
