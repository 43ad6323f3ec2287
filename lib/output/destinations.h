/* The table of places that --for delivers to. */
#ifndef RFX_OUTPUT_DESTINATIONS_H
#define RFX_OUTPUT_DESTINATIONS_H

#include "output/common/format.h"

/* The choices of --for. The first is for no destination. */
extern const char *const rfx_destination_names[];

/* The row with that name which takes the format; or, if that is NULL, its first. */
const rfx_destination *rfx_destination_find(const char *name, const rfx_format *format);

bool rfx_destination_takes_rate(const rfx_destination *destination, rfx_rational fps);

#endif
