/* The pictures that fonts keep their glyphs in. */
#include "base/file_info.h"
#include "text/bitmap/font_builder.h"

#include <stdlib.h>

/* How far a channel may be from a blend of two colours, and still count as one. */
enum { TOLERANCE = 8 };

bool rfx_font_file_read(const char *path, rfx_bytes *file, rfx_error *error)
{
    if (strcmp(path, "-") == 0 || rfx_file_info_of(path).kind == RFX_FILE_STREAM)
        return rfx_fail(error, "%s: a font must be a plain file", rfx_input_name_for_path(path));
    return rfx_bytes_read_file(path, file, error);
}

bool rfx_font_sheet_read(rfx_picture *sheet, const char *path, rfx_still_use use,
                         const rfx_monitor *monitor, rfx_error *error)
{
    rfx_bytes file = {0};
    const bool read = rfx_monitor_check(monitor, error) && rfx_font_file_read(path, &file, error) &&
                      rfx_still_decode(file, path, use, sheet, error);
    free(file.data);
    return read;
}

/* The dot product of two colours' differences from the background. */
static int dot(rfx_pixel a, rfx_pixel b, rfx_pixel background)
{
    int sum = 0;
    for (int i = 0; i < 3; i++)
        sum += (rfx_channel(a, i) - rfx_channel(background, i)) *
               (rfx_channel(b, i) - rfx_channel(background, i));
    return sum;
}

static int coverage(rfx_pixel pixel, rfx_pixel ink, rfx_pixel background)
{
    const int whole = dot(ink, ink, background);
    return whole ? RFX_CLAMP((255 * dot(pixel, ink, background) + whole / 2) / whole, 0, 255) : 0;
}

static bool is_blend(rfx_pixel pixel, rfx_pixel ink, rfx_pixel background)
{
    const int share = coverage(pixel, ink, background);
    for (int i = 0; i < 3; i++) {
        const int blend = rfx_channel(ink, i) * share + rfx_channel(background, i) * (255 - share);
        if (abs(255 * rfx_channel(pixel, i) - blend) > 255 * TOLERANCE)
            return false;
    }
    return true;
}

bool rfx_font_sheet_unblend(rfx_picture *sheet, rfx_pixel ink, rfx_pixel background)
{
    RFX_EACH (pixel, sheet->pixels, rfx_picture_area(sheet))
        if (!is_blend(*pixel, ink, background))
            return false;
    RFX_EACH (pixel, sheet->pixels, rfx_picture_area(sheet))
        *pixel = (ink & ~RFX_BLACK) | (rfx_pixel)coverage(*pixel, ink, background) << 24;
    return true;
}

void rfx_font_sheet_clear_background(rfx_picture *sheet, rfx_pixel background)
{
    rfx_pixel ink = background;
    RFX_EACH (pixel, sheet->pixels, rfx_picture_area(sheet))
        if (dot(*pixel, *pixel, background) > dot(ink, ink, background))
            ink = *pixel;
    if (rfx_font_sheet_unblend(sheet, ink, background))
        return;
    RFX_EACH (pixel, sheet->pixels, rfx_picture_area(sheet))
        *pixel = dot(*pixel, *pixel, background) ? *pixel | RFX_BLACK : RFX_TRANSPARENT;
}
