/* The scene as Embree holds it: geometry 0 has the spheres, and 1 the triangles. */
#pragma once
#include "scene_text.h"
#include <embree4/rtcore.h>

static RTCScene embree_scene(const Scene *s, RTCDevice device, const unsigned *indices,
                             enum RTCSceneFlags flags) {
    RTCScene bvh = rtcNewScene(device);
    rtcSetSceneFlags(bvh, flags);
    RTCGeometry balls = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_SPHERE_POINT);
    rtcSetSharedGeometryBuffer(balls, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT4, s->spheres, 0,
                               16, s->sphere_count);
    rtcCommitGeometry(balls);
    if (s->sphere_count) rtcAttachGeometryByID(bvh, balls, 0);
    RTCGeometry faces = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(faces, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, s->triangles, 0,
                               12, 3 * s->triangle_count);
    rtcSetSharedGeometryBuffer(faces, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, indices, 0, 12,
                               s->triangle_count);
    rtcCommitGeometry(faces);
    if (s->triangle_count) rtcAttachGeometryByID(bvh, faces, 1);
    rtcCommitScene(bvh);
    return bvh;
}

static unsigned *plain_indices(const Scene *s) {
    unsigned *indices = malloc((3 * s->triangle_count + 4) * sizeof *indices);
    for (unsigned i = 0; i < 3 * s->triangle_count; i++) indices[i] = i;
    return indices;
}
