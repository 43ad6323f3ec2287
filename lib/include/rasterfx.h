/* rasterfx: arcade raster effects, drawn into files or memory.
 *
 * Describe the work in a job, plan it as a render, then run that render or draw single frames.
 *
 * Strings passed in are copied. A function that can fail returns false or NULL, and then fills
 * its rfx_error. A destroy function takes the handle's address, clears it, and accepts a handle
 * that is already NULL. The library never prints and never exits.
 */
#ifndef RASTERFX_H
#define RASTERFX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RFX_API __attribute__((visibility("default")))

RFX_API const char *rfx_version(void);

/* One sentence that names the file or option, the cause, and what would work. It quotes the
 * user's text as given, so escape it before showing it on a terminal. */
typedef struct rfx_error {
    char message[2048];
} rfx_error;

typedef struct rfx_fraction {
    int64_t num, den;
} rfx_fraction;

/* ---- Parameters: every option is one row of a table ---- */

typedef enum rfx_type {
    RFX_TYPE_FLAG,    /* true or false; takes no value on a command line */
    RFX_TYPE_INTEGER, /* 5 */
    RFX_TYPE_NUMBER,  /* 0.25, 1/4 or 25e-2 */
    RFX_TYPE_EXACT,   /* a number that is kept as a fraction */
    RFX_TYPE_SPEED,   /* 0.5 for laps per second, or 120px/s */
    RFX_TYPE_GAIN,    /* 0.5 or -6dB */
    RFX_TYPE_RATE,    /* 60, 30000/1001, or 29.97 for the same */
    RFX_TYPE_TIME,    /* 2.5, 2.5s, 250ms, 1:30, 30f or 8b */
    RFX_TYPE_SIZE,    /* 1920x1080 */
    RFX_TYPE_SHARD,   /* 2/8: the second of eight */
    RFX_TYPE_OFFSET,  /* two lengths: 10,-4 or 0,20% */
    RFX_TYPE_POINT,   /* 0,1.5,-4 */
    RFX_TYPE_RANGE,   /* 30,60: two numbers, of which the second is no less */
    RFX_TYPE_LIST,    /* 0.2,0.5,0.9: up to 32 numbers */
    RFX_TYPE_FORMULA, /* u + 0.1*sin(2*pi*t) */
    RFX_TYPE_COLOR,   /* #rgb, #rrggbb, #rrggbbaa or a CSS name */
    RFX_TYPE_CHOICE,  /* one of `choices` */
    RFX_TYPE_CHOICES, /* one of `choices` for both axes, or two: across,down */
    RFX_TYPE_TEXT,
    RFX_TYPE_TEXTS, /* text that may be given many times */
    RFX_TYPE_PATH,  /* text that, in a file, counts from that file's folder */
    RFX_TYPE_PATHS,
    RFX_TYPE_LENGTH,  /* 12 for pixels, or 6% */
    RFX_TYPE_PAIR,    /* one number for both axes, or two: 2,1 */
    RFX_TYPE_BOX,     /* x,y,width,height: four lengths */
    RFX_TYPE_INDICES, /* 0,2,6-13: whole numbers, and runs of them */
    RFX_TYPE_TIMES,   /* 0,2b,30f: up to 1000 times */
    RFX_TYPE_PALETTE, /* a name, a list of colours, or a path, which has a dot or a slash */
    RFX_TYPE_BOXES,   /* a box that may be given many times */
    RFX_TYPE_BYTES,   /* 3000000, 3MB or 256KiB */
    RFX_TYPE_COUNT
} rfx_type;

/* A table is an array of these that ends with a NULL name. */
typedef struct rfx_param {
    const char *name;           /* the long option, without dashes */
    char letter;                /* the short option, or 0 */
    bool steady;                /* a number or colour that takes no keyframes */
    rfx_type type;              /* how the value is read */
    const char *placeholder;    /* stands for the value in help, such as WxH */
    const char *unit;           /* or NULL */
    double min, max;            /* inclusive, for the numeric types */
    const char *const *choices; /* NULL-terminated */
    const char *initial;        /* the default, as a user would type it; or NULL */
    const char *automatic;      /* with no default: what happens instead, in words; or NULL */
    const char *help;
    size_t offset; /* private to the table's owner */
} rfx_param;

/* What an option belongs to. */
typedef enum rfx_scope {
    RFX_OF_FILM,
    RFX_OF_LAYER,
    RFX_OF_SCENE, /* a layer's 3D model or mirage */
    RFX_OF_TRACK, /* of audio */
    RFX_OF_BATCH,
    RFX_OF_TEXT, /* the title of the option `text` */
} rfx_scope;

typedef struct rfx_group {
    const char *title;
    const rfx_param *params;
    rfx_scope scope;
} rfx_group;

typedef struct rfx_effect_info {
    const char *name;
    const char *summary;     /* a few words */
    const char *description; /* a paragraph */
    const char *edge;        /* its default for the `edge` option */
    const rfx_param *params;
    bool is_mirage; /* it turns any input into a 3D scene */
} rfx_effect_info;

/* Each returns NULL past the last. The groups hold the options that all effects share. */
RFX_API const rfx_effect_info *rfx_effect_at(size_t index);
RFX_API const rfx_group *rfx_group_at(size_t index);

RFX_API const rfx_effect_info *rfx_effect_find(const char *name, rfx_error *error);
RFX_API const rfx_param *rfx_param_find(const rfx_param *table, const char *name);

/* The one of the NULL-terminated `names` that `typed` was probably meant to be, or NULL. */
RFX_API const char *rfx_suggest(const char *typed, const char *const *names);

/* ---- Destinations: the table behind the option `for` ---- */

/* What becomes of the frame when the job sets no size. */
typedef enum rfx_framing {
    RFX_FRAMING_KEEP,        /* it keeps its size, unless that is over a limit */
    RFX_FRAMING_ENLARGE_ART, /* as KEEP, but pixel art grows by the largest whole factor */
    RFX_FRAMING_FIT,         /* as ENLARGE_ART, but other pictures grow to fit too */
    RFX_FRAMING_FILL         /* it takes the destination's size exactly */
} rfx_framing;

typedef enum rfx_size_rule { RFX_SIZE_ANY, RFX_SIZE_AT_MOST, RFX_SIZE_EXACT } rfx_size_rule;

/* A number is 0 where there is no rule. Only the library makes one, so members may be added. */
typedef struct rfx_destination {
    const char *name;           /* shared by several rows, if the rules differ by format */
    const char *source, *date;  /* where the rules were read, and when */
    const char *const *formats; /* NULL-terminated */
    rfx_framing framing;
    int width, height;
    rfx_size_rule size_rule;
    const rfx_fraction *rates; /* the frame rates allowed, ending with 0; or NULL for any */
    int min_fps, max_fps, max_seconds, max_frames;
    int64_t max_pixels; /* of all frames together */
    int64_t max_bytes;
    int min_kbps, kbps, kbps_above_30_fps; /* of the video alone */
    int b_frames;
    double group_seconds; /* from one key frame to the next */
    bool needs_h264, omits_edit_list, has_bt709_transfer;
} rfx_destination;

/* NULL past the last. */
RFX_API const rfx_destination *rfx_destination_at(size_t index);

/* ---- Jobs: what the user asked for ---- */

typedef struct rfx_job rfx_job;

/* `input` is a literal path, or "-" for standard input. It is not opened yet. It may be NULL
 * if the option `text` will be set, which is then the input. */
RFX_API rfx_job *rfx_job_create(const char *effect, const char *input, rfx_error *error);
RFX_API rfx_job *rfx_job_create_film(const char *path, rfx_error *error);

/* Lays another input over those before, under the same effect. */
RFX_API bool rfx_job_add_input(rfx_job *job, const char *input, rfx_error *error);
RFX_API void rfx_job_destroy(rfx_job **job);

/* Sets a shared option or one of the effect's, by its long name. Numbers ignore the locale. With
 * several inputs, set a layer's or the effect's option once for all, or once for each in turn. */
RFX_API bool rfx_job_set(rfx_job *job, const char *name, const char *value, rfx_error *error);

/* ---- Contexts: what several renders share ---- */

/* One pool of threads, a cache of decoded inputs, and a GPU. A file that has changed is read again
 * by the next render that is created. Any thread may use a context, and it must outlast its
 * renders. */
typedef struct rfx_context rfx_context;

RFX_API rfx_context *rfx_context_create(rfx_error *error);
RFX_API void rfx_context_destroy(rfx_context **context);

/* Makes its renders fail promptly, while they are being created too, until it is reset. Safe from
 * any thread, and from a signal handler. */
RFX_API void rfx_context_cancel(rfx_context *context);
RFX_API void rfx_context_reset(rfx_context *context);

/* ---- Renders: a job that is checked, loaded and planned ---- */

typedef struct rfx_render rfx_render;

/* Both callbacks may be NULL, and are called on the thread that called the library. */
typedef struct rfx_observer {
    void (*note)(void *context, const char *message);
    void (*progress)(void *context, size_t output, int64_t frames_done);
    void *context;
} rfx_observer;

/* One setting that was changed to meet the option `max-size`. */
typedef struct rfx_concession {
    const char *name; /* crf, gif-lossy, gif-colors, sound-kbps, fps, width or height */
    double from, to;
} rfx_concession;

enum { RFX_MOST_CONCESSIONS = 7 };

/* What one output holds. Under `max-size`, rfx_render_run may lower its size, rate and frames. */
typedef struct rfx_plan {
    const char *path; /* NULL when nothing is written */
    bool checked;     /* `path` is the reference of the option `check`, and is only read */
    const char *format;
    const char *filter; /* the first layer's; NULL in a film of several shots */
    int width, height;  /* in the file: an MP4 may have a row or column more than is drawn */
    rfx_fraction fps;
    rfx_fraction speed;  /* of the first layer, in laps per second, after any retiming */
    int64_t first_frame; /* 0, but for a shard */
    int64_t frames;
    bool has_sound;
    bool seamless; /* the frame after the last would equal the first */
    double unit, wobble, dissolve, mirage_start; /* of a 3D scene; else 0 */
    int threads;
    const char *cpu;
    const char *renderer; /* of 3D scenes: "cpu", or the GPU's name */
    int64_t bytes;        /* written by rfx_render_run */
    /* Frames that are copied and not encoded: an estimate, until rfx_render_run has counted. */
    int64_t reused_frames;
    int64_t max_size;                              /* in bytes; or 0 for no limit */
    rfx_concession given_up[RFX_MOST_CONCESSIONS]; /* filled in by rfx_render_run */
    size_t given_up_count;
    int atlas_frames; /* the frames in the picture, under the option `atlas`; else 0 */
} rfx_plan;

/* Reads the input and plans each output, but writes nothing. A job with no `output` gets one
 * plan, which keeps alpha. For a job with `each`, use rfx_batch_create_each. `observer` may be
 * NULL. A 3D model is parsed in a forked process, so that a damaged one cannot crash the caller. */
RFX_API rfx_render *rfx_render_create(const rfx_job *job, const rfx_observer *observer,
                                      rfx_error *error);
/* Like rfx_render_create, in a context. If that is NULL, the render makes its own. */
RFX_API rfx_render *rfx_render_create_in(rfx_context *context, const rfx_job *job,
                                         const rfx_observer *observer, rfx_error *error);
RFX_API void rfx_render_destroy(rfx_render **render);

/* NULL past the last output. */
RFX_API const rfx_plan *rfx_render_plan(const rfx_render *render, size_t output);

/* False if the job names no output, no reference, and not the null format. */
RFX_API bool rfx_render_has_output(const rfx_render *render);

/* Times are in seconds. */
typedef struct rfx_shot_plan {
    size_t number; /* from 1 */
    double start, duration;
    const char *transition;
    double overlap; /* how long its transition lasts */
    size_t layers;
    const char *name;  /* or NULL */
    double bpm;        /* the film's, or 0 */
    const char *align; /* before, center or after `start`; or NULL if the overlap begins there */
} rfx_shot_plan;

/* False past the last, or if the job is not a film file. */
RFX_API bool rfx_render_shot(const rfx_render *render, size_t index, rfx_shot_plan *plan);

/* Writes every output. No file appears, or replaces another, until all are whole. Ignore SIGPIPE
 * to get an error when a pipe closes. Encoding takes over FFmpeg's process-wide log callback. */
RFX_API bool rfx_render_run(rfx_render *render, rfx_error *error);

/* Makes rfx_render_run fail promptly. Safe from any thread, and from a signal handler. */
RFX_API void rfx_render_cancel(rfx_render *render);

/* Draws one frame of an output's plan as straight RGBA bytes. `pixels` and `stride` (bytes from
 * row to row) are multiples of 4. Any number of threads may draw from one render at once. */
RFX_API bool rfx_render_draw(const rfx_render *render, size_t output, int64_t frame, void *pixels,
                             size_t stride, rfx_error *error);

/* ---- Comparing: two stored clips, or a render and its reference ---- */

typedef struct rfx_rectangle {
    int x, y, width, height; /* from the top left */
} rfx_rectangle;

/* A frame that is outside the limits. */
typedef struct rfx_difference {
    int64_t frame;
    double time;       /* seconds from the first frame; NaN if neither side has a rate */
    bool measured;     /* false for a hash, and then the rest is zero */
    bool in_yuv;       /* measured in the planes that both sides store, and not as RGBA */
    int64_t pixels;    /* those that are off by more than the tolerance */
    rfx_rectangle box; /* the bounding box of those pixels */
    int largest_error;
    double psnr, ssim; /* SSIM is NaN for a plane under 8 pixels a side */
} rfx_difference;

typedef struct rfx_footage {
    const char *name;
    int width, height;
    double fps; /* or 0 if it has none */
    int64_t frames;
} rfx_footage;

typedef enum rfx_sound_verdict {
    RFX_SOUND_NOT_COMPARED, /* the reference has none, or the option `mute` was given */
    RFX_SOUND_SAME,
    RFX_SOUND_DIFFERENT,
    RFX_SOUND_MISSING /* from the candidate */
} rfx_sound_verdict;

/* It lasts as long as the diff or render that gave it. */
typedef struct rfx_verdict {
    bool same, sizes_differ, rates_differ, lengths_differ;
    rfx_footage clips[2];     /* the reference, then the candidate */
    int64_t different;        /* frames */
    const char *const *lines; /* a short report, which quotes names as given; the last sums it up */
    size_t line_count;
    rfx_sound_verdict sound;
    double sound_from, sound_to; /* the seconds between which it is different */
    void *opaque;                /* private to the library */
} rfx_verdict;

/* False past the last. */
RFX_API bool rfx_verdict_difference(const rfx_verdict *verdict, int64_t index,
                                    rfx_difference *difference);

/* After a run with the option `check`; otherwise NULL. Such a render runs only once. */
RFX_API const rfx_verdict *rfx_render_verdict(const rfx_render *render);

typedef struct rfx_diff rfx_diff;

/* Each is a video, a GIF, a still, a pattern or folder of stills, or a hash list. `observer` may be
 * NULL. */
RFX_API rfx_diff *rfx_diff_create(const char *reference, const char *candidate,
                                  const rfx_observer *observer, rfx_error *error);
RFX_API void rfx_diff_destroy(rfx_diff **diff);

/* Sets an option of the groups Comparing and Machine, `mute`, or one of the evidence's format. */
RFX_API bool rfx_diff_set(rfx_diff *diff, const char *name, const char *value, rfx_error *error);

/* NULL on an error, such as a file that is cut short. Clips that differ give a verdict. */
RFX_API const rfx_verdict *rfx_diff_run(rfx_diff *diff, rfx_error *error);

/* Like rfx_render_cancel. */
RFX_API void rfx_diff_cancel(rfx_diff *diff);

/* ---- Batches: a file of jobs, or the choices of one job, run side by side ---- */

typedef struct rfx_batch rfx_batch;

typedef enum rfx_status { RFX_DONE, RFX_SKIPPED, RFX_DIFFERENT, RFX_FAILED } rfx_status;

/* A name of the option `each`, and one of its values. */
typedef struct rfx_choice {
    const char *name, *value;
} rfx_choice;

/* How one job ended. Under `each`, every combination is a job, but the rows of a sheet are one.
 * It lasts as long as the call that it is passed to. */
typedef struct rfx_outcome {
    size_t job, job_count; /* from 1 */
    rfx_status status;
    const char *message;   /* why it failed or differs, with its place in the file; else NULL */
    const rfx_plan *plans; /* a skipped job's have only their paths and formats */
    size_t plan_count;
    const char *const *notes;
    size_t note_count;
    double seconds;
    const rfx_choice *choices; /* under `each`; for a sheet, those that its rows share */
    size_t choice_count;
    const char *label; /* the choices as text, such as `lang=ja shape=tall`; or NULL */
    bool is_repeat;    /* an earlier outcome had this message, which covers both */
} rfx_outcome;

typedef void rfx_outcome_handler(void *context, const rfx_outcome *outcome);

/* "-" is standard input. */
RFX_API rfx_batch *rfx_batch_create(const char *path, rfx_error *error);
/* A batch of each combination that the job's option `each` gives. The job is copied. */
RFX_API rfx_batch *rfx_batch_create_each(const rfx_job *job, rfx_error *error);
RFX_API void rfx_batch_destroy(rfx_batch **batch);

/* Sets one of the batch's own options, or a shared one for every job. */
RFX_API bool rfx_batch_set(rfx_batch *batch, const char *name, const char *value, rfx_error *error);

/* Passes each job's outcome to `handle` in order, on the calling thread. A job that fails does not
 * stop the rest; this fails only if cancelled, or up front if one job's output is another's file.
 * All the combinations of an `each` are checked first. If any is faulty, none is drawn and only the
 * faulty have outcomes; a batch from rfx_batch_create_each then fails too. */
RFX_API bool rfx_batch_run(rfx_batch *batch, bool dry_run, rfx_outcome_handler *handle,
                           void *context, rfx_error *error);
RFX_API void rfx_batch_cancel(rfx_batch *batch);

/* ---- Joining: the parts that the option `shard` made ---- */

typedef struct rfx_join rfx_join;

/* Checks that the parts, in any order, are all of one film. `observer` may be NULL. */
RFX_API rfx_join *rfx_join_create(const char *const *parts, size_t count, const char *output,
                                  bool replace, const rfx_observer *observer, rfx_error *error);
RFX_API void rfx_join_destroy(rfx_join **join);

/* The plan of the joined file, whose filter, speed, cpu and renderer are not set. */
RFX_API const rfx_plan *rfx_join_plan(const rfx_join *join);
RFX_API bool rfx_join_run(rfx_join *join, rfx_error *error);
RFX_API void rfx_join_cancel(rfx_join *join);

/* ---- Inspecting: what a file holds ---- */

typedef enum rfx_kind {
    RFX_KIND_PICTURE,
    RFX_KIND_SPRITE_SHEET, /* its JSON */
    RFX_KIND_ANIMATION,    /* a GIF, an APNG or a WebP */
    RFX_KIND_SEQUENCE,     /* of numbered pictures */
    RFX_KIND_VIDEO,
    RFX_KIND_SOUND,
    RFX_KIND_FONT,
    RFX_KIND_MODEL,
    RFX_KIND_SCENE,
    RFX_KIND_FILM,
    RFX_KIND_TABLE /* of strings, in a CSV file */
} rfx_kind;

typedef struct rfx_names {
    const char *const *items;
    size_t count;
} rfx_names;

typedef struct rfx_sound_info {
    const char *title, *language; /* each may be NULL */
    double duration;              /* NaN if the track's codec cannot be decoded */
    double loudness;              /* in LUFS; not finite for silence, or for under 0.4 s */
    double bpm, first_beat;       /* both 0 if it has no steady beat */
} rfx_sound_info;

typedef struct rfx_clip_info {
    const char *name;
    double duration;
} rfx_clip_info;

typedef struct rfx_axis_info {
    const char *name;
    rfx_names choices;
} rfx_axis_info;

/* What does not apply to a kind is 0. Times are in seconds, and names are as the file gives them.
 * Only the library makes one, so members may be added at the end. */
typedef struct rfx_info {
    rfx_kind kind;
    int width, height; /* for a sprite sheet, the size that holds any of its frames */
    bool has_alpha;
    int colors;        /* of a picture that counts as pixel art */
    int columns, rows; /* of the grid that a picture's transparent gutters suggest */
    int64_t frames;    /* not counted in a video */
    double duration, fps;
    int font_size;  /* a bitmap font's own, in pixels */
    rfx_names tags; /* of a sprite sheet */
    const rfx_sound_info *sounds;
    size_t sound_count;
    const rfx_clip_info *clips; /* a model's animations */
    size_t clip_count;
    const rfx_axis_info *axes; /* of a film's variants */
    size_t axis_count;
    const rfx_render *film; /* planned with the first choice of each axis, for rfx_render_shot */
    rfx_names table_columns, table_keys;
    rfx_names parts;        /* of a model, as the option `hide` takes them */
    double low[3], high[3]; /* the corners of a model's or a scene's bounds, with Y up */
    int64_t triangles;      /* of a model */
} rfx_info;

/* Loads the file as a render would, and reads all of its sound. `context` may be NULL. */
RFX_API const rfx_info *rfx_info_create(rfx_context *context, const char *path, rfx_error *error);
RFX_API void rfx_info_destroy(const rfx_info **info);

/* ---- Previews: a job that is played, and not written ---- */

/* The job as its files were at one time. Make another to follow a change. */
typedef struct rfx_preview rfx_preview;

/* A name of the option `each`, or else an axis of a film's variants. */
typedef struct rfx_variant {
    const char *name;
    rfx_names choices;
    size_t chosen;
    bool is_of_each;
} rfx_variant;

/* Only the library makes one, so members may be added at the end. */
typedef struct rfx_preview_info {
    const rfx_render *render; /* whose output 0 is drawn. It cannot be run. */
    int width, height;        /* as drawn */
    int64_t frames;
    double start;      /* the first frame's time in the film, in seconds */
    double bpm;        /* or 0 */
    double first_beat; /* seconds from the first frame to beat 0, which may be earlier */
    bool has_alpha, is_pixel_art;
    uint64_t sound_key; /* equal for equal sound; 0 for none */
    const rfx_variant *variants;
    size_t variant_count;
} rfx_preview_info;

RFX_API rfx_preview *rfx_preview_create(rfx_context *context, rfx_error *error);
RFX_API void rfx_preview_destroy(rfx_preview **preview);

/* Plans the frames of the job's first output, or of an MP4 if it has none. Call it once. `choices`
 * has an index for each of the first `count` variants; one out of range leaves the job's own. */
RFX_API const rfx_preview_info *rfx_preview_load(rfx_preview *preview, const rfx_job *job,
                                                 const size_t *choices, size_t count,
                                                 const rfx_observer *observer, rfx_error *error);
/* In place of rfx_preview_load: plans the frames of the loaded preview `full` at 1/shrink of their
 * size, with no sound. `shrink` is from 2 to 16. */
RFX_API const rfx_preview_info *
rfx_preview_load_draft(rfx_preview *preview, const rfx_preview *full, int shrink, rfx_error *error);

/* The files that the load read or looked for, and whether one has changed since. Both work after a
 * failed load too. */
RFX_API rfx_names rfx_preview_files(const rfx_preview *preview);
RFX_API bool rfx_preview_is_stale(const rfx_preview *preview);

/* Seconds from the first frame. Frame `frames` gives the end. */
RFX_API double rfx_preview_frame_time(const rfx_preview *preview, int64_t frame);
/* Frames with equal keys have equal pixels, in any of a process's previews. */
RFX_API uint64_t rfx_preview_frame_key(const rfx_preview *preview, int64_t frame);

enum { RFX_PREVIEW_SAMPLE_RATE = 48000 };

/* Decodes the sound. That may take seconds, and other threads may draw meanwhile. */
RFX_API bool rfx_preview_load_sound(rfx_preview *preview, rfx_error *error);
/* Once that is done, mixes `count` pairs of left and right samples, for one thread at a time. Past
 * its end the sound is silent. */
RFX_API bool rfx_preview_read_sound(rfx_preview *preview, int64_t first, int count, float *samples,
                                    rfx_error *error);

/* Makes rfx_preview_load_sound and drawing fail promptly. Call it only after a successful load,
 * from any thread. */
RFX_API void rfx_preview_cancel(rfx_preview *preview);

#ifdef __cplusplus
}
#endif

#endif
