/* Draws frames into one buffer through the public header.
 *
 *   through_library EFFECT|render INPUT [NAME=VALUE]...
 *
 * Prints the seconds for a frame, and those for copying one.
 */
#include "bench/job.h"
#include "support/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DRAWING_SECONDS 0.25
#define COPYING_SECONDS 0.05

/* Negative on failure. The first frame warms the buffers, and is not counted. */
static double time_drawing(const rfx_render *render, void *pixels, rfx_error *error)
{
    const rfx_plan *shape = rfx_render_plan(render, 0);
    double started = 0;
    for (int64_t frame = 0;; frame++) {
        if (!rfx_render_draw(render, 0, frame % shape->frames, pixels, 4 * (size_t)shape->width,
                             error))
            return -1;
        if (frame == 0)
            started = seconds_now();
        else if (seconds_now() - started > DRAWING_SECONDS)
            return (seconds_now() - started) / (double)frame;
    }
}

static double time_copying(char *two_frames, size_t size)
{
    memcpy(two_frames + size, two_frames, size);
    const double started = seconds_now();
    int copies = 0;
    for (; seconds_now() - started < COPYING_SECONDS; copies++)
        memcpy(two_frames, two_frames + size, size);
    return (seconds_now() - started) / copies;
}

int main(int argc, char **argv)
{
    rfx_error error = {"out of memory"};
    rfx_render *render = plan_job(argc, argv, &error);
    const rfx_plan *shape = render ? rfx_render_plan(render, 0) : NULL;
    const size_t size = shape ? 4 * (size_t)shape->width * (size_t)shape->height : 0;
    char *pixels = size ? malloc(2 * size) : NULL;
    const double drawing = pixels ? time_drawing(render, pixels, &error) : -1;
    if (!pixels || drawing < 0)
        fprintf(stderr, "%s\n", error.message);
    else
        printf("%g %g\n", drawing, time_copying(pixels, size));
    free(pixels);
    rfx_render_destroy(&render);
    return drawing < 0;
}
