/* A spec is a node as the user asked for it. Options and films are read into a tree of specs, which
 * is then planned into a tree of nodes. */
#ifndef RFX_GRAPH_SPEC_H
#define RFX_GRAPH_SPEC_H

#include "graph/graph.h"
#include "param/settings.h"

typedef struct rfx_spec {
    const struct rfx_node_kind *kind;
    const char *place;           /* FILE:LINE:COLUMN, to put before its errors; or NULL */
    rfx_settings settings;       /* of the kind's parameters */
    rfx_settings other_settings; /* a layer's scene options, or an effect's own edge */
    void *values;                /* what the settings store */
    const rfx_clock *clock;      /* its shot's or its film's, for formulas */
    rfx_time_range shown;        /* on that clock */
    struct rfx_spec *children;
    size_t child_count;
} rfx_spec;

/* What a node takes from those above it while the tree is planned. */
typedef struct rfx_inherited {
    rfx_graph *graph;
    rfx_report *report;
    const struct rfx_shot *shot;
    rfx_rational clock_start;  /* the film's time at which the next stack's clock reads 0 */
    bool has_something_behind; /* a layer or a background lies behind */
    struct rfx_layer *layer;
    rfx_settings source_settings; /* what an effect asks of the source that it lies on */
    int scanline_depth;           /* how many scanline effects there are, down to this node */
    double enlargement;           /* the most that those enlarge any part of the source */
    /* Not NULL under an effect that draws its child smaller than the frame. The layers there give
     * it one texel of their pixel art, in shares of the frame. */
    rfx_box *texel;
    unsigned wrapped_axes; /* an rfx_tiling: along which the nearest of them joins its ends */
} rfx_inherited;

/* One kind of source, effect or composition. Only its own file knows more of it than this. */
typedef struct rfx_node_kind {
    rfx_effect_info info;
    size_t values_size;
    /* `child` is already planned, unless the kind `plans_children`. */
    rfx_node *(*create)(const rfx_spec *spec, rfx_node *child, const rfx_inherited *in,
                        rfx_error *error);

    /* The rest is optional. */
    bool (*check)(const void *values, rfx_error *error);
    /* Changes what the spec's own node and its descendants inherit. */
    bool (*inherit)(const rfx_spec *spec, rfx_inherited *in, rfx_error *error);
    /* The height that a frame of no given size grows to. `source` is the first input, or NULL. */
    int (*least_height)(const rfx_spec *spec, const rfx_node *source);
    bool plans_children;
    bool comes_first; /* an effect that must lie directly on a source */
    /* It changes pixels, where a scanline effect moves them. Its rows are kept while they stay the
     * same, and its keyframes count as its motion. */
    bool is_screen_effect;
    const void *data; /* for functions that serve several kinds */

    /* For a source, whose first parameter is the key that names it in a layer. */
    const rfx_param *mapping_params; /* if that key's value may be a mapping of these */
    const char *default_fit;
    const char *key_advice; /* added to the error for a key that its layer cannot have */
    /* Reads the layer's keys for its other parameters, if their rows cannot say how. */
    bool (*read)(const rfx_yaml *yaml, const yaml_node_t *layer, rfx_arena *arena, rfx_spec *spec);
} rfx_node_kind;

/* Gives the spec room for its values and its children, which are all zero. */
bool rfx_spec_init(rfx_spec *spec, const rfx_node_kind *kind, size_t child_count, rfx_arena *arena,
                   rfx_error *error);

/* Makes the spec one of another kind, whose only child is what it was before. */
bool rfx_spec_wrap(rfx_spec *spec, const rfx_node_kind *kind, rfx_arena *arena, rfx_error *error);

/* Stores and checks the values of the spec and its descendants. */
bool rfx_spec_store_values(rfx_spec *spec, rfx_error *error);
void rfx_spec_free_values(rfx_spec *spec);

/* Copies the spec's values into `values`, as its keyframes and formulas leave them at that time. */
void rfx_spec_values_at(const rfx_spec *spec, rfx_rational time, void *values);

/* Calls `visit` with each spec and then its descendants, until it gives false. */
bool rfx_spec_walk(const rfx_spec *spec, bool (*visit)(void *context, const rfx_spec *spec),
                   void *context);

/* Plans the spec and its descendants. The nodes live in the graph's arena. */
rfx_node *rfx_node_create(const rfx_spec *spec, rfx_inherited in, rfx_error *error);

/* Plans only the first source under the spec, to learn its size. */
const rfx_node *rfx_node_create_source(const rfx_spec *spec, rfx_inherited in, rfx_error *error);

/* For a kind's `create`: a node of `size` bytes. It starts with the size, traits and source of its
 * child, which may be NULL. */
void *rfx_node_alloc(const rfx_inherited *in, const rfx_node_ops *ops, size_t size,
                     const rfx_node *child, rfx_error *error);

/* Gives the node motion of its own, which lasts at least until `last_key_time`. */
rfx_motion *rfx_node_add_motion(rfx_node *node, double last_key_time, const rfx_inherited *in,
                                rfx_error *error);

/* The same rows, which are drawn only once while the node says that they are unchanged. */
rfx_node *rfx_node_cache_rows(rfx_node *node, const rfx_inherited *in, rfx_error *error);

/* The node itself if it gives a whole picture; else one that draws its rows into one of `size`. */
rfx_node *rfx_node_as_picture(rfx_node *node, rfx_size size, const rfx_inherited *in,
                              rfx_error *error);

/* The same, with `border` more pixels on each side for what it draws past its rectangle. */
rfx_node *rfx_node_as_bordered_picture(rfx_node *node, rfx_size size, rfx_size border,
                                       const rfx_inherited *in, rfx_error *error);

#endif
