#include "output/video/containers.h"

#include "output/video/codec.h"
#include "output/video/muxer.h"
#include "output/video/video_encoder.h"
#include "output/video/x264.h"
#include "output/video/x264_tuning.h"

/* An upper bound on an MP4's index: its fixed boxes, and for each packet a size, a reordering
 * offset, a key frame entry and a chunk. */
enum { INDEX_BASE_BYTES = 1024, INDEX_BYTES_PER_PACKET = 4 + 8 + 4 + 8 + 12 };

/* So that the index stays under 2 GiB. */
enum { MAX_INDEXED_FRAMES = 50000000 };

/* All the default encoders accept sizes and frame rates up to these. */
enum { SAFE_SIDE = 8192, SAFE_AREA = 8192 * 4320, SAFE_RATE_TERM = 1 << 17 };

static const char *sound_codec_of(const rfx_task *task)
{
    /* A shard's sound is lossless, so that `join` can encode the whole of it once, without gaps. */
    if (task->format->id == RFX_FORMAT_MP4)
        return task->clip->part ? "alac" : "aac";
    return task->format->id == RFX_FORMAT_WEBM && !task->clip->part ? "libopus" : "pcm_s16le";
}

static int64_t index_size_of(const rfx_task *task)
{
    const rfx_clip *clip = task->clip;
    const bool is_mp4 = task->format->id == RFX_FORMAT_MP4;
    const int64_t sound_packets =
        clip->sound ? clip->sound->samples / RFX_MIN_PACKET_SAMPLES + 2 : 0;
    return INDEX_BASE_BYTES * (1 + (clip->sound || clip->part || !is_mp4)) +
           INDEX_BYTES_PER_PACKET * (clip->frames + sound_packets);
}

int64_t rfx_video_estimate_overhead(const rfx_task *task)
{
    /* Matroska's blocks have about a quarter of what an MP4 reserves for each packet. */
    const int64_t index = index_size_of(task) / (task->format->id == RFX_FORMAT_MP4 ? 1 : 4);
    const rfx_output_sound *sound = task->clip->sound;
    const int64_t bytes_per_second = (int64_t)rfx_encoding_sound_kbps(task->encoding) * 1000 / 8;
    return index + (sound ? sound->samples * bytes_per_second / sound->sample_rate : 0);
}

/* Reserves room for the index at the front, where `faststart` would copy the whole file. */
static bool open_mp4_or_mov(rfx_muxer *muxer, const rfx_task *task, const AVCodecContext *encoder,
                            rfx_error *error)
{
    const rfx_clip *clip = task->clip;
    const int64_t index_size =
        index_size_of(task) + (task->header_size ? task->header_size : encoder->extradata_size);
    if (index_size > INT32_MAX)
        return rfx_fail(error, "%s: this is too long for one file with sound", task->file->name);
    AVDictionary *options = NULL;
    av_dict_set_int(&options, "moov_size", index_size, 0);
    /* A multiple of the rate, so that the duration is exact. */
    av_dict_set_int(&options, "movie_timescale",
                    (int64_t)(RFX_CEIL_DIV(1000, clip->fps.num) * clip->fps.num), 0);
    /* Negative offsets then hide the B-frames' delay. A shard keeps its list, which `join` reads.
     */
    const bool omits_edit_list = task->encoding && task->encoding->omits_edit_list && !clip->part;
    if (omits_edit_list)
        av_dict_parse_string(
            &options, "use_editlist=0:movflags=+negative_cts_offsets:avoid_negative_ts=disabled",
            "=", ":", 0);
    const bool opened = rfx_muxer_open(muxer, task, sound_codec_of(task), encoder, &options, error);
    muxer->drops_sound_priming = omits_edit_list;
    return opened;
}

static bool open_matroska(rfx_muxer *muxer, const rfx_task *task, const AVCodecContext *encoder,
                          rfx_error *error)
{
    AVDictionary *options = NULL;
    /* The H.264 level and a shard's checksum are patched in at the end, which would make the
     * elements' checksums wrong. */
    if (encoder->codec_id == AV_CODEC_ID_H264 || task->clip->part)
        av_dict_set(&options, "write_crc32", "0", 0);
    return rfx_muxer_open(muxer, task, sound_codec_of(task), encoder, &options, error);
}

static bool is_known_to_work(const rfx_task *task)
{
    const rfx_clip *clip = task->clip;
    const rfx_encoding *options = task->encoding;
    const bool has_options = options->preset || options->codec || options->codec_options.count;
    return !(has_options && task->format->takes_encoder_options) &&
           RFX_MAX(clip->width, clip->height) <= SAFE_SIDE &&
           clip->width * clip->height <= SAFE_AREA &&
           RFX_MAX(clip->fps.num, clip->fps.den) <= SAFE_RATE_TERM &&
           index_size_of(task) < INT32_MAX / 2 &&
           avcodec_find_encoder_by_name(task->format->codec) &&
           (!clip->sound || avcodec_find_encoder_by_name(sound_codec_of(task)));
}

/* Writes nothing if the task's file is not open. */
static bool mux_no_frames(const rfx_task *task, rfx_error *error)
{
    rfx_muxer muxer = {0};
    AVCodecContext *encoder = rfx_video_encoder_open(task, error);
    const bool written = encoder && task->format->open_muxer(&muxer, task, encoder, error) &&
                         (!task->file->open || rfx_muxer_finish(&muxer, error));
    rfx_muxer_free(&muxer);
    rfx_video_encoder_close(&encoder);
    return written;
}

/* Tries opening the encoder and muxer. That takes time, so ordinary settings skip it. */
static bool check_video(const rfx_task *task, rfx_error *error)
{
    return is_known_to_work(task) || mux_no_frames(task, error);
}

bool rfx_video_write_empty(const rfx_task *task, rfx_error *error)
{
    return rfx_atomic_file_allow_seeking(task->file, error) && mux_no_frames(task, error);
}

const rfx_format rfx_mp4_format = {
    .id = RFX_FORMAT_MP4,
    .max_frames = MAX_INDEXED_FRAMES,
    .even_size = true,
    .joinable = true,
    .takes_encoder_options = true,
    .container = "mp4",
    .codec = RFX_X264,
    .open_muxer = open_mp4_or_mov,
    .check = check_video,
    .reuse = RFX_REUSES_SEGMENTS,
    .hash_tuning = rfx_x264_tuning_hash,
    .write = rfx_video_write_segments,
};

const rfx_format rfx_webm_format = {
    .id = RFX_FORMAT_WEBM,
    .alpha = RFX_ALPHA_FULL,
    .joinable = true,
    .takes_encoder_options = true,
    .container = "webm",
    .codec = "libvpx-vp9",
    .open_muxer = open_matroska,
    .check = check_video,
    .reuse = RFX_REUSES_SEGMENTS,
    .hash_tuning = rfx_x264_tuning_hash,
    .write = rfx_video_write_segments,
};

const rfx_format rfx_mov_format = {
    .id = RFX_FORMAT_MOV,
    .alpha = RFX_ALPHA_FULL,
    .max_frames = MAX_INDEXED_FRAMES,
    .joinable = true,
    .container = "mov",
    .codec = "prores_aw",
    .open_muxer = open_mp4_or_mov,
    .check = check_video,
    .reuse = RFX_REUSES_FRAMES,
    .write = rfx_video_write_intra_only,
};

const rfx_format rfx_mkv_format = {
    .id = RFX_FORMAT_MKV,
    .alpha = RFX_ALPHA_FULL,
    .joinable = true,
    .container = "matroska",
    .codec = "ffv1",
    .open_muxer = open_matroska,
    .check = check_video,
    .reuse = RFX_REUSES_FRAMES,
    .write = rfx_video_write_intra_only,
};

bool rfx_format_set_codec(rfx_format *format, const char *name, rfx_error *error)
{
    const AVCodec *codec = rfx_video_codec_find(name, format->container, error);
    if (!codec)
        return false;
    const bool keeps_alpha = format->alpha == RFX_ALPHA_FULL && rfx_video_codec_keeps_alpha(codec);
    format->codec = codec->name;
    format->alpha = keeps_alpha ? RFX_ALPHA_FULL : RFX_ALPHA_NONE;
    format->even_size = rfx_video_codec_needs_even_size(codec, keeps_alpha);
    /* Matroska rounds its timestamps, so `join` could not put reordered frames back. */
    format->joinable = format->id != RFX_FORMAT_MKV;
    format->takes_encoder_options = true;
    format->reuse = RFX_REUSES_SEGMENTS;
    format->hash_tuning = rfx_x264_tuning_hash;
    format->write = rfx_video_write_segments;
    return true;
}
