/* A verdict in words. */
#ifndef RFX_DIFF_SUMMARY_H
#define RFX_DIFF_SUMMARY_H

#include "diff/comparison.h"

/* Fills in the verdict's lines. */
bool rfx_comparison_summarise(rfx_comparison *comparison, rfx_error *error);

#endif
