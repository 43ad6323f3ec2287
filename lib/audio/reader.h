/* Decodes one audio stream to stereo floats at its own rate. Samples are numbered from the first
 * that is decoded.
 *
 * A lossy decoder's output depends on where it started, since it carries noise from frame to frame.
 * So the caller names a seek point to decode from, and the same one always gives the same samples.
 */
#ifndef RFX_AUDIO_READER_H
#define RFX_AUDIO_READER_H

#include "audio/downmixer.h"
#include "audio/stated_length.h"

typedef struct rfx_sound_stream_info {
    int rate;
    double start; /* the container's time of sample 0; or NAN */
    int64_t first_frame_size;
    double second_start; /* the container's time of the second frame; or NAN */
    bool is_lossy;
    bool can_seek;                         /* else 0 is the only seek point */
    bool has_exact_times, has_even_frames; /* either makes a seek exact to the sample */
} rfx_sound_stream_info;

/* All zero is one that is not open. It must not move while it is open. */
typedef struct rfx_sound_reader {
    rfx_sound_stream_info info; /* once a stream is selected */
    rfx_container container;
    rfx_input *input;
    const rfx_monitor *monitor;
    bool is_of_video; /* so gaps in its timestamps are kept, and its length is not checked */
    bool is_at_start; /* of the container */
    rfx_stated_length stated;
    int64_t end_tag;  /* the byte at which an APE tag starts; or RFX_NO_END */
    int64_t unpadded; /* the length without the encoder's padding; or RFX_NO_END */
    int stream;

    /* From the first frames: their sizes' greatest common divisor, and how many samples their
     * timestamps are ahead by. */
    int64_t frame_size;
    double timestamp_bias;

    AVCodecContext *decoder;
    AVPacket *packet;
    AVFrame *frame;
    rfx_downmixer downmixer;
    int bad_packets;
    bool ended;
    int64_t seek_point, next; /* reading before `next` restarts the decoder */
    rfx_stereo_floats decoded;
    int64_t first; /* the number of the first sample in `decoded` */
} rfx_sound_reader;

/* The input is borrowed. Close it even after a failure. */
bool rfx_sound_reader_open(rfx_sound_reader *reader, rfx_input *input, bool is_of_video,
                           const rfx_monitor *monitor, rfx_error *error);
void rfx_sound_reader_close(rfx_sound_reader *reader);

/* Chooses a stream by its index in the container. Refuses a sound file that is cut short. */
bool rfx_sound_reader_select(rfx_sound_reader *reader, int stream, rfx_error *error);

/* Reads from sample `at`, which must not be before the seek point. Sets `end` to the stream's end
 * if it reaches that, else to RFX_NO_END. Reading forward from one seek point is cheapest. */
bool rfx_sound_reader_read(rfx_sound_reader *reader, int64_t seek_point, int64_t at, int count,
                           rfx_stereo_float *out, int64_t *end, rfx_error *error);

#endif
