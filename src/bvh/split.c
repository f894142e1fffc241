#include "bvh/split.h"

enum { BINS = 16 };

/* Of many items, a sample shows where to split them as well as all would. */
enum { SAMPLED_FROM = 128, LARGEST_SAMPLE = 256 };

/* Slices the span of the items' centres, on each axis. Centres are left doubled, which saves a
 * step. */
typedef struct {
    Float4 start, scale;
    int count;
} Binning;

/* For each axis: the box around the items in one bin, or in several, and their number. */
typedef struct {
    Box boxes[3];
    Float4 counts;
} Bins;

/* The bins below `bin` on `axis` go to the front. */
typedef struct {
    int axis, bin;
} Plane;

static Float4 center_of(const BvhItem *item) {
    Box box = item_box(item);
    return box.low + box.high;
}

static Binning binning_for(const BvhItem *items, uint32_t count) {
    Box centers = box_empty();
    for (uint32_t i = 0; i < count; i++)
        centers = box_union(centers, (Box){center_of(&items[i]), center_of(&items[i])});
    int bins = count > 4 * BINS ? BINS : BINS / 2;
    return (Binning){centers.low, ((float)bins - 0.01F) / (centers.high - centers.low + 1e-30F),
                     bins};
}

static Float4 place_of(const Binning *binning, const BvhItem *item) {
    return (center_of(item) - binning->start) * binning->scale;
}

static Bins bins_empty(void) { return (Bins){{box_empty(), box_empty(), box_empty()}, {0}}; }

static void bins_add(Bins *sum, const Bins *more) {
    for (int axis = 0; axis < 3; axis++)
        sum->boxes[axis] = box_union(sum->boxes[axis], more->boxes[axis]);
    sum->counts += more->counts;
}

/* For all three axes at once. A leaf is tested whole, so items cost by the leaves that they fill.
 * It is NaN, which is never the least, where there are no items. */
static Float4 cost_of(const Bins *bins, float leaves_an_item) {
    Float4 a = bins->boxes[0].high - bins->boxes[0].low,
           b = bins->boxes[1].high - bins->boxes[1].low,
           c = bins->boxes[2].high - bins->boxes[2].low;
    Float4 x = {a[0], b[0], c[0], 0}, y = {a[1], b[1], c[1], 0}, z = {a[2], b[2], c[2], 0};
    Int4 leaves = __builtin_convertvector(bins->counts * leaves_an_item + 0.99F, Int4);
    return (x * (y + z) + y * z) * __builtin_convertvector(leaves, Float4);
}

static void fill_bins(Bins bins[BINS], const Binning *binning, const BvhItem *items,
                      uint32_t count) {
    for (int bin = 0; bin < binning->count; bin++) bins[bin] = bins_empty();
    for (uint32_t i = 0; i < count; i++) {
        Int4 at = __builtin_convertvector(place_of(binning, &items[i]), Int4);
        for (int axis = 0; axis < 3; axis++) {
            bins[at[axis]].boxes[axis] = box_union(bins[at[axis]].boxes[axis], item_box(&items[i]));
            bins[at[axis]].counts[axis]++;
        }
    }
}

/* Its bin is 0 if no plane parts the items' centres. */
static Plane best_plane(const Binning *binning, const BvhItem *items, uint32_t count,
                        float leaves_an_item) {
    Bins bins[BINS], sum = bins_empty();
    fill_bins(bins, binning, items, count);
    Float4 above[BINS], least = {INFINITY, INFINITY, INFINITY, INFINITY};
    for (int bin = binning->count - 1; bin > 0; bin--) {
        bins_add(&sum, &bins[bin]);
        above[bin] = cost_of(&sum, leaves_an_item);
    }
    Int4 best = {0};
    sum = bins_empty();
    for (int bin = 1; bin < binning->count; bin++) {
        bins_add(&sum, &bins[bin - 1]);
        Float4 cost = cost_of(&sum, leaves_an_item) + above[bin];
        best ^= (best ^ bin) & (cost < least);
        least = float4_min(cost, least);
    }
    int axis = least[1] < least[0];
    if (least[2] < least[axis]) axis = 2;
    return (Plane){axis, best[axis]};
}

/* One from each of equal runs, at an uneven place, so as not to fall in step with a grid. */
static void take_sample(BvhItem *sample, uint32_t size, const BvhItem *items, uint32_t count) {
    uint32_t run = count / size;
    for (uint32_t i = 0; i < size; i++)
        sample[i] = items[i * run + (uint32_t)((uint64_t)(i * 0x9E3779B9U) * run >> 32)];
}

/* Swaps every item, because a branch on its side would be mispredicted half the time. */
static uint32_t partition(BvhItem *items, uint32_t count, const Binning *binning, Plane plane) {
    float start = binning->start[plane.axis], scale = binning->scale[plane.axis],
          limit = (float)plane.bin;
    Box *front = &items->box;
    for (Box *box = front, *end = front + count; box < end; box++) {
        bool goes = (box->low[plane.axis] + box->high[plane.axis] - start) * scale < limit;
        Float4 low = box->low, high = box->high;
        box->low = front->low;
        box->high = front->high;
        front->low = low;
        front->high = high;
        front += goes;
    }
    return (uint32_t)(front - &items->box);
}

uint32_t split_items(BvhItem *items, uint32_t count, uint32_t leaf_size) {
    Binning binning;
    Plane plane = {0};
    if (count >= SAMPLED_FROM) {
        BvhItem sample[LARGEST_SAMPLE];
        uint32_t size =
            count / 4 < LARGEST_SAMPLE ? count / 4 : count / (count / LARGEST_SAMPLE + 1);
        take_sample(sample, size, items, count);
        binning = binning_for(sample, size);
        plane = best_plane(&binning, sample, size, 1);
    }
    if (plane.bin == 0) {
        binning = binning_for(items, count);
        plane = best_plane(&binning, items, count, 1 / (float)leaf_size);
    }
    return plane.bin ? partition(items, count, &binning, plane) : count / 2;
}
