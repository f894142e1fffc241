/* What the users of CSG ask about its operands. */
#pragma once

#include "scene/shape.h"

/* That of its first surface. */
Finish shape_finish(const RtShape *shape);

/* Within CSG, a group is one too. */
static inline bool is_union(const RtShape *shape) {
    return shape->form == FORM_GROUP ||
           (shape->form == FORM_CSG && ((const Csg *)shape)->operation == CSG_UNION);
}
