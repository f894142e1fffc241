/* The tags and text of an XML file, in order, by way of Expat. No other file is ever opened. */
#pragma once

#include "base/error.h"
#include <stddef.h>

/* Names are without the prefix of their namespace. Its strings last until the handler returns. */
typedef struct {
    const char *name;
    const char **attributes; /* keys and values in turn, and then NULL */
} XmlTag;

/* Each may be NULL. One that returns false, having set the error, ends the reading. */
typedef struct {
    bool (*open)(void *context, const XmlTag *tag);
    bool (*close)(void *context, const char *name);
    bool (*text)(void *context, const char *text, size_t length);
} XmlHandlers;

bool xml_read(const char *bytes, size_t size, const XmlHandlers *handlers, void *context,
              RtError *error);

const char *xml_without_prefix(const char *name);

/* Empty if it has none. */
const char *xml_attribute(const XmlTag *tag, const char *key);
