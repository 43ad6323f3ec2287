/* Each use gives a few entries, and only entries with equal keys are compared. */
#include "base/path_conflicts.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef enum entry_kind {
    WHOLE_FILE,    /* the key is its identity */
    PATTERN,       /* the key is its folder's identity ^ the pattern's key */
    NUMBERED_NAME, /* the key is that of the patterns that might match it */
    NEW_FRAME,     /* the key is the identity of the folder that gains a numbered picture */
} entry_kind;

typedef struct rfx_path_entry {
    uint64_t key;
    size_t order;
    entry_kind kind;
    const rfx_path_use *use;
    const rfx_pattern *pattern; /* of a PATTERN */
    const char *name;           /* of a NUMBERED_NAME */
    bool is_missing;
} entry;

rfx_path_conflicts rfx_path_conflicts_init(rfx_folder_cache *folders)
{
    return (rfx_path_conflicts){.folders = folders};
}

void rfx_path_conflicts_free(rfx_path_conflicts *conflicts)
{
    free(conflicts->entries.items);
    rfx_arena_free(&conflicts->arena);
}

static bool writes(const entry *of)
{
    return of->use->role == RFX_PATH_OUTPUT;
}

static bool add_entry(rfx_path_conflicts *conflicts, entry added, rfx_error *error)
{
    added.order = conflicts->entries.count;
    return RFX_APPEND(conflicts->entries, added) || rfx_out_of_memory(error);
}

/* A file that does not exist yet may be a frame of some sequence. */
static bool add_missing_name(rfx_path_conflicts *conflicts, const rfx_path_use *use,
                             rfx_error *error)
{
    char *path = rfx_path_follow_links(use->path, error);
    const char *name =
        path ? rfx_arena_strdup(&conflicts->arena, path + rfx_path_folder_length(path), error)
             : NULL;
    const uint64_t folder = name ? rfx_file_info_of(rfx_path_resolve(path, ".").text).identity : 0;
    free(path);
    bool ok = name != NULL, is_numbered = false;
    uint64_t key;
    for (size_t at = 0; ok && rfx_pattern_next_key(name, &at, &key); is_numbered = true)
        ok = add_entry(
            conflicts,
            (entry){folder ^ key, .kind = NUMBERED_NAME, use, .name = name, .is_missing = true},
            error);
    return ok && (!is_numbered || use->role != RFX_PATH_OUTPUT ||
                  strcasecmp(rfx_path_extension(name), "png") != 0 ||
                  add_entry(conflicts, (entry){folder, .kind = NEW_FRAME, use}, error));
}

static bool add_file(rfx_path_conflicts *conflicts, const rfx_path_use *use,
                     const rfx_file_info *known, rfx_error *error)
{
    const bool is_standard = strcmp(use->path, "-") == 0, is_read = use->role != RFX_PATH_OUTPUT;
    const rfx_file_info info = known ? *known
                                     : rfx_file_info_of(!is_standard ? use->path
                                                        : is_read    ? "/dev/stdin"
                                                                     : "/dev/stdout");
    /* One terminal or socket is often both standard streams. */
    if (is_standard && is_read && info.kind != RFX_FILE_REGULAR)
        return true;
    const bool is_missing = info.kind == RFX_FILE_MISSING;
    return add_entry(conflicts,
                     (entry){info.identity, .kind = WHOLE_FILE, use, .is_missing = is_missing},
                     error) &&
           (!is_missing || add_missing_name(conflicts, use, error));
}

static bool add_sequence(rfx_path_conflicts *conflicts, const rfx_path_use *use, rfx_error *error)
{
    rfx_pattern *pattern;
    if (!RFX_NEW(&conflicts->arena, pattern, 1, error))
        return false;
    /* A bad pattern is reported by the job that uses it. */
    if (!rfx_pattern_parse(pattern, use->path, error))
        return true;
    const uint64_t folder = rfx_file_info_of(pattern->folder).identity;
    rfx_frame_numbers existing = {0};
    bool ok = add_entry(conflicts,
                        (entry){folder ^ rfx_pattern_key(pattern), .kind = PATTERN, use, pattern,
                                .is_missing = true},
                        error) &&
              (use->role != RFX_PATH_OUTPUT ||
               (add_entry(conflicts, (entry){folder, .kind = NEW_FRAME, use}, error) &&
                rfx_folder_cache_find(conflicts->folders, pattern, &existing, error)));
    RFX_EACH (frame, existing.items, existing.count) {
        const rfx_file_info info =
            rfx_file_info_of(rfx_pattern_path(pattern, pattern->folder, *frame).text);
        ok = ok && add_entry(conflicts, (entry){info.identity, .kind = WHOLE_FILE, use}, error);
    }
    free(existing.items);
    return ok;
}

bool rfx_path_conflicts_add(rfx_path_conflicts *conflicts, rfx_path_use use,
                            const rfx_file_info *info, rfx_error *error)
{
    if (!use.path)
        return true;
    use.path = rfx_arena_strdup(&conflicts->arena, use.path, error);
    const rfx_path_use *kept =
        use.path ? rfx_arena_copy(&conflicts->arena, &use, sizeof use, error) : NULL;
    return kept && (use.is_sequence ? add_sequence(conflicts, kept, error)
                                    : add_file(conflicts, kept, info, error));
}

static bool has_frame(const entry *sequence, int64_t frame)
{
    return frame >= 0 && (sequence->use->frames == 0 || frame < sequence->use->frames);
}

static bool matches(const entry *sequence, const char *name)
{
    return has_frame(sequence, rfx_pattern_frame(sequence->pattern, name));
}

/* Patterns with different padding first collide at a power of ten, so only those are tried. */
static bool share_a_frame(const entry *a, const entry *b)
{
    for (int64_t frame = 0; frame <= INT32_MAX && has_frame(a, frame);
         frame = frame ? frame * 10 : 10)
        if (matches(b, rfx_pattern_path(a->pattern, "", frame).text))
            return true;
    return false;
}

/* `a` is a whole file or a pattern, and one of the two writes. */
static bool conflict(const entry *a, const entry *b)
{
    const rfx_path_use *first = a->use, *second = b->use;
    if (first == second || (first->place && first->place == second->place) ||
        (first->shard && second->shard && first->shard != second->shard))
        return false;
    /* A job has found its inputs before it writes, so new files cannot harm them. */
    const entry *reader = !writes(a) ? a : !writes(b) ? b : NULL;
    if (reader && !first->place && (reader->is_missing || b->kind == NEW_FRAME))
        return false;
    if (a->kind != PATTERN)
        return true;
    return b->kind == PATTERN ? share_a_frame(a, b) : b->name && matches(a, b->name);
}

static bool refuse(const rfx_path_use *writer, const rfx_path_use *other, rfx_error *error)
{
    const bool both_write = other->role == RFX_PATH_OUTPUT;
    const char *name = strcmp(writer->path, "-") == 0 ? "standard output" : writer->path;
    if (writer->place && !other->place)
        return rfx_fail(error, "%s: this job would overwrite %s; nothing was rendered",
                        writer->place, other->path);
    if (writer->place)
        return rfx_fail(error,
                        "%s: this job %s %s, which the job at %s writes%s; nothing was rendered",
                        other->place, both_write ? "writes" : "reads", other->path, writer->place,
                        both_write ? " too" : ", and jobs run in any order");
    if (both_write)
        return rfx_fail(error, "%s: two outputs would write this file", name);
    if (other->role == RFX_PATH_REFERENCE)
        return rfx_fail(error, "%s: this would overwrite the reference; --update is for that",
                        name);
    return rfx_fail(error, "%s: this would overwrite the input %s; choose another name", name,
                    other->path);
}

/* Writers come first, so readers are never compared with each other. */
static bool check_equal_keys(const entry *first, const entry *end, rfx_error *error)
{
    for (const entry *a = first; a < end; a++)
        for (const entry *b = first; a->kind <= PATTERN && b < end && (writes(a) || writes(b)); b++)
            if (conflict(a, b))
                return writes(a) ? refuse(a->use, b->use, error) : refuse(b->use, a->use, error);
    return true;
}

static int by_key(const void *first, const void *second)
{
    const entry *a = first, *b = second;
    return a->key != b->key         ? RFX_COMPARE(a->key, b->key)
           : writes(a) != writes(b) ? writes(b) - writes(a)
                                    : RFX_COMPARE(a->order, b->order);
}

bool rfx_path_conflicts_check(rfx_path_conflicts *conflicts, rfx_error *error)
{
    entry *all = conflicts->entries.items;
    const size_t count = conflicts->entries.count;
    if (count)
        qsort(all, count, sizeof *all, by_key);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && all[end].key == all[first].key)
            end++;
        if (!check_equal_keys(all + first, all + end, error))
            return false;
    }
    return true;
}
