/* Paints the sample pictures into a folder. */
#include "pictures.h"

#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *name;
    void (*paint)(canvas *picture);
    int width, height;
} samples[] = {
    {"bg.png", paint_bg, WIDTH, HEIGHT},
    {"dusk.png", paint_dusk, WIDTH, HEIGHT},
    {"lava.png", paint_lava, WIDTH, HEIGHT},
    {"stars.png", paint_stars, WIDTH, HEIGHT},
    {"city.png", paint_city, WIDTH, HEIGHT},
    {"rings.png", paint_rings, WIDTH, HEIGHT},
    {"stage.png", paint_stage, WIDTH, HEIGHT},
    {"road.png", paint_road, ROAD_WIDTH, ROAD_HEIGHT},
    {"track.png", paint_track, TRACK_SIZE, TRACK_SIZE},
    {"logo.png", paint_logo, LOGO_WIDTH, LOGO_HEIGHT},
    {"ship.png", paint_ship, SHIP_WIDTH, SHIP_HEIGHT},
    {"sky.png", paint_sky, LAYER_WIDTH, LAYER_HEIGHT},
    {"clouds.png", paint_clouds, LAYER_WIDTH, LAYER_HEIGHT},
    {"peaks.png", paint_peaks, LAYER_WIDTH, LAYER_HEIGHT},
    {"hills.png", paint_hills, LAYER_WIDTH, LAYER_HEIGHT},
    {"trees.png", paint_trees, LAYER_WIDTH, LAYER_HEIGHT},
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
        picture.width = samples[i].width;
        picture.height = samples[i].height;
        fill(&picture, 0, 0, picture.width, picture.height, CLEAR);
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
