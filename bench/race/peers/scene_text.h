/* Reads the text that export.lua prints, and writes PFM. Shared by the C peers. */
#pragma once
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct {
    float x, y, z;
} Vec;
enum { LAMBERTIAN, METAL, DIELECTRIC, LIGHT, GLASS };
typedef struct {
    int kind;
    Vec color;
    float param;
} Material;
typedef struct {
    Vec center;
    float radius;
} Sphere;
typedef struct {
    Vec a, b, c;
} Triangle;

typedef struct {
    int width, height, samples, max_depth;
    Vec from, at, up, sky_bottom, sky_top, to_sun, sun_color;
    float vfov, defocus_angle, focus_dist, sun_angle;
    Material *materials;
    Sphere *spheres;
    Triangle *triangles; /* a quad becomes two */
    unsigned *sphere_material, *triangle_material;
    unsigned material_count, sphere_count, triangle_count;
} Scene;

static inline Vec add(Vec a, Vec b) { return (Vec){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline Vec sub(Vec a, Vec b) { return (Vec){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline Vec mul(Vec a, Vec b) { return (Vec){a.x * b.x, a.y * b.y, a.z * b.z}; }
static inline Vec scale(Vec a, float s) { return (Vec){a.x * s, a.y * s, a.z * s}; }
static inline float dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline Vec unit(Vec a) { return scale(a, 1 / sqrtf(dot(a, a))); }
static inline Vec cross(Vec a, Vec b) {
    return (Vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double seconds(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + 1e-9 * (double)t.tv_nsec;
}

static void fail(const char *why) {
    fprintf(stderr, "%s\n", why);
    exit(2);
}
static float number(char **at) { return strtof(*at, at); }
static Vec vector(char **at) {
    float x = number(at), y = number(at), z = number(at);
    return (Vec){x, y, z};
}
static void add_triangle(Scene *s, unsigned material, Vec a, Vec b, Vec c) {
    s->triangle_material[s->triangle_count] = material;
    s->triangles[s->triangle_count++] = (Triangle){a, b, c};
}

/* The peers' common command line: SCENE.txt OUT.pfm WIDTH SAMPLES SEED */
static Scene read_scene(int argc, char **argv) {
    enum { MOST = 1 << 22 };
    if (argc != 6) fail("usage: SCENE.txt OUT.pfm WIDTH SAMPLES SEED");
    FILE *file = fopen(argv[1], "r");
    if (!file) fail("cannot open the scene");
    Scene s = {.width = atoi(argv[3]), .samples = atoi(argv[4])};
    s.materials = calloc(MOST, sizeof *s.materials);
    s.spheres = calloc(MOST, sizeof *s.spheres);
    s.triangles = calloc(MOST, sizeof *s.triangles);
    s.sphere_material = calloc(MOST, sizeof(unsigned));
    s.triangle_material = calloc(MOST, sizeof(unsigned));
    char line[1024];
    while (fgets(line, sizeof line, file)) {
        if (s.material_count + s.sphere_count + s.triangle_count > MOST - 4)
            fail("scene too large");
        char *at = strchr(line, ' ');
        *at++ = 0;
        if (!strcmp(line, "image")) {
            float w = number(&at), h = number(&at);
            s.height = (int)lroundf((float)s.width * h / w);
            number(&at);
            s.max_depth = (int)number(&at);
        } else if (!strcmp(line, "camera")) {
            s.from = vector(&at), s.at = vector(&at), s.up = vector(&at);
            s.vfov = number(&at), s.defocus_angle = number(&at), s.focus_dist = number(&at);
        } else if (!strcmp(line, "sky")) {
            s.sky_bottom = vector(&at), s.sky_top = vector(&at);
        } else if (!strcmp(line, "sun")) {
            s.to_sun = vector(&at), s.sun_color = vector(&at), s.sun_angle = number(&at);
        } else if (!strcmp(line, "material")) {
            Material *m = &s.materials[s.material_count++];
            m->kind = at[0] == 'm'   ? METAL
                      : at[0] == 'd' ? DIELECTRIC
                      : at[0] == 'g' ? GLASS
                      : at[1] == 'i' ? LIGHT
                                     : LAMBERTIAN;
            at = strchr(at, ' ');
            m->color = vector(&at), m->param = number(&at);
        } else if (!strcmp(line, "sphere")) {
            s.sphere_material[s.sphere_count] = (unsigned)number(&at);
            Sphere *ball = &s.spheres[s.sphere_count++];
            ball->center = vector(&at), ball->radius = number(&at);
        } else if (!strcmp(line, "triangle") || !strcmp(line, "quad")) {
            unsigned m = (unsigned)number(&at);
            Vec a = vector(&at), b = vector(&at), c = vector(&at);
            if (line[0] == 't') {
                add_triangle(&s, m, a, b, c);
            } else {
                add_triangle(&s, m, a, add(a, b), add(a, add(b, c)));
                add_triangle(&s, m, a, add(a, add(b, c)), add(a, c));
            }
        } else {
            fail("this peer has no volumes");
        }
    }
    fclose(file);
    return s;
}

static void report(const char *name, double build_seconds, double trace_seconds) {
    printf("{\"name\": \"%s\", \"build_s\": %.4f, \"trace_s\": %.4f}\n", name, build_seconds,
           trace_seconds);
}

/* Rows run from the bottom up, `stride` floats a pixel and `columns` pixels a row. */
static void write_pfm(const char *path, const Scene *s, const float *pixels, int stride,
                      int columns) {
    FILE *file = fopen(path, "wb");
    if (!file) fail("cannot write the image");
    fprintf(file, "PF\n%d %d\n-1.0\n", s->width, s->height);
    for (long y = 0; y < s->height; y++)
        for (int x = 0; x < s->width; x++) fwrite(pixels + (y * columns + x) * stride, 4, 3, file);
    fclose(file);
}
