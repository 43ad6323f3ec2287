#include "labels.h"

#include "resources.h"

enum {
    EM = 16,
    SPACE_WIDTH = 6,
    LONGEST_WORD = 40,
    MOST_WORDS = 512,
    CANVAS_WIDTH = 2 * EM * LONGEST_WORD
};

typedef struct word {
    char text[LONGEST_WORD + 1];
    SDL_Texture *texture; /* white; or NULL if it could not be set */
    int width;
    uint64_t last_use;
} word;

struct labels {
    SDL_Renderer *renderer;
    rfx_context *context;
    word words[MOST_WORDS];
    uint64_t uses;
    uint32_t canvas[LINE_HEIGHT][CANVAS_WIDTH];
};

labels *labels_create(SDL_Renderer *renderer, rfx_context *context)
{
    labels *cache = allocate(1, sizeof *cache);
    cache->renderer = renderer;
    cache->context = context;
    return cache;
}

static void clear_word(word *kept)
{
    if (kept->texture)
        SDL_DestroyTexture(kept->texture);
    *kept = (word){0};
}

void labels_destroy(labels **cache)
{
    for (size_t i = 0; *cache && i < MOST_WORDS; i++)
        clear_word(&(*cache)->words[i]);
    free(*cache);
    *cache = NULL;
}

/* Its box is all but invisible, and shows how wide the word is. */
static bool set_on_canvas(labels *cache, const char *text)
{
    char size[16];
    snprintf(size, sizeof size, "%dx%d", CANVAS_WIDTH, LINE_HEIGHT);
    const char *const options[][2] = {
        {"text", text},          {"size", size},
        {"frames", "1"},         {"threads", "1"},
        {"text-size", "16"},     {"text-width", "100%"},
        {"text-anchor", "left"}, {"text-box", "#ffffff01"},
    };
    rfx_error error;
    rfx_job *job = rfx_job_create("still", NULL, &error);
    bool going = job != NULL;
    for (size_t i = 0; going && i < SDL_arraysize(options); i++)
        going = rfx_job_set(job, options[i][0], options[i][1], &error);
    rfx_render *render = going ? rfx_render_create_in(cache->context, job, NULL, &error) : NULL;
    going = render && rfx_render_draw(render, 0, 0, cache->canvas, sizeof *cache->canvas, &error);
    rfx_render_destroy(&render);
    rfx_job_destroy(&job);
    return going;
}

/* A word with a character that no font has becomes a question mark. */
static void set_word(labels *cache, word *kept)
{
    if (!set_on_canvas(cache, kept->text) && !set_on_canvas(cache, "?"))
        return;
    for (kept->width = CANVAS_WIDTH;
         kept->width > 1 && !cache->canvas[LINE_HEIGHT / 2][kept->width - 1];)
        kept->width--;
    kept->texture = SDL_CreateTexture(cache->renderer, SDL_PIXELFORMAT_RGBA32,
                                      SDL_TEXTUREACCESS_STATIC, kept->width, LINE_HEIGHT);
    SDL_UpdateTexture(kept->texture, NULL, cache->canvas, sizeof *cache->canvas);
    SDL_SetTextureBlendMode(kept->texture, SDL_BLENDMODE_BLEND);
}

static const word *find_word(labels *cache, const char *text, size_t length)
{
    word *found = cache->words;
    bool is_known = false;
    for (word *other = cache->words; !is_known && other < cache->words + MOST_WORDS; other++) {
        is_known = other->text[0] == *text && strncmp(other->text, text, length) == 0 &&
                   !other->text[length];
        if (is_known || other->last_use < found->last_use)
            found = other;
    }
    if (!is_known) {
        clear_word(found);
        memcpy(found->text, text, length);
        set_word(cache, found);
    }
    found->last_use = ++cache->uses;
    return found;
}

/* Each digit stands alone, so that a number which changes needs nothing new. */
static size_t length_of_word(const char *text)
{
    size_t length = SDL_isdigit(*text) ? 1 : strcspn(text, " 0123456789");
    while (length > LONGEST_WORD || (text[length] & 0xc0) == 0x80)
        length--;
    return length;
}

/* Up to the next space. */
static int width_of_run(labels *cache, const char *text)
{
    int width = 0;
    for (; *text && *text != ' '; text += length_of_word(text))
        width += find_word(cache, text, length_of_word(text))->width;
    return width;
}

static char *escape(const char *text)
{
    char *escaped;
    size_t size;
    FILE *stream = require_memory(open_memstream(&escaped, &size));
    put_escaped(stream, text);
    fclose(stream);
    return require_memory(escaped);
}

SDL_Point labels_draw(labels *cache, const char *text, SDL_Rect box, SDL_Color color)
{
    char *escaped = escape(text);
    SDL_Point pen = {0, 0};
    int widest = 0;
    for (const char *at = escaped; *at; at += *at == ' ' ? 1 : length_of_word(at)) {
        if (*at == ' ') {
            pen.x += SPACE_WIDTH;
            continue;
        }
        const int needed = at > escaped && at[-1] == ' ' ? width_of_run(cache, at) : 0;
        const word *next = find_word(cache, at, length_of_word(at));
        if (pen.x > 0 && pen.x + SDL_max(needed, next->width) > box.w) {
            if (pen.y + 2 * LINE_HEIGHT > box.h)
                break;
            pen = (SDL_Point){0, pen.y + LINE_HEIGHT};
        }
        const SDL_Rect part = {0, 0, SDL_min(next->width, box.w - pen.x), LINE_HEIGHT};
        if (color.a && next->texture && part.w > 0) {
            SDL_SetTextureColorMod(next->texture, color.r, color.g, color.b);
            SDL_RenderCopy(cache->renderer, next->texture, &part,
                           &(SDL_Rect){box.x + pen.x, box.y + pen.y, part.w, part.h});
        }
        pen.x += next->width;
        widest = SDL_max(widest, pen.x);
    }
    free(escaped);
    return (SDL_Point){widest, pen.y + LINE_HEIGHT};
}

int labels_measure(labels *cache, const char *text)
{
    return labels_draw(cache, text, (SDL_Rect){0, 0, SDL_MAX_SINT16, LINE_HEIGHT}, (SDL_Color){0})
        .x;
}
