/* A model's nodes and leaves. */
#pragma once

#include "compile/cache.h"

/* For a sealed model, and a BvhItem for each of its shapes and instances, which this reorders. */
bool tree_build(Model *model, const List *items, const Cache *cache, RtError *error);
