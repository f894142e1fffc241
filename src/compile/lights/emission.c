#include "compile/lights/emission.h"
#include <math.h>

const RtTexture *emission_image(const FlatMaterial *material) {
    const MaterialFields *fields = (const MaterialFields *)material->fields;
    const RtTexture *map = fields ? fields->textures[FIELD_EMIT] : NULL;
    return map && map->flat.kind == TEXTURE_IMAGE && !(map->flat.inputs & READS_SECOND_UV) ? map
                                                                                           : NULL;
}

static double pixels_between(const RtTexture *image, const Vertex *a, const Vertex *b) {
    return (double)(fabsf(a->u - b->u) / image->flat.grain[0] +
                    fabsf(a->v - b->v) / image->flat.grain[1]);
}

double emission_of_face(const RtTexture *image, const Vertex *vertices, const Face *face,
                        int side) {
    const Vertex *corners[4];
    for (int i = 0; i < 4; i++) corners[i] = &vertices[face->corners[i]];
    double pixels = 0, sum = 0;
    for (int i = 0; i < 4; i++)
        pixels += pixels_between(image, corners[i], corners[(i + 1) % 4]) / 4;
    if (isnan(pixels)) return image->brightness; /* the mesh has no uvs */
    if (pixels < side) side = (int)pixels + 1;
    for (int row = 0; row < side; row++)
        for (int column = 0; column < side; column++) {
            double x = (column + 0.5) / side, y = (row + 0.5) / side, u = 0, v = 0;
            const double weights[4] = {(1 - x) * (1 - y), x * (1 - y), x * y, (1 - x) * y};
            for (int i = 0; i < 4; i++) {
                u += weights[i] * (double)corners[i]->u;
                v += weights[i] * (double)corners[i]->v;
            }
            for (uint32_t channel = 0; channel < 3; channel++)
                sum += (double)tamed((float)image_channel(image, u, v, channel));
        }
    return sum / (3 * side * side);
}
