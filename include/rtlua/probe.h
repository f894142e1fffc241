/* Finding where a ray meets a shape, without a picture. The answer is the same on every x86-64 CPU.
 */
#pragma once

#include "rtlua/linkage.h"
#include "rtlua/scene.h"

RT_BEGIN_API

/* Keeps the trees that it has built, for the next ray. One thread at a time may use it. */
typedef struct RtProbe RtProbe;

typedef struct {
    double distance; /* infinite for a miss */
    RtVec3 point;
    RtVec3 normal;        /* unit, against the ray, and smooth where the mesh is */
    bool front;           /* the ray came from outside */
    int tag;              /* or -1 */
    double u, v;          /* as a texture gets them */
    RtMaterial *material; /* NULL if it was given none. It is the probe's, until its next ray */
} RtHit;

RtProbe *rt_probe_new(RtError *error);
void rt_probe_free(RtProbe *probe);

/* The first surface along the ray, as the shutter opens. */
bool rt_probe_hit(RtProbe *probe, const RtShape *shape, RtVec3 origin, RtVec3 direction, RtHit *hit,
                  RtError *error);

RT_END_API
