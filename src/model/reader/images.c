/* The textures that a material of Assimp's names, and how each is laid on. */
#include "base/path.h"
#include "model/reader/properties.h"
#include "model/reader/text.h"
#include <assimp/GltfMaterial.h>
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

static void send_as_ppm(Reader *reader, const struct aiTexture *texture) {
    char size[32];
    snprintf(size, sizeof size, "%u %u 255", texture->mWidth, texture->mHeight);
    List ppm = {0};
    add_line(reader, &ppm, "P6", size);
    for (size_t i = 0; i < (size_t)texture->mWidth * texture->mHeight; i++) {
        struct aiTexel texel = texture->pcData[i];
        add_bytes(reader, &ppm, (uint8_t[]){texel.r, texel.g, texel.b}, 3);
    }
    send_record(reader, RECORD_IMAGE_BYTES, ppm.items, ppm.count);
    free(ppm.items);
}

static uint32_t send_image(Reader *reader, const AiScene *scene, const char *name) {
    const struct aiTexture *texture = find_embedded(scene, name);
    if (!texture) return send_image_file(reader, reader->path, name);
    uint64_t *known = entry(reader, &reader->images, digest_text(0, name));
    if (!*known) {
        /* Without a height, it is the bytes of a file. */
        if (texture->mHeight)
            send_as_ppm(reader, texture);
        else
            send_record(reader, RECORD_IMAGE_BYTES, texture->pcData, texture->mWidth);
        *known = 1 + ++reader->image_count;
    }
    return (uint32_t)*known - 1;
}

/* Assimp turns v upside down, and restates a glTF's transform as one about the image's centre, in
 * a way that is wrong for unequal scales. This undoes that. */
static void write_gltf_transform(double uv[2][3], double x, double y, double wide, double high,
                                 double angle) {
    double c = cos(angle), s = -sin(angle);
    double offset_u = x - wide / 2 * (1 + s - c), offset_v = high / 2 * (s + c - 1) + 1 - high - y;
    const double rows[2][3] = {{wide * c, -high * s, offset_u + high * s},
                               {wide * s, high * c, 1 - offset_v - high * c}};
    memcpy(uv, rows, sizeof rows);
}

static void read_transform(const Reader *reader, const AiMaterial *material, unsigned type,
                           double uv[2][3]) {
    struct aiUVTransform t;
    if (!copy_property(material, AI_MATKEY_UVTRANSFORM(type, 0), &t, sizeof t)) return;
    double x = (double)t.mTranslation.x, y = (double)t.mTranslation.y, wide = (double)t.mScaling.x,
           high = (double)t.mScaling.y, c = cos((double)t.mRotation), s = sin((double)t.mRotation);
    const double rows[2][3] = {{wide * c, -wide * s, x + wide * (1 - c + s) / 2},
                               {high * s, high * c, y + high * (1 - c - s) / 2}};
    memcpy(uv, rows, sizeof rows);
    if (reader->format == FORMAT_GLTF)
        write_gltf_transform(uv, x, y, wide, high, (double)t.mRotation);
}

static RtWrap wrap_of(double mode) {
    if (mode == aiTextureMapMode_Mirror) return RT_WRAP_MIRROR;
    return mode == aiTextureMapMode_Wrap ? RT_WRAP_REPEAT : RT_WRAP_CLAMP;
}

bool read_texture(Reader *reader, const AiScene *scene, const AiMaterial *material, unsigned type,
                  MaterialUse *use, MaterialInput *input) {
    enum { GL_NEAREST = 9728 };
    const char *name = text_property(material, AI_MATKEY_TEXTURE(type, 0));
    if (!*name) return false;
    uint32_t set = (uint32_t)(int)number_property(material, AI_MATKEY_UVWSRC(type, 0), 0) %
                   AI_MAX_NUMBER_OF_TEXTURECOORDS;
    if (use->has_textures && set != use->uv_set) {
        send_text(reader, RECORD_WARNING,
                  "the texture '%s' is left out: a material can use only one set of uvs", name);
        return false;
    }
    use->has_textures = true;
    use->uv_set = set;
    input->image = send_image(reader, scene, name);
    RtImageView *view = &input->view;
    view->wrap[0] = wrap_of(number_property(material, AI_MATKEY_MAPPINGMODE_U(type, 0), 0));
    view->wrap[1] = wrap_of(number_property(material, AI_MATKEY_MAPPINGMODE_V(type, 0), 0));
    view->nearest =
        number_property(material, AI_MATKEY_GLTF_MAPPINGFILTER_MAG(type, 0), 0) == GL_NEAREST;
    read_transform(reader, material, type, view->uv);
    return input->image != MISSING_IMAGE;
}
