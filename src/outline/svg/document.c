#include "outline/svg/document.h"
#include "base/xml.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { MAX_SVG_MEGABYTES = 256 };

char *document_keep(Document *document, const char *text, size_t length) {
    char *copy = allocate(length + 1, 1, document->error);
    if (copy && list_add(&document->strings, (void *)&copy, sizeof copy, document->error))
        return memcpy(copy, text, length);
    free(copy);
    return NULL;
}

void document_leave_out(Document *document, const char *what) {
    char *list = document->left_out;
    size_t used = strlen(list);
    if (!strstr(list, what))
        snprintf(list + used, sizeof document->left_out - used, "%s%s", used ? ", " : "", what);
}

const char *attribute_of(const Element *element, const char *key) {
    const Attribute *attributes = element->attributes.items;
    for (size_t i = element->attributes.count; i-- > 0;)
        if (strcmp(attributes[i].key, key) == 0) return attributes[i].value;
    return "";
}

bool has_word(const char *words, const char *word, size_t length) {
    for (size_t own = 0; *(words += strspn(words, " ")); words += own) {
        own = strcspn(words, " ");
        if (own == length && memcmp(words, word, length) == 0) return true;
    }
    return false;
}

const Element *document_find(const Document *document, const char *reference) {
    if (strncmp(reference, "url(", 4) == 0) reference += 4 + strspn(reference + 4, " \"'");
    if (*reference++ != '#') return NULL;
    uint64_t number =
        table_find(&document->ids, digest_bytes(0, reference, strcspn(reference, ")\"'")));
    return number ? document_element(document, number - 1) : NULL;
}

typedef struct {
    Document *document;
    Element *open;
    int depth;
    List sheet;
} Reading;

static bool keep_attributes(Document *document, Element *element, const XmlTag *tag) {
    for (const char **pair = tag->attributes; *pair; pair += 2) {
        /* Editors have attributes of their own, such as inkscape:label. */
        const char *key = xml_without_prefix(pair[0]), *value = pair[1] + strspn(pair[1], " ");
        if (key != pair[0] && strcmp(key, "href") != 0) continue;
        size_t length = strlen(value);
        while (length && value[length - 1] == ' ') length--;
        Attribute kept = {document_keep(document, key, strlen(key)),
                          document_keep(document, value, length)};
        if (!kept.key || !kept.value ||
            !list_add(&element->attributes, &kept, sizeof kept, document->error))
            return false;
    }
    const char *id = attribute_of(element, "id");
    uint64_t *number =
        table_value(&document->ids, digest_bytes(0, id, strlen(id)), document->error);
    if (number && !*number && *id) *number = document->elements.count;
    return number;
}

static bool on_open(void *context, const XmlTag *tag) {
    Reading *reading = context;
    Document *document = reading->document;
    Element *parent = reading->open;
    if (!parent && strcmp(tag->name, "svg") != 0) return FAIL(document->error, "it is not SVG");
    if (++reading->depth > MAX_SVG_DEPTH || document->elements.count >= MAX_SVG_ELEMENTS)
        return FAIL(document->error, "it is too large: the limits are %d elements, %d deep",
                    MAX_SVG_ELEMENTS, MAX_SVG_DEPTH);
    Element *element = allocate(1, sizeof *element, document->error);
    if (!element ||
        !list_add(&document->elements, (void *)&element, sizeof(void *), document->error)) {
        free(element);
        return false;
    }
    element->parent = parent;
    if (parent) {
        *(parent->last_child ? &parent->last_child->next : &parent->first_child) = element;
        parent->last_child = element;
    }
    reading->open = element;
    element->name = document_keep(document, tag->name, strlen(tag->name));
    return element->name && keep_attributes(document, element, tag);
}

static bool on_close(void *context, const char *name) {
    (void)name;
    Reading *reading = context;
    reading->open = reading->open->parent;
    reading->depth--;
    return true;
}

static bool on_text(void *context, const char *text, size_t length) {
    Reading *reading = context;
    if (strcmp(reading->open->name, "style") != 0) return true;
    char *end = list_extend(&reading->sheet, length, 1, reading->document->error);
    return end && memcpy(end, text, length);
}

/* zlib reads .svgz, and passes a plain file through. */
static bool read_bytes(const char *path, List *bytes, RtError *error) {
    enum { CHUNK = 1 << 16 };
    gzFile file = gzopen(path, "rbe");
    if (!file) return FAIL(error, "%s", strerror(errno));
    int got = CHUNK;
    bool ok = true;
    while (ok && got == CHUNK) {
        char *end = list_extend(bytes, CHUNK, 1, error);
        ok = end &&
             ((got = gzread(file, end, CHUNK)) >= 0 || FAIL(error, "it is damaged, or not a file"));
        if (ok) bytes->count -= (size_t)(CHUNK - got);
        if (bytes->count > (size_t)MAX_SVG_MEGABYTES << 20)
            ok = FAIL(error, "it is too large: the limit is %d MB", MAX_SVG_MEGABYTES);
    }
    gzclose(file);
    return ok && (bytes->count > 0 || FAIL(error, "it is empty"));
}

bool document_read(Document *document, const char *path) {
    static const XmlHandlers HANDLERS = {on_open, on_close, on_text};
    Reading reading = {.document = document};
    List bytes = {0};
    bool ok = read_bytes(path, &bytes, document->error) &&
              xml_read(bytes.items, bytes.count, &HANDLERS, &reading, document->error);
    char *sheet = ok ? document_keep(document, reading.sheet.items ? reading.sheet.items : "",
                                     reading.sheet.count)
                     : NULL;
    free(bytes.items);
    free(reading.sheet.items);
    return sheet && apply_styles(document, sheet);
}

void document_free(Document *document) {
    for (size_t i = 0; i < document->elements.count; i++) {
        free(document_element(document, i)->attributes.items);
        free(document_element(document, i));
    }
    for (size_t i = 0; i < document->strings.count; i++)
        free(((char **)document->strings.items)[i]);
    free(document->elements.items);
    free(document->strings.items);
    free(document->ids.entries);
}
