/* All that sets one pass apart from another, but for its value, which is in kernel/passes.h. */
#include "rtlua/passes.h"
#include <math.h>

/* The square undoes most of the screen's curve. */
static RtPixel on_screen(float r, float g, float b) { return (RtPixel){r * r, g * g, b * b, 1}; }

/* The nearest surface is white. */
static void show_closeness(RtPixel *pixels, size_t count) {
    float nearest = INFINITY;
    for (size_t i = 0; i < count; i++) nearest = fminf(nearest, pixels[i].r);
    for (RtPixel *p = pixels; p < pixels + count; p++) {
        float closeness = p->r > 0 && p->r < INFINITY ? nearest / p->r : 0;
        *p = on_screen(closeness, closeness, closeness);
    }
}

static void show_directions(RtPixel *pixels, size_t count) {
    for (RtPixel *p = pixels; p < pixels + count; p++)
        *p = on_screen((p->r + 1) / 2, (p->g + 1) / 2, (p->b + 1) / 2);
}

static float of_hue(double turn) { return (float)(0.6 + 0.35 * cos(turn)); }

static void show_ids(RtPixel *pixels, size_t count) {
    for (RtPixel *p = pixels; p < pixels + count; p++) {
        double turn = 2.39996323 * (double)p->r; /* the golden angle keeps any few ids apart */
        *p = p->r == 0 ? on_screen(0, 0, 0)
                       : on_screen(of_hue(turn), of_hue(turn - 2.1), of_hue(turn + 2.1));
    }
}

/* The hue is the direction. What stands still is white, and the fastest has the most colour. */
static void show_flow(RtPixel *pixels, size_t count) {
    float fastest = 1e-3F;
    for (const RtPixel *p = pixels; p < pixels + count; p++)
        if (isfinite(p->r)) fastest = fmaxf(fastest, hypotf(p->r, p->g));
    for (RtPixel *p = pixels; p < pixels + count; p++) {
        double turn = (double)atan2f(p->g, p->r);
        float share = fminf(hypotf(p->r, p->g) / fastest, 1);
        *p = on_screen(1 - share * (1 - of_hue(turn)), 1 - share * (1 - of_hue(turn - 2.1)),
                       1 - share * (1 - of_hue(turn + 2.1)));
    }
}

/* A row has the pass, its name, and the fields of its RtPassInfo. */
#define PASS_TABLE(ROW)                                                                            \
    ROW(RT_PASS_DEPTH, "depth", .title = "Depth", .channels = "Z", .values = RT_VALUES_AMOUNTS,    \
        .is_taken_at_center = true, .background = INFINITY, .show = show_closeness)                \
    ROW(RT_PASS_NORMAL, "normal", .title = "Normal", .channels = "XYZ",                            \
        .values = RT_VALUES_VECTORS, .show = show_directions)                                      \
    ROW(RT_PASS_ALBEDO, "albedo", .title = "Albedo", .channels = "RGB",                            \
        .values = RT_VALUES_AMOUNTS)                                                               \
    ROW(RT_PASS_ID, "id", .title = "ID", .channels = "Y", .values = RT_VALUES_IDS,                 \
        .is_taken_at_center = true, .show = show_ids)                                              \
    ROW(RT_PASS_FLOW, "flow", .title = "Flow", .channels = "UV", .values = RT_VALUES_AMOUNTS,      \
        .is_taken_at_center = true, .show = show_flow)

#define NAME(pass, name, ...) [pass] = (name),
#define INFO(pass, name, ...) [pass] = {__VA_ARGS__},

const char *const RT_PASS_NAMES[RT_PASSES + 1] = {PASS_TABLE(NAME)};
const RtPassInfo RT_PASS_INFO[RT_PASSES] = {PASS_TABLE(INFO)};

_Static_assert(sizeof((const char *[]){PASS_TABLE(NAME)}) == RT_PASSES * sizeof(char *),
               "the last RtPass has a row");
