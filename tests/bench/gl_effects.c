/* The peer that draws each effect as a fragment shader on llvmpipe, and reads the frame back.
 *
 *   gl_effects EFFECT nearest|linear|area PICTURE FRAMES [LAST_FRAME.png]
 *
 * `area` is mipmaps with anisotropic filtering.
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
    const char *prelude;
} EFFECTS[] = {
    {"scroll", 1, GL_REPEAT, "texture(picture, vec2(uv.x + t, uv.y))", ""},
    {"gradius", 0.01, GL_REPEAT,
     "texture(picture, vec2(uv.x + t * (mod(floor(uv.y * rows), 5.0) + 1.0), uv.y))", ""},
    {"darius", 0.5, GL_CLAMP_TO_EDGE,
     "texture(picture, vec2(uv.x + 0.1 * sin(6.2831853 * (uv.y - t)), uv.y))", ""},
    {"xexex", 0.5, GL_REPEAT,
     "texture(picture, vec2((uv.x - 0.33) / abs(2.0 * uv.y - 1.0) + t, uv.y + t))"
     " * step(0.05, abs(2.0 * uv.y - 1.0))",
     ""},
    {"earthbound", 0.5, GL_MIRRORED_REPEAT,
     "texture(picture, vec2(uv.x + side * 0.05 * wave(2.0 * uv.y + t), uv.y))",
     "float side = 1.0 - 2.0 * mod(floor(uv.y * rows), 2.0);"},
    {"cycle", 0.5, GL_CLAMP_TO_EDGE,
     "texture(picture, vec2(entry < 0.5 ? entry : 0.5 + abs(fract(entry + t) - 0.5), 0.5))",
     "float entry = texture(picture, uv).g;"},
    {"bands", 0.0625, GL_REPEAT, "texture(picture, vec2(uv.x + t * laps, uv.y))",
     "float laps = 1.0 + dot(step(vec4(0.6, 0.7, 0.8, 0.9), uv.yyyy), vec4(1.0));"},
    {"floor", 0.25, GL_MIRRORED_REPEAT,
     "texture(picture, vec2(uv.x + 0.15 * wave(t) * (max(uv.y, 0.62) - 0.45) / 0.55, uv.y))", ""},
    {"water", 0.5, GL_MIRRORED_REPEAT,
     "mix(texture(picture, near < 0.0 ? uv : mirrored), vec4(0.125, 0.25, 0.5, 1.0), 0.3 * "
     "step(0.0, near))",
     "float near = (uv.y - 0.66) / 0.34, phase = 4.97 * log(1.0 + 4.0 * abs(near)) - t;"
     "vec2 mirrored = vec2(uv.x + 0.012 * (0.25 + near) * wave(phase), 0.66 - 0.51 * near + 0.0096 "
     "* near * wave(phase + 0.25));"},
    {"haze", 0.5, GL_MIRRORED_REPEAT,
     "texture(picture, vec2(uv.x + 0.004 * exp(-away * away) * sway, uv.y))",
     "float away = (uv.y - 0.55) * 4.0, sway = wave(18.0 * uv.y + 2.0 * t) + wave(31.0 * uv.y + "
     "3.0 * t) / 2.0;"},
    {"mode7", 0.125, GL_REPEAT,
     "below < 0.0 ? sky(uv.y / 0.3) : mix(texture(picture, 0.5 + at), sky(1.0), fog * fog)",
     "float below = uv.y - 0.3, across = 0.08 / below, fog = max(1.0 - below / 0.15, 0.0);"
     "vec2 right = vec2(wave(t + 0.25), wave(t)),"
     " at = right * (across * (uv.x - 0.5) - 0.3) + vec2(right.y, -right.x) * across * 0.714;"},
    {"road", 0.25, GL_REPEAT,
     "near < 0.0 ? sky(uv.y / 0.45) : mix(texture(picture, vec2(clamp(u, 0.01, 0.99), -1.5 / near "
     "- 16.0 * t)), sky(1.0), fog * fog)",
     "float near = (uv.y - 0.45) / 0.55, far = 1.0 - near, fog = max(1.0 - near * 6.875, 0.0),"
     " u = 0.5 + (uv.x - 0.5 - 0.35 * wave(t) * far * far * far) / (2.0 * near);"},
    {"twister", 0.25, GL_REPEAT,
     "texture(picture, vec2((face + along) / 4.0, uv.y)) * step(0.0, along) * step(along, 1.0) * "
     "vec4(vec3(0.2 + 2.263 * (ends.y - ends.x)), 1.0)",
     "float turns = t + 0.5 * uv.y * wave(t) + 0.08 * wave(uv.y + t), face = floor(-4.0 * turns - "
     "1.5) + 1.0;"
     "vec3 x = 0.5 + 0.25 * sin(6.2831853 * (turns + (face + vec3(0.0, 1.0, 2.0)) / 4.0));"
     "face += step(x.y, uv.x); vec2 ends = uv.x < x.y ? x.xy : x.yz;"
     "float along = (uv.x - ends.x) / (ends.y - ends.x);"},
    /* A light CRT of 240 lines: a Gaussian beam over 3x3 texels, a curve and a grille. */
    {"crt", 1, GL_REPEAT, "vec4(pow(light * mask * inside, vec3(1.0 / 2.2)), 1.0)",
     "vec2 size = vec2(427.0, 240.0), p = uv * 2.0 - 1.0;"
     "p *= 1.0 + p.yx * p.yx * vec2(0.027, 0.048);"
     "vec2 at = (p * 0.5 + 0.5) * size; vec3 light = vec3(0.0);"
     "for (int y = -1; y <= 1; y++) for (int x = -1; x <= 1; x++) {"
     " vec2 texel = floor(at) + vec2(x, y) + 0.5, d = texel - at;"
     " light += pow(texture(picture, texel / size + vec2(t, 0.0)).rgb, vec3(2.2))"
     " * exp2(-3.0 * d.x * d.x - 8.0 * d.y * d.y); }"
     "vec3 mask = 0.8 + vec3(equal(ivec3(int(gl_FragCoord.x) % 3), ivec3(0, 1, 2)));"
     "float inside = step(max(abs(p.x), abs(p.y)), 1.0);"},
};

static GLuint program_for(const struct effect *effect)
{
    char fragment[2048];
    snprintf(fragment, sizeof fragment,
             "uniform sampler2D picture; uniform float t, rows; in vec2 uv; out vec4 color;"
             "float wave(float turns) { return sin(6.2831853 * turns); }"
             "vec4 sky(float down) { return mix(vec4(0.1, 0.3, 0.7, 1.0), vec4(0.8, 0.9, 1.0, "
             "1.0), down); }"
             "void main() { %s color = %s; }",
             effect->prelude, effect->color);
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
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER,
                    filter == GL_NEAREST ? filter : GL_LINEAR);
    if (filter == GL_LINEAR_MIPMAP_LINEAR) {
        glGenerateMipmap(GL_TEXTURE_2D);
        glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY, 16);
    }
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
    const int rows = upload(argv[3],
                            strcmp(argv[2], "area") == 0     ? GL_LINEAR_MIPMAP_LINEAR
                            : strcmp(argv[2], "linear") == 0 ? GL_LINEAR
                                                             : GL_NEAREST,
                            effect->edge);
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
