/* Where an animation has the nodes at a time. Before its first key and after its last, a channel
 * stands still. */
#include "model/file.h"

static const ChannelHead *head_in(const Bytes *channel) { return (const ChannelHead *)channel->at; }

static size_t values_per_key(const Bytes *channel) {
    return head_in(channel)->interpolation == INTERPOLATE_CUBIC ? 3 : 1;
}

size_t channel_width(const Bytes *channel) {
    return floats_in(channel[1 + CHANNEL_VALUES]) /
           (floats_in(channel[1 + CHANNEL_TIMES]) * values_per_key(channel));
}

/* The keys on either side of a time. They are one and the same where the channel stands still. */
typedef struct {
    size_t before, after;
    double length, share;
} Interval;

static Interval interval_at(const Bytes *channel, double time) {
    const float *times = (const float *)channel[1 + CHANNEL_TIMES].at;
    size_t low = 0, count = floats_in(channel[1 + CHANNEL_TIMES]);
    /* A time that is written like a key's is that key's, though that has been rounded. */
    float rounded = (float)fmax(fmin(time, 1e30), -1e30);
    for (size_t high = count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(times[middle] <= rounded ? &low : &high) = middle;
    }
    if (low + 1 == count || !(rounded > times[low]) ||
        head_in(channel)->interpolation == INTERPOLATE_STEP)
        return (Interval){low, low, 0, 0};
    double length = (double)times[low + 1] - (double)times[low];
    return (Interval){low, low + 1, length, (time - (double)times[low]) / length};
}

/* `side` is -1 or 1 for the slopes of a cubic key, and 0 for its value. */
static double key_value(const Bytes *channel, size_t key, int side, size_t which) {
    size_t per_key = values_per_key(channel), row = key * per_key + per_key / 2 + (size_t)side;
    return (double)((const float *)channel[1 + CHANNEL_VALUES]
                        .at)[row * channel_width(channel) + which];
}

double channel_value(const Bytes *channel, double time, size_t which) {
    Interval at = interval_at(channel, time);
    double from = key_value(channel, at.before, 0, which),
           to = key_value(channel, at.after, 0, which), t = at.share;
    if (values_per_key(channel) == 1 || at.before == at.after) return from + t * (to - from);
    /* Hermite's spline. */
    double leaving = key_value(channel, at.before, 1, which),
           arriving = key_value(channel, at.after, -1, which);
    return from + t * t * (3 - 2 * t) * (to - from) +
           at.length * t * (1 - t) * ((1 - t) * leaving - t * arriving);
}

static RtVec3 vector_at(const Bytes *channel, double time) {
    return rt_vec3(channel_value(channel, time, 0), channel_value(channel, time, 1),
                   channel_value(channel, time, 2));
}

static void rotation_at(const Bytes *channel, double time, double rotation[4]) {
    bool is_linear = head_in(channel)->interpolation == INTERPOLATE_LINEAR;
    Interval at = interval_at(channel, time);
    double next[4];
    for (size_t i = 0; i < 4; i++) {
        rotation[i] =
            is_linear ? key_value(channel, at.before, 0, i) : channel_value(channel, time, i);
        next[i] = key_value(channel, at.after, 0, i);
    }
    if (is_linear) slerp(rotation, next, at.share);
}

static void drive(NodePose *node, const Bytes *channel, double time) {
    NodeProperty property = (NodeProperty)head_in(channel)->property;
    if (property == PROPERTY_TRANSLATION) node->steps.translation = vector_at(channel, time);
    if (property == PROPERTY_ROTATION) rotation_at(channel, time, node->steps.rotation);
    if (property == PROPERTY_SCALE) node->steps.scale = vector_at(channel, time);
    if (property == PROPERTY_WEIGHTS) node->weights = channel;
    node->is_driven |= property != PROPERTY_WEIGHTS;
}

bool find_pose(const ModelFile *file, size_t animation, double time, Pose *pose, RtError *error) {
    size_t count = count_of(file, RECORD_NODE);
    NodePose *nodes = allocate(1 + count, sizeof *nodes, error);
    *pose = (Pose){nodes, time};
    if (!nodes) return false;
    nodes[0].world = transform_identity();
    for (size_t i = 1; i <= count; i++)
        nodes[i].steps = ((const NodeRecord *)head_of(file, RECORD_NODE, i))->steps;
    for (size_t i = 1; animation && i <= count_of(file, RECORD_CHANNEL); i++) {
        const Bytes *channel = record_of(file, RECORD_CHANNEL, i);
        if (head_in(channel)->animation == animation)
            drive(&nodes[head_in(channel)->node], channel, time);
    }
    for (size_t i = 1; i <= count; i++) {
        const NodeRecord *record = head_of(file, RECORD_NODE, i);
        Transform own =
            nodes[i].is_driven ? transform_of_steps(&nodes[i].steps) : record->transform;
        nodes[i].world = transform_compose(&nodes[record->parent].world, &own);
        nodes[i].is_moved = nodes[i].is_driven || nodes[record->parent].is_moved;
    }
    return true;
}

double duration_of(const ModelFile *file, size_t animation) {
    float last = 0;
    for (size_t i = 1; i <= count_of(file, RECORD_CHANNEL); i++) {
        const Bytes *channel = record_of(file, RECORD_CHANNEL, i),
                    *times = &channel[1 + CHANNEL_TIMES];
        if (head_in(channel)->animation == animation)
            last = fmaxf(last, ((const float *)times->at)[floats_in(*times) - 1]);
    }
    return (double)last;
}
