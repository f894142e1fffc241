/* The meshes of extrusions, triangle by triangle. */
#include "base/memory.h"
#include "renderer_suite.h"
#include "scene/shape.h"
#include <string.h>

static RtError error;

typedef struct {
    RtVec3 from, to;
} Edge;

static int compare_edges(const void *a, const void *b) { return memcmp(a, b, sizeof(Edge)); }

typedef struct {
    Edge *edges;
    size_t count;
    double volume, area_from_above;
} Survey;

/* No triangle of the front half may face backward, as one would where a bevel crossed itself. */
static void add_triangle(Survey *survey, const Mesh *mesh, const uint32_t corners[3],
                         double depth) {
    if (corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0]) return;
    RtVec3 p[3];
    for (int i = 0; i < 3; i++) p[i] = rt_add(mesh->vertices[corners[i]], rt_splat(0));
    for (int i = 0; i < 3; i++) survey->edges[survey->count++] = (Edge){p[i], p[(i + 1) % 3]};
    RtVec3 across = rt_cross(rt_sub(p[1], p[0]), rt_sub(p[2], p[0]));
    survey->volume += rt_dot(p[0], across) / 6;
    survey->area_from_above += fmax(across.z, 0) / 2;
    if (across.z * (p[0].z + p[1].z + p[2].z - 1.5 * depth) < -1e-12)
        ck_abort_msg("a face is folded over");
}

/* Each edge is met just once each way. */
static Survey survey_of(const RtOutline *outline, double depth, double bevel) {
    RtShape *shape = rt_outline_extrude(outline, depth, bevel, NULL, &error);
    ck_assert_msg(shape && shape->form == FORM_MESH, "%s", error.message);
    const Mesh *mesh = (Mesh *)shape;
    Survey survey = {.edges = calloc(6 * shape->primitives, sizeof(Edge))};
    for (size_t i = 0; i < shape->primitives; i++) {
        const uint32_t *c = mesh->pairs[i].corners;
        add_triangle(&survey, mesh, (uint32_t[]){c[0], c[1], c[3]}, depth);
        add_triangle(&survey, mesh, (uint32_t[]){c[2], c[3], c[1]}, depth);
    }
    qsort(survey.edges, survey.count, sizeof(Edge), compare_edges);
    for (Edge *edge = survey.edges; edge < survey.edges + survey.count; edge++)
        if (!bsearch(&(Edge){edge->to, edge->from}, survey.edges, survey.count, sizeof(Edge),
                     compare_edges) ||
            (edge > survey.edges && compare_edges(edge, edge - 1) == 0))
            ck_abort_msg("it leaks at %g, %g, %g", edge->from.x, edge->from.y, edge->from.z);
    RtBounds bounds = rt_shape_bounds(shape);
    ck_assert(bounds.low.z == 0 && bounds.high.z == depth);
    free(survey.edges);
    rt_shape_release(shape);
    return survey;
}

static RtOutline *text_outline(const char *string, const char *family) {
    RtFonts *fonts = rt_fonts_new(&error);
    ck_assert_msg(fonts, "%s", error.message);
    RtOutline *outline = rt_outline_text(fonts, &(RtText){string, 1, .family = family}, &error);
    ck_assert_msg(outline, "%s", error.message);
    rt_fonts_release(fonts);
    return outline;
}

static const struct {
    const char *data;
    double area;
} PATHS[] = {
    {"M0 0H4V4H0Z m1 1v2h2v-2z", 12},
    {"M0 0H4V4H0Z m1 1h2v2h-2z", 16}, /* the same way round is no hole */
    {"M0 0H2V2H0Z M1 1H3V3H1Z", 7},   /* nor is an overlap */
    {"M0 0Q1 2 2 0", 4.0 / 3},        /* Archimedes' parabola */
    {"M0 0q1 2 2 0t2 0v-3h-4z", 12},  /* the mirrored one gives it back */
    {"M0 0C0 1 1 1 1 0", 0.6},        /* the integral of 18 t^2 (1 - t)^2 */
    {"M0 0c0 1 1 1 1 0s1-1 1 0v-2h-2z", 4},
    {"M1 0A1 1 0 1 1 0-1L0 0z", 0.75 * M_PI},
    {"M1 0A1 1 0 0 0 0-1L0 0z", 0.25 * M_PI},
    {"M1 0A1 1 0 0 1 0-1L0 0z", 1 - 0.25 * M_PI},
    {"M0 0a.1.1 0 012 0z", M_PI / 2}, /* radii that are too small grow */
    {"M0 0a2 1 90 000 4 2 1 90 000-4z", 2 * M_PI},
    {"m0,0 1e1,0 0,.5-1E+1.0z", 5},
};

START_TEST(a_path_encloses_what_geometry_says) {
    RtOutline *outline = rt_outline_path(PATHS[_i].data, &error);
    ck_assert_msg(outline, "%s", error.message);
    ck_assert_double_eq_tol(survey_of(outline, 2, 0).volume / (2 * PATHS[_i].area), 1, 0.004);
    rt_outline_release(outline);
}
END_TEST

/* By Pappus: a bevel takes a spandrel from each edge, whose centroid is 0.2234 radii inside. */
START_TEST(a_bevel_is_a_quarter_circle) {
    RtOutline *disk = rt_outline_circle(1, &error);
    double full = survey_of(disk, 1, 0).volume;
    for (int i = 1; i <= 2; i++) {
        double r = 0.25 * i, spandrel = (1 - M_PI / 4) * r * r;
        double taken = 2 * spandrel * 2 * M_PI * (1 - 0.2234 * r);
        ck_assert_double_eq_tol((full - survey_of(disk, 1, r).volume) / taken, 1, 0.03);
    }
    rt_outline_release(disk);
}
END_TEST

/* The areas are from the font's curves, by fontTools' AreaPen. An em is 2,048 units. */
START_TEST(letters_have_the_areas_of_their_curves) {
    RtOutline *letters = text_outline("OB", "DejaVu Sans");
    ck_assert_double_eq_tol(survey_of(letters, 1, 0).volume * 2048 * 2048 / (785710 + 853956), 1,
                            0.001);
    rt_outline_release(letters);
}
END_TEST

static const double BEVELS[] = {0.005, 0.03, 5};

/* Serifs, thin strokes, sharp corners, holes, and letters that overlap. */
START_TEST(a_bevel_of_any_size_keeps_the_silhouette_and_the_seal) {
    RtOutline *letters = text_outline("Wg%Ç\u0628\u0628", "DejaVu Serif:italic");
    Survey plain = survey_of(letters, 0.08, 0), rounded = survey_of(letters, 0.08, BEVELS[_i]);
    ck_assert_double_eq_tol(rounded.area_from_above, plain.area_from_above, 1e-9);
    ck_assert(rounded.volume < plain.volume && rounded.volume > 0.6 * plain.volume);
    rt_outline_release(letters);
}
END_TEST

START_TEST(a_hole_may_touch_the_edge) {
    RtOutline *outline = rt_outline_path("M0 0H2V4l-4 0Zm1 1q1 1 1 0z", &error);
    RtShape *shape = rt_outline_extrude(outline, 1, 0.3, NULL, &error);
    ck_assert(shape && !(shape->contents & HAS_STRAY_FACES));
    rt_shape_release(shape);
    rt_outline_release(outline);
}
END_TEST

void add_outline_tests(TCase *tests) {
    tcase_add_test(tests, a_hole_may_touch_the_edge);
    tcase_add_loop_test(tests, a_path_encloses_what_geometry_says, 0, COUNT_OF(PATHS));
    tcase_add_test(tests, a_bevel_is_a_quarter_circle);
    tcase_add_test(tests, letters_have_the_areas_of_their_curves);
    tcase_add_loop_test(tests, a_bevel_of_any_size_keeps_the_silhouette_and_the_seal, 0,
                        COUNT_OF(BEVELS));
}
