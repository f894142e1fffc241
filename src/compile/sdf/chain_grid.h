/* Lists, for each cell of a grid, the solids of a chain that can count there. */
#pragma once

#include "kernel/flat/field.h"
#include "scene/formula/windows.h"

typedef struct {
    RtFormula *formula;
    double radius, cost;
} PlannedLink;

typedef struct {
    PlannedLink *links;
    size_t count;
    double sign;
    Window window; /* of the chain's value */
    Extent box;
    double reach; /* see chains_build */
} ChainPlan;

/* Fills in all of the chain but its links. `*cost` gets the mean of what a cell's links cost. */
bool chain_grid_build(FlatChain *chain, const ChainPlan *plan, double *cost, RtError *error);

/* Of the cubes of which about so many fill the box. A thin box gets one layer. */
double side_of_cells(Extent box, double count);

/* Leaves it all zeros. */
void chain_free(FlatChain *chain);
