/* The world's lights while they are being gathered. */
#pragma once

#include "bvh/bvh.h"
#include "compile/transform_stack.h"
#include "kernel/flat/lights.h"

typedef struct {
    List lights, transforms, suns, grids;
    List items, powers; /* a BvhItem and a double for each light */
    List stack;         /* the transforms that lead to the space of the light in hand */
    RtError *error;
} LightList;

/* A light in the space that the transform stack leads to. */
typedef struct {
    LightKind kind;
    Transform axes; /* the origin, x, y and z of FlatLight */
    RtVec3 color;
    double spread, core;
    double clearness; /* 1 less its alpha, roughly */
    uint32_t flags;
    const FlatLightGrid *grid; /* or NULL */
    bool is_inside_out;        /* its front is the other side */
} LightSource;

/* The area that it shows, on the mean over directions. */
double light_shown_area(LightKind kind, const Transform *t);

bool light_list_add(LightList *list, LightSource source);
