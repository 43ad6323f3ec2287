#include "support/harness.h"

#include "support/random.h"

#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct block {
    struct block *next;
    max_align_t data[];
} block;

static block *blocks;
static char folder[64];

void *scratch_memory(size_t size)
{
    block *fresh = calloc(1, sizeof *fresh + size + 1);
    if (!fresh)
        abort();
    fresh->next = blocks;
    blocks = fresh;
    return fresh->data;
}

__attribute__((format(printf, 1, 0))) static char *text_from(const char *format, va_list arguments)
{
    enum { LONGEST = 4096 };
    char *written = scratch_memory(LONGEST);
    assert_in_range(vsnprintf(written, LONGEST, format, arguments), 0, LONGEST - 1);
    return written;
}

#define FORMATTED(name, format)                        \
    va_list arguments;                                 \
    va_start(arguments, format);                       \
    const char *(name) = text_from(format, arguments); \
    va_end(arguments)

const char *text(const char *format, ...)
{
    FORMATTED(written, format);
    return written;
}

static const char *contents(FILE *file, size_t *size)
{
    fseek(file, 0, SEEK_END);
    *size = (size_t)ftell(file);
    char *bytes = scratch_memory(*size);
    rewind(file);
    assert_int_equal(fread(bytes, 1, *size, file), *size);
    fclose(file);
    return bytes;
}

result run(const char *format, ...)
{
    FORMATTED(command, format);
    FILE *out = tmpfile(), *err = tmpfile();
    const pid_t child = out && err ? fork() : -1;
    if (child < 0)
        abort();
    if (child == 0) {
        dup2(fileno(out), STDOUT_FILENO);
        dup2(fileno(err), STDERR_FILENO);
        if (freopen("/dev/null", "r", stdin))
            execlp("bash", "bash", "-o", "pipefail", "-c", command, (char *)NULL);
        _exit(127);
    }
    int status;
    waitpid(child, &status, 0);
    result outcome = {.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1};
    size_t err_size;
    outcome.out = contents(out, &outcome.out_size);
    outcome.err = contents(err, &err_size);
    return outcome;
}

static result expect_status(int status, const char *command)
{
    const result outcome = run("%s", command);
    if (outcome.status != status)
        fail_msg("`%s` exited %d, not %d:\n%s", command, outcome.status, status, outcome.err);
    return outcome;
}

const char *succeed(const char *format, ...)
{
    FORMATTED(command, format);
    return expect_status(0, command).out;
}

void refuse(const char *message, const char *format, ...)
{
    FORMATTED(command, format);
    const result outcome = expect_status(2, command);
    assert_contains(outcome.err, message);
    if (strchr(outcome.err, '\n') != outcome.err + strlen(outcome.err) - 1)
        fail_msg("`%s` did not say one line:\n%s", command, outcome.err);
}

void check_contains(const char *haystack, const char *needle, const char *file, int line)
{
    if (!strstr(haystack, needle))
        fail_msg("%s:%d: \"%s\" is not in:\n%s", file, line, needle, haystack);
}

int enter_scratch(void **state)
{
    (void)state;
    const char *path = getenv("PATH");
    if (path && strncmp(path, BINARY_DIR ":", strlen(BINARY_DIR ":")) != 0)
        setenv("PATH", text(BINARY_DIR ":%s", path), 1);
    setenv("SOURCE", SOURCE_DIR, 1);
    setenv("SHARED", SOURCE_DIR "/../shared", 0);
    snprintf(folder, sizeof folder, "/tmp/rasterfx-test-XXXXXX");
    return !mkdtemp(folder) || chdir(folder) != 0;
}

int leave_scratch(void **state)
{
    (void)state;
    const int status = chdir("/") || run("rm -rf %s", folder).status;
    while (blocks) {
        block *next = blocks->next;
        free(blocks);
        blocks = next;
    }
    return status;
}

void need_shared(void)
{
    if (access(text("%s/corpus", getenv("SHARED")), R_OK) != 0) {
        print_message("Skipped: the reference data is not at %s\n", getenv("SHARED"));
        skip();
    }
}

static size_t words_in(clip frames)
{
    return (size_t)frames.width * frames.height * frames.frames;
}

static clip blank(int width, int height, int frames)
{
    clip made = {width, height, frames, NULL};
    made.pixels = scratch_memory(words_in(made) * sizeof *made.pixels);
    return made;
}

clip solid(int width, int height, uint32_t color)
{
    const clip picture = blank(width, height, 1);
    for (size_t i = 0; i < words_in(picture); i++)
        picture.pixels[i] = color;
    return picture;
}

clip noise(int width, int height, int colors, uint64_t seed)
{
    generator random = {seed};
    const clip picture = blank(width, height, 1);
    for (size_t i = 0; i < words_in(picture); i++) {
        const uint32_t word = random_word(&random);
        picture.pixels[i] = (colors ? (word % colors + 1) * 0x3779b1u : word) | RGBA(0, 0, 0, 255);
    }
    return picture;
}

void save_bytes(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    assert_true(file && fwrite(bytes, size, 1, file) == 1 && fclose(file) == 0);
}

void save_text(const char *path, const char *contents)
{
    save_bytes(path, contents, strlen(contents));
}

void save_png(const char *path, clip picture)
{
    assert_true(stbi_write_png(path, picture.width, picture.height, 4, picture.pixels, 0));
}

clip decode(const char *path)
{
    const char *size = succeed("ffprobe -v error -show_entries stream=width,height -of csv=p=0 "
                               "\"%s\"",
                               path);
    char *comma;
    clip frames = {.width = (int)strtol(size, &comma, 10)};
    frames.height = (int)strtol(comma + 1, NULL, 10);
    const result raw =
        expect_status(0, text("ffmpeg -v error -xerror -i \"%s\" -vsync passthrough -sws_flags "
                              "accurate_rnd+full_chroma_int+bilinear -f rawvideo -pix_fmt rgba -",
                              path));
    assert_string_equal(raw.err, "");
    frames.pixels = (uint32_t *)raw.out;
    frames.frames = (int)(raw.out_size / 4 / frames.width / frames.height);
    for (size_t i = 0; i < words_in(frames); i++)
        if (channel(frames.pixels[i], 3) == 0)
            frames.pixels[i] = 0;
    return frames;
}

clip draw(const char *effect, const char *input, const char *options)
{
    rfx_error error;
    rfx_job *job =
        effect ? rfx_job_create(effect, input, &error) : rfx_job_create_film(input, &error);
    bool going = job != NULL;
    char *rest = (char *)text("%s", options);
    for (char *value; going && (value = strsep(&rest, " "));) {
        const char *name = strsep(&value, "=");
        going = !name[0] || rfx_job_set(job, name, value, &error);
    }
    rfx_render *render = going ? rfx_render_create(job, NULL, &error) : NULL;
    const rfx_plan *plan = render ? rfx_render_plan(render, 0) : &(rfx_plan){0};
    const clip frames = blank(plan->width, plan->height, (int)plan->frames);
    going = render != NULL;
    for (int n = 0; going && n < frames.frames; n++)
        going = rfx_render_draw(render, 0, n, pixel_at(frames, n, 0, 0), 4 * (size_t)frames.width,
                                &error);
    rfx_render_destroy(&render);
    rfx_job_destroy(&job);
    if (!going)
        fail_msg("%s %s %s: %s", effect, input, options, error.message);
    return frames;
}

clip draw_film(const char *options, const char *format, ...)
{
    FORMATTED(film, format);
    save_text("film.yaml", film);
    return draw(NULL, "film.yaml", options);
}

clip frame_of(clip frames, int frame)
{
    assert_in_range(frame, 0, frames.frames - 1);
    return (clip){frames.width, frames.height, 1, pixel_at(frames, frame, 0, 0)};
}

static double compare(clip a, clip b, int *largest)
{
    assert_int_equal(a.width, b.width);
    assert_int_equal(a.height, b.height);
    assert_int_equal(a.frames, b.frames);
    assert_true(a.frames > 0);
    double sum = 0;
    *largest = 0;
    for (size_t i = 0; i < words_in(a); i++) {
        for (int c = 0; c < 4 && a.pixels[i] != b.pixels[i]; c++) {
            const int difference = abs(channel(a.pixels[i], c) - channel(b.pixels[i], c));
            sum += difference;
            *largest = difference > *largest ? difference : *largest;
        }
    }
    return sum / (3.0 * (double)words_in(a));
}

int largest_difference(clip a, clip b)
{
    int largest;
    compare(a, b, &largest);
    return largest;
}

double mean_difference(clip a, clip b)
{
    int largest;
    return compare(a, b, &largest);
}

double share_within(clip a, clip b, int levels)
{
    assert_int_equal(words_in(a), words_in(b));
    size_t close = 0;
    for (size_t i = 0; i < words_in(a); i++)
        close += largest_difference((clip){1, 1, 1, a.pixels + i}, (clip){1, 1, 1, b.pixels + i}) <=
                 levels;
    return (double)close / (double)words_in(a);
}

double share_covered(clip frames, int frame)
{
    int covered = 0;
    for (int i = 0; i < frames.width * frames.height; i++)
        covered += pixel_at(frames, frame, 0, 0)[i] != 0;
    return (double)covered / frames.width / frames.height;
}
