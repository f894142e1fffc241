/* The tangents at a smooth mesh's vertices, against which a normal map shows no faces. */
#pragma once

#include "compile/geometry.h"
#include "scene/shape.h"

/* For the mesh whose vertices were added last. They stay in its constructor's coordinates. */
bool add_tangents(Geometry *geometry, const Mesh *mesh, RtError *error);
