/* Has Assimp parse a file. It opens none itself, but asks for each. */
#include "model/reader/import.h"
#include "model/reader/kinds.h"
#include "model/reader/text.h"
#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <stdlib.h>

typedef struct {
    struct aiFileIO io;
    Reader *reader;
    const char *name;
    Content main;
    List others;   /* of Content */
    Table numbers; /* of each of the others, from 1, by its path */
} FileSystem;

typedef struct {
    struct aiFile file;
    Content content;
    size_t at;
} OpenFile;

static size_t read_items(struct aiFile *file, char *to, size_t size, size_t count) {
    OpenFile *open = (OpenFile *)file;
    size_t left = size ? (open->content.size - open->at) / size : 0;
    if (count > left) count = left;
    memcpy(to, open->content.bytes + open->at, size * count);
    open->at += size * count;
    return count;
}

static size_t tell(struct aiFile *file) { return ((OpenFile *)file)->at; }
static size_t size_of(struct aiFile *file) { return ((OpenFile *)file)->content.size; }

static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    if (origin != aiOrigin_SET) offset += origin == aiOrigin_CUR ? tell(file) : size_of(file);
    if (offset > size_of(file)) return aiReturn_FAILURE;
    ((OpenFile *)file)->at = offset;
    return aiReturn_SUCCESS;
}

/* Assimp opens a file several times, if only to see that it is there. */
static const Content *content_named(FileSystem *files, const char *name) {
    Reader *reader = files->reader;
    if (strcmp(name, files->name) == 0) return &files->main;
    char *path = find_file(reader, reader->path, name);
    if (!path) return NULL;
    uint64_t *number = entry(reader, &files->numbers, digest_text(0, path));
    if (!*number) {
        *(Content *)extend(reader, &files->others, 1, sizeof(Content)) = read_content(reader, path);
        *number = files->others.count;
    }
    free(path);
    return (Content *)files->others.items + *number - 1;
}

static struct aiFile *open_file(struct aiFileIO *io, const char *name, const char *mode) {
    FileSystem *files = (FileSystem *)io;
    const Content *content = mode[0] == 'r' ? content_named(files, name) : NULL;
    if (!content) return NULL;
    OpenFile *open = must(files->reader, malloc(sizeof *open));
    *open = (OpenFile){
        {.ReadProc = read_items, .TellProc = tell, .FileSizeProc = size_of, .SeekProc = seek},
        *content,
        0};
    return &open->file;
}

static void close_file(struct aiFileIO *io, struct aiFile *file) {
    (void)io;
    free(file);
}

static _Noreturn void explain(Reader *reader, Content file, const char *said) {
    refuse_other_kinds(reader, file);
    if (starts_with(said, "No suitable reader"))
        give_up(reader, "not a model in a known format, such as OBJ, PLY, STL, glTF or GLB: export "
                        "one of those");
    if (strstr(said, "bad_alloc") || strstr(said, "bad_array_new_length"))
        give_up(reader, "it is damaged or too large: reading it takes too much memory");
    give_up(reader,
            "it is damaged, cut short or of a kind that is not supported (%s): export it again, as "
            "a GLB if you can",
            said);
}

const AiScene *import_scene(Reader *reader, const char *name, Content file) {
    FileSystem files = {
        .io = {open_file, close_file, NULL}, .reader = reader, .name = name, .main = file};
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    const AiScene *scene =
        aiImportFileExWithProperties(name, aiProcess_GenUVCoords, &files.io, settings);
    if (!scene) explain(reader, file, aiGetErrorString());
    return scene;
}
