/* Sharp edges in a smooth mesh. */
#pragma once

#include "rtlua/scene.h"

/* The mesh, with a vertex for each fan of faces that no sharp edge parts. The data has been
 * checked.
 */
RtShape *creased_mesh(const RtMesh *data, size_t corner_count, RtMaterial *material,
                      RtError *error);
