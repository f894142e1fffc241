#include "model/reader/xml.h"
#include "model/reader/text.h"

#define BLANKS " \t\r\n"

static const char *without_prefix(const char *name) {
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

static void decode_entities(char *text) {
    static const char *const entities[] = {"&&amp;", "<&lt;", ">&gt;", "\"&quot;", "'&apos;"};
    char *to = strchr(text, '&');
    if (!to) return;
    for (text = to; *text; to++) {
        size_t i = 0;
        while (i < COUNT_OF(entities) && !starts_with(text, entities[i] + 1)) i++;
        *to = *(i < COUNT_OF(entities) ? entities[i] : text);
        text += i < COUNT_OF(entities) ? strlen(entities[i] + 1) : 1;
    }
    *to = '\0';
}

/* Passes over text, comments and declarations. */
static char *find_tag(char *at) {
    while (at && (at = strchr(at, '<')) && (at[1] == '!' || at[1] == '?'))
        at = strstr(at, starts_with(at, "<!--")        ? "-->"
                        : starts_with(at, "<![CDATA[") ? "]]>"
                                                       : ">");
    return at;
}

/* Returns what follows it, or NULL. */
static char *take_attribute(char *key, XmlTag *tag) {
    char *key_end = key + strcspn(key, BLANKS "=>"), *quote = key_end + strspn(key_end, BLANKS "=");
    char *end =
        quote > key_end && (*quote == '"' || *quote == '\'') ? strchr(quote + 1, *quote) : NULL;
    if (!end) return NULL;
    *key_end = *end = '\0';
    decode_entities(quote + 1);
    if (tag->count < MAX_ATTRIBUTES && !starts_with(key, "xmlns")) {
        tag->keys[tag->count] = without_prefix(key);
        tag->values[tag->count++] = quote + 1;
    }
    return end + 1;
}

bool xml_take_tag(char **text, XmlTag *tag) {
    char *at = find_tag(*text);
    if (!at) return false;
    tag->opens = at[1] != '/';
    tag->count = 0;
    char *name = at + 1 + !tag->opens, *name_end = name + strcspn(name, BLANKS "/>");
    for (at = name_end; at && !strchr("/>", *(at += strspn(at, BLANKS)));)
        at = take_attribute(at, tag);
    if (!at || at[*at == '/'] != '>') return false;
    tag->closes = !tag->opens || *at == '/';
    *text = at + 1 + (*at == '/');
    *name_end = '\0';
    tag->name = without_prefix(name);
    return true;
}

const char *xml_attribute(const XmlTag *tag, const char *key) {
    for (int i = 0; i < tag->count; i++)
        if (strcmp(tag->keys[i], key) == 0) return tag->values[i];
    return "";
}
