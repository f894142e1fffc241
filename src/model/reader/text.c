#include "model/reader/text.h"
#include <ctype.h>
#include <iconv.h>
#include <stdlib.h>
#include <strings.h>

Content skip_byte_order_mark(Content file) {
    return starts_with(file.bytes, "\xEF\xBB\xBF") ? (Content){file.bytes + 3, file.size - 3}
                                                   : file;
}

Content as_text(Reader *reader, Content file) {
    if (!starts_with(file.bytes, "\xFF\xFE") && !starts_with(file.bytes, "\xFE\xFF"))
        return skip_byte_order_mark(file);
    size_t room = 2 * file.size;
    char *text = must(reader, allocate(room + 1, 1, &reader->error)), *end = text;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1 ||
        iconv(converter, &file.bytes, &file.size, &end, &room) == (size_t)-1)
        give_up(reader, "its UTF-16 text is damaged");
    return (Content){text, (size_t)(end - text)};
}

char *take_line(Content *rest) {
    if (rest->size == 0) return NULL;
    char *line = rest->bytes, *end = line + strcspn(line, "\r\n");
    size_t taken = (size_t)(end - line) + (end[0] == '\r' && end[1] == '\n' ? 2 : 1);
    if (taken > rest->size) taken = rest->size;
    *rest = (Content){line + taken, rest->size - taken};
    while (end > line && is_blank(end[-1])) end--;
    *end = '\0';
    while (is_blank(*line)) line++;
    return line;
}

char *take_word(char **line) {
    char *word = *line, *end = word;
    while (*end && !is_blank(*end)) end++;
    for (*line = end; is_blank(**line);) ++*line;
    *end = '\0';
    return word;
}

/* Some exporters write numbers in their user's locale. Blanks part the numbers in these formats, so
 * a lone comma between digits can only be a decimal one. */
static void mend_decimal_comma(char *word) {
    char *comma = word + strspn(word, "+-0123456789");
    if (comma == word || comma[0] != ',' || comma[1] < '0' || comma[1] > '9') return;
    const char *end = comma + 1 + strspn(comma + 1, "+-0123456789eE");
    if (!*end || is_blank(*end)) *comma = '.';
}

const char *take_numeral(char **line) {
    mend_decimal_comma(*line);
    return take_word(line);
}

int take_numbers(char **line, double *numbers, int most) {
    for (int count = 0; count < most; count++) {
        mend_decimal_comma(*line);
        char *end = NULL;
        double number = strtod(*line, &end);
        if (end == *line || (*end && !is_blank(*end))) return count;
        numbers[count] = number;
        take_word(line);
    }
    return most;
}

bool is_one_of(const char *word, const char *words) {
    for (size_t length = strlen(word), own; *words; words += own + (words[own] == ' ')) {
        own = strcspn(words, " ");
        if (own == length && strncasecmp(word, words, length) == 0) return true;
    }
    return false;
}

size_t count_words(const char *line) {
    size_t count = 0;
    for (; *line; line++) count += !is_blank(line[0]) && (!line[1] || is_blank(line[1]));
    return count;
}

void decode_percents(char *text) {
    char *to = text;
    for (; *text; text++) {
        bool is_escape = text[0] == '%' && isxdigit((uint8_t)text[1]) && isxdigit((uint8_t)text[2]);
        *to++ = (char)(is_escape ? strtol((char[]){text[1], text[2], 0}, NULL, 16) : *text);
        if (is_escape) text += 2;
    }
    *to = '\0';
}

void add_bytes(Reader *reader, List *text, const void *bytes, size_t size) {
    if (size) memcpy(extend(reader, text, size, 1), bytes, size);
}

void add_line(Reader *reader, List *text, const char *keyword, const char *rest) {
    add_text(reader, text, keyword);
    if (*rest) add_text(reader, text, " ");
    add_text(reader, text, rest);
    add_text(reader, text, "\n");
}
