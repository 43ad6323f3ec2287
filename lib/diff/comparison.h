/* Comparing two clips frame by frame, and writing the evidence and the JUnit report. */
#ifndef RFX_DIFF_COMPARISON_H
#define RFX_DIFF_COMPARISON_H

#include "diff/frame_sync.h"

typedef struct rfx_compare_options {
    rfx_rational tolerance, max_pixels, min_psnr, min_ssim;
    rfx_box_list ignored;
    char *evidence, *junit;
} rfx_compare_options;

enum { RFX_EVIDENCE, RFX_JUNIT, RFX_REPORTS };

typedef struct rfx_comparison_params {
    const rfx_compare_options *options;
    rfx_task task;                 /* if it has a clip, the candidate is rendered from that */
    const struct rfx_sound *sound; /* that clip's, if it has one */
    rfx_cpu cpu;
    rfx_format_id evidence_format;
    bool replace, mute, may_lack_folders;
} rfx_comparison_params;

typedef struct rfx_comparison {
    rfx_comparison_params params;
    rfx_verdict verdict; /* its opaque pointer is a temporary FILE of rfx_difference records */
    rfx_side sides[RFX_SIDES];
    rfx_pair_params pair_params;
    rfx_output reports[RFX_REPORTS]; /* one that was not asked for has the null format */
    rfx_frame_sync sync;
    rfx_difference worst;
    int64_t tolerated;  /* how many frames differ within the limits */
    int64_t resized_at; /* the first frame whose sizes differ */
    double last_times[RFX_SIDES];
    rfx_strings lines;
} rfx_comparison;

/* Opens both sides, and checks that the reports can be written. The names are borrowed, and the
 * comparison must not move. Free it even after a failure. */
bool rfx_comparison_init(rfx_comparison *comparison, const char *reference, const char *candidate,
                         rfx_comparison_params params, rfx_error *error);

/* True if there is a verdict, whatever it is. */
bool rfx_comparison_run(rfx_comparison *comparison, rfx_error *error);

/* Writes the failure as the JUnit report, so that an earlier run's report does not remain. */
void rfx_comparison_report_failure(rfx_comparison *comparison, const rfx_error *failure);

void rfx_comparison_free(rfx_comparison *comparison);

bool rfx_compare_options_have_limits(const rfx_compare_options *options);

/* Fails if the options need pixels. */
bool rfx_compare_options_allow_hashes(const rfx_compare_options *options, const char *hash_list,
                                      rfx_error *error);

/* The steps that follow the frames, each in its own file. These two fill in the verdict. */
bool rfx_comparison_compare_sound(rfx_comparison *comparison, rfx_error *error);
bool rfx_comparison_summarize(rfx_comparison *comparison, rfx_error *error);

/* Reads both sides again. A format of one frame gets the worst, and others get every frame that
 * both sides have. The caller commits or discards the output. */
bool rfx_evidence_write(const rfx_comparison *comparison, rfx_output *output, rfx_error *error);

/* Writes `failure` in place of the verdict, unless it is NULL. The caller commits or discards. */
bool rfx_junit_write(const rfx_comparison *comparison, const rfx_error *failure, rfx_output *output,
                     rfx_error *error);

#endif
