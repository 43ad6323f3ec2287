/* The command line with its edits: as a job, and as a line for the shell. */
#ifndef PREVIEW_COMMAND_H
#define PREVIEW_COMMAND_H

#include "controls.h"

#include <stdio.h>

/* The variants are left to rfx_preview_load. */
rfx_job *create_edited_job(const controls *all, const edits *changes, rfx_error *error);

/* The command that renders the preview which those edits gave. */
void put_command(FILE *stream, const controls *all, const edits *changes,
                 const rfx_preview_info *info);

#endif
