/* OSPRay's path tracer (Embree and ISPC) on the same scene, with its nearest materials. */
#include "scene_text.h"
#include <ospray/ospray_util.h>
#include <ospray/version.h>

static void set_vec(void *object, const char *name, Vec v) {
    ospSetVec3f(object, name, v.x, v.y, v.z);
}

static void set_array(void *object, const char *name, const void *data, OSPDataType type,
                      size_t count) {
    OSPData shared = ospNewSharedData1D(data, type, count);
    ospCommit(shared);
    ospSetObject(object, name, shared);
}

static OSPMaterial nearest_material(const Material *m) {
    OSPMaterial out =
        ospNewMaterial((const char *[]){"obj", "alloy", "glass", "luminous"}[m->kind]);
    if (m->kind == LAMBERTIAN) set_vec(out, "kd", m->color);
    if (m->kind == METAL || m->kind == LIGHT) set_vec(out, "color", m->color);
    if (m->kind == METAL) ospSetFloat(out, "roughness", m->param);
    if (m->kind == DIELECTRIC) ospSetFloat(out, "eta", m->param);
    ospCommit(out);
    return out;
}

static OSPGeometricModel model(OSPGeometry geometry, const unsigned *materials, size_t count) {
    ospCommit(geometry);
    OSPGeometricModel out = ospNewGeometricModel(geometry);
    set_array(out, "material", materials, OSP_UINT, count);
    ospCommit(out);
    return out;
}

/* The gradient sky, as a latitude-longitude map. */
static OSPLight sky(const Scene *s) {
    enum { ROWS = 64, COLUMNS = 8 };
    static Vec texels[ROWS * COLUMNS];
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        float a = 0.5f - 0.5f * cosf(3.14159265f * (i / COLUMNS + 0.5f) / ROWS);
        texels[i] = add(scale(s->sky_bottom, 1 - a), scale(s->sky_top, a));
    }
    OSPTexture map = ospNewTexture("texture2d");
    OSPData data = ospNewSharedData2D(texels, OSP_VEC3F, COLUMNS, ROWS);
    ospCommit(data);
    ospSetUInt(map, "format", OSP_TEXTURE_RGB32F);
    ospSetObject(map, "data", data);
    ospCommit(map);
    OSPLight light = ospNewLight("hdri");
    ospSetObject(light, "map", map);
    ospCommit(light);
    return light;
}

static OSPWorld build(const Scene *s) {
    static OSPGeometricModel models[2];
    size_t count = 0;
    if (s->sphere_count) {
        OSPGeometry balls = ospNewGeometry("sphere");
        OSPData centers =
            ospNewSharedData1DStride(s->spheres, OSP_VEC3F, s->sphere_count, sizeof(Sphere));
        OSPData radii = ospNewSharedData1DStride(&s->spheres->radius, OSP_FLOAT, s->sphere_count,
                                                 sizeof(Sphere));
        ospSetObject(balls, "sphere.position", centers);
        ospSetObject(balls, "sphere.radius", radii);
        models[count++] = model(balls, s->sphere_material, s->sphere_count);
    }
    if (s->triangle_count) {
        OSPGeometry faces = ospNewGeometry("mesh");
        set_array(faces, "vertex.position", s->triangles, OSP_VEC3F, 3 * s->triangle_count);
        models[count++] = model(faces, s->triangle_material, s->triangle_count);
    }
    OSPGroup group = ospNewGroup();
    set_array(group, "geometry", models, OSP_GEOMETRIC_MODEL, count);
    ospCommit(group);
    OSPInstance instance = ospNewInstance(group);
    ospCommit(instance);
    OSPWorld world = ospNewWorld();
    ospSetObjectAsData(world, "instance", OSP_INSTANCE, instance);
    if (dot(s->sky_top, s->sky_top) > 0) ospSetObjectAsData(world, "light", OSP_LIGHT, sky(s));
    ospCommit(world);
    return world;
}

int main(int argc, char **argv) {
    Scene s = read_scene(argc, argv);
    if (ospInit(NULL, NULL) != OSP_NO_ERROR) fail("OSPRay did not start");
    OSPMaterial *materials = malloc(s.material_count * sizeof *materials);
    for (unsigned i = 0; i < s.material_count; i++)
        materials[i] = nearest_material(&s.materials[i]);

    double start = seconds();
    OSPWorld world = build(&s);
    double built = seconds();

    /* OSPRay takes no seed. Spare columns renumber the pixels, which gives them other samples. */
    int columns = s.width + atoi(argv[5]);
    OSPCamera camera = ospNewCamera("perspective");
    ospSetVec2f(camera, "imageEnd", (float)columns / s.width, 1);
    set_vec(camera, "position", s.from);
    set_vec(camera, "direction", sub(s.at, s.from));
    set_vec(camera, "up", s.up);
    ospSetFloat(camera, "fovy", s.vfov);
    ospSetFloat(camera, "aspect", (float)s.width / s.height);
    ospSetFloat(camera, "focusDistance", s.focus_dist);
    ospSetFloat(camera, "apertureRadius", s.focus_dist * tanf(s.defocus_angle * 0.00872664626f));
    ospCommit(camera);

    OSPRenderer renderer = ospNewRenderer("pathtracer");
    set_array(renderer, "material", materials, OSP_MATERIAL, s.material_count);
    ospSetInt(renderer, "pixelSamples", s.samples);
    ospSetInt(renderer, "maxPathLength", s.max_depth);
    ospSetInt(renderer, "maxScatteringEvents", s.max_depth);
    ospSetUInt(renderer, "pixelFilter", OSP_PIXELFILTER_BOX);
    ospCommit(renderer);

    OSPFrameBuffer film =
        ospNewFrameBuffer(columns, s.height, OSP_FB_RGBA32F, OSP_FB_COLOR | OSP_FB_ACCUM);
    ospResetAccumulation(film);
    ospRenderFrameBlocking(film, renderer, camera, world);
    report("OSPRay " OSPRAY_VERSION, built - start, seconds() - built);
    write_pfm(argv[2], &s, ospMapFrameBuffer(film, OSP_FB_COLOR), 4, columns);
}
