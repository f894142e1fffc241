/* Image textures, and views that share their pixels. */
#include "base/memory.h"
#include "image/display.h"
#include "image/load.h"
#include "math/floats.h"
#include "scene/check.h"
#include "scene/texture_cache.h"
#include <stdlib.h>

static void set_view(FlatTexture *texture, const RtImageView *view) {
    FlatImage *image = &texture->image;
    for (int axis = 0; axis < 2; axis++) {
        for (int i = 0; i < 3; i++) image->uv[axis][i] = (float)view->uv[axis][i];
        image->wrap[axis] = view->wrap[axis];
        double pixels =
            fmax(fabs(view->uv[0][axis]) * image->width, fabs(view->uv[1][axis]) * image->height);
        texture->grain[axis] = (float)(1 / fmax(pixels, 4));
    }
    image->nearest = view->nearest;
    if (view->linear) image->colors = image->numbers;
    image->channel = view->channel;
    write_floats(image->factor, view->factor);
    write_floats(image->offset, view->offset);
    image->cutoff = (float)view->cutoff;
}

/* For samples from 0 to 1. False if that loses anything. An early exit would not vectorise. */
static bool write_bytes(uint8_t *restrict bytes, const float *restrict samples, size_t count) {
    int inexact = 0;
    for (size_t i = 0; i < count; i++) {
        int level = (int)(samples[i] * 255 + 0.5F);
        inexact |= (float)level / 255 != samples[i];
        bytes[i] = (uint8_t)level;
    }
    return !inexact;
}

static void replace_image(Pixels *pixels, uint8_t *bytes) {
    rt_image_release(pixels->image);
    pixels->image = NULL;
    pixels->bytes = bytes;
}

/* An 8-bit file takes a quarter of the memory as bytes. The colours from its profile are then
 * rounded as if it had been saved in sRGB. */
static bool keep_as_bytes(RtTexture *texture, RtError *error) {
    size_t count = 4 * image_area(texture->numbers.image);
    uint8_t *bytes = allocate_aligned(count, 1, error);
    if (!bytes) return false;
    if (!write_bytes(bytes, &texture->numbers.image->pixels->r, count)) {
        free(bytes);
        return true;
    }
    replace_image(&texture->numbers, bytes);
    if (!texture->colors.image) return true;
    replace_image(&texture->colors,
                  display_bytes(texture->colors.image, &(RtDisplay){.threads = 1}, 4, error));
    return texture->colors.bytes != NULL;
}

static FlatPixels flat_pixels(Pixels pixels, bool is_srgb) {
    return (FlatPixels){pixels.bytes, pixels.image ? &pixels.image->pixels->r : NULL, is_srgb};
}

static bool lay_out_pixels(RtTexture *texture, const Encoding *encoding, RtError *error) {
    const IccProfile *profile = &encoding->profile;
    if (!icc_decode(profile, texture->numbers.image, &texture->colors.image, error)) return false;
    bool has_own_colors = texture->colors.image != NULL;
    if (has_own_colors)
        texture->digest = digest_bytes(texture->digest, profile->bytes, profile->size);
    if (encoding->is_encoded && !keep_as_bytes(texture, error)) return false;
    FlatImage *flat = &texture->flat.image;
    flat->numbers = flat_pixels(texture->numbers, false);
    flat->colors = has_own_colors ? flat_pixels(texture->colors, texture->colors.bytes != NULL)
                                  : flat_pixels(texture->numbers, encoding->is_encoded);
    return true;
}

/* Takes over the image, which nothing else may hold. */
static RtTexture *texture_of_pixels(RtImage *image, const Encoding *encoding, RtError *error) {
    RtTexture *texture = image ? texture_new(TEXTURE_IMAGE, 0, "image", error) : NULL;
    if (!texture) {
        rt_image_release(image);
        return NULL;
    }
    for (RtPixel *pixel = image->pixels; pixel < image->pixels + image_area(image); pixel++) {
        *pixel = (RtPixel){tamed(pixel->r), tamed(pixel->g), tamed(pixel->b), pixel->a};
        texture->brightness += (double)(pixel->r + pixel->g + pixel->b);
    }
    texture->brightness /= 3 * (double)image_area(image);
    texture->numbers.image = image;
    texture->flat.image = (FlatImage){.width = (uint32_t)image->width,
                                      .height = (uint32_t)image->height,
                                      .has_alpha = !image_is_opaque(image)};
    RtImageView view = rt_plain_view();
    set_view(&texture->flat, &view);
    texture->digest =
        digest_bytes(DIGEST_NUMBERS(texture->digest, image->width, encoding->is_encoded),
                     image->pixels, image_area(image) * sizeof(RtPixel));
    if (lay_out_pixels(texture, encoding, error)) return texture;
    rt_texture_release(texture);
    return NULL;
}

/* The same texture, as a view, so that its memory is counted once. Takes over the reference. */
static RtTexture *alias_of(RtTexture *original, RtError *error) {
    RtTexture *alias = texture_new(TEXTURE_IMAGE, 0, "alias", error);
    if (!alias) {
        rt_texture_release(original);
        return NULL;
    }
    alias->viewed = original;
    alias->flat = original->flat;
    alias->brightness = original->brightness;
    alias->digest = original->digest;
    return alias;
}

RtTexture *rt_image_texture(const RtImage *image, RtError *error) {
    RtImage *copy = rt_image_new(image->width, image->height, error);
    if (copy) rt_image_paste(copy, image, 0, 0);
    return texture_of_pixels(copy, &(Encoding){0}, error);
}

RtTexture *rt_cached_image_texture(RtTextureCache *cache, const RtImage *image, RtError *error) {
    Digest source = digest_bytes(DIGEST_NUMBERS(digest_text(0, "pixels"), image->width),
                                 image->pixels, image_area(image) * sizeof(RtPixel));
    RtTexture *known = texture_cache_find(cache, source, NULL);
    return known ? alias_of(known, error)
                 : texture_cache_add(cache, source, rt_image_texture(image, error));
}

static RtTexture *decode_file(const char *name, const Bytes *contents, bool heeds_profile,
                              RtError *error) {
    Encoding encoding = {0};
    RtImage *image = contents ? image_decode(name, contents->at, contents->size, &encoding, error)
                              : image_read(name, &encoding, error);
    Encoding plain = {.is_encoded = encoding.is_encoded};
    RtTexture *texture = texture_of_pixels(image, heeds_profile ? &encoding : &plain, error);
    free(encoding.profile.bytes);
    return texture;
}

RtTexture *texture_of_file(RtTextureCache *cache, const char *name, const Bytes *contents,
                           bool heeds_profile, RtError *error) {
    FileVersion version = contents ? (FileVersion){.is_settled = true} : file_version(name);
    Digest file = contents ? digest_bytes(0, contents->at, contents->size) : version.status;
    Digest source = DIGEST_NUMBERS(file, heeds_profile);
    RtTexture *texture = texture_cache_find(cache, source, contents ? NULL : name);
    if (texture) return alias_of(texture, error);
    texture = decode_file(name, contents, heeds_profile, error);
    if (!texture) return NULL;
    file_version_seal(&version, name);
    texture->version = version;
    return texture_cache_add(cache, source, texture);
}

RtTexture *rt_file_texture(const char *path, RtError *error) {
    return decode_file(path, NULL, true, error);
}

RtTexture *rt_cached_file_texture(RtTextureCache *cache, const char *path, RtError *error) {
    return texture_of_file(cache, path, NULL, true, error);
}

RtTexture *rt_memory_texture(const char *name, const void *bytes, size_t size, RtError *error) {
    return decode_file(name, &(Bytes){bytes, size}, true, error);
}

static bool check_view(const RtImageView *view, RtError *error) {
    for (int axis = 0; axis < 2; axis++) {
        if (!check_range("wrap", view->wrap[axis], RT_WRAP_TILE, RT_WRAP_MIRROR, error))
            return false;
        for (int i = 0; i < 3; i++)
            if (!check_range("the uv transform", view->uv[axis][i], -1e20, 1e20, error))
                return false;
    }
    return check_range("channel", view->channel, RT_RED, RT_ALL_COLORS, error) &&
           check_finite("factor", view->factor, error) &&
           check_finite("offset", view->offset, error) && check_size("cutoff", view->cutoff, error);
}

static Digest digest_view(Digest pixels, const RtImageView *view) {
    RtVec3 factor = view->factor, offset = view->offset;
    return DIGEST_NUMBERS(digest_bytes(pixels, view->uv, sizeof view->uv), view->wrap[0],
                          view->wrap[1], view->nearest, view->linear, view->channel, factor.x,
                          factor.y, factor.z, offset.x, offset.y, offset.z, view->cutoff);
}

static double mean_gain(RtVec3 v) { return (fabs(v.x) + fabs(v.y) + fabs(v.z)) / 3; }

RtTexture *rt_texture_view(RtTexture *image, const RtImageView *view, RtError *error) {
    if (image->flat.kind != TEXTURE_IMAGE) {
        error_set(error, "the texture is not an image");
        return NULL;
    }
    if (!check_view(view, error)) return NULL;
    if (image->viewed) image = image->viewed;
    RtTexture *texture = texture_new(TEXTURE_IMAGE, 0, "view", error);
    if (!texture) return NULL;
    texture->viewed = texture_retain(image);
    texture->flat.image = image->flat.image;
    set_view(&texture->flat, view);
    double mean = view->channel == RT_ALPHA ? 1 : image->brightness;
    texture->brightness = mean * mean_gain(view->factor) + mean_gain(view->offset);
    texture->digest = digest_view(digest_pair(texture->digest, image->digest), view);
    return texture;
}

void texture_use_second_uvs(RtTexture *texture) {
    texture->flat.inputs |= READS_SECOND_UV;
    texture->digest = digest_text(texture->digest, "second uvs");
}

void texture_use_vertex_alpha(RtTexture *texture, double cutoff) {
    texture->flat.inputs |= READS_VERTEX_ALPHA;
    texture->flat.vertex_cutoff = (float)cutoff;
    texture->digest = DIGEST_NUMBERS(digest_text(texture->digest, "vertex alpha"), cutoff);
}

static bool is_blended_image(const RtTexture *texture) {
    return texture && texture->flat.kind == TEXTURE_IMAGE && !texture->flat.image.nearest;
}

bool texture_fits_alpha(const RtTexture *texture, const RtTexture *alpha) {
    if (!is_blended_image(texture) || !is_blended_image(alpha)) return false;
    const FlatImage *a = &texture->flat.image, *b = &alpha->flat.image;
    bool fits = a->width == b->width && a->height == b->height &&
                !((texture->flat.inputs ^ alpha->flat.inputs) & READS_SECOND_UV);
    for (int i = 0; i < 6; i++)
        fits &= a->uv[i / 3][i % 3] == b->uv[i / 3][i % 3] && a->wrap[i / 3] == b->wrap[i / 3];
    return fits;
}

RtTexture *texture_weighted_by(RtTexture *texture, const RtTexture *alpha, RtError *error) {
    RtTexture *view = texture_new(TEXTURE_IMAGE, 0, "weighted", error);
    if (!view) return NULL;
    view->viewed = texture_retain(texture);
    view->flat = texture->flat;
    view->flat.image.coverage = &alpha->flat.image;
    view->brightness = texture->brightness;
    return view;
}

bool rt_texture_has_alpha(const RtTexture *texture) { return texture->flat.image.has_alpha; }
