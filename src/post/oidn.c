#include "post/oidn.h"
#include "base/memory.h"
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define LIBRARY "libOpenImageDenoise.so.2"

static const struct {
    const char *name;
    size_t offset;
} FUNCTIONS[] = {
    {"oidnNewDevice", offsetof(Oidn, new_device)},
    {"oidnSetDeviceInt", offsetof(Oidn, set_device_int)},
    {"oidnCommitDevice", offsetof(Oidn, commit_device)},
    {"oidnGetDeviceError", offsetof(Oidn, get_error)},
    {"oidnNewFilter", offsetof(Oidn, new_filter)},
    {"oidnSetSharedFilterImage", offsetof(Oidn, set_image)},
    {"oidnSetFilterBool", offsetof(Oidn, set_bool)},
    {"oidnSetFilterProgressMonitorFunction", offsetof(Oidn, set_monitor)},
    {"oidnCommitFilter", offsetof(Oidn, commit_filter)},
    {"oidnExecuteFilter", offsetof(Oidn, execute_filter)},
};

/* `place` is the file, its folder, or the folder above that. False if it is none of those. */
static bool find_in(const char *place, char path[PATH_MAX]) {
    static const char *const ENDINGS[] = {"", "/" LIBRARY, "/lib/" LIBRARY};
    for (size_t i = 0; place && *place && i < COUNT_OF(ENDINGS); i++) {
        struct stat status;
        snprintf(path, PATH_MAX, "%s%s%s", *place == '/' ? "" : "./", place, ENDINGS[i]);
        if (stat(path, &status) == 0 && S_ISREG(status.st_mode)) return true;
    }
    return false;
}

bool oidn_find(char path[PATH_MAX], RtError *error) {
    const char *chosen = getenv("RTLUA_OIDN");
    if (chosen && *chosen)
        return find_in(chosen, path) ||
               FAIL(error, "it is now '%s', which has no " LIBRARY, chosen);
    if (!find_in(getenv("CONDA_PREFIX"), path)) snprintf(path, PATH_MAX, LIBRARY);
    return true;
}

bool oidn_load(Oidn *oidn, const char *path, RtError *error) {
    void *library = dlopen(path, RTLD_NOW);
    if (!library) return FAIL(error, "%s", dlerror());
    for (size_t i = 0; i < COUNT_OF(FUNCTIONS); i++) {
        void *function = dlsym(library, FUNCTIONS[i].name);
        if (!function) return FAIL(error, "%s", dlerror());
        memcpy((char *)oidn + FUNCTIONS[i].offset, &function, sizeof function);
    }
    return true;
}
