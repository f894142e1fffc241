/* Sends Assimp's meshes, each with the places that the tree of nodes gives it. */
#include "model/reader/import.h"
#include "rtlua/model.h"
#include <stdlib.h>
#include <string.h>

enum { ATTRIBUTES = MESH_ARRAYS - ARRAY_POINTS };

/* A mesh on its way out, with only the vertices that its faces use. */
typedef struct {
    struct {
        const float *first; /* NULL if the mesh has none */
        size_t stride;
    } sources[ATTRIBUTES];
    List arrays[MESH_ARRAYS];
    uint32_t *numbers; /* for each of Assimp's vertices, its new one plus 1 */
    bool welds;
    Table welded; /* the same, by all that the vertex holds */
} Packing;

static uint32_t add_vertex(Reader *reader, Packing *packing, size_t index) {
    float values[ATTRIBUTES][3] = {{0}};
    for (int i = 0; i < ATTRIBUTES; i++)
        if (packing->sources[i].first)
            memcpy(values[i], packing->sources[i].first + index * packing->sources[i].stride,
                   sizeof values[i]);
    uint64_t unwelded = 0, *number = &unwelded;
    if (packing->welds)
        number = entry(reader, &packing->welded, digest_bytes(0, values, sizeof values));
    if (*number) return (uint32_t)*number;
    for (int i = 0; i < ATTRIBUTES; i++)
        if (packing->sources[i].first)
            memcpy(extend(reader, &packing->arrays[ARRAY_POINTS + i], sizeof values[i], 1),
                   values[i], sizeof values[i]);
    *number = packing->arrays[ARRAY_POINTS].count / sizeof values[0];
    return (uint32_t)*number;
}

/* Points and lines have no area, and are left out. */
static void add_faces(Reader *reader, Packing *packing, const AiMesh *mesh) {
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        uint32_t size = face->mNumIndices;
        if (size < 3) continue;
        *(uint32_t *)extend(reader, &packing->arrays[ARRAY_FACE_SIZES], sizeof size, 1) = size;
        uint32_t *corners = extend(reader, &packing->arrays[ARRAY_CORNERS], size * sizeof size, 1);
        for (uint32_t i = 0; i < size; i++) {
            uint32_t index = face->mIndices[i];
            if (index >= mesh->mNumVertices)
                give_up(reader, "a face has the vertex %u, but there are only %u", index,
                        mesh->mNumVertices);
            if (!packing->numbers[index])
                packing->numbers[index] = add_vertex(reader, packing, index);
            corners[i] = packing->numbers[index] - 1;
        }
    }
}

/* Colours that are all white only pad a file in which other meshes have some. */
static bool has_colors(const Reader *reader, const AiMesh *mesh) {
    if (!mesh->mColors[0] || !reader->wants_materials) return false;
    for (const struct aiColor4D *c = mesh->mColors[0]; c < mesh->mColors[0] + mesh->mNumVertices;
         c++)
        if (c->r != 1 || c->g != 1 || c->b != 1) return true;
    return reader->format != FORMAT_OBJ;
}

static Digest digest_point(Digest start, struct aiVector3D p) {
    const float without_minus_zero[] = {p.x + 0.0F, p.y + 0.0F, p.z + 0.0F};
    return digest_bytes(start, without_minus_zero, sizeof without_minus_zero);
}

/* In a closed mesh each edge is run once each way, so the digests of the two ways cancel. */
static bool is_open(const AiMesh *mesh) {
    Digest sum = 0;
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++)
        for (unsigned i = 0; face->mNumIndices >= 3 && i < face->mNumIndices; i++) {
            struct aiVector3D a = mesh->mVertices[face->mIndices[i]],
                              b = mesh->mVertices[face->mIndices[(i + 1) % face->mNumIndices]];
            sum += digest_point(digest_point(0, a), b) - digest_point(digest_point(0, b), a);
        }
    return sum != 0;
}

/* Returns the number of its faces. Many formats come with three vertices for each triangle, and
 * only triangles that share theirs can be traced in pairs. An STL's normals are of its faces. */
static size_t send_mesh(Reader *reader, const AiMesh *mesh, const MaterialUse *use,
                        const List *places) {
    const struct aiVector3D *uvs = mesh->mTextureCoords[use->uv_set];
    Packing packing = {
        .sources = {{(const float *)mesh->mVertices, 3},
                    {reader->format == FORMAT_STL ? NULL : (const float *)mesh->mNormals, 3},
                    {has_colors(reader, mesh) ? (const float *)mesh->mColors[0] : NULL, 4},
                    {(const float *)(uvs ? uvs : mesh->mTextureCoords[0]), 3}},
        .numbers = must(reader, allocate(mesh->mNumVertices, sizeof(uint32_t), &reader->error)),
        .welds = mesh->mNumVertices > 2 * (size_t)mesh->mNumFaces};
    packing.arrays[ARRAY_PLACES] = (List){places->items, places->count * sizeof(Transform), 0};
    add_faces(reader, &packing, mesh);
    size_t faces = packing.arrays[ARRAY_FACE_SIZES].count / sizeof(uint32_t);
    MeshHead head = {use->open_material && is_open(mesh) ? use->open_material : use->material,
                     reader->format != FORMAT_GLTF};
    if (faces) send_record(reader, RECORD_MESH, &head, sizeof head);
    for (int i = 0; i < MESH_ARRAYS; i++) {
        if (faces)
            send_record(reader, RECORD_ARRAY, packing.arrays[i].items, packing.arrays[i].count);
        free(packing.arrays[i].items);
    }
    free(packing.numbers);
    free(packing.welded.entries);
    return faces;
}

/* One for each mesh. Only the materials of those that have a place are sent. */
static MaterialUse *find_uses(Reader *reader, const AiScene *scene, const List *places) {
    if (reader->format == FORMAT_OBJ) {
        if (reader->runs.count != scene->mNumMeshes) give_up(reader, "some faces have no vertices");
        return reader->runs.items;
    }
    MaterialUse *known =
        must(reader, allocate(scene->mNumMaterials, sizeof *known, &reader->error));
    MaterialUse *uses = must(reader, allocate(scene->mNumMeshes, sizeof *uses, &reader->error));
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        unsigned material = scene->mMeshes[i]->mMaterialIndex;
        if (material >= scene->mNumMaterials) give_up(reader, "a mesh's material is not there");
        if (places[i].count && !known[material].is_known)
            known[material] = use_assimp_material(reader, scene, scene->mMaterials[material]);
        uses[i] = known[material];
    }
    free(known);
    return uses;
}

void send_scene(Reader *reader, const AiScene *scene) {
    List *places = find_places(reader, scene);
    MaterialUse *uses = find_uses(reader, scene, places);
    smooth_groups(reader, scene, uses);
    size_t faces = 0;
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        const AiMesh *mesh = scene->mMeshes[i];
        if (places[i].count) faces += send_mesh(reader, mesh, &uses[i], &places[i]);
        check_count(reader, (double)faces, "faces or more", RT_MAX_MODEL_FACES);
    }
    free(places);
    free(uses);
}
