#include "image/tonemap.h"

/* Khronos's PBR Neutral. It takes off the 4% that every dielectric reflects, so under white light a
 * surface shows its base colour exactly. Only highlights are compressed, and fade toward white. */
static RtVec3 neutral(RtVec3 light) {
    const double gloss = 0.04, knee = 0.8 - gloss, fading = 0.15;
    double least = -rt_largest(rt_scale(light, -1));
    light =
        rt_sub(light, rt_splat(least < 2 * gloss ? least - least * least / (4 * gloss) : gloss));
    double peak = rt_largest(light);
    if (peak < knee) return light;
    double shown = 1 - (1 - knee) * (1 - knee) / (peak + 1 - 2 * knee);
    return rt_lerp(rt_splat(shown), rt_scale(light, shown / peak),
                   1 / (1 + fading * (peak - shown)));
}

/* Half of an S: it leaves 0 at `slope`, and bends so as to reach 0.5 at `span`. */
static double shoulder(double x, double span, double power) {
    const double slope = 2;
    double bend = (pow(2 * slope * span, power) - 1) * pow(x / span, power);
    return slope * x / pow(1 + bend, 1 / power);
}

/* An S over the 16.5 stops from 10 below middle grey, which gives a value for a 2.2 gamma. */
static double agx_curve(double light) {
    const double range = 16.5, below = 10 / range;
    double x = fmin(fmax(log2(light / 0.18) / range, -below), 1 - below);
    return x < 0 ? 0.5 - shoulder(-x, below, 3) : 0.5 + shoulder(x, 1 - below, 3.25);
}

static RtVec3 times(const RtVec3 rows[3], RtVec3 v) {
    return rt_vec3(rt_dot(rows[0], v), rt_dot(rows[1], v), rt_dot(rows[2], v));
}

/* Troy Sobotka's AgX. The channels are mixed a little before the curve, so that even a pure colour
 * turns white as it gets brighter, as on photographic film. */
static RtVec3 agx(RtVec3 light) {
    static const RtVec3 INSET[] = {{0.842479, 0.078434, 0.079224},
                                   {0.042328, 0.878469, 0.079166},
                                   {0.042376, 0.078434, 0.879143}};
    static const RtVec3 OUTSET[] = {{1.196879, -0.098021, -0.099030},
                                    {-0.052897, 1.151903, -0.098961},
                                    {-0.052972, -0.098043, 1.151074}};
    RtVec3 mixed = times(INSET, light);
    RtVec3 shown =
        rt_max(times(OUTSET, rt_vec3(agx_curve(mixed.x), agx_curve(mixed.y), agx_curve(mixed.z))),
               rt_splat(0));
    return rt_vec3(pow(shown.x, 2.2), pow(shown.y, 2.2), pow(shown.z, 2.2));
}

RtVec3 tonemap(RtTonemap kind, RtVec3 light) {
    if (kind == RT_TONEMAP_NONE) return light;
    light = rt_min(rt_max(light, rt_splat(0)), rt_splat(1e30));
    return kind == RT_TONEMAP_AGX ? agx(light) : neutral(light);
}
