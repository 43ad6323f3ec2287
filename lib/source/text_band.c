#include "source/text_band.h"

#include "base/hash.h"

typedef struct picture_asset {
    rfx_asset base;
    rfx_picture picture;
} picture_asset;

typedef struct picture_request {
    rfx_asset_request base;
    const rfx_text_layout *layout;
    const rfx_text_paint *paint;
    const rfx_kernels *kernels;
} picture_request;

static void free_picture(rfx_asset *asset)
{
    rfx_picture_free(&((picture_asset *)asset)->picture);
}

static bool load_picture(const rfx_asset_request *base, rfx_asset **asset,
                         const rfx_monitor *monitor, rfx_error *error)
{
    (void)monitor;
    const picture_request *request = (const picture_request *)base;
    picture_asset *painted = rfx_alloc(1, sizeof *painted, error);
    if (!painted)
        return false;
    *asset = &painted->base;
    painted->base.free_contents = free_picture;
    const bool loaded = rfx_text_layout_paint(request->layout, request->paint, request->kernels,
                                              &painted->picture, error);
    painted->base.bytes = rfx_picture_area(&painted->picture) * sizeof(rfx_pixel);
    return loaded;
}

bool rfx_text_band_paint(rfx_text_band *band, const rfx_text_layout *layout,
                         const rfx_text_paint *paint, const uint64_t *key, const rfx_clip *clip,
                         rfx_error *error)
{
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): it has no padding
    if (memcmp(paint, &band->paint, sizeof *paint) == 0)
        return true;
    rfx_text_band_free(band);
    if (key) {
        const picture_request request = {
            {rfx_hash_bytes(*key, paint, sizeof *paint), .load = load_picture},
            layout,
            paint,
            clip->kernels};
        band->asset =
            rfx_asset_acquire(clip->graph->cache, &request.base, clip->graph->monitor, error);
        if (!band->asset)
            return false;
        band->picture = ((const picture_asset *)band->asset)->picture;
    } else if (!rfx_text_layout_paint(layout, paint, clip->kernels, &band->picture, error)) {
        return false;
    }
    band->paint = *paint;
    return true;
}

void rfx_text_band_free(rfx_text_band *band)
{
    if (band->asset)
        rfx_asset_release(band->asset);
    else
        rfx_picture_free(&band->picture);
    *band = (rfx_text_band){0};
}
