/* The fonts of one title, loaded through the asset cache and reported as the job's inputs. */
#ifndef RFX_SOURCE_TEXT_FONTS_H
#define RFX_SOURCE_TEXT_FONTS_H

#include "graph/spec.h"
#include "text/installed_fonts.h"
#include "text/shaper.h"

typedef struct rfx_text_fonts {
    rfx_font_chain chain;
    const rfx_inherited *in;
    const char *language;
    rfx_font_location fallback; /* the last that was offered to the chain */
    uint64_t key;               /* of all the fonts in the chain */
    uint64_t files;             /* their files, as the graph hashes them */
} rfx_text_fonts;

/* `listed` is a text spec's `other_settings`. The fonts last while its shot is being planned. Free
 * it after a failure too. */
bool rfx_text_fonts_init(rfx_text_fonts *fonts, const rfx_settings *listed, const char *language,
                         const rfx_inherited *in, rfx_error *error);
void rfx_text_fonts_free(rfx_text_fonts *fonts);

#endif
