/* Memory runs out at every point of reading and writing each kind of file. */
#include "base/memory.h"
#include "trial.h"
#include <lcms2.h>
#include <libdeflate.h>
#include <spng.h>
#include <stdio.h>
#include <string.h>

#define E trial_error

static const char *path;

static void image_file(void) {
    must(rt_image_save(ramp(), path, &(RtDisplay){0}, E));
    give_image(image(rt_image_load(path, false, E)));
    texture(rt_file_texture(path, E));
    RtTextureCache *cache = rt_texture_cache_new(E);
    RtTexture *first = cache ? rt_cached_file_texture(cache, path, E) : NULL;
    RtTexture *second = first ? rt_cached_file_texture(cache, path, E) : NULL;
    rt_texture_cache_release(cache);
    texture(first);
    texture(second);
    sky(rt_sky_file(path, E));
}

static const char *const IMAGES[] = {"a.png", "a.jpg", "a.ppm", "a.pfm",
                                     "a.hdr", "a.exr", "a.webp"};

START_TEST(a_format_gives_an_error_or_the_right_image) {
    path = IMAGES[_i];
    fail_each_allocation(image_file, path);
}
END_TEST

#define BYTES(text) text, sizeof(text) - 1

/* One pixel, in each of the formats that are not written. */
static const struct {
    const char *bytes;
    size_t size;
} PIXELS[] = {{BYTES("RIFF\x1A\0\0\0WEBPVP8L\x0D\0\0\0/\0\0\0\x10\7\x10\x11\x11\x88\x88\xFE\7\0")},
              {BYTES("\0\1\1\0\0\1\0\x18\0\0\0\0\1\0\1\0\x08\0rgb\0")},
              {BYTES("BM\0\0\0\0\0\0\0\0\x1A\0\0\0\x0C\0\0\0\1\0\1\0\1\0\x18\0rgb\0")},
              {BYTES("GIF89a\1\0\1\0\x80\0\0rgbrgb,\0\0\0\0\1\0\1\0\0\2\2D\1\0;")}};

static int pixel_file;

static void read_only_file(void) {
    FILE *file = fopen("a", "wb");
    if (!file || !fwrite(PIXELS[pixel_file].bytes, PIXELS[pixel_file].size, 1, file) ||
        fclose(file))
        abort();
    give_image(image(rt_image_load("a", false, E)));
}

START_TEST(a_format_that_is_only_read_gives_an_error_or_the_right_image) {
    pixel_file = _i;
    fail_each_allocation(read_only_file, "a");
}
END_TEST

/* One pixel, whose profile makes its levels linear. */
static void write_png_with_profile(uint8_t bits) {
    char bytes[1024];
    cmsUInt32Number size = sizeof bytes;
    cmsToneCurve *line = cmsBuildGamma(NULL, 1);
    cmsHPROFILE profile = cmsCreateGrayProfile(cmsD50_xyY(), line);
    FILE *file = fopen("a.png", "wb");
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    if (!file || !cmsSaveProfileToMem(profile, bytes, &size) || spng_set_png_file(png, file) ||
        spng_set_ihdr(png, &(struct spng_ihdr){.width = 1, .height = 1, .bit_depth = bits}) ||
        spng_set_iccp(png, &(struct spng_iccp){"linear", size, bytes}) ||
        spng_encode_image(png, "ab", bits / 8, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE) || fclose(file))
        abort();
    spng_ctx_free(png);
    cmsCloseProfile(profile);
    cmsFreeToneCurve(line);
}

static void files_with_profiles(void) {
    for (uint8_t bits = 8; bits <= 16; bits += 8) {
        write_png_with_profile(bits);
        give_image(image(rt_image_load("a.png", false, E)));
        RtVec3 color;
        must(rt_texture_color(texture(rt_file_texture("a.png", E)), (double[RT_INPUTS]){0}, &color,
                              E));
        give(&color, sizeof color);
    }
}

START_TEST(a_profile_gives_an_error_or_the_right_colors) {
    fail_each_allocation(files_with_profiles, "a.png");
}
END_TEST

static const char *same_frame(void *unused, size_t index) {
    (void)unused;
    (void)index;
    return "a.png";
}

/* A GIF takes the most steps. */
static void video_file(void) {
    must(rt_image_save(ramp(), "a.png", &(RtDisplay){0}, E));
    must(rt_video_save(&(RtVideo){"a.gif", 8, 4, 25, 2, .frame_path = same_frame}, E));
}

START_TEST(a_video_gives_an_error_or_is_written) {
    fail_each_allocation(video_file, "a.png a.gif");
}
END_TEST

/* Each has a triangle that faces +z. The glTF's buffer is its three corners. */
static const struct {
    const char *name, *text;
} MODELS[] = {
    {"a.obj", "mtllib a.mtl\nusemtl m\ns 1\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"},
    {"a.ply", "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
              "property float z\nelement face 1\nproperty list uchar int vertex_indices\n"
              "end_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"},
    {"b.ply", "ply\nformat ascii 1.0\ncomment TextureFile a.ppm\nelement vertex 3\n"
              "property float x\nproperty float y\nelement face 1\nproperty uchar red\n"
              "property list uchar int vertex_indices\nproperty list uchar float texcoord\n"
              "end_header\n0 0\n1 0\n0 1\n255 3 0 1 2 6 0 0 1 0 0 1\n"},
    {"a.3mf", "<model><Relationship Type='/3dmodel' Target='_rels/.rels'/><basematerials id='1'>"
              "<base displaycolor='#FF0000'/></basematerials><object id='2' pid='1' pindex='0'>"
              "<mesh><vertex x='0' y='0' z='0'/><vertex x='1' y='0' z='0'/>"
              "<vertex x='0' y='1' z='0'/><triangle v1='0' v2='1' v3='2'/></mesh></object>"
              "<build><item objectid='2'/></build></model>"},
    {"a.stl", "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\n"
              "endloop\nendfacet\nendsolid a\n"},
    {"a.gltf",
     "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],"
     "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0}]}],"
     "'materials':[{'pbrMetallicRoughness':{'baseColorFactor':[1,0,0,1]}}],"
     "'accessors':[{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'}],"
     "'bufferViews':[{'buffer':0,'byteLength':36}],'buffers':[{'byteLength':36,'uri':'data:"
     "application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA'}]}"}};

static const char *model_text;

static void write_file(const char *name, const char *text) {
    FILE *file = fopen(name, "w");
    if (!file) abort();
    for (; *text; text++) fputc(*text == '\'' ? '"' : *text, file);
    if (fclose(file)) abort();
}

/* An archive whose one member serves as both the list of its parts and the model. */
static void write_3mf(const char *name, const char *text) {
    static const char member[] = "_rels/.rels";
    uint32_t size = (uint32_t)strlen(text);
    uint8_t local[30] = "PK\3\4", entry[46] = "PK\1\2", end[22] = "PK\5\6";
    uint32_t fields[] = {libdeflate_crc32(0, text, size), size, size, sizeof member - 1};
    memcpy(entry + 16, fields, sizeof fields);
    uint32_t directory = (uint32_t)sizeof local + size;
    memcpy(end + 16, &directory, sizeof directory);
    FILE *file = fopen(name, "wb");
    if (!file) abort();
    fwrite(local, sizeof local, 1, file);
    fputs(text, file);
    fwrite(entry, sizeof entry, 1, file);
    fputs(member, file);
    fwrite(end, sizeof end, 1, file);
    if (fclose(file)) abort();
}

/* The picture shows whether the material came whole. */
static void model_file(void) {
    (strstr(path, ".3mf") ? write_3mf : write_file)(path, model_text);
    write_file("a.mtl", "newmtl m\nmap_Kd a.ppm\n");
    write_file("a.ppm", "P3 1 1 255 255 0 0\n");
    RtFrame frame = rt_frame_default();
    frame.world = shape(rt_model(path, &(RtModelOptions){0}, NULL, E));
    frame.camera.lookfrom = rt_vec3(0.2, 0.2, 0.1);
    frame.width = frame.height = frame.samples = 2;
    RtRenderer *tracer = renderer(rt_renderer_new(1, E));
    must(rt_renderer_start(tracer, &frame, E));
    rt_renderer_run(tracer, INFINITY);
    give_image(rt_renderer_image(tracer));
}

START_TEST(a_model_gives_an_error_or_the_right_picture) {
    path = MODELS[_i].name;
    model_text = MODELS[_i].text;
    char files[64];
    snprintf(files, sizeof files, "%s a.mtl a.ppm", path);
    fail_each_allocation(model_file, files);
}
END_TEST

void add_file_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_format_gives_an_error_or_the_right_image, 0, COUNT_OF(IMAGES));
    tcase_add_loop_test(tests, a_format_that_is_only_read_gives_an_error_or_the_right_image, 0,
                        COUNT_OF(PIXELS));
    tcase_add_test(tests, a_profile_gives_an_error_or_the_right_colors);
    tcase_add_test(tests, a_video_gives_an_error_or_is_written);
    tcase_add_loop_test(tests, a_model_gives_an_error_or_the_right_picture, 0, COUNT_OF(MODELS));
}
