#include "model/reader/draft.h"
#include <string.h>

static void set_text(struct aiString *string, const char *text) {
    snprintf(string->data, sizeof string->data, "%s", text);
    string->length = (uint32_t)strlen(string->data);
}

static void add_property(const Draft *draft, AiMaterial *material, const char *key, unsigned type,
                         unsigned index, enum aiPropertyTypeInfo kind, const void *value,
                         size_t size) {
    struct aiMaterialProperty *property = zeros(draft->reader, 1, sizeof *property);
    *property =
        (struct aiMaterialProperty){.mSemantic = type,
                                    .mIndex = index,
                                    .mDataLength = (unsigned)size,
                                    .mType = kind,
                                    .mData = memcpy(zeros(draft->reader, size, 1), value, size)};
    set_text(&property->mKey, key);
    material->mProperties[material->mNumProperties++] = property;
}

unsigned draft_material(Draft *draft, const char *name, RtVec3 color, const char *texture) {
    AiMaterial *material = zeros(draft->reader, 1, sizeof *material);
    material->mProperties = zeros(draft->reader, 3, sizeof(void *));
    struct aiString text = {0};
    AiVector diffuse = floats_of(color);
    set_text(&text, name);
    add_property(draft, material, AI_MATKEY_NAME, aiPTI_String, &text, sizeof text);
    add_property(draft, material, AI_MATKEY_COLOR_DIFFUSE, aiPTI_Float, &diffuse, sizeof diffuse);
    set_text(&text, texture);
    if (*texture)
        add_property(draft, material, AI_MATKEY_TEXTURE_DIFFUSE(0), aiPTI_String, &text,
                     sizeof text);
    APPEND(draft->reader, &draft->materials, void *) = material;
    return (unsigned)draft->materials.count - 1;
}

Draft draft_new(Reader *reader) {
    Draft draft = {.reader = reader};
    draft_material(&draft, AI_DEFAULT_MATERIAL_NAME, rt_splat(1), "");
    return draft;
}

unsigned draft_mesh(Draft *draft, const MeshDraft *from) {
    AiMesh *mesh = zeros(draft->reader, 1, sizeof *mesh);
    *mesh = (AiMesh){.mNumVertices = (unsigned)from->points.count,
                     .mNumFaces = (unsigned)from->sizes.count,
                     .mVertices = from->points.items,
                     .mNormals = from->normals.items,
                     .mColors = {from->colors.items},
                     .mTextureCoords = {from->uvs.items},
                     .mFaces = zeros(draft->reader, from->sizes.count, sizeof(struct aiFace)),
                     .mMaterialIndex = from->material};
    const unsigned *sizes = from->sizes.items;
    for (size_t i = 0, first = 0; i < from->sizes.count; first += sizes[i++])
        mesh->mFaces[i] =
            (struct aiFace){sizes[i], sizes[i] ? (unsigned *)from->corners.items + first : NULL};
    APPEND(draft->reader, &draft->meshes, void *) = mesh;
    return (unsigned)draft->meshes.count - 1;
}

void draft_texture(Draft *draft, const char *name, Content file) {
    struct aiTexture *texture = zeros(draft->reader, 1, sizeof *texture);
    *texture = (struct aiTexture){.mWidth = (unsigned)file.size, .pcData = (void *)file.bytes};
    set_text(&texture->mFilename, name);
    APPEND(draft->reader, &draft->textures, void *) = texture;
}

AiNode *draft_node(Draft *draft, const char *name, unsigned first, unsigned count) {
    AiNode *node = zeros(draft->reader, 1, sizeof *node);
    *node = (AiNode){.mTransformation = {.a1 = 1, .b2 = 1, .c3 = 1, .d4 = 1},
                     .mNumMeshes = count,
                     .mMeshes = zeros(draft->reader, count, sizeof(unsigned))};
    set_text(&node->mName, name);
    for (unsigned i = 0; i < count; i++) node->mMeshes[i] = first + i;
    return node;
}

const AiScene *draft_finish(Draft *draft, AiNode *root) {
    AiScene *scene = zeros(draft->reader, 1, sizeof *scene);
    *scene = (AiScene){.mRootNode = root,
                       .mNumMeshes = (unsigned)draft->meshes.count,
                       .mMeshes = draft->meshes.items,
                       .mNumMaterials = (unsigned)draft->materials.count,
                       .mMaterials = draft->materials.items,
                       .mNumTextures = (unsigned)draft->textures.count,
                       .mTextures = draft->textures.items};
    return scene;
}
