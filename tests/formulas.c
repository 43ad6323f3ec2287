/* The effects against a double-precision statement of their formulas, on seeded random cases, and
 * against the original shaders' frames. Nothing here shares code with the library. */
#include "support/harness.h"
#include "support/random.h"

#include <math.h>
#include <stdlib.h>

#define TEXEL_TOLERANCE 0.002

typedef enum effect { SCROLL, GRADIUS, DARIUS, XEXEX } effect;
typedef enum edge { WRAP, CLAMP, MIRROR, TRANSPARENT } edge;
typedef enum fit { COVER, CONTAIN, STRETCH, NONE } fit;
typedef enum direction { LEFT, RIGHT, UP, DOWN } direction;

static const char *const EFFECTS[] = {"scroll", "gradius", "darius", "xexex"};
static const char *const EDGES[] = {"wrap", "clamp", "mirror", "transparent"};
static const char *const FITS[] = {"cover", "contain", "stretch", "none"};
static const char *const DIRECTIONS[] = {"left", "right", "up", "down"};

typedef struct scenario {
    effect effect;
    clip source;
    int width, height;
    fit fit;
    edge across, down;
    int speed_thousandths, start_ms;
    direction direction;
    int lanes, ysize;
    double depth, waves, xo, yo, horizon;
    bool diverge;
} scenario;

/* Where a pixel reads, in texels. */
typedef struct reading {
    bool shown;
    bool doubtful; /* it lies on a border, where either answer is right */
    double x, y;
    double first_row, last_row; /* the centres that filters may use */
} reading;

static double lap_of(const scenario *s)
{
    const bool across = s->effect != DARIUS && (s->effect != SCROLL || s->direction <= RIGHT);
    const bool down = s->effect == XEXEX || (s->effect == SCROLL && s->direction >= UP);
    const long long loop =
        (across && s->across == MIRROR) || (down && s->down == MIRROR) ? 2000000 : 1000000;
    return (double)(((long long)s->speed_thousandths * s->start_ms % loop + loop) % loop) / 1e6;
}

static void apply_effect(const scenario *s, double u, double v, double xo, double yo, reading *at)
{
    const double t = lap_of(s);
    if (s->effect == SCROLL) {
        u += s->direction == LEFT ? t : s->direction == RIGHT ? -t : 0;
        v += s->direction == UP ? t : s->direction == DOWN ? -t : 0;
    } else if (s->effect == GRADIUS) {
        /* A row exactly between two strips belongs to the lower. */
        const double strip = floor(v * s->ysize + 1e-9);
        at->doubtful = at->doubtful || v * s->ysize > strip + 1 - 1e-4;
        u += t * (fmod(strip, s->lanes) + 1);
        if (s->lanes > 1) {
            at->first_row = floor(strip * s->source.height / s->ysize) + 0.5;
            at->last_row = ceil((strip + 1) * s->source.height / s->ysize) - 0.5;
        }
    } else if (s->effect == DARIUS) {
        u += s->depth * sin(2 * M_PI * (s->waves * v - t));
    } else {
        const double y = 2 * (v - yo);
        at->doubtful = at->doubtful || fabs(fabs(y) - s->horizon) < 1e-9;
        at->shown = at->shown && fabs(y) >= s->horizon;
        u = (u - xo) / fabs(y) + t;
        v = s->diverge ? v - t * copysign(1, y) : v + t;
    }
    at->x = u * s->source.width;
    at->y = v * s->source.height;
}

static reading read_at(const scenario *s, int x, int y)
{
    double across = (double)s->width / s->source.width, down = (double)s->height / s->source.height;
    if (s->fit != STRETCH)
        across = down = s->fit == COVER  ? fmax(across, down)
                        : s->fit == NONE ? 1
                                         : fmin(across, down);
    const double width = s->source.width * across, height = s->source.height * down;
    double left = (s->width - width) / 2, top = (s->height - height) / 2;
    if (s->fit == NONE) {
        left = floor(left);
        top = floor(top);
    }
    const double u = (x + 0.5 - left) / width, v = (y + 0.5 - top) / height;
    const double inside = fmin(fmin(u, 1 - u), fmin(v, 1 - v));
    reading at = {inside > 0, fabs(inside) < 1e-9, 0, 0, -INFINITY, INFINITY};
    apply_effect(s, u, v, (fmax(-left, 0) + s->xo * fmin(width, s->width)) / width,
                 (fmax(-top, 0) + s->yo * fmin(height, s->height)) / height, &at);
    return at;
}

static int fold(double position, int size, edge mode)
{
    const double texel = floor(position), laps = floor(texel / size), within = texel - laps * size;
    if (laps == 0 || mode == WRAP)
        return (int)within;
    if (mode == MIRROR)
        return (int)(fmod(laps, 2) == 0 ? within : size - 1 - within);
    return mode == TRANSPARENT ? -1 : laps < 0 ? 0 : size - 1;
}

static uint32_t texel(const scenario *s, double x, double y)
{
    const int column = fold(x, s->source.width, s->across),
              row = fold(y, s->source.height, s->down);
    return column < 0 || row < 0 ? 0 : *pixel_at(s->source, 0, column, row);
}

static bool is_nearest(const scenario *s, reading at, uint32_t pixel)
{
    for (int corner = 0; corner < 4; corner++)
        if (pixel == texel(s, at.x + (corner & 1 ? 1 : -1) * TEXEL_TOLERANCE,
                           at.y + (corner & 2 ? 1 : -1) * TEXEL_TOLERANCE))
            return true;
    return false;
}

static double premultiplied(uint32_t pixel, int c)
{
    return channel(pixel, c) * (c == 3 ? 1 : channel(pixel, 3) / 255.0);
}

/* Rounding a colour and its alpha costs half a level each. */
static bool is_linear(const scenario *s, reading at, uint32_t pixel)
{
    const double x = at.x - 0.5, y = fmin(fmax(at.y, at.first_row), at.last_row) - 0.5;
    const double right = x - floor(x), below = y - floor(y);
    for (int c = 0; c < 4; c++) {
        double blend = 0;
        for (int tap = 0; tap < 4; tap++)
            blend += (tap & 1 ? right : 1 - right) * (tap & 2 ? below : 1 - below) *
                     premultiplied(texel(s, floor(x) + (tap & 1), floor(y) + (tap >> 1)), c);
        if (fabs(premultiplied(pixel, c) - blend) > (c == 3 ? 0.55 : 1.05))
            return false;
    }
    return channel(pixel, 3) > 0 || pixel == 0;
}

static double random_decimal(generator *random, int low, int high)
{
    return random_int(random, low * 10000, high * 10000) / 10000.0;
}

static int random_side(generator *random, int most)
{
    return random_int(random, 0, 7) ? random_int(random, 1, most) : random_int(random, 1, 2);
}

static scenario random_scenario(int seed)
{
    generator random = {seed};
    const bool wide_source = seed % 11 == 0, wide_frame = seed % 7 == 0;
    const int columns = wide_source ? random_int(&random, 4000, 8192) : random_side(&random, 90);
    scenario s = {.effect = (effect)(seed % 4)};
    s.source = noise(columns, random_side(&random, wide_source ? 4 : 60), 0, seed);
    if (seed % 3 == 0)
        random_pixels(&random, s.source.pixels, columns * s.source.height);
    s.width = wide_frame ? random_int(&random, 7679, 8192) : random_side(&random, 150);
    s.height = random_side(&random, wide_frame ? 6 : 70);
    s.fit = wide_source || wide_frame ? STRETCH : (fit)random_int(&random, COVER, NONE);
    s.across = (edge)random_int(&random, WRAP, TRANSPARENT);
    s.down = (edge)random_int(&random, WRAP, TRANSPARENT);
    s.speed_thousandths = random_int(&random, -3000, 3000);
    s.start_ms = random_int(&random, 0, seed % 2 ? 5000 : 1000000000);
    s.direction = (direction)random_int(&random, LEFT, DOWN);
    s.lanes = random_int(&random, 1, 9);
    s.ysize = random_int(&random, 0, 1) ? s.source.height : random_int(&random, 1, 100);
    s.depth = random_decimal(&random, -2, 2);
    s.waves = random_decimal(&random, -9, 9);
    s.xo = random_decimal(&random, -1, 2);
    s.yo = random_decimal(&random, 0, 1);
    s.horizon = random_int(&random, 1, 300) / 1000.0;
    s.diverge = random_int(&random, 0, 1);
    return s;
}

static const char *options_of(const scenario *s, const char *filter)
{
    const char *own[] = {
        text("direction=%s", DIRECTIONS[s->direction]),
        text("lanes=%d ysize=%d", s->lanes, s->ysize),
        text("depth=%.4f waves=%.4f", s->depth, s->waves),
        text("xo=%.4f yo=%.4f horizon=%.3f diverge=%s", s->xo, s->yo, s->horizon,
             s->diverge ? "true" : "false"),
    };
    return text("%s filter=%s size=%dx%d fit=%s edge=%s,%s speed=%d/1000 start=%dms frames=1",
                own[s->effect], filter, s->width, s->height, FITS[s->fit], EDGES[s->across],
                EDGES[s->down], s->speed_thousandths, s->start_ms);
}

static void check_filter(const char *filter, bool (*is_right)(const scenario *, reading, uint32_t))
{
    long shown = 0;
    for (int seed = 1; seed <= 600; seed++) {
        const scenario s = random_scenario(seed);
        save_png("in.png", s.source);
        const char *options = options_of(&s, filter);
        const clip frame = draw(EFFECTS[s.effect], "in.png", options);
        for (int i = 0; i < s.width * s.height; i++) {
            const reading at = read_at(&s, i % s.width, i / s.width);
            shown += frame.pixels[i] != 0 && !at.doubtful;
            if (!at.doubtful && !(at.shown ? is_right(&s, at, frame.pixels[i]) : !frame.pixels[i]))
                fail_msg("seed %d: %s %s: pixel %d,%d is %08x, but reads %.4f,%.4f", seed,
                         EFFECTS[s.effect], options, i % s.width, i / s.width, frame.pixels[i],
                         at.x, at.y);
        }
    }
    assert_true(shown > 1000000);
}

static void nearest_follows_the_formulas(void **state)
{
    check_filter("nearest", is_nearest);
}

static void linear_follows_the_formulas(void **state)
{
    check_filter("linear", is_linear);
}

static void check_against_shader(const scenario *s, const char *name, int frame)
{
    const char *reference = text("%s/reference", getenv("SHARED"));
    const clip theirs = decode(text("%s/godot/%s-%d.png", reference, name, frame));
    const clip ours = draw(
        EFFECTS[s->effect], text("%s/chart.png", reference),
        text("filter=nearest start=%d/60 frames=1 %s", frame, s->diverge ? "diverge=true" : ""));
    assert_int_equal(ours.width * ours.height, theirs.width * theirs.height);
    int different = 0;
    for (int i = 0; i < ours.width * ours.height; i++) {
        if (ours.pixels[i] == theirs.pixels[i])
            continue;
        different++;
        /* Only xexex differs: at default settings, on a texel's border. */
        const int column = i % ours.width, row = i / ours.width;
        const double y = 2 * (row + 0.5) / ours.height - 1;
        const double x = (((column + 0.5) / ours.width - 0.33) / fabs(y) + frame / 120.0) * 512;
        assert_int_equal(s->effect, XEXEX);
        assert_true(fabs(x - round(x)) < TEXEL_TOLERANCE);
    }
    assert_in_range(different, 0, 15);
}

static void defaults_match_the_original_shaders(void **state)
{
    need_shared();
    for (int frame = 7; frame <= 53; frame += 46) {
        for (effect e = SCROLL; e <= XEXEX; e++)
            check_against_shader(&(scenario){.effect = e}, EFFECTS[e], frame);
        check_against_shader(&(scenario){.effect = XEXEX, .diverge = true}, "xexex-diverge", frame);
    }
}

static void every_cpu_level_draws_the_same(void **state)
{
    static const char *const levels[] = {"neon", "avx2", "avx512"};
    save_png("in.png", noise(2, 2, 0, 1));
    for (size_t i = 0; i < COUNT(levels); i++) {
        if (run("rasterfx scroll in.png --format null -n 1 --cpu %s", levels[i]).status != 0)
            continue;
        for (int seed = 1001; seed <= 1150; seed++) {
            const scenario s = random_scenario(seed);
            save_png("in.png", s.source);
            const char *options = text(
                "%s pixel=%d background=%s", options_of(&s, seed % 5 < 2 ? "nearest" : "linear"),
                seed % 13 ? 1 : 3, seed % 9 < 4 ? "#20408080" : "transparent");
            const char *effect_name = EFFECTS[s.effect];
            assert_int_equal(
                largest_difference(
                    draw(effect_name, "in.png", text("%s cpu=c", options)),
                    draw(effect_name, "in.png", text("%s cpu=%s", options, levels[i]))),
                0);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(nearest_follows_the_formulas),
        TEST(linear_follows_the_formulas),
        TEST(defaults_match_the_original_shaders),
        TEST(every_cpu_level_draws_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
