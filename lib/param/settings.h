/* A parameter's value as the user gave it: text, or keyframes or a formula that change it over
 * time. */
#ifndef RFX_PARAM_SETTINGS_H
#define RFX_PARAM_SETTINGS_H

#include "param/value.h"

typedef struct rfx_setting {
    const rfx_param *param;
    const char *text; /* NULL if it has keys, or a formula that is compiled */
    rfx_value value;
} rfx_setting;

/* All zero is empty. The items live in an arena. */
typedef struct rfx_settings {
    rfx_setting *items;
    size_t count;
} rfx_settings;

#define RFX_EACH_SETTING(setting, settings) RFX_EACH (setting, (settings)->items, (settings)->count)

/* Both add a deep copy. Put first removes the parameter's earlier values. */
bool rfx_settings_append(rfx_settings *settings, rfx_setting setting, rfx_arena *arena,
                         rfx_error *error);
bool rfx_settings_put(rfx_settings *settings, rfx_setting setting, rfx_arena *arena,
                      rfx_error *error);
void rfx_settings_remove(rfx_settings *settings, const rfx_param *param);

/* The last with this name, or NULL. */
const rfx_setting *rfx_settings_find(const rfx_settings *settings, const char *name);

/* Checks and adds a node: a value, keyframes, or a list for a parameter that may be repeated. A
 * path is taken from the file's folder. */
bool rfx_settings_read_node(const rfx_yaml *yaml, const yaml_node_t *node, const rfx_param *param,
                            rfx_arena *arena, rfx_settings *settings);

/* The same for each parameter of `table` that the mapping gives. */
bool rfx_settings_read(const rfx_yaml *yaml, const yaml_node_t *mapping, const rfx_param *table,
                       rfx_arena *arena, rfx_settings *settings);

/* Turns each text that is a formula into a value on that clock. */
bool rfx_settings_compile(rfx_settings *settings, const rfx_clock *clock, rfx_time_range shown,
                          rfx_arena *arena, rfx_error *error);
bool rfx_settings_are_constant(const rfx_settings *settings);
bool rfx_settings_have_formula(const rfx_settings *settings);

/* A setting that changes stores its largest value, which is the worst case for planning. A formula
 * stores nothing until it is compiled. */
bool rfx_setting_store(const rfx_setting *setting, void *values, rfx_error *error);
bool rfx_settings_store(const rfx_settings *settings, void *values, rfx_error *error);

/* Evaluates each setting that changes at that time, and stores the result. */
void rfx_settings_store_at(const rfx_settings *settings, void *values, double seconds);

/* The time of the last key in any, or 0. */
double rfx_settings_end(const rfx_settings *settings);

/* An animatable parameter's value: its keyframes, else its text, else its default. */
rfx_value rfx_settings_value(const rfx_settings *settings, const rfx_param *param);

/* The hashes ignore paths, and the order of settings. */
uint64_t rfx_setting_hash(const rfx_setting *setting);
uint64_t rfx_settings_hash(const rfx_settings *settings, uint64_t seed);

#endif
