#include "frames/names.h"
#include "base/path.h"
#include "rtlua/video.h"
#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

Name name_format(const char *format, ...) {
    Name name;
    va_list values;
    va_start(values, format);
    vsnprintf(name.text, sizeof name.text, format, values);
    va_end(values);
    return name;
}

/* One '#' is just a character, as in "take #2.png". */
OutputKind output_kind(const char *output) {
    if (rt_is_video(output)) return OUTPUT_VIDEO;
    return strstr(output, "##") ? OUTPUT_NUMBERED : OUTPUT_STILL;
}

bool may_be_video(const char *output) {
    return output_kind(output) == OUTPUT_STILL && rt_video_frame_extension(output);
}

bool holds_passes(const char *file) { return strcasecmp(path_extension(file), ".exr") == 0; }

Name sequence_name(const char *output) {
    Name name = name_format("%s", output);
    if (output_kind(output) != OUTPUT_STILL) return name;
    char *to = name.text;
    for (const char *from = name.text; *from;) {
        size_t digits = strspn(from, "0123456789");
        *to++ = (char)(digits ? '0' : *from);
        from += digits ? digits : 1;
    }
    *to = '\0';
    return name;
}

Name without_extension(const char *path) {
    return name_format("%.*s", (int)(path_extension(path) - path), path);
}

Name name_of_script(const char *path) {
    return without_extension(path && strcmp(path, "-") != 0 ? path_name(path) : "image");
}

Name frames_folder(const char *video) {
    return name_format("%s.frames", without_extension(video).text);
}

Name frames_prefix(const char *video) { return name_format("%s-", path_extension(video) + 1); }

Name tagged_name(const char *path, const char *tag, int number) {
    return name_format("%s.%s%.0d%s", without_extension(path).text, tag, number,
                       path_extension(path));
}

Name old_video_name(const char *video, int number) { return tagged_name(video, "old", number); }

Name video_frame_name(const char *video, int number) {
    return name_format("%s/%s%04d%s", frames_folder(video).text, frames_prefix(video).text, number,
                       rt_video_frame_extension(video));
}

Name frame_name(const char *output, int number) {
    Name name = name_format("%s", output);
    for (const char *run; (run = strstr(name.text, "##"));) {
        int digits = (int)strspn(run, "#");
        name = name_format("%.*s%0*d%s", (int)(run - name.text), name.text, digits, number,
                           run + digits);
    }
    return name;
}
