/* The reference, the candidate and a heat map of their errors, side by side, as any output. */
#ifndef RFX_DIFF_EVIDENCE_H
#define RFX_DIFF_EVIDENCE_H

#include "diff/comparison.h"

/* Reads both sides again, after the verdict. A format of one frame gets the worst, and others get
 * every frame that both sides have. The caller commits or discards the output. */
bool rfx_write_evidence(const rfx_comparison *comparison, rfx_output *output, rfx_error *error);

#endif
