/* A scene in Assimp's terms, put together by a reader of our own. */
#pragma once

#include "model/reader/import.h"

typedef struct aiVector3D AiVector;
typedef struct aiColor4D AiColor;
typedef struct aiNode AiNode;

/* Of its lists for vertices, all but `points` may be empty. */
typedef struct {
    List points, normals, uvs; /* of AiVector */
    List colors;               /* of AiColor, in sRGB */
    List sizes, corners;       /* of unsigned */
    unsigned material;
} MeshDraft;

typedef struct {
    Reader *reader;
    List meshes, materials, textures; /* of pointers */
} Draft;

#define APPEND(reader, list, Type) (*(Type *)extend(reader, list, 1, sizeof(Type)))

/* Its material 0 stands for none. */
Draft draft_new(Reader *reader);

/* Each returns the number of what it adds. `texture` is a file's name, or empty. */
unsigned draft_material(Draft *draft, const char *name, RtVec3 color, const char *texture);
unsigned draft_mesh(Draft *draft, const MeshDraft *from);

/* Materials that name it then need no file. */
void draft_texture(Draft *draft, const char *name, Content file);

/* With `count` of the meshes, from `first` on. */
AiNode *draft_node(Draft *draft, const char *name, unsigned first, unsigned count);

const AiScene *draft_finish(Draft *draft, AiNode *root);
