#include "source/dependencies.h"

#include "base/hash.h"
#include "media/playback/image_sequence.h"
#include "media/sprite/sprite_sheet.h"
#include "scene/import/references.h"
#include "scene/scene.h"
#include "source/yaml_file.h"
#include "text/bitmap/bitmap_font.h"

#include <dirent.h>
#include <errno.h>
#include <libavutil/avstring.h>
#include <stdlib.h>

#define PATH_KEYS "input,layers,mask,audio,model,film,font,check,lut"

enum { HASHED_BLOCK = 1 << 20 };

typedef struct lister {
    rfx_dependency_index *index;
    rfx_dependencies *input;
    rfx_map seen; /* places by identity, so that a file which names itself is listed once */
    rfx_error *error;
} lister;

void rfx_dependency_index_init(rfx_dependency_index *index)
{
    *index =
        (rfx_dependency_index){.lock = PTHREAD_MUTEX_INITIALIZER, .folders = RFX_FOLDER_CACHE_INIT};
}

void rfx_dependency_index_free(rfx_dependency_index *index)
{
    RFX_EACH (slot, index->by_path.slots, index->by_path.capacity)
        if (slot->value)
            free(((rfx_dependencies *)slot->value)->files.items);
    free(index->by_path.slots);
    free(index->contents.slots);
    rfx_folder_cache_free(&index->folders);
    rfx_arena_free(&index->arena);
}

static bool names_files(const char *key, const yaml_node_t *value)
{
    static const rfx_param palette = {.type = RFX_TYPE_PALETTE};
    return av_match_name(key, PATH_KEYS) || (av_strcasecmp(key, "colors") == 0 &&
                                             rfx_param_names_file(&palette, rfx_yaml_text(value)));
}

// NOLINTNEXTLINE(misc-no-recursion): a loaded document's depth is limited
static bool list_paths(const rfx_yaml *yaml, const yaml_node_t *node, bool is_path,
                       rfx_strings *paths, rfx_error *error)
{
    if (is_path && rfx_yaml_text(node)[0])
        return rfx_strings_append(paths, rfx_path_resolve(yaml->name, rfx_yaml_text(node)).text,
                                  error);
    for (size_t i = 0; i < rfx_yaml_count(node); i++) {
        const yaml_node_t *item = rfx_yaml_item(yaml, node, i);
        if (node->type == YAML_MAPPING_NODE)
            is_path = names_files(rfx_yaml_text(rfx_yaml_key(yaml, node, i)), item);
        if (!list_paths(yaml, item, is_path, paths, error))
            return false;
    }
    return true;
}

bool rfx_yaml_list_paths(const rfx_yaml *yaml, const yaml_node_t *node, rfx_strings *paths,
                         rfx_error *error)
{
    const yaml_node_t *axes = rfx_yaml_get(yaml, node, "variants");
    for (size_t i = 0; i < rfx_yaml_count(axes); i++) {
        const yaml_node_t *table = rfx_yaml_item(yaml, axes, i);
        if (table->type == YAML_SCALAR_NODE && !list_paths(yaml, table, true, paths, error))
            return false;
    }
    return list_paths(yaml, node, false, paths, error);
}

static const char *path_to_stat(const char *path)
{
    return strcmp(path, "-") == 0 ? "/dev/stdin" : path;
}

static bool add_file(lister *list, const char *path, rfx_file_info info)
{
    const rfx_dependency file = {rfx_arena_strdup(&list->index->arena, path, list->error), info};
    list->input->version = rfx_hash_number(list->input->version, info.version + info.change_time);
    /* Names put frames in order, but the input's own matters only for its format. */
    const char *name =
        list->input->files.count ? path + rfx_path_folder_length(path) : rfx_path_extension(path);
    list->input->layout = rfx_hash_text(rfx_hash_number(list->input->layout, info.kind), name);
    return file.path && (RFX_APPEND(list->input->files, file) || rfx_out_of_memory(list->error));
}

static bool add_leaf(lister *list, const char *path)
{
    return add_file(list, path, rfx_file_info_of(path));
}

static bool add_pattern(lister *list, const char *path)
{
    rfx_pattern pattern;
    rfx_frame_numbers frames = {0};
    bool going = !rfx_pattern_parse(&pattern, path, list->error) ||
                 rfx_folder_cache_find(&list->index->folders, &pattern, &frames, list->error);
    RFX_EACH (frame, frames.items, frames.count)
        going = going && add_leaf(list, rfx_pattern_path(&pattern, pattern.folder, *frame).text);
    free(frames.items);
    return going;
}

static int is_frame(const struct dirent *entry)
{
    return rfx_image_sequence_accepts_name(entry->d_name);
}

/* Not by locale, so that every machine hashes them in one order. */
static int by_bytes(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool add_folder(lister *list, const char *path)
{
    struct dirent **entries = NULL;
    const int count = scandir(path, &entries, is_frame, by_bytes);
    const char *slash = path[rfx_path_folder_length(path)] ? "/" : "";
    bool going = true;
    for (int i = 0; i < count; i++) {
        rfx_path frame;
        snprintf(frame.text, sizeof frame.text, "%s%s%s", path, slash, entries[i]->d_name);
        going = going && add_leaf(list, frame.text);
        free(entries[i]);
    }
    free(entries);
    return going;
}

/* The files that a model or a BMFont names. */
static bool add_references(lister *list, const char *path)
{
    rfx_strings paths = {0};
    bool going = rfx_bmfont_list_pages(path, &paths, list->error) &&
                 rfx_model_list_references(path, &paths, list->error);
    RFX_EACH (named, paths.items, paths.count)
        going = going && add_leaf(list, *named);
    rfx_strings_free(&paths);
    return going;
}

static bool list_yaml_file(const char *path, rfx_strings *paths, rfx_error *error)
{
    rfx_yaml yaml;
    if (!rfx_load_yaml_file(&yaml, path, error))
        return true;
    const bool listed = rfx_yaml_is_sprite_sheet(&yaml)
                            ? rfx_strings_append(paths, rfx_sprite_sheet_image(&yaml).text, error)
                            : rfx_yaml_list_paths(&yaml, rfx_yaml_root(&yaml), paths, error);
    rfx_yaml_free(&yaml);
    return listed;
}

/* The paths that a YAML file names join the queue. */
static bool add_input(lister *list, const char *path, rfx_strings *queue)
{
    const rfx_file_info info = rfx_file_info_of(path_to_stat(path));
    size_t *place = rfx_map_get(&list->seen, info.identity);
    if (place) {
        list->input->layout = rfx_hash_number(list->input->layout, *place);
        return true;
    }
    if (!(place = rfx_arena_copy(&list->index->arena, &list->input->files.count, sizeof *place,
                                 list->error)) ||
        !rfx_map_put(&list->seen, info.identity, place, list->error) || !add_file(list, path, info))
        return false;
    switch (strcmp(path, "-") == 0 ? RFX_FILE_STREAM : info.kind) {
    case RFX_FILE_MISSING:
        return !rfx_path_is_pattern(path) || add_pattern(list, path);
    case RFX_FILE_FOLDER:
        return add_folder(list, path);
    case RFX_FILE_REGULAR:
        return rfx_path_is_scene_file(path) ? list_yaml_file(path, queue, list->error)
                                            : add_references(list, path);
    default:
        return true;
    }
}

static rfx_dependencies *list_input(rfx_dependency_index *index, const char *path, rfx_error *error)
{
    lister list = {.index = index, .error = error};
    if (!RFX_NEW(&index->arena, list.input, 1, error))
        return NULL;
    list.input->listed = time(NULL);
    rfx_strings queue = {0};
    bool going = add_input(&list, path, &queue);
    for (size_t i = 0; going && i < queue.count; i++)
        going = add_input(&list, queue.items[i], &queue);
    rfx_strings_free(&queue);
    free(list.seen.slots);
    if (!going || !rfx_map_put(&index->by_path, rfx_hash_text(0, path), list.input, error)) {
        free(list.input->files.items);
        return NULL;
    }
    list.input->is_pattern =
        list.input->files.items->info.kind == RFX_FILE_MISSING && rfx_path_is_pattern(path);
    return list.input;
}

const rfx_dependencies *rfx_dependency_index_find(rfx_dependency_index *index, const char *path,
                                                  rfx_error *error)
{
    pthread_mutex_lock(&index->lock);
    const rfx_dependencies *input = rfx_map_get(&index->by_path, rfx_hash_text(0, path));
    if (!input)
        input = list_input(index, path, error);
    pthread_mutex_unlock(&index->lock);
    return input;
}

bool rfx_dependencies_protect(const rfx_dependencies *input, rfx_path_use use,
                              rfx_path_conflicts *conflicts, rfx_error *error)
{
    RFX_EACH (file, input->files.items, input->files.count) {
        use.path = file->path;
        use.is_sequence = input->is_pattern && file == input->files.items;
        if (!rfx_path_conflicts_add(conflicts, use, &file->info, error))
            return false;
    }
    return true;
}

bool rfx_dependencies_is_pipe(const rfx_dependencies *input)
{
    const rfx_dependency *first = input->files.items;
    return strcmp(first->path, "-") == 0 || first->info.kind == RFX_FILE_STREAM;
}

bool rfx_dependencies_has_pipe(const rfx_dependencies *input)
{
    RFX_EACH (file, input->files.items, input->files.count)
        if (file->info.kind == RFX_FILE_STREAM)
            return true;
    return rfx_dependencies_is_pipe(input);
}

static bool has_other_frames(const rfx_dependencies *input)
{
    rfx_dependency_index index;
    rfx_dependency_index_init(&index);
    const rfx_dependencies *now =
        rfx_dependency_index_find(&index, input->files.items->path, &(rfx_error){0});
    const bool differs = !now || now->version != input->version;
    rfx_dependency_index_free(&index);
    return differs;
}

/* Some file systems count in steps of up to 2 s, within which a second write leaves no trace. */
static bool was_too_new(const rfx_dependency *file, time_t listed)
{
    enum { SECOND = 1000000000, COARSE_TICK = 10000000 };
    const uint64_t changed = file->info.change_time;
    return changed % COARSE_TICK == 0 && llabs((int64_t)(changed / SECOND) - listed) <= 2;
}

bool rfx_dependencies_have_changed(const rfx_dependencies *input)
{
    RFX_EACH (file, input->files.items, input->files.count) {
        const rfx_file_info now = rfx_file_info_of(file->path);
        if (now.version != file->info.version || now.change_time != file->info.change_time)
            return true;
    }
    return (input->is_pattern || input->files.items->info.kind == RFX_FILE_FOLDER) &&
           has_other_frames(input);
}

bool rfx_dependencies_may_have_changed(const rfx_dependencies *input)
{
    RFX_EACH (file, input->files.items, input->files.count)
        if (file->info.kind == RFX_FILE_REGULAR && was_too_new(file, input->listed))
            return true;
    return rfx_dependencies_have_changed(input);
}

bool rfx_dependencies_check(const rfx_dependencies *input, rfx_error *error)
{
    RFX_EACH (file, input->files.items, input->files.count)
        if (file->info.kind == RFX_FILE_REGULAR &&
            rfx_file_info_is_stale(&file->info, path_to_stat(file->path)))
            return rfx_fail(error, "%s: it changed during the render",
                            rfx_input_name_for_path(file->path));
    return true;
}

static bool hash_file(const char *path, uint8_t *block, uint64_t *hash, const rfx_monitor *monitor,
                      rfx_error *error)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return rfx_fail_open(path, error);
    bool going = true;
    for (size_t size = HASHED_BLOCK; going && size == HASHED_BLOCK;) {
        size = fread(block, 1, HASHED_BLOCK, file);
        *hash = rfx_hash_bytes(*hash, block, size);
        going =
            (!ferror(file) || rfx_fail(error, "%s: cannot read it: %s", path, strerror(errno))) &&
            rfx_monitor_check(monitor, error);
    }
    fclose(file);
    return going;
}

/* Its lock makes the other jobs of a batch wait while one reads the file. */
typedef struct file_contents {
    pthread_mutex_t lock;
    bool is_known;
    uint64_t hash;
} file_contents;

static file_contents *find_contents(rfx_dependency_index *index, const rfx_file_info *info,
                                    rfx_error *error)
{
    const uint64_t key = rfx_hash_number(info->version, info->change_time);
    pthread_mutex_lock(&index->lock);
    file_contents *found = rfx_map_get(&index->contents, key);
    if (!found && RFX_NEW(&index->arena, found, 1, error)) {
        *found = (file_contents){.lock = PTHREAD_MUTEX_INITIALIZER};
        if (!rfx_map_put(&index->contents, key, found, error))
            found = NULL;
    }
    pthread_mutex_unlock(&index->lock);
    return found;
}

static bool add_contents(file_contents *contents, const char *path, uint8_t *block, uint64_t *hash,
                         const rfx_monitor *monitor, rfx_error *error)
{
    pthread_mutex_lock(&contents->lock);
    if (!contents->is_known) {
        contents->hash = 0;
        contents->is_known = hash_file(path, block, &contents->hash, monitor, error);
    }
    const bool is_known = contents->is_known;
    *hash = rfx_hash_number(*hash, contents->hash);
    pthread_mutex_unlock(&contents->lock);
    return is_known;
}

bool rfx_dependency_index_hash(rfx_dependency_index *index, const rfx_dependencies *input,
                               uint64_t *hash, const rfx_monitor *monitor, rfx_error *error)
{
    if (rfx_dependencies_is_pipe(input))
        return rfx_fail(
            error,
            "%s: --shard needs inputs that are plain files, so that each part reads the same",
            input->files.items->path);
    uint8_t *block = malloc(HASHED_BLOCK);
    bool going = block || rfx_out_of_memory(error);
    RFX_EACH (file, input->files.items, input->files.count) {
        if (!going || file->info.kind != RFX_FILE_REGULAR)
            continue;
        file_contents *contents = find_contents(index, &file->info, error);
        going = contents && add_contents(contents, file->path, block, hash, monitor, error);
    }
    free(block);
    return going;
}
