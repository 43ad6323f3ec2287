/* A film is a tree of nodes, and a node's pixels are a pure function of time.
 *
 * A node is planned once and never changes, so every thread can share it. To draw it, a thread
 * opens a renderer, seeks that to a time, and then reads either its rows or its whole picture.
 */
#ifndef RFX_GRAPH_NODE_H
#define RFX_GRAPH_NODE_H

#include "graph/asset_cache.h"
#include "graph/motion.h"
#include "graph/summary.h"
#include "image/palette.h"
#include "image/sampler.h"

typedef struct rfx_box {
    double left, top, width, height;
} rfx_box;

/* Whole pixels. `right` and `bottom` are just outside it. */
typedef struct rfx_rect {
    int left, top, right, bottom;
} rfx_rect;

/* Where a parent wants a node's rows drawn. */
typedef struct rfx_view {
    rfx_size canvas;  /* the picture that they are drawn into */
    rfx_box box;      /* where the node's rectangle lies on that */
    rfx_rect scissor; /* the pixels to draw, which reach past the box if it is tiled */
    rfx_box visible;  /* the part of the rectangle that the frame shows, from 0 to 1 */
    double scale;     /* canvas pixels to one of the pixels that options count in */
    rfx_pixel blank;  /* what to draw where part of a row shows nothing */
    double angle;     /* degrees clockwise, for a layer that rotates */
    int margin;       /* pixels on each side of the canvas that are drawn, but not shown */
} rfx_view;

/* How a node lies on the frame at one time. */
typedef struct rfx_coverage {
    bool present; /* false before it appears and after it has gone */
    int opacity;  /* up to 255; 0 if it need not be drawn */
    rfx_blend blend;
    bool fills_frame;
    bool opaque, hard_edged; /* as a node's, but within its own bounds */
} rfx_coverage;

/* What effects may know of the picture that a layer starts from: a still, or a first frame. */
typedef struct rfx_source_picture {
    uint64_t key; /* equal for equal pictures */
    rfx_picture picture;
    bool few_colors; /* they all fit in `palette` */
    rfx_palette palette;
    rfx_stored_palette stored_palette;
} rfx_source_picture;

typedef struct rfx_node rfx_node;
typedef struct rfx_renderer rfx_renderer;
struct rfx_inherited;
struct rfx_worker;

/* How one kind of node is drawn. Any function may be NULL. */
typedef struct rfx_node_ops {
    size_t
        renderer_size; /* of a struct that starts with an rfx_renderer, and is all zero after it */
    bool (*open)(rfx_renderer *renderer, rfx_error *error);
    void (*close)(rfx_renderer *renderer); /* after a failure too */
    bool (*seek)(rfx_renderer *renderer, rfx_rational time, const rfx_view *view, rfx_error *error);
    /* Draws from `bounds.left` to `bounds.right`, or says that the row is MISSED and leaves `out`
     * alone. A row that is REPEATED may be copied from the last `out`, so the caller leaves that as
     * it was drawn. A node without this gives a whole picture instead. */
    rfx_sampler_result (*row)(rfx_renderer *renderer, int y, rfx_pixel *out);
    /* Adds all that decides its pixels at that time, in any one view; its layer adds what never
     * changes. Without this, the node is taken to differ at every time. */
    void (*summarize)(const rfx_node *node, const struct rfx_worker *worker, rfx_rational time,
                      rfx_summary *summary);

    /* For a layer of a stack, which skips what is hidden. */
    rfx_coverage (*cover)(const rfx_node *node, const struct rfx_worker *worker, rfx_rational time);
    /* Gives the same node with a smaller picture, if it can make one once for all frames. */
    rfx_node *(*shrink)(rfx_node *node, rfx_size size, const struct rfx_inherited *in,
                        rfx_error *error);
    /* Gives a node with a whole picture that suits that size, if that saves drawing the rows. */
    rfx_node *(*to_picture)(rfx_node *node, rfx_size size, const struct rfx_inherited *in,
                            rfx_error *error);
} rfx_node_ops;

/* What a parent may know of its child's pixels, at all times. */
typedef struct rfx_node_traits {
    bool opaque;        /* all over its rectangle */
    bool hard_edged;    /* each pixel is opaque, or is drawn over the view's blank */
    bool has_alpha;     /* its source is transparent somewhere, so a GIF keeps that */
    bool is_pixel_art;  /* it should be enlarged without smoothing */
    bool is_still;      /* its picture never changes */
    bool is_3d;         /* it is a scene */
    bool fits_frame;    /* it is made for the frame, so `fit` does not apply */
    bool copies_texels; /* each pixel is one of `colors` or its source's, or the background */
    bool overflows;     /* it may draw outside its rectangle */
    bool is_vector;     /* like a fill, it is sharp in any view. A parent does not inherit this. */
    bool is_cut_out;    /* like a title, it has nothing beyond its edges to extend or mirror */
    bool is_sequential; /* one renderer must draw every frame, in order */
    rfx_size spread;    /* canvas pixels by which a glow or the like reaches past its rectangle */
} rfx_node_traits;

/* Each kind of node is a struct that starts with this. */
struct rfx_node {
    const rfx_node_ops *ops;
    const struct rfx_spec *spec; /* NULL for one that only serves another node */
    const rfx_node *const *children;
    size_t child_count;
    const rfx_node *child; /* the only one, if it has one */

    rfx_size size; /* its own, before it is fitted to the frame */
    rfx_node_traits traits;
    size_t bytes;             /* about the most that a renderer holds, with its children */
    const rfx_motion *motion; /* its own, without its children's; or NULL */
    /* Or NULL. In a film of several shots it lasts only while its shot is being planned. */
    const rfx_source_picture *source;
    /* If it copies texels: the opaque colours that an effect gives them, or NULL if they are its
     * still source's; and what a stack puts behind them. */
    const rfx_palette *colors;
    rfx_pixel background;
    bool shows_background;

    /* May be NULL. From that time on, this cheaper node gives the same frames. */
    const rfx_node *successor;
    rfx_rational successor_time;
};

/* One thread's state for drawing one node. */
struct rfx_renderer {
    const rfx_node *node;
    const struct rfx_worker *worker;
    rfx_renderer *child; /* closed with it */
    rfx_asset *asset;    /* released with it */
    const rfx_source_picture *source;
    const rfx_picture *picture; /* after a seek, if the node has no rows */
    rfx_rect bounds;            /* after a seek, if it has: by default, the view's scissor */
    /* For rfx_renderer_is_unchanged. */
    uint64_t key;
    bool is_unchanged;
};

/* Closes *renderer, which may be NULL, and makes it one for this node. */
bool rfx_renderer_open(rfx_renderer **renderer, const rfx_node *node,
                       const struct rfx_worker *worker, rfx_error *error);

/* Makes *renderer one for this node, unless it is, and readies it for a time. */
bool rfx_renderer_seek(rfx_renderer **renderer, const rfx_node *node,
                       const struct rfx_worker *worker, rfx_rational time, const rfx_view *view,
                       rfx_error *error);

/* For a kind that keeps what it drew. Call it in every seek: it says whether the node's pixels are
 * as they were at the seek before, and leaves that in `is_unchanged`. */
bool rfx_renderer_is_unchanged(rfx_renderer *renderer, rfx_rational time, const rfx_view *view);

/* The same as rfx_renderer_seek, for the renderer's `child`. */
bool rfx_renderer_seek_child(rfx_renderer *renderer, rfx_rational time, const rfx_view *view,
                             rfx_error *error);

static inline rfx_sampler_result rfx_renderer_row(rfx_renderer *renderer, int y, rfx_pixel *out)
{
    return renderer->node->ops->row(renderer, y, out);
}

/* The `row` of a node that shows its child's rows as they are. */
rfx_sampler_result rfx_renderer_child_row(rfx_renderer *renderer, int y, rfx_pixel *out);

/* Draws a row from pixel 0 to `width`, with `blank` wherever the node draws nothing. */
void rfx_renderer_whole_row(rfx_renderer *renderer, int y, rfx_pixel *out, int width,
                            rfx_pixel blank);

/* Clears the handle, which may already be NULL. */
void rfx_renderer_close(rfx_renderer **handle);

/* For a parent that shows its child as it is. */
static inline void rfx_node_share_texels(rfx_node *node, const rfx_node *child)
{
    node->traits.copies_texels = child->traits.copies_texels;
    node->source = child->source;
    node->colors = child->colors;
    node->background = child->background;
    node->shows_background = child->shows_background;
}

/* The view in which a node fills a canvas. */
static inline rfx_view rfx_view_of_canvas(rfx_size canvas, double scale)
{
    return (rfx_view){canvas,
                      {0, 0, canvas.width, canvas.height},
                      {0, 0, canvas.width, canvas.height},
                      {0, 0, 1, 1},
                      scale,
                      RFX_TRANSPARENT,
                      0,
                      0};
}

static inline bool rfx_rect_fills(rfx_rect rect, rfx_size canvas)
{
    return rect.right - rect.left == canvas.width && rect.bottom - rect.top == canvas.height;
}

/* An empty result still has its sides in order. */
static inline rfx_rect rfx_rect_intersect(rfx_rect a, rfx_rect b)
{
    return (rfx_rect){RFX_CLAMP(a.left, b.left, b.right), RFX_CLAMP(a.top, b.top, b.bottom),
                      RFX_CLAMP(a.right, b.left, b.right), RFX_CLAMP(a.bottom, b.top, b.bottom)};
}

static inline bool rfx_rect_is_empty(rfx_rect rect)
{
    return rect.left >= rect.right || rect.top >= rect.bottom;
}

static inline rfx_rect rfx_rect_of_canvas(rfx_size canvas)
{
    return (rfx_rect){0, 0, canvas.width, canvas.height};
}

#endif
