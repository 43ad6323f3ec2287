/* Reading a film's shots, and laying them out in time. */
#ifndef RFX_PROJECT_SHOT_FILE_H
#define RFX_PROJECT_SHOT_FILE_H

#include "project/project.h"

/* Makes the project's root a sequence of the film's `shots`. Their `audio` is read apart. */
bool rfx_read_shots(const rfx_yaml *yaml, rfx_project *project);

#endif
