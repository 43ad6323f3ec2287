#include "param/ease.h"

#include "base/common.h"
#include "param/param.h"

#include <math.h>
#include <sleef.h>

const rfx_param rfx_ease_param = {.name = "ease",
                                  .type = RFX_TYPE_CHOICE,
                                  .choices = RFX_CHOICES("linear", "smooth", "in", "out", "in-out",
                                                         "hold", "back", "bounce", "elastic"),
                                  .help = "How the value moves from each key to the next"};

/* It makes `back` overshoot by a tenth. */
#define BACK_PULL 1.70158

/* `elastic` halves ten times, and ends as it passes through its resting place. */
#define SPRING_DAMPING (10 * M_LN2)
#define SPRING_FREQUENCY (3.25 * 2 * M_PI)

/* `bounce` is a ball that falls for one unit of time, and keeps half its speed at each landing. */
#define BOUNCE_TIME 2.75
static const struct {
    double top, half_length;
} ARCS[] = {{0, 1}, {1.5, 0.5}, {2.25, 0.25}, {2.625, 0.125}};

static double bounce_at(double t)
{
    double height = 0;
    RFX_EACH (arc, ARCS, RFX_COUNT(ARCS)) {
        const double x = t * BOUNCE_TIME - arc->top;
        height = fmax(height, arc->half_length * arc->half_length - x * x);
    }
    return 1 - height;
}

static double bounce_integral(double t)
{
    double area = 0;
    RFX_EACH (arc, ARCS, RFX_COUNT(ARCS)) {
        const double half = arc->half_length, from = fmax(-half, -arc->top),
                     to = RFX_CLAMP(t * BOUNCE_TIME - arc->top, from, half);
        area += half * half * (to - from) - (to * to * to - from * from * from) / 3;
    }
    return t - area / BOUNCE_TIME;
}

static double damped(double t, double wave)
{
    return Sleef_cinz_expd1_u10purec(-SPRING_DAMPING * t) * wave;
}

static double elastic_integral(double t)
{
    const double a = SPRING_DAMPING, w = SPRING_FREQUENCY,
                 wave = w * Sleef_cinz_sind1_u10purec(w * t) - a * Sleef_cinz_cosd1_u10purec(w * t);
    return t - (damped(t, wave) + a) / (a * a + w * w);
}

double rfx_ease_at(rfx_ease ease, double t)
{
    switch (ease) {
    case RFX_EASE_LINEAR:
        return t;
    case RFX_EASE_HOLD:
        return 0;
    case RFX_EASE_IN:
        return t * t;
    case RFX_EASE_OUT:
        return t * (2 - t);
    case RFX_EASE_BACK:
        return 1 + (t - 1) * (t - 1) * ((BACK_PULL + 1) * (t - 1) + BACK_PULL);
    case RFX_EASE_BOUNCE:
        return bounce_at(t);
    case RFX_EASE_ELASTIC:
        return 1 - damped(t, Sleef_cinz_cosd1_u10purec(SPRING_FREQUENCY * t));
    default:
        return t * t * (3 - 2 * t);
    }
}

double rfx_ease_peak(rfx_ease ease)
{
    return ease == RFX_EASE_BACK ? 1.101 : ease == RFX_EASE_ELASTIC ? 1.37 : 1;
}

double rfx_ease_integral(rfx_ease ease, double t)
{
    return ease == RFX_EASE_BOUNCE ? bounce_integral(t) : elastic_integral(t);
}
