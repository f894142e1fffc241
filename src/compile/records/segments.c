/* The records of curves: one for each segment, and one for the whole. */
#include "compile/records/entering.h"
#include "math/angle.h"
#include "scene/shapes/balls.h"

/* From the joint of its number to the next, in the geometry's space. */
typedef struct {
    RtVec3 start, end, axis;
    double length, radii[2];
} Segment;

typedef struct {
    Entering *entering;
    const Curve *curve;
    size_t count;
    double scale; /* of radii */
    double length, twist, slack;
    size_t cut[2]; /* the segments that each flat end cuts */
} Laying;

static Segment segment_at(const Laying *laying, size_t number) {
    const CurveJoint *joint = &laying->curve->joints[number];
    RtVec3 start = place_point(laying->entering, joint[0].center),
           end = place_point(laying->entering, joint[1].center), step = rt_sub(end, start);
    double length = sqrt(rt_dot(step, step));
    return (Segment){start,
                     end,
                     length > 0 ? rt_scale(step, 1 / length) : rt_vec3(0, 1, 0),
                     length,
                     {joint[0].radius * laying->scale, joint[1].radius * laying->scale}};
}

static double greater_radius(const Segment *segment) {
    return segment->radii[segment->radii[1] > segment->radii[0]];
}

/* Across the first segment. It turns with the curve, and so does the texture. */
static RtVec3 first_side(const Laying *laying) {
    const CurveJoint *joints = laying->curve->joints;
    RtVec3 step = rt_sub(joints[1].center, joints[0].center);
    RtVec3 side = rt_equal(step, rt_splat(0)) ? rt_vec3(1, 0, 0) : transform_alignment(step).x;
    return rt_unit(transform_direction(&laying->entering->placement->transform, side));
}

/* A vector across one segment as it goes on across the next, without twisting: its mirror image in
 * the plane that halves their joint. */
static RtVec3 carried(RtVec3 side, RtVec3 in, RtVec3 out) {
    RtVec3 sum = rt_add(in, out);
    double squared = rt_dot(sum, sum);
    return squared > 1e-18 ? rt_sub(side, rt_scale(sum, 2 * rt_dot(side, sum) / squared)) : side;
}

/* In turns: what a ring's texture needs, for its ends to meet. */
static double twist_of_ring(const Laying *laying) {
    RtVec3 first = first_side(laying), side = first, axis = segment_at(laying, 0).axis;
    for (size_t i = 1; i <= laying->count; i++) {
        RtVec3 next = segment_at(laying, i % laying->count).axis;
        side = carried(side, axis, next);
        axis = next;
    }
    return atan2(rt_dot(rt_cross(side, first), axis), rt_dot(side, first)) / (2 * M_PI);
}

static FlatEnd flat_end(const Laying *laying, bool is_last) {
    Segment outermost = segment_at(laying, is_last ? laying->count - 1 : 0);
    FlatEnd end;
    write_floats(end.center, is_last ? outermost.end : outermost.start);
    write_floats(end.normal, rt_scale(outermost.axis, is_last ? 1 : -1));
    return end;
}

/* Its size is that of its cones and one ball, wherever they overlap. */
static bool add_whole(Laying *laying) {
    Geometry *geometry = laying->entering->builder->geometry;
    double area = 0, volume = 0, longest = 0, widest = 0;
    for (size_t i = 0; i < laying->count; i++) {
        Segment segment = segment_at(laying, i);
        double radius = (segment.radii[0] + segment.radii[1]) / 2;
        laying->length += segment.length;
        area += 2 * M_PI * radius * segment.length;
        volume += M_PI * radius * radius * segment.length;
        longest = fmax(longest, segment.length);
        widest = fmax(widest, greater_radius(&segment));
    }
    laying->slack = 0x1p-20 * (longest + widest);
    FlatCurve flat = {.first = (uint32_t)geometry->records[KIND_SEGMENT].count,
                      .count = (uint32_t)laying->count,
                      .area = (float)fmin(area + 4 * M_PI * widest * widest, 1e38),
                      .volume = (float)fmin(volume + 4 * M_PI / 3 * widest * widest * widest, 1e38),
                      .is_ring = laying->curve->is_ring};
    if (flat.is_ring) laying->twist = twist_of_ring(laying);
    for (int end = 0; laying->curve->has_flat_ends && end < 2; end++) {
        laying->cut[end] = curve_cut_by_end(laying->curve, end);
        flat.ends[end] = flat_end(laying, end);
    }
    return list_add(&geometry->curves, &flat, sizeof flat, laying->entering->builder->error);
}

static uint32_t cuts_of(const Laying *laying, size_t number) {
    return (number < laying->cut[0] ? SEGMENT_CUT : 0) |
           (laying->count - number <= laying->cut[1] ? SEGMENT_CUT << 1 : 0);
}

static uint32_t flags_of(const Laying *laying, size_t number) {
    uint32_t cuts = cuts_of(laying, number);
    bool shares_start = number ? cuts_of(laying, number - 1) == cuts : laying->curve->is_ring;
    return cuts | (number == 0 ? SEGMENT_OUTERMOST : 0) |
           (number + 1 == laying->count ? SEGMENT_OUTERMOST << 1 : 0) |
           (shares_start ? SEGMENT_SHARES_START : 0);
}

static double taper_of(const Segment *segment) {
    return (segment->radii[0] - segment->radii[1]) / segment->length;
}

/* A gentle joint between stout segments stands for a smooth bend. A segment that is long for its
 * width is a straight rod, or a hair too thin to show facets. */
static bool blends(const Segment pair[2]) {
    const double most_turn = radians(20), most_radii = 16, most_taper = 0.95;
    for (const Segment *segment = pair; segment < pair + 2; segment++)
        if (segment->length > most_radii * greater_radius(segment) ||
            !(fabs(taper_of(segment)) < most_taper))
            return false;
    double turn = rt_length(rt_sub(pair[0].axis, pair[1].axis)) +
                  fabs(taper_of(&pair[0]) - taper_of(&pair[1]));
    return turn > 0 && turn < most_turn;
}

/* A neighbour that turns by under a right angle reaches no further in than its radius. */
static float margin_of(const Segment around[3]) {
    double margin = greater_radius(&around[1]);
    for (int i = 0; i < 3; i += 2) {
        if (rt_dot(around[i].axis, around[1].axis) < 0) return INFINITY;
        margin = fmax(margin, greater_radius(&around[i]));
    }
    return (float)(margin * 1.01);
}

/* Short segments share a light, until they are together longer than they are wide. */
typedef struct {
    uint32_t light;
    double left;
} LightRun;

static FlatSegment *add_record(const Entering *entering, const Segment *segment, LightRun *run) {
    Extent extent = extent_union(extent_around(segment->start, rt_splat(segment->radii[0])),
                                 extent_around(segment->end, rt_splat(segment->radii[1])));
    if (!check_extent(entering, extent)) return NULL;
    ShapeHeader header = entering->header;
    if (run->left > 0) header.light = UNSAMPLED;
    FlatSegment *record =
        builder_add(entering->builder, KIND_SEGMENT, header, box_of_extent(extent));
    if (!record) return NULL;
    if (run->left <= 0) *run = (LightRun){record->header.light, 4 * greater_radius(segment)};
    record->header.light = run->light;
    run->left -= segment->length;
    return record;
}

/* `around` has the segment between its neighbours, and `passed` is the length before it. */
static void write_segment(const Laying *laying, size_t number, const Segment around[3], RtVec3 side,
                          double passed, FlatSegment *record) {
    const Segment *segment = &around[1];
    double whole = laying->length > 0 ? laying->length : 1;
    if (laying->twist != 0) {
        Transform turn = transform_rotation(segment->axis, 360 * laying->twist * passed / whole);
        side = transform_direction(&turn, side);
    }
    record->header.face = laying->curve->joints[number].tint;
    record->end_tint = laying->curve->joints[number + 1].tint;
    write_floats(record->start, segment->start);
    write_floats(record->axis, segment->axis);
    write_floats(record->side, side);
    record->length = (float)segment->length;
    record->start_radius = (float)segment->radii[0];
    record->end_radius = (float)segment->radii[1];
    record->slack = (float)laying->slack;
    record->curve = (uint32_t)laying->entering->builder->geometry->curves.count - 1;
    record->flags = flags_of(laying, number) | (blends(around) ? SEGMENT_BLENDS : 0) |
                    (blends(around + 1) ? SEGMENT_BLENDS << 1 : 0);
    record->twist = (float)(laying->twist * segment->length / whole);
    record->along[0] = (float)(passed / whole);
    record->along[1] = (float)(segment->length / whole);
    record->margin = cuts_of(laying, number) ? -INFINITY : margin_of(around);
}

bool add_curve(Entering *entering, const Curve *curve) {
    Geometry *geometry = entering->builder->geometry;
    Laying laying = {.entering = entering,
                     .curve = curve,
                     .count = curve->compound.base.primitives,
                     .scale = rt_length(entering->placement->transform.x) * geometry->space.scale};
    if (!add_whole(&laying)) return false;
    builder_note_curves(entering->builder, entering->header.material);
    size_t last = laying.count - 1;
    Segment around[3] = {segment_at(&laying, curve->is_ring ? last : 0), segment_at(&laying, 0)};
    RtVec3 side = first_side(&laying);
    LightRun run = {0};
    double passed = 0;
    for (size_t i = 0; i <= last; i++) {
        around[2] = segment_at(&laying, i < last ? i + 1 : curve->is_ring ? 0 : last);
        FlatSegment *record = add_record(entering, &around[1], &run);
        if (!record) return false;
        write_segment(&laying, i, around, side, passed, record);
        side = carried(side, around[1].axis, around[2].axis);
        passed += around[1].length;
        around[0] = around[1];
        around[1] = around[2];
    }
    return true;
}
