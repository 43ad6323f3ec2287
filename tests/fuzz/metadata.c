/* The bytes as each kind of picture whose metadata we find ourselves. */
#include "fuzz.h"

#include "input/still/metadata.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static rfx_metadata (*const readers[])(rfx_bytes) = {rfx_png_metadata,  rfx_jpeg_metadata,
                                                         rfx_webp_metadata, rfx_psd_metadata,
                                                         rfx_bmp_metadata,  rfx_tga_metadata};
    for (size_t i = 0; i < sizeof readers / sizeof *readers; i++) {
        const rfx_metadata found = readers[i]((rfx_bytes){(uint8_t *)data, size});
        if (found.orientation < 0 || found.orientation > 8)
            abort();
        free(found.profile.data);
    }
    rfx_stored_palette_of((rfx_bytes){(uint8_t *)data, size});
    return 0;
}
