/* Prints a digest of each scanline effect through every kernel, at the best CPU level. It needs no
 * codec, so that it also runs under an emulator. */
#include "base/common.h"
#include "effect/scanline.h"
#include "require.h"
#include "support/digest.h"
#include "support/random.h"

#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 61, WIDTH = 202, HEIGHT = 90 };

static unsigned long long digest_frame(const rfx_scanline *effect, const void *values,
                                       rfx_sampler_params params)
{
    const rfx_moment moment = {.t = 0.37, .source = {SIDE, SIDE}, .visible = {0, 0, 1, 1}};
    rfx_pixel drawn[WIDTH + RFX_ROW_PADDING] = {0}, laid[WIDTH + RFX_ROW_PADDING] = {0};
    uint8_t yuv[3 * WIDTH];
    unsigned long long digest = EMPTY_DIGEST;
    rfx_sampler sampler;
    require(rfx_sampler_init(&sampler, &params, &error));
    for (int y = 0; y < HEIGHT; y++) {
        rfx_span spans[RFX_MOST_SPANS];
        if (!effect->row(values, &moment, (y + 0.5) / HEIGHT, spans))
            continue;
        rfx_span span = spans[0];
        span.du /= WIDTH;
        span.dv /= WIDTH;
        span.down.u = (y % 9) * span.du;
        span.down.v = (1 + y % 5) / (double)HEIGHT;
        rfx_sampler_forget(&sampler);
        if (rfx_sampler_draw(&sampler, &span, drawn, WIDTH) == RFX_SPAN_MISSED)
            rfx_pixels_fill(drawn, WIDTH, RFX_TRANSPARENT);
        sampler.kernels->over(laid, drawn, WIDTH);
        sampler.kernels->to_yuv(
            (rfx_yuv_rows){yuv, yuv + WIDTH, yuv + 2 * WIDTH, yuv + 5 * WIDTH / 2}, drawn, laid,
            WIDTH);
        digest = digest_of(digest_of(digest_of(digest, drawn, sizeof drawn), laid, sizeof laid),
                           yuv, sizeof yuv);
    }
    rfx_sampler_free(&sampler);
    return digest;
}

extern const rfx_node_kind rfx_scroll_effect, rfx_gradius_effect, rfx_darius_effect,
    rfx_xexex_effect, rfx_earthbound_effect, rfx_bands_effect, rfx_floor_effect, rfx_water_effect,
    rfx_haze_effect, rfx_mode7_effect, rfx_road_effect, rfx_twister_effect;

int main(void)
{
    const rfx_node_kind *const effects[] = {
        &rfx_scroll_effect,     &rfx_gradius_effect, &rfx_darius_effect, &rfx_xexex_effect,
        &rfx_earthbound_effect, &rfx_bands_effect,   &rfx_floor_effect,  &rfx_water_effect,
        &rfx_haze_effect,       &rfx_mode7_effect,   &rfx_road_effect,   &rfx_twister_effect};
    rfx_picture picture;
    require(rfx_picture_alloc(&picture, SIDE, SIDE, &error));
    random_pixels(&(generator){1}, picture.pixels, SIDE * SIDE);
    picture.opaque = false;
    for (size_t i = 0; i < RFX_COUNT(effects); i++) {
        void *values = calloc(1, effects[i]->values_size);
        require(values && rfx_params_init(effects[i]->info.params, values, &error));
        for (rfx_filter filter = RFX_FILTER_NEAREST; filter <= RFX_FILTER_SMOOTH; filter++) {
            printf("%s %s", effects[i]->info.name,
                   RFX_CHOICES("", "nearest", "linear", "area", "smooth")[filter]);
            for (rfx_edge edge = RFX_EDGE_WRAP; edge <= RFX_EDGE_TRANSPARENT; edge++)
                printf(" %016llx",
                       digest_frame(effects[i]->data, values,
                                    (rfx_sampler_params){.kernels = rfx_kernels_for(rfx_cpu_best()),
                                                         .picture = &picture,
                                                         .filter = filter,
                                                         .edges = {edge, edge}}));
            putchar('\n');
        }
        rfx_params_free(effects[i]->info.params, values);
        free(values);
    }
    rfx_picture_free(&picture);
    return EXIT_SUCCESS;
}
