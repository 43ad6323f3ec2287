#include "diff/side.h"

#include "input/still/still.h"

#include <libavutil/imgutils.h>
#include <strings.h>
#include <sys/stat.h>

/* It has no magic bytes for FFmpeg to know it by. */
static bool is_tga(const char *path)
{
    return strcasecmp(rfx_extension_of(path), "tga") == 0;
}

bool rfx_side_open(rfx_side *side, int threads, rfx_error *error)
{
    const char *path = side->name;
    struct stat status;
    if (side->feed) {
        side->kind = RFX_DRAWN_SIDE;
        side->clock.rate = rfx_to_double(side->feed->fps);
        return true;
    }
    const bool exists = stat(path, &status) == 0, is_folder = exists && S_ISDIR(status.st_mode);
    if (is_folder || (!exists && path[0] && rfx_is_pattern(path))) {
        side->kind = RFX_FILES_SIDE;
        return rfx_find_numbered(&side->files, path, is_folder, error);
    }
    if (strcmp(path, "-") == 0 || (exists && !S_ISREG(status.st_mode)))
        return rfx_fail(error, "%s: a pipe cannot be compared; save it as a file first", path);
    side->kind = rfx_is_hash_list(path) ? RFX_HASHES_SIDE
                 : is_tga(path)         ? RFX_TGA_SIDE
                                        : RFX_VIDEO_SIDE;
    if (side->kind == RFX_HASHES_SIDE)
        return rfx_hash_list_open(&side->list, path, error);
    return side->kind == RFX_TGA_SIDE || (side->video = rfx_video_open(path, threads, error));
}

void rfx_side_close(rfx_side *side)
{
    rfx_video_close(side->video);
    rfx_hash_list_close(&side->list);
    *side = (rfx_side){.name = side->name, .feed = side->feed};
}

static bool have_frame(rfx_take *take, rfx_error *error)
{
    return take->frame || (take->frame = av_frame_alloc()) || rfx_out_of_memory(error);
}

bool rfx_side_fetch(rfx_side *side, rfx_take *take, rfx_error *error)
{
    if (side->kind == RFX_VIDEO_SIDE) {
        if (!have_frame(take, error) ||
            !rfx_video_read(side->video, take->frame, &side->ended, error))
            return false;
        side->clock = rfx_video_clock_of(side->video);
    } else if (side->kind == RFX_HASHES_SIDE) {
        if (!rfx_hash_list_read(&side->list, &take->listed, &side->ended, error))
            return false;
        side->clock.rate = side->list.rate;
    } else {
        side->ended =
            side->fetched == (side->feed ? side->feed->frames : RFX_MAX(side->files.count, 1));
    }
    take->number = side->fetched;
    take->rate = side->clock.rate;
    if (side->clock.rate > 0)
        take->time = side->video ? side->clock.time : (double)take->number / side->clock.rate;
    side->fetched += !side->ended;
    return true;
}

static bool load_tga(const char *path, rfx_take *take, rfx_error *error)
{
    rfx_bytes file;
    rfx_picture picture = {0};
    const bool loaded =
        rfx_read_file(path, &file, error) &&
        rfx_decode_still(file, path, RFX_AS_STORED, &picture, error) &&
        rfx_av_prepare_frame(&take->frame, AV_PIX_FMT_RGBA, picture.width, picture.height, error);
    const int row_size = picture.width * (int)sizeof(rfx_pixel);
    if (loaded)
        av_image_copy_plane(take->frame->data[0], take->frame->linesize[0],
                            (const uint8_t *)picture.pixels, row_size, row_size, picture.height);
    rfx_picture_free(&picture);
    free(file.data);
    return loaded;
}

static bool load_file(const char *path, rfx_take *take, rfx_error *error)
{
    if (is_tga(path))
        return load_tga(path, take, error);
    bool ended;
    rfx_video *video = rfx_video_open(path, 1, error);
    const bool loaded =
        video && have_frame(take, error) && rfx_video_read(video, take->frame, &ended, error);
    rfx_video_close(video);
    return loaded;
}

static bool draw(const rfx_easel *easel, enum AVPixelFormat format, rfx_take *take,
                 rfx_error *error)
{
    const rfx_feed *feed = easel->feed;
    const bool is_rgba = format == AV_PIX_FMT_RGBA;
    if (!rfx_av_prepare_frame(&take->frame, format, is_rgba ? feed->width : rfx_even(feed->width),
                              is_rgba ? feed->height : rfx_even(feed->height), error))
        return false;
    AVFrame *frame = take->frame;
    frame->colorspace = is_rgba ? AVCOL_SPC_RGB : AVCOL_SPC_BT709;
    return is_rgba ? rfx_draw_rgba(feed, easel->painter, take->number, rfx_av_row(frame, 0, 0),
                                   (size_t)frame->linesize[0] / sizeof(rfx_pixel), error)
                   : rfx_draw_yuv(easel, take->number, frame->data, frame->linesize, error);
}

bool rfx_side_load(const rfx_side *side, const rfx_easel *easel, enum AVPixelFormat format,
                   rfx_take *take, rfx_error *error)
{
    if (side->kind == RFX_HASHES_SIDE) {
        take->size = (rfx_size){side->list.width, side->list.height};
        return true;
    }
    const bool loaded =
        side->kind == RFX_DRAWN_SIDE ? draw(easel, format, take, error)
        : side->kind == RFX_FILES_SIDE
            ? load_file(rfx_numbered_path(&side->files, take->number).text, take, error)
            : side->kind == RFX_VIDEO_SIDE || load_tga(side->name, take, error);
    if (loaded)
        take->size = (rfx_size){take->frame->width, take->frame->height};
    return loaded;
}

bool rfx_side_is_touched(const rfx_side *side, const rfx_output *output)
{
    for (int64_t i = 0; i < side->files.count; i++)
        if (rfx_output_touches(output, rfx_numbered_path(&side->files, i).text))
            return true;
    return !side->feed && rfx_output_touches(output, side->name);
}

void rfx_take_free(rfx_take *take)
{
    av_frame_free(&take->frame);
    rfx_converter_free(&take->converter);
}
