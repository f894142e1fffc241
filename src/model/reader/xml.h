/* The tags of an XML file, one after another, cut out of it in place. */
#pragma once

#include "model/reader/reader.h"

enum { MAX_ATTRIBUTES = 32 };

/* Names are without the prefix of their namespace. */
typedef struct {
    const char *name;
    bool opens, closes;
    int count;
    const char *keys[MAX_ATTRIBUTES], *values[MAX_ATTRIBUTES];
} XmlTag;

/* False if there is no whole one left. */
bool xml_take_tag(char **text, XmlTag *tag);

/* Empty if it has none. */
const char *xml_attribute(const XmlTag *tag, const char *key);
