/* As much CSS as drawing programs write: rules whose selectors are names, classes and ids, alone or
 * inside one another. */
#include "outline/svg/document.h"
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"

/* Rules times elements, each pair of which is tried. */
static const double MAX_MATCHES = 2e8;

typedef struct {
    const char *selector;
    size_t first, count; /* of the sheet's declarations */
    size_t specificity, order;
} Rule;

static char *trimmed(char *text) {
    text += strspn(text, BLANKS);
    for (char *end = text + strlen(text); end > text && strchr(BLANKS, end[-1]);) *--end = '\0';
    return text;
}

static void blank_comments(char *text) {
    while ((text = strstr(text, "/*"))) {
        const char *end = strstr(text + 2, "*/");
        memset(text, ' ', end ? (size_t)(end + 2 - text) : strlen(text));
    }
}

static bool add_declarations(char *block, List *attributes, RtError *error) {
    for (char *value; (value = strsep(&block, ";"));) {
        char *key = strsep(&value, ":");
        if (!value) continue;
        Attribute declared = {trimmed(key), trimmed(strsep(&value, "!"))};
        if (!list_add(attributes, &declared, sizeof declared, error)) return false;
    }
    return true;
}

/* Of such as path.dark#logo, which ends at a space. */
static bool matches_compound(const Element *element, const char *part) {
    for (size_t length = 0; *part && *part != ' '; part += length) {
        int mark = *part == '.' || *part == '#' ? *part++ : 0;
        length = strcspn(part, ".# ");
        const char *own =
            mark ? attribute_of(element, mark == '.' ? "class" : "id") : element->name;
        if (*part != '*' && !has_word(own, part, length)) return false;
    }
    return true;
}

static bool matches(const Element *element, const char *selector) {
    const char *end = selector + strlen(selector);
    for (const Element *at = element; at; at = at->parent) {
        const char *start = end;
        while (start > selector && start[-1] != ' ') start--;
        if (matches_compound(at, start))
            for (end = start; end > selector && end[-1] == ' ';) end--;
        else if (at == element)
            return false;
        if (end == selector) return true;
    }
    return false;
}

static size_t specificity_of(const char *selector) {
    size_t sum = 0;
    for (const char *at = selector; *at; at++)
        sum += *at == '#'   ? 10000
               : *at == '.' ? 100
                            : *at != '*' && (at == selector || at[-1] == ' ');
    return sum;
}

static bool add_rules(Document *document, char *selectors, Rule rule, List *rules) {
    for (char *selector; (selector = strsep(&selectors, ","));) {
        rule.selector = trimmed(selector);
        rule.specificity = specificity_of(rule.selector);
        rule.order = rules->count;
        if (!*rule.selector || strpbrk(rule.selector, "@:[>+~\t\r\n"))
            document_leave_out(document, "some rules of CSS");
        else if (!list_add(rules, &rule, sizeof rule, document->error))
            return false;
    }
    return true;
}

/* Cuts off the text up to the brace that closes a block, which may hold others. */
static char *take_block(char **text) {
    char *block = *text, *at = block;
    for (int depth = 1; *at && (depth += (*at == '{') - (*at == '}'));) at++;
    *text = at + (*at != '\0');
    *at = '\0';
    return block;
}

static bool parse_sheet(Document *document, char *sheet, List *rules, List *declarations) {
    blank_comments(sheet);
    for (char *selectors; (selectors = strsep(&sheet, "{")) && sheet;) {
        Rule rule = {.first = declarations->count};
        if (!add_declarations(take_block(&sheet), declarations, document->error)) return false;
        rule.count = declarations->count - rule.first;
        char *import_end = strrchr(selectors, ';');
        if (!add_rules(document, import_end ? import_end + 1 : selectors, rule, rules))
            return false;
    }
    return (double)(rules->count + declarations->count) * (double)document->elements.count <=
               MAX_MATCHES ||
           FAIL(document->error, "its style sheet is too large for so many elements");
}

static int by_precedence(const void *first, const void *second) {
    const Rule *a = first, *b = second;
    if (a->specificity != b->specificity) return a->specificity < b->specificity ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static bool style_element(Document *document, Element *element, const List *rules,
                          const Attribute *declarations) {
    const char *own = attribute_of(element, "style");
    for (size_t i = 0; i < rules->count; i++) {
        const Rule *rule = (Rule *)rules->items + i;
        if (!rule->count || !matches(element, rule->selector)) continue;
        Attribute *added =
            list_extend(&element->attributes, rule->count, sizeof *added, document->error);
        if (!added) return false;
        memcpy(added, declarations + rule->first, rule->count * sizeof *added);
    }
    if (!*own) return true;
    char *block = document_keep(document, own, strlen(own));
    if (block) blank_comments(block);
    return block && add_declarations(block, &element->attributes, document->error);
}

bool apply_styles(Document *document, char *sheet) {
    List rules = {0}, declarations = {0};
    bool ok = parse_sheet(document, sheet, &rules, &declarations);
    if (rules.count) qsort(rules.items, rules.count, sizeof(Rule), by_precedence);
    for (size_t i = 0; ok && i < document->elements.count; i++)
        ok = style_element(document, document_element(document, i), &rules, declarations.items);
    free(rules.items);
    free(declarations.items);
    return ok;
}
