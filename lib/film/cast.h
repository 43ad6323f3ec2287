/* A script's shots, checked against their sources and laid out on a frame: all of a film that its
 * outputs share. */
#ifndef RFX_FILM_CAST_H
#define RFX_FILM_CAST_H

#include "film/layer.h"
#include "film/stock.h"

typedef struct rfx_shot {
    const rfx_scripted_shot *asked;
    rfx_rational start;
    rfx_rational overlap; /* its transition's length */
    rfx_layer *layers;    /* back to front */
    size_t layer_count;
    size_t painter_bytes;
} rfx_shot;

typedef struct rfx_cast {
    const rfx_script *script;
    rfx_stock *stock;
    rfx_dependency_index *index;
    const rfx_machine_options *machine;
    rfx_gpu *gpu; /* NULL, unless its owner sets it */
    const rfx_watch *watch;

    rfx_layout layout;
    rfx_shot *shots;
    size_t shot_count;
    rfx_rational origin; /* the time in the whole film at which the first of these starts */
    RFX_LIST(const rfx_source *) held; /* a lone shot's sources, for as long as the cast lasts */
    rfx_map notes_given;

    RFX_LIST(rfx_audio_track) sounds; /* the videos' own */

    bool has_alpha;              /* a source at the back has, so a GIF keeps it */
    const rfx_layer *untileable; /* the first that will show a seam, or NULL */
    rfx_plan scene_figures;      /* of the first layer: only its unit, wobble and so on */
} rfx_cast;

/* Set the fields before `layout`, and leave the rest zero. After a failure too, free it. */
bool rfx_load_cast(rfx_cast *cast, rfx_error *error);
void rfx_cast_free(rfx_cast *cast);

#endif
