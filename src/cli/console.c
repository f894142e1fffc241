#include "cli/console.h"
#include "cli/keys.h"
#include "lua/interpreter/completion.h"
#include <ctype.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

enum { HISTORY_LINES = 1000, LIST_COLUMNS = 78 };

static Console *console_of(EditLine *editor) {
    void *console = NULL;
    el_get(editor, EL_CLIENTDATA, &console);
    return console;
}

static const char *prompt_of(EditLine *editor) { return console_of(editor)->prompt; }

static void list(const Completions *found) {
    size_t column = LIST_COLUMNS;
    for (int i = 0; i < found->count; i++) {
        size_t width = strlen(found->names[i]) + 2;
        column = column + width > LIST_COLUMNS ? 0 : column;
        printf("%s%s", column ? "  " : "\n", found->names[i]);
        column += width;
    }
    putchar('\n');
}

/* Tab adds the letters that all candidates share, or else lists them. After a blank it indents, so
 * that code can be pasted. */
static unsigned char complete(EditLine *editor, int key) {
    (void)key;
    const LineInfo *line = el_line(editor);
    if (line->cursor == line->buffer || isspace((unsigned char)line->cursor[-1]))
        return el_insertstr(editor, "  ") ? CC_ERROR : CC_REFRESH;
    Completions found;
    completions_find(&found, console_of(editor)->interpreter, line->buffer,
                     (size_t)(line->cursor - line->buffer));
    if (found.count == 0) return CC_ERROR;
    char *first = found.names[0], *last = found.names[found.count - 1];
    size_t shared = found.typed;
    while (first[shared] && first[shared] == last[shared]) shared++;
    if (shared == found.typed && found.count > 1) {
        list(&found);
        return CC_REDISPLAY;
    }
    first[shared] = '\0';
    el_insertstr(editor, first + found.typed);
    return CC_REFRESH;
}

void console_open(Console *console, Interpreter *interpreter, const Interrupt *interrupt) {
    *console = (Console){.interpreter = interpreter, .interrupt = interrupt};
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO)) return;
    /* Or libedit drops all but ASCII. Lua's own functions treat bytes as they did before. */
    setlocale(LC_CTYPE, "C.UTF-8");
    console->history = history_init();
    EditLine *editor = console->editor =
        console->history ? el_init("rtlua", stdin, stdout, stderr) : NULL;
    if (!editor) return;
    history(console->history, &(HistEvent){0}, H_SETSIZE, HISTORY_LINES);
    history(console->history, &(HistEvent){0}, H_SETUNIQUE, 1);
    el_set(editor, EL_CLIENTDATA, console);
    el_set(editor, EL_PROMPT, prompt_of);
    el_set(editor, EL_EDITOR, "emacs");
    el_set(editor, EL_HIST, history, console->history);
    el_wset(editor, EL_ADDFN, L"complete", L"Complete a name", complete); /* el_set leaks here */
    el_set(editor, EL_BIND, "^I", "complete", NULL);
    el_set(editor, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    el_set(editor, EL_BIND, "\\e[3~", "ed-delete-next-char", NULL);
    el_source(editor, NULL);
}

void console_close(Console *console) {
    if (console->editor) el_end(console->editor);
    if (console->history) history_end(console->history);
    free(console->line);
}

static const char *edit_line(Console *console, size_t *length) {
    const char *line = keys_read_line(console->editor, console->interrupt);
    if (!line) return NULL;
    *length = strlen(line);
    char *entry = strndup(line, strcspn(line, "\n"));
    if (entry && *entry) history(console->history, &(HistEvent){0}, H_ENTER, entry);
    free(entry);
    return line;
}

const char *console_read(Console *console, const char *prompt, size_t *length) {
    console->prompt = prompt;
    if (!console->editor) fputs(prompt, stdout);
    fflush(stdout);
    if (console->editor) return edit_line(console, length);
    ssize_t count = getline(&console->line, &console->capacity, stdin);
    *length = (size_t)count;
    return count < 0 ? NULL : console->line;
}
