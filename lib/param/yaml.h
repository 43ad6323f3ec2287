/* A YAML document, read through parameter tables. Every error gives its file, line and column. */
#ifndef RFX_PARAM_YAML_H
#define RFX_PARAM_YAML_H

#include "base/error.h"
#include "base/text.h"
#include "param/number.h"
#include "param/param.h"

#include <yaml.h>

enum { RFX_MAX_YAML_KEYS = 1024, RFX_MAX_KNOWN_KEYS = 512 };
/* In the limits on a document's size, so many comparisons of keys count as one node. */
enum { RFX_YAML_COMPARISONS_PER_NODE = 128 };

typedef struct rfx_yaml {
    yaml_document_t document;
    const char *name;
    rfx_time_base time_base; /* its reader sets this, before it reads any time */
    bool defers_times; /* rfx_yaml_value leaves frames and beats for the job's project to resolve */
    rfx_error *error;  /* which every function here fills when it returns false */
} rfx_yaml;

/* The text may be JSON. Merge keys are resolved. Free it only after a success. */
bool rfx_yaml_load(rfx_yaml *yaml, const uint8_t *text, size_t size, const char *name,
                   rfx_error *error);
void rfx_yaml_free(rfx_yaml *yaml);

const yaml_node_t *rfx_yaml_root(const rfx_yaml *yaml);
/* libyaml numbers the nodes from 1. */
yaml_node_t *rfx_yaml_node(const rfx_yaml *yaml, int number);

/* FILE:LINE:COLUMN. */
rfx_text rfx_yaml_location(const rfx_yaml *yaml, const yaml_node_t *node);

/* Prefixes the current error with the node's FILE:LINE:COLUMN. Returns false. */
bool rfx_yaml_prefix_error(const rfx_yaml *yaml, const yaml_node_t *node);
#define rfx_yaml_fail(yaml, node, ...) \
    (rfx_error_set((yaml)->error, __VA_ARGS__), rfx_yaml_prefix_error(yaml, node), false)

/* `what` names the node in the error. A mapping's keys must also be plain and unique. */
bool rfx_yaml_expect(const rfx_yaml *yaml, const yaml_node_t *node, yaml_node_type_t type,
                     const char *what);

/* A scalar's text, else "". */
const char *rfx_yaml_text(const yaml_node_t *node);

bool rfx_yaml_set_text(const rfx_yaml *yaml, yaml_node_t *scalar, const char *text, size_t length);

bool rfx_yaml_is_null(const yaml_node_t *node);

/* A sequence's items, or a mapping's pairs. NULL has none. */
size_t rfx_yaml_count(const yaml_node_t *node);
const yaml_node_t *rfx_yaml_item(const rfx_yaml *yaml, const yaml_node_t *node, size_t index);
const yaml_node_t *rfx_yaml_key(const rfx_yaml *yaml, const yaml_node_t *mapping, size_t index);

/* The index of the first pair with this key, in any letter case; or the count. */
size_t rfx_yaml_find(const rfx_yaml *yaml, const yaml_node_t *mapping, const char *key);

/* The value for a key; or NULL if it is absent or null. Only `format: null` is a value, as it names
 * a format. `mapping` may be NULL. */
const yaml_node_t *rfx_yaml_get(const rfx_yaml *yaml, const yaml_node_t *mapping, const char *key);

/* Keyframes are a mapping too, but of times. */
bool rfx_yaml_is_mapping_of_names(const rfx_yaml *yaml, const yaml_node_t *node);

/* Detects a decimal comma: in {a: 0,5}, YAML reads the 5 as a key with no value. */
bool rfx_yaml_is_comma_split(const rfx_yaml *yaml, const yaml_node_t *mapping, size_t index);
#define RFX_COMMA_ADVICE "write a decimal point, not a comma, and lists in [brackets]"

/* A scalar's text, or a list's items joined by commas in `joined`. A time in frames or beats
 * comes back in seconds, unless it is deferred. Returns NULL, with an error, if it is empty or the
 * wrong shape for the parameter. */
const char *rfx_yaml_value(const rfx_yaml *yaml, const yaml_node_t *node, const rfx_param *param,
                           rfx_param_text *joined);

/* Parses the node's value into the parameter's field. */
bool rfx_yaml_store(const rfx_yaml *yaml, const yaml_node_t *node, const rfx_param *param,
                    void *values);

typedef enum rfx_key_use {
    RFX_KEY_LISTED,   /* accepted, and suggested after an unknown key */
    RFX_KEY_UNLISTED, /* accepted here, so that a later check can say why it does not apply */
    RFX_KEY_IF_NULL,  /* accepted only if null, as generated files write unused keys */
} rfx_key_use;

/* The keys that a mapping may have. All zero is empty. For a repeated name, the first counts. */
typedef struct rfx_key_set {
    const char *names[RFX_MAX_KNOWN_KEYS];
    rfx_key_use uses[RFX_MAX_KNOWN_KEYS];
    size_t count;
} rfx_key_set;

/* Each list ends with NULL. */
void rfx_key_set_add_names(rfx_key_set *keys, const char *const *names, rfx_key_use use);
void rfx_key_set_add_tables(rfx_key_set *keys, const rfx_param *const *tables, rfx_key_use use);

bool rfx_key_set_has(const rfx_key_set *keys, const char *name);

bool rfx_yaml_check_key_set(const rfx_yaml *yaml, const yaml_node_t *mapping, const char *what,
                            const rfx_key_set *keys);

/* Refuses a key that is neither in one of `tables` nor one of `others`. Both end with NULL. */
bool rfx_yaml_check_keys(const rfx_yaml *yaml, const yaml_node_t *mapping, const char *what,
                         const rfx_param *const *tables, const char *const *others);

/* Stores the tables' defaults, and then the mapping's values. */
bool rfx_yaml_store_all(const rfx_yaml *yaml, const yaml_node_t *mapping,
                        const rfx_param *const *tables, void *values);

/* Checks the keys, and then stores all. */
bool rfx_yaml_read(const rfx_yaml *yaml, const yaml_node_t *mapping, const char *what,
                   const rfx_param *const *tables, const char *const *others, void *values);

#define RFX_TABLES(...) ((const rfx_param *const[]){__VA_ARGS__, NULL})

#endif
