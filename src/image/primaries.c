#include "image/primaries.h"
#include "rtlua/vec3.h"

typedef struct {
    RtVec3 x, y, z; /* columns */
} Matrix;

static const Primaries REC709 = {{0.64F, 0.33F}, {0.3F, 0.6F}, {0.15F, 0.06F}, {0.3127F, 0.329F}};

/* Bradford's, from XYZ to the responses that are scaled to turn one white into another. */
static const Matrix CONES = {
    {0.8951, -0.7502, 0.0389}, {0.2664, 1.7135, -0.0685}, {-0.1614, 0.0367, 1.0296}};

static RtVec3 times(Matrix m, RtVec3 v) {
    return rt_add(rt_add(rt_scale(m.x, v.x), rt_scale(m.y, v.y)), rt_scale(m.z, v.z));
}

/* Undoes times(), by Cramer's rule. */
static RtVec3 solve(Matrix m, RtVec3 v) {
    RtVec3 yz = rt_cross(m.y, m.z), zx = rt_cross(m.z, m.x), xy = rt_cross(m.x, m.y);
    return rt_scale(rt_vec3(rt_dot(v, yz), rt_dot(v, zx), rt_dot(v, xy)), 1 / rt_dot(m.x, yz));
}

static RtVec3 cones_of(const float xy[2]) {
    return times(CONES, rt_vec3((double)xy[0], (double)xy[1], 1 - (double)xy[0] - (double)xy[1]));
}

/* From RGB to the cones' responses, as shares of their responses to white. */
static Matrix to_shares(const Primaries *primaries) {
    RtVec3 gain = rt_div(rt_splat(1), cones_of(primaries->white));
    Matrix m = {rt_mul(cones_of(primaries->red), gain), rt_mul(cones_of(primaries->green), gain),
                rt_mul(cones_of(primaries->blue), gain)};
    RtVec3 weights = solve(m, rt_splat(1));
    return (Matrix){rt_scale(m.x, weights.x), rt_scale(m.y, weights.y), rt_scale(m.z, weights.z)};
}

void convert_primaries(RtImage *image, const Primaries *from) {
    Matrix theirs = to_shares(from), ours = to_shares(&REC709);
    Matrix m = {solve(ours, theirs.x), solve(ours, theirs.y), solve(ours, theirs.z)};
    double change = rt_length(rt_sub(m.x, rt_vec3(1, 0, 0))) +
                    rt_length(rt_sub(m.y, rt_vec3(0, 1, 0))) +
                    rt_length(rt_sub(m.z, rt_vec3(0, 0, 1)));
    if (!isfinite(change) || change < 0.005) return; /* files round their primaries */
    for (RtPixel *p = image->pixels; p < image->pixels + image_area(image); p++) {
        if (p->r == p->g && p->g == p->b) continue;
        RtVec3 color = times(m, rt_vec3((double)p->r, (double)p->g, (double)p->b));
        *p = (RtPixel){(float)color.x, (float)color.y, (float)color.z, p->a};
    }
}
