/* Instruments for the tests of the principled material. The real surface faces +z. */
#pragma once

#include "kernel/materials/bsdf.h"
#include "kernel_suite.h"

typedef struct {
    Materials materials;
    Surface surface;
    Bsdf bsdf;
} Setup;

static inline RtVec3 leaning(double degrees) {
    return rt_vec3(sin(degrees * M_PI / 180), 0, cos(degrees * M_PI / 180));
}

static inline BsdfSample draw_at(const Setup *setup, Square at, Floats choice) {
    return bsdf_sample(&setup->bsdf, at, choice, true, FROM_CAMERA);
}

static inline BsdfSample draw_any(const Setup *setup, uint64_t *random) {
    Floats numbers[3];
    for (int i = 0; i < 3 * LANES; i++)
        numbers[i % 3][i / 3] = (float)(uniform(random) * (1 - 0x1p-23));
    return draw_at(setup, (Square){numbers[0], numbers[1]}, numbers[2]);
}

static inline BsdfValue response_to(const Setup *setup, Vecs outgoing) {
    return bsdf_eval(&setup->bsdf, outgoing, FROM_CAMERA);
}

static inline double total_of(Floats a) {
    double sum = 0;
    for (int lane = 0; lane < LANES; lane++) sum += a[lane];
    return sum;
}

static const RtVec3 ORANGE = {0.9, 0.5, 0.2};

/* Cells of equal area on the sphere, in bands from -z to +z. */
enum { BANDS = 16, SECTORS = 16, STEPS = 48, DRAWS = 1 << 17 };

static inline int cell_of(RtVec3 direction) {
    int sector = (int)((atan2(direction.y, direction.x) / (2 * M_PI) + 0.5) * SECTORS) % SECTORS;
    return (int)fmin((direction.z + 1) / 2 * BANDS, BANDS - 1) * SECTORS + sector;
}

/* The integrals of the pdf and of the green value. */
static inline void integrate_cell(const Setup *setup, int band, int sector, double *chance,
                                  double *green) {
    for (int i = 0; i < STEPS; i++)
        for (uint32_t j = 0; j < STEPS; j += LANES) {
            Floats z = splat(2 * ((float)band + ((float)i + 0.5F) / STEPS) / BANDS - 1);
            Floats turn =
                (splat((float)sector) + (to_floats(lane_numbers() + j) + 0.5F) / (float)STEPS) /
                (float)SECTORS;
            BsdfValue response = response_to(setup, on_circle(square_root(1 - z * z), turn, z));
            double area = 4 * M_PI / (BANDS * SECTORS * STEPS * STEPS);
            *chance += total_of(response.pdf) * area;
            *green += total_of(response.value.y) * area;
        }
}

/* A chi-square test of the draws against the pdf, and their mean weight against the value. */
static inline void check_draws(const Setup *setup) {
    int counts[BANDS * SECTORS] = {0}, cells = 0;
    double drawn = 0, integrated = 0, chi_square = 0;
    uint64_t random = 1;
    for (int i = 0; i < DRAWS; i += LANES) {
        BsdfSample draw = draw_any(setup, &random);
        drawn += total_of(draw.weight.y) / DRAWS;
        for (int lane = 0; lane < LANES; lane++)
            if (draw.weight.y[lane] > 0) counts[cell_of(in_lane(draw.direction, lane))]++;
    }
    for (int cell = 0; cell < BANDS * SECTORS; cell++) {
        double chance = 0;
        integrate_cell(setup, cell / SECTORS, cell % SECTORS, &chance, &integrated);
        if (chance * DRAWS < 5) continue; /* too few for the statistic */
        chi_square += pow(counts[cell] - chance * DRAWS, 2) / (chance * DRAWS);
        cells++;
    }
    ck_assert_double_lt(chi_square, cells + 4 * sqrt(2 * cells));
    ck_assert_double_eq_tol(drawn, integrated, 0.01 * integrated);
}

typedef enum { NEAR_SIDE, FAR_SIDE, BOTH_SIDES } Sides;

/* Over a lattice of draws. */
static inline RtVec3 mean_weight(const Setup *setup, Sides sides) {
    enum { COUNT = 4096 };
    RtVec3 sum = rt_splat(0);
    for (uint32_t i = 0; i < COUNT; i += LANES) {
        Words n = lane_numbers() + i;
        Square at = {(to_floats(n) + 0.5F) / (float)COUNT,
                     to_floats(n * 0x9E3779B9U >> 8) * 0x1p-24F};
        BsdfSample draw = draw_at(setup, at, to_floats(n * 0x6A09E667U >> 8) * 0x1p-24F);
        for (int lane = 0; lane < LANES; lane++)
            if (sides != (draw.transmits[lane] ? NEAR_SIDE : FAR_SIDE))
                sum = rt_add(sum, in_lane(draw.weight, lane));
    }
    return rt_scale(sum, 1.0 / COUNT);
}
