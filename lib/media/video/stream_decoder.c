#include "media/video/stream_decoder.h"

#include <libavcodec/bsf.h>

enum { MAX_THREADS = 16 };

static enum AVCodecID codec_of(const rfx_stream_decoder *decoder)
{
    return decoder->demuxer.stream->codecpar->codec_id;
}

/* The HEVC decoder never flags a damaged frame, so it must stay strict. Strip the SEI messages
 * instead, since a bad one would stop it. */
static int open_sei_filter(rfx_stream_decoder *decoder)
{
    int status = av_bsf_list_parse_str("filter_units=remove_types=39-40", &decoder->filter);
    if (status >= 0)
        status =
            avcodec_parameters_copy(decoder->filter->par_in, decoder->demuxer.stream->codecpar);
    return status < 0 ? status : av_bsf_init(decoder->filter);
}

/* Whether the decoder should stop at any error. TIFF's would stop at an unknown tag, and MPEG-4's
 * would abort the program when threaded, so those rely on each frame's error flags. */
static bool is_strict(const rfx_stream_decoder *decoder)
{
    return codec_of(decoder) != AV_CODEC_ID_TIFF && codec_of(decoder) != AV_CODEC_ID_MPEG4 &&
           !(decoder->is_tolerant && codec_of(decoder) == AV_CODEC_ID_H264);
}

static bool open_codec(rfx_stream_decoder *decoder, int threads, rfx_error *error)
{
    const rfx_container *file = &decoder->demuxer.file;
    const AVStream *stream = decoder->demuxer.stream;
    const AVCodecParameters *stored = stream->codecpar;
    if (stored->codec_tag == MKTAG('d', 'v', 'h', '1') ||
        stored->codec_tag == MKTAG('d', 'v', 'h', 'e'))
        return rfx_fail(error,
                        "%s: it is Dolby Vision with no HDR10 or HLG base; convert it to SDR",
                        file->path);
    /* FFmpeg's own VP8 and VP9 decoders silently drop alpha. */
    const AVDictionaryEntry *alpha = av_dict_get(stream->metadata, "alpha_mode", NULL, 0);
    const bool needs_libvpx =
        alpha && alpha->value[0] == '1' &&
        (stored->codec_id == AV_CODEC_ID_VP8 || stored->codec_id == AV_CODEC_ID_VP9);
    const AVCodec *libvpx =
        avcodec_find_decoder_by_name(stored->codec_id == AV_CODEC_ID_VP8 ? "libvpx" : "libvpx-vp9");
    if (needs_libvpx && !libvpx)
        return rfx_fail(error, "%s: this FFmpeg lacks libvpx, which its alpha needs", file->path);
    AVCodecContext *codec = decoder->codec =
        rfx_container_alloc_decoder(file, stream, needs_libvpx ? libvpx : NULL, error);
    if (!codec)
        return false;
    /* One extra thread, since frame threads wait for each other. */
    codec->thread_count = threads > 1 ? RFX_MIN(threads + 1, MAX_THREADS) : 1;
    codec->pkt_timebase = decoder->demuxer.time_base;
    codec->err_recognition = AV_EF_CRCCHECK | (is_strict(decoder) ? AV_EF_EXPLODE : 0);
    rfx_av_log_attach(codec, &decoder->logged);
    const int status =
        decoder->is_tolerant && stored->codec_id == AV_CODEC_ID_HEVC ? open_sei_filter(decoder) : 0;
    return rfx_av_check(status < 0 ? status : avcodec_open2(codec, NULL, NULL), file->path,
                        "decode it", error);
}

bool rfx_stream_decoder_open(rfx_stream_decoder *decoder, rfx_demuxer_params params, int threads,
                             rfx_error *error)
{
    decoder->seek_time = AV_NOPTS_VALUE;
    return rfx_demuxer_open(&decoder->demuxer, params, error) &&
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
    decoder->seek_time = time;
    decoder->frames = 0;
    decoder->has_key_frame = false;
    return time == AV_NOPTS_VALUE || rfx_demuxer_seek(&decoder->demuxer, time);
}

/* Skips packets before the first key frame, where a capture may start, and empty packets, which
 * only repeat a frame. */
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

/* Whether an error in the last packet loses nothing. Frames shown before the first key frame may
 * refer to ones that were trimmed away, and a packet with no time of its own holds only headers. */
static bool is_skippable(const rfx_stream_decoder *decoder)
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
        if (*status < 0 && !(decoder->is_tolerant && packet && is_skippable(decoder)))
            return CODEC_FAILED;
    }
    /* FFV1 and GIF report a concealed error only in the log. */
    const bool was_concealed = decoder->logged.error && (codec_of(decoder) == AV_CODEC_ID_FFV1 ||
                                                         codec_of(decoder) == AV_CODEC_ID_GIF);
    return was_concealed                              ? CODEC_FAILED
           : *status == AVERROR_EOF                   ? ENDED
           : *status < 0 || frame->decode_error_flags ? CODEC_FAILED
                                                      : DECODED;
}

/* Strict mode also stops at harmless errors, such as a bad SEI message or a reference to a trimmed
 * frame. Tolerant mode flags only the damaged frames, but reliably only on one thread. So after a
 * doubtful error, decode again from the last seek in tolerant mode. */
static bool needs_tolerance(const rfx_stream_decoder *decoder, outcome result)
{
    if (decoder->is_tolerant || decoder->logged.out_of_memory || result == FILE_FAILED)
        return false;
    if (codec_of(decoder) == AV_CODEC_ID_H264 || codec_of(decoder) == AV_CODEC_ID_MPEG4)
        return result == CODEC_FAILED || decoder->logged.error || decoder->logged.notice;
    return codec_of(decoder) == AV_CODEC_ID_HEVC && result == CODEC_FAILED;
}

static bool reopen_tolerant(rfx_stream_decoder *decoder, rfx_error *error)
{
    decoder->is_tolerant = true;
    avcodec_free_context(&decoder->codec);
    return rfx_demuxer_reopen(&decoder->demuxer, error) && open_codec(decoder, 1, error) &&
           (rfx_stream_decoder_seek(decoder, decoder->seek_time) ||
            rfx_container_fail_damaged(&decoder->demuxer.file, error));
}

static bool fail(const rfx_stream_decoder *decoder, outcome result, int status, rfx_error *error)
{
    const rfx_container *file = &decoder->demuxer.file;
    if (status == AVERROR(ENOMEM) || decoder->logged.out_of_memory)
        return rfx_out_of_memory(error);
    if (status == AVERROR_PATCHWELCOME)
        return rfx_fail(error, "%s: FFmpeg cannot decode this kind of %s: %s", file->path,
                        decoder->codec->codec->name, rfx_av_log_message());
    /* FFmpeg resets a size that it refuses to zero. */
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
        const int64_t delivered = decoder->frames;
        if (!reopen_tolerant(decoder, error))
            return false;
        const rfx_monitor *monitor = decoder->demuxer.file.monitor;
        while ((result = decode(decoder, frame, &status)) == DECODED &&
               decoder->frames < delivered) {
            if (monitor && !rfx_monitor_check(monitor, error))
                return false;
            decoder->frames++;
        }
    }
    *ended = result == ENDED;
    decoder->frames += result == DECODED;
    return ((result == DECODED || result == ENDED) && !decoder->logged.out_of_memory) ||
           fail(decoder, result, status, error);
}
