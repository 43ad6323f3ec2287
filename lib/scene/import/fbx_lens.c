#include "scene/import/fbx_lens.h"

#include "base/maths.h"
#include "scene/import/fbx_objects.h"

#define MILLIMETRES_PER_INCH 25.4

/* The FBX SDK's defaults. */
#define DEFAULT_FOCAL_LENGTH 34.89327
#define DEFAULT_FILM_WIDTH 0.816
#define DEFAULT_FILM_HEIGHT 0.612

/* An OrthoZoom of 1 shows this length, except from Blender, where it shows 1. */
enum { ORTHO_ZOOM_UNIT = 30 };

enum { BOTH_ANGLES, HORIZONTAL_ANGLE, VERTICAL_ANGLE, FOCAL_LENGTH };    /* ApertureMode */
enum { FIT_NONE, FIT_VERTICAL, FIT_HORIZONTAL, FIT_FILL, FIT_OVERSCAN }; /* GateFit */

static double length_or(rfx_fbx_object camera, const char *name, double fallback)
{
    const double length = rfx_fbx_number(camera, name, 0);
    return length > 0 ? length : fallback;
}

/* A view's size at a distance of 1. */
static double span_of(double degrees)
{
    return 2 * rfx_sin(degrees / 720) / rfx_cos(degrees / 720);
}

/* The film, and how the frame is fitted to it. */
typedef struct film_gate {
    double width, height; /* in inches */
    double aspect;        /* the frame's */
    bool fits_width;
} film_gate;

static film_gate gate_of(rfx_fbx_object camera)
{
    film_gate gate = {.width = length_or(camera, "FilmWidth", DEFAULT_FILM_WIDTH),
                      .height = length_or(camera, "FilmHeight", DEFAULT_FILM_HEIGHT)};
    const double film_aspect = gate.width / gate.height;
    const double across = rfx_fbx_number(camera, "AspectWidth", 0),
                 down = rfx_fbx_number(camera, "AspectHeight", 0);
    gate.aspect = across > 0 && down > 0 ? across / down : film_aspect;
    const double fit = rfx_fbx_number(camera, "GateFit", FIT_NONE);
    gate.fits_width = fit == FIT_HORIZONTAL || (fit == FIT_FILL && gate.aspect > film_aspect) ||
                      (fit == FIT_OVERSCAN && gate.aspect < film_aspect);
    return gate;
}

static double vertical_span(rfx_fbx_object camera, film_gate gate)
{
    const double mode = rfx_fbx_number(camera, "ApertureMode", HORIZONTAL_ANGLE);
    /* A camera that states its focal length and no angle does not mean its template's angle. */
    const rfx_fbx_object angles = {
        camera.own, rfx_fbx_number((rfx_fbx_object){.own = camera.own}, "FocalLength", 0) > 0
                        ? NULL
                        : camera.template};
    const double angle =
        rfx_fbx_number(angles, mode == BOTH_ANGLES ? "FieldOfViewY" : "FieldOfView", 0);
    if (mode != FOCAL_LENGTH && angle > 0 && angle < 180)
        return span_of(angle) / (mode == HORIZONTAL_ANGLE ? gate.aspect : 1);
    return (gate.fits_width ? gate.width / gate.aspect : gate.height) * MILLIMETRES_PER_INCH /
           length_or(camera, "FocalLength", DEFAULT_FOCAL_LENGTH);
}

void rfx_fbx_read_lens(const rfx_fbx_record *root, bool from_blender, rfx_model_camera *camera)
{
    const rfx_fbx_object records = rfx_fbx_find_camera(root, camera->name);
    const film_gate gate = gate_of(records);
    if (rfx_fbx_number(records, "CameraProjectionType", 0) != 1) {
        camera->fov = Sleef_cinz_atand1_u10purec(vertical_span(records, gate) / 2) * 360 / M_PI;
        return;
    }
    const double zoom = length_or(records, "OrthoZoom", 1);
    camera->ortho_height = from_blender
                               ? zoom / fmax(gate.aspect, 1)
                               : zoom * ORTHO_ZOOM_UNIT / (gate.fits_width ? gate.aspect : 1);
}
