/* The value noise's lattice. It is a table because a shader's sine differs from GPU to GPU. */
#ifndef RFX_SCENE_SHADING_LATTICE_H
#define RFX_SCENE_SHADING_LATTICE_H

#include <stdint.h>

enum { RFX_LATTICE_SIZE = 64 };

/* A cell's four corners at one z, as 16-bit fractions. Two consecutive faces make a cell. */
typedef struct rfx_lattice_face {
    uint16_t corners[4];
} rfx_lattice_face;

/* By x, y and z, each modulo the size. */
extern rfx_lattice_face rfx_lattice[RFX_LATTICE_SIZE][RFX_LATTICE_SIZE][RFX_LATTICE_SIZE + 1];

/* Fills the table on the first call. Thread-safe. */
void rfx_lattice_init(void);

#endif
