/* The principled material: what it draws, against its density and the light that it must keep. */
#include "kernel/materials/bsdf.h"
#include "kernel_suite.h"

/* The real surface faces +z. */
typedef struct {
    float metallic, roughness, ior, transmission, coat, coat_roughness;
    double incidence, tilt; /* of the view and of a mapped normal from +z, in degrees */
    enum { OUTSIDE, INSIDE, THIN } side;
} Case;

typedef struct {
    Materials materials;
    Surface surface;
    Bsdf bsdf;
} Setup;

static RtVec3 leaning(double degrees) {
    return rt_vec3(sin(degrees * M_PI / 180), 0, cos(degrees * M_PI / 180));
}

static void set_up(Setup *setup, Case c, RtVec3 color, RtVec3 view) {
    setup->materials = (Materials){
        .kind = splat_word(MATERIAL_PRINCIPLED), .color = in_all_lanes(color), .has_fields = true};
    setup->materials.fields = (Fields){.metallic = splat(c.metallic),
                                       .roughness = splat(c.roughness),
                                       .transmission = splat(c.transmission),
                                       .coat = splat(c.coat),
                                       .coat_roughness = splat(c.coat_roughness),
                                       .thin = splat(c.side == THIN ? 1.0F : 0.0F)};
    setup->surface = (Surface){.normal = in_all_lanes(leaning(0)),
                               .smooth = in_all_lanes(leaning(0)),
                               .shading = in_all_lanes(leaning(c.tilt)),
                               .front = splat_word(c.side) == OUTSIDE,
                               .is_mapped = c.tilt != 0};
    bsdf_open(&setup->bsdf, &setup->surface, &setup->materials, in_all_lanes(rt_scale(view, -1)),
              splat(c.ior), (Mask){0});
}

static BsdfSample draw_at(const Setup *setup, Square at, Floats choice) {
    return bsdf_sample(&setup->bsdf, at, choice, true, FROM_CAMERA);
}

static BsdfSample draw_any(const Setup *setup, uint64_t *random) {
    Floats numbers[3];
    for (int i = 0; i < 3 * LANES; i++)
        numbers[i % 3][i / 3] = (float)(uniform(random) * (1 - 0x1p-23));
    return draw_at(setup, (Square){numbers[0], numbers[1]}, numbers[2]);
}

static BsdfValue response_to(const Setup *setup, Vecs outgoing) {
    return bsdf_eval(&setup->bsdf, outgoing, FROM_CAMERA);
}

static double total_of(Floats a) {
    double sum = 0;
    for (int lane = 0; lane < LANES; lane++) sum += a[lane];
    return sum;
}

static const RtVec3 ORANGE = {0.9, 0.5, 0.2};

static const Case ROUGH[] = {
    {0, 0.5F, 1.5F, 0, 0, 0, 30, 0, OUTSIDE},
    {1, 0.4F, 1.5F, 0, 0, 0, 70, 0, OUTSIDE},
    {1, 1, 1.5F, 0, 0, 0, 10, 0, OUTSIDE},
    {0, 0.6F, 1.5F, 1, 0, 0, 50, 0, OUTSIDE},
    {0, 0.6F, 1.5F, 1, 0, 0, 40, 0, INSIDE},
    {0.3F, 0.8F, 2, 0.5F, 1, 0.4F, 60, 0, OUTSIDE},
    {0.5F, 0.5F, 1.5F, 0, 1, 0.5F, 20, -35, OUTSIDE},
    {0, 0.7F, 1.5F, 1, 0, 0, 60, 30, INSIDE},
    {0, 0.6F, 1.5F, 1, 0, 0, 50, 0, THIN},
    {0.2F, 0.7F, 1.5F, 0.8F, 1, 0.5F, 60, 30, THIN},
};

/* Cells of equal area on the sphere, in bands from -z to +z. */
enum { BANDS = 16, SECTORS = 16, STEPS = 48, DRAWS = 1 << 17 };

static int cell_of(RtVec3 direction) {
    int sector = (int)((atan2(direction.y, direction.x) / (2 * M_PI) + 0.5) * SECTORS) % SECTORS;
    return (int)fmin((direction.z + 1) / 2 * BANDS, BANDS - 1) * SECTORS + sector;
}

/* The integrals of the pdf and of the green value. */
static void integrate_cell(const Setup *setup, int band, int sector, double *chance,
                           double *green) {
    for (int i = 0; i < STEPS; i++)
        for (uint32_t j = 0; j < STEPS; j += LANES) {
            Floats z = splat(2 * ((float)band + ((float)i + 0.5F) / STEPS) / BANDS - 1);
            Floats turn =
                (splat((float)sector) + (to_floats(lane_numbers() + j) + 0.5F) / (float)STEPS) /
                (float)SECTORS;
            BsdfValue response = response_to(setup, on_circle(square_root(1 - z * z), turn, z));
            double area = 4 * M_PI / (BANDS * SECTORS * STEPS * STEPS);
            *chance += total_of(response.pdf) * area;
            *green += total_of(response.value.y) * area;
        }
}

START_TEST(principled_draws_agree_with_the_density_and_the_value) {
    Setup setup;
    set_up(&setup, ROUGH[_i], ORANGE, leaning(ROUGH[_i].incidence));
    int counts[BANDS * SECTORS] = {0}, cells = 0;
    double drawn = 0, integrated = 0, chi_square = 0;
    uint64_t random = 1;
    for (int i = 0; i < DRAWS; i += LANES) {
        BsdfSample draw = draw_any(&setup, &random);
        drawn += total_of(draw.weight.y) / DRAWS;
        for (int lane = 0; lane < LANES; lane++)
            if (draw.weight.y[lane] > 0) counts[cell_of(in_lane(draw.direction, lane))]++;
    }
    for (int cell = 0; cell < BANDS * SECTORS; cell++) {
        double chance = 0;
        integrate_cell(&setup, cell / SECTORS, cell % SECTORS, &chance, &integrated);
        if (chance * DRAWS < 5) continue; /* too few for the statistic */
        chi_square += pow(counts[cell] - chance * DRAWS, 2) / (chance * DRAWS);
        cells++;
    }
    ck_assert_double_lt(chi_square, cells + 4 * sqrt(2 * cells));
    ck_assert_double_eq_tol(drawn, integrated, 0.01 * integrated);
}
END_TEST

START_TEST(principled_weight_is_value_over_pdf) {
    Setup setup;
    set_up(&setup, ROUGH[_i], ORANGE, leaning(ROUGH[_i].incidence));
    uint64_t random = 2;
    for (int i = 0; i < 200; i++) {
        BsdfSample draw = draw_any(&setup, &random);
        if (draw.weight.x[0] == 0) continue; /* it met another microfacet */
        BsdfValue response = response_to(&setup, draw.direction);
        ck_assert_float_eq(draw.pdf[0], bsdf_pdf(&setup.bsdf, draw.direction)[0]);
        ck_assert_float_eq_tol(draw.weight.x[0] * draw.pdf[0] / response.value.x[0], 1, 1e-5);
    }
}
END_TEST

/* The mean weight over a lattice of draws. */
static double albedo_of(Case c) {
    enum { COUNT = 4096 };
    Setup setup;
    set_up(&setup, c, rt_splat(1), leaning(c.incidence));
    double sum = 0;
    for (uint32_t i = 0; i < COUNT; i += LANES) {
        Words n = lane_numbers() + i;
        Square at = {(to_floats(n) + 0.5F) / (float)COUNT,
                     to_floats(n * 0x9E3779B9U >> 8) * 0x1p-24F};
        sum += total_of(draw_at(&setup, at, to_floats(n * 0x6A09E667U >> 8) * 0x1p-24F).weight.x);
    }
    return sum / COUNT;
}

START_TEST(a_white_principled_material_keeps_all_the_light) {
    static const float roughnesses[] = {0, 0.03F, 0.1F, 0.25F, 0.5F, 0.77F, 1};
    static const Case kinds[] = {
        {.ior = 1.5F},
        {.ior = 1},
        {.ior = 4},
        {.ior = 1.5F, .metallic = 1},
        {.ior = 1.5F, .metallic = 0.5F},
        {.ior = 1.5F, .transmission = 1},
        {.ior = 1.5F, .transmission = 1, .side = INSIDE},
        {.ior = 1, .transmission = 1},
        {.ior = 1.5F, .transmission = 1, .side = THIN},
        {.ior = 1.1F, .transmission = 1, .side = INSIDE},
        {.ior = 2.4F, .transmission = 1, .side = INSIDE},
        {.ior = 1.5F, .coat = 1},
        {.ior = 1.33F,
         .metallic = 0.3F,
         .transmission = 0.5F,
         .coat = 0.7F,
         .coat_roughness = 0.6F},
    };
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        for (int step = 0; step < 7; step++) {
            Case c = kinds[i];
            c.roughness = roughnesses[_i];
            c.incidence = 14.5 * step;
            c.tilt = step % 2 ? 0 : 0.3 * c.incidence;
            double albedo = albedo_of(c);
            ck_assert_msg(fabs(albedo - 1) < 0.02, "kind %zu at %g degrees: %g", i, c.incidence,
                          albedo);
        }
}
END_TEST

/* The BSDF without the factors for later bounces, which depend on the view alone. */
static double first_bounce(Case c, RtVec3 view, RtVec3 light) {
    Setup setup;
    set_up(&setup, c, rt_splat(1), view);
    double factor = setup.bsdf.layers.metal.x[0] + setup.bsdf.layers.glass[0];
    return response_to(&setup, in_all_lanes(light)).value.x[0] / (fabs(light.z) * factor);
}

START_TEST(one_bounce_among_facets_is_reciprocal) {
    Case metal = {.metallic = 1, .roughness = 0.5F, .ior = 1.5F},
         glass = {.roughness = 0.6F, .ior = 1.5F, .transmission = 1}, within = glass;
    within.side = INSIDE;
    RtVec3 a = leaning(15 + 20 * _i), b = rt_unit(rt_vec3(-0.4, 0.1, 0.8)), flip = {1, 1, -1};
    ck_assert_double_eq_tol(first_bounce(metal, a, b) / first_bounce(metal, b, a), 1, 1e-4);
    ck_assert_double_eq_tol(first_bounce(glass, a, b) / first_bounce(glass, b, a), 1, 1e-4);
    ck_assert_double_eq_tol(first_bounce(glass, a, rt_mul(b, flip)) /
                                first_bounce(within, b, rt_mul(a, flip)),
                            1.5 * 1.5, 1e-3);
}
END_TEST

/* At Brewster's angle the two rays are square to each other, and only one polarisation reflects. */
START_TEST(smooth_principled_glass_follows_fresnel_and_snell) {
    double brewster = atan(1.5), share = 0.5 * pow(cos(2 * brewster), 2);
    Setup setup;
    set_up(&setup, (Case){.ior = 1.5F, .transmission = 1}, rt_splat(1),
           leaning(brewster * 180 / M_PI));
    Square at = {splat(0.3F), splat(0.8F)};
    BsdfSample through = draw_at(&setup, at, splat((float)(1 - share - 1e-4))),
               back = draw_at(&setup, at, splat((float)(1 - share + 1e-4)));
    ck_assert_double_eq_tol(back.direction.z[0], cos(brewster), 1e-6);
    ck_assert_double_eq_tol(through.direction.z[0], -sin(brewster), 1e-6);
    ck_assert_double_eq_tol(dot(back.direction, through.direction)[0], 0, 1e-6);
    ck_assert(back.pdf[0] == 0 && through.pdf[0] == 0);
    ck_assert(response_to(&setup, back.direction).value.x[0] == 0);
}
END_TEST

START_TEST(thin_glass_bends_no_light_and_tints_it_once) {
    Setup setup;
    set_up(&setup, (Case){.ior = 1.5F, .transmission = 1, .side = THIN}, ORANGE, leaning(60));
    BsdfSample draw = draw_at(&setup, (Square){splat(0.3F), splat(0.8F)}, splat(0));
    ck_assert_double_eq_tol(rt_dot(in_lane(draw.direction, 0), leaning(60)), -1, 1e-6);
    ck_assert_double_eq_tol(draw.weight.z[0] / draw.weight.x[0], ORANGE.z / ORANGE.x, 1e-6);
}
END_TEST

START_TEST(an_opaque_principled_surface_leaks_nothing) {
    Setup setup;
    set_up(&setup, (Case){0.5F, 0.3F * (float)_i, 1.5F, 0, 1, 0, 0, -50, OUTSIDE}, ORANGE,
           leaning(10));
    uint64_t random = 3;
    for (int i = 0; i < 1000; i++) {
        BsdfSample draw = draw_any(&setup, &random);
        ck_assert(!any((draw.direction.z < 0) & (draw.weight.x != 0)));
    }
    ck_assert(response_to(&setup, in_all_lanes(leaning(-100))).value.x[0] == 0);
}
END_TEST

void add_principled_tests(TCase *tests) {
    int rough = sizeof ROUGH / sizeof *ROUGH;
    tcase_add_loop_test(tests, principled_draws_agree_with_the_density_and_the_value, 0, rough);
    tcase_add_loop_test(tests, principled_weight_is_value_over_pdf, 0, rough);
    tcase_add_loop_test(tests, a_white_principled_material_keeps_all_the_light, 0, 7);
    tcase_add_loop_test(tests, one_bounce_among_facets_is_reciprocal, 0, 3);
    tcase_add_test(tests, smooth_principled_glass_follows_fresnel_and_snell);
    tcase_add_test(tests, thin_glass_bends_no_light_and_tints_it_once);
    tcase_add_loop_test(tests, an_opaque_principled_surface_leaks_nothing, 0, 3);
}
