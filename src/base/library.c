#include "base/library.h"
#include <dlfcn.h>
#include <string.h>

bool library_load(const char *soname, const char *const *names, void *functions, RtError *error) {
    void *library = dlopen(soname, RTLD_LAZY | RTLD_NODELETE);
    if (!library) return FAIL(error, "this needs a library that cannot be loaded: %s", dlerror());
    size_t i = 0;
    for (void *function; names[i] && (function = dlsym(library, names[i])); i++)
        memcpy((char *)functions + i * sizeof function, (void *)&function, sizeof function);
    dlclose(library);
    return !names[i] || FAIL(error, "%s is too old: it has no %s", soname, names[i]);
}
