/* Comparing two clips frame by frame, and writing the evidence and the JUnit report. */
#ifndef RFX_DIFF_COMPARISON_H
#define RFX_DIFF_COMPARISON_H

#include "diff/pairing.h"

typedef struct rfx_compare_options {
    rfx_rational tolerance, max_pixels, min_psnr, min_ssim;
    char *evidence, *junit;
} rfx_compare_options;

enum { RFX_EVIDENCE, RFX_JUNIT, RFX_REPORTS };

/* Set what comes before `reports`, and leave the rest zero. It must not move once it is open. */
typedef struct rfx_comparison {
    rfx_verdict verdict; /* first, so that a verdict leads back here */
    const rfx_compare_options *options;
    rfx_task task; /* its clip is the candidate's, or NULL */
    rfx_cpu cpu;
    rfx_format_id evidence_format;
    bool replace, mute;
    rfx_side sides[RFX_SIDES];

    rfx_output reports[RFX_REPORTS]; /* the null format, where not asked for */
    rfx_pairing pairing;
    FILE *differences; /* on disk, so that memory does not grow with length */
    rfx_difference worst;
    int64_t tolerated, resized_at;
    double last_times[RFX_SIDES];
    rfx_texts lines;
} rfx_comparison;

/* Opens both sides, and checks the reports without touching them. After a failure too, free it. */
bool rfx_comparison_open(rfx_comparison *comparison, rfx_error *error);

/* True if there is a verdict, whatever it is. */
bool rfx_comparison_run(rfx_comparison *comparison, rfx_error *error);

/* After a failure, so that no earlier JUnit report is taken for this run's. */
void rfx_comparison_report_trouble(rfx_comparison *comparison, const rfx_error *trouble);

void rfx_comparison_free(rfx_comparison *comparison);

bool rfx_has_limits(const rfx_compare_options *options);

static inline int rfx_tolerance_of(const rfx_compare_options *options)
{
    return rfx_is_given(options->tolerance) ? (int)rfx_to_double(options->tolerance) : 0;
}

#endif
