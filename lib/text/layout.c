#include "text/layout.h"

#define USUAL_LINE_HEIGHT 1.2
#define SMALLEST_SIZE 0.5
/* Pixels. It keeps a rounding error from adding a whole one. */
#define EPSILON 1e-6

enum { HALVINGS = 16, MAX_REWRAPS = 3 };

/* Clusters, from `start` up to `end`, without the spaces that end the line. */
typedef struct line {
    size_t start, end;
    double width;
    const rfx_text_cluster *hyphen; /* that ends it; or NULL */
} line;

typedef struct typesetter {
    rfx_text_layout *layout;
    const rfx_shaped_text *text;
    const rfx_layout_params *params;
    line *lines;
    size_t line_count;
    size_t *order;   /* of one line's clusters, from left to right */
    size_t *numbers; /* each cluster's, with line breaks left out */

    double size, spacing; /* of the attempt in hand */
    bool may_blur;        /* a bitmap font may go below its own size */
    rfx_vertex margin;    /* between the lines and the rectangle's edge */
} typesetter;

/* A bitmap font takes a whole multiple of its size, in the film's pixels and then in those that are
 * drawn. In a draft it keeps its size instead, so that lines break in the same places. */
static double scale_of(const typesetter *setter, const rfx_font *font, double size)
{
    const double exact = size / font->em, density = setter->params->density;
    if (font->outlines || (setter->may_blur && exact < 1))
        return exact;
    const double whole = fmax(round(exact), 1);
    const bool stays_small =
        setter->may_blur ? whole * density < 1 : setter->params->magnification < 1;
    return stays_small ? whole : fmax(round(whole * density), 1) / density;
}

static double advance_of(const typesetter *setter, const rfx_text_cluster *cluster)
{
    return cluster->advance * scale_of(setter, cluster->font, setter->size);
}

static double spacing_after(const typesetter *setter, const rfx_text_cluster *cluster)
{
    return cluster->is_cursive || !cluster->advance ? 0 : setter->spacing;
}

static bool word_fits(const typesetter *setter, size_t start, double room)
{
    const rfx_text_cluster *clusters = setter->text->clusters.items;
    double pen = 0;
    for (size_t at = start; at < setter->text->clusters.count && clusters[at].font; at++) {
        pen += advance_of(setter, &clusters[at]);
        if (pen > room + EPSILON && !clusters[at].is_space)
            return false;
        if (clusters[at].may_end_line)
            break;
        pen += spacing_after(setter, &clusters[at]);
    }
    return true;
}

/* Fills a line greedily, and gives the start of the next. Only a word that is wider than a whole
 * line breaks at its soft hyphens. A piece that is still too long gets a line. */
static size_t break_line(const typesetter *setter, size_t start, double room, line *broken)
{
    const rfx_text_cluster *clusters = setter->text->clusters.items;
    line so_far = *broken = (line){start, start, 0, NULL};
    size_t next = start, at = start;
    double pen = 0;
    bool hyphenates = false;
    for (; at < setter->text->clusters.count && clusters[at].font; at++) {
        if (at == start || clusters[at - 1].may_end_line)
            hyphenates = !word_fits(setter, at, room);
        pen += advance_of(setter, &clusters[at]);
        if (!clusters[at].is_space) {
            if (pen > room + EPSILON && broken->end > start)
                return next;
            so_far = (line){start, at + 1, pen, NULL};
        }
        pen += spacing_after(setter, &clusters[at]);
        if (clusters[at].may_end_line) {
            *broken = so_far;
            next = at + 1;
        } else if (hyphenates && clusters[at].hyphen) {
            const double width = pen + advance_of(setter, clusters[at].hyphen);
            if (width > room + EPSILON && broken->end > start)
                continue;
            *broken = (line){start, at + 1, width, clusters[at].hyphen};
            next = at + 1;
        }
    }
    *broken = so_far;
    return at + 1;
}

/* Rule L2 of the bidirectional algorithm. FriBidi's own works on characters, not clusters. */
static void order_line(const typesetter *setter, const line *row)
{
    const rfx_text_cluster *clusters = setter->text->clusters.items;
    const size_t count = row->end - row->start;
    size_t *order = setter->order;
    int deepest = 0;
    for (size_t i = 0; i < count; i++) {
        order[i] = row->start + i;
        deepest = RFX_MAX(deepest, clusters[order[i]].character->level);
    }
    for (int level = deepest; level > 0; level--) {
        for (size_t first = 0, end = 0; first < count; first = ++end) {
            while (end < count && clusters[order[end]].character->level >= level)
                end++;
            for (size_t last = end; first + 1 < last; first++) {
                const size_t swapped = order[first];
                order[first] = order[--last];
                order[last] = swapped;
            }
        }
    }
}

/* Moves the pen past the cluster, and adds to the bounds of the ink. */
static void place_cluster(const typesetter *setter, const rfx_text_cluster *cluster, size_t number,
                          rfx_vertex *pen, rfx_text_bounds *ink)
{
    rfx_text_layout *layout = setter->layout;
    const double scale = scale_of(setter, cluster->font, setter->size);
    for (size_t i = 0; i < cluster->glyph_count; i++) {
        const rfx_shaped_glyph *glyph = &setter->text->glyphs.items[cluster->first_glyph + i];
        rfx_placed_glyph *placed = &layout->glyphs[layout->glyph_count++];
        *placed = (rfx_placed_glyph){
            glyph->shape, {pen->x + glyph->x * scale, pen->y + glyph->y * scale}, scale, number};
        *ink = rfx_text_bounds_union(*ink, rfx_placed_glyph_bounds(placed));
    }
    pen->x += advance_of(setter, cluster);
}

/* Gives the bounds of the line's ink. */
static rfx_text_bounds place_line(const typesetter *setter, const line *row, rfx_vertex pen)
{
    rfx_text_bounds ink = RFX_EMPTY_TEXT_BOUNDS;
    order_line(setter, row);
    RFX_EACH (index, setter->order, row->end - row->start) {
        const rfx_text_cluster *cluster = &setter->text->clusters.items[*index];
        const size_t number = setter->numbers[*index];
        const bool is_last = *index + 1 == row->end, has_hyphen = is_last && row->hyphen;
        /* In text that runs to the left, what comes after a cluster is on its left. */
        const double spacing = !is_last || has_hyphen ? spacing_after(setter, cluster) : 0;
        const bool runs_left =
            (has_hyphen ? cluster->character->level : cluster->character->paragraph_level) % 2;
        if (has_hyphen && runs_left)
            place_cluster(setter, row->hyphen, number, &pen, &ink);
        pen.x += runs_left ? spacing : 0;
        place_cluster(setter, cluster, number, &pen, &ink);
        pen.x += runs_left ? 0 : spacing;
        if (has_hyphen && !runs_left)
            place_cluster(setter, row->hyphen, number, &pen, &ink);
    }
    return ink;
}

static double ceiling(double length)
{
    return ceil(length - EPSILON);
}

static int whole_side(double length)
{
    return (int)RFX_CLAMP(length, 1, INT32_MAX);
}

/* The room that the box and the shadow take on each side of the ink. Both sides get the same, so
 * that a style does not move its text. */
static rfx_vertex decoration_margin(const rfx_layout_params *params)
{
    const double outline = ceiling(params->outline);
    return (rfx_vertex){outline + ceiling(fmax(params->padding, fabs(params->shadow.x))),
                        outline + ceiling(fmax(params->padding, fabs(params->shadow.y)))};
}

static void set_rectangle(typesetter *setter, rfx_vertex block, rfx_text_bounds ink)
{
    rfx_text_layout *layout = setter->layout;
    const rfx_layout_params *params = setter->params;
    const rfx_vertex overhang = {ceiling(fmax(fmax(-ink.left, ink.right - block.x), 0)),
                                 ceiling(fmax(fmax(-ink.top, ink.bottom - block.y), 0))};
    const rfx_vertex around = decoration_margin(params);
    const double padding = params->outline + params->padding;
    setter->margin = (rfx_vertex){around.x + overhang.x, around.y + overhang.y};
    layout->width = whole_side(block.x + 2 * setter->margin.x);
    layout->height = whole_side(block.y + 2 * setter->margin.y);
    layout->box = (rfx_text_bounds){round(around.x - padding), round(around.y - padding),
                                    layout->width - round(around.x - padding),
                                    layout->height - round(around.y - padding)};
}

/* Lines start on whole pixels, so that baselines and bitmap fonts are sharp. */
static void place_lines(typesetter *setter)
{
    rfx_text_layout *layout = setter->layout;
    const rfx_font *font = setter->params->first_font;
    const double scale = scale_of(setter, font, setter->size);
    /* A bitmap font with tall accents needs more than its em. */
    const double units = font->outlines
                             ? font->em
                             : fmax(font->em, (font->ascent + font->descent) / USUAL_LINE_HEIGHT);
    const double exact_pitch = setter->params->line_height * units * scale;
    const double pitch = font->outlines || scale < 1 ? exact_pitch : round(exact_pitch);
    const double first_baseline = (pitch + (font->ascent - font->descent) * scale) / 2;
    double widest = 0, rise = 0, drop = -INFINITY;
    RFX_EACH (row, setter->lines, setter->line_count)
        widest = fmax(widest, ceiling(row->width));

    rfx_text_bounds ink = RFX_EMPTY_TEXT_BOUNDS;
    layout->glyph_count = layout->line_count = 0;
    for (size_t i = 0; i < setter->line_count; i++) {
        const line *row = &setter->lines[i];
        const rfx_vertex pen = {
            floor((widest - row->width) * (int)setter->params->align / 2 + EPSILON),
            round(first_baseline + (double)i * pitch)};
        const rfx_text_bounds own = place_line(setter, row, pen);
        if (own.left > own.right)
            continue;
        ink = rfx_text_bounds_union(ink, own);
        rise = fmax(rise, pen.y - own.top);
        drop = fmax(drop, own.bottom - pen.y);
        layout->lines[layout->line_count++] = (rfx_text_bounds){own.left, pen.y, own.right, pen.y};
    }
    /* Every line gets the same gradient, whether or not it has tall letters. */
    RFX_EACH (bounds, layout->lines, layout->line_count) {
        bounds->top -= rise;
        bounds->bottom += drop;
    }
    set_rectangle(setter, (rfx_vertex){widest, ceiling((double)setter->line_count * pitch)}, ink);
}

/* Lays the text out at a size, and says whether it fits. */
static bool try_size(typesetter *setter, double size)
{
    const rfx_layout_params *params = setter->params;
    const rfx_font *font = params->first_font;
    const rfx_text_layout *layout = setter->layout;
    /* Other fonts match a bitmap font that comes first. */
    setter->size = font->outlines ? size : scale_of(setter, font, size) * font->em;
    setter->spacing = params->spacing * size / params->size;
    if (!font->outlines && !setter->may_blur)
        setter->spacing = round(setter->spacing * params->density) / params->density;
    /* Ink that overhangs the lines' ends is known only once they are placed. */
    setter->margin = decoration_margin(params);
    for (int i = 0; i < MAX_REWRAPS; i++) {
        const double margin = setter->margin.x, room = floor(params->width + EPSILON) - 2 * margin;
        setter->line_count = 0;
        for (size_t at = 0; at < setter->text->clusters.count;)
            at = break_line(setter, at, room, &setter->lines[setter->line_count++]);
        place_lines(setter);
        if (layout->width <= params->width + EPSILON || setter->margin.x <= margin)
            break;
    }
    return layout->width <= params->width + EPSILON && layout->height <= params->height + EPSILON;
}

static bool shrink_to_fit(typesetter *setter)
{
    double fitting = fmin(SMALLEST_SIZE, setter->params->size), too_large = setter->params->size;
    if (try_size(setter, too_large))
        return true;
    if (!try_size(setter, fitting))
        return false;
    for (int i = 0; i < HALVINGS; i++) {
        const double size = (fitting + too_large) / 2;
        *(try_size(setter, size) ? &fitting : &too_large) = size;
    }
    return try_size(setter, fitting);
}

static rfx_text_bounds moved(rfx_text_bounds bounds, rfx_vertex by)
{
    return (rfx_text_bounds){bounds.left + by.x, bounds.top + by.y, bounds.right + by.x,
                             bounds.bottom + by.y};
}

static void move_lines(rfx_text_layout *layout, rfx_vertex by)
{
    RFX_EACH (glyph, layout->glyphs, layout->glyph_count)
        glyph->pen = (rfx_vertex){glyph->pen.x + by.x, glyph->pen.y + by.y};
    RFX_EACH (row, layout->lines, layout->line_count)
        *row = moved(*row, by);
}

void rfx_text_layout_expand(rfx_text_layout *layout, int width, int height, rfx_vertex share)
{
    const int wider = RFX_MAX(width - layout->width, 0),
              taller = RFX_MAX(height - layout->height, 0);
    const rfx_vertex by = {floor(wider * share.x), floor(taller * share.y)};
    move_lines(layout, by);
    layout->box = moved(layout->box, by);
    layout->width += wider;
    layout->height += taller;
}

static bool fit(typesetter *setter, rfx_error *error)
{
    for (size_t i = 0; i < setter->text->clusters.count; i++) {
        setter->numbers[i] = setter->layout->cluster_count;
        setter->layout->cluster_count += setter->text->clusters.items[i].font != NULL;
    }
    bool fits = shrink_to_fit(setter);
    setter->may_blur = true;
    if (!fits && !shrink_to_fit(setter))
        return rfx_fail(error,
                        "the text does not fit in %g by %g pixels at any size; give its style more "
                        "width or height, or less outline, shadow or padding",
                        setter->params->width, setter->params->height);
    move_lines(setter->layout, setter->margin);
    RFX_EACH (glyph, setter->layout->glyphs, setter->layout->glyph_count)
        setter->layout->has_outlines |= glyph->shape->curves != NULL;
    return true;
}

bool rfx_text_layout_init(rfx_text_layout *layout, const rfx_shaped_text *text,
                          const rfx_layout_params *params, rfx_arena *arena, rfx_error *error)
{
    const size_t count = text->clusters.count + 1;
    *layout = (rfx_text_layout){.outline = params->outline, .shadow = params->shadow};
    typesetter setter = {.layout = layout, .text = text, .params = params};
    rfx_arena scratch = {0};
    const bool fits = RFX_NEW(arena, layout->glyphs, text->glyphs.count + 1, error) &&
                      RFX_NEW(arena, layout->lines, count, error) &&
                      RFX_NEW(&scratch, setter.lines, count, error) &&
                      RFX_NEW(&scratch, setter.order, count, error) &&
                      RFX_NEW(&scratch, setter.numbers, count, error) && fit(&setter, error);
    rfx_arena_free(&scratch);
    return fits;
}
