#include "info.h"

#include "report.h"
#include "text.h"

#include <inttypes.h>
#include <math.h>

static const char *const KINDS[] = {
    [RFX_KIND_PICTURE] = "picture",     [RFX_KIND_SPRITE_SHEET] = "sprite sheet",
    [RFX_KIND_ANIMATION] = "animation", [RFX_KIND_SEQUENCE] = "sequence",
    [RFX_KIND_VIDEO] = "video",         [RFX_KIND_SOUND] = "sound",
    [RFX_KIND_FONT] = "font",           [RFX_KIND_MODEL] = "model",
    [RFX_KIND_SCENE] = "scene",         [RFX_KIND_FILM] = "film",
    [RFX_KIND_TABLE] = "table",
};

static void put_names(rfx_names names, void (*put)(FILE *stream, const char *text))
{
    for (size_t i = 0; i < names.count; i++) {
        fputs(i ? ", " : "", stdout);
        put(stdout, names.items[i]);
    }
}

static void put_list(const char *lead, const char *title, rfx_names names)
{
    if (!names.count)
        return;
    printf("  %s", lead);
    put_escaped(stdout, title);
    fputs(": ", stdout);
    put_names(names, put_escaped);
    putchar('\n');
}

/* Continues a line, and adds the keys to paste. */
static void put_sound(const rfx_sound_info *sound)
{
    const char *const names[] = {sound->title, sound->language};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        fputs(names[i] ? ", " : "", stdout);
        put_escaped(stdout, names[i] ? names[i] : "");
    }
    if (isnan(sound->duration)) {
        puts(", in a codec that cannot be decoded");
        return;
    }
    printf(", %.6g s", sound->duration);
    if (isfinite(sound->loudness))
        printf(", %.1f LUFS", sound->loudness);
    else
        fputs(", too quiet or short to have a loudness", stdout);
    if (sound->bpm > 0)
        printf("\n  bpm: %g\n  skip: %gs\n", sound->bpm, sound->first_beat);
    else
        puts(", no steady beat");
}

static bool is_3d(const rfx_info *info)
{
    return info->kind == RFX_KIND_MODEL || info->kind == RFX_KIND_SCENE;
}

/* As a scene file and JSON both write one. Adding 0 turns -0 into 0. */
static void put_point(const char *lead, const double point[3])
{
    printf("%s[%.6g, %.6g, %.6g]", lead, point[0] + 0, point[1] + 0, point[2] + 0);
}

static void put_summary(const rfx_info *info)
{
    fputs(KINDS[info->kind], stdout);
    if (info->width)
        printf(", %dx%d", info->width, info->height);
    if (info->has_alpha)
        fputs(", with alpha", stdout);
    if (info->colors)
        printf(", pixel art in %d colour%s", info->colors, info->colors == 1 ? "" : "s");
    if (info->frames)
        printf(", %" PRId64 " frame%s", info->frames, info->frames == 1 ? "" : "s");
    if (info->duration > 0)
        printf(", %.6g s at %.5g frames/s", info->duration, info->fps);
    if (info->font_size)
        printf(", a bitmap of size %d", info->font_size);
    if (info->triangles)
        printf(", %" PRId64 " triangle%s", info->triangles, info->triangles == 1 ? "" : "s");
}

static void put_info(const char *path, const rfx_info *info)
{
    put_escaped(stdout, path);
    fputs(": ", stdout);
    put_summary(info);
    if (info->kind == RFX_KIND_SOUND && info->sound_count == 1) {
        put_sound(info->sounds);
        return;
    }
    putchar('\n');
    if (info->columns)
        printf("  cells: %dx%d  # likely; each is %dx%d pixels\n", info->columns, info->rows,
               info->width / info->columns, info->height / info->rows);
    if (is_3d(info)) {
        put_point("  bounds: ", info->low);
        put_point(" to ", info->high);
        putchar('\n');
    }
    put_list("", "parts", info->parts);
    put_list("", "tags", info->tags);
    put_list("", "columns", info->table_columns);
    put_list("", "keys", info->table_keys);
    for (size_t i = 0; i < info->clip_count; i++) {
        fputs("  animation: ", stdout);
        put_escaped(stdout, info->clips[i].name);
        printf("  # %.6g s\n", info->clips[i].duration);
    }
    for (size_t i = 0; i < info->sound_count; i++) {
        printf("  sound track %zu", i + 1);
        put_sound(&info->sounds[i]);
    }
    for (size_t i = 0; i < info->axis_count; i++)
        put_list("axis ", info->axes[i].name, info->axes[i].choices);
    if (info->film)
        report_shots(info->film, "  ");
}

static void put_json_number(const char *key, double number, bool is_known)
{
    printf(", \"%s\": ", key);
    if (is_known)
        printf("%.15g", number);
    else
        fputs("null", stdout);
}

static void put_json_names(const char *key, rfx_names names)
{
    printf(", \"%s\": [", key);
    put_names(names, put_json_string);
    putchar(']');
}

static void start_json_object(size_t index, const char *key, const char *text)
{
    printf("%s{\"%s\": ", index ? ", " : "", key);
    put_json_string(stdout, text);
}

static void put_sounds_as_json(const rfx_info *info)
{
    fputs(", \"sounds\": [", stdout);
    for (size_t i = 0; i < info->sound_count; i++) {
        const rfx_sound_info *sound = &info->sounds[i];
        start_json_object(i, "title", sound->title);
        fputs(", \"language\": ", stdout);
        put_json_string(stdout, sound->language);
        put_json_number("duration", sound->duration, isfinite(sound->duration));
        put_json_number("loudness", round(sound->loudness * 100) / 100, isfinite(sound->loudness));
        put_json_number("bpm", sound->bpm, sound->bpm > 0);
        put_json_number("skip", sound->first_beat, sound->bpm > 0);
        putchar('}');
    }
    putchar(']');
}

static void put_clips_as_json(const rfx_info *info)
{
    fputs(", \"clips\": [", stdout);
    for (size_t i = 0; i < info->clip_count; i++) {
        start_json_object(i, "name", info->clips[i].name);
        put_json_number("duration", info->clips[i].duration, isfinite(info->clips[i].duration));
        putchar('}');
    }
    putchar(']');
}

static void put_film_as_json(const rfx_info *info)
{
    fputs(", \"axes\": [", stdout);
    for (size_t i = 0; i < info->axis_count; i++) {
        start_json_object(i, "name", info->axes[i].name);
        put_json_names("choices", info->axes[i].choices);
        putchar('}');
    }
    putchar(']');
    put_shots_as_json(info->film);
}

static void put_info_as_json(const char *path, const rfx_info *info)
{
    const rfx_kind kind = info->kind;
    start_json_object(0, "path", path);
    printf(", \"kind\": \"%s\"", KINDS[kind]);
    if (info->width)
        printf(", \"width\": %d, \"height\": %d", info->width, info->height);
    if (info->width && kind != RFX_KIND_SPRITE_SHEET && kind != RFX_KIND_FILM)
        printf(", \"alpha\": %s", info->has_alpha ? "true" : "false");
    if (info->colors)
        printf(", \"colors\": %d", info->colors);
    if (info->columns)
        printf(", \"cells\": \"%dx%d\"", info->columns, info->rows);
    if (info->frames)
        printf(", \"frames\": %" PRId64, info->frames);
    if (info->duration > 0)
        printf(", \"duration\": %.15g, \"fps\": %.15g", info->duration, info->fps);
    if (info->font_size)
        printf(", \"size\": %d", info->font_size);
    if (kind == RFX_KIND_SPRITE_SHEET)
        put_json_names("tags", info->tags);
    if (kind == RFX_KIND_TABLE) {
        put_json_names("columns", info->table_columns);
        put_json_names("keys", info->table_keys);
    }
    if (is_3d(info)) {
        put_point(", \"low\": ", info->low);
        put_point(", \"high\": ", info->high);
    }
    if (kind == RFX_KIND_MODEL) {
        printf(", \"triangles\": %" PRId64, info->triangles);
        put_json_names("parts", info->parts);
        put_clips_as_json(info);
    }
    if (kind == RFX_KIND_SOUND || kind == RFX_KIND_VIDEO)
        put_sounds_as_json(info);
    if (info->film)
        put_film_as_json(info);
    puts("}");
}

exit_status info_command(const arguments *given)
{
    if (given->setting_count) {
        print_message("info has no option --%s: it only says what files hold",
                      given->settings->param->name);
        return EXIT_TROUBLE;
    }
    if (given->word_count < 2) {
        print_message("info takes files: rasterfx info music.ogg hero.png");
        return EXIT_TROUBLE;
    }
    exit_status status = EXIT_DONE;
    for (size_t i = 1; i < given->word_count; i++) {
        rfx_error error;
        const rfx_info *info = rfx_info_create(NULL, given->words[i], &error);
        if (info) {
            (given->json ? put_info_as_json : put_info)(given->words[i], info);
        } else {
            fflush(stdout);
            print_message("%s", error.message);
            status = EXIT_TROUBLE;
        }
        rfx_info_destroy(&info);
    }
    return status;
}
