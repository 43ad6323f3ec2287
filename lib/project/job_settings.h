/* Applies each of a job's settings to the film, its layers or its tracks, over a film file's own.
 */
#ifndef RFX_PROJECT_JOB_SETTINGS_H
#define RFX_PROJECT_JOB_SETTINGS_H

#include "project/project.h"

/* The project has its layers, and no value is stored yet. A title's settings are left out. */
bool rfx_project_apply_job_settings(rfx_project *project, const rfx_job *job, rfx_error *error);

#endif
