#include "picture.h"

#include "transport.h"

enum { CHECKER_SIDE = 16 };

#define COUNTED_SECONDS 0.5
/* The film's clock and the display's drift apart, which loses a frame now and then. */
#define SMOOTH_SHARE 0.85

typedef struct upload {
    picture *shown;
    SDL_Renderer *renderer;
} upload;

void picture_free(picture *shown)
{
    if (shown->texture)
        SDL_DestroyTexture(shown->texture);
    shown->texture = NULL;
}

static void upload_frame(void *context, const cached_frame *frame)
{
    const upload *to = context;
    picture *shown = to->shown;
    shown->frames_shown += frame->number != shown->number;
    shown->number = frame->number;
    if (frame->id.key == shown->id.key && frame->id.size == shown->id.size)
        return;
    shown->id = frame->id;
    if (frame->width != shown->width || frame->height != shown->height) {
        picture_free(shown);
        shown->texture =
            SDL_CreateTexture(to->renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STREAMING,
                              shown->width = frame->width, shown->height = frame->height);
    }
    if (shown->texture)
        SDL_UpdateTexture(shown->texture, NULL, frame->pixels,
                          frame->width * (int)sizeof *frame->pixels);
}

static void count_skips(picture *shown, playhead at, int refresh_rate)
{
    const double now = system_time(), seconds = now - shown->counted_since;
    const bool goes_on =
        at.is_playing && at.jumps == shown->jumps && is_in(at.loop, shown->last_due);
    /* The sound may move the clock back a little. */
    const int64_t moved = goes_on ? distance_in(at.loop, shown->last_due, at.frame) : 0;
    shown->frames_due += moved <= length_of(at.loop) / 2 ? moved : 0;
    shown->last_due = at.frame;
    shown->jumps = at.jumps;
    if (goes_on && seconds < COUNTED_SECONDS)
        return;
    const double possible = fmin((double)shown->frames_due, refresh_rate * seconds);
    const bool skips = goes_on && (double)shown->frames_shown + 1 < SMOOTH_SHARE * possible;
    shown->shown_rate = skips ? fmax((double)shown->frames_shown / seconds, 1) : 0;
    shown->counted_since = now;
    shown->frames_due = shown->frames_shown = 0;
}

void picture_update(picture *shown, const canvas *on, drawer *frames, playhead at, int refresh_rate)
{
    drawer_update(frames, at, upload_frame, &(upload){shown, on->renderer});
    count_skips(shown, at, refresh_rate);
}

bool picture_is_exact(const picture *shown, playhead at)
{
    return shown->id.size == FULL_SIZE &&
           shown->id.key == rfx_preview_frame_key(at.shown->preview, at.frame);
}

static void draw_checkers(const canvas *on, SDL_Rect area)
{
    fill(on, area, (SDL_Color){64, 64, 64, 255});
    for (int y = 0; y < area.h; y += CHECKER_SIDE)
        for (int x = y % (2 * CHECKER_SIDE); x < area.w; x += 2 * CHECKER_SIDE)
            fill(on,
                 (SDL_Rect){area.x + x, area.y + y, SDL_min(CHECKER_SIDE, area.w - x),
                            SDL_min(CHECKER_SIDE, area.h - y)},
                 (SDL_Color){92, 92, 92, 255});
}

void picture_draw(picture *shown, const canvas *on, const rfx_preview_info *info, SDL_Rect area)
{
    const double fit = fmin((double)area.w / info->width, (double)area.h / info->height);
    shown->zoom = info->is_pixel_art && fit >= 1 ? floor(fit) : fit;
    const int width = (int)lround(info->width * shown->zoom),
              height = (int)lround(info->height * shown->zoom);
    const SDL_Rect place = {area.x + (area.w - width) / 2, area.y + (area.h - height) / 2, width,
                            height};
    if (!shown->texture)
        return;
    if (info->has_alpha)
        draw_checkers(on, place);
    const bool is_whole =
        shown->zoom == floor(shown->zoom) && (shown->id.size == FULL_SIZE || info->is_pixel_art);
    SDL_SetTextureScaleMode(shown->texture, is_whole ? SDL_ScaleModeNearest : SDL_ScaleModeLinear);
    SDL_SetTextureBlendMode(shown->texture,
                            info->has_alpha ? SDL_BLENDMODE_BLEND : SDL_BLENDMODE_NONE);
    SDL_RenderCopy(on->renderer, shown->texture, NULL, &place);
}
