/* The stills that only FFmpeg reads. */
#include "input/moving/printer.h"
#include "input/still/decoders.h"

#include <libavutil/intreadwrite.h>

bool rfx_decode_ffmpeg(rfx_decoding *job)
{
    rfx_input *input = rfx_input_of_bytes(job->file, job->name, job->error);
    rfx_video *video = input ? rfx_video_of(input, 1, "a picture", NULL, job->error) : NULL;
    AVFrame *frame = av_frame_alloc();
    rfx_printer printer = {.cpu = RFX_CPU_C};
    bool ended;
    bool decoded = video && (frame || rfx_out_of_memory(job->error)) &&
                   rfx_video_read(video, frame, &ended, job->error);
    if (decoded) {
        /* Where the file's own metadata is read, it is applied later. */
        printer.style = rfx_style_of(video, frame);
        printer.style.orientation *= !job->metadata.orientation;
        if (job->metadata.profile.size)
            av_frame_remove_side_data(frame, AV_FRAME_DATA_ICC_PROFILE);
        decoded = rfx_print_frame(&printer, frame, &job->picture, job->error);
    }
    rfx_printer_free(&printer);
    av_frame_free(&frame);
    rfx_video_close(video);
    rfx_input_close(input);
    return decoded;
}

/* FFmpeg would not notice a cut. */
bool rfx_decode_qoi(rfx_decoding *job)
{
    return RFX_HAS_TEXT(job->file, job->file.size - 8, "\0\0\0\0\0\0\0\1") ? rfx_decode_ffmpeg(job)
                                                                           : rfx_refuse_cut(job);
}

/* Nor here. */
bool rfx_decode_sun(rfx_decoding *job)
{
    enum { PIXEL_BYTES = 16, MAP_BYTES = 28, HEADER = 32 };
    const rfx_bytes file = job->file;
    return file.size >= HEADER &&
                   (uint64_t)AV_RB32(file.data + PIXEL_BYTES) + AV_RB32(file.data + MAP_BYTES) <=
                       file.size - HEADER
               ? rfx_decode_ffmpeg(job)
               : rfx_refuse_cut(job);
}
