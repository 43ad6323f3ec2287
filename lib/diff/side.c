#include "diff/side.h"

#include "media/still/still.h"

#include <libavutil/imgutils.h>
#include <strings.h>
#include <sys/stat.h>

/* TGA has no magic bytes, so FFmpeg cannot detect it. */
static bool is_tga(const char *path)
{
    return strcasecmp(rfx_path_extension(path), "tga") == 0;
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
        rfx_video_decoder *scanner =
            rfx_video_decoder_open_input(input, 1, "an animation", NULL, error);
        opened = scanner && rfx_video_decoder_list_times(scanner, &side->times, error);
        rfx_video_decoder_close(scanner);
    }
    rfx_input_close(input);
    return opened;
}

bool rfx_side_init(rfx_side *side, rfx_side_params params, rfx_error *error)
{
    *side = (rfx_side){.name = params.name, .clip = params.clip};
    const char *path = side->name;
    struct stat status;
    if (side->clip) {
        side->kind = RFX_SIDE_RENDER;
        side->can_hold_sound = true;
        side->clock.rate = rfx_rational_to_double(side->clip->fps);
        return true;
    }
    const bool exists = stat(path, &status) == 0, is_folder = exists && S_ISDIR(status.st_mode);
    if (is_folder || (!exists && path[0] && rfx_path_is_pattern(path))) {
        side->kind = RFX_SIDE_STILLS;
        return rfx_image_sequence_find(&side->files, path, is_folder, error);
    }
    if (strcmp(path, "-") == 0 || (exists && !S_ISREG(status.st_mode)))
        return rfx_fail(error, "%s: a pipe cannot be compared; save it as a file first", path);
    if (rfx_hash_list_probe(path)) {
        side->kind = RFX_SIDE_HASH_LIST;
        return rfx_hash_list_open(&side->list, path, error);
    }
    side->kind = is_tga(path) ? RFX_SIDE_STILLS : RFX_SIDE_VIDEO;
    return side->kind == RFX_SIDE_STILLS || open_video(side, params.threads, error);
}

void rfx_side_close(rfx_side *side)
{
    rfx_video_decoder_close(side->video);
    rfx_hash_list_close(&side->list);
    free(side->times.items);
    *side = (rfx_side){0};
}

static bool ensure_image(rfx_side_frame *frame, rfx_error *error)
{
    return frame->image || (frame->image = av_frame_alloc()) || rfx_out_of_memory(error);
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
        return rfx_rational_to_double(rfx_clip_time(side->clip, side->fetched));
    if (rfx_side_is_animation(side))
        return rfx_rational_to_double(
            side->times.items[RFX_MIN((size_t)side->fetched, side->times.count - 1)]);
    if (side->clock.rate == 0)
        return (double)side->fetched * side->frame_length;
    if (side->video)
        return side->ended ? side->duration : side->clock.time;
    return (double)side->fetched / side->clock.rate;
}

bool rfx_side_fetch(rfx_side *side, rfx_side_frame *frame, rfx_error *error)
{
    if (side->kind == RFX_SIDE_VIDEO) {
        if (!ensure_image(frame, error) ||
            !rfx_video_decoder_read(side->video, frame->image, &side->ended, error))
            return false;
        side->clock = rfx_video_decoder_get_clock(side->video);
    } else if (side->kind == RFX_SIDE_HASH_LIST) {
        if (!rfx_hash_list_read(&side->list, &frame->hash, &side->ended, error))
            return false;
        side->clock.rate = side->list.rate;
    } else {
        side->ended =
            side->fetched == (side->clip ? side->clip->frames : RFX_MAX(side->files.count, 1));
    }
    frame->number = side->fetched;
    frame->rate = side->clock.rate;
    frame->time = time_of_next(side);
    if (side->ended)
        side->duration = frame->time;
    side->fetched += !side->ended;
    return true;
}

static bool load_tga(const char *path, rfx_side_frame *frame, rfx_error *error)
{
    rfx_bytes file;
    rfx_picture picture = {0};
    const bool loaded =
        rfx_bytes_read_file(path, &file, error) &&
        rfx_still_decode(file, path, RFX_AS_STORED, &picture, error) &&
        rfx_av_frame_prepare(&frame->image, AV_PIX_FMT_RGBA, picture.width, picture.height, error);
    const int row_size = picture.width * (int)sizeof(rfx_pixel);
    if (loaded)
        av_image_copy_plane(frame->image->data[0], frame->image->linesize[0],
                            (const uint8_t *)picture.pixels, row_size, row_size, picture.height);
    rfx_picture_free(&picture);
    free(file.data);
    return loaded;
}

static bool load_file(const char *path, rfx_side_frame *frame, rfx_error *error)
{
    if (is_tga(path))
        return load_tga(path, frame, error);
    bool ended;
    rfx_video_decoder *video = rfx_video_decoder_open(path, 1, error);
    const bool loaded = video && ensure_image(frame, error) &&
                        rfx_video_decoder_read(video, frame->image, &ended, error);
    rfx_video_decoder_close(video);
    return loaded;
}

bool rfx_side_load(const rfx_side *side, rfx_side_frame *frame, rfx_error *error)
{

    if (side->kind == RFX_SIDE_STILLS &&
        !load_file(side->files.count ? rfx_image_sequence_path(&side->files, frame->number).text
                                     : side->name,
                   frame, error))
        return false;
    frame->size = frame->image ? (rfx_size){frame->image->width, frame->image->height}
                               : (rfx_size){side->list.width, side->list.height};
    return true;
}

bool rfx_side_frame_copy(rfx_side_frame *copy, const rfx_side_frame *frame, rfx_error *error)
{
    copy->number = frame->number;
    copy->time = frame->time;
    copy->rate = frame->rate;
    copy->hash = frame->hash;
    if (!frame->image)
        return true;
    av_frame_free(&copy->image);
    return (copy->image = av_frame_clone(frame->image)) || rfx_out_of_memory(error);
}

void rfx_side_frame_free(rfx_side_frame *frame)
{
    av_frame_free(&frame->image);
    rfx_scaler_free(&frame->converter);
}
