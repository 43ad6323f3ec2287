/* One stream of a file's sound, as stereo floats at its own rate. Samples are numbered from the
 * first that is decoded.
 *
 * A lossy decoder's output depends on where it started, since it carries noise from frame to frame.
 * So the caller names an anchor: the same anchor always gives the same samples. */
#ifndef RFX_AUDIO_READER_H
#define RFX_AUDIO_READER_H

#include "audio/downmixer.h"
#include "audio/stated_length.h"

typedef struct rfx_sound_facts {
    int rate;
    double start; /* the container's time of sample 0; or NAN */
    int64_t first_frame_size;
    double second_start; /* that of the second frame; or NAN */
    bool is_lossy;
    bool can_seek;                         /* else 0 is the only anchor */
    bool has_exact_times, has_even_frames; /* either lets a seek find its place to the sample */
} rfx_sound_facts;

/* All zero is one that is not open. It must not move while it is open. */
typedef struct rfx_sound_reader {
    rfx_sound_facts facts; /* once a stream is selected */
    rfx_container container;
    rfx_input *input;
    const rfx_watch *watch;
    bool is_of_video; /* so it follows its timestamps over gaps, and ends when it will */
    bool is_at_start; /* of the container */
    rfx_stated_length stated;
    int64_t end_tag, unpadded;
    int stream;

    /* From the first frames: their sizes' common divisor, and how far their
     * timestamps are ahead of their samples. */
    int64_t frame_size;
    double bias;

    AVCodecContext *decoder;
    AVPacket *packet;
    AVFrame *frame;
    rfx_downmixer downmixer;
    int bad_packets;
    bool ended;
    int64_t anchor, next; /* nothing before the second can be read without starting again */
    rfx_float_pairs decoded;
    int64_t first; /* the number of the first of those */
} rfx_sound_reader;

/* The input must outlive it. After a failure too, close it. */
bool rfx_sound_reader_open(rfx_sound_reader *reader, rfx_input *input, bool is_of_video,
                           const rfx_watch *watch, rfx_error *error);
void rfx_sound_reader_close(rfx_sound_reader *reader);

/* Chooses a stream by its index in the container. Refuses a sound file that is cut short. */
bool rfx_sound_reader_select(rfx_sound_reader *reader, int stream, rfx_error *error);

/* Reads from sample `at`, which is not before the anchor. If the sound ends sooner, it sets `end`
 * to that place, and otherwise to RFX_NO_END. Reading forward from one anchor is cheapest. */
bool rfx_sound_reader_read(rfx_sound_reader *reader, int64_t anchor, int64_t at, int count,
                           rfx_float_pair *out, int64_t *end, rfx_error *error);

#endif
