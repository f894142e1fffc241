/* The axis that a file says is up. Assimp turns some files upright at their root, and which
 * depends on its release. That is undone, so that `up` can overrule the file. */
#include "model/reader/import.h"
#include <string.h>

static const void *find_metadata(const AiScene *scene, const char *key, enum aiMetadataType type) {
    const struct aiMetadata *data = scene->mMetaData;
    for (unsigned i = 0; data && i < data->mNumProperties; i++)
        if (strcmp(data->mKeys[i].data, key) == 0 && data->mValues[i].mType == type)
            return data->mValues[i].mData;
    return NULL;
}

void send_up(Reader *reader, const AiScene *scene) {
    const struct aiString *format = find_metadata(scene, "SourceAsset_Format", AI_AISTRING);
    const int32_t *axis = find_metadata(scene, "UpAxis", AI_INT32),
                  *sign = find_metadata(scene, "UpAxisSign", AI_INT32);
    if (!scene->mRootNode) return;
    struct aiMatrix4x4 *root = &scene->mRootNode->mTransformation;
    RtVec3 up;
    float unit = 1;
    if (axis) { /* FBX */
        up = rt_scale(rt_vec3(*axis == 0, *axis == 1, *axis == 2), sign && *sign < 0 ? -1 : 1);
    } else if (format && strstr(format->data, "Collada")) {
        up = vec3_of((struct aiVector3D){root->b1, root->b2, root->b3});
        unit = (float)rt_length(up);
    } else {
        return;
    }
    *root = (struct aiMatrix4x4){.a1 = unit, .b2 = unit, .c3 = unit, .d4 = 1};
    send_record(reader, RECORD_UP, &up, sizeof up);
}
