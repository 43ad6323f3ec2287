#include "param/value_formula.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* A formula's least and greatest values are found by sampling it. */
enum { SAMPLES_PER_SECOND = 60, MOST_SAMPLES = 36000, SAMPLED_SECONDS = 20 };

/* An integral is the sum of whole blocks from 0, and then of steps, so its bits do not depend on
 * which sums the cache happens to hold. */
enum { BLOCKS_PER_SECOND = 4, STEPS_PER_BLOCK = 60, CACHED_BLOCKS = 32 };

struct rfx_integral_cache {
    rfx_keyframe
        sums[CACHED_BLOCKS]; /* each up to its `seconds`; indexed by block % CACHED_BLOCKS */
};

static pthread_mutex_t cache_lock = PTHREAD_MUTEX_INITIALIZER;

const rfx_clock rfx_unplaced_clock = {
    .film = &(const rfx_film_clock){.time_base = {.fps = {60, 1}, .bpm = {120, 1}},
                                    .levels = &(const rfx_sound_levels){0}},
    .start = {0, 1},
    .duration = {SAMPLED_SECONDS, 1},
};

bool rfx_text_is_formula(const rfx_param *param, const char *text)
{
    return rfx_param_is_animatable(param) && strchr(text, '=');
}

static bool has_slope(const rfx_param *param)
{
    return param->type == RFX_TYPE_LENGTH || param->type == RFX_TYPE_OFFSET ||
           param->type == RFX_TYPE_SPEED;
}

static rfx_formula *parse(const rfx_param *param, const char *text, rfx_error *error)
{
    if (param->type == RFX_TYPE_COLOR) {
        rfx_error_set(error, "--%s: a formula gives a number, so change a colour with keyframes",
                      param->name);
        return NULL;
    }
    const int parts = param->type == RFX_TYPE_POINT ? 3 : rfx_param_is_tuple(param) ? 2 : 1;
    const unsigned slope = !has_slope(param)               ? 0
                           : param->type == RFX_TYPE_SPEED ? RFX_INPUT_PIXEL_SPEED
                                                           : RFX_INPUT_PERCENT;
    rfx_error problem;
    rfx_formula *code = rfx_formula_parse_parts(
        text, RFX_INPUTS_OF_MOMENT | RFX_INPUT_SECONDS | RFX_INPUT_BEATS | slope, parts, &problem);
    if (code && param->type == RFX_TYPE_GAIN && rfx_formula_uses(code, RFX_INPUT_SOUND))
        rfx_error_set(&problem,
                      "level, bass and treble come from the mix, so a gain cannot use them");
    else if (code && rfx_formula_part_count(code) < parts && param->type != RFX_TYPE_PAIR)
        rfx_error_set(&problem, "it needs %d parts, such as [\"= 10 * time\", 0%s]", parts,
                      parts > 2 ? ", 0" : "");
    else if (code)
        return code;
    free(code);
    rfx_error_set(error, "--%s: in '%.500s', %.1400s", param->name, text, problem.message);
    return NULL;
}

bool rfx_formula_text_check(const rfx_param *param, const char *text, rfx_error *error)
{
    rfx_formula *code = parse(param, text, error);
    const bool parsed = code != NULL;
    free(code);
    return parsed;
}

static void read_levels(const rfx_sound_levels *levels, double seconds, double *bands)
{
    const double place = seconds * RFX_LEVELS_PER_SECOND, whole = floor(place);
    if (!(place >= 0 && place < (double)levels->count))
        return;
    const size_t index = (size_t)whole;
    for (int band = 0; band < RFX_BAND_COUNT; band++) {
        const double early = levels->items[index][band],
                     late = index + 1 < levels->count ? levels->items[index + 1][band] : 0;
        bands[band] = early + (late - early) * (place - whole);
    }
}

rfx_formula_vars rfx_clock_vars(const rfx_clock *clock, double seconds)
{
    const rfx_film_clock *film = clock->film;
    const double film_time = rfx_rational_to_double(clock->start) + seconds;
    rfx_formula_vars variables = {
        .time = seconds,
        /* Rounded, so that floor(beat) steps on a frame that is exactly on a beat. */
        .beat = round(film_time * rfx_rational_double_or(film->time_base.bpm, 0) / 60 * 1e9) / 1e9,
        .progress = RFX_CLAMP(seconds / rfx_rational_double_or(clock->duration, INFINITY), 0, 1),
        .time_base = &film->time_base,
    };
    read_levels(film->levels, film->sound_offset + film_time, variables.levels);
    return variables;
}

/* It may be out of range, or not finite. */
static rfx_keyframe evaluate(const rfx_value *value, const rfx_formula_vars *variables)
{
    rfx_formula_line parts[RFX_MAX_FORMULA_PARTS];
    rfx_formula_evaluate_parts(value->formula.code, variables, parts);
    const int count = rfx_formula_part_count(value->formula.code);
    rfx_keyframe now = {.seconds = variables->time};
    double *component = now.values;
    RFX_EACH (part, parts, count) {
        *component++ = part->start;
        if (has_slope(value->param))
            *component++ = part->slope;
    }
    if (value->param->type == RFX_TYPE_PAIR)
        now.values[1] = now.values[count - 1];
    return now;
}

static bool is_finite(const rfx_keyframe *key)
{
    bool finite = true;
    RFX_EACH (component, key->values, RFX_MAX_COMPONENTS)
        finite &= isfinite(*component) != 0;
    return finite;
}

/* Only the times of the shot's frames were checked, so at another the result may not be finite. */
rfx_keyframe rfx_value_for_vars(const rfx_value *value, const rfx_formula_vars *variables)
{
    rfx_keyframe now = evaluate(value, variables);
    if (!is_finite(&now))
        return value->keys[0];
    rfx_param_clamp_components(value->param, now.values);
    now.values[0] *= value->formula.factor;
    return now;
}

static rfx_formula_vars vars_at(const rfx_value *value, double clock_seconds)
{
    rfx_formula_vars variables = rfx_clock_vars(value->formula.clock, clock_seconds);
    variables.time += value->formula.lead;
    return variables;
}

rfx_keyframe rfx_value_formula_at(const rfx_value *value, double seconds)
{
    const rfx_formula_vars variables =
        vars_at(value, (seconds - value->formula.delay) * value->formula.speed);
    return rfx_value_for_vars(value, &variables);
}

double rfx_value_last_pulse(const rfx_value *value, double seconds, double limit)
{
    const struct rfx_value_formula *formula = &value->formula;
    rfx_formula_vars variables = vars_at(value, (seconds - formula->delay) * formula->speed);
    rfx_pulse_search search = {variables.time, variables.time + (limit - seconds) * formula->speed};
    variables.pulse_search = &search;
    evaluate(value, &variables);
    return seconds + (search.latest - variables.time) / formula->speed;
}

static void add_steps(const rfx_value *value, int64_t block, double end, rfx_keyframe *sum)
{
    for (int64_t step = block * STEPS_PER_BLOCK + 1; sum->seconds < end; step++) {
        const double next = fmin((double)step / (BLOCKS_PER_SECOND * STEPS_PER_BLOCK), end);
        rfx_value_add_integral(value, sum->seconds, next, sum);
        sum->seconds = next;
    }
}

static double start_of(int64_t block)
{
    return (double)block / BLOCKS_PER_SECOND;
}

rfx_keyframe rfx_value_formula_integral(const rfx_value *value, double seconds)
{
    /* Planning comes before the sound is measured, and its sums must not be kept. */
    const bool is_final = !rfx_formula_uses(value->formula.code, RFX_INPUT_SOUND) ||
                          value->formula.clock->film->levels->count;
    struct rfx_integral_cache unshared = {0};
    rfx_keyframe *sums =
        (is_final && value->formula.integrals ? value->formula.integrals : &unshared)->sums;
    const int64_t last = (int64_t)(seconds * BLOCKS_PER_SECOND);
    pthread_mutex_lock(&cache_lock);
    int64_t block = last;
    while (block > 0 && sums[block % CACHED_BLOCKS].seconds != start_of(block))
        block--;
    rfx_keyframe sum = block ? sums[block % CACHED_BLOCKS] : (rfx_keyframe){.seconds = 0};
    for (; block < last; block++) {
        add_steps(value, block, start_of(block + 1), &sum);
        sums[(block + 1) % CACHED_BLOCKS] = sum;
    }
    pthread_mutex_unlock(&cache_lock);
    add_steps(value, last, seconds, &sum);
    return sum;
}

bool rfx_value_set_clock(rfx_value *value, const rfx_clock *clock, rfx_arena *arena,
                         rfx_error *error)
{
    if (!rfx_value_is_formula(value))
        return true;
    value->formula.clock = clock;
    value->formula.integrals = NULL;
    const bool may_be_a_speed =
        value->param->type == RFX_TYPE_SPEED || value->param->type == RFX_TYPE_EXACT;
    return !may_be_a_speed || clock == &rfx_unplaced_clock ||
           RFX_NEW(arena, value->formula.integrals, 1, error);
}

static void widen(rfx_value *value, const rfx_formula_vars *variables)
{
    rfx_keyframe now = evaluate(value, variables);
    if (!is_finite(&now))
        return;
    rfx_param_clamp_components(value->param, now.values);
    rfx_keyframe *least = &value->keys[0], *greatest = &value->keys[1];
    for (int i = 0; i < RFX_MAX_COMPONENTS; i++) {
        least->values[i] = value->count ? fmin(least->values[i], now.values[i]) : now.values[i];
        greatest->values[i] =
            value->count ? fmax(greatest->values[i], now.values[i]) : now.values[i];
    }
    value->count = 2;
}

/* The sound is not measured yet, so each band is tried at its ends. */
static void find_bounds(rfx_value *value, rfx_time_range shown)
{
    static const double LEVELS[][RFX_BAND_COUNT] = {{0, 0, 0}, {0.5, 0.5, 0.5}, {1, 1, 1},
                                                    {1, 0, 0}, {0, 1, 0},       {0, 0, 1}};
    const bool follows_sound = rfx_formula_uses(value->formula.code, RFX_INPUT_SOUND);
    const double from = rfx_rational_double_or(shown.from, 0),
                 length = fmax(rfx_rational_double_or(shown.to, from + SAMPLED_SECONDS) - from, 0);
    const int samples = (int)fmin(length * SAMPLES_PER_SECOND, MOST_SAMPLES) + 1;
    for (int i = 0; i < samples; i++) {
        rfx_formula_vars variables = vars_at(value, from + length * i / samples);
        RFX_EACH (levels, LEVELS, follows_sound ? RFX_COUNT(LEVELS) : 1) {
            memcpy(variables.levels, *levels, sizeof *levels);
            widen(value, &variables);
        }
    }
    value->count = 2;
    /* It may leave 0 at a time that was not sampled, so what it turns on must be planned for. */
    if (value->keys[0].values[0] == 0 && value->keys[1].values[0] == 0)
        value->keys[1].values[0] = 1e-6;
    RFX_EACH (key, value->keys, value->count)
        rfx_param_clamp_components(value->param, key->values);
}

/* Turns a formula that does not depend on time into a value with one key. */
static bool fold(rfx_value *value, rfx_error *error)
{
    if (!rfx_value_check_clock(value, error) || !rfx_value_check_at(value, 0, error))
        return false;
    value->keys[0] = rfx_value_formula_at(value, 0);
    value->count = 1;
    value->formula = (struct rfx_value_formula){0};
    return true;
}

bool rfx_value_init_formula(rfx_value *value, const rfx_param *param, const char *text,
                            const rfx_clock *clock, rfx_time_range shown, rfx_arena *arena,
                            rfx_error *error)
{
    rfx_formula *code = parse(param, text, error);
    *value = (rfx_value){.param = param, .formula = {code, .speed = 1, .factor = 1}};
    const bool copied = code && rfx_value_delay(value, 0, arena, error);
    free(code);
    if (!copied || !RFX_NEW(arena, value->keys, 2, error) ||
        !rfx_value_set_clock(value, clock, arena, error))
        return false;
    /* A beat's length is not known on a clock that is in no film. */
    if (!rfx_formula_uses(value->formula.code,
                          RFX_INPUTS_OF_MOMENT |
                              (clock == &rfx_unplaced_clock ? RFX_INPUT_BEATS : 0)))
        return fold(value, error);
    find_bounds(value, shown);
    return true;
}

bool rfx_value_check_clock(const rfx_value *value, rfx_error *error)
{
    const rfx_formula *code = value->formula.code;
    const rfx_clock *clock = value->formula.clock;
    const char *name = value->param->name;
    if (rfx_formula_uses(code, RFX_INPUT_BEAT | RFX_INPUT_BEATS) &&
        !rfx_rational_is_set(clock->film->time_base.bpm))
        return rfx_fail(error, "--%s: its formula counts beats, so it needs a bpm", name);
    if (rfx_formula_uses(code, RFX_INPUT_PROGRESS) && !rfx_rational_is_set(clock->duration))
        return rfx_fail(error, "--%s: its formula uses progress, so it needs a duration", name);
    return !rfx_formula_uses(code, RFX_INPUT_SOUND) || clock->film->levels->count ||
           rfx_fail(error,
                    "--%s: its formula follows the sound, but there is none; give some audio",
                    name);
}

bool rfx_value_check_at(const rfx_value *value, double seconds, rfx_error *error)
{
    const rfx_param *param = value->param;
    const rfx_formula_vars variables = vars_at(value, seconds);
    const rfx_keyframe now = evaluate(value, &variables);
    if (!is_finite(&now))
        return rfx_fail(error, "--%s: at time %.6g s its formula is not a finite number",
                        param->name, variables.time);
    const bool is_share = param->min == 0 && param->max == 1;
    rfx_keyframe kept = now;
    rfx_param_clamp_components(param, kept.values);
    for (int i = 0; !is_share && i < RFX_MAX_COMPONENTS; i++)
        if (fabs(now.values[i] - kept.values[i]) > 1e-9)
            return rfx_fail(error,
                            "--%s: at time %.6g s its formula gives %.6g, which is out of range; "
                            "use %.10g to %.10g",
                            param->name, variables.time, now.values[i], param->min, param->max);
    return true;
}
