#include "frames/name_set.h"
#include "base/memory.h"
#include <search.h>
#include <stdlib.h>
#include <string.h>

static int compare(const void *a, const void *b) { return strcmp(a, b); }

bool name_set_has(const NameSet *set, const char *name) {
    return tfind(name, set, compare) != NULL;
}

bool name_set_add(NameSet *set, const char *name, RtError *error) {
    char *copy = format_text(error, "%s", name);
    if (copy && tsearch(copy, set, compare)) return true;
    free(copy);
    return FAIL(error, "out of memory");
}

void name_set_free(NameSet *set) { tdestroy(*set, free); }
