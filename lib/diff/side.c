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

static bool open_video(rfx_side *side, int threads, rfx_error *error)
{
    if (!(side->video = rfx_video_decoder_open(side->name, threads, error)))
        return false;
    const rfx_video_kind kind = rfx_video_decoder_get_info(side->video).kind;
    uint8_t start[4];
    rfx_bytes head = {start, sizeof start};
    rfx_input *input = rfx_input_open(side->name, NULL, error);
    bool opened = input && rfx_input_read(input, 0, &head, NULL, error);
    side->can_hold_sound = opened && kind == RFX_VIDEO && !RFX_HAS_TEXT(head, 0, "YUV4");
    side->tick = rfx_video_decoder_get_clock(side->video).tick;
    if (opened && kind == RFX_ANIMATION) {
        side->tick = RFX_HAS_TEXT(head, 0, "GIF8") ? 0.01 : 0.001;
        rfx_video_decoder *lister =
            rfx_video_decoder_open_input(input, 1, "an animation", NULL, error);
        opened = lister && rfx_video_decoder_list_times(lister, &side->times, error);
        rfx_video_decoder_close(lister);
    }
    rfx_input_close(input);
    return opened;
}

bool rfx_side_open(rfx_side *side, int threads, rfx_error *error)
{
    const char *path = side->name;
    struct stat status;
    if (side->clip) {
        side->kind = RFX_DRAWN_SIDE;
        side->can_hold_sound = true;
        side->clock.rate = rfx_to_double(side->clip->fps);
        return true;
    }
    const bool exists = stat(path, &status) == 0, is_folder = exists && S_ISDIR(status.st_mode);
    if (is_folder || (!exists && path[0] && rfx_is_pattern(path))) {
        side->kind = RFX_FILES_SIDE;
        return rfx_image_sequence_find(&side->files, path, is_folder, error);
    }
    if (strcmp(path, "-") == 0 || (exists && !S_ISREG(status.st_mode)))
        return rfx_fail(error, "%s: a pipe cannot be compared; save it as a file first", path);
    side->kind = rfx_hash_list_probe(path) ? RFX_HASHES_SIDE
                 : is_tga(path)            ? RFX_TGA_SIDE
                                           : RFX_VIDEO_SIDE;
    if (side->kind == RFX_HASHES_SIDE)
        return rfx_hash_list_open(&side->list, path, error);
    return side->kind == RFX_TGA_SIDE || open_video(side, threads, error);
}

void rfx_side_close(rfx_side *side)
{
    rfx_video_decoder_close(side->video);
    rfx_hash_list_close(&side->list);
    free(side->times.items);
    *side = (rfx_side){.name = side->name, .clip = side->clip};
}

static bool have_frame(rfx_take *take, rfx_error *error)
{
    return take->frame || (take->frame = av_frame_alloc()) || rfx_out_of_memory(error);
}

bool rfx_side_has_sound(const rfx_side *side)
{
    return side->clip ? side->clip->sound != NULL
                      : side->video && rfx_video_decoder_get_info(side->video).has_sound;
}

bool rfx_side_measure(rfx_side *side, rfx_error *error)
{
    if (!side->video || rfx_side_is_animation(side))
        return true;
    rfx_video_decoder *video = rfx_video_decoder_open(side->name, 1, error);
    rfx_video_extent extent = {0};
    const bool measured =
        video && rfx_video_decoder_measure(video, rfx_video_decoder_get_info(side->video).origin,
                                           &extent, error);
    side->duration = extent.seconds;
    rfx_video_decoder_close(video);
    return measured;
}

static double time_of_next(const rfx_side *side)
{
    if (side->clip)
        return rfx_to_double(rfx_clip_time(side->clip, side->fetched));
    if (rfx_side_is_animation(side))
        return rfx_to_double(
            side->times.items[RFX_MIN((size_t)side->fetched, side->times.count - 1)]);
    if (side->clock.rate == 0)
        return (double)side->fetched * side->frame_length;
    if (side->video)
        return side->ended ? side->duration : side->clock.time;
    return (double)side->fetched / side->clock.rate;
}

bool rfx_side_fetch(rfx_side *side, rfx_take *take, rfx_error *error)
{
    if (side->kind == RFX_VIDEO_SIDE) {
        if (!have_frame(take, error) ||
            !rfx_video_decoder_read(side->video, take->frame, &side->ended, error))
            return false;
        side->clock = rfx_video_decoder_get_clock(side->video);
    } else if (side->kind == RFX_HASHES_SIDE) {
        if (!rfx_hash_list_read(&side->list, &take->listed, &side->ended, error))
            return false;
        side->clock.rate = side->list.rate;
    } else {
        side->ended =
            side->fetched == (side->clip ? side->clip->frames : RFX_MAX(side->files.count, 1));
    }
    take->number = side->fetched;
    take->rate = side->clock.rate;
    take->time = time_of_next(side);
    if (side->ended)
        side->duration = take->time;
    side->fetched += !side->ended;
    return true;
}

static bool load_tga(const char *path, rfx_take *take, rfx_error *error)
{
    rfx_bytes file;
    rfx_picture picture = {0};
    const bool loaded =
        rfx_bytes_read_file(path, &file, error) &&
        rfx_still_decode(file, path, RFX_AS_STORED, &picture, error) &&
        rfx_av_frame_prepare(&take->frame, AV_PIX_FMT_RGBA, picture.width, picture.height, error);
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
    rfx_video_decoder *video = rfx_video_decoder_open(path, 1, error);
    const bool loaded = video && have_frame(take, error) &&
                        rfx_video_decoder_read(video, take->frame, &ended, error);
    rfx_video_decoder_close(video);
    return loaded;
}

static bool draw(rfx_worker *worker, enum AVPixelFormat format, rfx_take *take, rfx_error *error)
{
    const rfx_clip *clip = worker->clip;
    const bool is_rgba = format == AV_PIX_FMT_RGBA;
    if (!rfx_av_frame_prepare(&take->frame, format, is_rgba ? clip->width : rfx_even(clip->width),
                              is_rgba ? clip->height : rfx_even(clip->height), error))
        return false;
    AVFrame *frame = take->frame;
    frame->colorspace = is_rgba ? AVCOL_SPC_RGB : AVCOL_SPC_BT709;
    return is_rgba ? rfx_worker_draw_rgba(worker, take->number, rfx_av_frame_row(frame, 0, 0),
                                          (size_t)frame->linesize[0] / sizeof(rfx_pixel), error)
                   : rfx_worker_draw_yuv(worker, take->number, frame->data, frame->linesize, error);
}

bool rfx_side_load(const rfx_side *side, rfx_worker *worker, enum AVPixelFormat format,
                   rfx_take *take, rfx_error *error)
{
    if (side->kind == RFX_HASHES_SIDE) {
        take->size = (rfx_size){side->list.width, side->list.height};
        return true;
    }
    const bool loaded =
        side->kind == RFX_DRAWN_SIDE ? draw(worker, format, take, error)
        : side->kind == RFX_FILES_SIDE
            ? load_file(rfx_image_sequence_path(&side->files, take->number).text, take, error)
            : side->kind == RFX_VIDEO_SIDE || load_tga(side->name, take, error);
    if (loaded)
        take->size = (rfx_size){take->frame->width, take->frame->height};
    return loaded;
}

bool rfx_side_is_touched(const rfx_side *side, const rfx_output *output)
{
    for (int64_t i = 0; i < side->files.count; i++)
        if (rfx_output_touches(output, rfx_image_sequence_path(&side->files, i).text))
            return true;
    return !side->clip && rfx_output_touches(output, side->name);
}

bool rfx_take_copy(rfx_take *copy, const rfx_take *take, rfx_error *error)
{
    copy->number = take->number;
    copy->time = take->time;
    copy->rate = take->rate;
    copy->listed = take->listed;
    if (!take->frame)
        return true;
    av_frame_free(&copy->frame);
    return (copy->frame = av_frame_clone(take->frame)) || rfx_out_of_memory(error);
}

void rfx_take_free(rfx_take *take)
{
    av_frame_free(&take->frame);
    rfx_scaler_free(&take->converter);
}
