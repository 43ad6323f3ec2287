/* An output's sound, mixed and encoded a packet at a time. */
#ifndef RFX_OUTPUT_VIDEO_SOUND_ENCODER_H
#define RFX_OUTPUT_VIDEO_SOUND_ENCODER_H

#include "audio/mixer.h"
#include "codec/ffmpeg.h"

/* No codec that is used has smaller packets, but for its last. */
enum { RFX_FEWEST_PACKET_SAMPLES = 960 };

/* All zero has no sound. */
typedef struct rfx_sound_encoder {
    const rfx_sound *sound;
    const char *name; /* the output's */
    rfx_mixer mixer;
    AVCodecContext *encoder;
    AVFrame *frame;
    int64_t sent; /* samples */
    bool drained;
} rfx_sound_encoder;

/* Set the first two fields. `codec` is FFmpeg's name. After a failure too, free it. */
bool rfx_sound_encoder_open(rfx_sound_encoder *encoder, const char *codec, rfx_error *error);
void rfx_sound_encoder_free(rfx_sound_encoder *sound);

/* Gives the next packet, whose times count samples; or an empty one, once all before sample `until`
 * has gone in and nothing more comes out. */
bool rfx_encode_sound(rfx_sound_encoder *encoder, int64_t until, AVPacket *packet,
                      rfx_error *error);

#endif
