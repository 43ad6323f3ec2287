/* A canvas culls on its own thread, hands the frame to the GPU's, and waits for the pixels, which
 * the GPU writes straight into memory that the CPU reads. */
#include "scene/gpu/resources.h"

#include <stdlib.h>

#define MAPPED (GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT)

enum { NANOSECONDS_PER_WAIT = 1000 * 1000 * 1000 };

typedef struct pass {
    const rfx_exposure *exposure; /* NULL if there is no such pass */
    int width, height;
    rfx_queue queue;
    rfx_uploaded sent;
} pass;

struct rfx_canvas {
    rfx_gpu *gpu;
    rfx_canvas_plan plan;
    rfx_gpu_set *set;
    rfx_store fresh;
    rfx_uploader uploader;
    GLuint pixel_buffer;
    rfx_pixel *pixels;
    pass suns, cameras;
    GLsync drawn;
};

static bool open_canvas(void *context, rfx_error *error)
{
    rfx_canvas *canvas = context;
    const rfx_gl *gl = &canvas->gpu->gl;
    const size_t size = ((size_t)canvas->plan.width * (size_t)canvas->plan.height + RFX_ROW_SLACK) *
                        sizeof(rfx_pixel);
    if (!(canvas->set = rfx_take_set(canvas->gpu, canvas->plan, error)) ||
        !(canvas->pixel_buffer =
              rfx_gl_buffer(gl, size, NULL, MAPPED | GL_CLIENT_STORAGE_BIT, error)))
        return false;
    canvas->uploader =
        (rfx_uploader){.gl = gl, .kept = &canvas->set->kept, .fresh = &canvas->fresh};
    canvas->pixels = gl->glMapNamedBufferRange(canvas->pixel_buffer, 0, (GLsizeiptr)size, MAPPED);
    return rfx_gl_check(gl, error);
}

rfx_canvas *rfx_canvas_create(rfx_gpu *gpu, rfx_canvas_plan plan, rfx_error *error)
{
    rfx_canvas *canvas = rfx_alloc(1, sizeof *canvas, error);
    if (!canvas)
        return NULL;
    const int side = RFX_MAX(plan.antialias, 1);
    *canvas =
        (rfx_canvas){gpu, plan, .suns = {.width = plan.shadow_side, .height = plan.shadow_side},
                     .cameras = {.width = plan.width * side, .height = plan.height * side}};
    if (rfx_on_gpu(gpu, RFX_PROMPT, open_canvas, canvas, error))
        return canvas;
    rfx_canvas_free(canvas);
    return NULL;
}

static bool close_canvas(void *context, rfx_error *error)
{
    (void)error;
    rfx_canvas *canvas = context;
    canvas->gpu->gl.glDeleteBuffers(1, &canvas->pixel_buffer);
    rfx_store_free(&canvas->gpu->gl, &canvas->fresh);
    rfx_return_set(canvas->set);
    return true;
}

void rfx_canvas_free(rfx_canvas *canvas)
{
    if (!canvas)
        return;
    rfx_on_gpu(canvas->gpu, RFX_PROMPT, close_canvas, canvas, NULL);
    rfx_queue_free(&canvas->suns.queue);
    rfx_queue_free(&canvas->cameras.queue);
    free(canvas->uploader.draws.items);
    free(canvas->uploader.instances.items);
    free(canvas->uploader.commands.items);
    free(canvas);
}

rfx_pixel *rfx_canvas_pixels(const rfx_canvas *canvas)
{
    return canvas->pixels;
}

static bool upload(rfx_canvas *canvas, pass *next, rfx_error *error)
{
    const rfx_exposure *exposure = next->exposure;
    return !exposure ||
           rfx_upload(&canvas->uploader, &next->queue,
                      &(Exposure){
                          .mirage = exposure->mirage,
                          .near = RFX_NEAR,
                          .emptiness = RFX_NEAR / RFX_FAR,
                          .untouched_depth = RFX_UNTOUCHED_DEPTH,
                          .width = (float)next->width,
                          .height = (float)next->height,
                          .unit = (float)exposure->unit,
                          .shadow_scale = 1 / (RFX_NEAR * rfx_shadow_range(canvas->set)),
                          .lit = exposure->pass == RFX_LIT_PASS,
                          .has_sky = exposure->has_sky,
                          .antialias = canvas->plan.antialias,
                          .lens = rfx_lens_of(&exposure->view, next->width, next->height),
                          .look = exposure->look,
                      },
                      &next->sent, error);
}

static bool submit(void *context, rfx_error *error)
{
    rfx_canvas *canvas = context;
    const rfx_gl *gl = &canvas->gpu->gl;
    rfx_store_empty(&canvas->fresh);
    canvas->set->shadow_maps += canvas->suns.exposure != NULL;
    gl->glBindBufferBase(GL_SHADER_STORAGE_BUFFER, GPU_PIXELS, canvas->pixel_buffer);
    if (!upload(canvas, &canvas->suns, error) || !upload(canvas, &canvas->cameras, error) ||
        (canvas->suns.exposure &&
         !rfx_cast_shadows(canvas->set, canvas->fresh.buffer, &canvas->suns.sent, error)) ||
        !rfx_draw_set(canvas->set, canvas->fresh.buffer, &canvas->cameras.sent,
                      canvas->cameras.exposure->look.bloom > 0, error) ||
        !rfx_gl_check(gl, error))
        return false;
    /* Any thread could wait for one of EGL's fences, but NVIDIA's driver drains the GPU to make it.
     */
    canvas->drawn = gl->glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl->glFlush();
    return true;
}

static bool await(void *context, rfx_error *error)
{
    const rfx_canvas *canvas = context;
    const rfx_gl *gl = &canvas->gpu->gl;
    GLenum status;
    do
        status = gl->glClientWaitSync(canvas->drawn, 0, NANOSECONDS_PER_WAIT);
    while (status == GL_TIMEOUT_EXPIRED);
    gl->glDeleteSync(canvas->drawn);
    return status != GL_WAIT_FAILED || rfx_fail(error, "the GPU did not finish a frame");
}

static bool prepare(pass *next, const rfx_exposure *exposure, rfx_error *error)
{
    next->exposure = exposure;
    return !exposure || rfx_fill_queue(&next->queue, exposure, next->width, next->height, error);
}

bool rfx_canvas_draw(rfx_canvas *canvas, const rfx_exposure *exposure, const rfx_exposure *suns,
                     const rfx_texture *changing, rfx_error *error)
{
    canvas->uploader.changing = changing;
    return prepare(&canvas->suns, suns, error) && prepare(&canvas->cameras, exposure, error) &&
           rfx_on_gpu(canvas->gpu, RFX_PROMPT, submit, canvas, error) &&
           rfx_on_gpu(canvas->gpu, RFX_PATIENT, await, canvas, error);
}
