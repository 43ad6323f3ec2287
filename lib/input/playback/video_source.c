#include "input/playback/video_source.h"

#include "input/moving/deinterlace.h"
#include "input/still/still.h"

#include <libavutil/imgutils.h>
#include <pthread.h>

/* A short animation is kept whole in this, and is then decoded only once. */
enum { KEPT_BYTES = 16 << 20, FINEST_RATE = 1001, LONGEST_SECONDS = 10000000, MILLION = 1000000 };

struct rfx_video_source {
    rfx_video_source_info facts;
    rfx_image_sequence files;
    rfx_size size;
    rfx_display_format style;
    double tick;
    int frame_bytes;

    pthread_mutex_t lock; /* over the rest */
    rfx_rational length;
    rfx_frame_times times; /* of an animation, once it has a length */
    bool may_seek;
    rfx_frame_window *idle; /* kept open, since opening reads the index again */
    rfx_frame_window shared;
    int followers; /* cursors whose last frame came from it */
};

static rfx_video_source *new_reel(rfx_error *error)
{
    rfx_video_source *reel = rfx_alloc(1, sizeof *reel, error);
    if (reel)
        reel->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    return reel;
}

void rfx_video_source_free(rfx_video_source *reel)
{
    if (!reel)
        return;
    rfx_frame_window_close(&reel->shared);
    for (rfx_frame_window *reader; (reader = reel->idle); free(reader)) {
        reel->idle = reader->next_idle;
        rfx_frame_window_close(reader);
    }
    rfx_input_close(reel->facts.input);
    free(reel->times.items);
    free(reel->style.profile.data);
    free(reel);
}

const rfx_video_source_info *rfx_video_source_get_info(const rfx_video_source *reel)
{
    return &reel->facts;
}

static bool load_file(const rfx_video_source *reel, int64_t index, rfx_picture *picture,
                      bool *is_jpeg, rfx_error *error)
{
    const rfx_path path = rfx_image_sequence_path(&reel->files, index);
    rfx_bytes file;
    rfx_picture_free(picture);
    const bool loaded = rfx_bytes_read_file(path.text, &file, error) &&
                        rfx_still_decode(file, path.text, RFX_AS_SHOWN, picture, error);
    *is_jpeg = RFX_HAS_TEXT(file, 0, "\xff\xd8");
    free(file.data);
    return loaded &&
           (!reel->size.width ||
            (picture->width == reel->size.width && picture->height == reel->size.height) ||
            rfx_fail(error, "%s: it is %dx%d, but the sequence starts at %dx%d", path.text,
                     picture->width, picture->height, reel->size.width, reel->size.height));
}

rfx_video_source *rfx_video_source_open_sequence(const char *path, bool is_folder,
                                                 rfx_rational still_rate, rfx_picture *first,
                                                 rfx_error *error)
{
    rfx_video_source *reel = new_reel(error);
    bool is_jpeg;
    if (!reel || !rfx_image_sequence_find(&reel->files, path, is_folder, error) ||
        !load_file(reel, 0, first, &is_jpeg, error)) {
        rfx_video_source_free(reel);
        return NULL;
    }
    reel->facts = (rfx_video_source_info){.kind = RFX_STILLS,
                                          .always_opaque = is_jpeg,
                                          .shows_alpha = !first->opaque,
                                          .rate = still_rate,
                                          .files = &reel->files};
    reel->size = (rfx_size){first->width, first->height};
    reel->length = rfx_over(rfx_whole(reel->files.count), still_rate);
    return reel;
}

static bool print(const rfx_video_source *reel, rfx_frame_converter *printer, AVFrame *frame,
                  rfx_picture *picture, rfx_error *error)
{
    return rfx_frame_converter_convert(printer, frame, picture, error) ||
           rfx_blame(error, rfx_input_get_name(reel->facts.input));
}

static void take_facts(rfx_video_source *reel, const rfx_video_decoder *video, const AVFrame *first,
                       rfx_rational still_rate)
{
    const rfx_video_info known = rfx_video_decoder_get_info(video);
    rfx_video_source_info *facts = &reel->facts;
    facts->kind = known.kind;
    facts->has_sound = known.has_sound;
    facts->origin = known.origin;
    facts->always_opaque = !rfx_av_frame_has_alpha(first);
    if (known.kind == RFX_STILLS)
        facts->rate = still_rate;
    else if (known.kind == RFX_VIDEO && known.rate.num > 0)
        facts->rate = known.rate.den <= FINEST_RATE
                          ? rfx_ratio(known.rate.num, known.rate.den)
                          : rfx_nearest(fmax(av_q2d(known.rate), 0.01), 1000);
    reel->style = rfx_video_decoder_get_display_format(video, first);
    reel->tick = rfx_video_decoder_get_clock(video).tick;
    reel->frame_bytes = av_image_get_buffer_size(first->format, first->width, first->height, 1);
}

/* Unless one of a GIF's frames is taken away again, the rest only paint over the first. Pixels that
 * look like such a frame's control block cost only time. */
static bool may_uncover(rfx_input *input, const rfx_watch *watch)
{
    enum { FLAGS = 3, TERMINATOR = 7, DISPOSAL_BITS_PAST_KEEP = 0x18 };
    rfx_bytes file;
    if (!RFX_HAS_TEXT(RFX_INPUT_PEEK(input, 0, 4), 0, "GIF8") ||
        !rfx_input_read_all(input, &file, watch, &(rfx_error){0}))
        return true;
    const uint8_t *at = file.data, *end = at + file.size;
    while ((at = memmem(at + 1, (size_t)(end - at - 1), "\x21\xf9\x04", 3)) &&
           !(end - at > TERMINATOR && at[FLAGS] & DISPOSAL_BITS_PAST_KEEP && at[TERMINATOR] == 0))
        continue;
    const bool found = at != NULL;
    free(file.data);
    return found;
}

/* An animation's format always has alpha, so only its frames can tell whether it uses any. */
static bool read_first_frames(rfx_video_source *reel, rfx_video_decoder *video, AVFrame *frame,
                              rfx_rational still_rate, rfx_picture *first, const rfx_watch *watch,
                              rfx_error *error)
{
    rfx_video_source_info *facts = &reel->facts;
    rfx_frame_converter printer = {0};
    rfx_picture later = {0};
    bool ended = false, going = rfx_video_decoder_read(video, frame, &ended, error);
    if (going)
        take_facts(reel, video, frame, still_rate);
    rfx_frame_converter_init(&printer, reel->style, rfx_cpu_best());
    going = going && print(reel, &printer, frame, first, error) &&
            rfx_video_decoder_read(video, frame, &ended, error);
    reel->size = (rfx_size){first->width, first->height};
    facts->is_still = ended && facts->kind != RFX_VIDEO;
    facts->shows_alpha = !first->opaque;
    const bool looks_on = going && !ended && facts->kind == RFX_ANIMATION && first->opaque &&
                          may_uncover(facts->input, watch);
    while (looks_on && going && !ended && !facts->shows_alpha) {
        going = (!watch || rfx_keep_going(watch, error)) &&
                print(reel, &printer, frame, &later, error) &&
                rfx_video_decoder_read(video, frame, &ended, error);
        facts->shows_alpha = !later.opaque;
    }
    if (facts->kind == RFX_ANIMATION)
        facts->always_opaque = !facts->shows_alpha;
    rfx_picture_free(&later);
    rfx_frame_converter_free(&printer);
    return going;
}

rfx_video_source *rfx_video_source_open(rfx_input *input, const char *wanted,
                                        rfx_rational still_rate, rfx_picture *first,
                                        const rfx_watch *watch, rfx_error *error)
{
    rfx_video_source *reel = new_reel(error);
    if (!reel) {
        rfx_input_close(input);
        return NULL;
    }
    reel->facts.input = input;
    rfx_video_decoder *video = rfx_video_decoder_open_input(input, 1, wanted, watch, error);
    AVFrame *frame = av_frame_alloc();
    const bool opened = video && (frame || rfx_out_of_memory(error)) &&
                        read_first_frames(reel, video, frame, still_rate, first, watch, error);
    av_frame_free(&frame);
    rfx_video_decoder_close(video);
    if (opened)
        return reel;
    rfx_video_source_free(reel);
    return NULL;
}

/* Rounded times hide a whole number of frames at the nominal rate. */
static rfx_rational exact_length(const rfx_video_source *reel, double seconds)
{
    const rfx_rational rate = reel->facts.rate;
    if (reel->facts.kind == RFX_STILLS)
        return rfx_over(rfx_nearest(seconds, 1), rate);
    const double frames = seconds * rfx_given_or(rate, 0), whole = round(frames);
    if (whole >= 1 &&
        fabs(frames - whole) <= fmin(rfx_to_double(rate) * fmax(2 * reel->tick, 0.001), 0.25))
        return rfx_over(rfx_nearest(whole, 1), rate);
    const AVRational near = av_d2q(seconds, MILLION);
    return fabs(av_q2d(near) - seconds) < 1e-7 ? rfx_ratio(near.num, near.den)
                                               : rfx_nearest(seconds, MILLION);
}

static bool measure_video(rfx_video_source *reel, rfx_video_decoder *video, rfx_error *error)
{
    rfx_video_extent extent;
    if (!rfx_video_decoder_measure(video, reel->facts.origin, &extent, error))
        return false;
    const double seconds = extent.seconds;
    reel->may_seek = reel->shared.params.may_seek = !extent.restarts;
    if (!(seconds > 1e-5 && seconds < LONGEST_SECONDS))
        return rfx_fail(error, "%s: it is damaged: it says that it lasts %g s",
                        rfx_input_get_name(reel->facts.input), seconds);
    reel->length = exact_length(reel, seconds);
    return true;
}

static bool measure_animation(rfx_video_source *reel, rfx_video_decoder *video, rfx_error *error)
{
    reel->times.count = 0;
    if (!rfx_video_decoder_list_times(video, &reel->times, error))
        return false;
    reel->length = reel->times.items[reel->times.count - 1];
    return true;
}

static bool measure(rfx_video_source *reel, const rfx_watch *watch, rfx_error *error)
{
    rfx_video_decoder *video =
        rfx_video_decoder_open_input(reel->facts.input, 1, "a video", watch, error);
    const bool measured =
        video &&
        (reel->facts.kind == RFX_ANIMATION ? measure_animation : measure_video)(reel, video, error);
    rfx_video_decoder_close(video);
    return measured;
}

bool rfx_video_source_get_length(rfx_video_source *reel, bool needed, rfx_rational *length,
                                 const rfx_watch *watch, rfx_error *error)
{
    pthread_mutex_lock(&reel->lock);
    const bool known = rfx_is_given(reel->length) ||
                       (!needed && rfx_input_get_size(reel->facts.input) < 0) ||
                       measure(reel, watch, error);
    *length = reel->length;
    pthread_mutex_unlock(&reel->lock);
    return known;
}

bool rfx_video_source_get_frame_times(rfx_video_source *reel, const rfx_rational **times,
                                      size_t *count, const rfx_watch *watch, rfx_error *error)
{
    *times = NULL;
    *count = 0;
    if (reel->facts.kind != RFX_ANIMATION)
        return true;
    if (!rfx_video_source_get_length(reel, true, &(rfx_rational){0}, watch, error))
        return false;
    *times = reel->times.items;
    *count = reel->times.count - 1;
    return true;
}

void rfx_video_reader_init(rfx_video_reader *cursor, const rfx_video_reader_params *params)
{
    const rfx_video_source *reel = params->source;
    *cursor = (rfx_video_reader){
        .params = *params, .picture = {.width = reel->size.width, .height = reel->size.height}};
    rfx_frame_converter_init(&cursor->printer, reel->style, params->cpu);
}

static bool take_frame(rfx_video_reader *cursor, rfx_frame_window *reader,
                       const rfx_frame_request *request, rfx_timed_frame *taken, rfx_error *error)
{
    const rfx_timed_frame *found = rfx_frame_window_find(reader, request, error);
    if (!found)
        return false;
    *taken = *found;
    av_frame_unref(cursor->frame);
    return av_frame_ref(cursor->frame, found->frame) >= 0 || rfx_out_of_memory(error);
}

static void init_window(const rfx_video_source *reel, rfx_frame_window *reader, int threads,
                        int capacity)
{
    rfx_frame_window_init(
        reader, &(rfx_frame_window_params){.input = reel->facts.input,
                                           .threads = threads,
                                           .capacity = RFX_MIN(capacity, RFX_MAX_WINDOW_FRAMES),
                                           .may_seek = reel->may_seek});
}

/* Call it with the lock held. */
static rfx_frame_window *take_reader(rfx_video_source *reel, rfx_error *error)
{
    rfx_frame_window *reader = reel->idle;
    if (reader)
        reel->idle = reader->next_idle;
    else if ((reader = rfx_alloc(1, sizeof *reader, error)))
        init_window(reel, reader, 1, 2);
    return reader;
}

/* Threads that draw neighbouring frames share one decoder. One that is elsewhere must not drag it
 * away from them. */
static bool fetch_frame(rfx_video_reader *cursor, const rfx_frame_request *request,
                        rfx_timed_frame *taken, rfx_error *error)
{
    rfx_video_source *reel = cursor->params.source;
    pthread_mutex_lock(&reel->lock);
    const int threads = cursor->params.threads;
    if (!reel->shared.params.input)
        init_window(reel, &reel->shared, threads,
                    RFX_MAX(KEPT_BYTES / RFX_MAX(reel->frame_bytes, 1), threads + 3));
    reel->followers -= cursor->follows_shared;
    cursor->follows_shared =
        reel->followers == 0 || rfx_frame_window_is_near(&reel->shared, request);
    reel->followers += cursor->follows_shared;
    const bool shared =
        cursor->follows_shared && take_frame(cursor, &reel->shared, request, taken, error);
    if (!cursor->follows_shared && !cursor->own_reader)
        cursor->own_reader = take_reader(reel, error);
    pthread_mutex_unlock(&reel->lock);
    if (cursor->follows_shared)
        return shared;
    return cursor->own_reader && take_frame(cursor, cursor->own_reader, request, taken, error);
}

static rfx_rational looped(rfx_rational time, rfx_rational length)
{
    return rfx_is_given(length) ? rfx_wrapped(time, length) : time;
}

static bool show_file(rfx_video_reader *cursor, rfx_rational time, rfx_error *error)
{
    const rfx_video_source *reel = cursor->params.source;
    const rfx_rational place = rfx_times(looped(time, reel->length), reel->facts.rate);
    const int64_t index = (int64_t)(place.num / place.den);
    if (cursor->picture.pixels && cursor->shown == (double)index)
        return true;
    cursor->shown = (double)index;
    return load_file(reel, index, &cursor->picture, &(bool){0}, error);
}

bool rfx_video_reader_read(rfx_video_reader *cursor, rfx_rational time, rfx_error *error)
{
    rfx_video_source *reel = cursor->params.source;
    if (reel->facts.files)
        return show_file(cursor, time, error);
    if (!cursor->frame && !(cursor->frame = av_frame_alloc()))
        return rfx_out_of_memory(error);
    const double ticks = reel->facts.kind == RFX_STILLS ? rfx_to_double(reel->facts.rate) : 1;
    rfx_timed_frame taken = {.end = INFINITY};
    /* A pipe's last frame is the first sign that it may have to loop. */
    rfx_rational length = {0};
    for (bool needed = false; taken.end == INFINITY && !rfx_is_given(length); needed = true)
        if (!rfx_video_source_get_length(reel, needed, &length, cursor->params.watch, error) ||
            !fetch_frame(cursor,
                         &(rfx_frame_request){rfx_to_double(looped(time, length)) * ticks,
                                              cursor->params.step * ticks, cursor->params.watch},
                         &taken, error))
            return false;
    if (cursor->picture.pixels && cursor->shown == taken.start)
        return true;
    cursor->shown = taken.start;
    return (reel->facts.kind != RFX_VIDEO || rfx_av_frame_deinterlace(cursor->frame, error)) &&
           print(reel, &cursor->printer, cursor->frame, &cursor->picture, error);
}

void rfx_video_reader_close(rfx_video_reader *cursor)
{
    rfx_video_source *reel = cursor->params.source;
    if (cursor->follows_shared || cursor->own_reader) {
        pthread_mutex_lock(&reel->lock);
        reel->followers -= cursor->follows_shared;
        if (cursor->own_reader) {
            cursor->own_reader->next_idle = reel->idle;
            reel->idle = cursor->own_reader;
        }
        pthread_mutex_unlock(&reel->lock);
    }
    av_frame_free(&cursor->frame);
    rfx_frame_converter_free(&cursor->printer);
    rfx_picture_free(&cursor->picture);
}
