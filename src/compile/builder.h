/* A geometry while shapes are being added to it. */
#pragma once

#include "bvh/bvh.h"
#include "compile/cache.h"
#include "scene/shapes/walk.h"

/* The shapes and instances of one geometry. A Ref has room for a few more. */
enum { MAX_ITEMS = 60000000 };

/* What being in an operand of CSG does to a shape. */
typedef struct {
    Finish finish;
    bool is_inside_out; /* it is taken away, so what is left lies outside it */
} Cut;

typedef struct {
    Geometry *geometry;
    Cache *cache;
    RtError *error;
    List items;      /* a BvhItem for each shape and instance */
    Table materials; /* for each digest, its Ref */
    Transform last_placement;
    Tag tag;          /* of the shape or instance that is being added */
    bool is_sparse;   /* it is to hold only a few shapes */
    bool is_boundary; /* of fog, whose crossings are counted: no shape may be in two leaves */
    bool is_operand;  /* of CSG, or a part of one. Its crossings are counted too */
    Cut cut;
} Builder;

bool builder_open(Builder *builder, Space space, Cache *cache, RtError *error);

/* Builds the BVH if all went well so far. Frees the builder, and returns the geometry or NULL. */
Geometry *builder_close(Builder *builder, bool ok);

/* For a shape that has `own` as its material, which may be NULL. */
bool builder_header(Builder *builder, const RtMaterial *own, const Placement *placement,
                    ShapeHeader *header);

/* Adds a shape with a copy of `header`, and returns its record for the caller to fill in. */
void *builder_add(Builder *builder, Kind kind, ShapeHeader header, Box box);

/* For a surface that may be found this far from where it is. */
static inline void builder_note_coarseness(Builder *builder, float error) {
    float *most = &builder->geometry->needs.coarseness;
    *most = error > *most ? error : *most;
}

/* For a flat face in this box. Rounding moves one that is square to the axes only within its plane.
 */
void builder_note_rounding(Builder *builder, Box box);

/* For curves that have this material of the geometry's. */
void builder_note_curves(Builder *builder, Ref material);

/* `material` may be NULL. */
bool builder_add_instance(Builder *builder, const Geometry *geometry, const Placement *placement,
                          const RtMaterial *material);
