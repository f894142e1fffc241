/* The principled material: what it draws, against its density and the light that it must keep. */
#include "principled_checks.h"

typedef struct {
    float metallic, roughness, ior, transmission, coat, coat_roughness;
    double incidence, tilt; /* of the view and of a mapped normal from +z, in degrees */
    enum { OUTSIDE, INSIDE, THIN } side;
} Case;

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

START_TEST(principled_draws_agree_with_the_density_and_the_value) {
    Setup setup;
    set_up(&setup, ROUGH[_i], ORANGE, leaning(ROUGH[_i].incidence));
    check_draws(&setup);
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

static double albedo_of(Case c) {
    Setup setup;
    set_up(&setup, c, rt_splat(1), leaning(c.incidence));
    return mean_weight(&setup, BOTH_SIDES).x;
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

/* The BSDF without what it adds for later bounces, which depends on the view alone. */
static double first_bounce(Case c, RtVec3 view, RtVec3 light) {
    Setup setup;
    set_up(&setup, c, rt_splat(1), view);
    double factor = setup.bsdf.layers.metal.x[0] + setup.bsdf.layers.glass[0];
    double haze =
        (light.z > 0 ? setup.bsdf.layers.diffuse : setup.bsdf.layers.translucent).x[0] / M_PI;
    return (response_to(&setup, in_all_lanes(light)).value.x[0] / fabs(light.z) - haze) / factor;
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

/* Of even light from one side, by the cosine. */
static double mean_transmittance(Case c) {
    enum { VIEWS = 32 };
    double sum = 0;
    for (int i = 0; i < VIEWS; i++) {
        Setup setup;
        set_up(&setup, c, rt_splat(1), leaning(asin(sqrt((i + 0.5) / VIEWS)) * 180 / M_PI));
        sum += mean_weight(&setup, FAR_SIDE).x / VIEWS;
    }
    return sum;
}

/* In equilibrium, radiance inside is the square of the index times that outside, and as much light
 * goes out as in. To share out the later bounces as the first lets far too much out. */
START_TEST(rough_glass_keeps_light_in_as_equilibrium_requires) {
    Case glass = {.roughness = 1 - 0.25F * (float)(_i % 3),
                  .ior = _i < 3 ? 2 : 1.5F,
                  .transmission = 1},
         within = glass;
    within.side = INSIDE;
    double out = mean_transmittance(within) * glass.ior * glass.ior;
    ck_assert_double_eq_tol(out / mean_transmittance(glass), 1, 0.05);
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
    tcase_add_loop_test(tests, rough_glass_keeps_light_in_as_equilibrium_requires, 0, 6);
    tcase_add_test(tests, smooth_principled_glass_follows_fresnel_and_snell);
    tcase_add_test(tests, thin_glass_bends_no_light_and_tints_it_once);
    tcase_add_loop_test(tests, an_opaque_principled_surface_leaks_nothing, 0, 3);
}
