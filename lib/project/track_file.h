/* Reading sound tracks from YAML. */
#ifndef RFX_PROJECT_TRACK_FILE_H
#define RFX_PROJECT_TRACK_FILE_H

#include "project/project.h"

/* A file's name, or a mapping. */
bool rfx_read_track(const rfx_yaml *yaml, const yaml_node_t *node, rfx_arena *arena,
                    rfx_settings *settings);

/* The film's `audio`, and then that of each of its shots, which are already read. */
bool rfx_read_tracks(const rfx_yaml *yaml, rfx_project *project);

#endif
