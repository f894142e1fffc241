/* The lobes that glTF's extensions add to the principled material. */
#include "base/memory.h"
#include "principled_checks.h"

/* What is left out is as in the default material, but for the roughness. */
typedef struct {
    float roughness, metallic, transmission, coat, translucency;
    float dullness; /* 1 less `specular` */
    float tint;     /* added to the green of `specular_color` */
    float sheen, sheen_roughness, anisotropy;
    float iridescence, thickness, film_ior;
    float coat_tilt; /* in degrees */
    bool thin, is_inside;
} Case;

/* Anisotropy's tangent is +x. */
static void set_up(Setup *setup, Case c, RtVec3 color, RtVec3 view) {
    setup->materials = (Materials){.kind = splat_word(MATERIAL_PRINCIPLED),
                                   .color = in_all_lanes(color),
                                   .has_fields = true,
                                   .has_extensions = true};
    setup->materials.fields = (Fields){.roughness = splat(c.roughness),
                                       .metallic = splat(c.metallic),
                                       .transmission = splat(c.transmission),
                                       .coat = splat(c.coat),
                                       .coat_roughness = splat(0.5F),
                                       .thin = splat(c.thin),
                                       .translucency = splat(c.translucency),
                                       .specular = splat(1 - c.dullness),
                                       .specular_color = in_all_lanes(rt_vec3(1, 1 + c.tint, 1)),
                                       .sheen = grey(splat(c.sheen)),
                                       .sheen_roughness = splat(c.sheen_roughness),
                                       .anisotropy = splat(c.anisotropy),
                                       .iridescence = splat(c.iridescence),
                                       .iridescence_thickness = splat(c.thickness),
                                       .iridescence_ior = splat(c.film_ior)};
    Vecs up = in_all_lanes(leaning(0));
    setup->surface = (Surface){.normal = up,
                               .smooth = up,
                               .shading = up,
                               .tangent = in_all_lanes(leaning(90)),
                               .front = splat_word(c.is_inside) == 0,
                               .is_mapped = c.coat_tilt != 0,
                               .has_directions = true};
    Vecs incoming = in_all_lanes(rt_scale(view, -1));
    setup->surface.coat =
        usable_normal(&setup->surface, incoming, in_all_lanes(leaning(c.coat_tilt)));
    bsdf_open(&setup->bsdf, &setup->surface, &setup->materials, incoming, splat(1.5F), (Mask){0});
}

static RtVec3 toward(double incidence, double azimuth) {
    RtVec3 v = leaning(incidence);
    return rt_vec3(v.x * cos(azimuth * M_PI / 180), v.x * sin(azimuth * M_PI / 180), v.z);
}

/* Green, and without the cosine. */
static double bsdf_of(Case c, double color, RtVec3 view, RtVec3 light) {
    Setup setup;
    set_up(&setup, c, rt_splat(color), view);
    return response_to(&setup, in_all_lanes(light)).value.y[0] / fabs(light.z);
}

#define FILM(nanometres, ior) .iridescence = 1, .thickness = (nanometres), .film_ior = (ior)

static const Case ROUGH[] = {
    {.roughness = 0.5F, .translucency = 0.4F},
    {.roughness = 0.7F, .translucency = 1, .transmission = 0.5F, .is_inside = true},
    {.roughness = 0.5F, .dullness = 0.5F, .tint = 8},
    {.roughness = 0.6F, .dullness = 0.7F, .transmission = 1},
    {.roughness = 0.5F, .sheen = 1, .sheen_roughness = 0.3F},
    {.roughness = 0.5F, .metallic = 1, .sheen = 0.7F, .sheen_roughness = 1, .coat = 1},
    {.roughness = 0.4F, .metallic = 1, .anisotropy = 0.9F},
    {.roughness = 0.5F, .anisotropy = 0.6F, .coat = 1},
    {.roughness = 0.5F, .anisotropy = 0.7F, .transmission = 1, .thin = true},
    {.roughness = 0.5F, .metallic = 0.5F, FILM(400, 1.8F)},
    {.roughness = 0.6F, .transmission = 1, FILM(300, 2), .is_inside = true},
    {.roughness = 0.6F, .coat = 1, .coat_tilt = 30},
};

START_TEST(each_extensions_draws_agree_with_the_density_and_the_value) {
    Setup setup;
    set_up(&setup, ROUGH[_i], ORANGE, toward(60, 35));
    check_draws(&setup);
}
END_TEST

static const Case WHITE[] = {
    {.translucency = 0.5F},
    {.dullness = 1},
    {.dullness = 0.6F, .transmission = 1},
    {.dullness = 1, .transmission = 1, .is_inside = true},
    {.sheen = 1, .sheen_roughness = 0},
    {.sheen = 1, .sheen_roughness = 0.3F, .metallic = 1},
    {.sheen = 0.6F, .sheen_roughness = 1, .transmission = 1},
    {.anisotropy = 0.3F, .metallic = 1},
    {.anisotropy = 0.9F, .metallic = 1},
    {.anisotropy = 1},
    {.anisotropy = 0.7F, .transmission = 1},
    {.anisotropy = 0.7F, .transmission = 1, .thin = true},
    {FILM(400, 1.3F)},
    {FILM(250, 2.2F)},
    {FILM(400, 1.8F), .metallic = 1},
    {FILM(300, 1.8F), .transmission = 1},
    {FILM(300, 1.8F), .transmission = 1, .is_inside = true},
    {FILM(300, 1.8F), .transmission = 1, .thin = true},
    {FILM(60, 4), .transmission = 1, .is_inside = true},
    {.coat = 1, .coat_tilt = 20},
    {FILM(500, 1.6F), .metallic = 0.3F, .coat = 0.5F, .translucency = 0.3F, .dullness = 0.3F,
     .sheen = 0.5F, .sheen_roughness = 0.5F, .anisotropy = 0.5F},
};

START_TEST(a_white_material_keeps_all_the_light_with_each_extension) {
    static const float roughnesses[] = {0, 0.1F, 0.25F, 0.5F, 0.77F, 1};
    Case c = WHITE[_i];
    for (size_t i = 0; i < COUNT_OF(roughnesses); i++)
        for (int step = 0; step < 7; step++) {
            Setup setup;
            c.roughness = roughnesses[i];
            set_up(&setup, c, rt_splat(1), toward(14 * step, 40 * (step + (int)i)));
            RtVec3 albedo = mean_weight(&setup, BOTH_SIDES);
            ck_assert_msg(rt_largest(albedo) < 1.02 && -rt_largest(rt_scale(albedo, -1)) > 0.98,
                          "at roughness %g and %d degrees: %g %g %g", c.roughness, 14 * step,
                          albedo.x, albedo.y, albedo.z);
        }
}
END_TEST

/* On black, so that no layer depends on what the one above it leaves. */
START_TEST(each_extensions_reflection_is_reciprocal) {
    static const Case cases[] = {
        {.roughness = 0.5F, .dullness = 0.3F, .tint = 4},
        {.roughness = 0.5F, .dullness = 1, .sheen = 1, .sheen_roughness = 0.5F},
        {.roughness = 0.4F, .anisotropy = 0.8F},
        {.roughness = 0.5F, FILM(400, 1.8F)},
    };
    RtVec3 a = toward(20, 10), b = toward(65, 150);
    ck_assert_double_gt(bsdf_of(cases[_i], 0, a, b), 1e-3);
    ck_assert_double_eq_tol(bsdf_of(cases[_i], 0, a, b) / bsdf_of(cases[_i], 0, b, a), 1, 1e-4);
}
END_TEST

START_TEST(translucency_is_reciprocal) {
    Case leaf = {.dullness = 1, .translucency = 0.3F};
    ck_assert_double_eq_tol(bsdf_of(leaf, 0.5, toward(20, 0), toward(115, 60)), 0.15 / M_PI, 1e-6);
    ck_assert_double_eq_tol(bsdf_of(leaf, 0.5, toward(65, 60), toward(160, 0)), 0.15 / M_PI, 1e-6);
}
END_TEST

/* The formulas of KHR_materials_anisotropy, head on, where Fresnel's share is 0.04. */
START_TEST(anisotropy_follows_gltf) {
    double across = 0.09, along = across + (1 - across) * 0.64;
    RtVec3 h = toward(12, 30 * _i);
    double spread = pow(h.x / along, 2) + pow(h.y / across, 2) + h.z * h.z;
    double visibility = 0.25 / (h.z * rt_length(rt_mul(h, rt_vec3(along, across, 1))));
    double expected = 0.04 * visibility / (M_PI * along * across * spread * spread);
    Case brushed = {.roughness = 0.3F, .anisotropy = 0.8F};
    ck_assert_double_eq_tol(bsdf_of(brushed, 0, h, h) / expected, 1, 1e-3);
}
END_TEST

/* The fit for the fibres' shadowing in KHR_materials_sheen. */
static double fitted_shadowing(double cosine, double width) {
    double t = pow(1 - width, 2), logs[2];
    const double at[] = {fmin(cosine, 1 - cosine), 0.5};
    for (int i = 0; i < 2; i++)
        logs[i] = (21.5473 + 3.7772 * t) /
                      (1 + (3.82987 - 0.50552 * t) * pow(at[i], 0.19823 - 0.03022 * t)) +
                  (0.70367 * t - 1.9776) * at[i] - 4.32054 - 0.53913 * t;
    return exp(cosine < 0.5 ? logs[0] : 2 * logs[1] - logs[0]);
}

START_TEST(sheen_follows_gltf) {
    Case velvet = {.dullness = 1, .sheen = 1, .sheen_roughness = 0.3F + 0.35F * (float)_i};
    double width = pow(velvet.sheen_roughness, 2);
    for (int incidence = 20; incidence <= 80; incidence += 30) {
        RtVec3 a = toward(incidence, 0), b = toward(70, 40), h = rt_unit(rt_add(a, b));
        double fibres = (2 + 1 / width) * pow(1 - h.z * h.z, 0.5 / width) / (2 * M_PI);
        double hidden = 1 + fitted_shadowing(a.z, width) + fitted_shadowing(b.z, width);
        ck_assert_double_eq_tol(bsdf_of(velvet, 0, a, b) * hidden * 4 * a.z * b.z / fibres, 1, 0.1);
    }
}
END_TEST

/* Of smooth black plastic. */
static RtVec3 mirrored_share(Case c, double incidence) {
    Setup setup;
    set_up(&setup, c, rt_splat(0), leaning(incidence));
    return mean_weight(&setup, NEAR_SIDE);
}

START_TEST(specular_scales_all_reflection_and_its_color_only_that_head_on) {
    Case c = {.dullness = 0.5F, .tint = 2};
    ck_assert_double_eq_tol(mirrored_share(c, 0).x, 0.02, 1e-5);
    ck_assert_double_eq_tol(mirrored_share(c, 0).y, 0.06, 1e-5);
    ck_assert_double_eq_tol(mirrored_share(c, 89.9).x, 0.5, 0.01);
    ck_assert_double_eq_tol(mirrored_share(c, 89.9).y, 0.5, 0.01);
}
END_TEST

static double luminance_of(RtVec3 color) { return rt_dot(color, rt_vec3(0.2126, 0.7152, 0.0722)); }

START_TEST(a_film_follows_the_laws_of_optics) {
    /* One of no thickness is not there. */
    ck_assert_double_eq_tol(mirrored_share((Case){FILM(0, 1.3F)}, 50).z,
                            mirrored_share((Case){0}, 50).z, 1e-4);

    /* A quarter of a green wave at the root of the base's index is a lens's coating: purple. */
    RtVec3 lens = mirrored_share((Case){FILM(555 / 4.0F / 1.2247F, 1.2247F)}, 0);
    ck_assert(luminance_of(lens) < 0.002 && lens.z > 2 * lens.y);

    /* At a high index it is a mirror instead. */
    ck_assert_double_eq_tol(luminance_of(mirrored_share((Case){FILM(555 / 8.0F, 2)}, 0)),
                            pow((4 - 1.5) / (4 + 1.5), 2), 0.005);

    /* In a thick one the waves average out, and the two faces' light adds up. */
    double top = 1.0 / 9, bottom = 1.0 / 49;
    ck_assert_double_eq_tol(mirrored_share((Case){FILM(20000, 2)}, 0).x,
                            (top + bottom - 2 * top * bottom) / (1 - top * bottom), 1e-3);
}
END_TEST

void add_extensions_tests(TCase *tests) {
    tcase_add_loop_test(tests, each_extensions_draws_agree_with_the_density_and_the_value, 0,
                        COUNT_OF(ROUGH));
    tcase_add_loop_test(tests, a_white_material_keeps_all_the_light_with_each_extension, 0,
                        COUNT_OF(WHITE));
    tcase_add_loop_test(tests, each_extensions_reflection_is_reciprocal, 0, 4);
    tcase_add_test(tests, translucency_is_reciprocal);
    tcase_add_loop_test(tests, anisotropy_follows_gltf, 0, 4);
    tcase_add_loop_test(tests, sheen_follows_gltf, 0, 3);
    tcase_add_test(tests, specular_scales_all_reflection_and_its_color_only_that_head_on);
    tcase_add_test(tests, a_film_follows_the_laws_of_optics);
}
