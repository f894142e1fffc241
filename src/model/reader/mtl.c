/* An OBJ's material library, taken much as Blender takes it. */
#include "model/reader/text.h"
#include <strings.h>

/* What a material says, before it is known what it leaves unsaid. NaN is for that. */
typedef struct {
    const char *name;
    MaterialRecord record;
    double shininess, roughness, metallic, dissolve, transparency, illum;
    RtVec3 ambient, specular, filter;
} MtlMaterial;

static MtlMaterial new_mtl(const char *name) {
    MtlMaterial mtl = {
        .name = name, .record = plain_material(), .illum = 2, .specular = rt_splat(0.5)};
    mtl.shininess = mtl.roughness = mtl.metallic = mtl.dissolve = (double)NAN;
    mtl.ambient = mtl.filter = rt_splat((double)NAN);
    mtl.record.inputs[SLOT_COLOR].view.factor = rt_splat(0.8);
    return mtl;
}

static bool is(const char *word, const char *expected) { return strcasecmp(word, expected) == 0; }

static void read_option(MaterialInput *input, const char *option, char **line, double *strength) {
    double numbers[3] = {0};
    if (is(option, "-s") || is(option, "-o")) {
        bool is_scale = is(option, "-s");
        numbers[0] = numbers[1] = is_scale;
        take_numbers(line, numbers, 3);
        for (int i = 0; i < 2; i++) input->view.uv[i][is_scale ? i : 2] = numbers[i];
    } else if (is(option, "-bm")) {
        take_numbers(line, strength, 1);
    } else if (!take_numbers(line, numbers, 3)) {
        const char *value = take_word(line), *channels = "rgbm",
                   *channel = strchr(channels, *value);
        if (is(option, "-clamp") && is(value, "on"))
            input->view.wrap[0] = input->view.wrap[1] = RT_WRAP_CLAMP;
        if (is(option, "-imfchan") && channel && *channel)
            input->view.channel = (RtChannel)(channel - channels);
    }
}

static bool starts_with_option(const char *line) {
    char word[16];
    snprintf(word, sizeof word, " %.*s ", (int)strcspn(line, " \t"), line);
    return strcasestr(" -blendu -blendv -bm -boost -cc -clamp -imfchan -mm -o -s -t -texres -type ",
                      word) != NULL;
}

static void read_map(Reader *reader, const char *path, MaterialInput *input, Slot slot,
                     char *line) {
    double strength = 1;

    while (*line && starts_with_option(line)) {
        const char *option = take_word(&line);
        read_option(input, option, &line, &strength);
    }
    if (*line) input->image = send_image_file(reader, path, line);
    if (slot >= SLOT_NORMAL) input->view.factor = rt_splat(strength);
}

/* Blender writes its roughness map as map_Ns, and its metallic one as map_refl. */
static const struct {
    const char *keyword;
    Slot slot;
} MAPS[] = {{"map_Kd", SLOT_COLOR},     {"map_Pm", SLOT_METALLIC},  {"map_refl", SLOT_METALLIC},
            {"map_Pr", SLOT_ROUGHNESS}, {"map_Ns", SLOT_ROUGHNESS}, {"map_Ke", SLOT_EMIT},
            {"map_d", SLOT_ALPHA},      {"norm", SLOT_NORMAL},      {"map_Kn", SLOT_NORMAL},
            {"map_Bump", SLOT_BUMP},    {"bump", SLOT_BUMP}};

static bool takes_numbers(const char *keyword) {
    return is_one_of(keyword, "Kd Ke Pc Ka Ks Tf Pcr Ni Ns Pr Pm d Tr illum");
}

static void read_value(Reader *reader, MtlMaterial *mtl, const char *keyword, char *line) {
    if (!mtl->name || !takes_numbers(keyword)) return;
    line[strcspn(line, "#")] = '\0';
    double n[3];
    int count = take_numbers(&line, n, 3);
    if (count < 3 && *line)
        send_text(reader, RECORD_WARNING, "the material '%s' has '%s' for %s, where numbers belong",
                  mtl->name, line, keyword);
    if (count == 0) return;
    RtVec3 value = count == 3 ? rt_vec3(n[0], n[1], n[2]) : rt_splat(n[0]);
    MaterialInput *inputs = mtl->record.inputs;
    if (is(keyword, "Kd")) inputs[SLOT_COLOR].view.factor = value;
    if (is(keyword, "Ke")) inputs[SLOT_EMIT].view.factor = value;
    if (is(keyword, "Pc")) inputs[SLOT_COAT].view.factor = value;
    if (is(keyword, "Ka")) mtl->ambient = value;
    if (is(keyword, "Ks")) mtl->specular = value;
    if (is(keyword, "Tf")) mtl->filter = value;
    if (is(keyword, "Pcr")) inputs[SLOT_COAT_ROUGHNESS].view.factor = rt_splat(n[0]);
    if (is(keyword, "Ni")) mtl->record.ior = n[0];
    if (is(keyword, "Ns")) mtl->shininess = n[0];
    if (is(keyword, "Pr")) mtl->roughness = n[0];
    if (is(keyword, "Pm")) mtl->metallic = n[0];
    if (is(keyword, "d")) mtl->dissolve = n[0];
    if (is(keyword, "Tr")) mtl->transparency = n[0];
    if (is(keyword, "illum")) mtl->illum = n[0];
}

static double said_or(double value, double fallback) { return isnan(value) ? fallback : value; }

static double mean_of(RtVec3 v) { return (v.x + v.y + v.z) / 3; }

/* The illumination models 3, 5, 6 and 8 reflect. Blender then has its metallic in Ka, and others
 * have a mirror's colour in Ks. */
static void settle_metal(MtlMaterial *mtl) {
    RtVec3 *color = &mtl->record.inputs[SLOT_COLOR].view.factor;
    double illum = mtl->illum, ambient = mean_of(mtl->ambient), metallic = 0;
    if ((illum == 3 || illum == 6) && ambient > 0) {
        metallic = ambient;
    } else if ((illum == 3 || illum == 5 || illum == 8) && isnan(mtl->metallic) &&
               rt_largest(mtl->specular) > rt_largest(*color)) {
        metallic = 1;
        *color = mtl->specular;
    }
    mtl->record.inputs[SLOT_METALLIC].view.factor = rt_splat(said_or(mtl->metallic, metallic));
}

/* Scanners write Tr 1 for opaque, and nobody means a material to be invisible by it.
 * The models 6 and 7 refract, and Tf is the tint. Beside Pr, it is the share that is transmitted.
 * What is opaque has its index from Ks, where 0.5 is a reflectance of 4%. */
static void settle_glass(MtlMaterial *mtl) {
    MaterialInput *inputs = mtl->record.inputs;
    double alpha = said_or(mtl->dissolve, mtl->transparency < 1 ? 1 - mtl->transparency : 1);
    bool fades = alpha < 1 || inputs[SLOT_ALPHA].image;
    if (!isnan(mtl->roughness) && mtl->illum != 4 && mean_of(mtl->filter) > 0) {
        inputs[SLOT_TRANSMISSION].view.factor = mtl->filter;
    } else if (mtl->illum == 7 || (mtl->illum == 6 && !fades)) {
        inputs[SLOT_TRANSMISSION].view.factor = rt_splat(alpha = 1);
        inputs[SLOT_COLOR].view.factor = mean_of(mtl->filter) > 0 ? mtl->filter : rt_splat(1);
        inputs[SLOT_METALLIC].view.factor = rt_splat(0);
    } else {
        double root = mtl->illum < 2 ? 0 : sqrt(0.08 * fmin(mean_of(mtl->specular), 1));
        mtl->record.ior = (1 + root) / (1 - root);
    }
    inputs[SLOT_ALPHA].view.factor = rt_splat(alpha);
}

static void send_mtl(Reader *reader, MtlMaterial *mtl) {
    if (!mtl->name) return;
    MaterialInput *inputs = mtl->record.inputs;
    double roughness = mtl->illum >= 3 && mtl->illum != 4 && mtl->illum != 9 ? 0 : 1;
    if (mtl->shininess >= 0) roughness = 1 - sqrt(mtl->shininess / 1000);
    inputs[SLOT_ROUGHNESS].view.factor = rt_splat(said_or(mtl->roughness, roughness));
    settle_metal(mtl);
    settle_glass(mtl);
    /* A map stands in for the value beside it, which is often a leftover. */
    for (int slot = 0; slot < SLOT_NORMAL; slot++) {
        bool is_strength = slot == SLOT_EMIT && rt_largest(inputs[slot].view.factor) > 0;
        if (inputs[slot].image && inputs[slot].image != MISSING_IMAGE && !is_strength)
            inputs[slot].view.factor = rt_splat(1);
    }
    *entry(reader, &reader->material_names, digest_text(0, mtl->name)) =
        send_material(reader, &mtl->record);
}

/* Blender writes each of its values, also where that is 0. */
static void note_unused(Reader *reader, const char *keyword, char *line) {
    static const struct {
        const char *keywords, *name;
    } unused[] = {{"map_Ks", "specular maps"},
                  {"disp map_disp", "displacement maps"},
                  {"decal", "decals"},
                  {"refl", "reflection maps"},
                  {"Ps map_Ps", "sheen"},
                  {"aniso", "anisotropy"},
                  {"map_Tr map_Tf", "transmission maps"},
                  {"map_Pc map_Pcr", "coat maps"},
                  {"map_RMA map_ORM", "packed maps"}};
    double value = 1;
    for (size_t i = 0; reader->wants_materials && *line && i < COUNT_OF(unused); i++) {
        if (!is_one_of(keyword, unused[i].keywords)) continue;
        take_numbers(&line, &value, 1);
        if (value != 0) leave_out(reader, "%s", unused[i].name);
    }
}

void read_mtl(Reader *reader, const char *path) {
    Content rest = as_text(reader, read_content(reader, path));
    MtlMaterial mtl = new_mtl(NULL);
    for (char *line; (line = take_line(&rest));) {
        const char *keyword = take_word(&line);
        if (is(keyword, "newmtl")) {
            send_mtl(reader, &mtl);
            mtl = new_mtl(line);
            continue;
        }
        note_unused(reader, keyword, line);
        size_t map = 0;
        while (map < COUNT_OF(MAPS) && !is(keyword, MAPS[map].keyword)) map++;
        if (map == COUNT_OF(MAPS))
            read_value(reader, &mtl, keyword, line);
        else
            read_map(reader, path, &mtl.record.inputs[MAPS[map].slot], MAPS[map].slot, line);
    }
    send_mtl(reader, &mtl);
}
