/* The stills that only FFmpeg reads. */
#include "media/still/decoders.h"
#include "media/video/video_decoder.h"

#include <libavutil/intreadwrite.h>

bool rfx_still_decode_ffmpeg(rfx_still_decoder *decoder)
{
    rfx_input *input = rfx_input_open_memory(decoder->file, decoder->name, decoder->error);
    rfx_video_decoder *video =
        input ? rfx_video_decoder_open_input(input, 1, "a picture", NULL, decoder->error) : NULL;
    AVFrame *frame = av_frame_alloc();
    rfx_frame_converter converter = {0};
    bool ended;
    bool decoded = video && (frame || rfx_out_of_memory(decoder->error)) &&
                   rfx_video_decoder_read(video, frame, &ended, decoder->error);
    if (decoded) {
        /* An orientation or profile in decoder->metadata is applied later, so skip FFmpeg's. */
        rfx_display_format format = rfx_video_decoder_get_display_format(video, frame);
        format.orientation *= !decoder->metadata.orientation;
        rfx_frame_converter_init(&converter, format, RFX_CPU_C);
        if (decoder->metadata.profile.size)
            av_frame_remove_side_data(frame, AV_FRAME_DATA_ICC_PROFILE);
        decoded = rfx_frame_converter_convert(&converter, frame, &decoder->picture, decoder->error);
        free(format.profile.data);
    }
    rfx_frame_converter_free(&converter);
    av_frame_free(&frame);
    rfx_video_decoder_close(video);
    rfx_input_close(input);
    return decoded;
}

/* FFmpeg would not notice truncation, so check the end marker. */
bool rfx_still_decode_qoi(rfx_still_decoder *decoder)
{
    return RFX_HAS_TEXT(decoder->file, decoder->file.size - 8, "\0\0\0\0\0\0\0\1")
               ? rfx_still_decode_ffmpeg(decoder)
               : rfx_still_decoder_fail_truncated(decoder);
}

/* FFmpeg would not notice truncation, so check the stated size. */
bool rfx_still_decode_sun(rfx_still_decoder *decoder)
{
    enum { PIXEL_BYTES = 16, MAP_BYTES = 28, HEADER = 32 };
    const rfx_bytes file = decoder->file;
    return file.size >= HEADER &&
                   (uint64_t)AV_RB32(file.data + PIXEL_BYTES) + AV_RB32(file.data + MAP_BYTES) <=
                       file.size - HEADER
               ? rfx_still_decode_ffmpeg(decoder)
               : rfx_still_decoder_fail_truncated(decoder);
}
