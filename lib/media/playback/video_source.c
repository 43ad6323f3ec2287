#include "media/playback/video_source.h"

#include "media/playback/video_source_state.h"
#include "media/still/still.h"

#include <libavutil/imgutils.h>

enum { MAX_RATE_DENOMINATOR = 1001, MAX_SECONDS = 10000000, MILLION = 1000000 };

/* In seconds. A video's times may have been rounded to milliseconds in an earlier container. */
#define LEAST_TIME_ERROR 0.001
#define ROUNDING_ERROR 0.00001

static rfx_video_source *new_source(rfx_error *error)
{
    rfx_video_source *source = rfx_alloc(1, sizeof *source, error);
    if (!source)
        return NULL;
    source->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    rfx_frame_store_init(&source->store);
    return source;
}

void rfx_video_source_free(rfx_video_source *source)
{
    if (!source)
        return;
    rfx_frame_window_close(&source->shared);
    for (rfx_frame_window *window; (window = source->idle); free(window)) {
        source->idle = window->next_idle;
        rfx_frame_window_close(window);
    }
    rfx_frame_store_free(&source->store);
    rfx_input_close(source->info.input);
    free(source->times.items);
    free(source->format.profile.data);
    free(source);
}

const rfx_video_source_info *rfx_video_source_get_info(const rfx_video_source *source)
{
    return &source->info;
}

static bool load_file(const rfx_video_source *source, int64_t index, rfx_picture *picture,
                      bool *is_jpeg, rfx_error *error)
{
    const rfx_path path = rfx_image_sequence_path(&source->files, index);
    rfx_bytes file;
    rfx_picture_free(picture);
    const bool loaded = rfx_bytes_read_file(path.text, &file, error) &&
                        rfx_still_decode(file, path.text, RFX_AS_SHOWN, picture, error);
    *is_jpeg = RFX_HAS_TEXT(file, 0, "\xff\xd8");
    free(file.data);
    return loaded &&
           (!source->size.width ||
            (picture->width == source->size.width && picture->height == source->size.height) ||
            rfx_fail(error, "%s: it is %dx%d, but the sequence starts at %dx%d", path.text,
                     picture->width, picture->height, source->size.width, source->size.height));
}

bool rfx_video_source_load_file(const rfx_video_source *source, int64_t index, rfx_picture *picture,
                                rfx_error *error)
{
    return load_file(source, index, picture, &(bool){0}, error);
}

rfx_video_source *rfx_video_source_open_sequence(const char *path, bool is_folder,
                                                 rfx_rational still_rate, rfx_picture *first,
                                                 rfx_error *error)
{
    rfx_video_source *source = new_source(error);
    bool is_jpeg;
    if (!source || !rfx_image_sequence_find(&source->files, path, is_folder, error) ||
        !load_file(source, 0, first, &is_jpeg, error)) {
        rfx_video_source_free(source);
        return NULL;
    }
    source->info = (rfx_video_source_info){.kind = RFX_STILLS,
                                           .always_opaque = is_jpeg,
                                           .shows_alpha = !first->opaque,
                                           .rate = still_rate,
                                           .time_error = ROUNDING_ERROR,
                                           .files = &source->files};
    source->size = (rfx_size){first->width, first->height};
    source->length = rfx_rational_div(rfx_rational_int(source->files.count), still_rate);
    return source;
}

bool rfx_video_source_convert(const rfx_video_source *source, rfx_frame_converter *converter,
                              AVFrame *frame, rfx_picture *picture, rfx_error *error)
{
    return rfx_frame_converter_convert(converter, frame, picture, error) ||
           rfx_error_prefix(error, rfx_input_get_name(source->info.input));
}

static void fill_info(rfx_video_source *source, const rfx_video_decoder *video,
                      const AVFrame *first, rfx_rational still_rate)
{
    const rfx_video_info decoded = rfx_video_decoder_get_info(video);
    rfx_video_source_info *info = &source->info;
    info->kind = decoded.kind;
    info->has_sound = decoded.has_sound;
    info->origin = decoded.origin;
    info->always_opaque = !rfx_av_frame_has_alpha(first);
    if (decoded.kind == RFX_STILLS)
        info->rate = still_rate;
    else if (decoded.kind == RFX_VIDEO && decoded.rate.num > 0)
        info->rate = decoded.rate.den <= MAX_RATE_DENOMINATOR
                         ? rfx_rational_make(decoded.rate.num, decoded.rate.den)
                         : rfx_rational_from_double(fmax(av_q2d(decoded.rate), 0.01), 1000);
    source->format = rfx_video_decoder_get_display_format(video, first);
    source->tick = rfx_video_decoder_get_clock(video).tick;
    if (decoded.kind == RFX_VIDEO)
        info->time_error =
            fmin(fmax(source->tick, LEAST_TIME_ERROR), 0.5 / rfx_rational_double_or(info->rate, 1));
    else
        info->time_error = ROUNDING_ERROR;
    source->frame_bytes = av_image_get_buffer_size(first->format, first->width, first->height, 1);
}

/* A GIF with an opaque first frame can turn transparent only if some frame is disposed of. Pixel
 * data that happens to look like such a control block only causes a needless scan. */
static bool may_gain_alpha(rfx_input *input, const rfx_monitor *monitor)
{
    enum { FLAGS = 3, TERMINATOR = 7, DISPOSAL_BITS_PAST_KEEP = 0x18 };
    rfx_bytes file;
    if (!RFX_HAS_TEXT(RFX_INPUT_PEEK(input, 0, 4), 0, "GIF8") ||
        !rfx_input_read_all(input, &file, monitor, &(rfx_error){0}))
        return true;
    const uint8_t *at = file.data, *end = at + file.size;
    while ((at = memmem(at + 1, (size_t)(end - at - 1), "\x21\xf9\x04", 3)) &&
           !(end - at > TERMINATOR && at[FLAGS] & DISPOSAL_BITS_PAST_KEEP && at[TERMINATOR] == 0))
        continue;
    const bool found = at != NULL;
    free(file.data);
    return found;
}

/* An animation's pixel format always has alpha, so scan its frames to learn if any uses it. */
static bool read_first_frames(rfx_video_source *source, rfx_video_decoder *video, AVFrame *frame,
                              rfx_rational still_rate, rfx_picture *first,
                              const rfx_monitor *monitor, rfx_error *error)
{
    rfx_video_source_info *info = &source->info;
    rfx_picture later = {0};
    bool ended = false, ok = rfx_video_decoder_read(video, frame, &ended, error);
    if (ok)
        fill_info(source, video, frame, still_rate);
    rfx_frame_converter converter;
    rfx_frame_converter_init(&converter, source->format, rfx_cpu_best());
    ok = ok && rfx_video_source_convert(source, &converter, frame, first, error) &&
         rfx_video_decoder_read(video, frame, &ended, error);
    source->size = (rfx_size){first->width, first->height};
    info->is_still = ended && info->kind != RFX_VIDEO;
    info->shows_alpha = !first->opaque;
    const bool must_scan = ok && !ended && info->kind == RFX_ANIMATION && first->opaque &&
                           may_gain_alpha(info->input, monitor);
    while (must_scan && ok && !ended && !info->shows_alpha) {
        ok = (!monitor || rfx_monitor_check(monitor, error)) &&
             rfx_video_source_convert(source, &converter, frame, &later, error) &&
             rfx_video_decoder_read(video, frame, &ended, error);
        info->shows_alpha = !later.opaque;
    }
    if (info->kind == RFX_ANIMATION)
        info->always_opaque = !info->shows_alpha;
    rfx_picture_free(&later);
    rfx_frame_converter_free(&converter);
    return ok;
}

rfx_video_source *rfx_video_source_open(rfx_input *input, const char *expected,
                                        rfx_rational still_rate, rfx_picture *first,
                                        const rfx_monitor *monitor, rfx_error *error)
{
    rfx_video_source *source = new_source(error);
    if (!source) {
        rfx_input_close(input);
        return NULL;
    }
    source->info.input = input;
    rfx_video_decoder *video = rfx_video_decoder_open_input(input, 1, expected, monitor, error);
    AVFrame *frame = av_frame_alloc();
    const bool opened = video && (frame || rfx_out_of_memory(error)) &&
                        read_first_frames(source, video, frame, still_rate, first, monitor, error);
    av_frame_free(&frame);
    rfx_video_decoder_close(video);
    if (opened)
        return source;
    rfx_video_source_free(source);
    return NULL;
}

/* Snaps the length to a whole number of frames if it is within rounding of one. */
static rfx_rational exact_length(const rfx_video_source *source, double seconds)
{
    const rfx_rational rate = source->info.rate;
    if (source->info.kind == RFX_STILLS)
        return rfx_rational_div(rfx_rational_from_double(seconds, 1), rate);
    const double frames = seconds * rfx_rational_double_or(rate, 0), whole = round(frames);
    if (whole >= 1 && fabs(frames - whole) <=
                          fmin(rfx_rational_to_double(rate) * fmax(2 * source->tick, 0.001), 0.25))
        return rfx_rational_div(rfx_rational_from_double(whole, 1), rate);
    const AVRational near = av_d2q(seconds, MILLION);
    return fabs(av_q2d(near) - seconds) < 1e-7 ? rfx_rational_make(near.num, near.den)
                                               : rfx_rational_from_double(seconds, MILLION);
}

static bool measure_video(rfx_video_source *source, rfx_video_decoder *video, rfx_error *error)
{
    rfx_video_extent extent;
    if (!rfx_video_decoder_measure(video, source->info.origin, &extent, error))
        return false;
    const double seconds = extent.seconds;
    source->may_seek = source->shared.params.may_seek = !extent.restarts;
    if (!(seconds > 1e-5 && seconds < MAX_SECONDS))
        return rfx_fail(error, "%s: it is damaged: it says that it lasts %g s",
                        rfx_input_get_name(source->info.input), seconds);
    source->length = exact_length(source, seconds);
    return true;
}

static bool measure(rfx_video_source *source, const rfx_monitor *monitor, rfx_error *error)
{
    rfx_video_decoder *video =
        rfx_video_decoder_open_input(source->info.input, 1, "a video", monitor, error);
    rfx_frame_times *times = &source->times;
    times->count = 0;
    const bool measured = video && (source->info.kind == RFX_ANIMATION
                                        ? rfx_video_decoder_list_times(video, times, error)
                                        : measure_video(source, video, error));
    if (measured && times->count)
        source->length = times->items[times->count - 1];
    rfx_video_decoder_close(video);
    return measured;
}

bool rfx_video_source_get_length(rfx_video_source *source, bool needed, rfx_rational *length,
                                 const rfx_monitor *monitor, rfx_error *error)
{
    pthread_mutex_lock(&source->lock);
    const bool ok = rfx_rational_is_set(source->length) ||
                    (!needed && rfx_input_get_size(source->info.input) < 0) ||
                    measure(source, monitor, error);
    *length = source->length;
    pthread_mutex_unlock(&source->lock);
    return ok;
}

bool rfx_video_source_get_frame_times(rfx_video_source *source, const rfx_rational **times,
                                      size_t *count, const rfx_monitor *monitor, rfx_error *error)
{
    *times = NULL;
    *count = 0;
    if (source->info.kind != RFX_ANIMATION)
        return true;
    if (!rfx_video_source_get_length(source, true, &(rfx_rational){0}, monitor, error))
        return false;
    *times = source->times.items;
    *count = source->times.count - 1;
    return true;
}
