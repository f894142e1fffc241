/* The properties of a material of Assimp's. Each AI_MATKEY_ macro gives a key, type and index. */
#pragma once

#include "model/reader/import.h"
#include <string.h>

static inline const struct aiMaterialProperty *
find_property(const AiMaterial *material, const char *key, unsigned type, unsigned index) {
    const struct aiMaterialProperty *property = NULL;
    aiGetMaterialProperty(material, key, type, index, &property);
    return property;
}

/* Leaves `value` as it is if there is no such property. */
static inline bool copy_property(const AiMaterial *material, const char *key, unsigned type,
                                 unsigned index, void *value, size_t size) {
    const struct aiMaterialProperty *property = find_property(material, key, type, index);
    bool fits = property && property->mDataLength >= size;
    if (fits) memcpy(value, property->mData, size);
    return fits;
}

static inline double number_property(const AiMaterial *material, const char *key, unsigned type,
                                     unsigned index, double fallback) {
    const struct aiMaterialProperty *property = find_property(material, key, type, index);
    union {
        float single;
        double twice;
        int32_t whole;
    } value = {0};
    if (!property) return fallback;
    copy_property(material, key, type, index, &value, property->mType == aiPTI_Double ? 8 : 4);
    if (property->mType == aiPTI_Float) return (double)value.single;
    return property->mType == aiPTI_Double ? value.twice : value.whole;
}

static inline RtVec3 color_property(const AiMaterial *material, const char *key, unsigned type,
                                    unsigned index, RtVec3 fallback) {
    struct aiVector3D color;
    return copy_property(material, key, type, index, &color, sizeof color) ? vec3_of(color)
                                                                           : fallback;
}

/* Empty if there is none. It is stored after its length. */
static inline const char *text_property(const AiMaterial *material, const char *key, unsigned type,
                                        unsigned index) {
    const struct aiMaterialProperty *property = find_property(material, key, type, index);
    return property && property->mType == aiPTI_String ? property->mData + sizeof(uint32_t) : "";
}
