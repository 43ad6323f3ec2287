/* Turns Ctrl-C and other signals into a cancel, so that temporary files are removed. */
#ifndef CLI_INTERRUPT_H
#define CLI_INTERRUPT_H

/* Catches every signal that would end the program, but for its own crashes. */
void catch_signals(void);

/* Signals call `cancel` with `work`, until this is called again. If `work` is NULL, they
 * end the program. */
void cancel_on_signals(void (*cancel)(void *work), void *work);

/* Re-raises SIGINT after Ctrl-C, since a shell stops its loop only if the command died of it. */
void reraise_ctrl_c(void);

#endif
