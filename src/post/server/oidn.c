#include "post/server/oidn.h"
#include "base/memory.h"
#include <dlfcn.h>
#include <string.h>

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
