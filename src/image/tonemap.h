/* Curves that bring any amount of light into what a screen can show. */
#pragma once

#include "rtlua/image.h"
#include "rtlua/vec3.h"

/* Linear in and out. With RT_TONEMAP_NONE the light stays as it is. */
RtVec3 tonemap(RtTonemap kind, RtVec3 light);
