#include "rtlua/video.h"
#include "base/atomic_file.h"
#include "base/c_locale.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/process.h"
#include "image/formats.h"
#include "image/webp_video.h"
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum { MAX_WORDS = 64, MAX_GIF_FPS = 50 /* viewers slow a faster GIF down */ };

/* Left to itself, ffmpeg converts with the BT.601 matrix and players decode with BT.709. And
 * without full_chroma_inp it mixes the last column of an odd width with black. */
#define TO_BT709 "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_inp"
#define TO_YUV TO_BT709 ",format=yuv420p"
#define TO_YUVA TO_BT709 ",format=yuva420p"
#define H264 "libx264"
#define VP9 "libvpx-vp9"
#define PRORES "prores_ks"
#define FROM_PNGS "ffmpeg", "-v", "error", "-xerror", "-y", "-f", "image2pipe", "-c:v", "png"
#define COLOR_TAGS                                                                                 \
    "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1",             \
        "-color_range", "tv"

typedef struct {
    const RtVideo *video;
    int passes;
    size_t frames_fed; /* in all passes */
} Encoding;

/* A path in the form in which ffmpeg takes it for nothing else. */
typedef struct {
    char text[PATH_MAX + 8];
} Url;

static Url url_of(const char *path) {
    Url url;
    snprintf(url.text, sizeof url.text, "file:%s", path);
    return url;
}

typedef struct {
    char text[32];
} Rate;

static Rate rate_of(double fps) {
    Rate rate;
    locale_t before = c_locale_enter();
    snprintf(rate.text, sizeof rate.text, "%.10g", fps);
    c_locale_leave(before);
    return rate;
}

static bool keep_going(void *context) {
    const Encoding *encoding = context;
    const RtVideo *video = encoding->video;
    double share = (double)encoding->frames_fed / (double)video->frame_count / encoding->passes;
    return !video->progress || video->progress(video->context, share);
}

static bool feed_frame(Process *ffmpeg, const char *path, RtError *error) {
    FILE *stream = fopen(path, "rbe");
    if (!stream) return FAIL(error, "cannot read '%s': %s", path, strerror(errno));
    char block[BUFSIZ];
    bool taken = true;
    for (size_t size; taken && (size = fread(block, 1, sizeof block, stream)) > 0;)
        taken = process_feed(ffmpeg, block, size);
    bool ok = (taken && !ferror(stream)) || FAIL(error, "'%s' did not reach ffmpeg whole", path);
    fclose(stream);
    return ok;
}

static size_t append(const char **words, size_t count, const char *const *more) {
    while (*more) words[count++] = *more++;
    return count;
}

/* Frames go in through a stream, so no character of their names means anything to ffmpeg. A fixed
 * thread count and `bitexact` make the same frames give the same video on any machine. */
static bool run_pass(Encoding *encoding, const char *const *options, const char *output,
                     RtError *error) {
    const RtVideo *video = encoding->video;
    Rate rate = rate_of(video->fps);
    Url url = url_of(output);
    const char *words[MAX_WORDS] = {0};
    size_t count = append(
        words, 0, (const char *[]){FROM_PNGS, "-framerate", rate.text, "-i", "pipe:0", NULL});
    count = append(words, count, options);
    append(words, count, (const char *[]){"-threads", "4", "-fflags", "+bitexact", url.text, NULL});
    Process ffmpeg;
    if (!process_start(&ffmpeg, words, NULL, keep_going, encoding, error)) return false;
    bool fed = true;
    for (size_t i = 0; fed && i < video->frame_count; i++, encoding->frames_fed++)
        fed = feed_frame(&ffmpeg, video->frame_path(video->context, i), error);
    return process_finish(&ffmpeg, error) && fed;
}

/* An encoder's constant rate factor, which falls as the quality rises. */
static Rate rate_factor(const RtVideo *video, int usual, int worst) {
    int quality = video->quality ? video->quality : USUAL_QUALITY;
    return rate_of(
        round(usual + (worst - usual) * (USUAL_QUALITY - quality) / (USUAL_QUALITY - 1.0)));
}

/* The H.264 that every player knows needs even sides, so an odd one repeats its last pixels. */
static bool encode_mp4(const RtVideo *video, const char *output, RtError *error) {
    int right = video->width % 2, bottom = video->height % 2;
    char filter[256];
    snprintf(filter, sizeof filter,
             "format=gbrp,pad=iw+%d:ih+%d,fillborders=right=%d:bottom=%d:mode=smear," TO_YUV, right,
             bottom, right, bottom);
    Rate factor = rate_factor(video, 16, 51);
    const char *options[] = {"-vf",      filter,      "-c:v",       H264, "-crf", factor.text,
                             COLOR_TAGS, "-movflags", "+faststart", "-f", "mp4",  NULL};
    return run_pass(&(Encoding){video, 1, 0}, options, output, error);
}

static bool encode_webm(const RtVideo *video, const char *output, RtError *error) {
    const char *filter = video->has_alpha ? TO_YUVA : TO_YUV;
    Rate factor = rate_factor(video, 20, 63);
    const char *options[] = {"-vf", filter,      "-c:v", VP9,        "-crf", factor.text, "-b:v",
                             "0",   "-cpu-used", "2",    COLOR_TAGS, "-f",   "webm",      NULL};
    return run_pass(&(Encoding){video, 1, 0}, options, output, error);
}

/* ProRes repeats the colour tags in each frame, and takes those from the filters. */
static bool encode_mov(const RtVideo *video, const char *output, RtError *error) {
    char filter[256];
    snprintf(filter, sizeof filter,
             TO_BT709
             ",format=%s,setparams=color_primaries=bt709:color_trc=iec61966-2-1:colorspace=bt709",
             video->has_alpha ? "yuva444p10le" : "yuv444p10le");
    const char *options[] = {"-vf",     filter, "-c:v",     PRORES, "-profile:v", "4444",
                             "-vendor", "apl0", COLOR_TAGS, "-f",   "mov",        NULL};
    return run_pass(&(Encoding){video, 1, 0}, options, output, error);
}

/* Two passes, because in one ffmpeg would hold every frame in memory until it has the palette.
 * Ordered dithering stays still from frame to frame, where error diffusion would crawl. */
static bool encode_gif(const RtVideo *video, const char *output, RtError *error) {
    AtomicFile palette;
    if (!atomic_file_open(&palette, video->path, error)) return false;
    Url palette_url = url_of(palette.hidden);
    char filter[128];
    snprintf(filter, sizeof filter,
             "[0:v]fps=%s:eof_action=pass[v];[v][1:v]paletteuse=dither=bayer:bayer_scale=4",
             rate_of(fmin(video->fps, MAX_GIF_FPS)).text);
    const char *first[] = {"-vf", "palettegen", "-c:v", "png", "-f", "image2pipe", NULL};
    const char *second[] = {"-f", "png_pipe", "-i", palette_url.text, "-lavfi", filter,
                            "-f", "gif",      NULL};
    Encoding encoding = {video, 2, 0};
    bool ok = run_pass(&encoding, first, palette.hidden, error) &&
              run_pass(&encoding, second, output, error);
    atomic_file_discard(&palette);
    return ok;
}

typedef struct {
    const char *extension, *encoder; /* the second is ffmpeg's, or NULL for a still's format */
    bool (*encode)(const RtVideo *video, const char *output, RtError *error);
    bool keeps_alpha;
} VideoFormat;

static const VideoFormat FORMATS[] = {{".mp4", H264, encode_mp4, false},
                                      {".webm", VP9, encode_webm, true},
                                      {".mov", PRORES, encode_mov, true},
                                      {".webp", NULL, encode_webp, true},
                                      {".gif", "gif", encode_gif, false}};

static const VideoFormat *format_for(const char *path) {
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        if (strcasecmp(path_extension(path), FORMATS[i].extension) == 0) return &FORMATS[i];
    return NULL;
}

bool rt_is_video(const char *path) {
    const VideoFormat *format = format_for(path);
    return format && format->encoder;
}

const char *rt_video_frame_extension(const char *path) {
    const VideoFormat *format = format_for(path);
    if (!format) return NULL;
    return format->encoder ? ".png" : format->extension;
}

bool rt_video_keeps_alpha(const char *path) {
    const VideoFormat *format = format_for(path);
    return format && format->keeps_alpha;
}

static bool check_name(const char *path, RtError *error) {
    return format_for(path) ||
           FAIL(error,
                "cannot write '%s': a video's name must end in .mp4, .webm, .mov, .webp or .gif",
                path);
}

typedef struct {
    char bytes[1024];
    size_t size;
} SmallPng;

static bool make_small_png(SmallPng *png, RtError *error) {
    RtImage *image = rt_image_new(16, 16, error);
    if (!image) return false;
    FILE *stream = fmemopen(png->bytes, sizeof png->bytes, "w");
    bool ok = stream ? rt_image_write(image, ".png", stream, &(RtDisplay){0}, error)
                     : FAIL(error, "out of memory");
    png->size = ok ? (size_t)ftell(stream) : 0;
    if (stream) fclose(stream);
    rt_image_release(image);
    return ok;
}

/* Encodes one frame to nowhere. Unlike a look at ffmpeg's list of encoders, that also finds one
 * that is listed and does not work. */
static bool try_encoder(const char *path, RtError *error) {
    static const char OTHERWISE[] = "write numbered frames such as 'frame####.png'";
    const char *encoder = format_for(path)->encoder;
    const char *words[] = {FROM_PNGS, "-i",   "pipe:0",    "-c:v", encoder,
                           "-f",      "null", "/dev/null", NULL};
    SmallPng frame;
    Process ffmpeg;
    RtError cause;
    if (!make_small_png(&frame, error)) return false;
    if (!process_start(&ffmpeg, words, NULL, NULL, NULL, &cause))
        return FAIL(error, "'%s' needs ffmpeg: install it (apt-get install ffmpeg), or %s (%s)",
                    path, OTHERWISE, cause.message);
    process_feed(&ffmpeg, frame.bytes, frame.size);
    return process_finish(&ffmpeg, &cause) ||
           FAIL(error, "'%s' needs an ffmpeg that can encode with %s: install one, or %s (%s)",
                path, encoder, OTHERWISE, cause.message);
}

bool rt_video_can_save(const char *path, RtError *error) {
    return check_name(path, error) && (!rt_is_video(path) || try_encoder(path, error)) &&
           atomic_file_can_open(path, error);
}

bool rt_video_save(const RtVideo *video, RtError *error) {
    AtomicFile out;
    RtError cause;
    if (!check_name(video->path, error) || !check_range("quality", video->quality, 0, 100, error) ||
        !atomic_file_open(&out, video->path, error))
        return false;
    if (format_for(video->path)->encode(video, out.hidden, &cause))
        return atomic_file_commit(&out, error);
    atomic_file_discard(&out);
    return FAIL(error, "cannot encode '%s': %s", video->path, cause.message);
}
