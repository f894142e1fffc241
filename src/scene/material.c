#include "scene/material.h"
#include "base/memory.h"
#include "scene/check.h"
#include <stdlib.h>

const RtMaterial DEFAULT_MATERIAL = {.kind = MATERIAL_LAMBERTIAN, .color = {0.5, 0.5, 0.5}};

static RtMaterial *material_new(MaterialKind kind, const char *name, RtVec3 color, double amount,
                                RtError *error) {
    RtMaterial *material = allocate(1, sizeof *material, error);
    Digest digest = DIGEST_NUMBERS(digest_text(0, name), color.x, color.y, color.z, amount);
    if (material) *material = (RtMaterial){1, kind, rt_max(color, rt_splat(0)), amount, digest};
    return material;
}

RtMaterial *rt_lambertian(RtVec3 albedo, RtError *error) {
    if (!check_albedo("albedo", albedo, error)) return NULL;
    return material_new(MATERIAL_LAMBERTIAN, "lambertian", albedo, 0, error);
}

RtMaterial *rt_metal(RtVec3 albedo, double fuzz, RtError *error) {
    if (!check_albedo("albedo", albedo, error) || !check_range("fuzz", fuzz, 0, 1, error))
        return NULL;
    return material_new(MATERIAL_METAL, "metal", albedo, fuzz, error);
}

RtMaterial *rt_dielectric(double ior, RtVec3 tint, RtError *error) {
    if (!check_range("ior", ior, 0.01, 100, error) || !check_albedo("tint", tint, error))
        return NULL;
    return material_new(MATERIAL_DIELECTRIC, "dielectric", tint, ior, error);
}

RtMaterial *rt_hemisphere(RtVec3 albedo, RtError *error) {
    if (!check_albedo("albedo", albedo, error)) return NULL;
    return material_new(MATERIAL_HEMISPHERE, "hemisphere", albedo, 0, error);
}

RtMaterial *rt_normal_material(RtError *error) {
    return material_new(MATERIAL_NORMAL, "normal", rt_splat(0), 0, error);
}

RtMaterial *material_retain(RtMaterial *material) {
    if (material) references_add(&material->references);
    return material;
}

void rt_material_release(RtMaterial *material) {
    if (material && references_drop(&material->references)) free(material);
}
