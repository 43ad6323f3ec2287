#include "support/gl.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require(int holds, const char *problem)
{
    if (!holds) {
        fprintf(stderr, "OpenGL: %s\n", problem);
        exit(EXIT_FAILURE);
    }
}

static void attach(GLenum format, GLenum attachment, int width, int height)
{
    GLuint buffer;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorage(GL_RENDERBUFFER, format, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
}

void gl_start(int width, int height)
{
    static const EGLint core_profile[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION,
                                          3, EGL_NONE};
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    EGLDisplay display =
        eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    require(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API), "no EGL display");
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, core_profile);
    require(context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context),
            "no 3.3 context");
    require(strstr((const char *)glGetString(GL_RENDERER), "llvmpipe") != NULL, "not llvmpipe");

    GLuint framebuffer, vertex_array;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    attach(GL_RGBA8, GL_COLOR_ATTACHMENT0, width, height);
    attach(GL_DEPTH_COMPONENT32F, GL_DEPTH_ATTACHMENT, width, height);
    require(glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE, "no framebuffer");
    glViewport(0, 0, width, height);
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
}

static void add_shader(GLuint program, GLenum stage, const char *source)
{
    const char *parts[] = {"#version 330 core\n", source};
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 2, parts, NULL);
    glCompileShader(shader);
    GLint compiled;
    char log[2048] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    require(compiled, log);
    glAttachShader(program, shader);
}

GLuint gl_program(const char *vertex, const char *fragment)
{
    const GLuint program = glCreateProgram();
    add_shader(program, GL_VERTEX_SHADER, vertex);
    add_shader(program, GL_FRAGMENT_SHADER, fragment);
    glLinkProgram(program);
    GLint linked;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    require(linked, "the shaders do not link");
    glUseProgram(program);
    return program;
}
