/* The JSON that Aseprite and TexturePacker write beside a sprite sheet's image. */
#ifndef RFX_MEDIA_SPRITE_SPRITE_SHEET_H
#define RFX_MEDIA_SPRITE_SPRITE_SHEET_H

#include "base/path.h"
#include "base/rational.h"
#include "media/bytes.h"
#include "param/indices.h"
#include "param/yaml.h"

/* Where one cell lies in the image. It has no padding, so its bytes can be hashed. */
typedef struct rfx_sheet_cell {
    int x, y;
    rfx_size size;     /* of what is stored, when it is upright */
    int quarter_turns; /* 1 if it is stored turned clockwise; else 0 */
    int left, top;     /* how much was trimmed off there */
    rfx_size whole;    /* before trimming */
} rfx_sheet_cell;

static inline bool rfx_sheet_cell_fits(const rfx_sheet_cell *cell, rfx_size image)
{
    const rfx_size size = cell->size;
    return cell->x + (cell->quarter_turns ? size.height : size.width) <= image.width &&
           cell->y + (cell->quarter_turns ? size.width : size.height) <= image.height;
}

typedef struct rfx_sheet_frame {
    rfx_sheet_cell cell;
    rfx_rational seconds; /* 0 if it has no duration */
    const char *name;
    const yaml_node_t *node;
} rfx_sheet_frame;

/* All zero is an empty one. It must not move. */
typedef struct rfx_sprite_sheet {
    rfx_yaml json;
    char *name;
    rfx_sheet_frame *frames;
    size_t frame_count;
} rfx_sprite_sheet;

/* Whether the document has `frames` and `meta`. */
bool rfx_yaml_is_sprite_sheet(const rfx_yaml *json);

/* The same, for a file that has not been parsed. */
bool rfx_sprite_sheet_probe(rfx_bytes file, const char *path);

/* The path of a sheet's image. The file need not exist. */
rfx_path rfx_sprite_sheet_image(const rfx_yaml *json);

/* After a failure too, free it. */
bool rfx_sprite_sheet_init(rfx_sprite_sheet *sheet, rfx_bytes file, const char *path,
                           rfx_error *error);
void rfx_sprite_sheet_free(rfx_sprite_sheet *sheet);

/* Fails unless the frame lies inside an image of that size. */
bool rfx_sprite_sheet_check_frame(const rfx_sprite_sheet *sheet, size_t index, rfx_size image,
                                  rfx_error *error);

/* Appends the frames of one animation, in the order that they play. Any thread may call it. */
bool rfx_sprite_sheet_find_tag(const rfx_sprite_sheet *sheet, const char *tag, rfx_indices *frames,
                               rfx_error *error);

/* Appends the name of each animation, once. */
bool rfx_sprite_sheet_list_tags(const rfx_sprite_sheet *sheet, rfx_strings *names,
                                rfx_error *error);

/* Fails for Aseprite's own format, with the command that exports a sheet from it. */
bool rfx_refuse_aseprite_file(rfx_bytes head, const char *path, rfx_error *error);

#endif
