/* Memory runs out at every point of making and extruding outlines. */
#include "trial.h"
#include <stdio.h>

#define E trial_error

static void release_outline(void *made) { rt_outline_release(made); }
static void release_fonts(void *made) { rt_fonts_release(made); }
static RtOutline *outline(RtOutline *made) { return own(made, release_outline); }

static void give_extrusion(RtOutline *flat, double bevel, RtMaterial *paint) {
    RtBounds bounds = rt_shape_bounds(shape(rt_outline_extrude(flat, 1, bevel, paint, E)));
    give(&bounds, sizeof bounds);
}

static void letters(void) {
    RtFonts *fonts = own(rt_fonts_new(E), release_fonts);
    RtText text = {"__\n\u05D5", 1, .family = "DejaVu Serif"};
    give_extrusion(outline(rt_outline_text(fonts, &text, E)), 0, NULL);
}

static void drawing(void) {
    FILE *file = fopen("a.svg", "w");
    fputs("<svg><style>.a{fill:red}</style><clipPath id='c'><path d='M0 0H9V9z'/></clipPath>"
          "<rect class='a' width='4' height='4' style='stroke:blue' clip-path='url(#c)'/></svg>",
          file);
    fclose(file);
    RtOutline *colored = outline(rt_outline_svg("a.svg", NULL, E));
    give_extrusion(colored, 0, NULL);
    give_extrusion(outline(rt_outline_offset(colored, -0.1, E)), 0,
                   material(rt_lambertian(rt_amount(1), E)));
}

static void bevelled(void) {
    RtOutline *bar = outline(rt_outline_rectangle(4, 0.2, E));
    RtOutline *block = outline(rt_outline_rotate(outline(rt_outline_rectangle(1, 1, E)), 90, E));
    give_extrusion(outline(rt_outline_union(bar, block, E)), 0.15, NULL);
}

static void (*const WORKS[])(void) = {letters, drawing, bevelled};

START_TEST(an_outline_gives_an_error_or_the_right_shape) {
    fail_each_allocation(WORKS[_i], WORKS[_i] == drawing ? "a.svg" : NULL);
}
END_TEST

void add_outline_tests(TCase *tests) {
    tcase_add_loop_test(tests, an_outline_gives_an_error_or_the_right_shape, 0, 3);
}
