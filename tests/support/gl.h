/* A headless OpenGL context on Mesa's llvmpipe, for the programs that we compare ourselves with.
 * Any failure ends the program. */
#ifndef TESTS_GL_H
#define TESTS_GL_H

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

/* Binds an RGBA8 framebuffer with a depth buffer. Each process calls it once. */
void gl_start(int width, int height);

/* Compiles, links and selects a GLSL 3.30 program. */
GLuint gl_program(const char *vertex, const char *fragment);

#endif
