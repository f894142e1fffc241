#pragma once

#include "kernel/flat_world.h"
#include "kernel/vectors.h"

INLINE Vecs sky_radiance(const FlatSky *sky, Vecs direction) {
    return add_scaled(splat3(sky->middle), direction.y, splat3(sky->slope));
}
