#include "scene/gpu/gl.h"

#include <dlfcn.h>
#include <string.h>

enum { MAX_DEVICES = 32 };

/* The library is never unloaded, because drivers leave threads running. */
static bool load(rfx_gl *gl, rfx_error *error)
{
    void *library = dlopen("libEGL.so.1", RTLD_NOW);
    void *symbol = library ? dlsym(library, "eglGetProcAddress") : NULL;
    if (!symbol)
        return rfx_fail(error, "cannot load EGL: %s", dlerror());
    PFNEGLGETPROCADDRESSPROC find;
    memcpy(&find, &symbol, sizeof find);
    bool complete = true;
#define LOAD(type, name) complete &= (gl->name = (type)find(#name)) != NULL;
    RFX_GL_FUNCTIONS(LOAD)
    return complete || rfx_fail(error, "EGL has no driver for OpenGL 4.5");
}

/* The display is never terminated, since the host program may be using it too. */
static bool try_device(rfx_gl *gl, EGLDeviceEXT device)
{
    static const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5,
                                     EGL_NONE};
    gl->display = gl->eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    return gl->eglInitialize(gl->display, NULL, NULL) && gl->eglBindAPI(EGL_OPENGL_API) &&
           (gl->context =
                gl->eglCreateContext(gl->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version));
}

static bool is_software(const rfx_gl *gl, EGLDeviceEXT device)
{
    const char *extensions = gl->eglQueryDeviceStringEXT(device, EGL_EXTENSIONS);
    return extensions && strstr(extensions, "EGL_MESA_device_software");
}

bool rfx_gl_open(rfx_gl *gl, rfx_error *error)
{
    *gl = (rfx_gl){0};
    if (!load(gl, error))
        return false;
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    gl->eglQueryDevicesEXT(MAX_DEVICES, devices, &count);
    for (int i = 0; !gl->context && i < 2 * count; i++)
        if (is_software(gl, devices[i % count]) == (i >= count))
            try_device(gl, devices[i % count]);
    if (!gl->context ||
        !gl->eglMakeCurrent(gl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, gl->context))
        return rfx_fail(error, "none of EGL's %d devices has OpenGL 4.5", count);
    gl->glGetIntegerv(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &gl->max_buffer_size);
    gl->glGetIntegerv(GL_MAX_TEXTURE_SIZE, &gl->max_texture_size);
    return true;
}

void rfx_gl_close(const rfx_gl *gl)
{
    if (!gl->context)
        return;
    gl->eglMakeCurrent(gl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    gl->eglDestroyContext(gl->display, gl->context);
    gl->eglReleaseThread();
}

bool rfx_gl_check(const rfx_gl *gl, rfx_error *error)
{
    const GLenum status = gl->glGetError();
    if (status == GL_OUT_OF_MEMORY)
        return rfx_fail(error, "the GPU is out of memory");
    return status == GL_NO_ERROR || rfx_fail(error, "OpenGL failed with error 0x%x", status);
}

GLuint rfx_gl_create_buffer(const rfx_gl *gl, size_t size, const void *bytes, GLbitfield use,
                            rfx_error *error)
{
    if (size > (size_t)gl->max_buffer_size) {
        rfx_error_set(error, "this needs a buffer of %zu MiB, and the GPU's limit is %d",
                      size >> 20, gl->max_buffer_size >> 20);
        return 0;
    }
    GLuint buffer = 0;
    gl->glCreateBuffers(1, &buffer);
    gl->glNamedBufferStorage(buffer, (GLsizeiptr)size, bytes, use);
    if (rfx_gl_check(gl, error))
        return buffer;
    gl->glDeleteBuffers(1, &buffer);
    return 0;
}
