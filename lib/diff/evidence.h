/* The evidence: a picture or video of the reference, the candidate and an error heat map, side by
 * side. */
#ifndef RFX_DIFF_EVIDENCE_H
#define RFX_DIFF_EVIDENCE_H

#include "diff/comparison.h"

/* Reads both sides again, after the verdict. A format of one frame gets the worst, and others get
 * every frame that both sides have. The caller commits or discards the output. */
bool rfx_evidence_write(const rfx_comparison *comparison, rfx_output *output, rfx_error *error);

#endif
