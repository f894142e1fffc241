/* What a scene of Assimp's has and rtlua does not draw. */
#include "model/reader/import.h"

static void leave_out_of_mesh(Reader *reader, const AiMesh *mesh) {
    if (mesh->mNumAnimMeshes) leave_out(reader, "morph targets");
    /* Alpha that is all 0 is a filler. */
    bool fades = false, shows = false;
    for (unsigned i = 0; reader->wants_materials && mesh->mColors[0] && i < mesh->mNumVertices;
         i++) {
        fades |= mesh->mColors[0][i].a < 1;
        shows |= mesh->mColors[0][i].a > 0;
    }
    if (fades && shows) leave_out(reader, "the alpha of vertex colours");
}

/* Maps of ambient light and of occlusion stand in for light that is traced here. */
static void leave_out_of_material(Reader *reader, const AiMaterial *material) {
    static const struct {
        enum aiTextureType type;
        const char *name;
    } maps[] = {{aiTextureType_SPECULAR, "specular"},
                {aiTextureType_SHININESS, "shininess"},
                {aiTextureType_DISPLACEMENT, "displacement"},
                {aiTextureType_REFLECTION, "reflection"},
                {aiTextureType_SHEEN, "sheen"},
                {aiTextureType_CLEARCOAT, "coat"},
                {aiTextureType_TRANSMISSION, "transmission"}};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        if (aiGetMaterialTextureCount(material, maps[i].type))
            leave_out(reader, "%s maps", maps[i].name);
    if (aiGetMaterialTextureCount(material, aiTextureType_DIFFUSE) > 1)
        leave_out(reader, "layers of textures");
}

void leave_out_of_scene(Reader *reader, const AiScene *scene) {
    for (unsigned i = 0; i < scene->mNumMeshes; i++) leave_out_of_mesh(reader, scene->mMeshes[i]);
    for (unsigned i = 0; reader->wants_materials && i < scene->mNumMaterials; i++)
        leave_out_of_material(reader, scene->mMaterials[i]);
}
