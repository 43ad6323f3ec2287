#include "text/shaper.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/text.h"

#include <fribidi.h>
#include <hb-ot.h>
#include <stdlib.h>

enum { MAX_FALLBACK_ATTEMPTS = 32 };

typedef struct shaper {
    rfx_shaped_text *shaped;
    const rfx_unicode_text *text;
    rfx_font_chain *chain;
    bool has_ligatures;
    hb_buffer_t *buffer;
    rfx_curves curves;
    rfx_map shapes; /* by font and glyph */
    rfx_arena *arena;
    rfx_error *error;
} shaper;

/* Characters, from `start` up to `end`. */
typedef struct run {
    size_t start, end;
    const rfx_font *font;
} run;

static bool copy_outline(shaper *state, const rfx_font *font, uint32_t glyph,
                         rfx_glyph_shape *shape)
{
    const rfx_curves *curves = &state->curves;
    if (!rfx_font_get_outline(font, glyph, &state->curves, state->error))
        return false;
    rfx_text_bounds bounds = RFX_EMPTY_TEXT_BOUNDS;
    double area = 0;
    RFX_EACH (curve, curves->items, curves->count) {
        RFX_EACH (point, curve->points, 4)
            bounds = rfx_text_bounds_union(
                bounds, (rfx_text_bounds){point->x, point->y, point->x, point->y});
        RFX_EACH (point, curve->points, 3)
            area += point->x * point[1].y - point[1].x * point->y;
    }
    *shape = (rfx_glyph_shape){bounds, .curve_count = curves->count, .is_reversed = area < 0};
    return !curves->count ||
           (shape->curves = rfx_arena_copy(state->arena, curves->items,
                                           curves->count * sizeof *curves->items, state->error));
}

static bool copy_picture(shaper *state, const rfx_font *font, uint32_t code_point,
                         rfx_glyph_shape *shape)
{
    const rfx_bitmap_glyph *glyph = rfx_bitmap_font_find_glyph(&font->bitmap, code_point);
    const size_t bytes = (size_t)glyph->width * (size_t)glyph->height * sizeof *glyph->pixels;
    *shape = (rfx_glyph_shape){
        {glyph->left, glyph->top, glyph->left + glyph->width, glyph->top + glyph->height},
        .is_colored = font->bitmap.is_colored};
    return !bytes ||
           (shape->pixels = rfx_arena_copy(state->arena, glyph->pixels, bytes, state->error));
}

/* A bitmap font's glyphs are numbered by their code points. */
static const rfx_glyph_shape *shape_of(shaper *state, const rfx_font *font, uint32_t glyph)
{
    const uint64_t key = rfx_hash_number((uintptr_t)font, glyph);
    rfx_glyph_shape *shape = rfx_map_get(&state->shapes, key);
    return shape || (RFX_NEW(state->arena, shape, 1, state->error) &&
                     (font->outlines ? copy_outline : copy_picture)(state, font, glyph, shape) &&
                     rfx_map_put(&state->shapes, key, shape, state->error))
               ? shape
               : NULL;
}

static bool is_inked(const rfx_glyph_shape *shape)
{
    return shape->curves || shape->pixels;
}

static bool is_right_to_left(const shaper *state, size_t at)
{
    return state->text->characters[at].level % 2;
}

/* From version 12.2, HarfBuzz ignores an old `kern` table in the scripts of India and South-East
 * Asia. This makes earlier versions agree. */
static bool takes_kerning(const shaper *state, run part)
{
    if (hb_ot_layout_has_positioning(hb_font_get_face(part.font->outlines)))
        return true;
    RFX_EACH (code_point, state->text->code_points + part.start, part.end - part.start)
        if ((*code_point >= 0x900 && *code_point < 0x10a0) ||
            (*code_point >= 0x1700 && *code_point < 0x1c50))
            return false;
    return true;
}

/* A word cannot break inside a ligature, so Latin letters form none across a soft hyphen. */
static void fill_buffer(const shaper *state, run part)
{
    const rfx_unicode_text *text = state->text;
    hb_buffer_clear_contents(state->buffer);
    for (size_t start = part.start, end = start + 1; start < part.end; end++) {
        const rfx_character *last = &text->characters[end - 1];
        if (end < part.end && !(last->may_hyphenate && last->script == HB_SCRIPT_LATIN))
            continue;
        hb_buffer_add_codepoints(state->buffer, text->code_points, (int)text->length,
                                 (unsigned)start, (int)(end - start));
        if (end < part.end)
            hb_buffer_add(state->buffer, RFX_ZERO_WIDTH_NON_JOINER, (unsigned)end - 1);
        start = end;
    }
}

/* Leaves the buffer with the glyphs from left to right. It has no language, so that the locale
 * changes nothing. */
static bool shape_outlines(shaper *state, run part)
{
    hb_buffer_t *buffer = state->buffer;
    fill_buffer(state, part);
    hb_buffer_set_script(buffer, state->text->characters[part.start].script);
    hb_buffer_set_direction(buffer, is_right_to_left(state, part.start) ? HB_DIRECTION_RTL
                                                                        : HB_DIRECTION_LTR);
    hb_feature_t off[4];
    unsigned count = 0;
    if (!takes_kerning(state, part))
        hb_feature_from_string("-kern", -1, &off[count++]);
    /* Versions differ in whether Hangul takes contextual alternates. */
    if (state->text->characters[part.start].script == HB_SCRIPT_HANGUL)
        hb_feature_from_string("-calt", -1, &off[count++]);
    if (!state->has_ligatures) {
        hb_feature_from_string("-liga", -1, &off[count++]);
        hb_feature_from_string("-clig", -1, &off[count++]);
    }
    hb_shape_full(part.font->outlines, buffer, off, count, (const char *const[]){"ot", NULL});
    return hb_buffer_allocation_successful(buffer) ||
           rfx_fail(state->error, "the font is damaged: its rules for shaping never end");
}

/* The code points of a bitmap font's glyphs for one grapheme. */
static size_t list_bitmap_glyphs(const shaper *state, run grapheme,
                                 uint32_t glyphs[RFX_MAX_DECOMPOSED_LENGTH])
{
    const rfx_bitmap_font *font = &grapheme.font->bitmap;
    const uint32_t *code_points = state->text->code_points + grapheme.start;
    const size_t length = grapheme.end - grapheme.start;
    const size_t count = rfx_grapheme_compose(code_points, length, glyphs);
    if (!count)
        return 0;
    if (length == 1 && count == 1 && rfx_bitmap_font_find_glyph(font, *code_points))
        *glyphs = *code_points;
    if (is_right_to_left(state, grapheme.start))
        *glyphs = hb_unicode_mirroring(hb_unicode_funcs_get_default(), *glyphs);
    if (!rfx_code_point_has_ink(*glyphs) && !rfx_bitmap_font_find_glyph(font, *glyphs))
        *glyphs = ' ';
    return count;
}

/* A letter whose glyph is empty counts as missing: it is in colour alone, or it is damaged. */
static bool try_font(shaper *state, run grapheme, bool *fits)
{
    *fits = true;
    if (!grapheme.font->outlines) {
        uint32_t glyphs[RFX_MAX_DECOMPOSED_LENGTH];
        for (size_t i = list_bitmap_glyphs(state, grapheme, glyphs); i-- > 0;)
            *fits &= rfx_bitmap_font_find_glyph(&grapheme.font->bitmap, glyphs[i]) != NULL;
        return true;
    }
    if (!shape_outlines(state, grapheme))
        return false;
    unsigned count;
    const hb_glyph_info_t *glyphs = hb_buffer_get_glyph_infos(state->buffer, &count);
    bool needs_ink = rfx_code_point_has_ink(state->text->code_points[grapheme.start]);
    RFX_EACH (glyph, glyphs, count) {
        const rfx_glyph_shape *shape = shape_of(state, grapheme.font, glyph->codepoint);
        if (!shape)
            return false;
        *fits &= glyph->codepoint != 0;
        needs_ink &= !is_inked(shape);
    }
    *fits &= !needs_ink;
    return true;
}

/* Such as 'é' (U+0065 U+0301). */
static rfx_text name_of(const shaper *state, run grapheme)
{
    const uint32_t *code_points = state->text->code_points + grapheme.start;
    const size_t length = grapheme.end - grapheme.start;
    char utf8[4 * RFX_MAX_GRAPHEME_LENGTH + 1];
    fribidi_unicode_to_charset(FRIBIDI_CHAR_SET_UTF8, code_points, (FriBidiStrIndex)length, utf8);
    rfx_text name = rfx_text_format("'%s' (", utf8);
    for (size_t i = 0; i < length; i++)
        rfx_text_append(&name, "U+%04X%s", code_points[i], i + 1 < length ? " " : ")");
    return name;
}

static bool choose_font(shaper *state, run *grapheme)
{
    rfx_font_chain *chain = state->chain;
    bool fits = false;
    for (size_t i = 0; !fits && i < chain->fonts.count; i++) {
        grapheme->font = chain->fonts.items[i];
        if (!try_font(state, *grapheme, &fits))
            return false;
    }
    if (fits)
        return true;
    for (size_t i = 0; !fits && grapheme->font && i < MAX_FALLBACK_ATTEMPTS;)
        if (!chain->find_fallback(chain, state->text->code_points[grapheme->start], &i,
                                  &grapheme->font, state->error) ||
            (grapheme->font && !try_font(state, *grapheme, &fits)))
            return false;
    const rfx_text name = name_of(state, *grapheme);
    if (!fits)
        return rfx_fail(state->error,
                        "the character %s is in no listed or installed font; add one that has it",
                        name.chars);
    return (RFX_APPEND(chain->fonts, grapheme->font) || rfx_out_of_memory(state->error)) &&
           chain->use_fallback(chain, name.chars, state->error);
}

static bool is_cursive(hb_script_t script)
{
    return script == HB_SCRIPT_ARABIC || script == HB_SCRIPT_SYRIAC || script == HB_SCRIPT_NKO ||
           script == HB_SCRIPT_MONGOLIAN || script == HB_SCRIPT_DEVANAGARI ||
           script == HB_SCRIPT_BENGALI || script == HB_SCRIPT_GURMUKHI;
}

static bool add_glyph(shaper *state, rfx_text_cluster *cluster, uint32_t glyph,
                      hb_glyph_position_t at)
{
    const rfx_shaped_glyph added = {shape_of(state, cluster->font, glyph),
                                    cluster->advance + at.x_offset, -at.y_offset};
    cluster->advance += at.x_advance;
    if (!added.shape || !is_inked(added.shape))
        return added.shape;
    cluster->glyph_count++;
    cluster->is_space = false;
    return RFX_APPEND(state->shaped->glyphs, added) || rfx_out_of_memory(state->error);
}

static bool find_hyphen(const rfx_font *font, uint32_t *glyph, hb_glyph_position_t *at)
{
    if (font->outlines) {
        if (!hb_font_get_nominal_glyph(font->outlines, '-', glyph))
            return false;
        at->x_advance = hb_font_get_glyph_h_advance(font->outlines, *glyph);
        return true;
    }
    const rfx_bitmap_glyph *found = rfx_bitmap_font_find_glyph(&font->bitmap, *glyph = '-');
    at->x_advance = found ? found->advance : 0;
    return found != NULL;
}

/* It is in the letter's font, or else the first that has one. It may never show, so no other font
 * is looked for. */
static bool add_hyphen(shaper *state, rfx_text_cluster *letter)
{
    const rfx_font *font = letter->font;
    uint32_t glyph;
    hb_glyph_position_t at = {0};
    for (size_t i = 0; !find_hyphen(font, &glyph, &at); i++) {
        if (i == state->chain->fonts.count)
            return true;
        font = state->chain->fonts.items[i];
    }
    rfx_text_cluster hyphen = {font, letter->character, .first_glyph = state->shaped->glyphs.count};
    return add_glyph(state, &hyphen, glyph, at) &&
           (letter->hyphen = rfx_arena_copy(state->arena, &hyphen, sizeof hyphen, state->error));
}

static rfx_text_cluster *add_cluster(shaper *state, run part)
{
    const rfx_unicode_text *text = state->text;
    rfx_shaped_text *shaped = state->shaped;
    const bool is_space = rfx_code_point_is_space(text->code_points[part.start]);
    rfx_text_cluster cluster = {
        .font = part.font,
        .character = &text->characters[part.start],
        .is_space = is_space,
        .may_end_line = text->characters[part.end - 1].may_end_line,
        .is_cursive = !is_space && is_cursive(text->characters[part.start].script),
    };
    if (part.font && text->characters[part.end - 1].may_hyphenate && !add_hyphen(state, &cluster))
        return NULL;
    cluster.first_glyph = shaped->glyphs.count;
    return RFX_APPEND(shaped->clusters, cluster) || rfx_out_of_memory(state->error)
               ? &shaped->clusters.items[shaped->clusters.count - 1]
               : NULL;
}

static bool add_outline_run(shaper *state, run part)
{
    if (!shape_outlines(state, part))
        return false;
    if (is_right_to_left(state, part.start))
        hb_buffer_reverse_clusters(state->buffer);
    unsigned count;
    const hb_glyph_info_t *glyphs = hb_buffer_get_glyph_infos(state->buffer, &count);
    const hb_glyph_position_t *positions = hb_buffer_get_glyph_positions(state->buffer, NULL);
    for (unsigned i = 0, next = 0; i < count;) {
        while (next < count && glyphs[next].cluster == glyphs[i].cluster)
            next++;
        rfx_text_cluster *cluster =
            add_cluster(state, (run){glyphs[i].cluster,
                                     next < count ? glyphs[next].cluster : part.end, part.font});
        for (; i < next; i++)
            if (!cluster || !add_glyph(state, cluster, glyphs[i].codepoint, positions[i]))
                return false;
    }
    return true;
}

static bool add_bitmap_run(shaper *state, run part)
{
    const rfx_bitmap_font *font = &part.font->bitmap;
    uint32_t glyphs[RFX_MAX_DECOMPOSED_LENGTH], previous = 0;
    for (run grapheme = part; grapheme.start < part.end; grapheme.start = grapheme.end) {
        grapheme.end = rfx_unicode_text_grapheme_end(state->text, grapheme.start);
        rfx_text_cluster *cluster = add_cluster(state, grapheme);
        if (!cluster)
            return false;
        const size_t count = list_bitmap_glyphs(state, grapheme, glyphs);
        RFX_EACH (glyph, glyphs, count) {
            const hb_glyph_position_t at = {.x_advance =
                                                rfx_bitmap_font_find_glyph(font, *glyph)->advance};
            if (!add_glyph(state, cluster, *glyph, at))
                return false;
        }
        if (count && previous && is_right_to_left(state, part.start))
            cluster->advance += rfx_bitmap_font_get_kerning(font, *glyphs, previous);
        else if (count && previous)
            cluster[-1].advance += rfx_bitmap_font_get_kerning(font, previous, *glyphs);
        previous = count ? *glyphs : 0;
    }
    return true;
}

static bool add_run(shaper *state, run part)
{
    if (part.font)
        return (part.font->outlines ? add_outline_run : add_bitmap_run)(state, part);
    return part.start == part.end || add_cluster(state, part);
}

static bool add_runs(shaper *state)
{
    const rfx_unicode_text *text = state->text;
    run part = {0};
    while (part.end < text->length) {
        run grapheme = {part.end, rfx_unicode_text_grapheme_end(text, part.end), NULL};
        if (text->code_points[grapheme.start] != '\n' && !choose_font(state, &grapheme))
            return false;
        const rfx_character *first = &text->characters[part.start],
                            *next = &text->characters[grapheme.start];
        if (grapheme.font && grapheme.font == part.font && next->level == first->level &&
            next->script == first->script)
            part.end = grapheme.end;
        else if (add_run(state, part))
            part = grapheme;
        else
            return false;
    }
    return add_run(state, part);
}

bool rfx_shaped_text_init(rfx_shaped_text *shaped, const rfx_unicode_text *text,
                          rfx_font_chain *chain, bool has_ligatures, rfx_arena *arena,
                          rfx_error *error)
{
    shaper state = {shaped, text, chain, has_ligatures, hb_buffer_create(), .arena = arena, error};
    const bool added = add_runs(&state);
    hb_buffer_destroy(state.buffer);
    free(state.curves.items);
    free(state.shapes.slots);
    return added;
}

void rfx_shaped_text_free(rfx_shaped_text *shaped)
{
    free(shaped->clusters.items);
    free(shaped->glyphs.items);
}
