#include "image/palette.h"

#include "base/common.h"

/* Where `color` is, or where it would go. */
static size_t slot_of(const rfx_palette *palette, rfx_pixel color)
{
    size_t slot = color * 0x9e3779b1u >> (32 - RFX_PALETTE_HASH_BITS);
    while (palette->hashed[slot] && palette->colors[palette->hashed[slot] - 1] != color)
        slot = (slot + 1) % RFX_COUNT(palette->hashed);
    return slot;
}

bool rfx_palette_add(rfx_palette *palette, const rfx_pixel *pixels, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const size_t slot = slot_of(palette, pixels[i]);
        if (palette->hashed[slot])
            continue;
        if (palette->count == RFX_PALETTE_SIZE)
            return false;
        palette->colors[palette->count++] = pixels[i];
        palette->hashed[slot] = (uint16_t)palette->count;
    }
    return true;
}

void rfx_palette_index(const rfx_palette *palette, rfx_pixel *pixels, size_t count)
{
    for (size_t i = 0; i < count; i++)
        pixels[i] = palette->hashed[slot_of(palette, pixels[i])] - 1u;
}
