/* Decoding an imported model's images. */
#include "scene/import/import.h"

#include "media/still/still.h"
#include "scene/import/resolve.h"

#include <stdlib.h>

static bool decode_image(const rfx_model_image *image, const char *path, const rfx_monitor *monitor,
                         rfx_picture *picture)
{
    rfx_path found;
    if (!image->embedded.size && !rfx_model_resolve_path(path, image->name, &found)) {
        rfx_monitor_note(monitor, "%s: the texture %s is missing, so it is drawn without", path,
                         image->name);
        return false;
    }
    rfx_error error;
    rfx_bytes file = {0};
    const bool decoded = (image->embedded.size || rfx_bytes_read_file(found.text, &file, &error)) &&
                         rfx_still_decode(file.data ? file : image->embedded, image->name,
                                          RFX_AS_STORED, picture, &error);
    if (!decoded)
        rfx_monitor_note(monitor, "%s: drawn without the texture %s", path, error.message);
    free(file.data);
    return decoded;
}

/* Cut-outs, such as leaves, have partial alpha only along their edges, and are drawn masked. */
static rfx_alpha_mode suggested_mode(const rfx_picture *picture)
{
    if (picture->opaque)
        return RFX_ALPHA_OPAQUE;
    size_t clear = 0, soft = 0;
    for (size_t i = 0; i < rfx_picture_area(picture); i++) {
        const int alpha = rfx_alpha(picture->pixels[i]);
        clear += alpha < 16;
        soft += alpha >= 16 && alpha < 240;
    }
    return soft > clear / 2 ? RFX_ALPHA_BLEND : RFX_ALPHA_MASK;
}

static bool can_share(const rfx_material *a, const rfx_material *b)
{
    return a->maps[RFX_MAP_COLOR].image == b->maps[RFX_MAP_COLOR].image &&
           (a->alpha == RFX_ALPHA_OPAQUE) == (b->alpha == RFX_ALPHA_OPAQUE) &&
           a->maps[RFX_MAP_COLOR].style.blocky == b->maps[RFX_MAP_COLOR].style.blocky &&
           a->maps[RFX_MAP_COLOR].style.edges.across == b->maps[RFX_MAP_COLOR].style.edges.across &&
           a->maps[RFX_MAP_COLOR].style.edges.down == b->maps[RFX_MAP_COLOR].style.edges.down;
}

static bool give_texture(rfx_model *model, rfx_material *material, const rfx_picture *picture,
                         rfx_error *error)
{
    if (material->alpha == RFX_ALPHA_FROM_TEXTURE)
        material->alpha = suggested_mode(picture);
    for (const rfx_material *earlier = model->materials;
         earlier < material && !material->maps[RFX_MAP_COLOR].texture; earlier++)
        if (can_share(earlier, material))
            material->maps[RFX_MAP_COLOR].texture = earlier->maps[RFX_MAP_COLOR].texture;
    if (!material->maps[RFX_MAP_COLOR].texture)
        material->maps[RFX_MAP_COLOR].texture =
            rfx_texture_create(&model->arena, picture, material->maps[RFX_MAP_COLOR].style,
                               material->alpha == RFX_ALPHA_OPAQUE, error);
    return material->maps[RFX_MAP_COLOR].texture != NULL;
}

bool rfx_model_load_textures(rfx_model *model, const char *path, const rfx_monitor *monitor,
                             rfx_error *error)
{
    bool loaded = true;
    for (uint32_t image = 0; loaded && image < model->image_count; image++) {
        rfx_picture picture = {0};
        const bool decoded = decode_image(&model->images[image], path, monitor, &picture);
        for (uint32_t i = 0; decoded && loaded && i < model->material_count; i++)
            if (model->materials[i].maps[RFX_MAP_COLOR].image == image + 1)
                loaded = give_texture(model, &model->materials[i], &picture, error);
        rfx_picture_free(&picture);
    }
    for (uint32_t i = 0; i < model->material_count; i++)
        if (model->materials[i].alpha == RFX_ALPHA_FROM_TEXTURE)
            model->materials[i].alpha = RFX_ALPHA_OPAQUE;
    return loaded;
}
