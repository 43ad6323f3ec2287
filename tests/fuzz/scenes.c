/* The text as a scene file, whose world is built. */
#include "fuzz.h"

#include "scene/scene.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const rfx_monitor unwatched;
    rfx_scene scene = {0};
    rfx_scene_load_file(&scene, (rfx_bytes){copy_of(data, size), size}, "none/scene.yaml",
                        &(rfx_settings){0}, (rfx_time_base){0},
                        (rfx_model_loader){.monitor = &unwatched}, &(rfx_error){0});
    rfx_scene_free(&scene);
    return 0;
}
