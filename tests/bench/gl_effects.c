/* The peer that draws each effect as a fragment shader on llvmpipe, and reads the frame back.
 *
 *   gl_effects EFFECT nearest|linear PICTURE FRAMES [LAST_FRAME.png]
 *
 * Prints the seconds that the 1920x1080 frames took, after start-up and one frame of warming.
 */
#include "support/clock.h"
#include "support/gl.h"

#include <stb_image.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 1920, HEIGHT = 1080, FPS = 60 };

static const struct effect {
    const char *name;
    double speed;
    GLint edge;
    const char *color;
} EFFECTS[] = {
    {"scroll", 1, GL_REPEAT, "texture(picture, vec2(uv.x + t, uv.y))"},
    {"gradius", 0.01, GL_REPEAT,
     "texture(picture, vec2(uv.x + t * (mod(floor(uv.y * rows), 5.0) + 1.0), uv.y))"},
    {"darius", 0.5, GL_CLAMP_TO_EDGE,
     "texture(picture, vec2(uv.x + 0.1 * sin(6.2831853 * (uv.y - t)), uv.y))"},
    {"xexex", 0.5, GL_REPEAT,
     "texture(picture, vec2((uv.x - 0.33) / abs(2.0 * uv.y - 1.0) + t, uv.y + t))"
     " * step(0.05, abs(2.0 * uv.y - 1.0))"},
};

static GLuint program_for(const struct effect *effect)
{
    char fragment[512];
    snprintf(fragment, sizeof fragment,
             "uniform sampler2D picture; uniform float t, rows; in vec2 uv; out vec4 color;"
             "void main() { color = %s; }",
             effect->color);
    return gl_program("out vec2 uv; void main() {"
                      "  uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;"
                      "  gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0); }",
                      fragment);
}

static int upload(const char *path, GLint filter, GLint edge)
{
    int width, height;
    stbi_uc *pixels = stbi_load(path, &width, &height, NULL, 4);
    if (!pixels)
        return 0;
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, edge);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, edge);
    stbi_image_free(pixels);
    return height;
}

int main(int argc, char **argv)
{
    static unsigned char frame[WIDTH * HEIGHT * 4];
    const struct effect *effect = NULL;
    for (size_t i = 0; argc >= 5 && i < sizeof EFFECTS / sizeof *EFFECTS; i++)
        if (strcmp(argv[1], EFFECTS[i].name) == 0)
            effect = &EFFECTS[i];
    if (!effect)
        return EXIT_FAILURE;

    gl_start(WIDTH, HEIGHT);
    const GLuint program = program_for(effect);
    const int rows =
        upload(argv[3], strcmp(argv[2], "linear") == 0 ? GL_LINEAR : GL_NEAREST, effect->edge);
    if (!rows)
        return EXIT_FAILURE;
    glUniform1f(glGetUniformLocation(program, "rows"), (float)rows);

    double started = 0;
    for (long n = -1; n < strtol(argv[4], NULL, 10); n++) {
        if (n == 0)
            started = seconds_now();
        const double laps = (double)n * effect->speed / FPS;
        glUniform1f(glGetUniformLocation(program, "t"), (float)(laps - (double)(long)laps));
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, frame);
    }
    printf("%.4f\n", seconds_now() - started);
    return argc > 5 && !stbi_write_png(argv[5], WIDTH, HEIGHT, 4, frame, 0);
}
