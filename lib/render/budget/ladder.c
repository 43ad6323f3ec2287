#include "render/budget/ladder.h"

#include "output/video/video_encoder.h"

#include <math.h>
#include <sleef.h>

enum { MOST_STAGES = 8, STEPS_PER_STAGE = 128 };

/* Shares of the file. Sound keeps the least until the last stage, since less would save little. It
 * is down to the most before the picture is any worse than usual. */
#define LEAST_SOUND_SHARE 0.1
#define MOST_SOUND_SHARE 0.5

/* Stages are in the order of rfx_rung_setting, and rungs lie evenly between them. A rate, a side or
 * a number of colours is the most that is allowed. */
#define ANY 1e6

typedef struct rfx_ladder_shape {
    double usual_crf, crf_step;
    double weights[RFX_RUNG_SETTING_COUNT]; /* of each setting's effect, in a position */
    double stages[MOST_STAGES][RFX_RUNG_SETTING_COUNT];
} rfx_ladder_shape;

static const rfx_ladder_shape H264 = {
    RFX_X264_USUAL_CRF,
    0.1,
    {0.115, 0, 0, -0.1, -0.3, -1.3},
    {{8, 0, 0, 192, ANY, ANY},
     {20, 0, 0, 192, ANY, ANY},
     {28, 0, 0, 128, ANY, ANY},
     {36, 0, 0, 96, ANY, ANY},
     {36, 0, 0, 96, 30, ANY},
     {36, 0, 0, 48, 30, 320},
     {42, 0, 0, 32, 15, 160},
     {51, 0, 0, 24, 5, 64}},
};

static const rfx_ladder_shape VP9 = {
    RFX_VP9_USUAL_CRF,
    1,
    {0.05, 0, 0, -0.1, -0.5, -1.3},
    {{4, 0, 0, 192, ANY, ANY},
     {28, 0, 0, 192, ANY, ANY},
     {40, 0, 0, 96, ANY, ANY},
     {54, 0, 0, 64, ANY, ANY},
     {54, 0, 0, 64, 30, ANY},
     {54, 0, 0, 32, 30, 320},
     {58, 0, 0, 24, 15, 160},
     {63, 0, 0, 12, 5, 64}},
};

static const rfx_ladder_shape WEBP = {
    RFX_WEBP_USUAL_CRF,
    0.5,
    {0.03, 0, 0, 0, -1, -1.6},
    {{1, 0, 0, 0, ANY, ANY},
     {55, 0, 0, 0, ANY, ANY},
     {55, 0, 0, 0, 15, ANY},
     {55, 0, 0, 0, 15, 240},
     {63, 0, 0, 0, 10, 128},
     {63, 0, 0, 0, 2, 32}},
};

static const rfx_ladder_shape GIF = {
    0,
    1,
    {0, 0.48, -0.12, 0, -0.85, -1.8},
    {{0, 0, 256, 0, ANY, ANY},
     {0, 60, 256, 0, ANY, ANY},
     {0, 60, 96, 0, ANY, ANY},
     {0, 60, 96, 0, 16, ANY},
     {0, 60, 96, 0, 16, 240},
     {0, 100, 32, 0, 10, 128},
     {0, 100, 8, 0, 2, 32}},
};

double rfx_ladder_log(double value)
{
    return Sleef_cinz_logd1_u10purec(value);
}

static const rfx_ladder_shape *shape_for(const rfx_format *format)
{
    if (!format->codec)
        return format->id == RFX_FORMAT_GIF ? &GIF : &WEBP;
    return strncmp(format->codec, "libx26", strlen("libx26")) == 0 ? &H264 : &VP9;
}

/* These rise in even steps as the file shrinks, and the others fall by even ratios. */
static bool is_linear(rfx_rung_setting setting)
{
    return setting == RFX_RUNG_CRF || setting == RFX_RUNG_GIF_LOSSY;
}

/* What the logarithm of a file's size is about proportional to. A GIF's first loss saves most. */
static double effect_of(rfx_rung_setting setting, double value)
{
    enum { LOSSY_KNEE = 8 };
    if (setting == RFX_RUNG_CRF)
        return value;
    return rfx_ladder_log(setting == RFX_RUNG_GIF_LOSSY ? 1 + value / LOSSY_KNEE : value);
}

static double position_of(const rfx_ladder *ladder, const double *values)
{
    double position = 0;
    for (rfx_rung_setting i = 0; i < RFX_RUNG_SETTING_COUNT; i++)
        position += values[i] > 0 ? ladder->shape->weights[i] * effect_of(i, values[i]) : 0;
    return position;
}

/* Each lap keeps a whole number of frames, so that it is still encoded once. */
static int64_t frames_at(const rfx_clip *clip, double share)
{
    enum { SHORTEST_LAP = 8 };
    const bool keeps_laps = clip->frames % clip->period == 0 &&
                            (clip->period >= SHORTEST_LAP || clip->timing.loop_frames);
    const int64_t lap = keeps_laps ? clip->period : clip->frames;
    return clip->frames / lap * RFX_CLAMP(llround((double)lap * share), RFX_MIN(lap, 2), lap);
}

/* Dividing a rate by a whole number keeps motion even, and shows frames that were drawn already. */
static void set_rate(const rfx_ladder *ladder, rfx_rung *rung, bool is_divided)
{
    const rfx_clip *clip = ladder->task->clip;
    const double own = ladder->usual.values[RFX_RUNG_FPS], wanted = rung->values[RFX_RUNG_FPS];
    rung->frames = frames_at(clip, is_divided ? 1 / round(own / wanted) : wanted / own);
    if (is_divided)
        rung->frames = RFX_MIN(rung->frames, ladder->top.frames);
    rung->values[RFX_RUNG_FPS] = own * ((double)rung->frames / (double)clip->frames);
}

static int scale_side(int side, double scale, int multiple)
{
    return (int)RFX_MIN(multiple * RFX_MAX(lround(side * scale / multiple), 1), side);
}

static void set_size(const rfx_ladder *ladder, rfx_rung *rung)
{
    const rfx_size own = ladder->usual.size;
    const double scale = rung->values[RFX_RUNG_SIDE] / ladder->usual.values[RFX_RUNG_SIDE];
    const int pixel = ladder->budget.art_pixel, multiple = ladder->task->format->container ? 2 : 1;
    if (pixel) {
        int divisor = RFX_MAX((int)lround(1 / scale), ladder->top.divisor);
        while (pixel % divisor && divisor % pixel)
            divisor++;
        rung->divisor = divisor;
        rung->size = (rfx_size){RFX_MAX(own.width / divisor, 1), RFX_MAX(own.height / divisor, 1)};
    } else if (scale < 1) {
        rung->size = (rfx_size){scale_side(own.width, scale, multiple),
                                scale_side(own.height, scale, multiple)};
    } else {
        rung->size = own;
    }
    rung->values[RFX_RUNG_SIDE] = RFX_MAX(rung->size.width, rung->size.height);
}

/* Rounds the values to those that can be encoded, and drops a rung that equals the one before. */
static bool add_rung(rfx_ladder *ladder, const double *values, bool divides_rate, rfx_error *error)
{
    enum { KBPS_STEP = 2 };
    const double steps[] = {ladder->shape->crf_step, 1, 1, KBPS_STEP};
    rfx_rung rung = {0};
    for (size_t i = 0; i < RFX_RUNG_SETTING_COUNT; i++)
        rung.values[i] = i < RFX_COUNT(steps) ? round(values[i] / steps[i]) * steps[i] : values[i];
    set_rate(ladder, &rung, divides_rate);
    set_size(ladder, &rung);
    rung.position = position_of(ladder, rung.values);
    const size_t count = ladder->rungs.count;
    return (count && rung.position <= ladder->rungs.items[count - 1].position) ||
           RFX_APPEND(ladder->rungs, rung) || rfx_out_of_memory(error);
}

static bool add_stage(rfx_ladder *ladder, const double *from, const double *to, bool divides_rate,
                      rfx_error *error)
{
    bool going = true;
    for (int step = 0; going && step <= STEPS_PER_STAGE; step++) {
        const double share = (double)step / STEPS_PER_STAGE;
        double values[RFX_RUNG_SETTING_COUNT];
        for (rfx_rung_setting i = 0; i < RFX_RUNG_SETTING_COUNT; i++)
            values[i] = is_linear(i) || from[i] == to[i]
                            ? from[i] + share * (to[i] - from[i])
                            : from[i] * Sleef_cinz_powd1_u10purec(to[i] / from[i], share);
        going = add_rung(ladder, values, divides_rate, error);
    }
    return going;
}

static int count_stages(const rfx_ladder_shape *shape)
{
    int count = 0;
    while (count < MOST_STAGES && shape->stages[count][RFX_RUNG_SIDE] > 0)
        count++;
    return count;
}

static double sound_kbps_at(const rfx_ladder *ladder, int stage)
{
    const rfx_clip *clip = ladder->task->clip;
    const int last = count_stages(ladder->shape) - 1;
    const double seconds = (double)clip->frames / rfx_rational_to_double(clip->fps),
                 file_kbps = (double)ladder->budget.max_bytes * 8 / 1000 / seconds,
                 kbps = ladder->shape->stages[stage][RFX_RUNG_SOUND_KBPS];
    if (stage == 0 || stage == last)
        return kbps;
    return fmax(RFX_CLAMP(kbps, LEAST_SOUND_SHARE * file_kbps, MOST_SOUND_SHARE * file_kbps),
                ladder->shape->stages[last][RFX_RUNG_SOUND_KBPS]);
}

/* A stage's values, but no better than the top's. */
static void get_stage(const rfx_ladder *ladder, int stage, double *values)
{
    const double *top = ladder->top.values;
    for (rfx_rung_setting i = 0; i < RFX_RUNG_SETTING_COUNT; i++) {
        const double value = i == RFX_RUNG_SOUND_KBPS ? sound_kbps_at(ladder, stage)
                                                      : ladder->shape->stages[stage][i];
        values[i] = ladder->budget.keeps[i] ? top[i] : (is_linear(i) ? fmax : fmin)(value, top[i]);
    }
}

/* It opens with every rate from `first_fps` down to the top's. */
static bool list_rungs(rfx_ladder *ladder, double first_fps, rfx_error *error)
{
    double from[RFX_RUNG_SETTING_COUNT], to[RFX_RUNG_SETTING_COUNT];
    get_stage(ladder, 0, from);
    get_stage(ladder, 0, to);
    from[RFX_RUNG_FPS] = first_fps;
    ladder->rungs.count = 0;
    bool going = add_stage(ladder, from, to, false, error);
    for (int stage = 1; going && stage < count_stages(ladder->shape); stage++) {
        memcpy(from, to, sizeof from);
        get_stage(ladder, stage, to);
        going = add_stage(ladder, from, to, true, error);
    }
    return going;
}

static bool follows_crf(const rfx_task *task)
{
    return task->format->codec ? rfx_video_encoder_follows_crf(task)
                               : task->format->id == RFX_FORMAT_WEBP;
}

static rfx_rung usual_rung(const rfx_ladder *ladder)
{
    const rfx_task *task = ladder->task;
    const rfx_clip *clip = task->clip;
    const bool *keeps = ladder->budget.keeps;
    const bool has_preset = ladder->shape == &H264 && task->encoding->preset;
    const double crf = has_preset ? RFX_X264_PRESET_CRF : ladder->shape->usual_crf;
    const int colors = clip->palette ? RFX_MAX(clip->palette->count, 2) : RFX_PALETTE_SIZE;
    rfx_rung usual = {
        .values = {[RFX_RUNG_CRF] = keeps[RFX_RUNG_CRF] ? 0 : crf,
                   [RFX_RUNG_GIF_COLORS] = keeps[RFX_RUNG_GIF_COLORS] ? 0 : colors,
                   [RFX_RUNG_SOUND_KBPS] =
                       clip->sound ? rfx_encoding_sound_kbps(task->encoding) : 0,
                   [RFX_RUNG_FPS] = rfx_rational_to_double(clip->fps),
                   [RFX_RUNG_SIDE] = RFX_MAX(clip->width, clip->height)},
        .frames = clip->frames,
        .size = {clip->width, clip->height},
    };
    usual.position = position_of(ladder, usual.values);
    return usual;
}

bool rfx_ladder_init(rfx_ladder *ladder, const rfx_task *task, const rfx_budget *budget,
                     rfx_error *error)
{
    *ladder = (rfx_ladder){task, *budget, .shape = shape_for(task->format)};
    bool *keeps = ladder->budget.keeps;
    keeps[RFX_RUNG_CRF] |= !follows_crf(task);
    keeps[RFX_RUNG_GIF_LOSSY] |= ladder->shape != &GIF;
    keeps[RFX_RUNG_GIF_COLORS] |= ladder->shape != &GIF;
    /* An animation stores a still once, at any rate. */
    keeps[RFX_RUNG_FPS] |= task->clip->period == 1 && !task->format->container;
    ladder->top = ladder->usual = usual_rung(ladder);
    if (!budget->keeps_usual_quality)
        ladder->top.values[RFX_RUNG_CRF] = 0;
    return list_rungs(ladder, ladder->top.values[RFX_RUNG_FPS], error);
}

static bool is_divided_further(const rfx_rung *rung)
{
    return rung->divisor > rung[-1].divisor;
}

bool rfx_ladder_has_gap_above(const rfx_ladder *ladder, int index)
{
    const rfx_rung *rung = &ladder->rungs.items[index];
    return index > 0 && (is_divided_further(rung) ||
                         rung->frames < RFX_MIN(rung[-1].frames, ladder->top.frames));
}

bool rfx_ladder_restart_at(rfx_ladder *ladder, int index, rfx_error *error)
{
    const rfx_rung *rung = &ladder->rungs.items[index];
    const bool is_smaller = is_divided_further(rung);
    const rfx_rung *timed = is_smaller ? &ladder->usual : rung;
    ladder->top.divisor = rung->divisor;
    if (!rung->divisor)
        ladder->top.values[RFX_RUNG_SIDE] = rung->values[RFX_RUNG_SIDE];
    ladder->top.frames = timed->frames;
    ladder->top.values[RFX_RUNG_FPS] = timed->values[RFX_RUNG_FPS];
    return list_rungs(ladder, (is_smaller ? timed : rung - 1)->values[RFX_RUNG_FPS], error);
}

int rfx_ladder_find_most_loss(const rfx_ladder *ladder)
{
    double values[RFX_RUNG_SETTING_COUNT];
    get_stage(ladder, 1, values);
    const double position = position_of(ladder, values);
    const int index = rfx_ladder_find(ladder, position);
    return index - (index > 0 && ladder->rungs.items[index].position > position);
}

bool rfx_ladder_restart_without_loss(rfx_ladder *ladder, rfx_error *error)
{
    ladder->budget.keeps[RFX_RUNG_CRF] = ladder->budget.keeps[RFX_RUNG_GIF_LOSSY] = true;
    ladder->top = ladder->usual = usual_rung(ladder);
    return list_rungs(ladder, ladder->top.values[RFX_RUNG_FPS], error);
}

int rfx_ladder_find(const rfx_ladder *ladder, double position)
{
    int index = 0;
    while (index + 1 < (int)ladder->rungs.count && ladder->rungs.items[index].position < position)
        index++;
    return index;
}
