/* The bytes as a BMFont in any form, and as the characters of a grid font. */
#include "fuzz.h"

#include "text/bitmap/bitmap_font.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *path = file_of(data, size);
    rfx_error error;
    rfx_strings pages = {0};
    rfx_bmfont_list_pages(path, &pages, &error);
    rfx_strings_free(&pages);

    rfx_bitmap_font font = {0};
    if (rfx_bitmap_font_init_bmfont(&font, path, NULL, &error) &&
        !rfx_bitmap_font_find_glyph(&font, ' '))
        abort();
    rfx_bitmap_font_free(&font);

    /* Decoding a sheet is slow beside the rest, so only short inputs do it. */
    if (size >= 2 && size < 32) {
        char *chars = copy_of(data + 2, size - 2);
        const rfx_font_grid grid = {"logo.png", data[0], data[1], size > 2 ? chars : NULL};
        rfx_bitmap_font_init_grid(&font, &grid, NULL, &error);
        rfx_bitmap_font_free(&font);
        free(chars);
    }
    return 0;
}
