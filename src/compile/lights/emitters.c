#include "compile/lights/emitters.h"
#include "compile/lights/emission.h"
#include "compile/loose.h"
#include "math/floats.h"

/* Those past this number are not sampled. They still shine on the rays that meet them. */
enum { MAX_SAMPLED_SHAPES = 1 << 20 };

static LightSource source_of_pair(const FlatPair *pair) {
    RtVec3 a = read_floats(pair->corners[0]);
    Transform axes = {rt_sub(read_floats(pair->corners[1]), a),
                      rt_sub(read_floats(pair->corners[3]), a),
                      rt_sub(read_floats(pair->corners[2]), a), a};
    return (LightSource){.kind = is_parallelogram(pair) ? LIGHT_QUAD : LIGHT_PAIR, .axes = axes};
}

static LightSource source_of_solid(const FlatSolid *solid) {
    static const struct {
        LightKind kind;
        double center; /* its y */
    } forms[] = {[SOLID_BALL] = {LIGHT_ELLIPSOID, -1}, [SOLID_CYLINDER] = {LIGHT_CYLINDER, -0.5},
                 [SOLID_CONE] = {LIGHT_CONE, -0.5},    [SOLID_FUNNEL] = {LIGHT_CONE, -0.5},
                 [SOLID_BOX] = {LIGHT_BOX, -0.5},      [SOLID_DISK] = {LIGHT_DISK, 0}};
    Transform axes = transform_of(&solid->affine);
    axes.offset = transform_point(&axes, rt_vec3(0, forms[solid->form].center, 0));
    LightKind kind = forms[solid->form].kind;
    return (LightSource){
        .kind = kind, .axes = axes, .core = kind == LIGHT_CONE ? sqrt((double)solid->girth) : 0};
}

static LightSource source_of_sdf(const FlatSdf *sdf) {
    const LightGrid *grid = (const LightGrid *)sdf->grid;
    Transform outward = transform_of(&sdf->affine);
    return (LightSource){
        .kind = LIGHT_GRID, .axes = transform_compose(&outward, &grid->axes), .grid = sdf->grid};
}

/* A light that is looked for all over its box. The kernel reads four sums at a time. */
static const float SUMS_OF_ONE_CELL[2 + 3] = {0, 0x1p22F};
static const LightGrid ONE_CELL = {{{1, 1, 1}, 0x1p22F, SUMS_OF_ONE_CELL}, .mean = {0.6, 0.6, 0.6}};

/* The segments from this one on that share a light are looked for in a box around them. */
static LightSource source_of_segments(const FlatGeometry *geometry, const FlatSegment *first) {
    const FlatCurve *curve = curve_of(geometry, first);
    const FlatSegment *end =
        (const FlatSegment *)geometry->records[KIND_SEGMENT] + curve->first + curve->count;
    RtVec3 side = read_floats(first->side), axis = read_floats(first->axis);
    Transform frame = {side, axis, rt_cross(side, axis), read_floats(first->start)};
    Extent extent = extent_around(rt_splat(0), rt_splat((double)first->start_radius));
    for (const FlatSegment *at = first; at < end && at->header.light == first->header.light; at++) {
        RtVec3 tip = rt_add(rt_sub(read_floats(at->start), frame.offset),
                            rt_scale(read_floats(at->axis), (double)at->length));
        extent = extent_union(extent, extent_around(transform_transposed(&frame, tip),
                                                    rt_splat((double)at->end_radius)));
    }
    Transform box = transform_scaling(rt_max(extent_reach(extent), rt_splat((double)first->slack)));
    box.offset = extent_center(extent);
    return (LightSource){
        .kind = LIGHT_GRID, .axes = transform_compose(&frame, &box), .grid = &ONE_CELL.flat};
}

static LightSource source_of(const FlatGeometry *geometry, const void *record, Kind kind) {
    if (kind == KIND_SEGMENT) return source_of_segments(geometry, record);
    if (kind == KIND_PAIR) return source_of_pair(record);
    if (kind == KIND_SOLID) return source_of_solid(record);
    if (kind == KIND_SDF) return source_of_sdf(record);
    const FlatSphere *sphere = record;
    return (LightSource){.kind = LIGHT_ELLIPSOID,
                         .axes = blob_around(read_floats(sphere->center), (double)sphere->radius)};
}

static bool has_colors(const FlatGeometry *geometry, Ref shape) {
    const ShapeHeader *header = shape_record(geometry, shape);
    if (ref_kind(shape) != KIND_PAIR) return header->face != 0;
    for (int i = 0; i < 4; i++)
        if (!rt_equal(
                read_floats(geometry->vertices[geometry->faces[header->face].corners[i]].color),
                rt_splat(1)))
            return true;
    return false;
}

/* A glance at an image can miss its bright spots, so no face is taken for black. */
static RtVec3 mean_radiance(const FlatGeometry *geometry, Ref shape, const FlatMaterial *material) {
    const ShapeHeader *header = shape_record(geometry, shape);
    const RtTexture *image =
        ref_kind(shape) == KIND_PAIR && header->face ? emission_image(material) : NULL;
    if (!image)
        return read_floats(material->traits & TRAIT_PRINCIPLED ? material->fields->values.emit
                                                               : material->color);
    return rt_splat(emission_of_face(image, geometry->vertices, &geometry->faces[header->face], 3) +
                    0.1 * image->brightness);
}

static uint32_t flags_of(const FlatGeometry *geometry, Ref shape, const FlatMaterial *material) {
    bool is_principled = material->traits & TRAIT_PRINCIPLED;
    bool is_textured = material->traits & TRAIT_MIX ||
                       map_of(material, is_principled ? FIELD_EMIT : FIELD_COLOR) ||
                       (!(material->traits & TRAIT_UNTINTED_EMIT) && has_colors(geometry, shape));
    return (is_principled ? LIGHT_PRINCIPLED : 0) | (is_textured ? LIGHT_TEXTURED : 0) |
           (material->traits & TRAIT_CUTOUT ? LIGHT_COVERED : 0) |
           (material->traits & TRAIT_ONE_SIDED ? LIGHT_ONE_SIDED : 0) |
           (material->traits & HIDDEN_FROM_VIEW);
}

/* A map's mean is not known for its alpha channel. */
static double clearness_of(const FlatMaterial *material) {
    if (!(material->traits & TRAIT_CUTOUT)) return 0;
    return map_of(material, FIELD_ALPHA) ? 0.5 : 1 - (double)material->fields->values.alpha;
}

/* CSG may have cut any part of a light away, which only its surface can tell. Of a convex cutter
 * the far side shows, which no sample of its shape is aimed at. So it is looked for in its box, as
 * an sdf is. */
static void allow_for_cuts(LightSource *source) {
    if (source->grid) return;
    if (source->kind <= LIGHT_PAIR || !source->is_inside_out) {
        source->flags |= LIGHT_COVERED;
        return;
    }
    if (source->kind != LIGHT_ELLIPSOID) source->axes.y = rt_scale(source->axes.y, 0.5);
    source->kind = LIGHT_GRID;
    source->grid = &ONE_CELL.flat;
}

/* `override` is the material that an instance puts on the geometry, or NULL. */
static bool add_emitter(LightList *list, const FlatGeometry *geometry, Ref shape,
                        const FlatMaterial *override, bool is_in_csg) {
    const ShapeHeader *header = shape_record(geometry, shape);
    const FlatMaterial *material = override ? override : material_at(geometry, header->material);
    LightSource source = source_of(geometry, header, (Kind)ref_kind(shape));
    source.color = mean_radiance(geometry, shape, material);
    source.flags = flags_of(geometry, shape, material);
    if (source.grid) source.color = rt_mul(source.color, ((const LightGrid *)source.grid)->mean);
    if (source.grid && material->traits & TRAIT_THIN_DIELECTRIC) source.flags |= LIGHT_COVERED;
    source.clearness = clearness_of(material);
    source.is_inside_out = header->object_space & 1;
    if (is_in_csg) allow_for_cuts(&source);
    if (ref_kind(shape) != KIND_MOVING_SPHERE) return light_list_add(list, source);
    Transform still = transform_identity();
    FlatTransform travel = {
        .affine = affine_of(&still, read_floats(((const FlatMovingSphere *)header)->velocity))};
    if (!list_add(&list->stack, &travel, sizeof travel, list->error) ||
        !light_list_add(list, source))
        return false;
    list->stack.count--;
    return true;
}

static bool add_emitters(LightList *list, const Geometry *geometry, const FlatMaterial *override,
                         bool is_in_csg) {
    const FlatGeometry *flat = &geometry->flat;
    is_in_csg |= flat->csg != NULL;
    for (size_t i = 0; i < geometry->emitters.count && list->lights.count < MAX_SAMPLED_SHAPES; i++)
        if (!add_emitter(list, flat, ((const Ref *)geometry->emitters.items)[i], override,
                         is_in_csg))
            return false;
    for (uint32_t i = 0;
         i < geometry->records[KIND_INSTANCE].count && list->lights.count < MAX_SAMPLED_SHAPES;
         i++) {
        const FlatInstance *instance = instance_at(flat, i);
        if (lights_of_instance(instance) == 0) continue;
        for (uint32_t transform = 0; transform < instance->transform_count; transform++)
            if (!list_add(&list->stack, &flat->transforms[instance->first_transform + transform],
                          sizeof(FlatTransform), list->error))
                return false;
        bool overrides = !override && instance->material;
        if (!add_emitters(list, geometry_of(instance),
                          overrides ? material_at(flat, instance->material) : override, is_in_csg))
            return false;
        list->stack.count -= instance->transform_count;
    }
    return true;
}

bool emitters_add(LightList *list, const Geometry *top) {
    return top->light_count == 0 || add_emitters(list, top, NULL, false);
}
