/* Assimp reads an OBJ's geometry, from a tidy copy. It knows nothing of smoothing groups and little
 * of material libraries, so those are read here, and noted for each run of faces. It also spends
 * 35 KB on a material, and searches all for each. So the copy has two, by turns, to end the runs.
 */
#include "base/path.h"
#include "model/reader/import.h"
#include "model/reader/text.h"
#include <stdlib.h>

typedef struct {
    Reader *reader;
    size_t line_number, faces, vertices;
    bool has_lines;
    bool has_colors, names_library, lacks_library;
    uint32_t material, material_name, part_name, smoothing_group;
    bool names_objects; /* or else its parts are its groups */
    MaterialUse run;    /* of the last face */
    int run_has;
    Table libraries;
    List out;
} Obj;

static _Noreturn void reject_line(const Obj *obj, const char *problem) {
    give_up(obj->reader, "line %zu is damaged or cut short: %s", obj->line_number, problem);
}

static bool try_library(Obj *obj, const char *name) {
    char *path = find_file(obj->reader, obj->reader->path, name);
    if (!path) return false;
    if ((*entry(obj->reader, &obj->libraries, digest_text(0, path)))++ == 0)
        read_mtl(obj->reader, path);
    free(path);
    return true;
}

/* Files are often renamed in pairs, and the name inside is not. */
static bool try_namesake(Obj *obj) {
    const char *name = path_name(obj->reader->path);
    char namesake[512];
    snprintf(namesake, sizeof namesake, "%.*s.mtl", (int)(path_extension(name) - name), name);
    return try_library(obj, namesake);
}

static void miss_library(Obj *obj, const char *name) {
    bool stands_in = try_namesake(obj);
    send_text(obj->reader, RECORD_WARNING, "the material library '%s' is missing%s", name,
              stands_in ? ", so the one that is named like the model is used" : "");
    obj->lacks_library = true;
}

/* The line is one name that may have spaces, or several names. */
static void read_libraries(Obj *obj, char *line) {
    obj->names_library = true;
    if (!*line || try_library(obj, line)) return;
    for (char *end; (end = strcasestr(line, ".mtl "));) {
        end[4] = '\0';
        if (!try_library(obj, line)) miss_library(obj, line);
        line = end + 5 + strspn(end + 5, " ");
    }
    if (!try_library(obj, line)) miss_library(obj, line);
}

/* Blender writes "(null)" or "None" for faces without a material. */
static void use_material(Obj *obj, const char *name) {
    if (!obj->names_library) obj->lacks_library = !try_namesake(obj);
    obj->names_library = true;
    uint64_t *number = entry(obj->reader, &obj->reader->material_names, digest_text(0, name));
    if (!*number && !obj->lacks_library && *name && !strstr("(null) None", name))
        send_text(obj->reader, RECORD_WARNING, "the material '%s' is in no library", name);
    if (!*number) *number = UINT64_MAX;
    obj->material = *number == UINT64_MAX ? 0 : (uint32_t)*number;
}

/* Bit 0 says that a corner has texture coordinates, and bit 1 a normal. Moves past it. */
static int take_corner(const Obj *obj, const char **at) {
    int has = 0, slashes = 0;
    for (; **at && !is_blank(**at); ++*at) {
        if (**at == '/')
            slashes++;
        else if (slashes > 2 || ((**at < '0' || **at > '9') && **at != '-'))
            reject_line(obj, "a face's corners must be whole numbers");
        else
            has |= slashes;
    }
    while (is_blank(**at)) ++*at;
    return has;
}

static void start_run(Obj *obj, uint32_t smoothing_group, int has) {
    List *runs = &obj->reader->runs;
    obj->run = (MaterialUse){.is_known = true,
                             .material = obj->material,
                             .material_name = obj->material_name,
                             .part_name = obj->part_name,
                             .smoothing_group = smoothing_group};
    obj->run_has = has;
    *(MaterialUse *)extend(obj->reader, runs, 1, sizeof obj->run) = obj->run;
    add_line(obj->reader, &obj->out, "usemtl", runs->count % 2 ? "odd" : "even");
}

/* Assimp drops the normals of a whole run if one face in it has none, so runs are kept apart. */
static void add_face(Obj *obj, const char *line) {
    const char *at = line;
    int has = take_corner(obj, &at), corners = 1;
    for (; *at; corners++)
        if (take_corner(obj, &at) != has) reject_line(obj, "a face's corners are not all alike");
    if (corners < 3) return;
    uint32_t group = has & 2 ? 0 : obj->smoothing_group;
    bool is_alike = obj->faces > 0 && obj->run.material == obj->material &&
                    obj->run.smoothing_group == group && obj->run_has == has,
         is_renamed =
             obj->run.part_name != obj->part_name || obj->run.material_name != obj->material_name;
    if (is_alike && is_renamed) send_record(obj->reader, RECORD_REVISED, NULL, 0);
    if (!is_alike || is_renamed) start_run(obj, group, has);
    add_line(obj->reader, &obj->out, "f", line);
    obj->faces++;
}

/* Assimp does not count ".5" as a number. And it would give the colours of some vertices to others,
 * unless all have one. */
static void add_vector(Obj *obj, const char *keyword, char *line) {
    size_t words = count_words(line), kept = keyword[1] == 't' ? 2 : 3;
    if (words < (kept == 2 ? 1 : kept)) reject_line(obj, "it has too few numbers");
    if (!keyword[1] && obj->has_colors) kept = 6;
    add_text(obj->reader, &obj->out, keyword);
    for (size_t i = 0; i < kept; i++) {
        const char *word = i >= 3 && words < 6 ? "1" : take_numeral(&line);
        if (!is_numeral(word)) reject_line(obj, "it must hold numbers");
        add_text(obj->reader, &obj->out, *word == '.' || !*word ? " 0" : " ");
        add_text(obj->reader, &obj->out, word);
    }
    add_text(obj->reader, &obj->out, "\n");
}

static void read_name(Obj *obj, const char *keyword, const char *name) {
    obj->names_objects |= strcmp(keyword, "o") == 0;
    if (strcmp(keyword, obj->names_objects ? "o" : "g") == 0)
        obj->part_name = send_name(obj->reader, name);
    if (strcmp(keyword, "usemtl") == 0) obj->material_name = send_name(obj->reader, name);
    if (strcmp(keyword, "l") == 0) leave_out(obj->reader, "lines");
    if (strcmp(keyword, "p") == 0) leave_out(obj->reader, "points");
}

static void read_line(Obj *obj, char *line, bool is_last) {
    const char *keyword = take_word(&line);
    if (*keyword != '#' && strstr(keyword, "\u00A0")) reject_line(obj, "it has a no-break space");
    if (obj->reader->wants_materials && strcmp(keyword, "usemtl") == 0) use_material(obj, line);
    if (obj->reader->wants_materials && strcmp(keyword, "mtllib") == 0) read_libraries(obj, line);
    read_name(obj, keyword, line);
    line[strcspn(line, "#")] = '\0';
    obj->has_lines |=
        strcmp(keyword, "l") == 0 || strcmp(keyword, "curv") == 0 || strcmp(keyword, "surf") == 0;
    if (strcmp(keyword, "l") == 0) leave_out(obj->reader, "lines");
    if (strcmp(keyword, "curv") == 0 || strcmp(keyword, "surf") == 0)
        leave_out(obj->reader, "free-form curves and surfaces");
    if (strcmp(keyword, "v") == 0 || strcmp(keyword, "vt") == 0 || strcmp(keyword, "vn") == 0) {
        add_vector(obj, keyword, line);
        obj->vertices += !keyword[1];
    } else if (strcmp(keyword, "f") == 0) {
        if (is_last && count_words(line) < 3) reject_line(obj, "a face has too few corners");
        add_face(obj, line);
    } else if (strcmp(keyword, "s") == 0) {
        obj->smoothing_group = starts_with(line, "on") ? 1 : (uint32_t)strtoul(line, NULL, 10);
    }
}

/* Joins the lines that end in a backslash to the next, and sees whether any vertex has a colour. */
static void prescan(Obj *obj, Content text) {
    for (char *at = text.bytes; (at = strchr(at, '\\')); at++) {
        size_t blanks = strspn(at + 1, " \t\r");
        if (at[blanks + 1] != '\n') continue;
        char *start = at;
        while (start > text.bytes && start[-1] != '\n' && start[-1] != '#') start--;
        if (start == text.bytes || start[-1] != '#') memset(at, ' ', blanks + 2);
    }
    for (const char *at = text.bytes; *at && !obj->has_colors; at += strcspn(at, "\r\n")) {
        at += strspn(at, " \t\r\n");
        if (at[0] != 'v' || !is_blank(at[1])) continue;
        char line[256];
        size_t length = strcspn(at, "\r\n#");
        *(char *)mempcpy(line, at, length < sizeof line ? length : sizeof line - 1) = '\0';
        obj->has_colors = count_words(line) > 6;
    }
}

/* Assimp keeps only the vertices that something uses. */
static void add_cloud(Obj *obj) {
    start_run(obj, 0, 0);
    add_text(obj->reader, &obj->out, "p");
    for (size_t i = 1; i <= obj->vertices; i++) {
        char word[24];
        snprintf(word, sizeof word, " %zu", i);
        add_text(obj->reader, &obj->out, word);
    }
    add_text(obj->reader, &obj->out, "\n");
}

Content mend_obj(Reader *reader, Content file) {
    Obj obj = {.reader = reader};
    Content rest = as_text(reader, file);
    while (rest.size > 0 && rest.bytes[rest.size - 1] == '\0') rest.size--;
    if (memchr(rest.bytes, 0, rest.size)) give_up(reader, "not an OBJ file, which is text");
    prescan(&obj, rest);
    add_line(reader, &obj.out, "o", "model");
    for (char *line; (line = take_line(&rest));) {
        obj.line_number++;
        read_line(&obj, line, rest.size == 0);
    }
    if (obj.faces == 0 && (obj.vertices == 0 || obj.has_lines)) give_up(reader, "it has no faces");
    if (obj.faces == 0) add_cloud(&obj);
    return content_of(obj.out);
}
