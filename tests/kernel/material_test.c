/* The book's materials: what each draws, against its density and the laws of optics. */
#include "kernel/materials/bsdf.h"
#include "kernel_suite.h"

enum { RINGS = 16, SECTORS = 16, DRAWS = 1 << 18 };

static const RtVec3 NORMAL = {2.0 / 7, -3.0 / 7, 6.0 / 7}, TANGENT = {3.0 / 7, 6.0 / 7, 2.0 / 7};

typedef struct {
    Materials materials;
    Surface surface;
    Vecs incoming;
} Setup;

static Setup set_up(MaterialKind kind, double amount, double incidence, bool front) {
    double angle = incidence * M_PI / 180;
    RtVec3 incoming = rt_sub(rt_scale(TANGENT, sin(angle)), rt_scale(NORMAL, cos(angle)));
    Vecs normal = in_all_lanes(kind == MATERIAL_FOG ? rt_splat(0) : NORMAL);
    return (Setup){
        {.kind = splat_word(kind),
         .color = in_all_lanes(rt_vec3(0.9, 0.5, 0.2)),
         .amount = splat((float)amount)},
        {.normal = normal, .smooth = normal, .shading = normal, .front = splat(front) > 0},
        in_all_lanes(incoming)};
}

static void open_bsdf(Bsdf *bsdf, const Setup *setup) {
    bsdf_open(bsdf, &setup->surface, &setup->materials, setup->incoming, setup->materials.amount,
              (Mask){0});
}

static BsdfSample draw(const Setup *setup, uint64_t *random) {
    Square at = {splat((float)(uniform(random) * (1 - 0x1p-24))), splat((float)uniform(random))};
    Bsdf bsdf;
    open_bsdf(&bsdf, setup);
    return bsdf_sample(&bsdf, at, splat(1), false, FROM_CAMERA);
}

/* With the directions that the surface absorbs. */
static double pdf_at(const Setup *setup, RtVec3 direction) {
    return basic_pdf(&setup->materials, setup->surface.shading, setup->incoming,
                     in_all_lanes(direction))[0];
}

/* Cells on a cone around `axis`. `depth` runs from 0 at the rim to 1 on the axis, and the cosine
 * is rim + (1 - rim) depth^2, which cancels the pole that fuzzy metal's density has at its rim. */
typedef struct {
    RtVec3 axis, x, y;
    double rim;
} Grid;

static Grid grid_around(RtVec3 axis, double rim) {
    RtVec3 x = rt_unit(rt_cross(axis, rt_vec3(0.3, 0.9, -0.1)));
    return (Grid){axis, x, rt_cross(axis, x), rim};
}

static int cell_of(const Grid *grid, RtVec3 direction) {
    double depth = sqrt(fmax(0, (rt_dot(direction, grid->axis) - grid->rim) / (1 - grid->rim)));
    double turn = atan2(rt_dot(direction, grid->y), rt_dot(direction, grid->x)) / (2 * M_PI) + 1;
    return (int)fmin(depth * RINGS, RINGS - 1) * SECTORS + (int)(turn * SECTORS) % SECTORS;
}

static double chance_of_cell(const Setup *setup, const Grid *grid, int ring, int sector) {
    enum { STEPS = 20 };
    double sum = 0;
    for (int i = 0; i < STEPS; i++)
        for (int j = 0; j < STEPS; j++) {
            double depth = (ring + (i + 0.5) / STEPS) / RINGS,
                   angle = 2 * M_PI * (sector + (j + 0.5) / STEPS) / SECTORS;
            double cosine = grid->rim + (1 - grid->rim) * depth * depth;
            RtVec3 across = rt_add(rt_scale(grid->x, cos(angle)), rt_scale(grid->y, sin(angle)));
            RtVec3 direction =
                rt_add(rt_scale(grid->axis, cosine), rt_scale(across, sqrt(1 - cosine * cosine)));
            sum += pdf_at(setup, direction) * 2 * (1 - grid->rim) * depth;
        }
    return sum * 2 * M_PI / (RINGS * SECTORS * STEPS * STEPS);
}

static const struct {
    MaterialKind kind;
    double fuzz, incidence;
} ROUGH[] = {
    {MATERIAL_LAMBERTIAN, 0, 30}, {MATERIAL_HEMISPHERE, 0, 30}, {MATERIAL_METAL, 0.2, 10},
    {MATERIAL_METAL, 0.5, 75},    {MATERIAL_METAL, 0.9, 45},    {MATERIAL_METAL, 1, 60},
    {MATERIAL_FOG, 0, 20},        {MATERIAL_FOG, 0.6, 20},      {MATERIAL_FOG, -0.3, 50},
};

START_TEST(sampling_agrees_with_the_pdf) {
    Setup setup = set_up(ROUGH[_i].kind, ROUGH[_i].fuzz, ROUGH[_i].incidence, true);
    RtVec3 mirror = rt_unit(in_lane(reflect(setup.incoming, setup.surface.normal), 0));
    Grid grid = ROUGH[_i].kind == MATERIAL_METAL
                    ? grid_around(mirror, sqrt(1 - pow(ROUGH[_i].fuzz, 2)))
                : ROUGH[_i].kind == MATERIAL_FOG ? grid_around(in_lane(setup.incoming, 0), -1)
                                                 : grid_around(NORMAL, 0);
    int counts[RINGS * SECTORS] = {0};
    uint64_t random = 1;
    for (int i = 0; i < DRAWS; i++)
        counts[cell_of(&grid, in_lane(draw(&setup, &random).direction, 0))]++;
    double chi_square = 0, total = 0;
    int cells = 0;
    for (int cell = 0; cell < RINGS * SECTORS; cell++) {
        double expected = DRAWS * chance_of_cell(&setup, &grid, cell / SECTORS, cell % SECTORS);
        total += expected / DRAWS;
        if (expected < 5) continue; /* too few for the statistic */
        chi_square += pow(counts[cell] - expected, 2) / expected;
        cells++;
    }
    ck_assert_double_eq_tol(total, 1, 2e-3);
    ck_assert_double_lt(chi_square, cells + 4 * sqrt(2 * cells));
}
END_TEST

START_TEST(weight_is_eval_over_pdf) {
    Setup setup = set_up(ROUGH[_i].kind, ROUGH[_i].fuzz, ROUGH[_i].incidence, true);
    uint64_t random = 2;
    for (int i = 0; i < 200; i++) {
        BsdfSample next = draw(&setup, &random);
        Bsdf bsdf;
        open_bsdf(&bsdf, &setup);
        RtVec3 eval = in_lane(bsdf_eval(&bsdf, next.direction, FROM_CAMERA).value, 0);
        double pdf = pdf_at(&setup, in_lane(next.direction, 0));
        ck_assert_double_le(rt_length(rt_sub(eval, rt_scale(in_lane(next.weight, 0), pdf))),
                            1e-5 * pdf);
    }
}
END_TEST

START_TEST(a_mirror_reflects_at_the_angle_of_incidence) {
    Setup setup = set_up(MATERIAL_METAL, 0, 30, true);
    RtVec3 got = in_lane(draw(&setup, &(uint64_t){3}).direction, 0);
    ck_assert_double_eq_tol(rt_dot(got, TANGENT), 0.5, 1e-6);
    ck_assert_double_eq_tol(rt_dot(got, NORMAL), sqrt(0.75), 1e-6);
}
END_TEST

/* Glass chooses between two directions: Schlick gives their odds, and Snell the refracted one. */
START_TEST(glass_follows_schlick_and_snell) {
    static const struct {
        double incidence;
        bool front;
    } cases[] = {{0, true}, {50, true}, {85, true}, {30, false}, {42, false}};
    Setup setup = set_up(MATERIAL_DIELECTRIC, 1.5, cases[_i].incidence, cases[_i].front);
    double angle = cases[_i].incidence * M_PI / 180,
           sine_out = sin(angle) * (cases[_i].front ? 1 / 1.5 : 1.5);
    double chance = sine_out > 1 ? 1 : 0.04 + 0.96 * pow(1 - cos(angle), 5), worst = 0;
    int reflected = 0;
    uint64_t random = 4;
    for (int i = 0; i < DRAWS; i++) {
        RtVec3 got = in_lane(draw(&setup, &random).direction, 0);
        bool above = rt_dot(got, NORMAL) > 0;
        reflected += above;
        worst = fmax(worst, fabs(rt_dot(got, TANGENT) - (above ? sin(angle) : sine_out)));
    }
    ck_assert_double_lt(worst, 1e-6);
    /* Chi-square with one degree of freedom, at four standard deviations. */
    ck_assert_double_le(pow(reflected - DRAWS * chance, 2), 16 * DRAWS * chance * (1 - chance));
}
END_TEST

void add_material_tests(TCase *tests) {
    int rough = sizeof ROUGH / sizeof *ROUGH;
    tcase_add_loop_test(tests, sampling_agrees_with_the_pdf, 0, rough);
    tcase_add_loop_test(tests, weight_is_eval_over_pdf, 0, rough);
    tcase_add_test(tests, a_mirror_reflects_at_the_angle_of_incidence);
    tcase_add_loop_test(tests, glass_follows_schlick_and_snell, 0, 5);
}
