/* HEIC and AVIF, through libheif. FFmpeg would drop their alpha, their tiles and their turn. */
#include "input/still/decoders.h"

#include <libheif/heif.h>
#include <stdlib.h>

static bool check(const rfx_still_decoder *job, struct heif_error status)
{
    return status.code == heif_error_Ok || rfx_still_decoder_fail(job, status.message);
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

static bool take_colors(const struct heif_image_handle *handle, const struct heif_image *image,
                        rfx_still_decoder *job)
{
    rfx_metadata *metadata = &job->metadata;
    metadata->channels =
        heif_image_handle_is_premultiplied_alpha(handle) ? RFX_PREMULTIPLIED : RFX_STRAIGHT;
    const size_t size = heif_image_handle_get_raw_color_profile_size(handle);
    const rfx_cicp cicp = cicp_of(handle, size ? NULL : image);
    if (!size || rfx_cicp_needs_tone_map(cicp)) {
        metadata->cicp = cicp;
        return true;
    }
    metadata->profile = (rfx_bytes){rfx_alloc(size, 1, job->error), size};
    return metadata->profile.data &&
           check(job, heif_image_handle_get_raw_color_profile(handle, metadata->profile.data));
}

static bool take_pixels(const struct heif_image *image, rfx_still_decoder *job)
{
    if (!rfx_still_decoder_alloc_picture(job, heif_image_get_width(image, heif_channel_interleaved),
                                         heif_image_get_height(image, heif_channel_interleaved)))
        return false;
    int stride = 0;
    const uint8_t *rows = heif_image_get_plane_readonly(image, heif_channel_interleaved, &stride);
    const rfx_rgb_samples samples = {
        rows, (size_t)stride,
        heif_image_get_chroma_format(image) == heif_chroma_interleaved_RRGGBB_LE ? 3 : 4,
        heif_image_get_bits_per_pixel_range(image, heif_channel_interleaved)};
    if (rfx_cicp_needs_tone_map(job->metadata.cicp))
        return rfx_still_decoder_tone_map(job, &samples);
    for (int y = 0; y < job->picture.height; y++)
        memcpy(rfx_picture_row(&job->picture, y), rows + (ptrdiff_t)y * stride,
               (size_t)job->picture.width * sizeof(rfx_pixel));
    return true;
}

/* Asked for a deep alpha that the file lacks, libheif 1.15 does not make it opaque. */
static enum heif_chroma layout_for(const struct heif_image_handle *handle)
{
    if (!rfx_cicp_needs_tone_map(cicp_of(handle, NULL)) ||
        heif_image_handle_get_luma_bits_per_pixel(handle) <= 8)
        return heif_chroma_interleaved_RGBA;
    return heif_image_handle_has_alpha_channel(handle) ? heif_chroma_interleaved_RRGGBBAA_LE
                                                       : heif_chroma_interleaved_RRGGBB_LE;
}

static bool read_image(const struct heif_image_handle *handle, rfx_still_decoder *job)
{
    struct heif_image *image = NULL;
    const bool decoded =
        rfx_input_check_dimensions(heif_image_handle_get_width(handle),
                                   heif_image_handle_get_height(handle), job->name, job->error) &&
        check(job,
              heif_decode_image(handle, &image, heif_colorspace_RGB, layout_for(handle), NULL)) &&
        take_colors(handle, image, job) && take_pixels(image, job);
    if (image)
        heif_image_release(image);
    return decoded;
}

bool rfx_still_decode_heif(rfx_still_decoder *job)
{
    struct heif_context *context = heif_context_alloc();
    struct heif_image_handle *handle = NULL;
    const bool decoded = check(job, heif_context_read_from_memory_without_copy(
                                        context, job->file.data, job->file.size, NULL)) &&
                         check(job, heif_context_get_primary_image_handle(context, &handle)) &&
                         read_image(handle, job);
    if (handle)
        heif_image_handle_release(handle);
    heif_context_free(context);
    return decoded;
}
