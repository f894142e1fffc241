/* The baseline: what a good engineer gets from Embree 4 and a lean path loop with the book's
 * materials. No textures, passes, light sampling or roulette, so nothing slows it down. */
#include "embree_scene.h"
#include <stdint.h>
#include <xmmintrin.h>

static inline float uniform(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (float)(*state >> 40) * 0x1p-24f;
}

static inline Vec on_sphere(uint64_t *rng) {
    float z = 1 - 2 * uniform(rng), r = sqrtf(1 - z * z), a = 6.2831853f * uniform(rng);
    return (Vec){r * cosf(a), r * sinf(a), z};
}

static inline Vec mirror(Vec d, Vec n) { return sub(d, scale(n, 2 * dot(d, n))); }

static inline Vec through_glass(Vec d, Vec n, float eta, uint64_t *rng) {
    float c = fminf(-dot(d, n), 1), k = 1 - eta * eta * (1 - c * c);
    float r0 = (1 - eta) / (1 + eta) * (1 - eta) / (1 + eta), m = 1 - c;
    if (k < 0 || r0 + (1 - r0) * m * m * m * m * m > uniform(rng)) return mirror(d, n);
    return add(scale(d, eta), scale(n, eta * c - sqrtf(k)));
}

static Vec radiance(const Scene *s, RTCScene bvh, Vec o, Vec d, uint64_t *rng) {
    Vec weight = {1, 1, 1};
    for (int depth = 0; depth < s->max_depth; depth++) {
        struct RTCRayHit q = {
            .ray = {o.x, o.y, o.z, 0.002f, d.x, d.y, d.z, 0, INFINITY, ~0u, 0, 0},
            .hit = {.geomID = RTC_INVALID_GEOMETRY_ID},
        };
        rtcIntersect1(bvh, &q, NULL);
        if (q.hit.geomID == RTC_INVALID_GEOMETRY_ID) {
            float a = 0.5f * (d.y + 1);
            return mul(weight, add(scale(s->sky_bottom, 1 - a), scale(s->sky_top, a)));
        }
        const Material *m =
            &s->materials[(q.hit.geomID ? s->triangle_material : s->sphere_material)[q.hit.primID]];
        if (m->kind == LIGHT) return mul(weight, m->color);
        Vec n = unit((Vec){q.hit.Ng_x, q.hit.Ng_y, q.hit.Ng_z});
        int front = dot(d, n) < 0;
        if (!front) n = scale(n, -1);
        o = add(add(o, scale(d, q.ray.tfar)), scale(n, m->kind == DIELECTRIC ? 0 : 3e-4f));
        if (m->kind == LAMBERTIAN)
            d = add(n, scale(on_sphere(rng), 0.99999f));
        else if (m->kind == METAL)
            d = add(mirror(d, n), scale(on_sphere(rng), m->param));
        else
            d = through_glass(d, n, front ? 1 / m->param : m->param, rng);
        if (m->kind == METAL && dot(d, n) <= 0) break;
        d = unit(d);
        weight = mul(weight, m->color);
    }
    return (Vec){0, 0, 0};
}

int main(int argc, char **argv) {
    Scene s = read_scene(argc, argv);
    unsigned *indices = plain_indices(&s);
    Vec *pixels = malloc(sizeof(Vec) * s.width * s.height);
    RTCDevice device = rtcNewDevice(NULL);

    double start = seconds();
    RTCScene bvh = embree_scene(&s, device, indices, RTC_SCENE_FLAG_NONE);
    double built = seconds();

    Vec w = unit(sub(s.from, s.at)), u = unit(cross(s.up, w)), v = cross(w, u);
    float pixel = 2 * tanf(s.vfov * 0.00872664626f) * s.focus_dist / s.height;
    float lens = s.focus_dist * tanf(s.defocus_angle * 0.00872664626f);
    uint64_t seed = strtoull(argv[5], NULL, 10);
#pragma omp parallel for schedule(dynamic)
    for (int y = 0; y < s.height; y++) {
        _mm_setcsr(_mm_getcsr() | 0x8040); /* Embree asks for denormals to be flushed */
        uint64_t rng = (seed * 65537 + y + 1) * 0x9E3779B97F4A7C15u;
        for (int x = 0; x < s.width; x++) {
            Vec sum = {0, 0, 0};
            for (int i = 0; i < s.samples; i++) {
                float px = (x + uniform(&rng) - 0.5f * s.width) * pixel;
                float py = (y + uniform(&rng) - 0.5f * s.height) * pixel;
                Vec offset = {0, 0, 0};
                if (lens > 0) {
                    float r = lens * sqrtf(uniform(&rng)), a = 6.2831853f * uniform(&rng);
                    offset = add(scale(u, r * cosf(a)), scale(v, r * sinf(a)));
                }
                Vec d = sub(sub(add(scale(u, px), scale(v, py)), scale(w, s.focus_dist)), offset);
                sum = add(sum, radiance(&s, bvh, add(s.from, offset), unit(d), &rng));
            }
            pixels[y * s.width + x] = scale(sum, 1.0f / s.samples);
        }
    }
    report("Embree " RTC_VERSION_STRING, built - start, seconds() - built);
    write_pfm(argv[2], &s, &pixels->x, 3, s.width);
}
