#include "timeline.h"

enum { LEAST_TICK_SPACING = 6, NARROWEST_NAMED_SHOT = 24 };

static int x_of(const revision *shown, SDL_Rect area, double time)
{
    return area.x + (int)lround(time / shown->duration * area.w);
}

int64_t timeline_frame_at(const revision *shown, SDL_Rect area, int x)
{
    return frame_at(shown, (x - area.x + 0.5) / area.w * shown->duration);
}

/* Beats, with every fourth taller; or with no tempo, seconds and every fifth. */
static void draw_ticks(const canvas *on, const revision *shown, SDL_Rect area)
{
    const rfx_preview_info *info = shown->info;
    const int group = info->bpm > 0 ? 4 : 5;
    double step = info->bpm > 0 ? 60 / info->bpm : 1;
    while (step / shown->duration * area.w < LEAST_TICK_SPACING)
        step *= group;
    for (int64_t i = (int64_t)ceil(-info->first_beat / step);
         info->first_beat + (double)i * step < shown->duration; i++) {
        const int height = i % group ? TICK_HEIGHT / 2 - 1 : TICK_HEIGHT - 1;
        const int x = x_of(shown, area, info->first_beat + (double)i * step);
        fill(on, (SDL_Rect){x, area.y + TICK_HEIGHT - 1 - height, 1, height},
             i % group ? DIM_COLOR : TEXT_COLOR);
    }
}

static void draw_shot(const canvas *on, playhead at, const shot *own, SDL_Rect block)
{
    const bool plays = is_in(at.loop, own->frames.first);
    fill(on, block,
         is_in(own->frames, at.frame) ? ACTIVE_COLOR
         : plays                      ? BLOCK_COLOR
                                      : BACKDROP_COLOR);
    char digits[24];
    snprintf(digits, sizeof digits, "%zu", own->number);
    block.w -= MARGIN / 2;
    if (own->number && block.w >= NARROWEST_NAMED_SHOT)
        put_line(on, own->name ? own->name : digits, block.x + MARGIN, block,
                 plays ? TEXT_COLOR : DIM_COLOR);
}

void timeline_draw(const canvas *on, playhead at, SDL_Rect area)
{
    const revision *shown = at.shown;
    draw_ticks(on, shown, area);
    /* It goes by pixels, since a film may have far more shots. */
    for (int x = area.x, end; x < area.x + area.w; x = end) {
        const shot *own = &shown->shots[shot_at(shown, timeline_frame_at(shown, area, x))];
        end = SDL_max(x_of(shown, area, time_of(shown, own->frames.end)), x + 1);
        draw_shot(on, at, own,
                  (SDL_Rect){x, area.y + TICK_HEIGHT, SDL_max(end - x - 1, 1), ROW_HEIGHT});
    }
    fill(on, (SDL_Rect){x_of(shown, area, time_of(shown, at.frame)), area.y, 2, area.h},
         ACCENT_COLOR);
}
