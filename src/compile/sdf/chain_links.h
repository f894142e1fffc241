/* Writes a chain's links, and sorts them into families. */
#pragma once

#include "compile/geometry.h"
#include "compile/sdf/chain_grid.h"

/* The geometry keeps the tapes. */
bool chain_links_build(FlatChain *chain, const ChainPlan *plan, Geometry *geometry, RtError *error);
