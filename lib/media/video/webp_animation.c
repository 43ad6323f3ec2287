#include "media/video/webp_animation.h"

#include <libavutil/imgutils.h>
#include <webp/demux.h>

/* Browsers replace a delay of up to IGNORED_DELAY_MS with DEFAULT_DELAY_MS. */
enum { IGNORED_DELAY_MS = 10, DEFAULT_DELAY_MS = 100 };

static bool fail_damaged(const rfx_webp_animation *webp, rfx_error *error)
{
    return rfx_fail(error, "%s: this WebP is cut short or damaged", webp->name);
}

static int delay_of(const rfx_webp_animation *webp, int frame)
{
    WebPIterator at = {0};
    WebPDemuxGetFrame(WebPAnimDecoderGetDemuxer(webp->decoder), frame + 1, &at);
    WebPDemuxReleaseIterator(&at);
    return at.duration > IGNORED_DELAY_MS ? at.duration : DEFAULT_DELAY_MS;
}

bool rfx_webp_animation_open(rfx_webp_animation *webp, rfx_input *input, const rfx_monitor *monitor,
                             rfx_error *error)
{
    webp->name = rfx_input_get_name(input);
    if (!rfx_input_read_all(input, &webp->file, monitor, error))
        return false;
    if (!WebPGetInfo(webp->file.data, webp->file.size, &webp->width, &webp->height))
        return fail_damaged(webp, error);
    if (!rfx_input_check_dimensions(webp->width, webp->height, webp->name, error))
        return false;
    WebPAnimInfo info;
    webp->decoder = WebPAnimDecoderNew(&(WebPData){webp->file.data, webp->file.size}, NULL);
    if (!webp->decoder || !WebPAnimDecoderGetInfo(webp->decoder, &info) || info.frame_count == 0)
        return fail_damaged(webp, error);
    webp->frames = (int)info.frame_count;
    webp->starts = rfx_alloc(info.frame_count + 1, sizeof *webp->starts, error);
    for (int i = 0; webp->starts && i < webp->frames; i++)
        webp->starts[i + 1] = webp->starts[i] + delay_of(webp, i);
    return webp->starts != NULL;
}

void rfx_webp_animation_close(rfx_webp_animation *webp)
{
    WebPAnimDecoderDelete(webp->decoder);
    free(webp->starts);
    free(webp->file.data);
}

bool rfx_webp_animation_read(rfx_webp_animation *webp, AVFrame *frame, rfx_error *error)
{
    uint8_t *canvas;
    if (!WebPAnimDecoderGetNext(webp->decoder, &canvas, &(int){0}))
        return fail_damaged(webp, error);
    av_frame_unref(frame);
    frame->format = AV_PIX_FMT_RGBA;
    frame->width = webp->width;
    frame->height = webp->height;
    if (av_frame_get_buffer(frame, 0) < 0)
        return rfx_out_of_memory(error);
    av_image_copy_plane(frame->data[0], frame->linesize[0], canvas, 4 * webp->width,
                        4 * webp->width, webp->height);
    frame->best_effort_timestamp = webp->starts[webp->next++];
    return true;
}
