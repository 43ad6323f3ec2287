/* The video containers: MP4, WebM, QuickTime and Matroska. */
#include "output/video/containers.h"

#include "output/video/muxer.h"
#include "output/video/video_encoder.h"

/* The most that an MP4's index takes: its fixed boxes, then for each packet a size, a reordering
 * offset, and at worst a key frame entry and a chunk of its own. */
enum { INDEX_BASE_BYTES = 1024, INDEX_BYTES_PER_PACKET = 4 + 8 + 4 + 8 + 12 };

/* So that the index stays under 2 GiB. */
enum { MOST_INDEXED_FRAMES = 50000000 };

/* Every encoder that a format has by default takes frames and rates up to these. */
enum { USUAL_SIDE = 8192, USUAL_AREA = 8192 * 4320, USUAL_RATE_TERM = 1 << 17 };

static const char *sound_codec_of(const rfx_task *task)
{
    /* A part's sound is lossless, so that joining can encode it once, with no seams. */
    if (task->format->id == RFX_FORMAT_MP4)
        return task->feed->part ? "alac" : "aac";
    return task->format->id == RFX_FORMAT_WEBM ? "libopus" : "pcm_s16le";
}

static int64_t index_size_of(const rfx_task *task)
{
    const rfx_feed *feed = task->feed;
    const bool is_mp4 = task->format->id == RFX_FORMAT_MP4;
    const int64_t sound_packets =
        feed->sound ? feed->sound->count / RFX_FEWEST_PACKET_SAMPLES + 2 : 0;
    return INDEX_BASE_BYTES * (1 + (feed->sound || feed->part || !is_mp4)) +
           INDEX_BYTES_PER_PACKET * (feed->frames + sound_packets);
}

/* Room for the index is kept at the front, which spares `faststart`'s copy of the whole file. */
static bool open_indexed(rfx_muxer *muxer, const rfx_task *task, const AVCodecContext *encoder,
                         rfx_error *error)
{
    const rfx_feed *feed = task->feed;
    const int64_t index_size = index_size_of(task) + encoder->extradata_size;
    if (index_size > INT32_MAX)
        return rfx_fail(error, "%s: this is too long for one file with sound", task->file->name);
    AVDictionary *options = NULL;
    av_dict_set_int(&options, "moov_size", index_size, 0);
    /* A multiple of the rate, so that the duration is exact. */
    av_dict_set_int(&options, "movie_timescale",
                    (int64_t)(RFX_CEIL_DIV(1000, feed->fps.num) * feed->fps.num), 0);
    return rfx_muxer_open(muxer, task, sound_codec_of(task), encoder, &options, error);
}

static bool open_matroska(rfx_muxer *muxer, const rfx_task *task, const AVCodecContext *encoder,
                          rfx_error *error)
{
    AVDictionary *options = NULL;
    /* The level is written last, into elements whose checksums would then be wrong. */
    if (encoder->codec_id == AV_CODEC_ID_H264)
        av_dict_set(&options, "write_crc32", "0", 0);
    return rfx_muxer_open(muxer, task, sound_codec_of(task), encoder, &options, error);
}

static bool is_usual(const rfx_task *task)
{
    const rfx_feed *feed = task->feed;
    const rfx_encoding *asked = task->encoding;
    const bool has_options = asked->preset || asked->codec || asked->codec_options.count;
    return !(has_options && task->format->takes_encoder_options) &&
           RFX_MAX(feed->width, feed->height) <= USUAL_SIDE &&
           feed->width * feed->height <= USUAL_AREA &&
           RFX_MAX(feed->fps.num, feed->fps.den) <= USUAL_RATE_TERM &&
           index_size_of(task) < INT32_MAX / 2 &&
           avcodec_find_encoder_by_name(task->format->codec) &&
           (!feed->sound || avcodec_find_encoder_by_name(sound_codec_of(task)));
}

/* Opening an encoder takes time, so only an unusual task is tried. */
static bool check_movie(const rfx_task *task, rfx_error *error)
{
    if (is_usual(task))
        return true;
    rfx_muxer muxer = {0};
    AVCodecContext *encoder = rfx_video_encoder_open(task, error);
    const bool opened = encoder && task->format->open_muxer(&muxer, task, encoder, error);
    rfx_muxer_free(&muxer);
    rfx_video_encoder_close(&encoder);
    return opened;
}

const rfx_format rfx_mp4_format = {
    .id = RFX_FORMAT_MP4,
    .max_frames = MOST_INDEXED_FRAMES,
    .even_size = true,
    .joinable = true,
    .takes_encoder_options = true,
    .container = "mp4",
    .codec = "libx264",
    .open_muxer = open_indexed,
    .check = check_movie,
    .write = rfx_write_stretches,
};

const rfx_format rfx_webm_format = {
    .id = RFX_FORMAT_WEBM,
    .alpha = RFX_ALPHA_FULL,
    .takes_encoder_options = true,
    .container = "webm",
    .codec = "libvpx-vp9",
    .open_muxer = open_matroska,
    .check = check_movie,
    .write = rfx_write_stretches,
};

const rfx_format rfx_mov_format = {
    .id = RFX_FORMAT_MOV,
    .alpha = RFX_ALPHA_FULL,
    .max_frames = MOST_INDEXED_FRAMES,
    .container = "mov",
    .codec = "prores_aw",
    .open_muxer = open_indexed,
    .check = check_movie,
    .write = rfx_write_key_frames,
};

const rfx_format rfx_mkv_format = {
    .id = RFX_FORMAT_MKV,
    .alpha = RFX_ALPHA_FULL,
    .joinable = true,
    .container = "matroska",
    .codec = "ffv1",
    .open_muxer = open_matroska,
    .check = check_movie,
    .write = rfx_write_key_frames,
};

bool rfx_format_set_codec(rfx_format *format, const char *name, rfx_error *error)
{
    const AVCodec *codec = rfx_video_encoder_find(name, format->container, error);
    if (!codec)
        return false;
    const bool keeps_alpha = format->alpha == RFX_ALPHA_FULL && rfx_encodes_alpha(codec);
    format->codec = codec->name;
    format->alpha = keeps_alpha ? RFX_ALPHA_FULL : RFX_ALPHA_NONE;
    format->even_size = rfx_needs_even_size(codec, keeps_alpha);
    format->joinable = format->id == RFX_FORMAT_MP4;
    format->takes_encoder_options = true;
    format->write = rfx_write_stretches;
    return true;
}
