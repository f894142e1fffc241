#include "scene/meshing/profile.h"
#include "math/angle.h"
#include "math/spline.h"
#include <stdlib.h>

enum { CORNER_DEGREES = 20 };

static RtVec3 beyond(RtVec3 end, RtVec3 inner) {
    return end.x == 0 ? rt_vec3(-inner.x, inner.y, 0) : rt_lerp(inner, end, 2);
}

void profile_neighbours(const List *knots, size_t number, RtVec3 *before, RtVec3 *after) {
    const Knot *all = knots->items;
    size_t last = knots->count - 1;
    bool is_loop = rt_equal(all[0].at, all[last].at) && all[0].at.x > 0;
    *before = number > 0 ? all[number - 1].at
              : is_loop  ? all[last - 1].at
                         : beyond(all[0].at, all[1].at);
    *after = number < last ? all[number + 1].at
             : is_loop     ? all[1].at
                           : beyond(all[last].at, all[last - 1].at);
}

/* A distance that is only a rounding, as in the sine of pi. */
static bool find_hair(const RtLathe *lathe, double *hair, RtError *error) {
    const double *profile = lathe->profile;
    *hair = 0;
    for (size_t i = 0; i < 2 * lathe->count; i++) {
        if (!isfinite(profile[i])) return FAIL(error, "'profile' must be finite");
        *hair = fmax(*hair, 1e-9 * fabs(i % 2 ? profile[i] - profile[1] : profile[i]));
    }
    return true;
}

static bool read_knots(const RtLathe *lathe, List *knots, RtError *error) {
    double hair = 0;
    if (!find_hair(lathe, &hair, error)) return false;
    for (const double *pair = lathe->profile; pair < lathe->profile + 2 * lathe->count; pair += 2) {
        if (pair[0] < -hair)
            return FAIL(error, "'profile' has the radius %g: none may be negative", pair[0]);
        Knot knot = {{pair[0] > hair ? pair[0] : 0, pair[1], 0}, false}, *all = knots->items;
        if (all && rt_length(rt_sub(knot.at, all[0].at)) <= hair) knot.at = all[0].at;
        if (all && rt_length(rt_sub(knot.at, all[knots->count - 1].at)) <= hair)
            all[knots->count - 1].is_corner = true;
        else if (!list_add(knots, &knot, sizeof knot, error))
            return false;
    }
    return true;
}

/* By the sign of the volume that it sweeps. A flat one faces up. */
static void turn_outward(const List *knots) {
    Knot *all = knots->items, *last = all + knots->count - 1;
    double volume = 0;
    for (const Knot *knot = all; knot < last; knot++) {
        RtVec3 a = knot[0].at, b = knot[1].at;
        volume += (a.x * a.x + a.x * b.x + b.x * b.x) * (b.y - a.y);
    }
    if (volume > 0 || (volume == 0 && last->at.x < all->at.x)) return;
    for (; all < last; all++, last--) {
        Knot first = *all;
        *all = *last;
        *last = first;
    }
}

static void mark_corners(const List *knots, bool smooth) {
    Knot *all = knots->items, *last = all + knots->count - 1;
    if (rt_equal(all->at, last->at)) all->is_corner = last->is_corner |= all->is_corner;
    for (size_t i = 0; i < knots->count; i++) {
        RtVec3 before, after;
        profile_neighbours(knots, i, &before, &after);
        double bend = angle_between(rt_sub(all[i].at, before), rt_sub(after, all[i].at));
        all[i].is_corner |= bend > radians(smooth ? 179 : CORNER_DEGREES);
    }
}

/* A knot's Bezier control point on the side of its neighbour `toward`. */
static RtVec3 control_of(const List *knots, size_t number, size_t toward) {
    const Knot *all = knots->items;
    RtVec3 before, after, at = all[number].at;
    if (all[number].is_corner) return rt_lerp(at, all[toward].at, 1.0 / 3);
    profile_neighbours(knots, number, &before, &after);
    return rt_add(at, spline_handle(toward > number ? before : after, at, all[toward].at));
}

/* All but its first knot. Its pieces bend about as much as those around the axis. */
static bool add_span(const List *knots, size_t number, int steps, List *spline, RtError *error) {
    const Knot *from = (const Knot *)knots->items + number, *to = from + 1;
    RtVec3 controls[] = {from->at, control_of(knots, number, number + 1),
                         control_of(knots, number + 1, number), to->at};
    int pieces = (int)ceil(bezier_turn(controls) * fmin(fmax(steps, 32), 256) / (2 * M_PI));
    for (int i = 1; i < pieces; i++) {
        Knot knot = {bezier_at(controls, (double)i / pieces), false};
        if (knot.at.x > 0 && !list_add(spline, &knot, sizeof knot, error)) return false;
    }
    return list_add(spline, to, sizeof *to, error);
}

static bool run_spline(List *knots, int steps, RtError *error) {
    List spline = {0};
    bool ok = list_add(&spline, knots->items, sizeof(Knot), error);
    for (size_t i = 0; ok && i + 1 < knots->count; i++)
        ok = add_span(knots, i, steps, &spline, error);
    free(knots->items);
    *knots = spline;
    return ok;
}

bool profile_trace(const RtLathe *lathe, List *knots, RtError *error) {
    if (lathe->count < 2)
        return FAIL(error, "'profile' must have 2 or more points, not %zu", lathe->count);
    if (!read_knots(lathe, knots, error)) return false;
    if (knots->count < 2) return true;
    turn_outward(knots);
    mark_corners(knots, lathe->smooth);
    return !lathe->smooth || run_spline(knots, lathe->steps, error);
}
