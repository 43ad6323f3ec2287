/* What a model uses and we do not draw. */
#ifndef RFX_SCENE_IMPORT_OMISSIONS_H
#define RFX_SCENE_IMPORT_OMISSIONS_H

#include "base/monitor.h"

typedef enum rfx_omission {
    RFX_OMITS_CLEARCOAT,
    RFX_OMITS_SHEEN,
    RFX_OMITS_VOLUME,
    RFX_OMITS_IOR,
    RFX_OMITS_DISPERSION,
    RFX_OMITS_DIFFUSE_TRANSMISSION,
    RFX_OMITS_IRIDESCENCE,
    RFX_OMITS_ANISOTROPY,
    RFX_OMITS_SPECULAR_COLOR,
    RFX_OMITS_SPECULAR_MAPS,
    RFX_OMITS_REFLECTION_MAPS,
    RFX_OMITS_HEIGHT_MAPS,
    RFX_OMITS_TEXTURE_LAYERS,
    RFX_OMITS_KTX,
    RFX_OMITS_THIRD_UV_SET,
    RFX_OMITS_PACKED_MAPPING,
    RFX_OMITS_FACE_COLORS,
    RFX_OMITS_FIFTH_BONE,
    RFX_OMITS_POINTS_AND_LINES,
    RFX_OMITS_LIGHTS,
    RFX_OMISSION_KINDS
} rfx_omission;

/* All false is none. */
typedef struct rfx_omissions {
    bool has[RFX_OMISSION_KINDS];
} rfx_omissions;

/* Names them all in one note, if there are any. */
void rfx_omissions_note(const rfx_omissions *omissions, const char *path,
                        const rfx_monitor *monitor);

#endif
