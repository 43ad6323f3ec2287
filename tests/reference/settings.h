/* The KEY=VALUE arguments of gl_mirage. */
#ifndef REFERENCE_SETTINGS_H
#define REFERENCE_SETTINGS_H

#include <stdbool.h>

enum { REST_POSE = -1 };

typedef struct settings {
    int width, height;
    double eye[3], target[3];              /* in the model's own units */
    double fov;                            /* vertical, in degrees */
    double unit;                           /* the model's units in one of the mirage's */
    double wobble, dissolve, mirage_start; /* in the mirage's units */
    double start, fps;
    int frames;
    int animation;   /* the index of a clip, or REST_POSE */
    bool sine_noise; /* hash in the shader, where the default looks values up in a table */
    const char *out; /* or NULL */
} settings;

settings settings_parse(int count, char **arguments);

#endif
