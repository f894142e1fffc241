#include "image/tonemap.h"

/* Unlike fmin and fmax, these are no calls. */
static double smaller(double a, double b) { return a < b ? a : b; }
static double larger(double a, double b) { return a > b ? a : b; }

/* Khronos's PBR Neutral. It takes off the 4% that every dielectric reflects, so under white light a
 * surface shows its base colour exactly. Only highlights are compressed, and fade toward white. */
static RtVec3 neutral(RtVec3 light) {
    const double gloss = 0.04, knee = 0.8 - gloss, fading = 0.15;
    double least = smaller(light.x, smaller(light.y, light.z));
    light =
        rt_sub(light, rt_splat(least < 2 * gloss ? least - least * least / (4 * gloss) : gloss));
    double peak = larger(light.x, larger(light.y, light.z));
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

#define MIDDLE_GREY 0.18
#define AGX_BLACK (MIDDLE_GREY * 0x1p-10)
#define AGX_WHITE (MIDDLE_GREY * 0x1p6 * M_SQRT2)

/* An S over the stops from black to white, which gives a value for a 2.2 gamma. */
static double agx_curve(const void *unused, double light) {
    (void)unused;
    const double range = log2(AGX_WHITE / AGX_BLACK), below = log2(MIDDLE_GREY / AGX_BLACK) / range;
    double x = log2(light / MIDDLE_GREY) / range;
    return x < 0 ? 0.5 - shoulder(-x, below, 3) : 0.5 + shoulder(x, 1 - below, 3.25);
}

static inline double agx_channel(const Curve *curve, double light) {
    return light <= AGX_BLACK ? 0 : light >= AGX_WHITE ? 1 : curve_at(curve, light);
}

static RtVec3 times(const RtVec3 rows[3], RtVec3 v) {
    return rt_vec3(rt_dot(rows[0], v), rt_dot(rows[1], v), rt_dot(rows[2], v));
}

/* Troy Sobotka's AgX. The channels are mixed a little before the curve, so that even a pure colour
 * turns white as it gets brighter, as on photographic film. */
static RtVec3 agx(const Curve *curve, RtVec3 light) {
    static const RtVec3 INSET[] = {{0.842479, 0.078434, 0.079224},
                                   {0.042328, 0.878469, 0.079166},
                                   {0.042376, 0.078434, 0.879143}};
    static const RtVec3 OUTSET[] = {{1.196879, -0.098021, -0.099030},
                                    {-0.052897, 1.151903, -0.098961},
                                    {-0.052972, -0.098043, 1.151074}};
    RtVec3 mixed = times(INSET, light);
    return times(OUTSET, rt_vec3(agx_channel(curve, mixed.x), agx_channel(curve, mixed.y),
                                 agx_channel(curve, mixed.z)));
}

void tonemap_prepare(Tonemap *tonemap, RtTonemap kind) {
    tonemap->kind = kind;
    tonemap->gamma = kind == RT_TONEMAP_AGX ? 2.2 : 1;
    if (kind == RT_TONEMAP_AGX) curve_tabulate(&tonemap->curve, agx_curve, NULL);
}

void tonemap_apply(const Tonemap *tonemap, RtVec3 *lights, size_t count) {
    if (tonemap->kind == RT_TONEMAP_NONE) return;
    for (RtVec3 *light = lights; light < lights + count; light++)
        *light = tonemap->kind == RT_TONEMAP_AGX ? agx(&tonemap->curve, *light) : neutral(*light);
}
