/* The files that a batch's jobs read and write, to find where two would meet. */
#ifndef RFX_BATCH_CLAIMS_H
#define RFX_BATCH_CLAIMS_H

#include "base/arena.h"
#include "base/list.h"

typedef struct rfx_claim {
    const char *name;          /* as the job gave it */
    const char *folder, *file; /* with every link followed */
    const char *place;         /* the job's */
    size_t job;
    bool writes, is_pattern;
} rfx_claim;

/* All zero has none. */
typedef struct rfx_claims {
    rfx_arena arena;
    RFX_LIST(rfx_claim) list;
} rfx_claims;

/* Copies the claim's texts, and works out `folder` and `file`. */
bool rfx_add_claim(rfx_claims *claims, rfx_claim claim, rfx_error *error);

/* Refuses a file that one job writes and another reads or writes. */
bool rfx_check_claims(rfx_claims *claims, rfx_error *error);
void rfx_claims_free(rfx_claims *claims);

#endif
