/* HEIC and AVIF, through libheif. FFmpeg would ignore their alpha, tiles and rotation. */
#include "media/still/decoders.h"

#include <libheif/heif.h>

static bool check(const rfx_still_decoder *decoder, struct heif_error status)
{
    return status.code == heif_error_Ok || rfx_still_decoder_fail(decoder, status.message);
}

/* The tags are in the container, or else in the coded picture. */
static rfx_cicp cicp_of(const struct heif_image_handle *handle, const struct heif_image *image)
{
    struct heif_color_profile_nclx *tags = NULL;
    if (heif_image_handle_get_nclx_color_profile(handle, &tags).code != heif_error_Ok &&
        (!image || heif_image_get_nclx_color_profile(image, &tags).code != heif_error_Ok))
        return (rfx_cicp){0};
    const rfx_cicp cicp = {.primaries = (enum AVColorPrimaries)tags->color_primaries,
                           .transfer =
                               (enum AVColorTransferCharacteristic)tags->transfer_characteristics};
    heif_nclx_color_profile_free(tags);
    return cicp;
}

static bool read_color_space(const struct heif_image_handle *handle, const struct heif_image *image,
                             rfx_still_decoder *decoder)
{
    rfx_metadata *metadata = &decoder->metadata;
    metadata->channels =
        heif_image_handle_is_premultiplied_alpha(handle) ? RFX_PREMULTIPLIED : RFX_STRAIGHT;
    const size_t size = heif_image_handle_get_raw_color_profile_size(handle);
    const rfx_cicp cicp = cicp_of(handle, size ? NULL : image);
    if (!size || rfx_cicp_needs_tone_map(cicp)) {
        metadata->cicp = cicp;
        return true;
    }
    metadata->profile = (rfx_bytes){rfx_alloc(size, 1, decoder->error), size};
    return metadata->profile.data &&
           check(decoder, heif_image_handle_get_raw_color_profile(handle, metadata->profile.data));
}

static bool read_pixels(const struct heif_image *image, rfx_still_decoder *decoder)
{
    if (!rfx_still_decoder_alloc_picture(decoder,
                                         heif_image_get_width(image, heif_channel_interleaved),
                                         heif_image_get_height(image, heif_channel_interleaved)))
        return false;
    int stride = 0;
    const uint8_t *rows = heif_image_get_plane_readonly(image, heif_channel_interleaved, &stride);
    const rfx_rgb_samples samples = {
        rows, (size_t)stride,
        heif_image_get_chroma_format(image) == heif_chroma_interleaved_RRGGBB_LE ? 3 : 4,
        heif_image_get_bits_per_pixel_range(image, heif_channel_interleaved)};
    if (rfx_cicp_needs_tone_map(decoder->metadata.cicp))
        return rfx_still_decoder_tone_map(decoder, &samples);
    for (int y = 0; y < decoder->picture.height; y++)
        memcpy(rfx_picture_row(&decoder->picture, y), rows + (ptrdiff_t)y * stride,
               (size_t)decoder->picture.width * sizeof(rfx_pixel));
    return true;
}

/* Asks for 16-bit alpha only if the file has alpha, since libheif 1.15 would not make it opaque. */
static enum heif_chroma layout_for(const struct heif_image_handle *handle)
{
    if (!rfx_cicp_needs_tone_map(cicp_of(handle, NULL)) ||
        heif_image_handle_get_luma_bits_per_pixel(handle) <= 8)
        return heif_chroma_interleaved_RGBA;
    return heif_image_handle_has_alpha_channel(handle) ? heif_chroma_interleaved_RRGGBBAA_LE
                                                       : heif_chroma_interleaved_RRGGBB_LE;
}

static bool read_image(const struct heif_image_handle *handle, rfx_still_decoder *decoder)
{
    struct heif_image *image = NULL;
    const bool decoded = rfx_input_check_dimensions(heif_image_handle_get_width(handle),
                                                    heif_image_handle_get_height(handle),
                                                    decoder->name, decoder->error) &&
                         check(decoder, heif_decode_image(handle, &image, heif_colorspace_RGB,
                                                          layout_for(handle), NULL)) &&
                         read_color_space(handle, image, decoder) && read_pixels(image, decoder);
    if (image)
        heif_image_release(image);
    return decoded;
}

bool rfx_still_decode_heif(rfx_still_decoder *decoder)
{
    struct heif_context *context = heif_context_alloc();
    struct heif_image_handle *handle = NULL;
    const bool decoded =
        check(decoder, heif_context_read_from_memory_without_copy(context, decoder->file.data,
                                                                  decoder->file.size, NULL)) &&
        check(decoder, heif_context_get_primary_image_handle(context, &handle)) &&
        read_image(handle, decoder);
    if (handle)
        heif_image_handle_release(handle);
    heif_context_free(context);
    return decoded;
}
