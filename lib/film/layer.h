/* A layer, planned: all that is known of it while its source is not loaded. */
#ifndef RFX_FILM_LAYER_H
#define RFX_FILM_LAYER_H

#include "film/motion.h"
#include "film/placement.h"
#include "film/source.h"
#include "job/script.h"

/* One effect of the chain. */
typedef struct rfx_link {
    const rfx_step *step;
    rfx_traits traits;
    rfx_edges edges;
    size_t cycle;
} rfx_link;

typedef struct rfx_layer {
    const rfx_scripted_layer *asked;
    rfx_layer_options options; /* those asked for, with the defaults that depend on other layers */
    rfx_order order;
    rfx_picture shape;      /* the source's size and opacity */
    rfx_size texels;        /* of the picture that is sampled, which may be the source shrunk */
    bool is_scene, is_reel; /* both, for a reel under the mirage */
    rfx_video_kind reel_kind;
    rfx_rational reel_length;        /* where it is known */
    size_t reel_cycle;               /* if it is */
    const rfx_rational *frame_times; /* an animation's, in a lone shot; the last is its end */
    size_t frame_count;
    bool has_sound;
    rfx_link *links;
    size_t link_count;
    size_t scene_cycles;   /* the first of its three */
    rfx_rational from, to; /* the times between which it shows, where given */
    rfx_rational lead;     /* how far its source's clock is ahead of the shot's */
    rfx_filter filter;
    rfx_size between; /* of the pictures that pass from link to link */
} rfx_layer;

/* What layers are planned into. */
typedef struct rfx_layout {
    rfx_frame frame;
    rfx_motion motion;
    rfx_arena arena;
    rfx_rational still_rate; /* unless a layer has its own */
    rfx_dependency_index *index;
    int threads;
} rfx_layout;

/* Starts a layer: sets `asked`, its times and its order. */
bool rfx_order_layer(rfx_layer *layer, const rfx_scripted_layer *asked, bool at_the_back,
                     rfx_layout *layout, rfx_error *error);

/* Plans the rest, from the source that the order gave. */
bool rfx_plan_layer(rfx_layer *layer, const rfx_source *source, rfx_layout *layout,
                    rfx_error *error);

/* Makes a layer show a scene of its still instead, with the same effects. */
bool rfx_restage_layer(rfx_layer *layer, const rfx_source *scene, rfx_layout *layout,
                       rfx_error *error);

/* The most of its source's texels that the area filter gains from. */
rfx_size rfx_useful_size(const rfx_layer *layer, const rfx_frame *frame);

/* The options at a time in the shot, and where they put it. */
rfx_placement rfx_layer_at(const rfx_layer *layer, const rfx_frame *frame, double seconds,
                           rfx_layer_options *options);
bool rfx_layer_shows(const rfx_layer *layer, rfx_rational time);

/* Its source's own time, at a time in the shot. */
rfx_rational rfx_layer_source_time(const rfx_layer *layer, rfx_rational time);

/* The same for its reel, which the motion may have retimed. */
rfx_rational rfx_layer_reel_time(const rfx_layer *layer, const rfx_motion *motion,
                                 rfx_rational time);

/* Whether every pixel that its effects draw is either opaque or fully missed; and never missed. */
bool rfx_layer_is_solid(const rfx_layer *layer);
bool rfx_layer_is_whole(const rfx_layer *layer);

/* Whether it makes the whole frame opaque, at all times. */
bool rfx_layer_covers(const rfx_layer *layer, const rfx_frame *frame);

/* Its first effect's speed, as the user would give it. */
rfx_rational rfx_layer_speed(const rfx_layer *layer, const rfx_motion *motion);

#endif
