/* The child process's work. The process exits straight after, so nothing is freed. */
#ifndef RFX_SCENE_IMPORT_READER_H
#define RFX_SCENE_IMPORT_READER_H

#include "scene/import/import.h"
#include "scene/import/omissions.h"

/* Each is also the format's extension. */
extern const char *const rfx_model_format_names[];

typedef struct rfx_model_notes {
    rfx_error warning; /* empty if there is none */
    rfx_omissions omissions;
} rfx_model_notes;

/* Limits the calling process's time and memory. Messages do not include the model's name. */
bool rfx_model_read(rfx_bytes file, const char *path, rfx_model *model, rfx_model_notes *notes,
                    rfx_error *error);

#endif
