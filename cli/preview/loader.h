/* A thread that loads the job, and again after each save or edit. It sends NEWS_LOADED. */
#ifndef PREVIEW_LOADER_H
#define PREVIEW_LOADER_H

#include "controls.h"

typedef struct loader loader;

/* The controls and the context are borrowed. */
loader *loader_create(const controls *all, rfx_context *context, rfx_error *error);

/* Cancel the context first, and destroy it after every revision, since it prints their notes. */
void loader_stop(loader *state);
void loader_destroy(loader **state);

/* Edits that come during a load are all taken by the next. */
void loader_edit(loader *state, const edits *changes);

#endif
