/* The baseline for hard light: a path loop on Embree 4 that samples its light, and takes caustics
 * from a fresh photon map in each pass. It is biased only by the radius of its look-ups.
 *
 * It knows matte, mirrors, glass, a plain sky, and one light: a sun or a glowing sphere.
 * SAMPLES may be seconds, as in `2s`. The radius is half a pixel. */
#include "embree_scene.h"
#include <stdint.h>

#define PI 3.14159265f
enum { PHOTONS = 1 << 17, CELLS = 1 << 18, SAMPLES_A_PASS = 4 };

typedef struct {
    Vec at, normal, power;
    int rays, next;
} Photon;
typedef struct {
    Vec at, normal;
    const Material *material;
    int front;
} Hit;

static Scene s;
static RTCScene bvh;
static Sphere lamp, target; /* the target holds all mirrors and glass */
static Vec lamp_radiance;
static Photon photons[PHOTONS];
static int cells[CELLS];
static float radius;

static float uniform(uint64_t *state) {
    uint64_t z = *state += 0x9E3779B97F4A7C15u;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9u, z = (z ^ z >> 27) * 0x94D049BB133111EBu;
    return (float)(z >> 40) * 0x1p-24f;
}

static uint64_t stream(uint64_t seed, uint64_t pass, uint64_t index) {
    uint64_t state = seed << 56 ^ pass << 28 ^ index;
    state = (state ^ state >> 31) * 0xD6E8FEB86659FD93u;
    return (state ^ state >> 32) * 0xD6E8FEB86659FD93u;
}

static Vec around(Vec axis, float height, float width, uint64_t *rng) {
    Vec u = unit(cross(axis, fabsf(axis.x) < 0.5f ? (Vec){1, 0, 0} : (Vec){0, 1, 0}));
    float a = 2 * PI * uniform(rng);
    return add(scale(axis, height),
               add(scale(u, width * cosf(a)), scale(cross(axis, u), width * sinf(a))));
}

/* A cone's `cap` is 1 - cos of half its angle, so its solid angle is 2 pi cap. */
static Vec in_cone(Vec axis, float cap, uint64_t *rng) {
    float drop = cap * uniform(rng);
    return around(axis, 1 - drop, sqrtf(drop * (2 - drop)), rng);
}

static float cap_of(Sphere ball, Vec from) {
    Vec to = sub(ball.center, from);
    float sine2 = ball.radius * ball.radius / dot(to, to);
    return sine2 >= 1 ? 2 : sine2 / (1 + sqrtf(1 - sine2));
}

static float sun_cap(void) { return 2 * powf(sinf(s.sun_angle * PI / 720), 2); }
static Vec off(const Hit *hit, Vec d) {
    return add(hit->at, scale(hit->normal, dot(d, hit->normal) > 0 ? 5e-5f : -5e-5f));
}

static int cast(Vec o, Vec d, Hit *hit) {
    struct RTCRayHit q = {.ray = {o.x, o.y, o.z, 0, d.x, d.y, d.z, 0, INFINITY, ~0u, 0, 0},
                          .hit = {.geomID = ~0u}};
    rtcIntersect1(bvh, &q, NULL);
    if (q.hit.geomID == ~0u) return 0;
    hit->at = add(o, scale(d, q.ray.tfar));
    Vec n = unit((Vec){q.hit.Ng_x, q.hit.Ng_y, q.hit.Ng_z});
    if (!q.hit.geomID)
        hit->at = add(s.spheres[q.hit.primID].center, scale(n, s.spheres[q.hit.primID].radius));
    hit->material =
        &s.materials[(q.hit.geomID ? s.triangle_material : s.sphere_material)[q.hit.primID]];
    hit->front = dot(d, n) < 0;
    hit->normal = scale(n, hit->front ? 1 : -1);
    return 1;
}

/* At a mirror or glass. Returns the factor by which refraction changes radiance, but not power. */
static float deflect(const Hit *hit, Vec *d, uint64_t *rng) {
    float c = -dot(*d, hit->normal),
          eta = hit->front ? 1 / hit->material->param : hit->material->param;
    float k = hit->material->kind == GLASS ? 1 - eta * eta * (1 - c * c) : -1;
    if (k > 0) {
        float t = sqrtf(k), a = (eta * c - t) / (eta * c + t), b = (c - eta * t) / (c + eta * t);
        if (uniform(rng) >= (a * a + b * b) / 2) {
            *d = unit(add(scale(*d, eta), scale(hit->normal, eta * c - t)));
            return eta * eta;
        }
    }
    *d = unit(add(*d, scale(hit->normal, 2 * c)));
    return 1;
}

static Photon shoot(uint64_t rng) {
    Vec o, d, power;
    if (lamp.radius > 0) {
        Vec n = in_cone((Vec){0, 1, 0}, 2, &rng);
        o = add(lamp.center, scale(n, lamp.radius + 1e-4f));
        float cap = cap_of(target, o);
        d = in_cone(unit(sub(target.center, o)), cap, &rng);
        power = scale(lamp_radiance,
                      fmaxf(dot(n, d), 0) * 4 * PI * lamp.radius * lamp.radius * 2 * PI * cap);
    } else {
        d = scale(in_cone(s.to_sun, sun_cap(), &rng), -1);
        o = add(target.center, around(d, -30, target.radius * sqrtf(uniform(&rng)), &rng));
        power = scale(s.sun_color, PI * target.radius * target.radius);
    }
    Hit hit;
    for (int rays = 1;
         power.x > 0 && rays < s.max_depth && cast(o, d, &hit) && hit.material->kind != LIGHT;
         rays++) {
        if (hit.material->kind == LAMBERTIAN)
            return (Photon){hit.at, hit.normal, scale(power, 1.0f / PHOTONS), rays, 0};
        deflect(&hit, &d, &rng);
        o = off(&hit, d), power = mul(power, hit.material->color);
    }
    return (Photon){0};
}

static int *cell_at(Vec p, int dx, int dy, int dz) {
    unsigned x = (int)floorf(p.x / (2 * radius)) + dx, y = (int)floorf(p.y / (2 * radius)) + dy,
             z = (int)floorf(p.z / (2 * radius)) + dz;
    return &cells[(x + 1021 * y + 104729 * z) % CELLS];
}

static Vec caustic_irradiance(const Hit *hit, int rays_left) {
    Vec sum = {0, 0, 0}, low = sub(hit->at, (Vec){radius, radius, radius});
    for (int corner = 0; corner < 8; corner++)
        for (int i = *cell_at(low, corner & 1, corner >> 1 & 1, corner >> 2); i >= 0;
             i = photons[i].next) {
            Vec gap = sub(photons[i].at, hit->at);
            if (dot(gap, gap) < radius * radius && dot(photons[i].normal, hit->normal) > 0.9f &&
                photons[i].rays <= rays_left)
                sum = add(sum, photons[i].power);
        }
    return scale(sum, 1 / (PI * radius * radius));
}

static Vec direct_irradiance(const Hit *hit, uint64_t *rng) {
    float cap = lamp.radius > 0 ? cap_of(lamp, hit->at) : sun_cap();
    Vec d = in_cone(lamp.radius > 0 ? unit(sub(lamp.center, hit->at)) : s.to_sun, cap, rng);
    float cosine = dot(d, hit->normal);
    Hit end;
    if (cosine <= 0) return (Vec){0, 0, 0};
    if (!cast(off(hit, d), d, &end)) return scale(s.sun_color, cosine);
    return scale(lamp_radiance, end.material->kind == LIGHT ? cosine * 2 * PI * cap : 0);
}

/* After a matte bounce the light has been counted, by the shadow ray or by the photons. */
static Vec radiance(Vec o, Vec d, uint64_t *rng) {
    Vec sum = {0, 0, 0}, weight = {1, 1, 1};
    Hit hit;
    for (int rays = 1, counted = 0; rays <= s.max_depth; rays++) {
        if (!cast(o, d, &hit)) {
            if (!counted && s.sun_angle > 0 && 1 - dot(d, s.to_sun) < sun_cap())
                sum = add(sum, scale(mul(weight, s.sun_color), 1 / (2 * PI * sun_cap())));
            return add(sum, mul(weight, s.sky_top));
        }
        if (hit.material->kind == LIGHT)
            return counted ? sum : add(sum, mul(weight, lamp_radiance));
        weight = mul(weight, hit.material->color);
        if (hit.material->kind != LAMBERTIAN) {
            weight = scale(weight, deflect(&hit, &d, rng));
        } else if (rays < s.max_depth) {
            Vec irradiance =
                add(direct_irradiance(&hit, rng), caustic_irradiance(&hit, s.max_depth - rays));
            sum = add(sum, scale(mul(weight, irradiance), 1 / PI));
            float sine2 = uniform(rng),
                  chance = fminf(1, 4 * fmaxf(weight.x, fmaxf(weight.y, weight.z)));
            if (uniform(rng) >= chance) break;
            d = around(hit.normal, sqrtf(1 - sine2), sqrtf(sine2), rng);
            weight = scale(weight, 1 / chance), counted = 1;
        }
        o = off(&hit, d);
    }
    return sum;
}

static void find_lamp_and_target(void) {
    Vec low = {1e9f, 1e9f, 1e9f}, high = {-1e9f, -1e9f, -1e9f};
    for (unsigned i = 0; i < s.sphere_count + 3 * s.triangle_count; i++) {
        unsigned corner = i - s.sphere_count;
        Sphere b = i < s.sphere_count ? s.spheres[i] : (Sphere){(&s.triangles->a)[corner], 0};
        const Material *m = &s.materials[i < s.sphere_count ? s.sphere_material[i]
                                                            : s.triangle_material[corner / 3]];
        if (m->kind == LIGHT) lamp = b, lamp_radiance = m->color;
        if (m->kind != METAL && m->kind != GLASS) continue;
        low = (Vec){fminf(low.x, b.center.x - b.radius), fminf(low.y, b.center.y - b.radius),
                    fminf(low.z, b.center.z - b.radius)};
        high = (Vec){fmaxf(high.x, b.center.x + b.radius), fmaxf(high.y, b.center.y + b.radius),
                     fmaxf(high.z, b.center.z + b.radius)};
    }
    target =
        (Sphere){scale(add(low, high), 0.5f), 0.5f * sqrtf(dot(sub(high, low), sub(high, low)))};
}

int main(int argc, char **argv) {
    s = read_scene(argc, argv);
    Vec *pixels = calloc((size_t)s.width * s.height, sizeof(Vec));
    double start = seconds(), budget = strchr(argv[4], 's') ? atof(argv[4]) : 0;
    bvh = embree_scene(&s, rtcNewDevice(NULL), plain_indices(&s), RTC_SCENE_FLAG_ROBUST);
    find_lamp_and_target();
    double built = seconds();

    Vec w = unit(sub(s.from, s.at)), u = unit(cross(s.up, w)), v = cross(w, u);
    float pixel = 2 * tanf(s.vfov * PI / 360) / s.height;
    radius = pixel * s.focus_dist / 2;
    uint64_t seed = strtoull(argv[5], NULL, 10), pass = 0;
    for (; budget ? seconds() - built < budget : pass * SAMPLES_A_PASS < (uint64_t)s.samples;
         pass++) {
#pragma omp parallel for schedule(dynamic, 1024)
        for (int i = 0; i < PHOTONS; i++) photons[i] = shoot(stream(seed, 2 * pass, i));
        memset(cells, -1, sizeof cells);
        for (int i = 0; i < PHOTONS; i++)
            if (photons[i].rays > 1)
                photons[i].next = *cell_at(photons[i].at, 0, 0, 0),
                *cell_at(photons[i].at, 0, 0, 0) = i;
#pragma omp parallel for schedule(dynamic, 256)
        for (int i = 0; i < s.width * s.height; i++) {
            uint64_t rng = stream(seed, 2 * pass + 1, i);
            for (int k = 0; k < SAMPLES_A_PASS; k++) {
                float x = (i % s.width + uniform(&rng) - 0.5f * s.width) * pixel;
                float y = (i / s.width + uniform(&rng) - 0.5f * s.height) * pixel;
                pixels[i] = add(
                    pixels[i], radiance(s.from, unit(sub(add(scale(u, x), scale(v, y)), w)), &rng));
            }
        }
    }
    for (int i = 0; i < s.width * s.height; i++)
        pixels[i] = scale(pixels[i], 1.0f / (pass * SAMPLES_A_PASS));
    report("Photons on Embree " RTC_VERSION_STRING, built - start, seconds() - built);
    write_pfm(argv[2], &s, &pixels->x, 3, s.width);
}
