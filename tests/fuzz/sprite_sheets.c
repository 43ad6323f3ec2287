/* The bytes as a sprite sheet's JSON, and as a list of cells. */
#include "fuzz.h"

#include "media/sprite/sprite_sheet.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = copy_of(data, size);
    rfx_error error;
    rfx_indices indices = {0};
    rfx_indices_parse(text, &indices, &error);

    rfx_sprite_sheet sheet;
    if (rfx_sprite_sheet_init(&sheet, (rfx_bytes){(uint8_t *)text, size}, "sheet.json", &error)) {
        rfx_sprite_sheet_image(&sheet.json);
        indices.count = 0;
        for (const char *const *tag = RFX_CHOICES("walk", "run", "a"); *tag; tag++)
            rfx_sprite_sheet_find_tag(&sheet, *tag, &indices, &error);
        RFX_EACH (index, indices.items, indices.count) {
            if ((size_t)*index >= sheet.frame_count)
                abort();
            rfx_sprite_sheet_check_frame(&sheet, (size_t)*index, (rfx_size){16, 16}, &error);
        }
    }
    rfx_sprite_sheet_free(&sheet);
    free(indices.items);
    free(text);
    return 0;
}
