#include "source/text_style.h"

#include "base/file_info.h"
#include "base/path.h"
#include "graph/layer.h"
#include "source/gradient_params.h"

#include <libavutil/avstring.h>

#define FONT_EXTENSIONS "ttf,otf,ttc,otc,fnt,xml,woff,woff2,png"

enum {
    MAX_FONTS = 64,
    MAX_LENGTH = 100 * RFX_LONGEST_SIDE,
    MAX_DECORATION = 1024,
    MAX_OFFSET = 1000000
};

typedef rfx_text_values values;

#define LENGTH(key, field, usual, low, high, text)                                            \
    {                                                                                         \
        .name = (key), .type = RFX_TYPE_LENGTH, .steady = true, .placeholder = "N",           \
        .unit = "pixels, or % of the frame", .min = (low), .max = (high), .initial = (usual), \
        .help = (text), .offset = offsetof(values, field)                                     \
    }
#define COLOR(key, field, usual, text)                                                     \
    {                                                                                      \
        .name = (key), .type = RFX_TYPE_COLOR, .placeholder = "COLOR", .initial = (usual), \
        .help = (text), .offset = offsetof(values, field)                                  \
    }
#define TEXT_ROW(words)                                                                \
    {                                                                                  \
        .name = "text", .type = RFX_TYPE_TEXT, .placeholder = "TEXT", .help = (words), \
        .offset = offsetof(values, text)                                               \
    }
#define REVEAL_ROW                          \
    RFX_NUMBER_PARAM(reveal, 1, 0, 1, NULL, \
                     "The fraction of the text's letters that show, for a typewriter effect")

// clang-format off
#define STYLE_ROWS(prefix) \
    {.name = "font", .type = RFX_TYPE_TEXTS, .placeholder = "FONT", \
     .automatic = RFX_BUILTIN_FONT ", a pixel font", \
     .help = "A TTF, OTF, TTC or BMFont file, or an installed family. Several are tried in turn " \
             "for each letter"}, \
    LENGTH(prefix "size", size, "6%", 1, RFX_LONGEST_SIDE, \
           "The font size; a % is of the frame's height"), \
    {.name = prefix "color", .type = RFX_TYPE_COLOR, .placeholder = "COLOR", .automatic = "white", \
     .help = "The letters' colour; in a file, also a gradient such as {from: red, to: gold}", \
     .offset = offsetof(values, color)}, \
    LENGTH(prefix "outline", outline, "0", 0, MAX_DECORATION, \
           "The thickness of a line round the letters"), \
    COLOR(prefix "outline-color", outline_color, "black", "The outline's colour"), \
    {.name = prefix "shadow", .type = RFX_TYPE_OFFSET, .steady = true, .placeholder = "X,Y", \
     .unit = "pixels, or % of the frame", .min = -MAX_DECORATION, .max = MAX_DECORATION, \
     .automatic = "none", \
     .help = "How far right and down a shadow falls", .offset = offsetof(values, shadow)}, \
    COLOR(prefix "shadow-color", shadow_color, "black", "The shadow's colour"), \
    COLOR(prefix "box", box, NULL, "A colour behind the text"), \
    LENGTH(prefix "padding", padding, "0", 0, RFX_LONGEST_SIDE, \
           "The space between the text and the edge of its box"), \
    LENGTH(prefix "width", width, "90%", 1, MAX_LENGTH, \
           "The text wraps at this width. A wider word breaks at a soft hyphen (U+00AD), or else the text shrinks"), \
    LENGTH(prefix "height", height, "100%", 1, MAX_LENGTH, \
           "The text shrinks until it is no taller"), \
    {.name = prefix "align", .type = RFX_TYPE_CHOICE, .placeholder = "SIDE", \
     .choices = RFX_CHOICES("left", "center", "right"), .initial = "center", \
     .help = "How the lines are aligned", .offset = offsetof(values, align)}, \
    {.name = prefix "line-height", .type = RFX_TYPE_NUMBER, .steady = true, .placeholder = "N", \
     .unit = "ems", .min = 0.1, .max = 20, .initial = "1.2", \
     .help = "From one baseline to the next", .offset = offsetof(values, line_height)}, \
    LENGTH(prefix "spacing", spacing, "0", -MAX_DECORATION, MAX_DECORATION, \
           "More space between letters")
// clang-format on

const rfx_param rfx_text_params[] = {
    TEXT_ROW("A title"),
    {.name = "style",
     .type = RFX_TYPE_TEXT,
     .help = "A name under the film's `styles`, or a mapping such as {size: 9%, color: gold}",
     .offset = offsetof(values, style)},
    REVEAL_ROW,
    {0},
};

const rfx_param rfx_text_style_params[] = {STYLE_ROWS(""), {0}};

const rfx_param rfx_text_option_params[] = {
    TEXT_ROW("A title. Without an input the effect applies to it; with one it is a still caption "
             "in front"),
    STYLE_ROWS("text-"),
    {.name = "text-anchor",
     .type = RFX_TYPE_CHOICE,
     .placeholder = "PLACE",
     .choices = rfx_anchor_names,
     .automatic = "center",
     .help = "Like --anchor, for the text alone"},
    {.name = "text-offset",
     .type = RFX_TYPE_OFFSET,
     .placeholder = "X,Y",
     .unit = "pixels, or % of the frame",
     .min = -MAX_OFFSET,
     .max = MAX_OFFSET,
     .help = "Like --offset, for the text alone"},
    REVEAL_ROW,
    {0},
};

const rfx_param rfx_text_gradient_params[] = {RFX_GRADIENT_PARAMS, {0}};

const rfx_param rfx_font_params[] = {
    [RFX_FONT_INPUT] = {.name = "input",
                        .type = RFX_TYPE_PATH,
                        .help = "A font, or a picture of letters"},
    [RFX_FONT_CELLS] = {.name = "cells",
                        .type = RFX_TYPE_SIZE,
                        .min = 1,
                        .max = RFX_LONGEST_SIDE,
                        .help = "The picture's COLUMNSxROWS"},
    [RFX_FONT_CHARS] = {.name = "chars",
                        .type = RFX_TYPE_TEXT,
                        .automatic = "those from the space on",
                        .help = "The character in each cell, row by row"},
    [RFX_FONT_FACE] = {.name = "face",
                       .type = RFX_TYPE_INTEGER,
                       .steady = true,
                       .max = UINT16_MAX,
                       .automatic = "0",
                       .help = "Which of a TTC's fonts, counting from 0"},
    {0},
};

const rfx_param rfx_font_family_param = {.name = "font", .type = RFX_TYPE_TEXTS};

static bool is_row_of(const rfx_param *table, const rfx_param *param)
{
    return rfx_param_find(table, param->name) == param;
}

static bool is_for_font(const rfx_param *param)
{
    return param == &rfx_font_family_param || is_row_of(rfx_font_params, param);
}

bool rfx_text_owns_param(const rfx_param *param)
{
    return is_for_font(param) || is_row_of(rfx_text_option_params, param) ||
           is_row_of(rfx_text_gradient_params, param);
}

/* `path` is where the name would lead if it were a file's. */
static bool add_font(const char *name, const char *path, rfx_arena *arena, rfx_settings *fonts,
                     rfx_error *error)
{
    const bool is_file = strchr(name, '/') ||
                         av_match_name(rfx_path_extension(name), FONT_EXTENSIONS) ||
                         (strchr(name, '.') && rfx_file_info_of(path).kind == RFX_FILE_REGULAR);
    return rfx_settings_append(fonts,
                               is_file ? (rfx_setting){rfx_font_params, .text = path}
                                       : (rfx_setting){&rfx_font_family_param, .text = name},
                               arena, error);
}

static bool read_font(const rfx_yaml *yaml, const yaml_node_t *node, rfx_arena *arena,
                      rfx_settings *fonts)
{
    if (node->type != YAML_MAPPING_NODE) {
        const char *name = rfx_yaml_value(yaml, node, &rfx_font_family_param, &(rfx_param_text){0});
        return name &&
               add_font(name, rfx_path_resolve(yaml->name, name).text, arena, fonts, yaml->error);
    }
    if (!rfx_yaml_check_keys(yaml, node, "a font", RFX_TABLES(rfx_font_params), NULL))
        return false;
    if (!rfx_yaml_get(yaml, node, "input") ||
        (rfx_yaml_get(yaml, node, "chars") && !rfx_yaml_get(yaml, node, "cells")))
        return rfx_yaml_fail(yaml, node,
                             "a picture of letters needs an input and cells, as in "
                             "{input: font.png, cells: 16x6}");
    for (const rfx_param *param = rfx_font_params; param->name; param++) {
        const yaml_node_t *value = rfx_yaml_get(yaml, node, param->name);
        if (value && !rfx_settings_read_node(yaml, value, param, arena, fonts))
            return false;
    }
    return true;
}

static bool read_fonts(const rfx_yaml *yaml, const yaml_node_t *node, rfx_arena *arena,
                       rfx_settings *fonts)
{
    if (node->type != YAML_SEQUENCE_NODE)
        return read_font(yaml, node, arena, fonts);
    bool going = rfx_yaml_count(node) <= MAX_FONTS ||
                 rfx_yaml_fail(yaml, node, "font holds over the limit of %d", MAX_FONTS);
    for (size_t i = 0; going && i < rfx_yaml_count(node); i++)
        going = read_font(yaml, rfx_yaml_item(yaml, node, i), arena, fonts);
    return going;
}

bool rfx_text_read_key(const rfx_yaml *yaml, const yaml_node_t *node, const rfx_param *param,
                       rfx_arena *arena, rfx_settings *settings)
{
    const rfx_param *gradient = rfx_text_gradient_params;
    if (strcmp(param->name, "font") == 0)
        return read_fonts(yaml, node, arena, settings);
    if (param->offset != offsetof(values, color) || !rfx_yaml_is_mapping_of_names(yaml, node))
        return rfx_settings_read_node(yaml, node, param, arena, settings);
    return rfx_yaml_check_keys(yaml, node, "a gradient", RFX_TABLES(gradient), NULL) &&
           ((rfx_yaml_get(yaml, node, "from") && rfx_yaml_get(yaml, node, "to")) ||
            rfx_yaml_fail(yaml, node, RFX_GRADIENT_ADVICE)) &&
           rfx_settings_read(yaml, node, gradient, arena, settings);
}

/* `style` may be NULL. */
static bool read_style(const rfx_yaml *yaml, const yaml_node_t *style, rfx_arena *arena,
                       rfx_spec *spec)
{
    const rfx_param *param = rfx_text_style_params;
    bool going = rfx_params_init(param, spec->values, yaml->error) &&
                 (!style || rfx_yaml_check_keys(yaml, style, "a style", RFX_TABLES(param), NULL));
    for (; going && param->name; param++) {
        const yaml_node_t *node = rfx_yaml_get(yaml, style, param->name);
        going = !node || rfx_text_read_key(yaml, node, param, arena,
                                           param == rfx_text_style_params ? &spec->other_settings
                                                                          : &spec->settings);
    }
    return going;
}

static const yaml_node_t *styles_of(const rfx_yaml *yaml)
{
    return rfx_yaml_get(yaml, rfx_yaml_root(yaml), "styles");
}

bool rfx_text_check_styles(const rfx_yaml *yaml)
{
    const yaml_node_t *styles = styles_of(yaml);
    rfx_arena scratch = {0};
    bool going = !styles || rfx_yaml_expect(yaml, styles, YAML_MAPPING_NODE, "styles");
    for (size_t i = 0; going && i < rfx_yaml_count(styles); i++) {
        const yaml_node_t *style = rfx_yaml_item(yaml, styles, i);
        going = rfx_yaml_is_null(style) ||
                read_style(yaml, style, &scratch, &(rfx_spec){.values = &(values){0}});
    }
    rfx_arena_free(&scratch);
    return going;
}

static bool refuse_style_name(const rfx_yaml *yaml, const yaml_node_t *name)
{
    const yaml_node_t *styles = styles_of(yaml);
    const char *names[RFX_MAX_YAML_KEYS + 1] = {NULL};
    for (size_t i = 0; i < rfx_yaml_count(styles); i++)
        names[i] = rfx_yaml_text(rfx_yaml_key(yaml, styles, i));
    rfx_error_set(yaml->error, "'%.200s' is not under the film's `styles`", rfx_yaml_text(name));
    if (names[0])
        rfx_error_suggest(yaml->error, rfx_yaml_text(name), names);
    return rfx_yaml_prefix_error(yaml, name);
}

bool rfx_text_spec_read(const rfx_yaml *yaml, const yaml_node_t *layer, rfx_arena *arena,
                        rfx_spec *spec)
{
    const yaml_node_t *style = rfx_yaml_get(yaml, layer, "style"), *styles = styles_of(yaml);
    if (style && style->type == YAML_SCALAR_NODE) {
        if (!styles || rfx_yaml_find(yaml, styles, rfx_yaml_text(style)) == rfx_yaml_count(styles))
            return refuse_style_name(yaml, style);
        style = rfx_yaml_get(yaml, styles, rfx_yaml_text(style));
    }
    return read_style(yaml, style, arena, spec) &&
           rfx_settings_read(yaml, layer, rfx_param_find(rfx_text_params, "reveal"), arena,
                             &spec->settings);
}

bool rfx_text_spec_init(rfx_spec *spec, const rfx_settings *job, rfx_arena *arena, rfx_error *error)
{
    bool going = rfx_spec_init(spec, &rfx_text_source, 0, arena, error) &&
                 rfx_params_init(rfx_text_style_params, spec->values, error);
    RFX_EACH_SETTING (setting, job) {
        const rfx_param *param = setting->param;
        if (is_for_font(param))
            going = going && rfx_settings_append(&spec->other_settings, *setting, arena, error);
        else if (strcmp(param->name, "font") == 0)
            going = going &&
                    add_font(setting->text, setting->text, arena, &spec->other_settings, error);
        else if (rfx_text_owns_param(param) && !rfx_text_layer_param(param))
            going = going && rfx_settings_put(&spec->settings, *setting, arena, error);
    }
    return going;
}

const rfx_param *rfx_text_layer_param(const rfx_param *option)
{
    for (const char *const *name = RFX_CHOICES("text-anchor", "text-offset"); *name; name++)
        if (strcmp(option->name, *name) == 0)
            return rfx_param_find(rfx_layer_params, *name + strlen("text-"));
    return NULL;
}
