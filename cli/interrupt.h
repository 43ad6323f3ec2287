/* Turning Ctrl-C and other signals into a cancel, so that drafts are cleared away. */
#ifndef CLI_INTERRUPT_H
#define CLI_INTERRUPT_H

#include "rasterfx.h"

/* Signals cancel whichever of the two is not NULL, until this is called again. */
void cancel_on_signals(rfx_render *render, rfx_diff *diff);

/* A shell ends its loop on Ctrl-C only if the command died of it. */
void die_of_typed_interrupt(void);

#endif
