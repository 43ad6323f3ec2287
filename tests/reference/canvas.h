/* The framebuffer: blended in linear light, and read back as sRGB with straight alpha. */
#ifndef REFERENCE_CANVAS_H
#define REFERENCE_CANVAS_H

#include <stdbool.h>
#include <stdint.h>

/* Starts OpenGL too. */
void canvas_start(int width, int height);

void canvas_clear(void);

/* Unless something was `blended`, no pixel is partly clear, and the search for them is skipped. */
void canvas_read(int width, int height, bool blended, uint8_t (*pixels)[4]);

#endif
