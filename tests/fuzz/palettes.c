/* The text as a .gpl or .hex file, and as a list of colours. */
#include "fuzz.h"

#include "effect/palette_colors.h"
#include "media/still/still.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    rfx_error error;
    const rfx_bytes bytes = {copy_of(data, size), size};
    rfx_palette_parse(&(rfx_palette){0}, (const char *)bytes.data, &error);
    /* Pictures are read by other people's decoders. */
    rfx_input *input = rfx_still_probe(bytes) || RFX_HAS_TEXT(bytes, 0, "GIF8")
                           ? NULL
                           : rfx_input_open_memory(bytes, "palette", &error);
    if (input)
        rfx_palette_read(&(rfx_palette){0}, input, NULL, &error);
    rfx_input_close(input);
    free(bytes.data);
    return 0;
}
