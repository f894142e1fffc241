/* A mix of two materials. To all but the kernel's shading it is a principled material, which has
 * the traits of all its parts, and about their mean colour, emission and alpha. */
#include "kernel/flat/mix.h"
#include "base/memory.h"
#include "math/floats.h"
#include "scene/check.h"
#include "scene/material.h"

static const FlatMix *mix_of(const RtMaterial *material) {
    return material->fields ? material->fields->flat.mix : NULL;
}

/* With those that an amount of 0 or 1 leaves out, so that it bounds the depth too. */
static size_t count_leaves(const RtMaterial *material) {
    if (!mix_of(material)) return 1;
    return count_leaves(material->fields->mixed[0]) + count_leaves(material->fields->mixed[1]);
}

static bool check_mix(const RtMaterial *a, const RtMaterial *b, RtPaint amount, RtError *error) {
    if (!a || !b) return FAIL(error, "'%s' must be a material", a ? "b" : "a");
    if ((a->flat.traits | b->flat.traits) & TRAIT_CATCHER)
        return FAIL(error, "'%s' is a shadow catcher, which is no surface and cannot be mixed",
                    a->flat.traits & TRAIT_CATCHER ? "a" : "b");
    if (count_leaves(a) + count_leaves(b) > MAX_MIX_PARTS)
        return FAIL(error, "too many materials in one mix: the limit is %d", MAX_MIX_PARTS);
    return amount.texture || check_range("amount", paint_amount(amount), 0, 1, error);
}

static uint32_t count_parts(const RtMaterial *material) {
    return mix_of(material) ? mix_of(material)->count : 1;
}

static void add_part(FlatMix *mix, MaterialKind kind, const FlatMaterial *material) {
    MixPart *part = &mix->parts[mix->count++];
    *part = (MixPart){.kind = kind, .material = *material};
    if (!material->fields) return;
    part->fields = *material->fields;
    part->material.fields = &part->fields;
}

/* Returns where the next split goes. */
static MixSplit *add_parts(FlatMix *mix, MixSplit *next, const RtMaterial *material) {
    const FlatMix *inner = mix_of(material);
    if (!inner) add_part(mix, material->kind, &material->flat);
    for (uint32_t i = 0; inner && i + 1 < inner->count; i++) {
        MixSplit split = inner->splits[i];
        *next++ = (MixSplit){split.map, split.amount, mix->count + split.first,
                             mix->count + split.middle, mix->count + split.end};
    }
    for (uint32_t i = 0; inner && i < inner->count; i++)
        add_part(mix, inner->parts[i].kind, &inner->parts[i].material);
    return next;
}

static bool lets_paths_out(const MixPart *part) {
    uint32_t traits = part->material.traits;
    return !(traits & TRAIT_MEDIUM) &&
           (traits & (TRAIT_CUTOUT | TRAIT_TRANSMISSIVE) || part->fields.values.translucency > 0);
}

/* A path may go in by one part and out by another, so all must be known as one medium. If it can
 * get out unnoticed there is none, as in a cutout. Returns that of the first glass, or NULL. */
static const FlatMedium *share_medium(FlatMix *mix) {
    const FlatMedium *first = NULL;
    for (uint32_t i = 0; i < mix->count; i++) mix->is_hollow |= lets_paths_out(&mix->parts[i]);
    for (MixPart *part = mix->parts; part < mix->parts + mix->count; part++) {
        if (mix->is_hollow) part->material.traits &= ~(uint32_t)(TRAIT_MEDIUM | TRAIT_ABSORBING);
        if (!(part->material.traits & TRAIT_MEDIUM)) continue;
        if (!first) first = &part->fields.medium;
        part->fields.medium.id = first->id;
    }
    return first;
}

static FlatMix *flatten(const RtMaterial *a, const RtMaterial *b, RtPaint amount, RtError *error) {
    uint32_t of_a = amount.texture || paint_amount(amount) < 1 ? count_parts(a) : 0,
             of_b = amount.texture || paint_amount(amount) > 0 ? count_parts(b) : 0;
    FlatMix *mix = allocate(1, sizeof *mix + (of_a + of_b) * sizeof(MixPart), error);
    if (!mix) return NULL;
    MixSplit *next = mix->splits;
    if (of_a && of_b)
        *next++ = (MixSplit){paint_map(amount), (float)paint_amount(amount), 0, of_a, of_a + of_b};
    if (of_a) next = add_parts(mix, next, a);
    if (of_b) add_parts(mix, next, b);
    return mix;
}

/* A map's mean is only a guess, and must not rule anything out. */
static double mean_share(RtPaint share) {
    return share.texture ? fmin(fmax(paint_mean(share).x, 0.05), 0.95) : paint_amount(share);
}

static double mean_alpha(const RtMaterial *material) {
    if (!(material->flat.traits & TRAIT_CUTOUT)) return 1;
    return mean_share(material_paint(material, FIELD_ALPHA,
                                     rt_splat((double)material->flat.fields->values.alpha)));
}

static RtVec3 mean_emit(const RtMaterial *material) {
    if (!is_lamp_kind(material->kind)) return rt_splat(0);
    const FlatMaterial *flat = &material->flat;
    return read_floats(flat->traits & TRAIT_PRINCIPLED ? flat->fields->values.emit : flat->color);
}

static RtMaterial *mean_material(const RtMaterial *a, const RtMaterial *b, RtPaint amount,
                                 RtError *error) {
    double share = mean_share(amount), of_b = share * mean_alpha(b),
           alpha = (1 - share) * mean_alpha(a) + of_b;
    if (alpha > 0) share = of_b / alpha;
    RtVec3 color = rt_lerp(read_floats(a->flat.color), read_floats(b->flat.color), share),
           emit = rt_lerp(mean_emit(a), mean_emit(b), share);
    RtPrincipled mean = rt_principled_default();
    mean.color = rt_color(rt_min(color, rt_splat(1)));
    mean.emit = rt_color(rt_min(emit, rt_splat((double)MOST_RADIANCE)));
    mean.alpha = rt_amount(fmin(alpha, 1));
    return rt_principled(&mean, error);
}

static void adopt_parts(RtMaterial *material, FlatMix *mix) {
    FlatFields *fields = &material->fields->flat;
    const FlatMedium *medium = share_medium(mix);
    if (medium) fields->medium = *medium;
    fields->mix = mix;
    fields->mapped = MIX_MAP;
    uint32_t traits = TRAIT_MIX | TRAIT_PRINCIPLED, dropped = TRAIT_UNTINTED_EMIT;
    for (const MixPart *part = mix->parts; part < mix->parts + mix->count; part++) {
        traits |= part->material.traits;
        if (is_lamp_kind(part->kind)) dropped |= ~part->material.traits & TRAIT_ONE_SIDED;
        fields->mapped |= part->fields.mapped;
    }
    material->flat.traits = traits & ~dropped;
}

RtMaterial *rt_mix(RtMaterial *a, RtMaterial *b, RtPaint amount, RtError *error) {
    if (!check_mix(a, b, amount, error)) return NULL;
    RtMaterial *material = mean_material(a, b, amount, error);
    FlatMix *mix = material ? flatten(a, b, amount, error) : NULL;
    if (!mix) {
        rt_material_release(material);
        return NULL;
    }
    adopt_parts(material, mix);
    material->fields->mixed[0] = material_retain(a);
    material->fields->mixed[1] = material_retain(b);
    material->fields->textures[FIELD_AMOUNT] = texture_retain(amount.texture);
    material->amount = paint_amount(amount);
    material->flat.inputs |= a->flat.inputs | b->flat.inputs | paint_inputs(amount);
    material->contents = a->contents | b->contents | HAS_MIX;
    Digest both = digest_pair(digest_pair(digest_text(0, "mix"), material_key(a)), material_key(b));
    material_set_digest(material, digest_paint(both, amount));
    return material;
}
