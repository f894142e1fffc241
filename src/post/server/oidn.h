/* Open Image Denoise 2, which is found at run time, so that nothing else depends on it. */
#pragma once

#include "base/error.h"
#include <stddef.h>

typedef struct OidnDevice OidnDevice;
typedef struct OidnFilter OidnFilter;

enum { OIDN_DEVICE_CPU = 1, OIDN_FORMAT_FLOAT3 = 3 };

/* The part of its C API that is used. */
typedef struct {
    OidnDevice *(*new_device)(int type);
    void (*set_device_int)(OidnDevice *, const char *name, int value);
    void (*commit_device)(OidnDevice *);
    int (*get_error)(OidnDevice *, const char **message);
    OidnFilter *(*new_filter)(OidnDevice *, const char *type);
    void (*set_image)(OidnFilter *, const char *name, void *pixels, int format, size_t width,
                      size_t height, size_t offset, size_t pixel_stride, size_t row_stride);
    void (*set_bool)(OidnFilter *, const char *name, bool value);
    void (*set_monitor)(OidnFilter *, bool (*monitor)(void *context, double share), void *context);
    void (*commit_filter)(OidnFilter *);
    void (*execute_filter)(OidnFilter *);
} Oidn;

bool oidn_load(Oidn *oidn, const char *path, RtError *error);
