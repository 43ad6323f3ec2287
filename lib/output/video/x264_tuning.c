#include "output/video/x264_tuning.h"

#include "output/common/encoding.h"

#include <math.h>

#define LOWEST_LOSSY_CRF 1

/* Cuts are known, so x264 need not look for them. References, weighted prediction and psy are
 * written into the PPS, and must not vary. */
#define COMMON                                                                    \
    "preset=veryfast:sc_threshold=0:weightp=0:b_strategy=0:psy=0:motion-est=dia:" \
    "refs=3:aq-strength=0.6:"

/* For frames that pass little on to later ones. A higher qcomp makes up for the look-ahead. */
#define DIRECT COMMON "partitions=p8x8,i8x8,i4x4:rc-lookahead=0:qcomp=0.8:"
#define QUICK DIRECT "b_qfactor=1.5"

/* Coarser B-frames would make grain pulse. */
#define GRAINY DIRECT "b_qfactor=1.2"

/* x264's macroblock tree spends bits on the blocks that later frames copy. */
#define LOOKING_AHEAD COMMON "partitions=p8x8,b8x8,i8x8,i4x4:rc-lookahead=20:trellis=1"

/* A zone searches fewer references than the PPS states. */
#define ONE_REFERENCE ":zones=0,2000000000,ref=1"

/* The look-ahead has too little to go on in a shorter segment. */
enum { FEWEST_FRAMES_AHEAD = 12 };

/* A mini-GOP is the frames from one P-frame to the next. The SPS is the same only from 3 to 6. */
enum { SHORTEST_MINI_GOP = 3, USUAL_MINI_GOP = 4, LONGEST_MINI_GOP = 6 };

/* In pixels. The search loses a picture that goes farther in a mini-GOP. */
enum { LONGEST_TRAVEL = 112, REACH_MARGIN = 24, LONGEST_REACH = 512 };
#define NEARLY_WHOLE 0.05

/* The speeds, in pixels a frame, of what scrolls at a segment's start, middle and end. */
enum { MOMENTS = 3 };
typedef struct scrolling {
    double speeds[MOMENTS * RFX_MOST_SLIDES];
    int count;
    double fastest, fastest_down;
} scrolling;

static scrolling scrolling_of(const rfx_clip *clip, const rfx_segment *segment)
{
    scrolling found = {0};
    for (int moment = 0; moment < MOMENTS && segment->movements & RFX_MOVES_SLIDING; moment++) {
        const int64_t frame = segment->first + (segment->frames - 2) * moment / (MOMENTS - 1);
        const rfx_summary now = rfx_clip_summarize(clip, frame),
                          next = rfx_clip_summarize(clip, frame + 1);
        for (int i = 0; now.slide_count == next.slide_count && i < now.slide_count; i++) {
            const rfx_slide *slide = &now.slides[i];
            const double speed =
                fabs(remainder(next.slides[i].lap - slide->lap, 1)) * slide->pixels;
            found.speeds[found.count++] = speed;
            found.fastest = fmax(found.fastest, speed);
            found.fastest_down = fmax(found.fastest_down, slide->is_vertical ? speed : 0);
        }
    }
    return found;
}

/* A picture that has moved by whole pixels is an exact copy, so its P-frames cost almost nothing.
 * This gives the longest mini-GOP at which the most pictures do. */
static int mini_gop_for(const scrolling *scrolls, int longest)
{
    int best = SHORTEST_MINI_GOP, most_whole = 0;
    for (int frames = SHORTEST_MINI_GOP;
         frames <= LONGEST_MINI_GOP &&
         (frames == SHORTEST_MINI_GOP || frames * scrolls->fastest <= LONGEST_TRAVEL);
         frames++) {
        int whole = 0;
        RFX_EACH (speed, scrolls->speeds, scrolls->count)
            whole += fabs(remainder(frames * *speed, 1)) < NEARLY_WHOLE;
        if (whole > most_whole || (whole == most_whole && frames <= longest)) {
            best = frames;
            most_whole = whole;
        }
    }
    return best;
}

rfx_x264_tuning rfx_x264_tuning_choose(const rfx_clip *clip, const rfx_segment *segment)
{
    rfx_x264_tuning tuning = {QUICK, ONE_REFERENCE, SHORTEST_MINI_GOP - 1, RFX_X264_USUAL_REACH,
                              .crf_offset = -0.5};
    if (!segment)
        return tuning;
    const scrolling scrolls = scrolling_of(clip, segment);
    if (segment->movements & RFX_MOVES_NOISE) {
        tuning.options = GRAINY;
        tuning.crf_offset = 0;
    } else if (!(segment->movements & RFX_MOVES_STRETCHING) &&
               segment->frames >= FEWEST_FRAMES_AHEAD &&
               clip->width * clip->height <= RFX_4K_PIXELS) {
        const bool only_slides = !(segment->movements & ~(unsigned)RFX_MOVES_SLIDING);
        tuning.options = LOOKING_AHEAD;
        tuning.looks_ahead = true;
        /* An older frame may show a scroll at the same fraction of a pixel. */
        if (segment->movements & RFX_MOVES_SLIDING)
            tuning.params = "";
        tuning.b_frames =
            mini_gop_for(&scrolls, only_slides ? LONGEST_MINI_GOP : USUAL_MINI_GOP) - 1;
        /* The tree raises the quantiser more at high frame rates. */
        tuning.crf_offset = rfx_rational_to_double(clip->fps) > 40 ? -3.5 : -2.5;
    }
    const double reach = (tuning.b_frames + 1) * scrolls.fastest_down + REACH_MARGIN;
    tuning.reach = (int)RFX_CLAMP(reach, RFX_X264_USUAL_REACH, LONGEST_REACH);
    return tuning;
}

uint64_t rfx_x264_tuning_hash(uint64_t hash, const rfx_clip *clip, const rfx_segment *segment)
{
    const rfx_x264_tuning tuning = rfx_x264_tuning_choose(clip, segment);
    const double numbers[] = {tuning.b_frames, tuning.reach, tuning.crf_offset};
    hash = rfx_hash_text(rfx_hash_text(hash, tuning.options), tuning.params);
    return rfx_hash_bytes(hash, numbers, sizeof numbers);
}

double rfx_x264_tuning_crf(const rfx_x264_tuning *tuning, rfx_rational crf)
{
    const double given = rfx_rational_double_or(crf, RFX_X264_USUAL_CRF);
    return given < LOWEST_LOSSY_CRF ? given : fmax(given + tuning->crf_offset, LOWEST_LOSSY_CRF);
}
