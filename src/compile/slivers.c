#include "compile/slivers.h"
#include "base/parallel.h"
#include "base/table.h"
#include "compile/sliver_hull.h"
#include <stdlib.h>

/* A sliver's box has so many times the area that ever smaller pieces would come down to. */
#define LEAST_SLENDERNESS 8.0F

/* The pieces that a sliver gets for each unit of its slenderness. It gets no more than its crowd's
 * overlap, which is how many of those boxes a ray through there meets. */
#define PIECES_BY_SLENDERNESS 0.5F

/* Pieces make the BVH deeper. That pays only in a crowd with this overlap, or in one whose boxes
 * add up to this share of the area of the box around all the items. */
#define LEAST_OVERLAP 16.0F
#define LEAST_SHARE 0.25F

/* A geometry gets up to SPARE_PIECES, and half as many more as it has items. */
enum { MOST_PIECES = 128, SPARE_PIECES = 1 << 20, ITEMS_A_JOB = 8192 };

/* The slivers of about one size in one place. */
typedef struct {
    Box box;
    float area; /* the sum over their own boxes */
} Crowd;

typedef struct {
    uint32_t item, crowd;
    float pieces;
} Sliver;

typedef struct {
    const FlatGeometry *geometry;
    const BvhItem *items;
    size_t count;
    uint8_t *pieces; /* for each item, by its slenderness; 0 unless it is a sliver */
    List slivers, crowds;
    Table places; /* for a size and place, 1 more than the number of its crowd */
    RtError *error;
} Census;

static bool judge_some(void *context, size_t job, int worker) {
    (void)worker;
    const Census *census = context;
    for (size_t i = job * ITEMS_A_JOB; i < (job + 1) * ITEMS_A_JOB && i < census->count; i++) {
        const BvhItem *item = &census->items[i];
        uint32_t kind = ref_kind(item->shape);
        if (kind != KIND_PAIR && kind != KIND_SOLID && kind != KIND_SEGMENT) continue;
        float area = box_area(item_box(item)), least = least_area(census->geometry, item->shape);
        if (least > 0 && area > LEAST_SLENDERNESS * least)
            census->pieces[i] = (uint8_t)fminf(PIECES_BY_SLENDERNESS * area / least, MOST_PIECES);
    }
    return true;
}

/* A cell that is from 4 to 16 times as wide as the box. Cells are centred on the origin, as many
 * geometries are. */
static Digest place_of(Box box) {
    int size = (ilogbf(longest_side(box)) + 4) & ~1;
    Float4 cell = box_center(box) * ldexpf(1, -size) + 0.5F;
    const float key[] = {floorf(cell[0]), floorf(cell[1]), floorf(cell[2]), (float)size};
    return digest_bytes(0, key, sizeof key);
}

static bool add_sliver(Census *census, uint32_t item) {
    Box box = item_box(&census->items[item]);
    uint64_t *number = table_value(&census->places, place_of(box), census->error);
    if (!number) return false;
    if (!*number) {
        if (!list_add(&census->crowds, &(Crowd){box, 0}, sizeof(Crowd), census->error))
            return false;
        *number = census->crowds.count;
    }
    Crowd *crowd = (Crowd *)census->crowds.items + (*number - 1);
    *crowd = (Crowd){box_union(crowd->box, box), crowd->area + box_area(box)};
    Sliver sliver = {item, (uint32_t)(*number - 1), census->pieces[item]};
    return list_add(&census->slivers, &sliver, sizeof sliver, census->error);
}

static void share_out_pieces(const Census *census) {
    Sliver *slivers = census->slivers.items;
    double wanted = 0, spare = SPARE_PIECES + (double)census->count / 2;
    Box all = box_empty();
    for (size_t i = 0; census->slivers.count && i < census->count; i++)
        all = box_union(all, item_box(&census->items[i]));
    for (size_t i = 0; i < census->slivers.count; i++) {
        const Crowd *crowd = (const Crowd *)census->crowds.items + slivers[i].crowd;
        float overlap = crowd->area / box_area(crowd->box);
        bool pays = overlap >= LEAST_OVERLAP || crowd->area >= LEAST_SHARE * box_area(all);
        slivers[i].pieces = pays ? fminf(slivers[i].pieces, overlap) : 0;
        wanted += (double)slivers[i].pieces;
    }
    for (size_t i = 0; wanted > spare && i < census->slivers.count; i++)
        slivers[i].pieces *= (float)(spare / wanted);
}

static bool take_census(Census *census, int threads) {
    census->pieces = allocate(census->count, sizeof *census->pieces, census->error);
    if (!census->pieces) return false;
    parallel_for(threads, census->count / ITEMS_A_JOB + 1, judge_some, census);
    for (uint32_t i = 0; i < census->count; i++)
        if (census->pieces[i] && !add_sliver(census, i)) return false;
    share_out_pieces(census);
    return true;
}

/* The first piece takes the place of the whole. The cuts are at the multiples of a power of two, so
 * that those of neighbours line up, and the BVH can part them there. */
static bool cut(const FlatGeometry *geometry, List *items, Sliver sliver, RtError *error) {
    BvhItem whole = ((BvhItem *)items->items)[sliver.item];
    Box box = item_box(&whole);
    int axis = longest_axis_of(box);
    float step = ldexpf(1, ilogbf((float)M_SQRT2 * longest_side(box) / sliver.pieces));
    float first = floorf(box.low[axis] / step), last = ceilf(box.high[axis] / step);
    if (!(fabsf(first) < 0x1p20F)) return true; /* floats are too coarse there */
    SliverHull hull = hull_of(geometry, whole.shape);
    for (int i = 0, count = 0; i < (int)(last - first); i++) {
        float from = (first + (float)i) * step;
        Box slice = box_of_slice(&hull, box, axis, from, from + step);
        if (!(slice.low[axis] <= slice.high[axis])) continue;
        BvhItem *piece = count++ == 0 ? (BvhItem *)items->items + sliver.item
                                      : list_extend(items, 1, sizeof *piece, error);
        if (!piece) return false;
        piece->box = slice;
        piece->shape = whole.shape;
    }
    return true;
}

/* The new pieces have been added after the loose shapes, which begin at `first`. */
static void move_loose_to_end(List *items, size_t first, size_t loose_count) {
    BvhItem *all = items->items;
    size_t pieces = items->count - first - loose_count;
    for (size_t i = first + loose_count; i-- > first;) {
        BvhItem loose = all[i];
        all[i] = all[i + pieces];
        all[i + pieces] = loose;
    }
}

bool slivers_split(const FlatGeometry *geometry, List *items, int threads, RtError *error) {
    Census census = {geometry, items->items, items->count - geometry->loose_count, .error = error};
    bool ok = take_census(&census, threads);
    const Sliver *slivers = census.slivers.items;
    for (size_t i = 0; ok && i < census.slivers.count; i++)
        if (slivers[i].pieces >= 2) ok = cut(geometry, items, slivers[i], error);
    move_loose_to_end(items, census.count, geometry->loose_count);
    free(census.pieces);
    free(census.slivers.items);
    free(census.crowds.items);
    free(census.places.entries);
    return ok;
}
