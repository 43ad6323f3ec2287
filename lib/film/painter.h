/* Draws a film's rows: each layer's span through the sampler, over the background. */
#ifndef RFX_FILM_PAINTER_H
#define RFX_FILM_PAINTER_H

#include "film/film.h"
#include "output/feed.h"

/* The film must outlive the feed, and not move. */
rfx_feed rfx_feed_of(const rfx_film *film);

#endif
