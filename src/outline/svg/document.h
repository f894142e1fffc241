/* An SVG file as a tree of elements, with its style sheets applied. */
#pragma once

#include "base/list.h"
#include "base/table.h"

enum { MAX_SVG_ELEMENTS = 200000, MAX_SVG_DEPTH = 256 };

typedef struct {
    const char *key, *value;
} Attribute;

/* What CSS declares for it is among its attributes, and of two with one key the later counts. */
typedef struct Element {
    const char *name; /* without its prefix */
    List attributes;
    struct Element *parent, *first_child, *last_child, *next;
} Element;

typedef struct {
    RtError *error;
    List elements; /* their addresses, with the root first */
    List strings;  /* all that it owns */
    Table ids;
    char left_out[512]; /* names, with commas between them */
} Document;

/* Fills in a document that has only its `error`. It is freed even if this fails. */
bool document_read(Document *document, const char *path);
void document_free(Document *document);

/* A copy that lasts as long as the document. */
char *document_keep(Document *document, const char *text, size_t length);

void document_leave_out(Document *document, const char *what);

/* What "#id" or "url(#id)" refers to, or NULL. */
const Element *document_find(const Document *document, const char *reference);

static inline Element *document_element(const Document *document, size_t index) {
    return ((Element **)document->elements.items)[index];
}

/* Empty if it has none. */
const char *attribute_of(const Element *element, const char *key);

/* Whether it is among the `words`, which have blanks between them. */
bool has_word(const char *words, const char *word, size_t length);

/* Adds what the sheet, which this cuts up, and the style attributes declare. */
bool apply_styles(Document *document, char *sheet);
