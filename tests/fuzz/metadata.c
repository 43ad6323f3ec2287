/* The bytes as each kind of picture whose metadata we find ourselves, and as a PSD. */
#include "fuzz.h"

#include "media/convert/metadata.h"
#include "media/still/psd.h"
#include "media/still/still.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static rfx_metadata (*const readers[])(rfx_bytes) = {
        rfx_metadata_read_png, rfx_metadata_read_jpeg, rfx_metadata_read_webp,
        rfx_metadata_read_bmp, rfx_metadata_read_tga};
    for (size_t i = 0; i < sizeof readers / sizeof *readers; i++) {
        const rfx_metadata found = readers[i]((rfx_bytes){(uint8_t *)data, size});
        if (found.orientation < 0 || found.orientation > 8)
            abort();
        free(found.profile.data);
    }
    const rfx_bytes file = {(uint8_t *)data, size};
    rfx_stored_palette_read(file);
    rfx_still_is_animated(file);
    /* A few bytes may claim a huge picture, which is slow and no fault. */
    rfx_psd psd;
    rfx_picture picture;
    if (RFX_HAS_TEXT(file, 0, "8BPS") && rfx_psd_init(&psd, file) &&
        (uint64_t)psd.width * psd.height < 1 << 20 &&
        rfx_still_decode(file, "a.psd", RFX_AS_SHOWN, &picture, &(rfx_error){0}))
        rfx_picture_free(&picture);
    return 0;
}
