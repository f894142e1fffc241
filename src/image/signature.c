#include "image/signature.h"
#include "base/memory.h"

#define FORMATS "PNG, JPEG, PPM, PFM, Radiance HDR or OpenEXR"

/* In a pattern, '.' is any byte and '_' is what may follow a word of Netpbm's. */
#define PATTERN(text) text, sizeof(text) - 1

typedef struct {
    const char *pattern;
    size_t size;
    const Readable *format;
    const char *name; /* for what cannot be read */
} Signature;

static const Readable PNG = {read_png, true}, JPEG = {read_jpeg, true}, PPM = {read_ppm, true},
                      PFM = {read_pfm, false}, HDR = {read_hdr, false}, EXR = {read_exr, false};

static const Signature SIGNATURES[] = {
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
    {PATTERN("\xFF\xFEP\0"), .name = "a PPM in UTF-16, as PowerShell's > writes it"},
    {PATTERN("P1_"), .name = "a PBM image"},
    {PATTERN("P4_"), .name = "a PBM image"},
    {PATTERN("P7_"), .name = "a PAM image"},
    {PATTERN("GIF8"), .name = "a GIF image"},
    {PATTERN("RIFF....WEBP"), .name = "a WebP image"},
    {PATTERN("II*\0"), .name = "a TIFF image"},
    {PATTERN("MM\0*"), .name = "a TIFF image"},
    {PATTERN("BM"), .name = "a BMP image"},
    {PATTERN("....ftyphei"), .name = "a HEIC image"},
    {PATTERN("....ftypmif1"), .name = "a HEIF image"},
    {PATTERN("....ftypavi"), .name = "an AVIF image"},
    {PATTERN("....ftyp"), .name = "a video"},
    {PATTERN("\xFF\x0A"), .name = "a JPEG XL image"},
    {PATTERN("....JXL "), .name = "a JPEG XL image"},
    {PATTERN("....jP  "), .name = "a JPEG 2000 image"},
    {PATTERN("8BPS"), .name = "a Photoshop file"},
    {PATTERN("DDS "), .name = "a DDS texture"},
    {PATTERN("\xABKTX"), .name = "a KTX texture"},
    {PATTERN("%PDF"), .name = "a PDF"},
    {PATTERN("PK\3\4"), .name = "a ZIP archive"},
    {PATTERN("<"), .name = "an SVG drawing or a web page"},
    {PATTERN("version https:"), .name = "a Git LFS pointer"},
};

static bool matches(const char *pattern, const uint8_t *start, size_t size) {
    for (size_t i = 0; i < size; i++) {
        bool ends_word = start[i] <= ' ' || start[i] == '#';
        if (pattern[i] != '.' && (pattern[i] == '_' ? !ends_word : start[i] != (uint8_t)pattern[i]))
            return false;
    }
    return true;
}

const Readable *recognize_format(const uint8_t *start, size_t size, RtError *error) {
    error_set(error, size > 0 ? "it is not a " FORMATS " image" : "it is empty");
    for (const Signature *known = SIGNATURES; known < SIGNATURES + COUNT_OF(SIGNATURES); known++) {
        if (size < known->size || !matches(known->pattern, start, known->size)) continue;
        if (!known->format) error_set(error, "it is %s, and rtlua reads " FORMATS, known->name);
        return known->format;
    }
    return NULL;
}
