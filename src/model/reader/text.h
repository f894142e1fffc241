/* Lines and words of a text file, cut out of it in place. */
#pragma once

#include "model/reader/reader.h"
#include <string.h>

static inline bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static inline bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

Content skip_byte_order_mark(Content file);

/* The file as UTF-8 or single bytes, without a byte order mark. */
Content as_text(Reader *reader, Content file);

/* Takes a line off `rest`, and returns it without blanks at either end. NULL if there is none. */
char *take_line(Content *rest);

/* Takes a word and the blanks after it off a line. It is empty if there is none. */
char *take_word(char **line);

/* The same where a number is expected. A decimal comma becomes a point. */
const char *take_numeral(char **line);

/* Takes words off a line while they are numbers, and returns how many. */
int take_numbers(char **line, double *numbers, int most);

/* Whether it is among the `words`, which have spaces between them, in any letter case. */
bool is_one_of(const char *word, const char *words);

size_t count_words(const char *line);

/* Whether it has only what a number may have. */
static inline bool is_numeral(const char *word) {
    return !word[strspn(word, "0123456789+-.eEnNaAiIfF")];
}

/* Replaces escapes such as %20. */
void decode_percents(char *text);

void add_bytes(Reader *reader, List *text, const void *bytes, size_t size);

static inline void add_text(Reader *reader, List *text, const char *more) {
    add_bytes(reader, text, more, strlen(more));
}

/* A line of a keyword and the rest. */
void add_line(Reader *reader, List *text, const char *keyword, const char *rest);

static inline Content content_of(List text) { return (Content){text.items, text.count}; }
