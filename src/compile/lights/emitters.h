/* A world's emitting shapes as lights, wherever instances put them. */
#pragma once

#include "compile/geometry.h"
#include "compile/lights/list.h"

/* In the order in which the geometry numbers them. */
bool emitters_add(LightList *list, const Geometry *top);
