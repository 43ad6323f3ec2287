/* The reference and peer that draws the mirage, in the plain look, with OpenGL on llvmpipe.
 *
 * Prints the seconds that the frames took to draw and read back, after loading and one frame of
 * warming. Frame n shows the moment start + n / fps.
 */
#include "gltf/require.h"
#include "reference/renderer.h"
#include "support/clock.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <stb_image_write.h>
#include <stdio.h>

static const char USAGE[] = "usage: gl_mirage MODEL.glb [KEY=VALUE]...\n"
                            "  size=1920x1080 eye=0,6,0 target=0,0,-20 fov=60\n"
                            "  unit=1 wobble=0 dissolve=0 mirage-start=0 noise=table|sine\n"
                            "  start=0 fps=60 frames=1 animation=INDEX out=LAST_FRAME.png";

int main(int argc, char **argv)
{
    REQUIRE(argc >= 2, "%s", USAGE);
    const settings set = settings_parse(argc - 2, argv + 2);
    const struct aiScene *scene = aiImportFile(
        argv[1], aiProcess_Triangulate | aiProcess_ValidateDataStructure | aiProcess_SortByPType |
                     aiProcess_FlipUVs | aiProcess_GenBoundingBoxes);
    REQUIRE(scene, "%s: %s", argv[1], aiGetErrorString());
    renderer *painter = renderer_create(scene, &set);
    uint8_t(*pixels)[4] = allocate_zeroed((size_t)set.width * set.height, sizeof *pixels);

    renderer_draw(painter, set.start, pixels);
    const double started = seconds_now();
    for (int n = 0; n < set.frames; n++)
        renderer_draw(painter, set.start + n / set.fps, pixels);
    printf("%.4f\n", seconds_now() - started);

    REQUIRE(!set.out || stbi_write_png(set.out, set.width, set.height, 4, pixels, 0),
            "cannot write %s", set.out);
    free(pixels);
    renderer_destroy(painter);
    aiReleaseImport(scene);
    return EXIT_SUCCESS;
}
