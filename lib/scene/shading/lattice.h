/* The noise's values at whole coordinates. A shader's own sine would differ from GPU to GPU. */
#ifndef RFX_SCENE_SHADING_LATTICE_H
#define RFX_SCENE_SHADING_LATTICE_H

#include <stdint.h>

enum { RFX_LATTICE_SIZE = 64 };

/* The four corners of a cell at one z, as 16-bit fractions. Two in a row are a whole cell. */
typedef struct rfx_lattice_face {
    uint16_t corners[4];
} rfx_lattice_face;

/* By x, y and z, each modulo the size. */
extern rfx_lattice_face rfx_lattice[RFX_LATTICE_SIZE][RFX_LATTICE_SIZE][RFX_LATTICE_SIZE + 1];

/* Fills it, the first time. From any thread. */
void rfx_lattice_init(void);

#endif
