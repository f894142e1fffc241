/* Assimp tells a binary STL by its exact size, and takes a text one that is cut short as whole. */
#include "image/bytes.h"
#include "model/reader/text.h"
#include "rtlua/model.h"
#include <ctype.h>
#include <strings.h>

enum { HEADER = 84, FACET = 50 };

static Content mend_text(Reader *reader, Content rest) {
    while (rest.bytes[rest.size - 1] == '\0') rest.size--; /* padding */
    if (memchr(rest.bytes, 0, rest.size)) give_up(reader, "it is damaged: its text has a NUL byte");
    List text = {0};
    const char *last = "";
    for (char *line; (line = take_line(&rest));) {
        for (char *c = line; *c; c++) *c = (char)tolower((uint8_t)*c);
        const char *keyword = take_word(&line);
        if (!*keyword) continue;
        bool has_name = starts_with(keyword, "solid") || starts_with(keyword, "endsolid");
        add_line(reader, &text, keyword, has_name ? "s" : line);
        if (has_name || strcmp(keyword, "facet") == 0) last = keyword;
    }
    if (!starts_with(last, "endsolid")) give_up(reader, "it is cut short: 'endsolid' is missing");
    if (!memmem(text.items, text.count, "vertex", 6)) give_up(reader, "it has no faces");
    return content_of(text);
}

/* A binary file's header may start with "solid" too, but it has NULs, and no keyword after it. */
static bool is_text(Content text) {
    if (strncasecmp(text.bytes + strspn(text.bytes, " \t\r\n"), "solid", 5) != 0) return false;
    return !memchr(text.bytes, 0, text.size) || memmem(text.bytes, text.size, "endfacet", 8) ||
           memmem(text.bytes, text.size, "ENDFACET", 8);
}

Content mend_stl(Reader *reader, Content file) {
    size_t count =
        file.size < HEADER ? 0 : unsigned_at((uint8_t *)file.bytes + HEADER - 4, 4, false);
    size_t size = HEADER + FACET * count;
    if (size != file.size) {
        Content text = as_text(reader, file);
        if (is_text(text)) return mend_text(reader, text);
        if (file.size < HEADER || !memchr(file.bytes, 0, file.size))
            give_up(reader, "it is cut short, or not an STL file");
    }
    if (size > file.size && count > RT_MAX_MODEL_FACES)
        give_up(reader,
                "it is damaged, or not an STL file: it claims %zu faces, and the limit is %d",
                count, RT_MAX_MODEL_FACES);
    check_count(reader, (double)count, "faces", RT_MAX_MODEL_FACES);
    if (size > file.size)
        give_up(reader, "it is cut short: it has %zu of its %zu faces",
                (file.size - HEADER) / FACET, count);
    if (count == 0) give_up(reader, "it has no faces");
    return (Content){file.bytes, size};
}
