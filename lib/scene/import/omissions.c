#include "scene/import/omissions.h"

static const char *const NAMES[RFX_OMISSION_KINDS] = {
    [RFX_OMITS_CLEARCOAT] = "clearcoat",
    [RFX_OMITS_SHEEN] = "sheen",
    [RFX_OMITS_VOLUME] = "volume",
    [RFX_OMITS_IOR] = "index of refraction",
    [RFX_OMITS_DISPERSION] = "dispersion",
    [RFX_OMITS_DIFFUSE_TRANSMISSION] = "diffuse transmission",
    [RFX_OMITS_IRIDESCENCE] = "iridescence",
    [RFX_OMITS_ANISOTROPY] = "anisotropy",
    [RFX_OMITS_SPECULAR_COLOR] = "specular colour",
    [RFX_OMITS_SPECULAR_MAPS] = "specular maps",
    [RFX_OMITS_REFLECTION_MAPS] = "reflection maps",
    [RFX_OMITS_HEIGHT_MAPS] = "height maps",
    [RFX_OMITS_TEXTURE_LAYERS] = "upper texture layers",
    [RFX_OMITS_KTX] = "KTX textures",
    [RFX_OMITS_THIRD_UV_SET] = "maps on a third uv set",
    [RFX_OMITS_PACKED_MAPPING] = "separate placing of opacity, metal or specular maps",
    [RFX_OMITS_FACE_COLORS] = "face colours",
    [RFX_OMITS_FIFTH_BONE] = "bones past the fourth on a vertex (they need assimp 5.3)",
    [RFX_OMITS_POINTS_AND_LINES] = "points and lines",
    [RFX_OMITS_LIGHTS] = "lights",
};

void rfx_omissions_note(const rfx_omissions *omissions, const char *path,
                        const rfx_monitor *monitor)
{
    rfx_error list = {""};
    for (rfx_omission kind = 0; kind < RFX_OMISSION_KINDS; kind++)
        if (omissions->has[kind])
            rfx_error_append(&list, "%s%s", list.message[0] ? ", " : "", NAMES[kind]);
    if (list.message[0])
        rfx_monitor_note(monitor, "%s: left out: %s", path, list.message);
}
