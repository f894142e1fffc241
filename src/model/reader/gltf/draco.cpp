#include "model/reader/gltf/draco.h"
#include <draco/compression/decode.h>

struct DracoMesh : draco::Mesh {};

DracoMesh *draco_decode(const uint8_t *bytes, size_t size, size_t *vertices, size_t *triangles) {
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(reinterpret_cast<const char *>(bytes), size);
        std::unique_ptr<DracoMesh> mesh(new DracoMesh);
        if (!draco::Decoder().DecodeBufferToGeometry(&buffer, mesh.get()).ok()) return nullptr;
        *vertices = mesh->num_points();
        *triangles = mesh->num_faces();
        return mesh.release();
    } catch (const std::exception &) {
        return nullptr;
    }
}

void draco_corners(const DracoMesh *mesh, uint32_t *corners) {
    for (draco::FaceIndex face(0); face < mesh->num_faces(); ++face)
        for (draco::PointIndex corner : mesh->face(face)) *corners++ = corner.value();
}

bool draco_values(DracoMesh *mesh, size_t attribute, size_t width, float *values) {
    int index = mesh->GetAttributeIdByUniqueId(static_cast<uint32_t>(attribute));
    if (index < 0) return false;
    draco::PointAttribute *stored = mesh->attribute(index);
    stored->set_normalized(false);
    for (draco::PointIndex point(0); point < mesh->num_points(); ++point, values += width)
        if (!stored->ConvertValue(stored->mapped_index(point), static_cast<int8_t>(width), values))
            return false;
    return true;
}

void draco_free(DracoMesh *mesh) { delete mesh; }
