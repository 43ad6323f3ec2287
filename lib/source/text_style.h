/* What a title takes, from a film's layer or from a job's options. A spec of rfx_text_source keeps
 * its fonts in `other_settings`, in order. */
#ifndef RFX_SOURCE_TEXT_STYLE_H
#define RFX_SOURCE_TEXT_STYLE_H

#include "graph/spec.h"
#include "text/layout.h"

typedef struct rfx_text_values {
    char *text, *style;
    double reveal;
    rfx_length size, width, height, spacing, outline, padding;
    rfx_lengths_option shadow;
    rfx_color_option color, from, to, outline_color, shadow_color, box;
    double angle, line_height;
    bool radial;
    rfx_text_align align;
    bool fills_frame; /* no option: its rectangle is the whole frame, for an effect to act on */
} rfx_text_values;

extern const rfx_node_kind rfx_text_source;

/* A layer's keys, a style's, and a gradient's; and a job's options. */
extern const rfx_param rfx_text_params[], rfx_text_style_params[], rfx_text_gradient_params[],
    rfx_text_option_params[];

/* The keys of a font that is a mapping. The rest follow the `input` that they belong to. */
enum { RFX_FONT_INPUT, RFX_FONT_CELLS, RFX_FONT_CHARS, RFX_FONT_FACE };
extern const rfx_param rfx_font_params[], rfx_font_family_param;
#define RFX_BUILTIN_FONT "builtin"

/* The kind's `read`. */
bool rfx_text_spec_read(const rfx_yaml *yaml, const yaml_node_t *layer, rfx_arena *arena,
                        rfx_spec *spec);

/* Checks all of a film's `styles`, used or not. */
bool rfx_text_check_styles(const rfx_yaml *yaml);

/* Like rfx_settings_read_node, for one of a style's keys or a job's options. */
bool rfx_text_read_key(const rfx_yaml *yaml, const yaml_node_t *node, const rfx_param *param,
                       rfx_arena *arena, rfx_settings *settings);

/* Whether a job's setting is for its text. */
bool rfx_text_owns_param(const rfx_param *param);

/* The layer's parameter that an option such as --text-anchor stands for; or NULL. */
const rfx_param *rfx_text_layer_param(const rfx_param *option);

/* Makes a source of those of a job's settings. */
bool rfx_text_spec_init(rfx_spec *spec, const rfx_settings *job, rfx_arena *arena,
                        rfx_error *error);

#endif
