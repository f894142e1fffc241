/* The grammar of SVG's path data. */
#include "base/c_locale.h"
#include "outline/path.h"
#include <stdlib.h>
#include <string.h>

static const char *skip_separators(const char *text) { return text + strspn(text, " \t\r\n\f,"); }
static const char *skip_digits(const char *text) { return text + strspn(text, "0123456789"); }
static const char *skip_sign(const char *text) { return text + (*text == '+' || *text == '-'); }

/* strtod alone would also take "0x1" and "inf". */
bool take_svg_number(const char **text, double *number) {
    const char *start = skip_separators(*text), *end = skip_digits(skip_sign(start));
    if (*end == '.') end = skip_digits(end + 1);
    if ((*end == 'e' || *end == 'E') && skip_digits(skip_sign(end + 1)) > skip_sign(end + 1))
        end = skip_digits(skip_sign(end + 1));
    char numeral[128] = "", *rest = NULL;
    if ((size_t)(end - start) >= sizeof numeral) return false;
    memcpy(numeral, start, (size_t)(end - start));
    locale_t before = c_locale_enter();
    double value = strtod(numeral, &rest);
    c_locale_leave(before);
    if (rest == numeral || !isfinite(value)) return false;
    *number = value;
    *text = end;
    return true;
}

/* An arc's flags need nothing after them: "a1 1 0 011 1". */
static bool take_flag(const char **text, double *flag) {
    const char *at = skip_separators(*text);
    if (*at != '0' && *at != '1') return false;
    *flag = *at - '0';
    *text = at + 1;
    return true;
}

/* What each command takes: coordinates, plain numbers and flags. */
static const char *arguments_of(int command) {
    static const char *const COMMANDS[] = {"Mxy",   "Lxy",   "Hx",  "Vy",       "Cxyxyxy",
                                           "Sxyxy", "Qxyxy", "Txy", "Annnffxy", "Z"};
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        if (COMMANDS[i][0] == command) return COMMANDS[i] + 1;
    return NULL;
}

static bool take_arguments(const char **text, const char *kinds, Point origin, double *numbers) {
    for (; *kinds; kinds++, numbers++) {
        if (!(*kinds == 'f' ? take_flag : take_svg_number)(text, numbers)) return false;
        *numbers += *kinds == 'x' ? origin.x : *kinds == 'y' ? origin.y : 0;
    }
    return true;
}

/* What S and T mirror. */
typedef struct {
    int command;
    Point control;
} Previous;

static Point mirrored(const Path *path, Previous previous, const char *commands) {
    if (!strchr(commands, previous.command)) return path->pen;
    return point_sub(point_scale(path->pen, 2), previous.control);
}

static Previous draw(Path *path, int command, const double *n, Previous previous) {
    Point a = {n[0], n[1]}, b = {n[2], n[3]};
    switch (command) {
    case 'M': path_move(path, a); break;
    case 'L': path_line(path, a); break;
    case 'H': path_line(path, (Point){n[0], path->pen.y}); break;
    case 'V': path_line(path, (Point){path->pen.x, n[0]}); break;
    case 'C': path_cubic(path, a, b, (Point){n[4], n[5]}); return (Previous){command, b};
    case 'S': path_cubic(path, mirrored(path, previous, "CS"), a, b); break;
    case 'Q': path_quadratic(path, a, b); break;
    case 'T':
        previous = (Previous){command, mirrored(path, previous, "QT")};
        path_quadratic(path, previous.control, a);
        return previous;
    case 'A': path_arc(path, a, n[2], n[3] != 0, n[4] != 0, (Point){n[5], n[6]}); break;
    default: path_close(path);
    }
    return (Previous){command, a};
}

const char *path_draw_data(Path *path, const char *data) {
    Previous previous = {.command = 'Z'};
    bool is_relative = false;
    if (*skip_separators(data) && !strchr("Mm", *skip_separators(data))) return data;
    while (*(data = skip_separators(data)) && !path->failed) {
        const char *start = data;
        int command = *data >= 'a' ? *data - 'a' + 'A' : *data;
        if (arguments_of(command))
            is_relative = *data++ >= 'a';
        else if (previous.command == 'Z')
            return start;
        else
            command = previous.command == 'M' ? 'L' : previous.command;
        double numbers[7] = {0};
        Point origin = is_relative ? path->pen : (Point){0, 0};
        if (!take_arguments(&data, arguments_of(command), origin, numbers)) return start;
        previous = draw(path, command, numbers, previous);
    }
    return NULL;
}
