#include "reference/canvas.h"

#include "gltf/require.h"
#include "support/gl.h"

#include <math.h>

/* The straight sRGB level, by alpha and premultiplied level. */
static uint8_t straightened[256][256];

static double to_linear(double srgb)
{
    return srgb <= 0.04045 ? srgb / 12.92 : pow((srgb + 0.055) / 1.055, 2.4);
}

static double to_srgb(double linear)
{
    return linear <= 0.0031308 ? linear * 12.92 : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

void canvas_start(int width, int height)
{
    gl_start(width, height);
    GLuint colors;
    glGenRenderbuffers(1, &colors);
    glBindRenderbuffer(GL_RENDERBUFFER, colors);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_SRGB8_ALPHA8, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, colors);
    glEnable(GL_FRAMEBUFFER_SRGB);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);

    /* A reciprocal depth kept as it comes has a float's full precision at every distance. */
    glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    glClearDepth(0);
    glDepthFunc(GL_GREATER);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CLIP_DISTANCE0);
    glEnable(GL_CLIP_DISTANCE1);

    for (int alpha = 1; alpha < 256; alpha++)
        for (int level = 0; level < 256; level++)
            straightened[alpha][level] =
                (uint8_t)lround(255 * to_srgb(fmin(to_linear(level / 255.0) * 255 / alpha, 1)));
}

void canvas_clear(void)
{
    glDepthMask(GL_TRUE);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void canvas_read(int width, int height, bool blended, uint8_t (*pixels)[4])
{
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    const GLenum error = glGetError();
    REQUIRE(error == GL_NO_ERROR, "OpenGL error %#x", error);
    for (int i = 0; blended && i < width * height; i++)
        for (int channel = 0; pixels[i][3] < 255 && channel < 3; channel++)
            pixels[i][channel] = straightened[pixels[i][3]][pixels[i][channel]];
}
