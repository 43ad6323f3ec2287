#include "scene/import/specular.h"

#include "base/common.h"

static float brightness(rfx_vec4 color)
{
    return 0.2126f * color[0] + 0.7152f * color[1] + 0.0722f * color[2];
}

/* With d the dielectric's specular, a base colour b and a metal m give
 *     diffuse  = b (1 - d) (1 - m)
 *     specular = d (1 - m) + b m
 * Removing b leaves a quadratic in m. The two equations then add up to give b. */
float rfx_specular_to_metal(rfx_vec4 specular, rfx_vec4 *color)
{
    const float d = RFX_DIELECTRIC_SPECULAR, shine = brightness(specular);
    if (!(shine > d))
        return 0;
    /* glTF dims the diffuse colour by what the highlight takes. */
    const float strongest = RFX_MAX(RFX_MAX(specular[0], specular[1]), specular[2]);
    const rfx_vec4 undimmed = *color * (RFX_MAX(1 - strongest, 0) / (1 - d));
    const float linear = brightness(undimmed) + shine - 2 * d;
    const float root = (sqrtf(linear * linear + 4 * d * (shine - d)) - linear) / (2 * d);
    const float metal = root > 0 ? RFX_MIN(root, 1) : 0;
    const rfx_vec4 base = undimmed + specular - d * (1 - metal);
    for (int c = 0; c < 3; c++)
        (*color)[c] = base[c] > 0 ? RFX_MIN(base[c], 1) : 0;
    return metal;
}
