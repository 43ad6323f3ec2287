/* An atlas's JSON, as Aseprite exports it with --format json-array --list-tags. */
#include "output/atlas/atlas.h"

#include <libavutil/avstring.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MILLISECONDS = 1000, REPLACEMENT = 0xfffd, FIRST_ASTRAL = 0x10000 };

/* Negative for bytes that are not UTF-8. */
static int32_t next_code(const char **text)
{
    const uint8_t *next = (const uint8_t *)*text;
    int32_t code;
    const int status = av_utf8_decode(&code, &next, next + strnlen(*text, 4), 0);
    *text = (const char *)next;
    return status < 0 ? -1 : code;
}

static bool is_utf8(const char *text)
{
    while (*text)
        if (next_code(&text) < 0)
            return false;
    return true;
}

/* All but printable ASCII is escaped, so that no reader needs to know the encoding. */
static void put_string(FILE *json, const char *text)
{
    fputc('"', json);
    while (*text) {
        const int32_t code = next_code(&text);
        if (code == '"' || code == '\\')
            fprintf(json, "\\%c", code);
        else if (code >= ' ' && code <= '~')
            fputc(code, json);
        else if (code < FIRST_ASTRAL)
            fprintf(json, "\\u%04x", (unsigned)(code < 0 ? REPLACEMENT : code));
        else
            fprintf(json, "\\u%04x\\u%04x", 0xd800 + ((unsigned)(code - FIRST_ASTRAL) >> 10),
                    0xdc00 + ((unsigned)code & 0x3ff));
    }
    fputc('"', json);
}

static long long to_milliseconds(rfx_rational seconds)
{
    return (long long)rfx_rational_round(rfx_rational_mul(seconds, rfx_rational_int(MILLISECONDS)));
}

/* The starts are rounded, and not the durations, so that the errors cancel. Phaser looks a frame up
 * by its number, so that is its name. */
static void put_frame(FILE *json, const rfx_atlas_animation *animation, int frame, int number)
{
    const rfx_rectangle cell = rfx_atlas_cell(animation, frame);
    const rfx_rational start = animation->times[frame], end = animation->times[frame + 1],
                       seconds = rfx_rational_sub(end, start);
    fprintf(json,
            "%s\n  {\"filename\": \"%d\", \"frame\": {\"x\": %d, \"y\": %d, \"w\": %d, \"h\": %d}, "
            "\"rotated\": false, \"trimmed\": false, "
            "\"spriteSourceSize\": {\"x\": 0, \"y\": 0, \"w\": %d, \"h\": %d}, "
            "\"sourceSize\": {\"w\": %d, \"h\": %d}, \"duration\": %lld",
            number ? "," : "", number, cell.x, cell.y, cell.width, cell.height, cell.width,
            cell.height, cell.width, cell.height, to_milliseconds(end) - to_milliseconds(start));
    if (rfx_rational_mul(seconds, rfx_rational_int(MILLISECONDS)).den != 1)
        fprintf(json, ", \"seconds\": \"%lld/%lld\"", (long long)seconds.num,
                (long long)seconds.den);
    fputc('}', json);
}

/* JSON cannot hold a name that is not UTF-8. A sheet that names no image uses its own name. */
static void put_meta(FILE *json, const rfx_atlas *atlas, const char *image)
{
    fprintf(json, " \"meta\": {\n  \"app\": \"rasterfx\",\n  \"version\": \"%s\",\n",
            rfx_version());
    if (is_utf8(image)) {
        fputs("  \"image\": ", json);
        put_string(json, image);
        fputs(",\n", json);
    }
    fprintf(
        json,
        "  \"format\": \"RGBA8888\",\n  \"size\": {\"w\": %d, \"h\": %d},\n  \"scale\": \"1\",\n"
        "  \"frameTags\": [",
        atlas->node.size.width, atlas->node.size.height);
    int first = 0;
    RFX_EACH (animation, atlas->animations.items, atlas->animations.count) {
        fprintf(json, "%s\n   {\"name\": ", first ? "," : "");
        put_string(json, animation->tag);
        fprintf(json,
                ", \"from\": %d, \"to\": %d, \"direction\": \"forward\", \"color\": \"#000000ff\"}",
                first, first + animation->frames - 1);
        first += animation->frames;
    }
    fputs("\n  ],\n  \"layers\": [],\n  \"slices\": []\n }\n", json);
}

char *rfx_atlas_to_json(const rfx_atlas *atlas, const char *image, rfx_error *error)
{
    char *text = NULL;
    size_t size;
    FILE *json = open_memstream(&text, &size);
    if (!json) {
        rfx_error_set(error, "out of memory");
        return NULL;
    }
    fputs("{\n \"frames\": [", json);
    int number = 0;
    RFX_EACH (animation, atlas->animations.items, atlas->animations.count)
        for (int frame = 0; frame < animation->frames; frame++)
            put_frame(json, animation, frame, number++);
    fputs("\n ],\n", json);
    put_meta(json, atlas, image);
    fputs("}\n", json);
    const bool failed = ferror(json);
    if (fclose(json) == 0 && !failed)
        return text;
    free(text);
    rfx_error_set(error, "out of memory");
    return NULL;
}
