/* A shape on its way into a geometry, and what adds each form. */
#pragma once

#include "compile/builder.h"

typedef struct {
    Builder *builder;
    const Placement *placement;
    ShapeHeader header;
} Entering;

/* Through the placement first, so that a shape far from the script's origin keeps its digits. */
static inline RtVec3 place_point(const Entering *entering, RtVec3 point) {
    const Placement *placement = entering->placement;
    return space_point(&entering->builder->geometry->space,
                       placement->is_transformed ? transform_point(&placement->transform, point)
                                                 : point);
}

static inline Transform place_transform(const Entering *entering, const Transform *own) {
    Transform placed = transform_compose(&entering->placement->transform, own);
    return space_after(&entering->builder->geometry->space, &placed);
}

static inline bool out_of_scale(const Entering *entering) {
    return FAIL(entering->builder->error, "'world' spans too much: a shape is out of all scale "
                                          "with the rest, by its size or its distance");
}

static inline bool check_extent(const Entering *entering, Extent extent) {
    return (space_holds(extent.low) && space_holds(extent.high)) || out_of_scale(entering);
}

/* `placed` leads from the solid's inner space to the geometry's. */
bool add_solid(const Entering *entering, Solid solid, float top, const Transform *placed);
bool add_plane(Entering *entering, const Transform *placed);

bool add_sphere(Entering *entering, const Sphere *sphere);
bool add_patch(Entering *entering, const Patch *patch);
bool add_mesh(Entering *entering, const Mesh *mesh);
bool add_cloud(Entering *entering, const Cloud *cloud);
/* Its placement must keep a ball round. */
bool add_curve(Entering *entering, const Curve *curve);
