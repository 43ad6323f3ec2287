/* A job's --text: its input if it has no other, and else a still caption in front. */
#ifndef RFX_PROJECT_TITLE_H
#define RFX_PROJECT_TITLE_H

#include "project/project.h"

/* Fails if the job has a text's options but no text to give them to, or nothing to show. */
bool rfx_job_check_title(const rfx_job *job, rfx_error *error);

bool rfx_job_has_title(const rfx_job *job);

/* Fills the last of the only shot's layers. */
bool rfx_project_add_title(rfx_project *project, const rfx_job *job, const rfx_node_kind *effect,
                           rfx_error *error);

#endif
