#include "text/bitmap/bmfont_file.h"

#include "base/file_info.h"
#include "base/path.h"
#include "base/text.h"
#include "media/input.h"

#include <stdlib.h>

enum { LARGEST_FILE = 64 << 20 };

bool rfx_bmfont_probe(rfx_bytes start)
{
    start.size = RFX_MIN(start.size, RFX_BMFONT_PROBE_SIZE);
    return rfx_bmfont_probe_binary(start) || rfx_bmfont_probe_text(start);
}

bool rfx_bmfont_file_init(rfx_bmfont_file *file, const char *path, rfx_bytes bytes,
                          rfx_error *error)
{
    *file = (rfx_bmfont_file){.path = path};
    if (bytes.size > LARGEST_FILE)
        return rfx_fail(error, "%s: a BMFont file may have at most %d MiB", path,
                        LARGEST_FILE >> 20);
    return rfx_bmfont_probe_binary(bytes)
               ? rfx_bmfont_file_read_binary(file, bytes, error) || rfx_error_prefix(error, path)
               : rfx_bmfont_file_read_text(file, bytes, error);
}

void rfx_bmfont_file_free(rfx_bmfont_file *file)
{
    RFX_EACH (page, file->pages, RFX_COUNT(file->pages))
        free(page->path);
    free(file->chars.items);
    free(file->kerning.items);
}

bool rfx_bmfont_file_prefix_error(const rfx_bmfont_file *file, int line, rfx_error *error)
{
    return rfx_error_prefix(error,
                            line ? rfx_text_format("%s:%d", file->path, line).chars : file->path);
}

bool rfx_bmfont_file_add_page(rfx_bmfont_file *file, int id, const char *name, int line,
                              rfx_error *error)
{
    if (id < 0 || id >= RFX_MAX_BMFONT_PAGES)
        return rfx_fail(error, "pages count from 0 to at most %d, and this is page %d",
                        RFX_MAX_BMFONT_PAGES - 1, id);
    if (file->pages[id].path)
        return rfx_fail(error, "there is already a page %d", id);
    if (!name[0])
        return rfx_fail(error, "page %d names no file", id);
    char *relative = rfx_asprintf(error, "%s", name);
    if (!relative)
        return false;
    for (char *slash = relative; (slash = strchr(slash, '\\'));)
        *slash = '/';
    file->pages[id] = (rfx_bmfont_page){
        rfx_asprintf(error, "%s", rfx_path_resolve(file->path, relative).text), line};
    free(relative);
    return file->pages[id].path != NULL;
}

const char *rfx_bmfont_find_code_page(const char *name, int number)
{
    static const struct {
        const char *name, *code_page;
        int number;
    } SETS[] = {
        {"ANSI", "CP1252", 0},     {"GREEK", "CP1253", 161},   {"TURKISH", "CP1254", 162},
        {"HEBREW", "CP1255", 177}, {"ARABIC", "CP1256", 178},  {"VIETNAMESE", "CP1258", 163},
        {"BALTIC", "CP1257", 186}, {"RUSSIAN", "CP1251", 204}, {"EASTEUROPE", "CP1250", 238},
        {"THAI", "CP874", 222},    {"OEM", "CP437", 255},
    };
    RFX_EACH (set, SETS, RFX_COUNT(SETS))
        if (name ? strcmp(name, set->name) == 0 : number == set->number)
            return set->code_page;
    return NULL;
}

/* The caller frees the data. A large file of another kind is not read whole. */
static bool read_if_bmfont(const char *path, rfx_bytes *bytes)
{
    rfx_error ignored;
    uint8_t head[RFX_BMFONT_PROBE_SIZE];
    rfx_bytes start = {head, sizeof head};
    rfx_input *input = strcmp(path, "-") != 0 && rfx_file_info_of(path).kind == RFX_FILE_REGULAR
                           ? rfx_input_open(path, NULL, &ignored)
                           : NULL;
    const bool read = input && rfx_input_read(input, 0, &start, NULL, &ignored) &&
                      rfx_bmfont_probe(start) && rfx_input_read_all(input, bytes, NULL, &ignored);
    rfx_input_close(input);
    return read;
}

bool rfx_bmfont_list_pages(const char *path, rfx_strings *paths, rfx_error *error)
{
    rfx_bytes bytes = {0};
    rfx_bmfont_file file = {0};
    if (read_if_bmfont(path, &bytes))
        rfx_bmfont_file_init(&file, path, bytes, &(rfx_error){0});
    bool going = true;
    RFX_EACH (page, file.pages, RFX_COUNT(file.pages))
        going = going && (!page->path || rfx_strings_append(paths, page->path, error));
    rfx_bmfont_file_free(&file);
    free(bytes.data);
    return going;
}
