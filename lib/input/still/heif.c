/* HEIC and AVIF, through libheif. FFmpeg would drop their alpha, their tiles and their turn. */
#include "input/still/decoders.h"
#include "input/still/develop.h"
#include "input/still/still.h"

#include <libheif/heif.h>
#include <stdlib.h>

static bool check(const rfx_decoding *job, struct heif_error status)
{
    return status.code == heif_error_Ok || rfx_cannot_decode(job, status.message);
}

static bool take_colors(const struct heif_image_handle *handle, const struct heif_image *image,
                        rfx_decoding *job)
{
    rfx_metadata *metadata = &job->metadata;
    metadata->channels =
        heif_image_handle_is_premultiplied_alpha(handle) ? RFX_PREMULTIPLIED : RFX_STRAIGHT;
    const size_t size = heif_image_handle_get_raw_color_profile_size(handle);
    if (size) {
        metadata->profile = (rfx_bytes){rfx_alloc(size, 1, job->error), size};
        return metadata->profile.data &&
               check(job, heif_image_handle_get_raw_color_profile(handle, metadata->profile.data));
    }
    struct heif_color_profile_nclx *tags = NULL;
    if (heif_image_handle_get_nclx_color_profile(handle, &tags).code != heif_error_Ok &&
        heif_image_get_nclx_color_profile(image, &tags).code != heif_error_Ok)
        return true;
    const bool is_hdr =
        tags->transfer_characteristics == heif_transfer_characteristic_ITU_R_BT_2100_0_PQ ||
        tags->transfer_characteristics == heif_transfer_characteristic_ITU_R_BT_2100_0_HLG;
    metadata->profile = rfx_profile_for((enum AVColorPrimaries)tags->color_primaries);
    heif_nclx_color_profile_free(tags);
    return !is_hdr || rfx_cannot_decode(job, "it is HDR; export it in SDR");
}

static bool read_image(const struct heif_image_handle *handle, rfx_decoding *job)
{
    struct heif_image *image = NULL;
    bool decoded =
        rfx_check_picture_size(heif_image_handle_get_width(handle),
                               heif_image_handle_get_height(handle), job->name, job->error) &&
        check(job, heif_decode_image(handle, &image, heif_colorspace_RGB,
                                     heif_chroma_interleaved_RGBA, NULL)) &&
        take_colors(handle, image, job) &&
        rfx_start_picture(job, heif_image_get_width(image, heif_channel_interleaved),
                          heif_image_get_height(image, heif_channel_interleaved));
    int stride = 0;
    const uint8_t *rows =
        decoded ? heif_image_get_plane_readonly(image, heif_channel_interleaved, &stride) : NULL;
    for (int y = 0; rows && y < job->picture.height; y++)
        memcpy(rfx_picture_row(&job->picture, y), rows + (ptrdiff_t)y * stride,
               (size_t)job->picture.width * sizeof(rfx_pixel));
    if (image)
        heif_image_release(image);
    return decoded;
}

bool rfx_decode_heif(rfx_decoding *job)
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
