#include "input/moving/stream_decoder.h"

#include <libavcodec/bsf.h>

enum { MOST_THREADS = 16 };

static enum AVCodecID codec_of(const rfx_stream_decoder *decoder)
{
    return decoder->demuxer.stream->codecpar->codec_id;
}

/* HEVC's decoder flags no frame, so it stays strict, and is spared the SEI messages instead. */
static int open_sei_filter(rfx_stream_decoder *decoder)
{
    int status = av_bsf_list_parse_str("filter_units=remove_types=39-40", &decoder->filter);
    if (status >= 0)
        status =
            avcodec_parameters_copy(decoder->filter->par_in, decoder->demuxer.stream->codecpar);
    return status < 0 ? status : av_bsf_init(decoder->filter);
}

/* Whether the decoder may stop at any fault. TIFF's would at a tag that it does not know, and
 * MPEG-4's would abort the program if it had threads. Its flags are enough. */
static bool is_strict(const rfx_stream_decoder *decoder)
{
    return codec_of(decoder) != AV_CODEC_ID_TIFF && codec_of(decoder) != AV_CODEC_ID_MPEG4 &&
           !(decoder->is_tolerant && codec_of(decoder) == AV_CODEC_ID_H264);
}

static bool open_codec(rfx_stream_decoder *decoder, int threads, rfx_error *error)
{
    const rfx_container *file = &decoder->demuxer.file;
    const AVStream *stream = decoder->demuxer.stream;
    const AVCodecParameters *facts = stream->codecpar;
    if (facts->codec_tag == MKTAG('d', 'v', 'h', '1') ||
        facts->codec_tag == MKTAG('d', 'v', 'h', 'e'))
        return rfx_fail(error,
                        "%s: it is Dolby Vision with no HDR10 or HLG base; convert it to SDR",
                        file->path);
    /* FFmpeg's own VP8 and VP9 decoders drop alpha without a word. */
    const AVDictionaryEntry *alpha = av_dict_get(stream->metadata, "alpha_mode", NULL, 0);
    const bool needs_libvpx =
        alpha && alpha->value[0] == '1' &&
        (facts->codec_id == AV_CODEC_ID_VP8 || facts->codec_id == AV_CODEC_ID_VP9);
    const AVCodec *libvpx =
        avcodec_find_decoder_by_name(facts->codec_id == AV_CODEC_ID_VP8 ? "libvpx" : "libvpx-vp9");
    if (needs_libvpx && !libvpx)
        return rfx_fail(error, "%s: this FFmpeg lacks libvpx, which its alpha needs", file->path);
    AVCodecContext *codec = decoder->codec =
        rfx_container_alloc_decoder(file, stream, needs_libvpx ? libvpx : NULL, error);
    if (!codec)
        return false;
    /* One more than the cores, since frames wait on each other. */
    codec->thread_count = threads > 1 ? RFX_MIN(threads + 1, MOST_THREADS) : 1;
    codec->pkt_timebase = decoder->demuxer.time_base;
    codec->err_recognition = AV_EF_CRCCHECK | (is_strict(decoder) ? AV_EF_EXPLODE : 0);
    rfx_av_log_attach(codec, &decoder->logged);
    const int status =
        decoder->is_tolerant && facts->codec_id == AV_CODEC_ID_HEVC ? open_sei_filter(decoder) : 0;
    return rfx_av_check(status < 0 ? status : avcodec_open2(codec, NULL, NULL), file->path,
                        "decode it", error);
}

bool rfx_stream_decoder_open(rfx_stream_decoder *decoder, rfx_demuxer_params options, int threads,
                             rfx_error *error)
{
    decoder->sought = AV_NOPTS_VALUE;
    return rfx_demuxer_open(&decoder->demuxer, options, error) &&
           ((decoder->packet = av_packet_alloc()) || rfx_out_of_memory(error)) &&
           open_codec(decoder, threads, error);
}

void rfx_stream_decoder_close(rfx_stream_decoder *decoder)
{
    av_packet_free(&decoder->packet);
    av_bsf_free(&decoder->filter);
    avcodec_free_context(&decoder->codec);
    rfx_container_close(&decoder->demuxer.file);
}

bool rfx_stream_decoder_seek(rfx_stream_decoder *decoder, int64_t time)
{
    avcodec_flush_buffers(decoder->codec);
    decoder->sought = time;
    decoder->frames = 0;
    decoder->has_key_frame = false;
    return time == AV_NOPTS_VALUE || rfx_demuxer_seek(&decoder->demuxer, time);
}

/* A capture may start between key frames, where there is nothing to show yet. An empty packet only
 * repeats a frame. */
static int read_packet(rfx_stream_decoder *decoder)
{
    AVPacket *packet = decoder->packet;
    const bool needs_key_frame = decoder->demuxer.kind == RFX_VIDEO;
    int status;
    while ((status = rfx_demuxer_read(&decoder->demuxer, packet)) >= 0) {
        if (!decoder->has_key_frame && packet->flags & AV_PKT_FLAG_KEY) {
            decoder->has_key_frame = true;
            decoder->key_time = packet->pts;
        }
        if (packet->size == 0 || (needs_key_frame && !decoder->has_key_frame))
            continue;
        if (decoder->filter && (status = av_bsf_send_packet(decoder->filter, packet)) >= 0)
            status = av_bsf_receive_packet(decoder->filter, packet);
        if (status != AVERROR(EAGAIN))
            break;
    }
    return status;
}

/* Frames that show before the first key frame may lean on ones that were trimmed away. A packet
 * with no time of its own holds only headers. */
static bool is_needless(const rfx_stream_decoder *decoder)
{
    const AVPacket *packet = decoder->packet;
    return packet->pts == AV_NOPTS_VALUE
               ? decoder->frames == 0 && !(packet->flags & AV_PKT_FLAG_KEY)
               : packet->pts < decoder->key_time ||
                     (decoder->demuxer.last_step == 0 && !(packet->flags & AV_PKT_FLAG_KEY));
}

typedef enum outcome { DECODED, ENDED, FILE_FAILED, CODEC_FAILED } outcome;

static outcome decode(rfx_stream_decoder *decoder, AVFrame *frame, int *status)
{
    rfx_av_log_reset();
    while ((*status = avcodec_receive_frame(decoder->codec, frame)) == AVERROR(EAGAIN)) {
        *status = read_packet(decoder);
        if (*status < 0 && *status != AVERROR_EOF)
            return FILE_FAILED;
        const AVPacket *packet = *status >= 0 ? decoder->packet : NULL;
        *status = avcodec_send_packet(decoder->codec, packet);
        if (*status < 0 && !(decoder->is_tolerant && packet && is_needless(decoder)))
            return CODEC_FAILED;
    }
    /* These two have no other way to say that they patched up a frame. */
    const bool is_patched = decoder->logged.error && (codec_of(decoder) == AV_CODEC_ID_FFV1 ||
                                                      codec_of(decoder) == AV_CODEC_ID_GIF);
    return is_patched                                 ? CODEC_FAILED
           : *status == AVERROR_EOF                   ? ENDED
           : *status < 0 || frame->decode_error_flags ? CODEC_FAILED
                                                      : DECODED;
}

/* A strict decoder also stops at a bad SEI message, or at a mention of a frame that was trimmed
 * away. A tolerant one goes on and flags the frames that suffered, but reliably only on one thread.
 * So it takes over, from the last seek, when the fast one is in doubt. */
static bool needs_tolerance(const rfx_stream_decoder *decoder, outcome result)
{
    if (decoder->is_tolerant || decoder->logged.out_of_memory || result == FILE_FAILED)
        return false;
    if (codec_of(decoder) == AV_CODEC_ID_H264 || codec_of(decoder) == AV_CODEC_ID_MPEG4)
        return result == CODEC_FAILED || decoder->logged.error || decoder->logged.notice;
    return codec_of(decoder) == AV_CODEC_ID_HEVC && result == CODEC_FAILED;
}

static bool become_tolerant(rfx_stream_decoder *decoder, rfx_error *error)
{
    decoder->is_tolerant = true;
    avcodec_free_context(&decoder->codec);
    return rfx_demuxer_reopen(&decoder->demuxer, error) && open_codec(decoder, 1, error) &&
           (rfx_stream_decoder_seek(decoder, decoder->sought) ||
            rfx_container_fail_damaged(&decoder->demuxer.file, error));
}

static bool explain(const rfx_stream_decoder *decoder, outcome result, int status, rfx_error *error)
{
    const rfx_container *file = &decoder->demuxer.file;
    if (status == AVERROR(ENOMEM) || decoder->logged.out_of_memory)
        return rfx_out_of_memory(error);
    if (status == AVERROR_PATCHWELCOME)
        return rfx_fail(error, "%s: it is a rare kind of %s, which FFmpeg cannot decode: %s",
                        file->path, decoder->codec->codec->name, rfx_av_log_message());
    /* FFmpeg forgets a size that it refuses. */
    if (result == CODEC_FAILED && status == AVERROR(EINVAL) && decoder->codec->width == 0)
        return rfx_fail(error, "%s: its size is zero, or over the limit of %d megapixels",
                        file->path, RFX_MAX_INPUT_PIXELS / 1000000);
    return rfx_container_fail_damaged(file, error);
}

bool rfx_stream_decoder_read(rfx_stream_decoder *decoder, AVFrame *frame, bool *ended,
                             rfx_error *error)
{
    int status;
    outcome result = decode(decoder, frame, &status);
    if (status != AVERROR(ENOMEM) && needs_tolerance(decoder, result)) {
        const int64_t given = decoder->frames;
        if (!become_tolerant(decoder, error))
            return false;
        const rfx_watch *watch = decoder->demuxer.file.watch;
        while ((result = decode(decoder, frame, &status)) == DECODED && decoder->frames < given) {
            if (watch && !rfx_keep_going(watch, error))
                return false;
            decoder->frames++;
        }
    }
    *ended = result == ENDED;
    decoder->frames += result == DECODED;
    return ((result == DECODED || result == ENDED) && !decoder->logged.out_of_memory) ||
           explain(decoder, result, status, error);
}
