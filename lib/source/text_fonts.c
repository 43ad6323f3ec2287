#include "source/text_fonts.h"

#include "base/hash.h"
#include "graph/layer.h"
#include "source/dependencies.h"
#include "source/text_style.h"

#include <stdlib.h>
#include <strings.h>

typedef struct font_asset {
    rfx_asset base;
    rfx_font font;
    rfx_installed_fonts *installed; /* in the one asset that is no font */
} font_asset;

typedef struct font_request {
    rfx_asset_request base;
    const char *path; /* NULL for the built-in font */
    const rfx_dependencies *files;
    rfx_size cells;
    const char *chars;
    int face;
} font_request;

static void free_asset(rfx_asset *asset)
{
    rfx_font_free(&((font_asset *)asset)->font);
    rfx_installed_fonts_free(((font_asset *)asset)->installed);
}

static font_asset *create_asset(rfx_asset **asset, rfx_error *error)
{
    font_asset *created = rfx_alloc(1, sizeof *created, error);
    if (created)
        created->base.free_contents = free_asset;
    *asset = (rfx_asset *)created;
    return created;
}

static bool open_font(rfx_font *font, const font_request *request, const rfx_monitor *monitor,
                      rfx_error *error)
{
    const rfx_font_grid grid = {request->path, request->cells.width, request->cells.height,
                                request->chars};
    if (!request->path)
        return rfx_font_init_builtin(font, error);
    const bool opened =
        grid.columns ? rfx_font_init_grid(font, &grid, monitor, error)
                     : rfx_font_init_file(font, request->path, request->face, monitor, error);
    return rfx_dependencies_check(request->files, error) && opened;
}

static bool load_font(const rfx_asset_request *base, rfx_asset **asset, const rfx_monitor *monitor,
                      rfx_error *error)
{
    const font_request *request = (const font_request *)base;
    font_asset *loaded = create_asset(asset, error);
    if (!loaded || !open_font(&loaded->font, request, monitor, error))
        return false;
    loaded->base.bytes = sizeof *loaded + loaded->font.bytes;
    loaded->base.is_pinned = request->path && rfx_dependencies_is_pipe(request->files);
    return true;
}

static bool load_installed(const rfx_asset_request *request, rfx_asset **asset,
                           const rfx_monitor *monitor, rfx_error *error)
{
    (void)request, (void)monitor;
    font_asset *loaded = create_asset(asset, error);
    if (loaded)
        loaded->base.is_pinned = true;
    return loaded && (loaded->installed = rfx_installed_fonts_create(error));
}

/* fontconfig starts here, once in a context, and only for a title that needs it. */
static const rfx_installed_fonts *installed_fonts(const rfx_text_fonts *fonts, rfx_error *error)
{
    const rfx_asset_request request = {rfx_hash_text(0, "installed fonts"), .load = load_installed};
    const font_asset *asset = (font_asset *)rfx_graph_hold_asset(fonts->in->graph, &request, error);
    return asset ? asset->installed : NULL;
}

static const rfx_font *hold_font(rfx_text_fonts *fonts, font_request *request, rfx_error *error)
{
    rfx_graph *graph = fonts->in->graph;
    if (request->path &&
        !(request->files = rfx_dependency_index_find(graph->files, request->path, error)))
        return NULL;
    const int numbers[] = {request->cells.width, request->cells.height, request->face};
    uint64_t key = rfx_hash_text(request->path ? request->files->version : 0, "font");
    key = rfx_hash_text(key, request->path ? request->path : "");
    key = rfx_hash_text(key, request->chars ? request->chars : "");
    request->base =
        (rfx_asset_request){rfx_hash_bytes(key, numbers, sizeof numbers), .load = load_font};
    fonts->key = rfx_hash_number(fonts->key, request->base.key);
    const font_asset *asset = (font_asset *)rfx_graph_hold_asset(graph, &request->base, error);
    return asset ? &asset->font : NULL;
}

static bool report_file(rfx_text_fonts *fonts, const char *path, int face, rfx_error *error)
{
    fonts->files = rfx_hash_number(fonts->files, (uint64_t)face);
    if (!fonts->in->graph->hash_file(fonts->in->graph, path, &fonts->files, error))
        return false;
    rfx_strings *files = &fonts->in->report->font_files;
    RFX_EACH (known, files->items, files->count)
        if (strcmp(*known, path) == 0)
            return true;
    return rfx_strings_append(files, path, error);
}

static bool add_font(rfx_text_fonts *fonts, font_request request, rfx_error *error)
{
    const rfx_font *font = hold_font(fonts, &request, error);
    return font && (!request.path || report_file(fonts, request.path, request.face, error)) &&
           (RFX_APPEND(fonts->chain.fonts, font) || rfx_out_of_memory(error));
}

static bool add_family(rfx_text_fonts *fonts, const char *name, rfx_error *error)
{
    if (strcasecmp(name, RFX_BUILTIN_FONT) == 0)
        return add_font(fonts, (font_request){0}, error);
    const rfx_installed_fonts *installed = installed_fonts(fonts, error);
    rfx_font_location found;
    return installed && rfx_installed_fonts_find(installed, name, &found, error) &&
           add_font(fonts, (font_request){.path = found.path, .face = found.face}, error);
}

static bool add_file(rfx_text_fonts *fonts, const rfx_setting *input, const rfx_setting *end,
                     rfx_error *error)
{
    font_request request = {.path = input->text};
    for (const rfx_setting *more = input + 1;
         more < end && more->param != input->param && more->param != &rfx_font_family_param;
         more++) {
        if (more->param == &rfx_font_params[RFX_FONT_CHARS])
            request.chars = more->text;
        else if (!rfx_setting_store(more,
                                    more->param == &rfx_font_params[RFX_FONT_FACE]
                                        ? (void *)&request.face
                                        : (void *)&request.cells,
                                    error))
            return false;
    }
    return add_font(fonts, request, error);
}

/* An installed font that cannot be read is passed over: the user did not ask for it. */
static bool find_fallback(rfx_font_chain *chain, uint32_t character, size_t *attempt,
                          const rfx_font **font, rfx_error *error)
{
    rfx_text_fonts *fonts = (rfx_text_fonts *)chain;
    const rfx_installed_fonts *installed = installed_fonts(fonts, error);
    for (*font = NULL; installed && !*font;) {
        fonts->fallback =
            rfx_installed_fonts_match(installed, character, fonts->language, (*attempt)++);
        if (!fonts->fallback.path)
            break;
        *font = hold_font(
            fonts, &(font_request){.path = fonts->fallback.path, .face = fonts->fallback.face},
            error);
    }
    return installed != NULL;
}

static bool use_fallback(rfx_font_chain *chain, const char *character, rfx_error *error)
{
    rfx_text_fonts *fonts = (rfx_text_fonts *)chain;
    const char *path = fonts->fallback.path, *place = fonts->in->layer->spec->place;
    rfx_graph *graph = fonts->in->graph;
    if (graph->exact_option)
        return rfx_fail(error,
                        "the character %s is in no listed font, and %s uses no other, since "
                        "machines differ; add %s to the fonts",
                        character, graph->exact_option, path);
    const rfx_text note =
        rfx_text_format("%s%sthe character %s is in no listed font, so it comes from %s",
                        place ? place : "", place ? ": " : "", character, path);
    return rfx_graph_note_once(graph, rfx_hash_text(0, path), note.chars, error) &&
           report_file(fonts, path, fonts->fallback.face, error);
}

bool rfx_text_fonts_init(rfx_text_fonts *fonts, const rfx_settings *listed, const char *language,
                         const rfx_inherited *in, rfx_error *error)
{
    *fonts = (rfx_text_fonts){{.find_fallback = find_fallback, .use_fallback = use_fallback},
                              .in = in,
                              .language = language};
    bool going = listed->count || add_family(fonts, RFX_BUILTIN_FONT, error);
    RFX_EACH_SETTING (setting, listed) {
        if (setting->param == &rfx_font_family_param)
            going = going && add_family(fonts, setting->text, error);
        else if (setting->param == &rfx_font_params[RFX_FONT_INPUT])
            going = going && add_file(fonts, setting, listed->items + listed->count, error);
    }
    return going;
}

void rfx_text_fonts_free(rfx_text_fonts *fonts)
{
    free(fonts->chain.fonts.items);
}
