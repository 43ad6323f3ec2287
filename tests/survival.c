/* Bad inputs and a hostile machine: an earlier output stays whole, and the exit status is 2. */
#include "support/harness.h"

#include <string.h>

#ifdef SANITIZED
/* The sanitizer reserves terabytes of addresses. */
#define CAPPED "timeout 60 rasterfx -q "
#else
#define CAPPED "ulimit -v 2000000 && timeout 10 rasterfx -q -j 2 "
#endif

static void assert_survived(void)
{
    assert_string_equal(succeed("cat out.mp4; ls -A | grep -c rasterfx || true"), "earlier\n0\n");
}

static void a_cut_input_is_refused_wherever_it_is_cut(void **state)
{
    static const char *const names[] = {"a.png",  "a.jpg",    "a.bmp", "a.tga",  "a.tiff", "a.qoi",
                                        "a.webp", "a.avif",   "a.ppm", "a.gif",  "a.apng", "b.webp",
                                        "a.mp4",  "fast.mp4", "a.mkv", "a.webm", "a.avi",  "a.y4m",
                                        "a.ts",   "a.wmv",    "a.ras"};
    save_text("out.mp4", "earlier\n");
    save_png("a.png", noise(64, 64, 0, 3));
    succeed(
        "ffmpeg -v error -i a.png a.jpg a.bmp a.tga a.tiff a.qoi a.webp a.ppm a.ras && heif-enc -A "
        "a.png -o a.avif && "
        "rasterfx scroll a.png -n 9 -o a.gif -o a.apng -o b.webp -o fast.mp4 -o a.mkv -o "
        "a.webm -o a.y4m && "
        "ffmpeg -v error -i a.mkv a.mp4 a.avi a.ts a.wmv");
    for (size_t i = 0; i < COUNT(names); i++) {
        succeed("cp %s mislabelled.txt && " CAPPED "scroll mislabelled.txt --format null",
                names[i]);
        for (int percent = 1; percent < 100; percent += 41)
            refuse("cut: ",
                   "head -c $(($(stat -c %%s %s) * %d / 100 | 1)) %s > cut && " CAPPED
                   "scroll cut -o out.mp4",
                   names[i], percent, names[i]);
    }
    refuse("cut short",
           "{ head -c 2000 a.jpg; printf '\\xff\\xd9'; } > cut && " CAPPED "scroll cut -o out.mp4");
    refuse("standard input: it is cut short",
           "head -c -99 a.y4m | { " CAPPED "scroll - -o out.mp4; }");
    assert_survived();
}

static void a_huge_header_is_refused_before_allocating(void **state)
{
    static const char *const headers[] = {
        "GIF89a\\x80\\x3e\\x80\\x3e\\0\\0\\0,"
        "\\0\\0\\0\\0\\x80\\x3e\\x80\\x3e\\x80\\0\\0\\0\\0\\0\\0\\2\\2D\\1\\0;",
        "qoif\\0\\0\\x3e\\x80\\0\\0\\x3e\\x80\\4\\0\\xfd\\xfd\\0\\0\\0\\0\\0\\0\\0\\1",
        "P6\\n16000 16000\\n255\\nabc",
        "YUV4MPEG2 W16000 H16000 F1:1\\nFRAME\\n",
        "RIFF\\x12\\0\\0\\0WEBPVP8L\\6\\0\\0\\0\\x2f\\x7f\\xfe\\x9f\\x0f\\0",
        "\\xff\\xd8\\xff\\xc0\\0\\x0b\\x08\\x3e\\x80\\x3e\\x80\\1\\1\\x11\\0\\xff\\xda\\0\\x08\\1\\"
        "1\\0\\0\\x3f\\0\\xff\\xd9",
    };
    for (size_t i = 0; i < COUNT(headers); i++)
        refuse("over the limit", "printf '%s' > huge && " CAPPED "scroll huge -o out.mp4",
               headers[i]);
    refuse("over the limit of 1 GiB",
           "printf '\\x89PNG' > huge && truncate -s 2G huge && " CAPPED "scroll huge -o out.mp4");
    refuse("not a picture",
           "truncate -s 0 huge && truncate -s 50G huge && " CAPPED "scroll huge -o out.mp4");
}

static void a_media_file_leads_to_no_other(void **state)
{
    save_png("a.png", noise(16, 16, 0, 1));
    succeed("rasterfx scroll a.png -o real.mp4 && ffmpeg -v error -i real.mp4 -c copy real.ts");
    save_text("concat.mp4", "ffconcat version 1.0\nfile real.mp4\n");
    succeed("printf '#EXTM3U\\n#EXT-X-TARGETDURATION:1\\n#EXTINF:1,\\n%%s\\n#EXT-X-ENDLIST\\n' "
            "$PWD/real.ts > list.mp4 && cp real.mp4 'concat:x.mp4'");
    refuse("not a picture", "rasterfx scroll concat.mp4 -o out.mp4");
    refuse("not a picture", "rasterfx scroll list.mp4 -o out.mp4");
    refuse("No such file", "rasterfx scroll file:real.mp4 -o out.mp4");
    succeed("rasterfx scroll concat:x.mp4 -o out.mp4");
}

static const char *const EXTENSIONS[] = {"mp4", "gif", "webm", "mov", "apng", "webp", "mkv"};

static void a_full_disk_leaves_the_earlier_file(void **state)
{
    save_png("a.png", noise(128, 128, 0, 1));
    for (size_t i = 0; i < COUNT(EXTENSIONS); i++) {
        const char *kind = EXTENSIONS[i];
        refuse("File too large",
               "echo earlier > out.%s && ulimit -f 4 && rasterfx xexex a.png -q -n 20 -o out.%s",
               kind, kind);
        assert_string_equal(succeed("cat out.%s", kind), "earlier\n");
        refuse("No space left", "rasterfx xexex a.png -q -n 2 --format %s -o /dev/full", kind);
        succeed("rasterfx xexex a.png -n 3 -o a.%s && rasterfx xexex a.png -n 3 --format %s -o "
                "/dev/stdout | cmp - a.%s",
                kind, kind, kind);
    }
    assert_survived();
}

static void too_little_memory_is_an_error(void **state)
{
#ifdef SANITIZED
    skip();
#endif
    save_png("a.png", noise(64, 64, 0, 1));
    succeed("rasterfx scroll a.png -s 1280x720 -n 4 -o in.mp4");
    int refusals = 0;
    for (size_t i = 0; i < COUNT(EXTENSIONS); i++) {
        for (int megabytes = 260; megabytes < 700; megabytes += 70) {
            const char *kind = EXTENSIONS[i];
            const result ran = run("echo earlier > out.%s && ulimit -v %d000 && { rasterfx "
                                   "--version > /dev/null 2>&1 || exit 0; } && "
                                   "rasterfx scroll in.mp4 -q -j 2 -n 2 -s 3840x2160 -o out.%s",
                                   kind, megabytes, kind);
            if (ran.status == 0)
                continue;
            if (ran.status != 2 || !strstr(ran.err, "rasterfx: ") || strstr(ran.err, "damaged"))
                fail_msg("%s in %d MB: status %d: %s", kind, megabytes, ran.status, ran.err);
            assert_string_equal(succeed("cat out.%s", kind), "earlier\n");
            refusals++;
        }
    }
    assert_true(refusals > 5);
}

static void a_signal_ends_even_a_wait_for_a_pipe(void **state)
{
    save_png("a.png", noise(256, 256, 0, 1));
    save_text("out.mp4", "earlier\n");
    succeed("rasterfx scroll a.png -o a.y4m && mkfifo pipe");
    /* Once the writer gets through, the reader has taken all but a pipe's worth. */
    static const char *const lengths[] = {"", "-d 9"};
    for (size_t i = 0; i < COUNT(lengths); i++)
        refuse("interrupted",
               "set -m; rasterfx scroll pipe -q %s -o out.mp4 & set +m; exec 3> pipe; cat a.y4m "
               ">&3; kill -INT $!; wait $!",
               lengths[i]);
    assert_survived();
    assert_int_equal(run("rasterfx scroll pipe -d 9 -o out.mp4 & exec 3> pipe; cat a.y4m >&3; kill "
                         "-KILL $!; wait $!")
                         .status,
                     137);
    assert_string_equal(succeed("cat out.mp4"), "earlier\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_cut_input_is_refused_wherever_it_is_cut),
        TEST(a_huge_header_is_refused_before_allocating),
        TEST(a_media_file_leads_to_no_other),
        TEST(a_full_disk_leaves_the_earlier_file),
        TEST(too_little_memory_is_an_error),
        TEST(a_signal_ends_even_a_wait_for_a_pipe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
