#include "math/steps.h"

Transform transform_of_steps(const Steps *steps) {
    const double *q = steps->rotation;
    double x = q[0], y = q[1], z = q[2], w = q[3], norm = x * x + y * y + z * z + w * w;
    double s = norm == 0 ? 0 : 2 / norm;
    RtVec3 right = {1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)},
           up = {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)},
           back = {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)};
    return (Transform){rt_scale(right, steps->scale.x), rt_scale(up, steps->scale.y),
                       rt_scale(back, steps->scale.z), steps->translation};
}

void slerp(double from[4], const double to[4], double share) {
    double cosine = from[0] * to[0] + from[1] * to[1] + from[2] * to[2] + from[3] * to[3];
    double angle = acos(fmin(fabs(cosine), 1)), stays = 1 - share, comes = share;
    if (angle > 1e-4) {
        stays = sin(stays * angle) / sin(angle);
        comes = sin(comes * angle) / sin(angle);
    }
    for (int i = 0; i < 4; i++) from[i] = stays * from[i] + copysign(comes, cosine) * to[i];
}
