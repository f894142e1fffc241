/* A world's emitting shapes as lights, wherever instances put them. */
#pragma once

#include "compile/lights/list.h"
#include "compile/model.h"

/* In the order in which the model numbers them. */
bool emitters_add(LightList *list, const Model *top);
