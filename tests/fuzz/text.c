/* The bytes up to the first zero as a title, and any after it as a font. */
#include "fuzz.h"

#include "text/painter.h"

static bool find_nothing(rfx_font_chain *chain, uint32_t character, size_t *attempt,
                         const rfx_font **font, rfx_error *error)
{
    (void)chain, (void)character, (void)error;
    ++*attempt;
    *font = NULL;
    return true;
}

static void set_and_paint(const char *utf8, const rfx_font *font)
{
    rfx_error error;
    rfx_arena arena = {0};
    rfx_font_chain chain = {{&font, 1, 1}, .find_fallback = find_nothing};
    const rfx_layout_params params = {
        font,         .size = 20,         .width = 90, .height = 60, .line_height = 1.2,
        .outline = 1, .magnification = 1, .density = 1};
    const rfx_text_paint paint = {{.scale = {1.5, 1.5}, .offset = {-9, -9}},
                                  .to = RFX_BLACK,
                                  .shown_clusters = UINT32_MAX,
                                  .width = 64,
                                  .height = 48};
    rfx_unicode_text text;
    rfx_shaped_text shaped = {0};
    rfx_text_layout layout;
    rfx_picture picture = {0};
    if (rfx_unicode_text_init(&text, utf8, &arena, &error) &&
        rfx_shaped_text_init(&shaped, &text, &chain, true, &arena, &error) &&
        rfx_text_layout_init(&layout, &shaped, &params, &arena, &error))
        rfx_text_layout_paint(&layout, &paint, &rfx_kernels_c, &picture, &error);
    rfx_picture_free(&picture);
    rfx_shaped_text_free(&shaped);
    rfx_arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *utf8 = copy_of(data, size);
    const size_t start = strlen(utf8) + 1;
    rfx_error error;
    rfx_font font = {0};
    if (start < size
            ? rfx_font_init_bytes(
                  &font, (rfx_bytes){copy_of(data + start, size - start), size - start}, 0, &error)
            : rfx_font_init_builtin(&font, &error))
        set_and_paint(utf8, &font);
    rfx_font_free(&font);
    free(utf8);
    return 0;
}
