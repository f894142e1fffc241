/* From MaterialRecords to principled materials. */
#include "base/memory.h"
#include "math/angle.h"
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
    image->texture = texture_of_file(unpacking->options->textures, image->path ? image->path : name,
                                     image->path ? NULL : &image->bytes,
                                     !count_of(unpacking->file, RECORD_NO_PROFILES), &error);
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

static RtVec3 cut_each_to(RtVec3 v, double low, double high) {
    return rt_vec3(cut_to(v.x, low, high), cut_to(v.y, low, high), cut_to(v.z, low, high));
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
}

/* A strength scales how far a normal leans. */
static void apply_strength(RtImageView *normal) {
    double strength = cut_to(normal->factor.x, -100, 100);
    normal->factor = rt_vec3(strength, strength, 1);
    normal->offset = rt_vec3((1 - strength) / 2, (1 - strength) / 2, 0);
}

/* What a material is made of: the fields, and one paint more. */
typedef struct {
    RtPrincipled fields;
    RtPaint translucent_color;
} Paints;

#define AT(member) offsetof(Paints, member)

/* A map has no range. */
static const struct {
    size_t offset;
    double least, most;
} SLOT_FIELDS[SLOTS] = {
    [SLOT_COLOR] = {AT(fields.color), 0, 1},
    [SLOT_METALLIC] = {AT(fields.metallic), 0, 1},
    [SLOT_ROUGHNESS] = {AT(fields.roughness), 0, 1},
    [SLOT_TRANSMISSION] = {AT(fields.transmission), 0, 1},
    [SLOT_COAT] = {AT(fields.coat), 0, 1},
    [SLOT_EMIT] = {AT(fields.emit), 0, 1e20},
    [SLOT_ALPHA] = {AT(fields.alpha), 0, 1},
    [SLOT_NORMAL] = {AT(fields.normal), 0, 0},
    [SLOT_BUMP] = {AT(fields.bump), 0, 0},
    [SLOT_COAT_NORMAL] = {AT(fields.coat_normal), 0, 0},
    [SLOT_COAT_ROUGHNESS] = {AT(fields.coat_roughness), 0, 1},
    [SLOT_SPECULAR] = {AT(fields.specular), 0, 1},
    [SLOT_SPECULAR_COLOR] = {AT(fields.specular_color), 0, 1e6},
    [SLOT_SHEEN] = {AT(fields.sheen), 0, 1},
    [SLOT_SHEEN_ROUGHNESS] = {AT(fields.sheen_roughness), 0, 1},
    [SLOT_ANISOTROPY] = {AT(fields.anisotropy), 0, 1},
    [SLOT_ANISOTROPY_ANGLE] = {AT(fields.anisotropy_angle), -1e6, 1e6},
    [SLOT_IRIDESCENCE] = {AT(fields.iridescence), 0, 1},
    [SLOT_IRIDESCENCE_THICKNESS] = {AT(fields.iridescence_thickness), 0, 1e6},
    [SLOT_IRIDESCENCE_IOR] = {AT(fields.iridescence_ior), 1, 4},
    [SLOT_DISPERSION] = {AT(fields.dispersion), 0, 20},
    [SLOT_TRANSLUCENCY] = {AT(fields.translucency), 0, 1},
    [SLOT_TRANSLUCENT_COLOR] = {AT(translucent_color), 0, 1},
};

static RtPaint *paint_in(Paints *paints, Slot slot) {
    return (RtPaint *)((char *)paints + SLOT_FIELDS[slot].offset);
}

static RtTexture *view_for(RtTexture *image, const MaterialInput *input, RtError *error) {
    RtTexture *texture = rt_texture_view(image, &input->view, error);
    if (texture && input->on_second_uvs) texture_use_second_uvs(texture);
    return texture;
}

/* Degrees, from an image whose red and green are a direction. */
static RtTexture *angles_of(RtTexture *image, MaterialInput input, RtError *error) {
    double turn = input.view.factor.x;
    input.view.linear = true;
    input.view.channel = RT_ALL_COLORS;
    input.view.factor = rt_splat(2);
    input.view.offset = rt_splat(-1);
    RtTexture *directions = rt_texture_view(image, &input.view, error);
    RtGraph *graph = directions ? rt_graph_new(error) : NULL;
    RtFormula *formula = NULL;
    if (graph) {
        RtTerm inputs[RT_INPUTS] = {[RT_INPUT_U] = rt_input(graph, RT_INPUT_U)}, way[3];
        inputs[RT_INPUT_V] = rt_input(graph, RT_INPUT_V);
        rt_sample(graph, directions, inputs, way);
        RtTerm angle = rt_apply(graph, RT_OP_ATAN, way[1], way[0], 0);
        angle = rt_apply(graph, RT_OP_DIVIDE, angle, rt_constant(graph, radians(1)), 0);
        angle = rt_apply(graph, RT_OP_ADD, angle, rt_constant(graph, turn), 0);
        if (rt_graph_check(graph, error)) formula = rt_formula(graph, &angle, 1, error);
    }
    RtTexture *angles = formula ? rt_formula_texture(formula, error) : NULL;
    rt_formula_release(formula);
    if (graph) rt_graph_free(graph);
    rt_texture_release(directions);
    return angles;
}

/* The paint holds a reference to its texture. */
static bool make_paint(Unpacking *unpacking, MaterialInput input, Slot slot, RtPaint *paint) {
    RtImageView *view = &input.view;
    double least = SLOT_FIELDS[slot].least, most = SLOT_FIELDS[slot].most;
    if (most > 0) {
        view->offset = cut_each_to(view->offset, 0, most);
        view->factor = cut_each_to(view->factor, least - view->offset.x, most - view->offset.x);
    }
    bool is_angle = slot == SLOT_ANISOTROPY_ANGLE,
         is_needed = is_angle || !rt_equal(view->factor, rt_splat(0));
    RtTexture *image = is_needed ? image_numbered(unpacking, input.image) : NULL;
    if (image && view->channel == RT_ALPHA && !rt_texture_has_alpha(image)) image = NULL;
    if (image) {
        paint->texture = is_angle ? angles_of(image, input, unpacking->error)
                                  : view_for(image, &input, unpacking->error);
        paint->color = rt_splat(0);
        return paint->texture != NULL;
    }
    paint->color = cut_each_to(rt_add(view->factor, view->offset), least, most);
    if (view->cutoff > 0) paint->color = rt_splat(paint->color.x >= view->cutoff);
    /* A glowing spot must not spread over the whole surface for want of its map. */
    if (slot == SLOT_EMIT && input.image) paint->color = rt_splat(0);
    return true;
}

/* Only an image can heed the alpha of vertices, so a plain amount becomes one. */
static bool fade_by_vertices(RtPaint *alpha, double cutoff, RtError *error) {
    if (!alpha->texture) {
        RtImage *pixel = rt_image_new(1, 1, error);
        if (!pixel) return false;
        float value = (float)alpha->color.x;
        *rt_image_pixels(pixel) = (RtPixel){value, value, value, 1};
        alpha->texture = rt_image_texture(pixel, error);
        rt_image_release(pixel);
    }
    if (alpha->texture) texture_use_vertex_alpha(alpha->texture, cutoff);
    return alpha->texture != NULL;
}

static bool make_paints(Unpacking *unpacking, MaterialRecord *record, Paints *paints) {
    MaterialInput *inputs = record->inputs;
    double cutoff = inputs[SLOT_ALPHA].view.cutoff;
    if (record->has_vertex_alpha) inputs[SLOT_ALPHA].view.cutoff = 0;
    apply_strength(&inputs[SLOT_NORMAL].view);
    apply_strength(&inputs[SLOT_COAT_NORMAL].view);
    for (Slot slot = 0; slot < SLOTS; slot++)
        if (!make_paint(unpacking, inputs[slot], slot, paint_in(paints, slot))) return false;
    return !record->has_vertex_alpha ||
           fade_by_vertices(&paints->fields.alpha, cut_to(cutoff, 0, 2), unpacking->error);
}

static RtMaterial *principled_of(const RtPrincipled *fields, RtError *error) {
    RtMaterial *material = rt_principled(fields, error);
    if (material) material_keep_emit_untinted(material);
    return material;
}

/* Takes over both, which are NULL if they could not be made. */
static RtMaterial *mix_of(RtMaterial *a, RtMaterial *b, RtPaint amount, RtError *error) {
    RtMaterial *mix = a && b ? rt_mix(a, b, amount, error) : NULL;
    rt_material_release(a);
    rt_material_release(b);
    return mix;
}

static bool is_just(RtPaint paint, double value) {
    return !paint.texture && paint.color.x == value;
}

/* An unlit material has no alpha of its own. */
static RtMaterial *unlit_of(const RtPrincipled *fields, RtError *error) {
    RtMaterial *unlit = rt_unlit(fields->color, error);
    if (!unlit || is_just(fields->alpha, 1)) return unlit;
    RtPrincipled nothing = rt_principled_default();
    nothing.alpha = rt_amount(0);
    return mix_of(rt_principled(&nothing, error), unlit, fields->alpha, error);
}

/* Light that comes through in another colour than the base's takes a second material. */
static RtMaterial *lit_of(const Paints *paints, RtError *error) {
    RtPrincipled near = paints->fields, far = near;
    if (is_just(near.translucency, 0) || is_just(near.metallic, 1) ||
        digest_paint(0, near.color) == digest_paint(0, paints->translucent_color))
        return principled_of(&near, error);
    near.translucency = rt_amount(0);
    far.translucency = rt_amount(1);
    far.color = paints->translucent_color;
    return mix_of(principled_of(&near, error), principled_of(&far, error),
                  paints->fields.translucency, error);
}

/* The back of solid glass is where light leaves it, so that is never culled. */
static RtMaterial *make_material(Unpacking *unpacking, MaterialRecord record, double size) {
    settle_normal_mapping(unpacking, record.inputs, size);
    Paints paints = {.fields = rt_principled_default()};
    RtPrincipled *fields = &paints.fields;
    fields->ior = rt_amount(cut_to(record.ior, 1, 4));
    fields->thin = record.is_thin != 0;
    fields->medium.absorb = cut_each_to(record.absorb, 0, 1);
    fields->medium.absorb_distance = cut_to(record.absorb_distance, 0, 1e30);
    RtMaterial *material = NULL;
    if (make_paints(unpacking, &record, &paints))
        material = record.is_unlit ? unlit_of(fields, unpacking->error)
                                   : lit_of(&paints, unpacking->error);
    if (material && record.is_single_sided && (fields->thin || is_just(fields->transmission, 0)))
        material_cull_back(material);
    for (Slot slot = 0; slot < SLOTS; slot++) rt_texture_release(paint_in(&paints, slot)->texture);
    return material;
}

static MaterialRecord record_in(const uint8_t *bytes) {
    MaterialRecord record = plain_material();
    memcpy(&record, bytes, offsetof(MaterialRecord, inputs));
    const MaterialInput *sent = (const void *)(bytes + offsetof(MaterialRecord, inputs));
    for (Slot slot = 0; slot < SLOTS; slot++)
        if (record.sent_slots >> slot & 1) record.inputs[slot] = *sent++;
    return record;
}

bool unpack_material(Unpacking *unpacking, uint32_t number, double size, RtMaterial **material) {
    const ModelFile *file = unpacking->file;
    *material = file->given;
    if (*material || number == 0) return true;
    if (!file->materials[number])
        file->materials[number] =
            make_material(unpacking, record_in(head_of(file, RECORD_MATERIAL, number)), size);
    *material = file->materials[number];
    return *material != NULL;
}
