/* Paints the sample pictures into a folder. */
#include "pictures.h"

#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *name;
    void (*paint)(canvas *picture);
} samples[] = {
    {"bg.png", paint_bg},
    {"dusk.png", paint_dusk},
    {"lava.png", paint_lava},
    {"stars.png", paint_stars},
};

int main(int argc, char **argv)
{
    if (argc != 2 || !argv[1][0]) {
        (void)fputs("usage: paint_samples FOLDER\n", stderr);
        return EXIT_FAILURE;
    }
    const char *folder = argv[1];
    for (int i = 0; i < COUNT(samples); i++) {
        static canvas picture;
        samples[i].paint(&picture);

        char path[FILENAME_MAX];
        const int length = snprintf(path, sizeof path, "%s/%s", folder, samples[i].name);
        if (length < 0 || length >= FILENAME_MAX || !save_png(&picture, path)) {
            (void)fprintf(stderr, "paint_samples: cannot write %s in %s\n", samples[i].name,
                          folder);
            return EXIT_FAILURE;
        }
    }
    return EXIT_SUCCESS;
}
