/* A compiled shape, with the arrays that its FlatGeometry points to. */
#pragma once

#include "base/list.h"
#include "compile/space.h"
#include "kernel/flat/csg.h"
#include "kernel/flat/world.h"
#include "rtlua/formula.h"
#include "scene/material.h"

/* What the kernel must be ready for, in a geometry and all that is inside it. */
typedef struct {
    uint32_t kinds, levels, stack_size, traits;
    float coarseness; /* see FlatWorld */
    bool moves;
    bool has_pieces; /* some shape is in several leaves; see slivers.h */
    uint32_t csg_nodes;
} Needs;

/* How many shapes a ray has to try: through the geometry's box, and through its most crowded part.
 * A ground makes the box so large that the mean alone would hide a pile that stands on it. */
typedef struct {
    double mean, peak;
    Extent spot;
} Overlap;

/* See lights/grid.h. */
typedef struct {
    FlatLightGrid flat; /* first, as below */
    Transform axes;     /* from the cube between -1 and 1 */
    RtVec3 mean;
    Extent lit; /* see FlatFog */
} LightGrid;

typedef struct {
    FlatGeometry flat; /* first, so that an instance's pointer to it is one to the Geometry */
    Space space;
    Box box;
    Box blockers; /* around all but its loose catchers; only if it has any catcher */
    Needs needs;
    Overlap overlap;
    uint32_t light_count; /* its own emitters and then its instances', up to UNSAMPLED */
    size_t bvh_bytes;

    List records[KIND_NODE], materials, object_spaces, faces, vertices, tangents, transforms;
    List extras, meshes, curves, loose;
    List tags[KIND_NODE]; /* up to the last record that has one */
    List emitters;        /* the Ref of each shape that is sampled as a light */
    List kept;            /* the RtMaterials that `materials` points into, retained */
    List formulas;        /* retained */
    List fields;          /* the Geometry of each field and grid that it uses */

    /* For the operands of CSG. */
    FlatCsg csg;
    List csg_nodes, csg_pieces, piece_numbers[KIND_NODE];

    /* For a geometry that holds one of these and no shapes; see sdf/field.h and majorants.h. */
    FlatField field;
    FlatMajorants majorants;
    LightGrid light_grid;

    Digest key;
    bool in_use;
} Geometry;

Geometry *geometry_new(Space space, RtError *error);

/* Not the geometries inside it, which others may share. NULL is allowed. */
void geometry_free(Geometry *geometry);

/* The formula's tape, which then lasts as long as the geometry. */
const struct FlatTape *geometry_keep_tape(Geometry *geometry, RtFormula *formula, RtError *error);

/* For the last record of the kind. */
bool geometry_tag(Geometry *geometry, Kind kind, Tag tag, RtError *error);

/* Points `flat` at the arrays, which must be complete, and numbers the instances' lights. */
bool geometry_seal(Geometry *geometry, RtError *error);

static inline const Geometry *geometry_of(const FlatInstance *instance) {
    return (const Geometry *)instance->geometry;
}

/* For a geometry from a cache that keeps materials. NULL for the default one. */
static inline RtMaterial *geometry_material(const Geometry *geometry, Ref material) {
    uint32_t index = material_index(material);
    return index ? ((RtMaterial **)geometry->kept.items)[index - 1] : NULL;
}

static inline uint32_t lights_of_instance(const FlatInstance *instance) {
    bool dark = instance->material && !is_lamp_kind(material_kind(instance->material));
    return dark ? 0 : geometry_of(instance)->light_count;
}

static inline Needs needs_union(Needs a, Needs b) {
    return (Needs){a.kinds | b.kinds,
                   a.levels > b.levels ? a.levels : b.levels,
                   a.stack_size > b.stack_size ? a.stack_size : b.stack_size,
                   a.traits | b.traits,
                   fmaxf(a.coarseness, b.coarseness),
                   a.moves || b.moves,
                   a.has_pieces || b.has_pieces,
                   a.csg_nodes > b.csg_nodes ? a.csg_nodes : b.csg_nodes};
}

/* For a kernel that is to trace `top` and nothing else. */
static inline FlatWorld flat_world_of(const Geometry *top, Needs needs) {
    return (FlatWorld){.top = &top->flat,
                       .kinds = needs.kinds,
                       .unit = (float)(1 / top->space.scale),
                       .traits = needs.traits,
                       .coarseness = needs.coarseness,
                       .levels = needs.levels,
                       .stack_size = needs.stack_size,
                       .csg_nodes = needs.csg_nodes,
                       .moves = needs.moves};
}

static inline FlatBox flat_box_of(Box box) {
    return (FlatBox){{box.low[0], box.low[1], box.low[2]}, {box.high[0], box.high[1], box.high[2]}};
}
