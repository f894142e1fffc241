#include "model/spacing.h"
#include "base/parallel.h"
#include "math/quantile.h"

/* On a square grid the fourth nearest point is one step away, and balls of 0.71 steps leave no
 * hole. */
enum { NEIGHBOURS = 4, SAMPLE = 31 };
#define SHARE_OF_A_STEP 0.75

typedef struct {
    const RtVec3 *points;
    size_t count;
    float steps[SAMPLE]; /* around each point of the sample; 0 if it is alone */
} Spacing;

/* The golden ratio keeps the sample from falling in step with a scanner's rows. */
static bool measure_step(void *context, size_t job, int worker) {
    (void)worker;
    Spacing *spacing = context;
    RtVec3 own =
        spacing->points[(size_t)(fmod(0.618034 * (double)job, 1) * (double)spacing->count)];
    double nearest[NEIGHBOURS] = {HUGE_VAL, HUGE_VAL, HUGE_VAL, HUGE_VAL};
    for (size_t i = 0; i < spacing->count; i++) {
        RtVec3 step = rt_sub(spacing->points[i], own);
        double squared = rt_dot(step, step);
        if (squared >= nearest[NEIGHBOURS - 1] || squared == 0) continue;
        int at = NEIGHBOURS - 1;
        for (; at > 0 && nearest[at - 1] > squared; at--) nearest[at] = nearest[at - 1];
        nearest[at] = squared;
    }
    for (int i = 0; i < NEIGHBOURS && nearest[i] < HUGE_VAL; i++)
        spacing->steps[job] = (float)sqrt(nearest[i]);
    return true;
}

double radius_to_cover(const RtVec3 *points, size_t count) {
    enum { FEW = 100000 };
    Spacing spacing = {points, count, {0}};
    if (count) parallel_for(count > FEW ? usable_cores() : 1, SAMPLE, measure_step, &spacing);
    double median = (double)quantile(spacing.steps, SAMPLE, 0.5);
    return median > 0 ? SHARE_OF_A_STEP * median : 1;
}
