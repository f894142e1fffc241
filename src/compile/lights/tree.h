/* The binary tree by which the kernel chooses a light. */
#pragma once

#include "compile/lights/list.h"

/* Fills in the nodes and parents, for one light or more, and tells each light its node. */
bool light_tree_build(FlatLights *lights, LightList *list, int threads);
