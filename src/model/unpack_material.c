/* From MaterialRecords to principled materials. */
#include "base/memory.h"
#include "model/unpack.h"
#include "scene/material.h"
#include "scene/texture.h"

/* A texture that cannot be read is done without, like one that is missing, unless the fault is
 * this machine's: another would then make a different picture. */
static RtTexture *image_numbered(Unpacking *unpacking, uint32_t number) {
    if (number == 0 || number > unpacking->images.count) return NULL;
    MessageImage *image = (MessageImage *)unpacking->images.items + number - 1;
    if (image->is_tried) return image->texture;
    RtError error;
    char name[32];
    snprintf(name, sizeof name, "embedded texture %u", number);
    image->is_tried = true;
    image->texture =
        texture_of_file(unpacking->options->textures, image->path ? image->path : name,
                        image->path ? NULL : &image->bytes, !unpacking->ignores_profiles, &error);
    if (image->texture)
        unpacking->bytes += rt_texture_bytes(image->texture);
    else if (is_out_of_memory(&error))
        unpacking->lacks_memory = true;
    else
        warn_of(unpacking, error.message);
    return image->texture;
}

/* NaN becomes `low`. */
static double cut_to(double value, double low, double high) { return fmin(fmax(value, low), high); }

static RtVec3 cut_each_to(RtVec3 v, double high) {
    return rt_vec3(cut_to(v.x, 0, high), cut_to(v.y, 0, high), cut_to(v.z, 0, high));
}

/* Heights are grey, and normals lean to blue. */
static bool holds_normals(const RtTexture *texture) {
    enum { TRIES = 64 };
    double lean = 0;
    for (int i = 0; i < TRIES; i++) {
        double inputs[RT_INPUTS] = {
            [RT_INPUT_U] = (i + 0.5) / TRIES, [RT_INPUT_V] = fmod(0.618 * i, 1)};
        RtVec3 color;
        RtError unused;
        if (rt_texture_color(texture, inputs, &color, &unused))
            lean += color.z - (color.x + color.y) / 2;
    }
    return lean > 0.1 * TRIES;
}

/* No format says how high a bump map's white is. This is its share of the size of the mesh. */
#define BUMP_HEIGHT 0.002

/* Blender, among others, calls a normal map a bump map. */
static void settle_normal_mapping(Unpacking *unpacking, MaterialInput *inputs, double size) {
    RtTexture *bump = image_numbered(unpacking, inputs[SLOT_BUMP].image);
    if (bump && holds_normals(bump)) {
        if (!inputs[SLOT_NORMAL].image) inputs[SLOT_NORMAL] = inputs[SLOT_BUMP];
        inputs[SLOT_BUMP].image = 0;
    }
    inputs[SLOT_BUMP].view.factor = rt_scale(inputs[SLOT_BUMP].view.factor, BUMP_HEIGHT * size);
    RtImageView *normal = &inputs[SLOT_NORMAL].view;
    double strength = cut_to(normal->factor.x, -100, 100);
    normal->factor = rt_vec3(strength, strength, 1);
    normal->offset = rt_vec3((1 - strength) / 2, (1 - strength) / 2, 0);
}

/* The paint holds a reference to its texture. */
static bool make_paint(Unpacking *unpacking, MaterialInput input, Slot slot, RtPaint *paint) {
    RtImageView *view = &input.view;
    if (slot < SLOT_NORMAL) view->factor = cut_each_to(view->factor, slot == SLOT_EMIT ? 1e20 : 1);
    bool is_needed = !rt_equal(view->factor, rt_splat(0));
    RtTexture *image = is_needed ? image_numbered(unpacking, input.image) : NULL;
    if (image && view->channel == RT_ALPHA && !rt_texture_has_alpha(image)) image = NULL;
    if (image) {
        paint->texture = rt_texture_view(image, view, unpacking->error);
        return paint->texture != NULL;
    }
    paint->color = view->cutoff > 0 ? rt_splat(view->factor.x >= view->cutoff) : view->factor;
    /* A glowing spot must not spread over the whole surface for want of its map. */
    if (slot == SLOT_EMIT && input.image) paint->color = rt_splat(0);
    return true;
}

static RtMaterial *make_material(Unpacking *unpacking, MaterialRecord record, double size) {
    RtPaint paints[SLOTS] = {{{0}, NULL}};
    settle_normal_mapping(unpacking, record.inputs, size);
    bool ok = true;
    for (Slot slot = 0; ok && slot < SLOTS; slot++)
        ok = make_paint(unpacking, record.inputs[slot], slot, &paints[slot]);
    RtPrincipled fields = rt_principled_default();
    fields.color = paints[SLOT_COLOR];
    fields.metallic = paints[SLOT_METALLIC];
    fields.roughness = paints[SLOT_ROUGHNESS];
    fields.ior = rt_amount(cut_to(record.ior, 1, 4));
    fields.transmission = paints[SLOT_TRANSMISSION];
    fields.thin = record.is_thin != 0;
    fields.coat = paints[SLOT_COAT];
    fields.coat_roughness = rt_amount(cut_to(record.coat_roughness, 0, 1));
    fields.emit = paints[SLOT_EMIT];
    fields.alpha = paints[SLOT_ALPHA];
    fields.normal.texture = paints[SLOT_NORMAL].texture;
    fields.bump.texture = paints[SLOT_BUMP].texture;
    RtMaterial *material = ok ? rt_principled(&fields, unpacking->error) : NULL;
    if (material) material_keep_emit_untinted(material);
    for (int slot = 0; slot < SLOTS; slot++) rt_texture_release(paints[slot].texture);
    return material;
}

bool unpack_material(Unpacking *unpacking, uint32_t number, double size, RtMaterial **material) {
    *material = unpacking->options->material;
    if (*material || number == 0) return true;
    if (number > unpacking->materials.count) return bad_message(unpacking);
    MessageMaterial *sent = (MessageMaterial *)unpacking->materials.items + number - 1;
    if (!sent->material) sent->material = make_material(unpacking, *sent->record, size);
    *material = sent->material;
    return *material != NULL;
}
