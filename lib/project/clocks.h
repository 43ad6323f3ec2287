/* Gives each part of a project its clock, and compiles its formulas for that. */
#ifndef RFX_PROJECT_CLOCKS_H
#define RFX_PROJECT_CLOCKS_H

#include "project/project.h"

/* The project's values must be stored, and its shots scheduled. */
bool rfx_project_compile_formulas(rfx_project *project, rfx_error *error);

/* Lists the formulas of its tracks. Planning lists those of its layers. */
bool rfx_project_add_gain_formulas(const rfx_project *project, rfx_graph *graph, rfx_error *error);

#endif
