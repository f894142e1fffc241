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

/* False if they make no sense, and are not sent. */
static bool send_keys(Gltf *gltf, ChannelHead head, const cJSON *sampler) {
    size_t width = PROPERTY_WIDTHS[head.property];
    Values times = read_values_if_fit(gltf, FIELD(sampler, "input"), 1),
           values = read_values_if_fit(gltf, FIELD(sampler, "output"), width ? width : 1);
    head.interpolation = interpolation_of(sampler);
    size_t keys = times.count * (head.interpolation == INTERPOLATE_CUBIC ? 3 : 1);
    if (keys == 0 || values.count == 0 || (width ? values.count != keys : values.count % keys))
        return false;
    for (size_t i = 0; i < times.count; i++)
        if (!isfinite(times.at[i])) return false;
    send_channel(gltf->reader, head, times.at, times.count, values.at, values.count * values.width);
    return true;
}

static const cJSON *sampler_of(const cJSON *channel, const List *samplers) {
    double index = number_in(channel, "sampler", 0);
    if (!(index >= 0 && index < (double)samplers->count)) return NULL;
    return ((const cJSON **)samplers->items)[(size_t)index];
}

/* One that has no node is an extension's, and that is named as left out. */
static void send_gltf_channel(Gltf *gltf, uint32_t animation, const cJSON *channel,
                              const List *samplers) {
    const cJSON *target = FIELD(channel, "target");
    uint32_t property = 0;
    while (property < PROPERTIES && !says(target, "path", PATHS[property])) property++;
    if (!cJSON_IsNumber(FIELD(target, "node")) || property == PROPERTIES) return;
    const Item *item = item_if_there(gltf, NODES, FIELD(target, "node"));
    Node *node = item ? item->made : NULL;
    ChannelHead head = {
        .animation = animation, .node = node ? node->number : 0, .property = property};
    if (node && send_keys(gltf, head, sampler_of(channel, samplers)))
        node->has_animated_weights |= property == PROPERTY_WEIGHTS;
    else
        leave_out(gltf->reader, "damaged channels of animations");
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
