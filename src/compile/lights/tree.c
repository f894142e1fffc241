#include "compile/lights/tree.h"
#include "bvh/binary.h"
#include <stdlib.h>
#include <string.h>

/* Only ratios of powers count, and this keeps their sums within a float. */
static double scale_of_powers(const List *powers) {
    double most = 1e-200;
    for (size_t i = 0; i < powers->count; i++)
        most = fmax(most, ((const double *)powers->items)[i]);
    return 1e12 / most;
}

/* Children come after their parent, so going backward sums the powers up the tree. */
static void write_nodes(FlatLights *lights, const BinaryTree *tree, const LightList *list) {
    double scale = scale_of_powers(&list->powers);
    for (uint32_t i = tree->count; i-- > 0;) {
        const BinaryNode *source = &tree->nodes[i];
        LightNode *node = &lights->nodes[i];
        Float4 center = box_center(source->box), half_size = source->box.high - center;
        memcpy(node->center, &center, sizeof node->center);
        memcpy(node->half_size, &half_size, sizeof node->half_size);
        node->below = source->left;
        if (source->left) {
            node->power = lights->nodes[source->left].power + lights->nodes[source->left + 1].power;
            lights->parents[source->left] = lights->parents[source->left + 1] = i;
        } else {
            uint32_t number = source->shape;
            node->power = (float)(scale * ((const double *)list->powers.items)[number]);
            node->below = LIGHT_LEAF + number;
            lights->lights[number].node = i;
        }
    }
}

bool light_tree_build(FlatLights *lights, LightList *list, int threads) {
    BinaryTree tree = {0};
    bool ok = binary_build(&tree, &(BinaryPlan){list->items.items, lights->count, 0, 1, threads},
                           list->error);
    lights->nodes = allocate(tree.count, sizeof *lights->nodes, list->error);
    lights->parents = allocate(tree.count, sizeof *lights->parents, list->error);
    ok = ok && lights->nodes && lights->parents;
    if (ok) write_nodes(lights, &tree, list);
    free(tree.nodes);
    return ok;
}
