/* Turning Ctrl-C and other signals into a cancel, so that drafts are cleared away. */
#ifndef CLI_INTERRUPT_H
#define CLI_INTERRUPT_H

/* Signals call `cancel` with `work`, until this is called again. If `work` is NULL, they
 * end the program. */
void cancel_on_signals(void (*cancel)(void *work), void *work);

/* A shell ends its loop on Ctrl-C only if the command died of it. */
void die_of_typed_interrupt(void);

#endif
