/* Tests through the public header, run once on each instruction set. */
#pragma once

#include "suite.h"

void add_physics_tests(TCase *tests);
void add_sameness_tests(TCase *tests);
void add_format_tests(TCase *tests);
void add_load_tests(TCase *tests);
void add_formula_paint_tests(TCase *tests);
void add_sdf_tests(TCase *tests);

/* A frame and what it owns. */
typedef struct {
    RtFrame frame;
    RtShape *shapes[512];
    size_t count;
} Stage;

/* Where the helpers' and the tests' calls put an error that they do not expect. */
extern RtError unexpected;

Stage stage_new(int side, int samples);

/* Takes over the reference to `material`. */
void stage_sphere(Stage *stage, RtVec3 center, double radius, RtMaterial *material);

/* Traces in slices of `seconds`, and frees the stage. */
RtImage *stage_render_with(Stage *stage, int threads, double seconds);
static inline RtImage *stage_render(Stage *stage) { return stage_render_with(stage, 2, INFINITY); }

/* The mean of the stage's picture. */
RtVec3 stage_mean(Stage *stage);

static inline RtVec3 pixel_color(RtImage *image, int index) {
    RtPixel pixel = rt_image_pixels(image)[index];
    return rt_vec3(pixel.r, pixel.g, pixel.b);
}

static inline double difference(RtVec3 a, RtVec3 b) {
    return rt_finite(a) ? rt_largest(rt_abs(rt_sub(a, b))) : INFINITY;
}
