/* Mixes and encodes an output's sound, a packet at a time. */
#ifndef RFX_OUTPUT_VIDEO_SOUND_ENCODER_H
#define RFX_OUTPUT_VIDEO_SOUND_ENCODER_H

#include "media/ffmpeg.h"
#include "output/common/sound.h"

/* In all the codecs that we use, only the last packet has fewer samples than this. */
enum { RFX_MIN_PACKET_SAMPLES = 960 };

typedef struct rfx_sound_encoder {
    const rfx_output_sound *source;
    const char *name; /* the output's, for errors */
    void *mixer;
    AVCodecContext *encoder;
    AVFrame *frame;
    int64_t sent; /* the samples that the encoder has been given */
} rfx_sound_encoder;

/* `codec_name` is FFmpeg's. After a failure too, free it. */
bool rfx_sound_encoder_init(rfx_sound_encoder *sound, const rfx_output_sound *source,
                            const char *codec_name, int kbps, const char *name, rfx_error *error);
void rfx_sound_encoder_free(rfx_sound_encoder *sound);

/* Gives the next packet, whose timestamps count samples. It is empty once the samples before
 * `until` have all been sent, and the encoder has no more to give. */
bool rfx_sound_encoder_read(rfx_sound_encoder *sound, int64_t until, AVPacket *packet,
                            rfx_error *error);

#endif
