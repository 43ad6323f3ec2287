#include "panels.h"

#include "keys.h"

enum { GAP = 18, NARROWEST_VALUE = 64, WIDEST_VALUE = 240 };

#define PROBLEM_COLOR ((SDL_Color){96, 12, 24, 232})
#define KEYS_COLOR ((SDL_Color){16, 16, 22, 232})

typedef struct phrase {
    char text[96];
} phrase;

__attribute__((format(printf, 1, 2))) static phrase phrase_of(const char *format, ...)
{
    phrase made;
    va_list values;
    va_start(values, format);
    vsnprintf(made.text, sizeof made.text, format, values);
    va_end(values);
    return made;
}

/* What keeps the picture from being the render's own. */
static phrase describe_shortfall(playhead at, const picture *shown)
{
    static const char *const sizes[DETAIL_COUNT] = {"", "half size", "quarter size"};
    const char *size = sizes[shown->id.size];
    if (shown->width && !shown->texture)
        return phrase_of("too large for this display");
    if (!at.is_playing)
        return phrase_of("%s", picture_is_exact(shown, at) ? "" : "drawing");
    if (shown->shown_rate == 0)
        return phrase_of("%s", size);
    return phrase_of("%s%s%.0f of %.0f frames/s", size, *size ? ", " : "", shown->shown_rate,
                     at.shown->fps);
}

/* Gives the row without it. What has no room is left out. */
static SDL_Rect put_at_right(const canvas *on, const char *text, SDL_Rect row, SDL_Color color)
{
    const int width = labels_measure(on->labels, text);
    if (width > 0 && width <= row.w) {
        put_line(on, text, row.x + row.w - width, row, color);
        row.w -= width + GAP;
    }
    return row;
}

/* Times are given as a film file would take them. */
void draw_status(const canvas *on, const player *state, playhead at, const picture *shown,
                 SDL_Rect row)
{
    const rfx_preview_info *info = at.shown->info;
    const double time = time_of(at.shown, at.frame);
    row = put_at_right(on, "? keys", row, DIM_COLOR);
    row = put_at_right(on, phrase_of("%.0f%%", 100 * shown->zoom).text, row, DIM_COLOR);
    row = put_at_right(on, describe_shortfall(at, shown).text, row, ACCENT_COLOR);
    row = put_at_right(on, state->sound.is_muted ? "muted" : "", row, TEXT_COLOR);

    put_line(on, at.is_playing ? "\u25b6" : "\u25a0", row.x, row, ACCENT_COLOR);
    int x = put_line(on, phrase_of("%.2fs", info->start + time).text, row.x + 24, row, TEXT_COLOR);
    x = put_line(on, phrase_of("%lldf", (long long)at.frame).text, x + GAP, row, DIM_COLOR);
    if (info->bpm > 0)
        put_line(on, phrase_of("%.2fb", (time - info->first_beat) * info->bpm / 60).text, x + GAP,
                 row, DIM_COLOR);
}

typedef struct control_text {
    phrase name;
    const char *value;
    bool is_changed;
} control_text;

static control_text describe_control(const player *state, size_t index)
{
    const controls *all = &state->all;
    if (index >= all->number_count) {
        const size_t axis = index - all->number_count;
        const rfx_variant *variant = &state->shown->info->variants[axis];
        return (control_text){
            phrase_of("%s", variant->name),
            variant->choices.items[chosen_of(&state->changes, state->shown->info, axis)], false};
    }
    const number *control = &all->numbers[index];
    const char *value = number_text(all, &state->changes, index);
    return (control_text){control->input
                              ? phrase_of("%s #%zu", control->param->name, control->input)
                              : phrase_of("%s", control->param->name),
                          value ? value : "auto", state->changes.numbers[index][0]};
}

/* No width depends on the present value, so that nothing moves under the mouse. */
static int width_of_value(const canvas *on, const player *state, size_t index)
{
    if (index < state->all.number_count)
        return NARROWEST_VALUE + labels_measure(on->labels, state->all.numbers[index].suffix);
    const rfx_names choices = state->shown->info->variants[index - state->all.number_count].choices;
    size_t longest = 0;
    for (size_t i = 1; i < choices.count; i++)
        longest = strlen(choices.items[i]) > strlen(choices.items[longest]) ? i : longest;
    return SDL_min(labels_measure(on->labels, choices.items[longest]) + MARGIN, WIDEST_VALUE);
}

int lay_out_controls(const canvas *on, const player *state, int width, SDL_Rect *places)
{
    const size_t count = player_count_controls(state);
    SDL_Rect next = {0, 0, 0, ROW_HEIGHT};
    for (size_t i = 0; i < count; i++) {
        next.w = labels_measure(on->labels, describe_control(state, i).name.text) +
                 width_of_value(on, state, i) + 3 * MARGIN;
        if (next.x > 0 && next.x + next.w > width)
            next = (SDL_Rect){0, next.y + ROW_HEIGHT + MARGIN / 2, next.w, ROW_HEIGHT};
        places[i] = next;
        next.x += next.w + MARGIN / 2;
    }
    return count ? next.y + ROW_HEIGHT + MARGIN : 0;
}

void draw_controls(const canvas *on, const player *state, const SDL_Rect *places)
{
    for (size_t i = 0; i < player_count_controls(state); i++) {
        const control_text control = describe_control(state, i);
        const bool is_selected = i == state->selected;
        fill(on, places[i], is_selected ? ACTIVE_COLOR : BLOCK_COLOR);
        const int x = put_line(on, control.name.text, places[i].x + MARGIN, places[i],
                               is_selected ? TEXT_COLOR : DIM_COLOR);
        put_line(on, control.value, x + MARGIN, places[i],
                 control.is_changed ? ACCENT_COLOR : TEXT_COLOR);
    }
}

void draw_problem(const canvas *on, const problem *found, SDL_Rect area)
{
    char source[sizeof found->source + 32];
    snprintf(source, sizeof source, "%ld  %s", found->line, found->source);
    const SDL_Rect message = {area.x + 2 * MARGIN, area.y + MARGIN, area.w - 4 * MARGIN,
                              area.h - 3 * MARGIN - LINE_HEIGHT};
    const int used = labels_draw(on->labels, found->error.message, message, (SDL_Color){0}).y;
    const SDL_Rect line = {message.x, message.y + used + MARGIN, message.w,
                           message.h - used + LINE_HEIGHT};
    const int more =
        found->source[0] ? labels_draw(on->labels, source, line, (SDL_Color){0}).y + MARGIN : 0;
    fill(on, (SDL_Rect){area.x, area.y, area.w, used + more + 2 * MARGIN}, PROBLEM_COLOR);
    labels_draw(on->labels, found->error.message, message, TEXT_COLOR);
    if (more)
        labels_draw(on->labels, source, line, ACCENT_COLOR);
}

void draw_keys(const canvas *on, SDL_Rect area)
{
    int names = 0, meanings = 0, count = 0;
    for (; PREVIEW_KEYS[count].name; count++) {
        names = SDL_max(names, labels_measure(on->labels, PREVIEW_KEYS[count].name));
        meanings = SDL_max(meanings, labels_measure(on->labels, PREVIEW_KEYS[count].meaning));
    }
    const int width = names + meanings + 3 * GAP, height = count * LINE_HEIGHT + 2 * MARGIN;
    const SDL_Rect panel = {area.x + SDL_max(area.w - width, 0) / 2,
                            area.y + SDL_max(area.h - height, 0) / 2, width, height};
    fill(on, panel, KEYS_COLOR);
    for (int i = 0; i < count; i++) {
        const SDL_Rect row = {panel.x, panel.y + MARGIN + i * LINE_HEIGHT, width, LINE_HEIGHT};
        put_line(on, PREVIEW_KEYS[i].name, row.x + GAP, row, ACCENT_COLOR);
        put_line(on, PREVIEW_KEYS[i].meaning, row.x + names + 2 * GAP, row, TEXT_COLOR);
    }
}
