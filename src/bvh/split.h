/* Parting some items in two, by the surface area heuristic. */
#pragma once

#include "bvh/bvh.h"

/* For two items or more. Moves one part to the front, and returns how many items that has. */
uint32_t split_items(BvhItem *items, uint32_t count, uint32_t leaf_size);
