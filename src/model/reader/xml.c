#include "model/reader/xml.h"
#include "model/reader/text.h"
#include <stdlib.h>

#define BLANKS " \t\r\n"

static const char *without_prefix(const char *name) {
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

/* Returns the end of what it wrote. */
static char *put_utf8(char *to, unsigned long code) {
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *to++ = (char)(leads[more] | code >> 6 * more);
    while (more--) *to++ = (char)(0x80 | (code >> 6 * more & 0x3F));
    return to;
}

/* Takes one such as &amp;, &#252; or &#xFC; off the text, and returns its code, or else 0. */
static unsigned long take_reference(char **text) {
    static const char *const entities[] = {"&&amp;", "<&lt;", ">&gt;", "\"&quot;", "'&apos;"};
    for (size_t i = 0; i < COUNT_OF(entities); i++) {
        if (!starts_with(*text, entities[i] + 1)) continue;
        *text += strlen(entities[i] + 1);
        return (uint8_t)entities[i][0];
    }
    if (!starts_with(*text, "&#")) return 0;
    bool is_hex = (*text)[2] == 'x';
    char *end = NULL;
    unsigned long code = strtoul(*text + 2 + is_hex, &end, is_hex ? 16 : 10);
    if (*end != ';' || code == 0 || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) return 0;
    *text = end + 1;
    return code;
}

/* No character is longer than its reference. */
static void decode_entities(char *text) {
    char *to = strchr(text, '&');
    if (!to) return;
    for (text = to; *text;) {
        unsigned long code = take_reference(&text);
        if (code)
            to = put_utf8(to, code);
        else
            *to++ = *text++;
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
