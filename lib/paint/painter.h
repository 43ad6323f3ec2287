/* Draws a film's rows: one shot, or a transition between two. */
#ifndef RFX_PAINT_PAINTER_H
#define RFX_PAINT_PAINTER_H

#include "film/film.h"
#include "output/common/feed.h"

/* The film must outlive the feed, and not move. */
rfx_feed rfx_feed_of(const rfx_film *film);

#endif
