#include "scene/import/mtl.h"

#include "base/common.h"
#include "scene/import/words.h"

#include <float.h>

/* Steps `rest` past the next line that starts with `keyword`, and gives what follows on it. */
static bool take_statement(rfx_bytes *rest, const char *keyword, rfx_bytes *arguments)
{
    while (rest->size) {
        rfx_bytes line = rfx_bytes_take_line(rest);
        if (rfx_word_is(rfx_bytes_take_word(&line), keyword)) {
            rfx_bytes_skip_spaces(&line);
            *arguments = line;
            return true;
        }
    }
    return false;
}

bool rfx_mtl_find(rfx_bytes library, const char *name, rfx_mtl_material *material)
{
    rfx_bytes rest = library, found;
    while (take_statement(&rest, "newmtl", &found)) {
        /* This is assimp's name for a material with none. */
        if (!rfx_bytes_equal(found.size ? found : rfx_bytes_from_text("DefaultMaterial"),
                             rfx_bytes_from_text(name)))
            continue;
        *material = (rfx_mtl_material){rest, RFX_HAS_TEXT(library, 0, "# Blender")};
        if (take_statement(&rest, "newmtl", &found))
            material->statements.size = (size_t)(found.data - material->statements.data);
        return true;
    }
    return false;
}

static rfx_bytes last_arguments(const rfx_mtl_material *material, const char *keyword)
{
    rfx_bytes rest = material->statements, arguments = {0};
    while (take_statement(&rest, keyword, &arguments))
        continue;
    return arguments;
}

/* Reads up to `most` numbers, and returns how many. */
static int take_numbers(rfx_bytes *rest, int most, float *numbers)
{
    for (int count = 0; count < most; count++) {
        rfx_bytes after = *rest;
        double number;
        if (!rfx_word_to_number(rfx_bytes_take_word(&after), &number) || fabs(number) > FLT_MAX)
            return count;
        numbers[count] = (float)number;
        *rest = after;
    }
    return most;
}

rfx_vec4 rfx_mtl_color(const rfx_mtl_material *material, const char *keyword, float fallback)
{
    rfx_bytes arguments = last_arguments(material, keyword);
    float rgb[3] = {fallback};
    return take_numbers(&arguments, 3, rgb) == 3 ? (rfx_vec4){rgb[0], rgb[1], rgb[2], 1}
                                                 : (rfx_vec4){rgb[0], rgb[0], rgb[0], 1};
}

float rfx_mtl_number(const rfx_mtl_material *material, const char *keyword, float fallback)
{
    return rfx_mtl_color(material, keyword, fallback)[0];
}

/* False if `option` is none, and so starts the file's name. */
static bool take_option(rfx_bytes option, rfx_bytes *rest, rfx_mtl_map *map)
{
    static const char *const with_a_word[] = {"-blendu",  "-blendv", "-boost", "-cc",
                                              "-imfchan", "-texres", "-type",  "-colorspace"};
    float unused[3];
    if (rfx_word_is(option, "-s") || rfx_word_is(option, "-o")) {
        take_numbers(rest, 2, rfx_word_is(option, "-s") ? map->scale : map->offset);
        take_numbers(rest, 1, unused);
    } else if (rfx_word_is(option, "-t") || rfx_word_is(option, "-mm")) {
        take_numbers(rest, 3, unused);
    } else if (rfx_word_is(option, "-bm")) {
        take_numbers(rest, 1, &map->bump_scale);
    } else if (rfx_word_is(option, "-clamp")) {
        map->clamps = rfx_word_is(rfx_bytes_take_word(rest), "on");
    } else {
        for (size_t i = 0; i < RFX_COUNT(with_a_word); i++)
            if (rfx_word_is(option, with_a_word[i]))
                return rfx_bytes_take_word(rest).size > 0;
        return false;
    }
    return true;
}

bool rfx_mtl_map_find(const rfx_mtl_material *material, const char *keyword, rfx_mtl_map *map)
{
    *map = (rfx_mtl_map){.scale = {1, 1}, .bump_scale = 1};
    rfx_bytes rest = last_arguments(material, keyword);
    do {
        rfx_bytes_skip_spaces(&rest);
        map->name = rest;
    } while (take_option(rfx_bytes_take_word(&rest), &rest, map));
    return map->name.size > 0;
}
