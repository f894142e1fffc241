#include "model/reader/gltf/gltf.h"
#include <stdlib.h>

static const char *const PATHS[PROPERTIES] = {[PROPERTY_TRANSLATION] = "translation",
                                              [PROPERTY_ROTATION] = "rotation",
                                              [PROPERTY_SCALE] = "scale",
                                              [PROPERTY_WEIGHTS] = "weights"};

static Interpolation interpolation_of(const cJSON *sampler) {
    if (says(sampler, "interpolation", "STEP")) return INTERPOLATE_STEP;
    return says(sampler, "interpolation", "CUBICSPLINE") ? INTERPOLATE_CUBIC : INTERPOLATE_LINEAR;
}

static void send_keys(Gltf *gltf, ChannelHead head, const cJSON *sampler) {
    size_t width = PROPERTY_WIDTHS[head.property];
    Values times = read_values(gltf, FIELD(sampler, "input"), 1),
           values = read_values(gltf, FIELD(sampler, "output"), width ? width : 1);
    head.interpolation = interpolation_of(sampler);
    size_t keys = times.count * (head.interpolation == INTERPOLATE_CUBIC ? 3 : 1);
    if (keys == 0 || values.count == 0 || (width ? values.count != keys : values.count % keys))
        damaged(gltf, "an animation has %zu values for %zu times", values.count, times.count);
    for (size_t i = 0; i < times.count; i++)
        if (!isfinite(times.at[i])) damaged(gltf, "an animation's time is NaN or infinite");
    send_channel(gltf->reader, head, times.at, times.count, values.at, values.count * values.width);
}

/* One that has no node is an extension's, and that is named as left out. */
static void send_gltf_channel(Gltf *gltf, uint32_t animation, const cJSON *channel,
                              const List *samplers) {
    const cJSON *target = FIELD(channel, "target");
    const Item *item = item_if_any(gltf, NODES, FIELD(target, "node"));
    uint32_t property = 0;
    while (property < PROPERTIES && !says(target, "path", PATHS[property])) property++;
    if (!item || property == PROPERTIES) return;
    Node *node = item->made;
    node->has_animated_weights |= property == PROPERTY_WEIGHTS;
    size_t sampler = size_in(gltf, channel, "sampler");
    if (sampler >= samplers->count)
        damaged(gltf, "an animation refers to the sampler %zu, but has only %zu", sampler,
                samplers->count);
    send_keys(gltf,
              (ChannelHead){.animation = animation, .node = node->number, .property = property},
              ((const cJSON **)samplers->items)[sampler]);
}

void send_gltf_animations(Gltf *gltf) {
    EACH(animation, FIELD(gltf->root, "animations")) {
        uint32_t number = send_string(gltf->reader, RECORD_ANIMATION, text_in(animation, "name"));
        List samplers = {0};
        EACH(sampler, FIELD(animation, "samplers"))
            *(const cJSON **)extend(gltf->reader, &samplers, 1, sizeof(cJSON *)) = sampler;
        EACH(channel, FIELD(animation, "channels"))
            send_gltf_channel(gltf, number, channel, &samplers);
        free(samplers.items);
    }
}
