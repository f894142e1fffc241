/* The mesh of a curve: a skin over circles along it. */
#pragma once

#include "scene/shape.h"

/* Of the mesh with so many sides, or a little more. */
size_t skin_count_faces(const Curve *curve, int sides);

RtShape *skin_curve(const Curve *curve, int sides, RtError *error);
