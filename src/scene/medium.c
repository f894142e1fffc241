/* What fills a clear solid. */
#include "math/floats.h"
#include "scene/check.h"
#include "scene/material.h"

RtMedium rt_medium_default(void) { return (RtMedium){.absorb = {1, 1, 1}, .absorb_distance = 1}; }

/* Beer's law. Black stands for a share so small that any thickness shows none of it. */
static RtVec3 absorption_of(const RtMedium *medium) {
    if (medium->absorb_distance == 0) return rt_splat(0);
    RtVec3 left = rt_max(medium->absorb, rt_splat(1e-300));
    RtVec3 depth = {-log(left.x), -log(left.y), -log(left.z)};
    return rt_max(rt_splat(0),
                  rt_min(rt_scale(depth, 1 / medium->absorb_distance), rt_splat(1e30)));
}

/* The principled material gets its colour in two crossings. */
static RtVec3 tint_of(const RtMaterial *material) {
    RtVec3 color = read_floats(material->flat.color);
    if (material->kind == MATERIAL_DIELECTRIC) return color;
    return rt_vec3(sqrt(color.x), sqrt(color.y), sqrt(color.z));
}

static void fill(RtMaterial *material, RtPaint ior, const RtMedium *medium) {
    FlatMedium *flat = &material->fields->flat.medium;
    RtVec3 absorption = absorption_of(medium);
    bool absorbs = rt_largest(absorption) > 0;
    Digest inside = DIGEST_NUMBERS(0, medium->priority, absorption.x, absorption.y, absorption.z);
    flat->priority = medium->priority;
    flat->is_relative = material->kind == MATERIAL_DIELECTRIC;
    flat->id = (uint32_t)digest_paint(inside + flat->is_relative, ior);
    flat->ior = (float)fmax(paint_mean(ior).x, flat->is_relative ? 0.01 : 1);
    write_floats(flat->absorption, absorption);
    write_floats(flat->tint, tint_of(material));
    if (absorbs) material->flat.traits |= TRAIT_ABSORBING;
    if (absorbs || medium->priority)
        material_set_digest(material, digest_pair(material->digest, inside));
}

RtMaterial *material_with_medium(RtMaterial *material, RtPaint ior, const RtMedium *medium,
                                 RtError *error) {
    if (material && !(check_albedo("absorb", medium->absorb, error) &&
                      check_size("absorb_distance", medium->absorb_distance, error))) {
        rt_material_release(material);
        return NULL;
    }
    material = material_with_fields(material, error);
    if (!material) return NULL;
    material->fields->medium = *medium;
    if (material->flat.traits & TRAIT_MEDIUM) fill(material, ior, medium);
    return material;
}
