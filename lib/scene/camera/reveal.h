/* The default approach. The camera moves only a little, and the depths of the wobble and the
 * dissolve sweep through the subject from front to back. Lengths are in units. */
#ifndef RFX_SCENE_CAMERA_REVEAL_H
#define RFX_SCENE_CAMERA_REVEAL_H

#include "scene/camera/framing.h"

/* A model's default radius, at which about a dozen of the dissolve's holes span it. */
#define RFX_MODEL_RADIUS 10.0

/* A surface looks half formed at this depth, in dissolve distances. */
#define RFX_HALF_FORMED_DEPTH 0.74

/* How far past its start the wobble reaches `amplitude`, in clip space. */
static inline double rfx_depth_for_amplitude(double amplitude)
{
    return sqrt(amplitude / RFX_WOBBLE_GROWTH);
}

/* All zero is no reveal. */
typedef struct rfx_reveal {
    bool sweeps_wobble, sweeps_dissolve;
    rfx_depth_range depths; /* the subject's in the last view, counted from the target */
    double first_amplitude; /* the wobble's first amplitude, in clip space */
} rfx_reveal;

/* The options of the same names. A wobble or dissolve of 0 is off. */
typedef struct rfx_mirage_depths {
    double start, wobble, dissolve;
} rfx_mirage_depths;

/* For a subject of that radius, in a frame of that shape. */
double rfx_reveal_first_amplitude(double radius, double aspect);

/* The mirage at `progress`, for a target at that depth. It never comes nearer than `start`. From a
 * progress of 1 on it is off. */
rfx_mirage_depths rfx_reveal_at(const rfx_reveal *reveal, double start, double target,
                                double progress);

/* The progress at which the subject looks half formed. */
double rfx_reveal_half_formed(void);

#endif
