#include "text/font.h"

#include <hb-ot.h>
#include <libavutil/intreadwrite.h>
#include <math.h>
#include <stdlib.h>

enum { HEADER_SIZE = 12, TABLE_RECORD_SIZE = 16, FACE_BITS = 16, PARTS_OF_A_UNIT = 64 };

static bool has_room(rfx_bytes file, size_t at, size_t size)
{
    return at <= file.size && size <= file.size - at;
}

/* HarfBuzz takes a table that is cut short for an empty one, and would then draw nothing. */
static bool has_whole_tables(rfx_bytes file, size_t face)
{
    size_t start = 0;
    if (RFX_HAS_TEXT(file, 0, "ttcf")) {
        if (!has_room(file, HEADER_SIZE + 4 * face, 4))
            return false;
        start = AV_RB32(file.data + HEADER_SIZE + 4 * face);
    }
    if (!has_room(file, start, HEADER_SIZE))
        return false;
    for (size_t i = 0; i < AV_RB16(file.data + start + 4); i++) {
        const size_t at = start + HEADER_SIZE + i * TABLE_RECORD_SIZE;
        if (!has_room(file, at, TABLE_RECORD_SIZE) ||
            !has_room(file, AV_RB32(file.data + at + 8), AV_RB32(file.data + at + 12)))
            return false;
    }
    return true;
}

static bool is_web_font(rfx_bytes file)
{
    return RFX_HAS_TEXT(file, 0, "wOFF") || RFX_HAS_TEXT(file, 0, "wOF2");
}

static bool is_single_face(rfx_bytes file)
{
    return RFX_HAS_TEXT(file, 0, "\0\1\0\0") || RFX_HAS_TEXT(file, 0, "OTTO") ||
           RFX_HAS_TEXT(file, 0, "true");
}

bool rfx_font_probe(rfx_bytes start)
{
    return is_single_face(start) || RFX_HAS_TEXT(start, 0, "ttcf") || is_web_font(start) ||
           rfx_bmfont_probe(start);
}

static bool check_file(rfx_bytes file, size_t face, rfx_error *error)
{
    const bool is_collection = RFX_HAS_TEXT(file, 0, "ttcf") && file.size >= HEADER_SIZE;
    if (is_web_font(file))
        return rfx_fail(error, "it is a compressed web font; use its TTF or OTF");
    if (!is_collection && !is_single_face(file))
        return rfx_fail(error, "it is not a TTF, OTF, TTC or BMFont file; a picture of letters is "
                               "given as {input: font.png, cells: 16x6}");
    const size_t faces = is_collection ? AV_RB32(file.data + 8) : 1;
    if (face >= faces)
        return rfx_fail(error, "it has no face %zu; it has %zu, counting from 0", face, faces);
    return has_whole_tables(file, face) || rfx_fail(error, "the font is damaged or cut short");
}

static bool has_table(const hb_face_t *face, const char *name)
{
    hb_blob_t *table = hb_face_reference_table(face, hb_tag_from_string(name, -1));
    const bool found = hb_blob_get_length(table) > 0;
    hb_blob_destroy(table);
    return found;
}

static bool check_face(hb_face_t *face, rfx_error *error)
{
    hb_set_t *characters = hb_set_create();
    hb_face_collect_unicodes(face, characters);
    const bool is_empty = hb_set_is_empty(characters);
    hb_set_destroy(characters);
    if (is_empty || !hb_face_get_glyph_count(face) || !has_table(face, "head") ||
        !has_table(face, "hmtx"))
        return rfx_fail(error, "the font is damaged: its characters cannot be read");
    return has_table(face, "glyf") || has_table(face, "CFF ") || has_table(face, "CFF2") ||
           rfx_fail(error, "the font has no outlines, and its pictures are not drawn");
}

/* Versions of HarfBuzz round an axis's place differently in its last bit, of 14. */
static void choose_instance(hb_font_t *font, unsigned instance)
{
    enum { MAX_AXES = 64, AXIS_STEP = 128 };
    hb_font_set_var_named_instance(font, instance);
    unsigned count;
    const int *exact = hb_font_get_var_coords_normalized(font, &count);
    int rounded[MAX_AXES];
    count = RFX_MIN(count, MAX_AXES);
    for (unsigned i = 0; i < count; i++)
        rounded[i] = (int)lround((double)exact[i] / AXIS_STEP) * AXIS_STEP;
    hb_font_set_var_coords_normalized(font, rounded, count);
}

bool rfx_font_init_bytes(rfx_font *font, rfx_bytes file, int face, rfx_error *error)
{
    const unsigned index = (unsigned)face & ((1u << FACE_BITS) - 1),
                   instance = (unsigned)face >> FACE_BITS;
    if (!check_file(file, index, error)) {
        free(file.data);
        return false;
    }
    hb_blob_t *blob = hb_blob_create((const char *)file.data, (unsigned)file.size,
                                     HB_MEMORY_MODE_WRITABLE, file.data, free);
    hb_face_t *tables = hb_face_create(blob, index);
    hb_blob_destroy(blob);
    /* Its scale is left at the em, so that shaping is in whole font units. */
    font->outlines = hb_font_create(tables);
    if (instance)
        choose_instance(font->outlines, instance - 1);
    hb_font_make_immutable(font->outlines);
    hb_font_extents_t extents;
    hb_font_get_extents_for_direction(font->outlines, HB_DIRECTION_LTR, &extents);
    font->em = (int)hb_face_get_upem(tables);
    font->ascent = extents.ascender;
    font->descent = -extents.descender;
    font->bytes = file.size;
    const bool is_valid = check_face(tables, error);
    hb_face_destroy(tables);
    return is_valid;
}

static bool take_bitmap_metrics(rfx_font *font)
{
    font->em = font->bitmap.em;
    font->ascent = font->bitmap.ascent;
    font->descent = font->bitmap.line_height - font->bitmap.ascent;
    font->bytes = font->bitmap.bytes;
    return true;
}

bool rfx_font_init_file(rfx_font *font, const char *path, int face, const rfx_monitor *monitor,
                        rfx_error *error)
{
    rfx_bytes file;
    if (!rfx_bytes_read_file(path, &file, error))
        return false;
    if (!rfx_bmfont_probe(file))
        return rfx_font_init_bytes(font, file, face, error) || rfx_error_prefix(error, path);
    free(file.data);
    return rfx_bitmap_font_init_bmfont(&font->bitmap, path, monitor, error) &&
           take_bitmap_metrics(font);
}

bool rfx_font_init_grid(rfx_font *font, const rfx_font_grid *grid, const rfx_monitor *monitor,
                        rfx_error *error)
{
    return rfx_bitmap_font_init_grid(&font->bitmap, grid, monitor, error) &&
           take_bitmap_metrics(font);
}

bool rfx_font_init_builtin(rfx_font *font, rfx_error *error)
{
    return rfx_bitmap_font_init_builtin(&font->bitmap, error) && take_bitmap_metrics(font);
}

void rfx_font_free(rfx_font *font)
{
    hb_font_destroy(font->outlines);
    rfx_bitmap_font_free(&font->bitmap);
}

typedef struct pen {
    rfx_curves *curves;
    bool failed;
} pen;

/* Rounding hides the last bits of a scaled component, which differ between versions of HarfBuzz. */
static rfx_vertex vertex_of(double x, double y)
{
    return (rfx_vertex){round(x * PARTS_OF_A_UNIT) / PARTS_OF_A_UNIT,
                        -round(y * PARTS_OF_A_UNIT) / PARTS_OF_A_UNIT};
}

static void add_curve(pen *drawing, rfx_curve curve)
{
    bool is_point = true;
    for (int i = 1; i < 4; i++)
        is_point &= curve.points[i].x == curve.points->x && curve.points[i].y == curve.points->y;
    drawing->failed |= !is_point && !RFX_APPEND(*drawing->curves, curve);
}

static void line_to(hb_draw_funcs_t *funcs, void *drawing, hb_draw_state_t *state, float x, float y,
                    void *unused)
{
    (void)funcs, (void)unused;
    const rfx_vertex from = vertex_of(state->current_x, state->current_y), to = vertex_of(x, y);
    add_curve(drawing, (rfx_curve){{from, from, to, to}});
}

static rfx_vertex cubic_control(rfx_vertex end, rfx_vertex control)
{
    return (rfx_vertex){(end.x + 2 * control.x) / 3, (end.y + 2 * control.y) / 3};
}

static void quadratic_to(hb_draw_funcs_t *funcs, void *drawing, hb_draw_state_t *state, float x1,
                         float y1, float x, float y, void *unused)
{
    (void)funcs, (void)unused;
    const rfx_vertex from = vertex_of(state->current_x, state->current_y),
                     control = vertex_of(x1, y1), to = vertex_of(x, y);
    add_curve(drawing,
              (rfx_curve){{from, cubic_control(from, control), cubic_control(to, control), to}});
}

static void cubic_to(hb_draw_funcs_t *funcs, void *drawing, hb_draw_state_t *state, float x1,
                     float y1, float x2, float y2, float x, float y, void *unused)
{
    (void)funcs, (void)unused;
    add_curve(drawing, (rfx_curve){{vertex_of(state->current_x, state->current_y),
                                    vertex_of(x1, y1), vertex_of(x2, y2), vertex_of(x, y)}});
}

bool rfx_font_get_outline(const rfx_font *font, uint32_t glyph, rfx_curves *curves,
                          rfx_error *error)
{
    /* HarfBuzz closes each contour with a line, so moves need no function. */
    hb_draw_funcs_t *funcs = hb_draw_funcs_create();
    hb_draw_funcs_set_line_to_func(funcs, line_to, NULL, NULL);
    hb_draw_funcs_set_quadratic_to_func(funcs, quadratic_to, NULL, NULL);
    hb_draw_funcs_set_cubic_to_func(funcs, cubic_to, NULL, NULL);
    pen drawing = {curves, false};
    curves->count = 0;
#if HB_VERSION_ATLEAST(7, 0, 0)
    hb_font_draw_glyph(font->outlines, glyph, funcs, &drawing);
#else
    hb_font_get_glyph_shape(font->outlines, glyph, funcs, &drawing);
#endif
    hb_draw_funcs_destroy(funcs);
    return !drawing.failed || rfx_out_of_memory(error);
}
