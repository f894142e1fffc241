#include "image/signature.h"
#include "base/memory.h"

#define FORMATS "PNG, JPEG, WebP, TGA, BMP, GIF, PPM, PFM, Radiance HDR or OpenEXR"

/* In a pattern, '.' is any byte and '_' is what may follow a word of Netpbm's. */
#define PATTERN(text) text, sizeof(text) - 1

typedef struct {
    const char *pattern;
    size_t size;
    const Readable *format;
    const char *name; /* for what cannot be read */
} Signature;

static const Readable PNG = {read_png, true}, JPEG = {read_jpeg, true}, PPM = {read_ppm, true},
                      PFM = {read_pfm, false}, HDR = {read_hdr, false}, EXR = {read_exr, false},
                      WEBP = {read_webp, true}, TGA = {read_tga, true}, BMP = {read_bmp, true},
                      GIF = {read_gif, true};

static const Signature SIGNATURES[] = {
    {PATTERN("\x89PNG\r\n\x1A\n....CgBI"), .name = "Apple's own kind of PNG, from an iOS app"},
    {PATTERN("\x89PNG"), .format = &PNG},
    {PATTERN("\xFF\xD8\xFF"), .format = &JPEG},
    {PATTERN("P2_"), .format = &PPM},
    {PATTERN("P3_"), .format = &PPM},
    {PATTERN("P5_"), .format = &PPM},
    {PATTERN("P6_"), .format = &PPM},
    {PATTERN("\xEF\xBB\xBFP3_"), .format = &PPM},
    {PATTERN("PF_"), .format = &PFM},
    {PATTERN("Pf_"), .format = &PFM},
    {PATTERN("#?"), .format = &HDR},
    {PATTERN("v/1\1"), .format = &EXR},
    {PATTERN("RIFF....WEBP"), .format = &WEBP},
    {PATTERN("GIF8"), .format = &GIF},
    {PATTERN("BM"), .format = &BMP},
    /* TGA has no signature. These are its kinds, plain and with runs: colour, grey and palette. */
    {PATTERN(".\0\2\0\0\0\0"), .format = &TGA},
    {PATTERN(".\0\x0A\0\0\0\0"), .format = &TGA},
    {PATTERN(".\0\3\0\0\0\0"), .format = &TGA},
    {PATTERN(".\0\x0B\0\0\0\0"), .format = &TGA},
    {PATTERN(".\1\1\0\0"), .format = &TGA},
    {PATTERN(".\1\x09\0\0"), .format = &TGA},
    {PATTERN("\xFF\xFEP\0"), .name = "a PPM in UTF-16, as PowerShell's > writes it"},
    {PATTERN("P1_"), .name = "a PBM image"},
    {PATTERN("P4_"), .name = "a PBM image"},
    {PATTERN("P7_"), .name = "a PAM image"},
    {PATTERN("II*\0"), .name = "a TIFF image"},
    {PATTERN("MM\0*"), .name = "a TIFF image"},
    {PATTERN("....ftyphei"), .name = "a HEIC image"},
    {PATTERN("....ftypmif1"), .name = "a HEIF image"},
    {PATTERN("....ftypavi"), .name = "an AVIF image"},
    {PATTERN("....ftyp"), .name = "a video"},
    {PATTERN("\xFF\x0A"), .name = "a JPEG XL image"},
    {PATTERN("....JXL "), .name = "a JPEG XL image"},
    {PATTERN("....jP  "), .name = "a JPEG 2000 image"},
    {PATTERN("8BPS"), .name = "a Photoshop file"},
    {PATTERN("DDS "), .name = "a DDS texture"},
    {PATTERN("\xABKTX"), .name = "a KTX texture (ktx extract makes a PNG of it)"},
    {PATTERN("%PDF"), .name = "a PDF"},
    {PATTERN("PK\3\4"), .name = "a ZIP archive"},
    {PATTERN("\x1F\x8B"), .name = "a gzip archive"},
    {PATTERN("\0\5\x16\7"), .name = "macOS's notes on the file whose name lacks the ._"},
    {PATTERN("<"), .name = "an SVG drawing or a web page"},
    {PATTERN("version https:"), .name = "a Git LFS pointer (run git lfs pull)"},
};

static bool matches(const char *pattern, const uint8_t *start, size_t size) {
    for (size_t i = 0; i < size; i++) {
        bool ends_word = start[i] <= ' ' || start[i] == '#';
        if (pattern[i] != '.' && (pattern[i] == '_' ? !ends_word : start[i] != (uint8_t)pattern[i]))
            return false;
    }
    return true;
}

/* A download that failed leaves the server's answer, and its first words say more than we could. */
static void describe_unknown(Bytes file, RtError *error) {
    bytes_match(&file, "\xEF\xBB\xBF");
    while (bytes_match(&file, "\n") || bytes_match(&file, "\r") || bytes_match(&file, " "))
        continue;
    size_t size = file.size < SIGNATURE_SIZE ? file.size : SIGNATURE_SIZE, plain = 0;
    while (plain < size && file.at[plain] >= '\t' && file.at[plain] <= '~') plain++;
    if (size == 0)
        error_set(error, "it is empty");
    else if (plain == size)
        error_set(error, "it is not a " FORMATS " image, but text that starts '%.*s'", (int)size,
                  (const char *)file.at);
    else
        error_set(error, "it is not a " FORMATS " image");
}

const Readable *recognize_format(const uint8_t *start, size_t size, RtError *error) {
    for (const Signature *known = SIGNATURES; known < SIGNATURES + COUNT_OF(SIGNATURES); known++) {
        if (size < known->size || !matches(known->pattern, start, known->size)) continue;
        if (!known->format) error_set(error, "it is %s, and rtlua reads " FORMATS, known->name);
        return known->format;
    }
    describe_unknown((Bytes){start, size}, error);
    return NULL;
}
