/* The mirage belongs to the scene that a layer shows. As an effect, it only sets that scene's pace.
 */
#include "effect/effect.h"

static const rfx_param PARAMS[] = {
    {.name = "speed",
     .type = RFX_TYPE_EXACT,
     .placeholder = "N",
     .min = -100,
     .max = 100,
     .initial = "1",
     .help = "How fast the shreds waver and drift; at 1 they repeat every 12.6 s"},
    {0},
};

const rfx_effect rfx_mirage_effect = {
    .info = {.name = "mirage",
             .summary = "Form a 3D model or a picture out of glowing shreds",
             .description =
                 "Far things waver and lie in glowing shreds, and take shape as the camera nears. "
                 "The input is a glTF, GLB, OBJ, FBX, PLY or STL model of any scale, a YAML scene, "
                 "or a picture, which comes out of the distance and ends exactly as itself.",
             .edge = "clamp",
             .params = PARAMS,
             .is_mirage = true},
    .values_size = sizeof(rfx_rational),
    .row = rfx_unmoved_row,
};
