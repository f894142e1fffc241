#include "compile/loose.h"
#include "compile/transform_stack.h"
#include "math/floats.h"
#include <stdlib.h>

/* A shape is loose if its box has this share of the area of the box around the ordinary ones. */
#define LOOSE_SHARE 0.25F

/* Besides the planes, which are all loose: no BVH can keep a ray from an endless one. */
enum { MAX_LOOSE = 16 };

/* From the corner a to another. */
static RtVec3 side_to(const FlatPair *pair, int corner) {
    return rt_sub(read_floats(pair->corners[corner]), read_floats(pair->corners[0]));
}

bool is_parallelogram(const FlatPair *pair) {
    RtVec3 a = read_floats(pair->corners[0]), b = read_floats(pair->corners[1]);
    RtVec3 c = read_floats(pair->corners[2]), d = read_floats(pair->corners[3]);
    RtVec3 miss = rt_abs(rt_sub(rt_add(a, c), rt_add(b, d)));
    RtVec3 size = rt_add(rt_abs(rt_sub(b, a)), rt_abs(rt_sub(d, a)));
    return rt_largest(rt_sub(miss, rt_scale(size, 0x1p-22))) <= 0;
}

/* The quick test of a quad is not exact enough for one that is far from square-cornered. */
static bool can_be_loose(const Geometry *geometry, Ref shape) {
    if (ref_kind(shape) == KIND_CSG) {
        const FlatInstance *instance = instance_at(&geometry->flat, ref_index(shape));
        return !stack_moves(geometry->flat.transforms + instance->first_transform,
                            instance->transform_count);
    }
    if (ref_kind(shape) != KIND_PAIR)
        return ref_kind(shape) == KIND_SPHERE || ref_kind(shape) == KIND_SOLID ||
               ref_kind(shape) == KIND_SDF;
    const FlatPair *pair = shape_record(&geometry->flat, shape);
    RtVec3 u = rt_unit(side_to(pair, 1)), v = rt_unit(side_to(pair, 3));
    return is_parallelogram(pair) && rt_length(rt_cross(u, v)) > 0.5;
}

static bool is_plane(const Geometry *geometry, Ref shape) {
    return ref_kind(shape) == KIND_SOLID &&
           ((const FlatSolid *)shape_record(&geometry->flat, shape))->form == SOLID_PLANE;
}

static Loose describe(const Geometry *geometry, Ref shape) {
    Loose loose = {.shape = shape, .is_plane = is_plane(geometry, shape)};
    const FlatSolid *solid = shape_record(&geometry->flat, shape);
    if (ref_kind(shape) == KIND_SOLID && solid->form == SOLID_BALL)
        loose.is_round = transform_is_even((Transform[]){transform_of(&solid->affine)});
    if (ref_kind(shape) != KIND_PAIR) return loose;
    const FlatPair *pair = shape_record(&geometry->flat, shape);
    RtVec3 u = side_to(pair, 1), v = side_to(pair, 3);
    RtVec3 across = rt_cross(u, v), normal = rt_unit(across);
    const RtVec3 duals[] = {rt_cross(v, normal), rt_cross(normal, u)};
    write_floats(loose.normal, normal);
    for (int i = 0; i < 2; i++) {
        RtVec3 dual = rt_scale(duals[i], 1 / rt_length(across));
        write_floats(loose.across[i], dual);
        loose.slack[i] = (float)(0x1p-20 * rt_length(dual));
    }
    return loose;
}

/* The items with the largest boxes, from large to small, and a box around all the others. */
typedef struct {
    uint32_t at[MAX_LOOSE + 1], count;
    float area[MAX_LOOSE + 1];
    Box rest;
} Largest;

static Largest find_largest(const Geometry *geometry, const BvhItem *items, uint32_t count) {
    Largest largest = {.rest = box_empty()};
    float rest_area = 0; /* as of a little earlier, which is enough to turn most items away */
    for (uint32_t i = 0; i < count; i++) {
        Box box = item_box(&items[i]);
        float area = box_area(box);
        if (i % 256 == 255 && largest.count < i) rest_area = box_area(largest.rest);
        uint32_t place = largest.count;
        if ((place == MAX_LOOSE && area <= largest.area[place - 1]) ||
            area < LOOSE_SHARE * rest_area || !can_be_loose(geometry, items[i].shape)) {
            largest.rest = box_union(largest.rest, box);
            continue;
        }
        for (; place > 0 && largest.area[place - 1] < area; place--) {
            largest.area[place] = largest.area[place - 1];
            largest.at[place] = largest.at[place - 1];
        }
        largest.area[place] = area;
        largest.at[place] = i;
        if (largest.count < MAX_LOOSE)
            largest.count++;
        else
            largest.rest = box_union(largest.rest, item_box(&items[largest.at[MAX_LOOSE]]));
    }
    return largest;
}

static int by_number(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

static Largest find_large(const Geometry *geometry, const BvhItem *items, uint32_t count) {
    Largest largest = find_largest(geometry, items, count);
    while (largest.count > 0 && largest.count < count &&
           largest.area[largest.count - 1] < LOOSE_SHARE * box_area(largest.rest))
        largest.count--;
    return largest;
}

/* A BVH that is one instance is far quicker to search, which pays for a few more loose shapes. */
static void take_props(const Geometry *geometry, const BvhItem *items, uint32_t count,
                       Largest *large) {
    enum { MOST_PROPS = 4 };
    if (count > MAX_LOOSE + 1 || count > large->count + MOST_PROPS + 1) return;
    Largest all = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (ref_kind(items[i].shape) == KIND_INSTANCE) continue;
        if (!can_be_loose(geometry, items[i].shape)) return;
        all.at[all.count++] = i;
    }
    if (all.count + 1 == count) *large = all;
}

static void move_to_end(BvhItem *items, uint32_t at, uint32_t *count) {
    BvhItem item = items[at];
    items[at] = items[--*count];
    items[*count] = item;
}

/* The loose items are those from `rest` on. */
static Box box_of_blockers(const Geometry *geometry, const BvhItem *items, uint32_t rest,
                           uint32_t count) {
    Box box = box_empty();
    for (uint32_t i = 0; i < count; i++) {
        const ShapeHeader *header = i < rest ? NULL : shape_record(&geometry->flat, items[i].shape);
        if (header && material_at(&geometry->flat, header->material)->traits &
                          (TRAIT_CATCHER | UNSEEN_TRAITS[SIGHT_MATTE]))
            continue;
        if (is_plane(geometry, items[i].shape)) return (Box){box_empty().high, box_empty().low};
        box = box_union(box, item_box(&items[i]));
    }
    return box;
}

bool loose_choose(Geometry *geometry, BvhItem *items, uint32_t count, RtError *error) {
    uint32_t rest = count;
    for (uint32_t i = geometry->records[KIND_SOLID].count ? count : 0; i-- > 0;)
        if (is_plane(geometry, items[i].shape)) move_to_end(items, i, &rest);
    Largest largest = find_large(geometry, items, rest);
    take_props(geometry, items, rest, &largest);
    /* From the last to the first, so that no move disturbs one that is yet to come. */
    qsort(largest.at, largest.count, sizeof *largest.at, by_number);
    for (uint32_t i = largest.count; i-- > 0;) move_to_end(items, largest.at[i], &rest);

    Loose *loose = list_extend(&geometry->loose, count - rest, sizeof *loose, error);
    if (!loose) return false;
    for (uint32_t i = rest; i < count; i++) loose[i - rest] = describe(geometry, items[i].shape);
    if (geometry->needs.traits & TRAIT_CATCHER)
        geometry->blockers = box_of_blockers(geometry, items, rest, count);
    geometry->flat.loose = loose;
    geometry->flat.loose_count = count - rest;
    return true;
}
