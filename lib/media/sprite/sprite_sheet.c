#include "media/sprite/sprite_sheet.h"

#include "base/hash.h"
#include "base/map.h"
#include "media/still/still.h"
#include "param/number.h"

#include <ctype.h>
#include <libavutil/avstring.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { LONGEST_SIDE = 65535, LONGEST_MILLISECONDS = 3600000, MOST_TAGS_LISTED = 24 };
enum { MILLISECONDS = 1000, FINEST_DURATION = 1000000 };

/* The low bit says that it starts from the last frame. */
typedef enum direction { FORWARD, REVERSE, PINGPONG, PINGPONG_REVERSE } direction;

static const rfx_param DIRECTION = {
    .name = "direction",
    .type = RFX_TYPE_CHOICE,
    .choices = RFX_CHOICES("forward", "reverse", "pingpong", "pingpong_reverse")};

static const yaml_node_t *top_level(const rfx_yaml *json, const char *key)
{
    return rfx_yaml_get(json, rfx_yaml_root(json), key);
}

static const char *text_of(const rfx_yaml *json, const yaml_node_t *mapping, const char *key)
{
    const yaml_node_t *node = rfx_yaml_get(json, mapping, key);
    return node ? rfx_yaml_text(node) : "";
}

bool rfx_yaml_is_sprite_sheet(const rfx_yaml *json)
{
    return av_match_name(rfx_path_extension(json->name), "json") && top_level(json, "frames") &&
           top_level(json, "meta");
}

bool rfx_sprite_sheet_probe(rfx_bytes file, const char *path)
{
    rfx_yaml json;
    rfx_error ignored;
    if (!av_match_name(rfx_path_extension(path), "json") ||
        !rfx_yaml_load(&json, file.data, file.size, path, &ignored))
        return false;
    const bool is_sheet = rfx_yaml_is_sprite_sheet(&json);
    rfx_yaml_free(&json);
    return is_sheet;
}

static int length_without_extension(const char *path)
{
    const size_t extension = strlen(rfx_path_extension(path));
    return (int)(strlen(path) - (extension ? extension + 1 : 0));
}

/* Older Aseprites write the whole path on the artist's machine, and some exports name no image. */
rfx_path rfx_sprite_sheet_image(const rfx_yaml *json)
{
    const char *named = text_of(json, top_level(json, "meta"), "image");
    rfx_path path = rfx_path_resolve(json->name, named);
    if (!named[0])
        snprintf(path.text, sizeof path.text, "%.*s.png", length_without_extension(json->name),
                 json->name);
    if (!named[0] || access(path.text, F_OK) == 0)
        return path;
    const char *own = named + strlen(named);
    while (own > named && !strchr("/\\", own[-1]))
        own--;
    const rfx_path beside = rfx_path_resolve(json->name, own);
    return own[0] && access(beside.text, F_OK) == 0 ? beside : path;
}

static bool read_int(const rfx_yaml *json, const yaml_node_t *mapping, const char *key, int low,
                     int high, int *value)
{
    const yaml_node_t *node = rfx_yaml_get(json, mapping, key);
    rfx_rational number;
    if (!node)
        return rfx_yaml_fail(json, mapping, "this has no \"%s\"", key);
    if (!rfx_parse_number(rfx_yaml_text(node), &number) || rfx_rational_round(number) < low ||
        rfx_rational_round(number) > high)
        return rfx_yaml_fail(json, node, "\"%s\" must be a number from %d to %d", key, low, high);
    *value = (int)rfx_rational_round(number);
    return true;
}

static bool read_size(const rfx_yaml *json, const yaml_node_t *mapping, rfx_size *size)
{
    return read_int(json, mapping, "w", 0, LONGEST_SIDE, &size->width) &&
           read_int(json, mapping, "h", 0, LONGEST_SIDE, &size->height);
}

/* Aseprite's inner padding is part of `frame`, and not of the sprite. */
static void remove_padding(rfx_sheet_cell *cell, rfx_size kept)
{
    const int padding = (cell->size.width - kept.width) / 2;
    if (padding <= 0 || cell->size.height - kept.height != 2 * padding)
        return;
    cell->x += padding;
    cell->y += padding;
    cell->size = kept;
}

/* Our atlases add `seconds` where milliseconds are not exact. It counts only while `duration` still
 * agrees with it, so that one can be edited. */
static bool read_duration(const rfx_yaml *json, const yaml_node_t *node, rfx_rational *seconds)
{
    int milliseconds = 0;
    if (rfx_yaml_get(json, node, "duration") &&
        !read_int(json, node, "duration", 0, LONGEST_MILLISECONDS, &milliseconds))
        return false;
    rfx_rational exact;
    const bool is_exact = milliseconds > 0 &&
                          rfx_parse_number(text_of(json, node, "seconds"), &exact) &&
                          exact.den <= FINEST_DURATION &&
                          fabs(rfx_rational_to_double(exact) * MILLISECONDS - milliseconds) < 1;
    *seconds = is_exact ? exact : rfx_rational_make(milliseconds, MILLISECONDS);
    return true;
}

static bool read_frame(const rfx_yaml *json, const yaml_node_t *node, rfx_sheet_frame *frame)
{
    const yaml_node_t *stored = rfx_yaml_get(json, node, "frame"),
                      *trimmed = rfx_yaml_get(json, node, "spriteSourceSize"),
                      *whole = rfx_yaml_get(json, node, "sourceSize");
    rfx_sheet_cell *cell = &frame->cell;
    frame->node = node;
    if (!stored)
        return rfx_yaml_fail(json, node, "this has no \"frame\", to say where it lies");
    if (!read_int(json, stored, "x", 0, LONGEST_SIDE, &cell->x) ||
        !read_int(json, stored, "y", 0, LONGEST_SIDE, &cell->y) ||
        !read_size(json, stored, &cell->size))
        return false;
    cell->quarter_turns = strcmp(text_of(json, node, "rotated"), "true") == 0;
    rfx_size kept = cell->size;
    if (trimmed && !(read_int(json, trimmed, "x", -LONGEST_SIDE, LONGEST_SIDE, &cell->left) &&
                     read_int(json, trimmed, "y", -LONGEST_SIDE, LONGEST_SIDE, &cell->top) &&
                     (!rfx_yaml_get(json, trimmed, "w") || read_size(json, trimmed, &kept))))
        return false;
    remove_padding(cell, kept);
    cell->whole = (rfx_size){cell->left + cell->size.width, cell->top + cell->size.height};
    return (!whole || read_size(json, whole, &cell->whole)) &&
           read_duration(json, node, &frame->seconds);
}

bool rfx_sprite_sheet_init(rfx_sprite_sheet *sheet, rfx_bytes file, const char *path,
                           rfx_error *error)
{
    *sheet = (rfx_sprite_sheet){.name = rfx_asprintf(error, "%s", path)};
    const rfx_yaml *json = &sheet->json;
    if (!sheet->name || !rfx_yaml_load(&sheet->json, file.data, file.size, sheet->name, error)) {
        sheet->json = (rfx_yaml){0};
        return false;
    }
    const yaml_node_t *frames = top_level(json, "frames");
    const size_t count = rfx_yaml_count(frames);
    if (count == 0 || count > RFX_MAX_INDICES)
        return rfx_yaml_fail(json, frames ? frames : rfx_yaml_root(json),
                             "a sheet must have from 1 to %d frames", RFX_MAX_INDICES);
    if (!(sheet->frames = rfx_alloc(count, sizeof *sheet->frames, error)))
        return false;
    for (size_t i = 0; i < count; i++) {
        const yaml_node_t *node = rfx_yaml_item(json, frames, i);
        sheet->frames[i].name = frames->type == YAML_MAPPING_NODE
                                    ? rfx_yaml_text(rfx_yaml_key(json, frames, i))
                                    : text_of(json, node, "filename");
        if (!read_frame(json, node, &sheet->frames[i]))
            return false;
    }
    sheet->frame_count = count;
    return true;
}

void rfx_sprite_sheet_free(rfx_sprite_sheet *sheet)
{
    if (sheet->json.name)
        rfx_yaml_free(&sheet->json);
    free(sheet->frames);
    free(sheet->name);
}

/* The same document, for a caller with an error of its own. */
static rfx_yaml json_of(const rfx_sprite_sheet *sheet, rfx_error *error)
{
    return (rfx_yaml){.document = sheet->json.document, .name = sheet->name, .error = error};
}

bool rfx_sprite_sheet_check_frame(const rfx_sprite_sheet *sheet, size_t index, rfx_size image,
                                  rfx_error *error)
{
    if (rfx_sheet_cell_fits(&sheet->frames[index].cell, image))
        return true;
    const rfx_yaml json = json_of(sheet, error);
    return rfx_yaml_fail(&json, sheet->frames[index].node,
                         "this frame reaches past its image, which is %dx%d", image.width,
                         image.height);
}

static bool add_frame(rfx_indices *frames, int index, rfx_error *error)
{
    return RFX_APPEND(*frames, index) || rfx_out_of_memory(error);
}

/* Aseprite's. There and back, the end frames show once. */
static bool read_frame_tag(const rfx_yaml *json, const yaml_node_t *tag, size_t frame_count,
                           rfx_indices *frames)
{
    const yaml_node_t *named = rfx_yaml_get(json, tag, DIRECTION.name);
    direction way = FORWARD;
    int from, to;
    bool going = read_int(json, tag, "from", 0, (int)frame_count - 1, &from) &&
                 read_int(json, tag, "to", from, (int)frame_count - 1, &to) &&
                 (!named || rfx_yaml_store(json, named, &DIRECTION, &way));
    if (!going)
        return false;
    const int last = to - from, count = way >= PINGPONG && last ? 2 * last : last + 1;
    for (int i = 0; going && i < count; i++) {
        const int step = i <= last ? i : 2 * last - i;
        going = add_frame(frames, way & REVERSE ? to - step : from + step, json->error);
    }
    return going;
}

/* TexturePacker's, for PixiJS: a list of frames' names. */
static bool read_animation(const rfx_sprite_sheet *sheet, const rfx_yaml *json,
                           const yaml_node_t *names, rfx_indices *frames)
{
    rfx_map by_name = {0};
    bool going = (rfx_yaml_count(names) > 0 && rfx_yaml_count(names) <= RFX_MAX_INDICES) ||
                 rfx_yaml_fail(json, names, "this must list from 1 to %d frames", RFX_MAX_INDICES);
    RFX_EACH (frame, sheet->frames, sheet->frame_count) {
        const uint64_t key = rfx_hash_text(0, frame->name);
        going =
            going && (rfx_map_get(&by_name, key) || rfx_map_put(&by_name, key, frame, json->error));
    }
    for (size_t i = 0; going && i < rfx_yaml_count(names); i++) {
        const yaml_node_t *name = rfx_yaml_item(json, names, i);
        const rfx_sheet_frame *frame = rfx_map_get(&by_name, rfx_hash_text(0, rfx_yaml_text(name)));
        going = frame
                    ? add_frame(frames, (int)(frame - sheet->frames), json->error)
                    : rfx_yaml_fail(json, name, "no frame is called '%.200s'", rfx_yaml_text(name));
    }
    free(by_name.slots);
    return going;
}

/* The length of "walk" in "walk_01.png". */
static int stem_length(const char *name)
{
    int length = length_without_extension(name);
    const int whole = length;
    while (length && isdigit((unsigned char)name[length - 1]))
        length--;
    while (length && length < whole && strchr("_-/. ", name[length - 1]))
        length--;
    return length;
}

static bool starts_with_whole(const char *name, int length, const char *tag)
{
    return strlen(tag) == (size_t)length && memcmp(name, tag, (size_t)length) == 0;
}

/* Among names with one stem, the shorter has the lower number. */
static int by_number(const void *first, const void *second, void *frames)
{
    const int a = *(const int *)first, b = *(const int *)second;
    const char *names[] = {((const rfx_sheet_frame *)frames)[a].name,
                           ((const rfx_sheet_frame *)frames)[b].name};
    const int by_length = RFX_COMPARE(strlen(names[0]), strlen(names[1])),
              by_text = by_length ? by_length : strcmp(names[0], names[1]);
    return by_text ? by_text : RFX_COMPARE(a, b);
}

/* A plain atlas has no tags, so its frames' names stand in for them. */
static bool find_named_frames(const rfx_sprite_sheet *sheet, const char *tag, rfx_indices *frames,
                              rfx_error *error)
{
    const size_t first = frames->count;
    RFX_EACH (frame, sheet->frames, sheet->frame_count) {
        const char *name = frame->name;
        if ((strcmp(name, tag) == 0 || starts_with_whole(name, stem_length(name), tag) ||
             starts_with_whole(name, length_without_extension(name), tag)) &&
            !add_frame(frames, (int)(frame - sheet->frames), error))
            return false;
    }
    if (frames->count > first)
        qsort_r(frames->items + first, frames->count - first, sizeof(int), by_number,
                sheet->frames);
    return true;
}

static bool is_of_aseprite(const rfx_sprite_sheet *sheet)
{
    return sheet->frames->seconds.num > 0;
}

/* Adds the first `length` bytes of the name, unless that is nothing or has been `seen`. */
static bool add_tag(rfx_strings *tags, rfx_map *seen, const char *name, size_t length,
                    rfx_error *error)
{
    const uint64_t key = rfx_hash_bytes(0, name, length);
    if (length == 0 || rfx_map_get(seen, key))
        return true;
    if (!rfx_map_put(seen, key, tags, error) || !rfx_strings_append(tags, name, error))
        return false;
    tags->items[tags->count - 1][length] = '\0';
    return true;
}

bool rfx_sprite_sheet_list_tags(const rfx_sprite_sheet *sheet, rfx_strings *names, rfx_error *error)
{
    const rfx_yaml *json = &sheet->json;
    const yaml_node_t *tags = rfx_yaml_get(json, top_level(json, "meta"), "frameTags"),
                      *animations = top_level(json, "animations");
    rfx_map seen = {0};
    bool going = true;
    for (size_t i = 0; going && i < rfx_yaml_count(tags); i++) {
        const char *name = text_of(json, rfx_yaml_item(json, tags, i), "name");
        going = add_tag(names, &seen, name, strlen(name), error);
    }
    for (size_t i = 0;
         going && i < rfx_yaml_count(animations) && animations->type == YAML_MAPPING_NODE; i++) {
        const char *name = rfx_yaml_text(rfx_yaml_key(json, animations, i));
        going = add_tag(names, &seen, name, strlen(name), error);
    }
    RFX_EACH (frame, sheet->frames, is_of_aseprite(sheet) ? 0 : sheet->frame_count)
        going =
            going && add_tag(names, &seen, frame->name, (size_t)stem_length(frame->name), error);
    free(seen.slots);
    return going;
}

static bool refuse_tag(const rfx_sprite_sheet *sheet, const char *tag, rfx_error *error)
{
    rfx_strings names = {0};
    if (rfx_sprite_sheet_list_tags(sheet, &names, error)) {
        rfx_error_set(error, "%s has no tag '%.200s'%s", sheet->name, tag,
                      names.count ? "; it has "
                      : is_of_aseprite(sheet)
                          ? ", nor any other; Aseprite writes them with --list-tags"
                          : ", nor any other");
        for (size_t i = 0; i < RFX_MIN(names.count, MOST_TAGS_LISTED); i++)
            rfx_error_append(error, "%s'%.60s'", i ? ", " : "", names.items[i]);
        if (names.count > MOST_TAGS_LISTED)
            rfx_error_append(error, ", and more");
    }
    rfx_strings_free(&names);
    return false;
}

bool rfx_sprite_sheet_find_tag(const rfx_sprite_sheet *sheet, const char *tag, rfx_indices *frames,
                               rfx_error *error)
{
    const rfx_yaml json[1] = {json_of(sheet, error)};
    const yaml_node_t *tags = rfx_yaml_get(json, top_level(json, "meta"), "frameTags"),
                      *animations = top_level(json, "animations");
    for (size_t i = 0; i < rfx_yaml_count(tags); i++)
        if (strcmp(text_of(json, rfx_yaml_item(json, tags, i), "name"), tag) == 0)
            return read_frame_tag(json, rfx_yaml_item(json, tags, i), sheet->frame_count, frames);
    for (size_t i = 0; i < rfx_yaml_count(animations) && animations->type == YAML_MAPPING_NODE; i++)
        if (strcmp(rfx_yaml_text(rfx_yaml_key(json, animations, i)), tag) == 0)
            return read_animation(sheet, json, rfx_yaml_item(json, animations, i), frames);
    const size_t before = frames->count;
    return find_named_frames(sheet, tag, frames, error) &&
           (frames->count > before || refuse_tag(sheet, tag, error));
}

bool rfx_refuse_aseprite_file(rfx_bytes head, const char *path, rfx_error *error)
{
    enum { MAGIC_AT = 4 };
    if (!av_match_name(rfx_path_extension(path), "aseprite,ase") ||
        (rfx_still_probe(head) && !RFX_HAS_TEXT(head, MAGIC_AT, "\xe0\xa5")))
        return true;
    const int stem = length_without_extension(path);
    const char *quote = strpbrk(path, " &();") ? "'" : "";
    return rfx_fail(error,
                    "%s: this is Aseprite's own format; export a sheet, and name its JSON: "
                    "aseprite -b %s%s%s --sheet %s%.*s.png%s --data %s%.*s.json%s --list-tags",
                    path, quote, path, quote, quote, stem, path, quote, quote, stem, path, quote);
}
