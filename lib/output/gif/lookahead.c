#include "output/gif/lookahead.h"

#include "output/gif/palette_choice.h"

/* A smaller change (squared distance) is taken for a video's noise. */
enum { VISIBLE = 20 };

void rfx_gif_source_free(rfx_gif_source *source)
{
    av_buffer_unref(&source->indices);
    av_buffer_unref(&source->colors);
    av_buffer_unref(&source->changes);
}

bool rfx_lookahead_init(rfx_lookahead *lookahead, size_t area, rfx_error *error)
{
    *lookahead = (rfx_lookahead){
        .area = area,
        .change_planes = av_buffer_pool_init(area * sizeof(rfx_pixel_changes), NULL),
    };
    return lookahead->change_planes || rfx_out_of_memory(error);
}

void rfx_lookahead_free(rfx_lookahead *lookahead)
{
    RFX_EACH (source, lookahead->waiting, RFX_LOOKAHEAD)
        rfx_gif_source_free(source);
    av_buffer_unref(&lookahead->first_colors);
    av_buffer_unref(&lookahead->last_colors);
    av_buffer_unref(&lookahead->changes);
    av_buffer_pool_uninit(&lookahead->change_planes);
}

static void add_step(rfx_pixel_changes *restrict out, const rfx_pixel_changes *earlier,
                     const rfx_pixel *from, const rfx_pixel *to, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        out[i].any = (uint8_t)(earlier[i].any << 1 | (from[i] != to[i]));
        out[i].visible =
            (uint8_t)(earlier[i].visible << 1 | (rfx_squared_distance(from[i], to[i]) > VISIBLE));
    }
}

bool rfx_lookahead_step(rfx_lookahead *lookahead, rfx_gif_source *source, rfx_error *error)
{
    if (lookahead->steps == 0 && !(lookahead->first_colors = av_buffer_ref(source->colors)))
        return rfx_out_of_memory(error);
    AVBufferRef *colors = source->colors ? source->colors : lookahead->first_colors;
    AVBufferRef *changes = av_buffer_pool_get(lookahead->change_planes);
    if (!changes)
        return rfx_out_of_memory(error);
    if (lookahead->steps == 0)
        memset(changes->data, UINT8_MAX, changes->size);
    else
        add_step((void *)changes->data, (void *)lookahead->changes->data,
                 (void *)lookahead->last_colors->data, (void *)colors->data, lookahead->area);
    av_buffer_unref(&lookahead->changes);
    lookahead->changes = changes;
    if (av_buffer_replace(&lookahead->last_colors, colors) < 0)
        return rfx_out_of_memory(error);

    rfx_gif_source *place = &lookahead->waiting[lookahead->steps++ % RFX_LOOKAHEAD];
    const rfx_gif_source oldest = *place;
    *place = *source;
    *source = oldest;
    return !source->indices || (source->changes = av_buffer_ref(changes)) ||
           rfx_out_of_memory(error);
}
