#include "project/options.h"

#include "audio/track.h"
#include "base/pipeline.h"
#include "output/destinations.h"
#include "scene/options/options.h"
#include "source/text_style.h"

#define AT(field) .offset = offsetof(rfx_options, field)

static const rfx_param OUTPUT[] = {
    {.name = "output",
     .letter = 'o',
     .type = RFX_TYPE_PATHS,
     .placeholder = "PATH",
     .help = "Where to write: a .mp4, .gif, .png, .webm, .mov, .apng, .webp, .mkv, .framehash, "
             ".framemd5, .y4m or .rgba file; "
             "f%04d.png or folder/ for a "
             "PNG per frame; or - for standard output. May be repeated",
     AT(output.paths)},
    {.name = "format",
     .type = RFX_TYPE_CHOICE,
     .placeholder = "NAME",
     .choices = rfx_format_names,
     .initial = "auto",
     .help = "The format to write to standard output, where auto means y4m, or to a file with an "
             "unknown extension. null writes nothing, and is for timing",
     AT(output.format)},
    {.name = "replace",
     .type = RFX_TYPE_FLAG,
     .help = "Delete the extra frames that are left from an earlier, longer PNG sequence",
     AT(output.replace)},
    {0},
};

static const rfx_param DESTINATION[] = {
    {.name = "for",
     .type = RFX_TYPE_CHOICE,
     .placeholder = "NAME",
     .choices = rfx_destination_names,
     .initial = "none",
     .help = "Fit a site's rules for frame size, frame rate, file size and encoding, and refuse "
             "what it would reject; `rasterfx list` shows the rules",
     AT(output.destination)},
    {0},
};

static const rfx_param FRAME[] = {
    {.name = "size",
     .letter = 's',
     .type = RFX_TYPE_SIZE,
     .placeholder = "WxH",
     .unit = "pixels",
     .min = 1,
     .max = RFX_LONGEST_SIDE,
     .automatic = "a picture's own, or 1280x720 for a model; 704x396 for a turntable's GIF",
     .help = "The frame's size",
     AT(frame.size)},
    {.name = "scale",
     .steady = true,
     .type = RFX_TYPE_EXACT,
     .placeholder = "N",
     .min = 0.0001,
     .max = RFX_LONGEST_SIDE,
     .help = "The frame's size, as a multiple of the input's",
     AT(frame.scale)},
    {.name = "pixel",
     .steady = true,
     .type = RFX_TYPE_INTEGER,
     .placeholder = "N",
     .min = 1,
     .max = 256,
     .initial = "1",
     .help = "Draw at 1/N size and enlarge, for the chunky arcade look",
     AT(frame.pixel)},
    {.name = "background",
     .type = RFX_TYPE_COLOR,
     .placeholder = "COLOR",
     .automatic = "transparent where the format has alpha, else black",
     .help = "What lies behind the picture: '#rgb', '#rrggbb', '#rrggbbaa' or a CSS name",
     AT(frame.background)},
    {0},
};

static const rfx_param TIME[] = {
    {.name = "fps",
     .letter = 'r',
     .type = RFX_TYPE_RATE,
     .placeholder = "RATE",
     .unit = "frames per second",
     .min = 0.01,
     .max = 1000,
     .automatic = "a video input's, or 60; at most 50 for a GIF, and 20 for a turntable's",
     .help = "The frame rate, such as 30, 29.97 or 30000/1001",
     AT(time.fps)},
    {.name = "bpm",
     .steady = true,
     .type = RFX_TYPE_EXACT,
     .placeholder = "N",
     .unit = "beats per minute",
     .min = 1,
     .max = 1000,
     .help = "The music's tempo, which lets times be given in beats, such as 8b",
     AT(bpm)},
    {RFX_TIME_PARAM("duration"), .letter = 'd', .min = 0.001, .automatic = "one seamless loop",
     .help = "The length, such as 2.5, 2.5s, 250ms, 1:30, 30f (frames) or 8b (beats)",
     AT(time.duration)},
    {.name = "frames",
     .steady = true,
     .letter = 'n',
     .type = RFX_TYPE_INTEGER,
     .placeholder = "N",
     .min = 1,
     .max = 1000000000,
     .help = "The length in frames",
     AT(time.frames)},
    {.name = "loops",
     .steady = true,
     .type = RFX_TYPE_INTEGER,
     .placeholder = "N",
     .min = 1,
     .max = 1000000,
     .help = "The length in seamless loops",
     AT(time.loops)},
    {.name = "start",
     .type = RFX_TYPE_TIME,
     .placeholder = "TIME",
     .unit = "seconds",
     .min = 0,
     .max = 10 * RFX_MAX_SECONDS,
     .automatic = "0",
     .help = "The time of the first frame",
     AT(time.start)},
    {.name = "seamless",
     .type = RFX_TYPE_FLAG,
     .help = "Change speeds so that the clip loops without a jump; scrolling layers keep their "
             "order of speed",
     AT(time.seamless)},
    {0},
};

static const rfx_param ENCODING[] = {
    {.name = "max-size",
     .type = RFX_TYPE_BYTES,
     .placeholder = "BYTES",
     .min = 1,
     .max = 1e12,
     .help = "Make the best GIF, WebP, MP4 or WebM that fits in this size, such as 3MB or 256KiB. "
             "It never changes the length, or a frame size, rate or quality that you set",
     AT(output.max_size)},
    {.name = "crf",
     .steady = true,
     .type = RFX_TYPE_EXACT,
     .placeholder = "N",
     .min = 0,
     .max = 63,
     .automatic = "20, or 18 with --preset; 28 for WebM; 15 for WebP, where 0 is lossless",
     .help = "Quality: lower is better and larger",
     AT(output.encoding.crf)},
    {.name = "preset",
     .type = RFX_TYPE_TEXT,
     .placeholder = "NAME",
     .automatic = "a tuned veryfast",
     .help = "The encoder's preset, such as medium or slow for a smaller file",
     AT(output.encoding.preset)},
    {.name = "codec",
     .type = RFX_TYPE_TEXT,
     .placeholder = "NAME",
     .automatic = "libx264 for MP4, libvpx-vp9 for WebM, ProRes 4444 for MOV, ffv1 for MKV",
     .help = "Another of FFmpeg's video encoders",
     AT(output.encoding.codec)},
    {.name = "codec-option",
     .type = RFX_TYPE_TEXTS,
     .placeholder = "KEY=VALUE",
     .help = "One of the encoder's options, as FFmpeg names it. May be repeated",
     AT(output.encoding.codec_options)},
    {.name = "gif-colors",
     .steady = true,
     .type = RFX_TYPE_INTEGER,
     .placeholder = "N",
     .min = 2,
     .max = 256,
     .initial = "256",
     .help = "The most colours that a GIF shows",
     AT(output.encoding.gif_colors)},
    {.name = "gif-dither",
     .type = RFX_TYPE_CHOICE,
     .placeholder = "NAME",
     .choices = RFX_CHOICES("auto", "none", "bayer"),
     .initial = "auto",
     .help =
         "How a GIF mixes the colours that it lacks; auto is bayer, fading out as the loss rises",
     AT(output.encoding.gif_dither)},
    {.name = "gif-lossy",
     .steady = true,
     .type = RFX_TYPE_INTEGER,
     .placeholder = "N",
     .min = 0,
     .max = 100,
     .initial = "0",
     .help = "How much error a GIF may have in return for a smaller file; 0 is none",
     AT(output.encoding.gif_lossy)},
    {.name = "mute",
     .type = RFX_TYPE_FLAG,
     .help = "Leave out a video's or a film's own sound, and compare pictures alone",
     AT(output.mute)},
    {.name = "loudness",
     .steady = true,
     .type = RFX_TYPE_EXACT,
     .placeholder = "N",
     .unit = "LUFS",
     .min = -70,
     .max = -5,
     .automatic = "as it is mixed",
     .help = "Bring the whole mix to this loudness, such as -14, with true peaks under -1 dB",
     AT(output.loudness)},
    {0},
};

const rfx_param rfx_part_params[] = {
    {.name = "set",
     .type = RFX_TYPE_TEXTS,
     .placeholder = "NAME=VALUE",
     .help = "Gives one of a film's variables a value. May be repeated",
     AT(part.vars)},
    {.name = "each",
     .type = RFX_TYPE_TEXTS,
     .placeholder = "NAME[=A,B]",
     .help = "Render each choice of one of a film's variants, or each of these values of a "
             "variable or an option. ${NAME} in -o tells the files apart. May be repeated",
     AT(part.each)},
    {.name = "shot",
     .type = RFX_TYPE_TEXT,
     .placeholder = "SHOT",
     .help = "Render only this shot of a film, by its name or its number from 1, without its "
             "transitions",
     AT(part.shot)},
    {.name = "sheet",
     .type = RFX_TYPE_FLAG,
     .help = "Make each .png output a contact sheet: frames from start to end, with their times",
     AT(part.sheet)},
    {.name = "sheet-grid",
     .type = RFX_TYPE_SIZE,
     .placeholder = "COLUMNSxROWS",
     .min = 1,
     .max = 32,
     .automatic = "4x4",
     .help = "How many frames a contact sheet shows",
     AT(part.sheet_grid)},
    {.name = "atlas",
     .type = RFX_TYPE_FLAG,
     .help =
         "Make each .png output a grid of all frames, with a .json in Aseprite's form beside it",
     AT(part.atlas)},
    {.name = "shard",
     .type = RFX_TYPE_SHARD,
     .placeholder = "K/N",
     .min = 1,
     .max = 100000,
     .help = "Render part K of N, from 1, to a video or PNGs, for `rasterfx join`",
     AT(part.shard)},
    {0},
};

const rfx_param rfx_then_params[] = {
    {.name = "then",
     .type = RFX_TYPE_TEXTS,
     .placeholder = "NAME[:KEY=VALUE]...",
     .help = "One more effect, over the whole frame, such as crt or glow:radius=8. May be repeated",
     AT(frame.then)},
    {0},
};

static const rfx_param BATCHES[] = {
    {.name = "skip-existing",
     .type = RFX_TYPE_FLAG,
     .help = "Skip the jobs whose outputs already exist, to resume a batch or --each",
     AT(output.skip_existing)},
    {0},
};

static const rfx_param CHECKING[] = {
    {.name = "check",
     .type = RFX_TYPE_PATH,
     .placeholder = "REF",
     .help =
         "Compare the frames with a reference as they are drawn, as diff does. It needs no output",
     AT(output.check)},
    {.name = "update",
     .type = RFX_TYPE_FLAG,
     .help = "Write the reference that --check names, in place of comparing with it",
     AT(output.update)},
    {0},
};

static const rfx_param COMPARING[] = {
    {.name = "tolerance",
     .steady = true,
     .type = RFX_TYPE_EXACT,
     .placeholder = "N",
     .unit = "levels",
     .min = 0,
     .max = 255,
     .automatic = "0",
     .help = "How far a channel may be off before its pixel counts as different",
     AT(compare.tolerance)},
    {.name = "max-pixels",
     .steady = true,
     .type = RFX_TYPE_EXACT,
     .placeholder = "N",
     .min = 0,
     .max = 1e9,
     .automatic = "0; or any number, if PSNR or SSIM is the only limit",
     .help = "How many pixels of a frame may differ",
     AT(compare.max_pixels)},
    {.name = "min-psnr",
     .steady = true,
     .type = RFX_TYPE_EXACT,
     .placeholder = "N",
     .unit = "dB",
     .min = 0,
     .max = 200,
     .help = "The least PSNR that each frame must have",
     AT(compare.min_psnr)},
    {.name = "min-ssim",
     .steady = true,
     .type = RFX_TYPE_EXACT,
     .placeholder = "N",
     .min = 0,
     .max = 1,
     .help = "The least SSIM that each frame must have",
     AT(compare.min_ssim)},
    {.name = "ignore",
     .type = RFX_TYPE_BOXES,
     .placeholder = "X,Y,W,H",
     .unit = "pixels, or % of the frame",
     .min = 0,
     .max = RFX_LONGEST_SIDE,
     .help = "A region that is not compared, such as a clock. May be repeated",
     AT(compare.ignored)},
    {.name = "evidence",
     .type = RFX_TYPE_PATH,
     .placeholder = "PATH",
     .help = "Write both sides and a heat map in any output format; a single .png gets the worst "
             "frame. diff also takes this as -o",
     AT(compare.evidence)},
    {.name = "junit",
     .type = RFX_TYPE_PATH,
     .placeholder = "FILE",
     .help = "Write the verdict as JUnit XML",
     AT(compare.junit)},
    {0},
};

static const rfx_param MACHINE[] = {
    {.name = "threads",
     .steady = true,
     .letter = 'j',
     .type = RFX_TYPE_INTEGER,
     .placeholder = "N",
     .min = 1,
     .max = 1024,
     .automatic = "the cores that this process may use",
     .help = "How many threads work; the output does not depend on it",
     AT(machine.threads)},
    {.name = "cpu",
     .type = RFX_TYPE_CHOICE,
     .placeholder = "LEVEL",
     .choices = rfx_cpu_names,
     .initial = "auto",
     .help = "The instruction set that draws; the output does not depend on it",
     AT(machine.cpu)},
    {0},
};

const rfx_param rfx_cache_params[] = {
    {.name = "cache",
     .type = RFX_TYPE_PATH,
     .placeholder = "FOLDER",
     .automatic = "$RASTERFX_CACHE, or none",
     .help = "Keep a video's segments there, so that later renders encode only what has changed",
     AT(cache.folder)},
    {.name = "cache-size",
     .steady = true,
     .type = RFX_TYPE_EXACT,
     .placeholder = "N",
     .unit = "gigabytes",
     .min = 0.0001,
     .max = 1000000,
     .initial = "10",
     .help = "The cache's size limit; the least recently used segments are deleted first",
     AT(cache.gigabytes)},
    {0},
};

static const rfx_param DEVICE[] = {
    {.name = "device",
     .type = RFX_TYPE_CHOICE,
     .placeholder = "KIND",
     .choices = RFX_CHOICES("cpu", "gpu"),
     .initial = "cpu",
     .help = "What draws 3D scenes; only the CPU gives the same bits on every machine",
     AT(machine.device)},
    {0},
};

static const rfx_group GROUPS[] = {
    {"Output", OUTPUT, RFX_OF_FILM},
    {"Destination", DESTINATION, RFX_OF_FILM},
    {"Frame", FRAME, RFX_OF_FILM},
    {"More effects", rfx_then_params, RFX_OF_FILM},
    {"Layer", rfx_layer_params, RFX_OF_LAYER},
    {"Text", rfx_text_option_params, RFX_OF_TEXT},
    {"Time", TIME, RFX_OF_FILM},
    {"3D scene", rfx_scene_params, RFX_OF_SCENE},
    {"Mirage", rfx_mirage_params, RFX_OF_SCENE},
    {"Look", rfx_look_params, RFX_OF_SCENE},
    {"Audio", rfx_track_params, RFX_OF_TRACK},
    {"Encoding", ENCODING, RFX_OF_FILM},
    {"Films and parts", rfx_part_params, RFX_OF_FILM},
    {"Batches", BATCHES, RFX_OF_BATCH},
    {"References", CHECKING, RFX_OF_FILM},
    {"Comparing", COMPARING, RFX_OF_FILM},
    {"Cache", rfx_cache_params, RFX_OF_FILM},
    {"Machine", MACHINE, RFX_OF_FILM},
    {"GPU", DEVICE, RFX_OF_FILM},
};

const rfx_group *rfx_group_at(size_t index)
{
    return index < RFX_COUNT(GROUPS) ? &GROUPS[index] : NULL;
}

const rfx_param *rfx_shared_param(const char *name, rfx_scope *scope)
{
    for (size_t i = 0; i < RFX_COUNT(GROUPS); i++) {
        *scope = GROUPS[i].scope;
        if (rfx_param_find(GROUPS[i].params, name))
            return rfx_param_find(GROUPS[i].params, name);
    }
    return NULL;
}

bool rfx_is_scene_option(const char *name)
{
    rfx_scope scope;
    return rfx_shared_param(name, &scope) && scope == RFX_OF_SCENE;
}

bool rfx_option_reaches_nested_layers(const rfx_param *param)
{
    rfx_scope scope;
    return rfx_shared_param(param->name, &scope) == param &&
           (scope == RFX_OF_SCENE || strcmp(param->name, "filter") == 0);
}

bool rfx_options_init(rfx_options *options, rfx_error *error)
{
    for (size_t i = 0; i < RFX_COUNT(GROUPS); i++)
        if (GROUPS[i].scope == RFX_OF_FILM && !rfx_params_init(GROUPS[i].params, options, error))
            return false;
    return true;
}

void rfx_options_free(rfx_options *options)
{
    for (size_t i = 0; i < RFX_COUNT(GROUPS); i++)
        if (GROUPS[i].scope == RFX_OF_FILM)
            rfx_params_free(GROUPS[i].params, options);
}

const rfx_param *rfx_diff_param(const char *name)
{
    static const rfx_param *const tables[] = {COMPARING, OUTPUT, ENCODING, MACHINE};
    const rfx_param *param = NULL;
    for (size_t i = 0; !param && i < RFX_COUNT(tables); i++)
        param = rfx_param_find(tables[i], name);
    return param;
}

bool rfx_choose_machine(const rfx_options *options, rfx_machine_options *chosen, rfx_error *error)
{
    const rfx_machine_options *asked = &options->machine;
    chosen->threads = asked->threads ? asked->threads : rfx_core_count();
    chosen->device = asked->device;
    chosen->cpu = asked->cpu == RFX_CPU_AUTO ? rfx_cpu_best() : asked->cpu;
    return rfx_cpu_has(chosen->cpu) ||
           rfx_fail(error, "--cpu: this machine has no %s; its best is %s",
                    rfx_cpu_names[chosen->cpu], rfx_cpu_names[rfx_cpu_best()]);
}

rfx_comparison_params rfx_options_comparison_params(const rfx_options *options, rfx_threads threads,
                                                    rfx_cpu cpu, rfx_monitor *monitor)
{
    return (rfx_comparison_params){
        .options = &options->compare,
        .task = {.encoding = &options->output.encoding, .threads = threads, .monitor = monitor},
        .cpu = cpu,
        .evidence_format = options->output.format,
        .replace = options->output.replace,
        .mute = options->output.mute,
    };
}
