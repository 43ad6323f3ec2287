/* The stills that only FFmpeg reads. */
#include "input/moving/video_decoder.h"
#include "input/still/decoders.h"

#include <libavutil/intreadwrite.h>

bool rfx_still_decode_ffmpeg(rfx_still_decoder *job)
{
    rfx_input *input = rfx_input_open_memory(job->file, job->name, job->error);
    rfx_video_decoder *video =
        input ? rfx_video_decoder_open_input(input, 1, "a picture", NULL, job->error) : NULL;
    AVFrame *frame = av_frame_alloc();
    rfx_frame_converter printer = {0};
    bool ended;
    bool decoded = video && (frame || rfx_out_of_memory(job->error)) &&
                   rfx_video_decoder_read(video, frame, &ended, job->error);
    if (decoded) {
        /* Where the file's own metadata is read, it is applied later. */
        rfx_display_format style = rfx_video_decoder_get_display_format(video, frame);
        style.orientation *= !job->metadata.orientation;
        rfx_frame_converter_init(&printer, style, RFX_CPU_C);
        if (job->metadata.profile.size)
            av_frame_remove_side_data(frame, AV_FRAME_DATA_ICC_PROFILE);
        decoded = rfx_frame_converter_convert(&printer, frame, &job->picture, job->error);
        free(style.profile.data);
    }
    rfx_frame_converter_free(&printer);
    av_frame_free(&frame);
    rfx_video_decoder_close(video);
    rfx_input_close(input);
    return decoded;
}

/* FFmpeg would not notice a cut. */
bool rfx_still_decode_qoi(rfx_still_decoder *job)
{
    return RFX_HAS_TEXT(job->file, job->file.size - 8, "\0\0\0\0\0\0\0\1")
               ? rfx_still_decode_ffmpeg(job)
               : rfx_still_decoder_fail_truncated(job);
}

/* Nor here. */
bool rfx_still_decode_sun(rfx_still_decoder *job)
{
    enum { PIXEL_BYTES = 16, MAP_BYTES = 28, HEADER = 32 };
    const rfx_bytes file = job->file;
    return file.size >= HEADER &&
                   (uint64_t)AV_RB32(file.data + PIXEL_BYTES) + AV_RB32(file.data + MAP_BYTES) <=
                       file.size - HEADER
               ? rfx_still_decode_ffmpeg(job)
               : rfx_still_decoder_fail_truncated(job);
}
