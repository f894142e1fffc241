#pragma once

#include "base/references.h"
#include "rtlua/scene.h"

struct RtSky {
    References references;
    RtVec3 bottom, top;
};
