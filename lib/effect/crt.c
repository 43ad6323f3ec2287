/* Planning a CRT: its lines, its mask, and the size of frame that shows them. */
#include "effect/crt.h"
#include "effect/scanline.h"
#include "graph/texel_grid.h"

enum { USUAL_LINES = 240, PIXELS_TO_A_LINE = 4, FINEST_RGB_TRIAD = 6 };

/* In pixels. Closer beams would beat against the rows of the frame. */
#define CLOSEST_BEAMS 2.5

typedef rfx_crt_values values;

static const rfx_param PARAMS[] = {
    {.name = "lines",
     .type = RFX_TYPE_INTEGER,
     .placeholder = "N",
     .min = 1,
     .max = 1080,
     .help = "Scanlines down the tube; by default the pixel art's own rows, or else 240",
     .offset = offsetof(values, lines)},
    RFX_NUMBER_PARAM(curve, 0.3, 0, 1, NULL, "How much the glass bulges; 0 is flat and square"),
    RFX_CHOICE_PARAM(phosphor, "grille", "The pattern of the mask", "grille", "slot", "none"),
    RFX_NUMBER_PARAM(glow, 0.3, 0, 1, NULL, "How much light spreads in the glass"),
    RFX_NUMBER_PARAM(sharpness, 0.5, 0, 1, NULL, "How crisp the picture is along a line"),
    {0},
};

static bool inherit(const rfx_spec *spec, rfx_inherited *in, rfx_error *error)
{
    (void)spec;
    return RFX_NEW(&in->graph->arena, in->texel, 1, error);
}

static int least_height(const rfx_spec *spec, const rfx_node *source)
{
    const int given = ((const values *)spec->values)->lines;
    const double rows = given ? given : source ? rfx_node_art_rows(source) : 0;
    return (int)lround(PIXELS_TO_A_LINE * (rows > 0 ? rows : USUAL_LINES));
}

/* One texel of the signal, in pixels of the canvas. */
static rfx_box choose_texel(const rfx_spec *spec, const rfx_node *child, rfx_box box, rfx_box tube,
                            const rfx_inherited *in)
{
    const int given = ((const values *)spec->values)->lines;
    const double rows = given || child->traits.is_cut_out ? 0 : rfx_node_art_rows(child);
    const rfx_box *inner = in->texel;
    if (rows > 0)
        return (rfx_box){box.left, box.top,
                         box.width * child->size.height / child->size.width / rows,
                         box.height / rows};
    if (!given && inner->height > 0)
        return (rfx_box){box.left + inner->left * box.width, box.top + inner->top * box.height,
                         inner->width * box.width, inner->height * box.height};
    const double pitch = tube.height / (given ? given : USUAL_LINES);
    return (rfx_box){tube.left, tube.top, tube.width / fmax(round(tube.width / pitch), 1), pitch};
}

/* 4:2:0 keeps one colour for each two pixels. A magenta and a green pixel cancel within that pair,
 * and red, green and blue stripes need a pair each. Any other period would tint a grey. */
static int choose_triad(double pitch)
{
    const int triad = 2 * (int)lround(pitch / 3);
    return triad < FINEST_RGB_TRIAD ? 2 : triad;
}

static void plan_tube(rfx_crt_node *crt, const rfx_spec *spec, const rfx_node *child,
                      const rfx_inherited *in)
{
    const rfx_size canvas = in->graph->frame.canvas;
    const rfx_box box = rfx_layer_largest_box(in, child);
    /* A scanline effect above it reads the whole rectangle, as a picture. */
    const bool is_last = in->scanline_depth == 0, rotates = rfx_layer_rotates(in->layer);
    rfx_node_traits *traits = &crt->node.traits;
    traits->overflows = is_last && !rotates && (traits->overflows || traits->is_cut_out);
    crt->tile = is_last ? in->layer->options->tile : 0;
    crt->spans = traits->overflows ? RFX_TILE_ACROSS | RFX_TILE_DOWN : crt->tile;

    /* A layer that rotates is drawn on a canvas that holds the frame at any angle. */
    const int diagonal =
        (int)sqrt((double)canvas.width * canvas.width + (double)canvas.height * canvas.height);
    const rfx_box tube = is_last ? rfx_crt_tube(crt, box,
                                                rotates ? (rfx_size){diagonal, diagonal} : canvas)
                                 : box,
                  texel = choose_texel(spec, child, box, tube, in);
    crt->texel =
        (rfx_box){(texel.left - tube.left) / tube.width, (texel.top - tube.top) / tube.height,
                  texel.width / tube.width, texel.height / tube.height};
    crt->signal = (rfx_size){(int)fmin(ceil(1 / crt->texel.width), RFX_LONGEST_SIDE) + 1,
                             (int)fmin(ceil(1 / crt->texel.height), RFX_LONGEST_SIDE) + 1};
    crt->lines_to_a_beam = (int)ceil(CLOSEST_BEAMS / fmax(texel.height, 1) - RFX_TIE_BREAK);
    crt->triad = choose_triad(fmin(texel.height, (double)canvas.height / USUAL_LINES * 2));
    /* Round a tube that fills the frame there is black, and round a smaller one, what is behind. */
    traits->opaque &=
        !traits->overflows && tube.width > canvas.width - 1 && tube.height > canvas.height - 1;
    traits->hard_edged = traits->opaque;
    traits->is_pixel_art = traits->copies_texels = false;
    crt->node.bytes += rfx_crt_bytes(crt, canvas);
}

static rfx_node *create(const rfx_spec *spec, rfx_node *child, const rfx_inherited *in,
                        rfx_error *error)
{
    rfx_crt_node *crt = (child = rfx_node_as_rows(child, in, error))
                            ? rfx_node_alloc(in, &rfx_crt_ops, sizeof *crt, child, error)
                            : NULL;
    if (!crt)
        return NULL;
    plan_tube(crt, spec, child, in);
    return &crt->node;
}

const rfx_node_kind rfx_crt_effect = {
    .info = {.name = "crt",
             .summary = "Show it on an arcade monitor",
             .description =
                 "Draws the picture with scanlines that widen as they brighten, behind curved "
                 "glass with a phosphor mask and a glow. With no size given, the frame grows until "
                 "each scanline is 4 pixels high.",
             .edge = "clamp",
             .params = PARAMS},
    .values_size = sizeof(values),
    .create = create,
    .inherit = inherit,
    .least_height = least_height,
    .is_screen_effect = true,
};
