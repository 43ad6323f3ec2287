/* What an output format can hold, and the functions that write it. */
#ifndef RFX_OUTPUT_COMMON_FORMAT_H
#define RFX_OUTPUT_COMMON_FORMAT_H

#include "output/common/task.h"

typedef enum rfx_format_id {
    RFX_FORMAT_AUTO,
    RFX_FORMAT_MP4,
    RFX_FORMAT_GIF,
    RFX_FORMAT_PNG,
    RFX_FORMAT_WEBM,
    RFX_FORMAT_MOV,
    RFX_FORMAT_APNG,
    RFX_FORMAT_WEBP,
    RFX_FORMAT_MKV,
    RFX_FORMAT_FRAMEHASH,
    RFX_FORMAT_FRAMEMD5,
    RFX_FORMAT_Y4M,
    RFX_FORMAT_RGBA,
    RFX_FORMAT_NULL,
    RFX_FORMAT_COUNT
} rfx_format_id;

extern const char *const rfx_format_names[RFX_FORMAT_COUNT + 1];

typedef enum rfx_alpha_support {
    RFX_ALPHA_NONE,
    RFX_ALPHA_BINARY,
    RFX_ALPHA_FULL
} rfx_alpha_support;

typedef enum rfx_storage { RFX_STORED_IN_FILE, RFX_STORED_AS_SEQUENCE, RFX_NOT_STORED } rfx_storage;

/* What is encoded once, however often it shows. */
typedef enum rfx_reuse {
    RFX_REUSES_NOTHING,
    RFX_REUSES_LAPS,
    RFX_REUSES_FRAMES,
    RFX_REUSES_SEGMENTS
} rfx_reuse;

struct AVCodecContext;
struct rfx_muxer;

typedef struct rfx_format {
    rfx_format_id id;
    rfx_storage storage;
    rfx_alpha_support alpha;
    rfx_reuse reuse;
    int max_fps;                /* or 0 for no limit */
    int max_frames;             /* or 0 for no limit */
    int max_side;               /* or 0 for no limit */
    bool loops;                 /* players repeat it */
    bool one_frame;             /* it is a still */
    bool even_size;             /* the width and height are padded to even numbers */
    bool takes_palette;         /* it can use a clip that is drawn as palette indices */
    bool takes_encoder_options; /* --crf, --preset, --codec and --codec-option */
    bool joinable;              /* it can be rendered in shards and joined */
    /* Set for the video containers, which hold sound too. The names are FFmpeg's. */
    const char *container, *codec;
    bool (*open_muxer)(struct rfx_muxer *muxer, const rfx_task *task,
                       const struct AVCodecContext *encoder, rfx_error *error);
    /* With RFX_REUSES_SEGMENTS: adds the encoder settings that follow from a segment's motion.
     * Frames with equal pixels may move for different reasons, and so be tuned differently. */
    uint64_t (*hash_tuning)(uint64_t hash, const rfx_clip *clip, const rfx_segment *segment);
    /* Refuses what `write` would refuse; or NULL. The task's file has a name, but is not open. */
    bool (*check)(const rfx_task *task, rfx_error *error);
    bool (*write)(const rfx_task *task, rfx_error *error);
} rfx_format;

/* Checks that the task's format can write its clip and sound. It writes nothing, and needs no file.
 * `name` is the output's, for the error. */
bool rfx_format_check(const rfx_task *task, const char *name, rfx_error *error);

#endif
