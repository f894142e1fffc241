/* Paths from a light and paths from the camera must agree on the light that a surface carries from
 * one set of directions to another. */
#include "kernel/materials/bsdf.h"
#include "kernel_suite.h"

/* The surface faces +z. */
static const struct {
    MaterialKind kind;
    float amount, roughness, metallic, transmission, coat, translucency;
    double tilt; /* of a mapped normal, as a slope */
} CASES[] = {
    {MATERIAL_LAMBERTIAN, .tilt = 0},
    {MATERIAL_LAMBERTIAN, .tilt = 0.4},
    {MATERIAL_HEMISPHERE, .tilt = 0},
    {MATERIAL_METAL, .amount = 0.6F},
    {MATERIAL_METAL, .amount = 0},
    {MATERIAL_DIELECTRIC, .amount = 1.5F},
    {MATERIAL_DIELECTRIC, .amount = 0.8F},
    {MATERIAL_PRINCIPLED, 1.5F, .roughness = 0.5F, .metallic = 0.3F, .coat = 1},
    {MATERIAL_PRINCIPLED, 1.5F, .roughness = 0, .transmission = 1, .coat = 1},
    {MATERIAL_PRINCIPLED, 1.5F, .roughness = 0.6F, .transmission = 1},
    {MATERIAL_PRINCIPLED, 1.5F, .roughness = 0.4F, .translucency = 0.6F},
};

/* How much each direction counts on the light's side, and on the camera's. */
static Floats source(Vecs d) { return d.z * d.z * (1.2F + d.x + 0.2F * d.z); }
static Floats sensor(Vecs d) { return d.z * d.z * (1.5F - d.x - 0.4F * d.z); }

/* Paths start on both sides, by the cosine. */
static double carried(size_t number, TransportMode mode) {
    enum { DRAWS = 1 << 16 };
    Materials materials = {.kind = splat_word(CASES[number].kind),
                           .color = grey(splat(0.8F)),
                           .amount = splat(CASES[number].amount),
                           .has_fields = CASES[number].kind == MATERIAL_PRINCIPLED};
    materials.fields = (Fields){.roughness = splat(CASES[number].roughness),
                                .metallic = splat(CASES[number].metallic),
                                .transmission = splat(CASES[number].transmission),
                                .coat = splat(CASES[number].coat),
                                .coat_roughness = splat(0.3F),
                                .translucency = splat(CASES[number].translucency)};
    double sum = 0;
    for (uint32_t i = 0; i < DRAWS; i += LANES) {
        Words n = lane_numbers() + i;
        Mask front = (n & 1) == 0;
        Floats side = choose(front, splat(1), splat(-1));
        Vecs start = scale(cosine_weighted((Square){(to_floats(n) + 0.5F) / (float)DRAWS,
                                                    uniform_of(n * 0x9E3779B9U)}),
                           side);
        Vecs normal = scale(in_all_lanes(rt_vec3(0, 0, 1)), side);
        Surface surface = {
            .normal = normal,
            .smooth = normal,
            .front = front,
            .is_mapped = CASES[number].tilt != 0,
            .shading = scale(in_all_lanes(rt_unit(rt_vec3(CASES[number].tilt, 0, 1))), side)};
        Bsdf bsdf;
        bsdf_open(&bsdf, &surface, &materials, scale(start, splat(-1)), materials.amount,
                  (Mask){0});
        Square at = {uniform_of(n * 0x6A09E667U), uniform_of(n * 0xBB67AE85U)};
        BsdfSample sample = bsdf_sample(&bsdf, at, uniform_of(mix(n)), true, mode);
        Floats value =
            sample.weight.x * (mode == FROM_LIGHT ? source(start) * sensor(sample.direction)
                                                  : sensor(start) * source(sample.direction));
        for (int lane = 0; lane < LANES; lane++) sum += value[lane];
    }
    return sum / DRAWS;
}

START_TEST(both_transport_modes_carry_the_same_light) {
    double from_camera = carried((size_t)_i, FROM_CAMERA);
    ck_assert_double_gt(from_camera, 0.1);
    ck_assert_double_eq_tol(carried((size_t)_i, FROM_LIGHT) / from_camera, 1, 0.015);
}
END_TEST

void add_adjoint_tests(TCase *tests) {
    tcase_add_loop_test(tests, both_transport_modes_carry_the_same_light, 0,
                        sizeof CASES / sizeof *CASES);
}
