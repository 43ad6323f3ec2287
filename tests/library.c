/* What only a caller of rasterfx.h can do: draw into memory, from many threads, and get errors. */
#include "support/harness.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define SAMPLE(name) SOURCE_DIR "/samples/" name

enum { WIDTH = 48, HEIGHT = 27, FRAMES = 6, THREADS = 4, ROW_BYTES = 4 * WIDTH };

typedef uint32_t frame[HEIGHT][WIDTH];

/* With no effect, the input is a film. */
typedef struct subject {
    const char *effect, *input;
} subject;

static const subject SUBJECTS[] = {
    {"xexex", SAMPLE("bg.png")},
    {"mirage", SAMPLE("logo.png")},
    {"mirage", SAMPLE("walker.glb")},
    {NULL, "film.yaml"},
};

static void save_film(void)
{
    save_text("film.yaml", text("shots:\n"
                                "- duration: 4\n"
                                "  layers: [{input: '%s', effect: scroll, speed: 0.1}]\n"
                                "- duration: 4\n"
                                "  transition: {kind: dissolve, duration: 2}\n"
                                "  layers: ['%s']\n",
                                SAMPLE("bg.png"), SAMPLE("walker.glb")));
}

static void set(rfx_job *job, const char *name, const char *value)
{
    rfx_error error;
    if (!rfx_job_set(job, name, value, &error))
        fail_msg("%s", error.message);
}

/* `output` may be NULL. The job is destroyed at once, since a render must not need it. */
static rfx_render *create_render(subject of, const char *output)
{
    rfx_error error;
    rfx_job *job = of.effect ? rfx_job_create(of.effect, of.input, &error)
                             : rfx_job_create_film(of.input, &error);
    assert_non_null(job);
    set(job, "size", text("%dx%d", WIDTH, HEIGHT));
    set(job, "frames", text("%d", FRAMES));
    set(job, "fps", "1");
    if (output)
        set(job, "output", output);
    rfx_render *render = rfx_render_create(job, NULL, &error);
    rfx_job_destroy(&job);
    if (!render)
        fail_msg("%s", error.message);
    return render;
}

typedef struct drawing {
    const rfx_render *render;
    int first; /* it goes on from this frame, and wraps round */
    bool succeeded;
    frame frames[FRAMES];
} drawing;

static void *draw_frames(void *context)
{
    drawing *work = context;
    rfx_error error;
    work->succeeded = true;
    for (int i = 0; work->succeeded && i < FRAMES; i++) {
        const int n = (work->first + i) % FRAMES;
        work->succeeded = rfx_render_draw(work->render, 0, n, work->frames[n], ROW_BYTES, &error);
    }
    return NULL;
}

static void read_written_frames(subject of, frame frames[FRAMES])
{
    rfx_error error;
    rfx_render *render = create_render(of, "a.rgba");
    assert_true(rfx_render_run(render, &error));
    assert_int_equal(rfx_render_plan(render, 0)->bytes, FRAMES * sizeof(frame));
    rfx_render_destroy(&render);
    FILE *file = fopen("a.rgba", "rb");
    assert_true(file && fread(frames, sizeof(frame), FRAMES, file) == FRAMES && fclose(file) == 0);
}

static void threads_draw_the_frames_that_a_run_writes(void **state)
{
    save_film();
    for (size_t i = 0; i < COUNT(SUBJECTS); i++) {
        frame written[FRAMES];
        read_written_frames(SUBJECTS[i], written);
        assert_memory_not_equal(written[0], written[FRAMES - 1], sizeof(frame));

        rfx_render *render = create_render(SUBJECTS[i], NULL);
        drawing *drawings = scratch_memory(THREADS * sizeof *drawings);
        pthread_t threads[THREADS];
        for (int t = 0; t < THREADS; t++) {
            drawings[t] = (drawing){.render = render, .first = t};
            assert_int_equal(pthread_create(&threads[t], NULL, draw_frames, &drawings[t]), 0);
        }
        for (int t = 0; t < THREADS; t++)
            pthread_join(threads[t], NULL);
        rfx_render_destroy(&render);
        for (int t = 0; t < THREADS; t++) {
            assert_true(drawings[t].succeeded);
            assert_memory_equal(drawings[t].frames, written, sizeof written);
        }
    }
}

/* A run draws one lap and replays it, but rfx_render_draw draws every frame afresh. */
static void replayed_laps_are_the_drawn_frames(void **state)
{
    enum { LONG_RUN = 500 };
    rfx_error error;
    rfx_job *job = rfx_job_create("xexex", SAMPLE("bg.png"), &error);
    assert_non_null(job);
    set(job, "size", text("%dx%d", WIDTH, HEIGHT));
    set(job, "frames", text("%d", LONG_RUN));
    set(job, "output", "a.rgba");
    rfx_render *render = rfx_render_create(job, NULL, &error);
    rfx_job_destroy(&job);
    assert_true(render && rfx_render_run(render, &error));

    FILE *file = fopen("a.rgba", "rb");
    assert_non_null(file);
    frame written, drawn;
    for (int n = 0; n < LONG_RUN; n++) {
        assert_int_equal(fread(written, sizeof written, 1, file), 1);
        assert_true(rfx_render_draw(render, 0, n, drawn, ROW_BYTES, &error));
        assert_memory_equal(written, drawn, sizeof drawn);
    }
    assert_int_equal(fgetc(file), EOF);
    fclose(file);
    rfx_render_destroy(&render);
}

static void a_wide_stride_leaves_the_padding_alone(void **state)
{
    save_film();
    for (size_t i = 0; i < COUNT(SUBJECTS); i++) {
        rfx_error error;
        frame tight;
        uint32_t padded[HEIGHT][WIDTH + 1];
        memset(padded, 0xab, sizeof padded);
        rfx_render *render = create_render(SUBJECTS[i], NULL);
        assert_true(rfx_render_draw(render, 0, 3, tight, ROW_BYTES, &error));
        assert_true(rfx_render_draw(render, 0, 3, padded, sizeof padded[0], &error));
        rfx_render_destroy(&render);
        for (int y = 0; y < HEIGHT; y++) {
            assert_memory_equal(padded[y], tight[y], ROW_BYTES);
            assert_int_equal(padded[y][WIDTH], 0xabababab);
        }
    }
}

static void a_job_with_no_output_gets_one_plan(void **state)
{
    rfx_render *render = create_render(SUBJECTS[0], NULL);
    const rfx_plan *plan = rfx_render_plan(render, 0);
    assert_false(rfx_render_has_output(render));
    assert_null(plan->path);
    assert_int_equal(plan->width, WIDTH);
    assert_int_equal(plan->height, HEIGHT);
    assert_int_equal(plan->frames, FRAMES);
    assert_null(rfx_render_plan(render, 1));
    rfx_render_destroy(&render);
    assert_null(render);
    rfx_render_destroy(&render);
}

static void a_text_may_be_the_only_input(void **state)
{
    rfx_error error;
    rfx_job *job = rfx_job_create("still", NULL, &error);
    assert_null(rfx_render_create(job, NULL, &error));
    assert_contains(error.message, "an input or a text");
    set(job, "size", text("%dx%d", WIDTH, HEIGHT));
    set(job, "text", "Hi");
    rfx_render *render = rfx_render_create(job, NULL, &error);
    frame drawn;
    assert_true(render && rfx_render_draw(render, 0, 0, drawn, ROW_BYTES, &error));
    assert_non_null(memchr(drawn, 255, sizeof drawn));
    rfx_render_destroy(&render);
    rfx_job_destroy(&job);
}

static void errors_name_their_cause(void **state)
{
    rfx_error error;
    assert_null(rfx_job_create("xexec", "a.png", &error));
    assert_contains(error.message, "xexex");

    rfx_job *job = rfx_job_create("xexex", "absent.png", &error);
    assert_false(rfx_job_set(job, "sped", "1", &error));
    assert_contains(error.message, "sped");
    assert_false(rfx_job_set(job, "size", "large", &error));
    assert_contains(error.message, "large");
    assert_null(rfx_render_create(job, NULL, &error));
    assert_contains(error.message, "absent.png");
    rfx_job_destroy(&job);
    assert_null(job);
}

static rfx_render *create_in(rfx_context *context, const char *input, rfx_error *error)
{
    rfx_job *job = rfx_job_create("still", input, error);
    set(job, "size", "48x27");
    set(job, "format", "null");
    rfx_render *render = rfx_render_create_in(context, job, NULL, error);
    rfx_job_destroy(&job);
    return render;
}

static uint32_t first_pixel_in(rfx_context *context, const char *input)
{
    static frame pixels;
    rfx_error error;
    rfx_render *render = create_in(context, input, &error);
    assert_non_null(render);
    assert_true(rfx_render_draw(render, 0, 0, pixels, ROW_BYTES, &error));
    rfx_render_destroy(&render);
    return pixels[0][0];
}

static void a_context_notices_a_changed_file(void **state)
{
    rfx_context *context = rfx_context_create(&(rfx_error){0});
    const uint32_t first = first_pixel_in(context, SAMPLE("bg.png")),
                   second = first_pixel_in(context, SAMPLE("lava.png"));
    assert_int_not_equal(first, second);
    assert_int_equal(symlink(SAMPLE("bg.png"), "a.png"), 0);
    assert_int_equal(first_pixel_in(context, "a.png"), first);
    assert_int_equal(unlink("a.png"), 0);
    assert_int_equal(symlink(SAMPLE("lava.png"), "a.png"), 0);
    assert_int_equal(first_pixel_in(context, "a.png"), second);
    rfx_context_destroy(&context);
    assert_null(context);
}

static void a_contexts_cancel_can_be_reset(void **state)
{
    rfx_error error;
    rfx_context *context = rfx_context_create(&error);
    rfx_render *render = create_in(context, SAMPLE("bg.png"), &error);
    rfx_context_cancel(context);
    assert_false(rfx_render_run(render, &error));
    assert_null(create_in(context, SAMPLE("logo.png"), &error));
    assert_non_null(strstr(error.message, "interrupted"));
    rfx_context_reset(context);
    assert_true(rfx_render_run(render, &error));
    rfx_render_destroy(&render);
    rfx_context_destroy(&context);
}

static void count_outcome(void *count, const rfx_outcome *outcome)
{
    assert_int_equal(outcome->status, RFX_DONE);
    assert_int_equal(outcome->choice_count, 1);
    assert_string_equal(outcome->label, text("pixel=%d", ++*(int *)count));
    assert_int_equal(access(text("each/%s.png", outcome->choices->value), F_OK), 0);
}

static void a_job_with_each_is_a_batch(void **state)
{
    rfx_error error;
    rfx_job *job = rfx_job_create("still", SAMPLE("logo.png"), &error);
    set(job, "output", "each/${pixel}.png");
    assert_null(rfx_batch_create_each(job, &error));
    set(job, "each", "pixel=1,2");
    assert_null(rfx_render_create(job, NULL, &error));
    assert_non_null(strstr(error.message, "rfx_batch_create_each"));
    rfx_batch *batch = rfx_batch_create_each(job, &error);
    rfx_job_destroy(&job);
    int count = 0;
    assert_true(rfx_batch_run(batch, false, count_outcome, &count, &error));
    assert_int_equal(count, 2);
    rfx_batch_destroy(&batch);
}

static const rfx_preview_info *load_preview(rfx_preview *preview, size_t choice, rfx_error *error)
{
    rfx_job *job = rfx_job_create_film("film.yaml", error);
    const rfx_preview_info *info = rfx_preview_load(preview, job, &choice, 1, NULL, error);
    rfx_job_destroy(&job);
    return info;
}

static void a_preview_follows_its_files_and_keys_its_frames(void **state)
{
    save_text("film.yaml",
              "size: 48x28\n"
              "fps: 1\n"
              "audio: a.wav\n"
              "variants: {tint: {red: {ink: red}, blue: {ink: blue}}}\n"
              "shots: [{duration: 1, layers: [a.png]}, {duration: 1, background: '${ink}'}]\n");
    assert_int_equal(symlink(SAMPLE("theme.wav"), "a.wav"), 0);
    rfx_error error;
    rfx_context *context = rfx_context_create(&error);
    enum { BROKEN, RED, BLUE, DRAFT, PREVIEWS };
    rfx_preview *previews[PREVIEWS];
    for (int i = 0; i < PREVIEWS; i++)
        previews[i] = rfx_preview_create(context, &error);

    assert_null(load_preview(previews[BROKEN], 0, &error));
    assert_contains(error.message, "a.png");
    assert_true(rfx_preview_files(previews[BROKEN]).count >= 2);
    assert_false(rfx_preview_is_stale(previews[BROKEN]));
    assert_int_equal(symlink(SAMPLE("bg.png"), "a.png"), 0);
    assert_true(rfx_preview_is_stale(previews[BROKEN]));

    const rfx_preview_info *red = load_preview(previews[RED], 0, &error),
                           *blue = load_preview(previews[BLUE], 1, &error);
    assert_true(red && blue && blue->frames == 2 && blue->variants[0].chosen == 1);
    assert_true(rfx_preview_frame_time(previews[BLUE], 2) == 2);
    for (int n = 0; n < 2; n++)
        assert_int_equal(rfx_preview_frame_key(previews[RED], n) ==
                             rfx_preview_frame_key(previews[BLUE], n),
                         n == 0);

    assert_true(red->sound_key && red->sound_key == blue->sound_key);
    float samples[2][2];
    assert_true(rfx_preview_load_sound(previews[BLUE], &error));
    assert_true(rfx_preview_read_sound(previews[BLUE], 2 * RFX_PREVIEW_SAMPLE_RATE - 1, 2, *samples,
                                       &error));
    assert_true(samples[0][0] != 0 && samples[1][0] == 0);

    const rfx_preview_info *draft =
        rfx_preview_load_draft(previews[DRAFT], previews[BLUE], 2, &error);
    assert_true(draft && draft->width == 24 && draft->height == 14);
    frame pixels;
    assert_true(rfx_render_draw(draft->render, 0, 1, pixels, ROW_BYTES, &error));
    assert_memory_equal(&pixels[13][23], "\0\0\xff\xff", 4);

    for (int i = PREVIEWS; i-- > 0;)
        rfx_preview_destroy(&previews[i]);
    rfx_context_destroy(&context);
}

static int forks;

static void count_fork(void)
{
    forks++;
}

/* As if it waited for a lock that another thread held at the fork. */
static void stall_first_child(void)
{
    while (forks == 1)
        pause();
}

static void a_stalled_model_reader_is_replaced(void **state)
{
    assert_int_equal(pthread_atfork(count_fork, NULL, stall_first_child), 0);
    rfx_render *render = create_render((subject){"mirage", SAMPLE("walker.glb")}, NULL);
    assert_true(forks > 1);
    rfx_render_destroy(&render);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(threads_draw_the_frames_that_a_run_writes),
        TEST(replayed_laps_are_the_drawn_frames),
        TEST(a_wide_stride_leaves_the_padding_alone),
        TEST(a_job_with_no_output_gets_one_plan),
        TEST(a_text_may_be_the_only_input),
        TEST(errors_name_their_cause),
        TEST(a_context_notices_a_changed_file),
        TEST(a_contexts_cancel_can_be_reset),
        TEST(a_job_with_each_is_a_batch),
        TEST(a_preview_follows_its_files_and_keys_its_frames),
        TEST(a_stalled_model_reader_is_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
