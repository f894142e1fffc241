#include "base/xml.h"
#include "base/utf8.h"
#include <expat.h>
#include <string.h>

typedef struct {
    XML_Parser parser;
    const XmlHandlers *handlers;
    void *context;
    bool stopped;
} Reading;

const char *xml_without_prefix(const char *name) {
    const char *colon = strchr(name, ':');
    return colon && strncmp(name, "xmlns:", 6) != 0 ? colon + 1 : name;
}

const char *xml_attribute(const XmlTag *tag, const char *key) {
    for (const char **pair = tag->attributes; *pair; pair += 2)
        if (strcmp(xml_without_prefix(pair[0]), key) == 0) return pair[1];
    return "";
}

static void go_on_if(Reading *reading, bool ok) {
    reading->stopped = !ok;
    if (!ok) XML_StopParser(reading->parser, XML_FALSE);
}

static void on_open(void *context, const char *name, const char **attributes) {
    Reading *reading = context;
    XmlTag tag = {xml_without_prefix(name), attributes};
    if (!reading->stopped) go_on_if(reading, reading->handlers->open(reading->context, &tag));
}

static void on_close(void *context, const char *name) {
    Reading *reading = context;
    if (!reading->stopped)
        go_on_if(reading, reading->handlers->close(reading->context, xml_without_prefix(name)));
}

static void on_text(void *context, const char *text, int length) {
    Reading *reading = context;
    if (!reading->stopped)
        go_on_if(reading, reading->handlers->text(reading->context, text, (size_t)length));
}

/* A file that was saved again may still declare the encoding that it had, so only its bytes count.
 * What is neither UTF-16 nor UTF-8 differs from Latin-1 only in names and labels. */
static const char *encoding_of(const char *bytes, size_t size) {
    if (size >= 2 && (!bytes[0] || !bytes[1] || (unsigned char)bytes[0] >= 0xFE)) return "UTF-16";
    uint32_t code = 0;
    for (size_t at = 0, length = 0; at < size; at += length)
        if (!(length = bytes[at] & 0x80 ? utf8_decode(bytes + at, size - at, &code) : 1))
            return "ISO-8859-1";
    return "UTF-8";
}

static bool parse(XML_Parser parser, const char *bytes, size_t size) {
    enum { CHUNK = 1 << 24 };
    for (; size > CHUNK; bytes += CHUNK, size -= CHUNK)
        if (!XML_Parse(parser, bytes, CHUNK, XML_FALSE)) return false;
    return XML_Parse(parser, bytes, (int)size, XML_TRUE);
}

bool xml_read(const char *bytes, size_t size, const XmlHandlers *handlers, void *context,
              RtError *error) {
    XML_Parser parser = XML_ParserCreate(encoding_of(bytes, size));
    if (!parser) return FAIL(error, "out of memory");
    Reading reading = {parser, handlers, context, false};
    XML_SetUserData(parser, &reading);
    XML_SetElementHandler(parser, handlers->open ? on_open : NULL,
                          handlers->close ? on_close : NULL);
    if (handlers->text) XML_SetCharacterDataHandler(parser, on_text);
    bool ok = parse(parser, bytes, size);
    if (!ok && !reading.stopped)
        error_set(error, "its XML is damaged at line %lu: %s",
                  (unsigned long)XML_GetCurrentLineNumber(parser),
                  XML_ErrorString(XML_GetErrorCode(parser)));
    XML_ParserFree(parser);
    return ok;
}
