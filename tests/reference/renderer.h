/* Draws a whole scene on the canvas: which meshes, in what order, with which program. */
#ifndef REFERENCE_RENDERER_H
#define REFERENCE_RENDERER_H

#include "reference/settings.h"

#include <assimp/scene.h>
#include <stdint.h>

typedef struct renderer renderer;

/* Both arguments must outlive the renderer. Each process makes only one. */
renderer *renderer_create(const struct aiScene *scene, const settings *set);

/* Gives sRGB with straight alpha, top row first. */
void renderer_draw(renderer *self, double seconds, uint8_t (*pixels)[4]);

void renderer_destroy(renderer *self);

#endif
