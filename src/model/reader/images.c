/* The textures that a material of Assimp's names, and how each is laid on. */
#include "base/path.h"
#include "model/reader/properties.h"
#include "model/reader/text.h"
#include <stdlib.h>

/* It is named "*0" and so on, or like the file that it came from. */
static const struct aiTexture *find_embedded(const AiScene *scene, const char *name) {
    if (name[0] == '*') {
        unsigned long index = strtoul(name + 1, NULL, 10);
        return index < scene->mNumTextures ? scene->mTextures[index] : NULL;
    }
    for (unsigned i = 0; i < scene->mNumTextures; i++)
        if (strcmp(path_name(scene->mTextures[i]->mFilename.data), path_name(name)) == 0)
            return scene->mTextures[i];
    return NULL;
}

static uint32_t send_as_ppm(Reader *reader, const struct aiTexture *texture) {
    char size[32];
    snprintf(size, sizeof size, "%u %u 255", texture->mWidth, texture->mHeight);
    List ppm = {0};
    add_line(reader, &ppm, "P6", size);
    for (size_t i = 0; i < (size_t)texture->mWidth * texture->mHeight; i++) {
        struct aiTexel texel = texture->pcData[i];
        add_bytes(reader, &ppm, (uint8_t[]){texel.r, texel.g, texel.b}, 3);
    }
    uint32_t number = send_image_bytes(reader, ppm.items, ppm.count);
    free(ppm.items);
    return number;
}

static uint32_t send_image(Reader *reader, const AiScene *scene, const char *name) {
    const struct aiTexture *texture = find_embedded(scene, name);
    if (!texture) return send_image_file(reader, reader->path, name);
    uint64_t *known = entry(reader, &reader->images, digest_text(0, name));
    /* Without a height, it is the bytes of a file. */
    if (!*known)
        *known =
            1 + (texture->mHeight ? send_as_ppm(reader, texture)
                                  : send_image_bytes(reader, texture->pcData, texture->mWidth));
    return (uint32_t)*known - 1;
}

static void read_transform(const AiMaterial *material, unsigned type, double uv[2][3]) {
    struct aiUVTransform t;
    if (!copy_property(material, AI_MATKEY_UVTRANSFORM(type, 0), &t, sizeof t)) return;
    double x = (double)t.mTranslation.x, y = (double)t.mTranslation.y, wide = (double)t.mScaling.x,
           high = (double)t.mScaling.y, c = cos((double)t.mRotation), s = sin((double)t.mRotation);
    const double rows[2][3] = {{wide * c, -wide * s, x + wide * (1 - c + s) / 2},
                               {high * s, high * c, y + high * (1 - c - s) / 2}};
    memcpy(uv, rows, sizeof rows);
}

static RtWrap wrap_of(double mode) {
    if (mode == aiTextureMapMode_Mirror) return RT_WRAP_MIRROR;
    return mode == aiTextureMapMode_Wrap ? RT_WRAP_REPEAT : RT_WRAP_CLAMP;
}

bool read_texture(Reader *reader, const AiScene *scene, const AiMaterial *material, unsigned type,
                  MaterialUse *use, MaterialInput *input) {
    const char *name = text_property(material, AI_MATKEY_TEXTURE(type, 0));
    if (!*name) return false;
    uint32_t set = (uint32_t)(int)number_property(material, AI_MATKEY_UVWSRC(type, 0), 0) %
                   AI_MAX_NUMBER_OF_TEXTURECOORDS;
    if (use->has_textures && set != use->uv_set) {
        leave_out(reader, "maps on a second set of uvs in one material");
        return false;
    }
    use->has_textures = true;
    use->uv_set = set;
    input->image = send_image(reader, scene, name);
    RtImageView *view = &input->view;
    view->wrap[0] = wrap_of(number_property(material, AI_MATKEY_MAPPINGMODE_U(type, 0), 0));
    view->wrap[1] = wrap_of(number_property(material, AI_MATKEY_MAPPINGMODE_V(type, 0), 0));
    read_transform(material, type, view->uv);
    return input->image != MISSING_IMAGE;
}
