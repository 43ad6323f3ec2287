#include "film/film.h"

#include "film/delays.h"
#include "output/common/shard_info.h"

#include <stdlib.h>
#include <string.h>

static rfx_pixel choose_matte(const rfx_film_recipe *recipe)
{
    const rfx_color_option asked = recipe->cast->script->options.frame.background;
    const rfx_alpha_support alpha = recipe->format->alpha;
    const bool keeps_alpha =
        alpha == RFX_ALPHA_FULL ||
        (alpha == RFX_ALPHA_BINARY &&
         (asked.given ? asked.color == RFX_TRANSPARENT : recipe->cast->has_alpha));
    return keeps_alpha ? RFX_TRANSPARENT : RFX_BLACK;
}

rfx_pixel rfx_background_at(const rfx_film *film, const rfx_shot *shot, double seconds)
{
    const rfx_cast *cast = film->cast;
    rfx_options films = {.frame = cast->script->options.frame};
    rfx_shot_options shots = shot ? shot->asked->options : (rfx_shot_options){0};
    rfx_store_keyed(&cast->script->settings, &films,
                    seconds + rfx_to_double(shot ? shot->asked->start : cast->origin));
    if (shot)
        rfx_store_keyed(&shot->asked->settings, &shots, seconds);
    rfx_pixel background = film->matte;
    rfx_kernels_c.over(
        &background,
        shots.background.given ? &shots.background.color : &films.frame.background.color, 1);
    return background;
}

static bool copies_texels(const rfx_cast *cast)
{
    const rfx_shot *shot = cast->shots;
    const rfx_layer *layer = shot->layers;
    return cast->shot_count == 1 && shot->layer_count == 1 && cast->layout.motion.settles == 0 &&
           !layer->is_reel && !layer->links->traits.adds_colors && layer->link_count == 1 &&
           layer->filter == RFX_FILTER_NEAREST && layer->asked->options.opacity == 1 &&
           layer->asked->options.blend == RFX_BLEND_NORMAL;
}

static bool index_colors(rfx_film *film, rfx_error *error)
{
    const rfx_cast *cast = film->cast;
    const rfx_source *source = copies_texels(cast) ? cast->held.items[cast->held.count - 1] : NULL;
    if (!source || !source->few_colors)
        return true;

    /* The source's colours as they show, and then the background if it can show. */
    const int colors = source->palette.count;
    const size_t count =
        (size_t)colors + !rfx_layer_covers(cast->shots->layers, &cast->layout.frame);
    rfx_pixel shown[RFX_PALETTE_SIZE + 1];
    rfx_fill(shown, RFX_PALETTE_SIZE + 1, rfx_background_at(film, cast->shots, 0));
    rfx_kernels_c.over(shown, source->palette.colors, colors);
    if (!rfx_palette_add(&film->palette, shown, count))
        return true;
    rfx_palette_index(&film->palette, shown, count);
    film->background_index = shown[count - 1];

    const size_t area = rfx_picture_area(&source->picture);
    if (!rfx_picture_alloc(&film->indices, source->picture.width, source->picture.height, error))
        return false;
    uint32_t *indices =
        memcpy(film->indices.pixels, source->picture.pixels, area * sizeof *indices);
    rfx_palette_index(&source->palette, indices, area);
    for (size_t i = 0; i < area; i++)
        indices[i] = shown[indices[i]];
    return true;
}

static bool copy_motion(rfx_motion *copy, const rfx_motion *motion, rfx_error *error)
{
    *copy = *motion;
    if (!(copy->cycles.items = rfx_alloc(motion->cycles.count, sizeof(rfx_cycle), error)))
        return false;
    for (size_t i = 0; i < motion->cycles.count; i++)
        copy->cycles.items[i] = motion->cycles.items[i];
    return true;
}

static bool take_shard(rfx_film *film, rfx_shard shard, rfx_error *error)
{
    const int64_t all = film->timing.frames;
    film->frames = all;
    if (shard.count == 0)
        return true;
    film->first = rfx_shard_first_frame(shard, all);
    film->frames = rfx_shard_frame_count(shard, all);
    return shard.count <= all ||
           rfx_fail(error, "--shard: there are only %lld frames to share among %d parts",
                    (long long)all, shard.count);
}

static bool plan_timing(rfx_film *film, const rfx_film_recipe *recipe, rfx_error *error)
{
    const rfx_time_options *options = &recipe->cast->script->options.time;
    rfx_delays_choose_tick_rate(&film->motion, options, recipe->format);
    return rfx_plan_timing(options, &film->motion, recipe->format, recipe->output_name,
                           recipe->watch, &film->timing, error) &&
           (!rfx_is_given(film->motion.tick_rate) ||
            rfx_delays_merge_ticks(&film->timing, &film->motion, recipe->format, error));
}

/* Under --loops, one period may run past the film's end and into its start. */
static bool find_cuts(rfx_film *film, rfx_error *error)
{
    const rfx_timing *timing = &film->timing;
    const rfx_cast *cast = film->cast;
    const rfx_rational first = rfx_time_of_frame(timing, film->first);
    const int64_t end = RFX_MIN(timing->period, film->frames);
    for (int64_t passed = 0; passed <= timing->pass; passed += RFX_MAX(timing->pass, 1)) {
        RFX_EACH (shot, cast->shots, cast->shot_count > 1 ? cast->shot_count : 0) {
            const rfx_rational frames =
                rfx_plus(rfx_times(rfx_minus(shot->start, first), timing->fps), rfx_whole(passed));
            const int64_t cut = (int64_t)RFX_CEIL_DIV(frames.num, frames.den),
                          previous = film->cuts.count ? film->cuts.items[film->cuts.count - 1] : 0;
            if (shot->overlap.num == 0 && cut > previous && cut < end &&
                !RFX_APPEND(film->cuts, cut))
                return rfx_out_of_memory(error);
        }
    }
    return true;
}

bool rfx_film_init(rfx_film *film, const rfx_film_recipe *recipe, rfx_error *error)
{
    const rfx_options *options = &recipe->cast->script->options;
    film->cast = recipe->cast;
    film->matte = choose_matte(recipe);
    film->cpu = recipe->cpu;
    film->kernels = rfx_kernels_for(recipe->cpu);
    return copy_motion(&film->motion, &recipe->cast->layout.motion, error) &&
           plan_timing(film, recipe, error) && take_shard(film, options->part.shard, error) &&
           find_cuts(film, error) && (!recipe->format->takes_palette || index_colors(film, error));
}

void rfx_film_free(rfx_film *film)
{
    free(film->motion.cycles.items);
    free(film->timing.times);
    free(film->cuts.items);
    rfx_picture_free(&film->indices);
}

static bool is_always_opaque(const rfx_settings *settings, rfx_color_option color)
{
    bool opaque = rfx_alpha(color.color) == 255;
    const rfx_setting *setting = rfx_settings_find(settings, "background");
    for (size_t i = 0; setting && i < setting->keys.count; i++)
        opaque &= setting->keys.keys[i].values[3] == 255;
    return opaque;
}

bool rfx_film_is_opaque(const rfx_film *film)
{
    const rfx_cast *cast = film->cast;
    const bool backed =
        is_always_opaque(&cast->script->settings, cast->script->options.frame.background);
    bool opaque = backed || cast->shots->overlap.num == 0;
    RFX_EACH (shot, cast->shots, cast->shot_count) {
        const rfx_color_option own = shot->asked->options.background,
                               through = shot->asked->transition.color;
        bool covered = own.given ? is_always_opaque(&shot->asked->settings, own) : backed;
        RFX_EACH (layer, shot->layers, shot->layer_count)
            covered = covered || rfx_layer_covers(layer, &cast->layout.frame);
        opaque &= covered && (!through.given || rfx_alpha(through.color) == 255);
    }
    return opaque || film->matte == RFX_BLACK;
}
