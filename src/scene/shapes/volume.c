/* Fog in a boundary. */
#include "math/floats.h"
#include "scene/check.h"
#include "scene/formula/formula.h"
#include "scene/shape.h"

static bool check_boundary(const RtShape *boundary, RtError *error) {
    if (boundary->lamps_and_volumes)
        return FAIL(error, "'boundary' must not hold a lamp or another volume");
    if (boundary->contents & HAS_PLANE ||
        (boundary->contents & HAS_STRAY_FACES && boundary->primitives == 1))
        return FAIL(error,
                    "'boundary' must be a closed shape, such as a box: a flat one has no inside");
    return true;
}

static bool check_fog(const RtFog *fog, RtError *error) {
    if (!fog->varying_emit && !check_radiance("emit", fog->emit, error)) return false;
    if (fog->varying_density) return check_size("max_density", fog->max_density, error);
    return check_size("density", fog->density.x, error) &&
           check_size("density", fog->density.y, error) &&
           check_size("density", fog->density.z, error);
}

/* Grey fog that does not glow has the digest that stored checkpoints know. */
static Digest digest_of(const Volume *volume) {
    Digest digest = DIGEST_NUMBERS(volume->wrapper.base.digest, volume->density);
    if (volume->formula) digest = digest_pair(digest, volume->formula->digest);
    if (!rt_equal(volume->hue, rt_splat(1)))
        digest = digest_bytes(digest_text(digest, "hue"), &volume->hue, sizeof volume->hue);
    if (rt_largest(volume->emit) > 0)
        digest = digest_bytes(digest_text(digest, "emit"), &volume->emit, sizeof volume->emit);
    return volume->emit_formula ? digest_pair(digest, volume->emit_formula->digest) : digest;
}

RtShape *rt_fog(RtShape *boundary, const RtFog *fog, RtError *error) {
    if (!check_boundary(boundary, error) || !check_fog(fog, error)) return NULL;
    RtMaterial *material = fog_material(fog->albedo, fog->anisotropy, error);
    Volume *volume =
        material ? shape_wrap(sizeof *volume, FORM_VOLUME, "volume", boundary, material, error)
                 : NULL;
    rt_material_release(material);
    if (!volume) return NULL;
    RtVec3 color = fog->varying_density ? rt_splat(fog->max_density) : fog->density;
    double most = volume->density = rt_largest(color);
    volume->hue = most > 0 ? rt_vec3(color.x / most, color.y / most, color.z / most) : rt_splat(1);
    volume->formula = formula_retain(fog->varying_density);
    volume->emit = fog->varying_emit ? rt_splat(1) : fog->emit;
    volume->emit_formula = formula_retain(fog->varying_emit);
    RtShape *shape = &volume->wrapper.base;
    shape->primitives = 0; /* the boundary is not drawn */
    shape->lamps_and_volumes = boundary->primitives > 0;
    shape->contents = HAS_VOLUME;
    shape->digest = digest_of(volume);
    return shape;
}

RtShape *rt_volume(RtShape *boundary, double density, RtPaint albedo, double anisotropy,
                   RtError *error) {
    RtFog fog = {.density = rt_splat(density), .albedo = albedo, .anisotropy = anisotropy};
    return rt_fog(boundary, &fog, error);
}

RtShape *rt_varying_volume(RtShape *boundary, RtFormula *density, double max_density,
                           RtPaint albedo, double anisotropy, RtError *error) {
    RtFog fog = {.varying_density = density,
                 .max_density = max_density,
                 .albedo = albedo,
                 .anisotropy = anisotropy};
    return check_number_formula("density", density, error) ? rt_fog(boundary, &fog, error) : NULL;
}
