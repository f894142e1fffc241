/* The memory of the photon maps. Each has room for its greatest capacity, but touches only as much
 * as it has needed. */
#pragma once

#include "kernel/flat/caustics.h"
#include "rtlua/error.h"

/* With room for about so many `cells`, or the `most`, which is a power of two. */
bool map_open(PhotonMap *map, double cells, uint32_t most, RtError *error);
void map_close(PhotonMap *map);

void map_clear(PhotonMap *map, int threads);

/* Doubles its capacity if it has the room, and keeps its cells. */
void map_grow(PhotonMap *map);
