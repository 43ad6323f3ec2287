#include "reference/settings.h"

#include "gltf/require.h"

#include <math.h>
#include <string.h>

enum { MAX_SIDE = 16384 };

static const char *value_of(const char *argument, const char *key)
{
    const size_t length = strlen(key);
    return strncmp(argument, key, length) == 0 && argument[length] == '=' ? argument + length + 1
                                                                          : NULL;
}

/* False if the argument is for another key. Commas or an "x" separate the numbers. */
static bool read_numbers(const char *argument, const char *key, double *numbers, int count)
{
    const char *text = value_of(argument, key);
    for (int i = 0; text && i < count; i++) {
        char *end;
        numbers[i] = strtod(text, &end);
        const bool ends_well = i == count - 1 ? *end == '\0' : *end == ',' || *end == 'x';
        REQUIRE(end != text && ends_well && isfinite(numbers[i]), "%s: expected %d number(s)",
                argument, count);
        text = end + 1;
    }
    return text != NULL;
}

static int whole(const char *key, double number, int low, int high)
{
    REQUIRE(number >= low && number <= high && number == floor(number),
            "%s: expected a whole number from %d to %d", key, low, high);
    return (int)number;
}

settings settings_parse(int count, char **arguments)
{
    settings set = {.eye = {0, 6, 0}, .target = {0, 0, -20}, .fov = 60, .unit = 1, .fps = 60};
    double size[2] = {1920, 1080}, frames = 1, animation = REST_POSE;
    const struct {
        const char *key;
        double *numbers;
        int count;
    } numeric[] = {
        {"size", size, 2},
        {"eye", set.eye, 3},
        {"target", set.target, 3},
        {"fov", &set.fov, 1},
        {"unit", &set.unit, 1},
        {"wobble", &set.wobble, 1},
        {"dissolve", &set.dissolve, 1},
        {"mirage-start", &set.mirage_start, 1},
        {"start", &set.start, 1},
        {"fps", &set.fps, 1},
        {"frames", &frames, 1},
        {"animation", &animation, 1},
    };
    for (int i = 0; i < count; i++) {
        const char *argument = arguments[i];
        bool known = false;
        for (size_t k = 0; k < sizeof numeric / sizeof *numeric; k++)
            known |= read_numbers(argument, numeric[k].key, numeric[k].numbers, numeric[k].count);
        if (value_of(argument, "out"))
            set.out = value_of(argument, "out");
        else if (strcmp(argument, "noise=sine") == 0)
            set.sine_noise = true;
        else if (strcmp(argument, "noise=table") == 0)
            set.sine_noise = false;
        else
            REQUIRE(known, "%s: no such setting", argument);
    }
    set.width = whole("size", size[0], 1, MAX_SIDE);
    set.height = whole("size", size[1], 1, MAX_SIDE);
    set.frames = whole("frames", frames, 1, 1000000);
    set.animation = whole("animation", animation, REST_POSE, 1000000);
    REQUIRE(set.fov > 0 && set.fov < 180, "fov: expected an angle between 0 and 180");
    REQUIRE(set.unit > 0 && set.fps > 0, "unit and fps must be above 0");
    REQUIRE(set.mirage_start >= 0, "mirage-start must not be behind the camera");
    REQUIRE(set.eye[0] != set.target[0] || set.eye[2] != set.target[2],
            "the camera must not look straight up or down");
    return set;
}
