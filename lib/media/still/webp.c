/* A still WebP, through libwebp. */
#include "media/still/decoders.h"

#include <webp/decode.h>

bool rfx_still_decode_webp(rfx_still_decoder *decoder)
{
    const rfx_bytes file = decoder->file;
    int width = 0, height = 0;
    if (rfx_webp_is_animated(file))
        return rfx_still_decoder_fail(decoder, "it is animated");
    if (WebPGetInfo(file.data, file.size, &width, &height) &&
        !rfx_still_decoder_alloc_picture(decoder, width, height))
        return false;
    const size_t size = rfx_picture_area(&decoder->picture) * sizeof(rfx_pixel);
    return (size && WebPDecodeRGBAInto(file.data, file.size, (uint8_t *)decoder->picture.pixels,
                                       size, width * (int)sizeof(rfx_pixel))) ||
           rfx_fail(decoder->error, "%s: this WebP is cut short or damaged", decoder->name);
}
