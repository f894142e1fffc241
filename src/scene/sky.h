#pragma once

#include "base/references.h"
#include "rtlua/scene.h"

struct RtSky {
    References references;
    RtVec3 bottom, top;
    RtFormula *formula; /* or NULL; if there is one, those are black */
};
