/* Curves that bring any amount of light into what a screen can show. */
#pragma once

#include "image/curve.h"
#include "rtlua/image.h"
#include "rtlua/vec3.h"

typedef struct {
    RtTonemap kind;
    double gamma; /* a result to this power is linear */
    Curve curve;  /* of AgX */
} Tonemap;

void tonemap_prepare(Tonemap *tonemap, RtTonemap kind);

/* In place, for light that is finite and not negative. RT_TONEMAP_NONE leaves it as it is. */
void tonemap_apply(const Tonemap *tonemap, RtVec3 *lights, size_t count);
