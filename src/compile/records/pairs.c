/* The records of quads, triangles and meshes, which are all pairs of triangles. */
#include "compile/lights/emission.h"
#include "compile/records/entering.h"
#include "compile/records/tangents.h"
#include "math/floats.h"
#include <stdlib.h>
#include <string.h>

static bool add_pair(const Entering *entering, const Float4 *vertices, const Face *pair) {
    Box box = box_empty();
    for (int i = 0; i < 4; i++)
        box = box_union(box, (Box){vertices[pair->corners[i]], vertices[pair->corners[i]]});
    builder_note_rounding(entering->builder, box);
    FlatPair *record = builder_add(entering->builder, KIND_PAIR, entering->header, box);
    for (int i = 0; record && i < 4; i++)
        memcpy(record->corners[i], &vertices[pair->corners[i]], sizeof record->corners[i]);
    return record != NULL;
}

/* A mirror image's corners run the other way round, so it counts as inside out. */
static void note_mirroring(Entering *entering) {
    entering->header.object_space ^= transform_stretch(&entering->placement->transform) < 0;
}

static bool place_vertices(const Entering *entering, const RtVec3 *vertices, size_t count,
                           Float4 *placed) {
    for (size_t i = 0; i < count; i++) {
        RtVec3 point = place_point(entering, vertices[i]);
        if (!space_holds(point)) return out_of_scale(entering);
        placed[i] = float4_of(point);
    }
    return true;
}

/* Makes the pair that was added last one that moves, with its vertices as the shutter closes. */
static bool add_motion(Builder *builder, const Float4 *start, const Float4 *end, const Face *pair) {
    Geometry *geometry = builder->geometry;
    List *motions = &geometry->records[KIND_MOVING_PAIR];
    size_t count = geometry->records[KIND_PAIR].count - motions->count;
    FlatPairMotion *added = list_extend(motions, count, sizeof *added, builder->error);
    if (!added) return false;
    memset(added, 0, count * sizeof *added);
    BvhItem *item = (BvhItem *)builder->items.items + builder->items.count - 1;
    Box box = item_box(item);
    for (int i = 0; i < 4; i++) {
        Float4 from = start[pair->corners[i]], velocity = end[pair->corners[i]] - from;
        memcpy(added[count - 1].velocities[i], &velocity, sizeof added->velocities[i]);
        box = box_union(box, (Box){from + velocity, from + velocity});
    }
    builder_note_rounding(builder, box);
    item->box = box;
    item->shape = shape_ref(KIND_MOVING_PAIR, (uint32_t)motions->count - 1);
    geometry->box = box_union(geometry->box, box);
    geometry->needs.kinds |= 1U << KIND_MOVING_PAIR;
    geometry->needs.moves = true;
    return true;
}

bool add_patch(Entering *entering, const Patch *patch) {
    Float4 corners[4];
    note_mirroring(entering);
    return place_vertices(entering, patch->corners, 4, corners) &&
           add_pair(entering, corners, &(Face){{0, 1, 2, 3}});
}

/* `flat` does not point at the geometry's materials until it is sealed. */
static const FlatMaterial *material_of(const Entering *entering) {
    const FlatMaterial *materials = entering->builder->geometry->materials.items;
    return &materials[material_index(entering->header.material)];
}

static bool needs_tangents(const FlatMaterial *material) {
    enum { FIELDS = 1 << FIELD_NORMAL | 1 << FIELD_COAT_NORMAL | 1 << FIELD_ANISOTROPY };
    return material->fields && material->fields->mapped & FIELDS;
}

/* For the mesh whose vertices were added last. */
static bool add_extras(Geometry *geometry, const Mesh *mesh, RtError *error) {
    size_t count = geometry->vertices.count - geometry->extras.count,
           before = count - mesh->vertex_count;
    VertexExtra *added = list_extend(&geometry->extras, count, sizeof *added, error);
    for (size_t i = 0; added && i < count; i++)
        added[i] = i < before ? NO_EXTRA : mesh->extras[i - before];
    return added != NULL;
}

static bool add_details(const Entering *entering, const Mesh *mesh) {
    Geometry *geometry = entering->builder->geometry;
    uint32_t first = (uint32_t)geometry->vertices.count;
    size_t pairs = mesh->compound.base.primitives;
    Vertex *vertices = list_extend(&geometry->vertices, mesh->vertex_count, sizeof *vertices,
                                   entering->builder->error);
    Face *faces = list_extend(&geometry->faces, pairs, sizeof *faces, entering->builder->error);
    if (!vertices || !faces) return false;
    Transform inverse = transform_inverse(&entering->placement->transform);
    /* The same factor for all, so that they blend as they would in an instance. */
    double stretch = fabs(transform_stretch(&entering->placement->transform));
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        vertices[i] = mesh->details[i];
        write_floats(
            vertices[i].normal,
            rt_scale(transform_transposed(&inverse, read_floats(vertices[i].normal)), stretch));
    }
    for (size_t i = 0; i < 4 * pairs; i++)
        faces[i / 4].corners[i % 4] = first + mesh->pairs[i / 4].corners[i % 4];
    if (mesh->extras && !add_extras(geometry, mesh, entering->builder->error)) return false;
    return !(mesh->tangents || needs_tangents(material_of(entering))) ||
           add_tangents(geometry, mesh, entering->builder->error);
}

/* Paths still meet the light of a face that is not sampled, so a wrong guess only adds noise. */
static bool is_worth_sampling(const RtTexture *glow, const Mesh *mesh, uint32_t face) {
    enum { FEW_FACES = 64, ALL_PLACES = 1 << 20 };
    double faces = (double)mesh->compound.base.primitives;
    int side = (int)fmin(2 + sqrt(ALL_PLACES / faces), 64);
    return faces <= FEW_FACES || emission_of_face(glow, mesh->details, &mesh->pairs[face], side) >
                                     0.01 * glow->brightness;
}

/* By the divergence theorem. A mesh whose faces are all there twice closes up, but holds nothing.
 */
static bool add_measure(const Entering *entering, const Mesh *mesh, const Float4 *vertices) {
    Geometry *geometry = entering->builder->geometry;
    double area = 0, volume = 0;
    size_t count = mesh->compound.base.primitives;
    for (const Face *pair = mesh->pairs; pair < mesh->pairs + count; pair++) {
        RtVec3 corners[4];
        for (int i = 0; i < 4; i++)
            corners[i] =
                read_float4(vertices[pair->corners[i]] - vertices[mesh->pairs->corners[0]]);
        RtVec3 first = rt_cross(rt_sub(corners[1], corners[0]), rt_sub(corners[3], corners[0])),
               second = rt_cross(rt_sub(corners[3], corners[2]), rt_sub(corners[1], corners[2]));
        area += (sqrt(rt_dot(first, first)) + sqrt(rt_dot(second, second))) / 2;
        volume += rt_dot(corners[1], rt_add(first, second)) / 6;
    }
    bool is_closed = !(mesh->compound.base.contents & HAS_STRAY_FACES) &&
                     fabs(volume) > 1e-6 * area * sqrt(area);
    FlatMesh flat = {(uint32_t)geometry->records[KIND_PAIR].count, (uint32_t)count,
                     (float)fmin(area, 1e38), is_closed ? (float)fmin(fabs(volume), 1e38) : 0};
    return list_add(&geometry->meshes, &flat, sizeof flat, entering->builder->error);
}

bool add_mesh(Entering *entering, const Mesh *mesh) {
    uint32_t first_face = (uint32_t)entering->builder->geometry->faces.count;
    size_t count = mesh->vertex_count;
    Float4 *vertices = allocate_aligned(mesh->moved ? 2 * count : count, sizeof *vertices,
                                        entering->builder->error);
    note_mirroring(entering);
    bool ok = vertices && place_vertices(entering, mesh->vertices, count, vertices) &&
              (!mesh->moved || place_vertices(entering, mesh->moved, count, vertices + count)) &&
              add_measure(entering, mesh, vertices) &&
              (!mesh->details || add_details(entering, mesh));
    const RtTexture *glow = mesh->details ? emission_image(material_of(entering)) : NULL;
    for (uint32_t i = 0; ok && i < mesh->compound.base.primitives; i++) {
        if (glow) entering->header.light = is_worth_sampling(glow, mesh, i) ? 0 : UNSAMPLED;
        if (mesh->moved) entering->header.light = UNSAMPLED; /* a light keeps its shape */
        if (mesh->details) entering->header.face = first_face + i;
        ok = add_pair(entering, vertices, &mesh->pairs[i]) &&
             (!mesh->moved ||
              add_motion(entering->builder, vertices, vertices + count, &mesh->pairs[i]));
    }
    free(vertices);
    return ok;
}
