#include "guiding/fit.h"
#include <math.h>
#include <string.h>

/* A path, or a shadow ray, plays roulette if it is expected to bring less than this share of a
 * usual pixel. */
#define FAINT_PATH 0.25F
#define FAINT_SHADOW_RAY 0.5F

/* Both bound the weight of a path that finds light where the lessons found none. */
#define LEAST_WORTH 0.5F
#define MOST_GUIDED 0.7F

/* A quadtree over the bins. The children of node i are 4 i + 1 and the next three. */
enum { FIRST_LEAF = (BINS - 1) / 3, NODES = FIRST_LEAF + BINS };

typedef struct {
    float found[NODES], squares[NODES];
    float matte[NODES]; /* in proportion to the rays that a matte surface sends there */
    float share[NODES]; /* of the light, as it is believed to be */
} Quadtree;

float tally_value(const _Atomic int64_t *sum) {
    return (float)atomic_load_explicit(sum, memory_order_relaxed) / TALLY_UNIT;
}

static void scale_sum(_Atomic int64_t *to, const _Atomic int64_t *from, double factor) {
    atomic_store_explicit(
        to, (int64_t)((double)atomic_load_explicit(from, memory_order_relaxed) * factor),
        memory_order_relaxed);
}

void scale_tally(RegionTally *to, const RegionTally *from, double factor) {
    for (size_t i = 0; i < REGION_SUMS; i++) scale_sum(&to->sums[i], &from->sums[i], factor);
    for (size_t bin = 0; bin < BINS; bin++) {
        scale_sum(&to->found[bin][0], &from->found[bin][0], factor);
        scale_sum(&to->found[bin][1], &from->found[bin][1], factor * factor);
    }
}

static uint32_t even_bits(uint32_t x) {
    x &= 0x5555;
    x = (x | x >> 1) & 0x3333;
    x = (x | x >> 2) & 0x0F0F;
    return (x | x >> 4) & 0xFF;
}

/* The leaves are in Morton's order. */
static uint32_t bin_of_leaf(uint32_t leaf) {
    return even_bits(leaf) + even_bits(leaf >> 1) * BIN_SIDE;
}

/* The bin's solid angle times its cosine. The mean `normal` is shorter the more the normals vary,
 * and that rounds off the cosine's kink. */
static float matte_in_bin(uint32_t bin, const float normal[3], float spread) {
    uint32_t row = bin / BIN_SIDE;
    float u = ((float)(bin % BIN_SIDE) + 0.5F) * (2.0F / BIN_SIDE) - 1,
          v = ((float)row + 0.5F) * (2.0F / BIN_SIDE) - 1;
    float y = 1 - fabsf(u) - fabsf(v), x = y < 0 ? copysignf(1 - fabsf(v), u) : u,
          z = y < 0 ? copysignf(1 - fabsf(u), v) : v;
    float square = x * x + y * y + z * z, along = x * normal[0] + y * normal[1] + z * normal[2];
    return (along + sqrtf(along * along + spread * square)) / (square * square);
}

static void fill_quadtree(Quadtree *tree, const RegionTally *tally) {
    float normal[3], spread = 1;
    for (size_t i = 0; i < 3; i++) {
        normal[i] =
            tally_value(&tally->sums[SUM_NORMAL + i]) / tally_value(&tally->sums[SUM_BOUNCES]);
        spread -= normal[i] * normal[i];
    }
    spread = 0.3F * fmaxf(spread, 0.002F);
    for (uint32_t leaf = 0; leaf < BINS; leaf++) {
        uint32_t bin = bin_of_leaf(leaf);
        tree->found[FIRST_LEAF + leaf] = tally_value(&tally->found[bin][0]);
        tree->squares[FIRST_LEAF + leaf] = tally_value(&tally->found[bin][1]);
        tree->matte[FIRST_LEAF + leaf] = matte_in_bin(bin, normal, spread);
    }
    float *rows[] = {tree->found, tree->squares, tree->matte};
    for (size_t i = 0; i < 3; i++)
        for (size_t node = FIRST_LEAF; node-- > 0;) {
            const float *children = &rows[i][4 * node + 1];
            rows[i][node] = children[0] + children[1] + children[2] + children[3];
        }
}

/* How far to believe that a node's children differ as their sums do, after James and Stein. One
 * bright path proves nothing, and is spread over the node. */
static float belief_in(const Quadtree *tree, size_t node) {
    if (!(tree->found[node] > 0)) return 0;
    float chi_square = 0;
    for (size_t child = 4 * node + 1; child <= 4 * node + 4; child++) {
        float expected = tree->matte[child] / tree->matte[node],
              gap = tree->found[child] - expected * tree->found[node];
        chi_square += gap * gap / (expected + 0.01F);
    }
    float belief = 1 - 3 * tree->squares[node] / (chi_square + 1e-30F);
    return belief > 0 ? belief : 0;
}

static void share_out(Quadtree *tree) {
    tree->share[0] = 1;
    for (size_t node = 0; node < FIRST_LEAF; node++) {
        float belief = belief_in(tree, node),
              by_found = belief > 0 ? belief / tree->found[node] : 0,
              by_matte = (1 - belief) / tree->matte[node];
        for (size_t child = 4 * node + 1; child <= 4 * node + 4; child++)
            tree->share[child] =
                tree->share[node] * (by_found * tree->found[child] + by_matte * tree->matte[child]);
    }
}

/* The edge of what is bright may lie in a bin that no path has found it in. */
static void blur(float *leaves) {
    static const float WEIGHTS[3] = {0.2F, 0.6F, 0.2F};
    float grid[BIN_SIDE + 2][BIN_SIDE + 2] = {0};
    for (uint32_t leaf = 0; leaf < BINS; leaf++)
        grid[even_bits(leaf >> 1) + 1][even_bits(leaf) + 1] = leaves[leaf];
    for (uint32_t leaf = 0; leaf < BINS; leaf++) {
        leaves[leaf] = 0;
        for (uint32_t i = 0; i < 3; i++)
            for (uint32_t j = 0; j < 3; j++)
                leaves[leaf] +=
                    WEIGHTS[i] * WEIGHTS[j] * grid[even_bits(leaf >> 1) + i][even_bits(leaf) + j];
    }
}

/* The guide need only supply what the BSDF's own rays leave short, after Karlik et al., "MIS
 * Compensation". Returns how much that is. */
static float keep_excess(Quadtree *tree) {
    float total = 0, supplied = 0.8F / tree->matte[0];
    for (size_t node = FIRST_LEAF; node < NODES; node++) {
        float excess = tree->share[node] - supplied * tree->matte[node];
        total += tree->share[node] = excess > 0 ? excess : 0;
    }
    return total;
}

static void tabulate(const float *shares, float total, Distribution *distribution) {
    memset(distribution->counts, 0, sizeof distribution->counts);
    float passed = shares[0];
    for (uint32_t i = 0, leaf = 0; i < QUANTILES; i++) {
        while (leaf + 1 < BINS && passed * QUANTILES < ((float)i + 0.5F) * total)
            passed += shares[++leaf];
        distribution->bins[i] = (uint16_t)bin_of_leaf(leaf);
        distribution->counts[distribution->bins[i]]++;
    }
}

static float ratio_of(const RegionTally *tally, RegionSum sum, RegionSum whole) {
    return fmaxf(tally_value(&tally->sums[sum]), 0) / (tally_value(&tally->sums[whole]) + 1e-6F);
}

/* Until it has had a fair chance to find light, a region is taken to be as bright as the picture.
 */
static void fit_roulette(const RegionTally *tally, float level, float rarity, Region *region) {
    float bounces = tally_value(&tally->sums[SUM_BOUNCES]), doubted = 2 * rarity + 8,
          indirect =
              (bounces * ratio_of(tally, SUM_FOUND, SUM_CARRIED) + doubted) / (bounces + doubted),
          direct = ratio_of(tally, SUM_ARRIVED, SUM_CARRIED),
          unblocked = ratio_of(tally, SUM_ARRIVED, SUM_OFFERED) + 4 / (bounces + 1);
    region->worth = fmaxf(indirect / FAINT_PATH, LEAST_WORTH);
    region->shadow_worth = sqrtf(unblocked) / (FAINT_SHADOW_RAY * level);
    region->dimness = fminf(fmaxf(sqrtf(2 / (direct + indirect + 1e-6F)), 0.5F), 8);
}

void fit_region(const RegionTally *tally, float level, float rarity, Region *region,
                Distribution *distribution) {
    fit_roulette(tally, level, rarity, region);
    region->share = 0;
    if (!(tally_value(&tally->sums[SUM_BOUNCES]) > 0)) return;
    Quadtree tree;
    fill_quadtree(&tree, tally);
    share_out(&tree);
    blur(&tree.share[FIRST_LEAF]);
    float excess = keep_excess(&tree);
    tabulate(&tree.share[FIRST_LEAF], excess, distribution);
    region->share = fminf(fmaxf(excess - 0.1F, 0), MOST_GUIDED);
}
