/* Reading and changing a glTF's JSON. A NULL object has no fields. */
#pragma once

#include "model/reader/reader.h"
#include <cJSON.h>

#define FIELD cJSON_GetObjectItemCaseSensitive

static inline double number_in(const cJSON *object, const char *name, double fallback) {
    const cJSON *number = FIELD(object, name);
    return cJSON_IsNumber(number) ? number->valuedouble : fallback;
}

static inline void set_field(cJSON *object, const char *name, cJSON *value) {
    cJSON_DeleteItemFromObjectCaseSensitive(object, name);
    cJSON_AddItemToObject(object, name, value);
}

/* quantized.c. `chunk` is a GLB's own buffer. */
void unquantize(Reader *reader, cJSON *root, Content chunk);
