/* Many jobs in one process, and one film in many. */
#include "support/harness.h"

static void make_film(void)
{
    save_png("a.png", noise(64, 36, 0, 1));
    save_png("b.png", noise(64, 36, 9, 2));
    succeed("cp $SOURCE/samples/theme.wav .");
    save_text("trailer.yaml",
              "fps: 29.97\nvars: {logo: b.png}\naudio: {input: theme.wav, fade-out: 1}\nshots:\n"
              "- {duration: 1, layers: [{input: a.png, effect: scroll}]}\n"
              "- {duration: 1, transition: fade, layers: [{input: '${logo}', effect: darius}]}\n");
}

static void each_job_gives_the_bytes_that_it_would_alone(void **state)
{
    make_film();
    succeed("mkdir out lists && cp $SOURCE/samples/walker.glb .");
    save_text(
        "lists/jobs.yaml",
        "- {effect: xexex, input: ../a.png, scale: 2, output: [../out/1.gif, ../out/1.mp4]}\n"
        "- {film: ../trailer.yaml, set: {logo: a.png}, output: ../out/2.mp4}\n"
        "- {effect: scroll, input: [../a.png, ../b.png], speed: [1, 2], opacity: 0.5, output: "
        "../out/3.mkv, audio: {input: ../theme.wav, gain: 0.5}}\n"
        "- {effect: mirage, input: ../walker.glb, size: 48x27, output: ../out/4.png}\n"
        "- {effect: mirage, input: ../walker.glb, size: 48x27, look: day, output: ../out/5.png}\n");
    succeed(
        "rasterfx batch lists/jobs.yaml -j 3 && rasterfx xexex a.png --scale 2 -o 1.gif -o 1.mp4 "
        "&& "
        "rasterfx render trailer.yaml --set logo=a.png -o 2.mp4 && "
        "rasterfx scroll a.png b.png --speed 1 --speed 2 --opacity 0.5 --audio theme.wav "
        "--audio-gain 0.5 -o 3.mkv && "
        "rasterfx mirage walker.glb -s 48x27 -o 4.png && rasterfx mirage walker.glb -s 48x27 "
        "--look day -o 5.png && "
        "for name in 1.gif 1.mp4 2.mp4 3.mkv 4.png 5.png; do cmp $name out/$name || exit; done");
}

#define STATUSES "| jq -j '.status + \" \"'"

static void one_failure_stops_nothing_and_a_rerun_resumes(void **state)
{
    make_film();
    save_text("jobs.yaml", "- {effect: scroll, input: a.png, output: 1.gif}\n"
                           "- {effect: scroll, input: \"c\\e.png\", output: 2.gif}\n"
                           "- {effect: scroll, input: a.png, sped: 1, output: 3.gif}\n"
                           "- {effect: scroll, input: a.png, output: f/}\n");
    const result first = run("rasterfx batch - --json -n 2 < jobs.yaml " STATUSES);
    assert_int_equal(first.status, 2);
    assert_string_equal(first.out, "done failed failed done ");
    assert_contains(first.err, "standard input:2:3: c\\x1b.png: cannot open it");
    assert_contains(first.err,
                    "standard input:3:34: a job has no key 'sped'; did you mean 'speed'?");
    assert_string_equal(succeed("cp a.png $'c\\e.png' && sed -i s/sped/speed/ jobs.yaml && "
                                "rasterfx batch jobs.yaml --skip-existing --json " STATUSES),
                        "skipped done done done ");
    assert_string_equal(succeed("rasterfx batch jobs.yaml --skip-existing --json " STATUSES),
                        "skipped skipped skipped skipped ");
    assert_int_equal(decode("1.gif").frames, 2);
    save_text("check.yaml", "- {effect: darius, input: a.png, frames: 2, check: 1.gif}");
    assert_int_equal(run("rasterfx batch check.yaml").status, 1);
}

static void jobs_that_share_an_output_are_refused_up_front(void **state)
{
    static const char *const pairs[][2] = {
        {"x.gif", "./x.gif"},        {"d/x.gif", "link/x.gif"}, {"new/f%02d.png", "new//f%d.png"},
        {"d/", "d/frame000003.png"}, {"x.gif", "to_x.gif"},
    };
    make_film();
    succeed("mkdir d && ln -s d link && ln -s x.gif to_x.gif");
    for (size_t i = 0; i < COUNT(pairs); i++) {
        save_text("jobs.yaml", text("- {effect: scroll, input: a.png, output: first.gif}\n- "
                                    "{effect: scroll, input: a.png, output: '%s'}\n"
                                    "- {effect: xexex, input: a.png, output: '%s'}\n",
                                    pairs[i][0], pairs[i][1]));
        refuse("writes too; nothing was rendered", "rasterfx batch jobs.yaml");
    }
    save_text("jobs.yaml", "- {effect: scroll, input: a.png, output: b.png}\n- {film: "
                           "trailer.yaml, output: first.gif}");
    refuse("jobs.yaml:2:3: this job reads b.png, which the job at jobs.yaml:1:3 writes",
           "rasterfx batch jobs.yaml");
    save_text("jobs.yaml", "- {effect: scroll, input: a.png, output: b.png}\n- {effect: still, "
                           "input: b.png, typo: 1}");
    refuse("this job reads b.png", "rasterfx batch jobs.yaml");
    succeed("test ! -e first.gif");
}

#define HASH_OF(stream, name) "<(ffmpeg -v error -i " name " -map 0:" stream " -f md5 -)"

static void joined_parts_are_the_whole_film(void **state)
{
    make_film();
    succeed("rasterfx render trailer.yaml -o whole.mkv -o whole.mp4 -o whole/ && for k in 1 2 3 4 "
            "5 6 7; do "
            "rasterfx render trailer.yaml --shard $k/7 -j $k -o p$k.mkv -o p$k.mp4 -o p$k/ -o "
            "shared/f%%d.png || exit; done && "
            "rasterfx join p[4-7].mkv p[1-3].mkv -o a.mkv && rasterfx join p?.mp4 -o a.mp4 && "
            "rasterfx join p?/ -o a/ && rasterfx join shared -o b/");
    succeed("rasterfx diff whole.mkv a.mkv && diff -r whole a && diff -r whole b && "
            "cmp " HASH_OF("a", "whole.mkv") " " HASH_OF("a", "a.mkv") " && cmp " HASH_OF(
                "a", "whole.mp4") " " HASH_OF("a", "a.mp4"));
    assert_string_equal(
        succeed("for p in p?.mp4; do ffmpeg -v error -i $p -an -f rawvideo -; done | md5sum"),
        succeed("ffmpeg -v error -i a.mp4 -an -f rawvideo - | md5sum"));
    const char *const facts =
        "ffprobe -v error -show_entries "
        "stream=codec_name,duration,nb_frames,avg_frame_rate,start_time,color_space,color_transfer";
    assert_string_equal(succeed("%s a.mp4", facts), succeed("%s whole.mp4", facts));

    succeed(
        "for k in 1 2 3 4; do rasterfx scroll a.png -n 7 --shard $k/4 -o q$k.mp4 || exit; done && "
        "rasterfx join q?.mp4 -o q.mp4 && rasterfx scroll a.png -n 7 -o r.mp4 && rasterfx diff "
        "r.mp4 q.mp4 --min-psnr 25");
}

static void a_missing_doubled_or_foreign_part_is_refused(void **state)
{
    make_film();
    succeed("R='rasterfx render trailer.yaml'; for k in 1 2 3; do $R --shard $k/3 -o p$k.mp4 -o "
            "p$k/; done; $R -o whole.mp4 && "
            "$R --shard 2/4 -o quarter.mp4 && $R --shard 2/3 --set logo=a.png -o set.mp4 && $R "
            "--shard 2/3 --crf 30 -o crf.mp4 && "
            "$R --shard 2/3 -o p2.mkv && mkdir moved && cp *.png *.wav *.yaml moved && rasterfx "
            "render moved/trailer.yaml --shard 2/3 -o moved.mp4 && "
            "head -c -2000 p2.mp4 > cut.mp4 && cp a.png b.png && $R --shard 2/3 -o input.mp4");
    refuse("this one is missing: 2/3", "rasterfx join p1.mp4 p3.mp4 -o a.mp4");
    refuse("these are missing: 1/3, 3/3", "rasterfx join p2/ -o a/");
    refuse("part 3 of 3 is given twice", "rasterfx join p?.mp4 p3.mp4 -o a.mp4");
    static const char *const strangers[][2] = {
        {"whole.mp4", "not a part"}, {"quarter.mp4", "one of 4 parts"}, {"set.mp4", "another film"},
        {"crf.mp4", "another film"}, {"input.mp4", "another film"},     {"p2.mkv", "not an MP4"},
        {"cut.mp4", "cut short"},
    };
    for (size_t i = 0; i < COUNT(strangers); i++)
        refuse(strangers[i][1], "rasterfx join p1.mp4 %s p3.mp4 -o a.mp4", strangers[i][0]);
    refuse("would overwrite a part", "rasterfx join p?.mp4 -o p1.mp4");
    refuse("part 2/3 have changed",
           "cp p1/frame000000.png p2/frame000020.png && rasterfx join p?/ -o a/");
    refuse("frame000020.png: cannot open it", "rm p2/frame000020.png && rasterfx join p?/ -o a/");
    refuse("can be made in parts", "rasterfx scroll a.png --shard 1/2 -o a.gif");
    refuse("only 2 frames", "rasterfx scroll a.png -n 2 --shard 1/3 -o a.mp4");
    refuse("count from 1", "rasterfx scroll a.png --shard 0/3 -o a.mp4");
    succeed("test ! -e a.mp4 -a ! -e a && rasterfx join p1.mp4 moved.mp4 p3.mp4 -o a.mp4");
}

static void the_recipe_for_gnu_parallel_works(void **state)
{
    make_film();
    succeed("HOME=$PWD bash -e <(sed -n '/^parallel /,/^rasterfx join/p' $SOURCE/docs/batches.md)");
    assert_int_equal(decode("trailer.mp4").frames, 45);
}

static void a_models_companions_are_inputs_too(void **state)
{
    save_text("a.obj", "mtllib a.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    for (int part = 1; part <= 2; part++) {
        save_text("a.mtl", text("newmtl paint\nKd 0.%d 0 0\n", part));
        succeed("rasterfx mirage a.obj -s 32x32 -n 2 --shard %d/2 -o %d.mkv", part, part);
    }
    refuse("another film", "rasterfx join 1.mkv 2.mkv -o a.mkv");
    refuse("overwrite the input", "rasterfx mirage a.obj --format mp4 -o a.mtl");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_models_companions_are_inputs_too),
        TEST(each_job_gives_the_bytes_that_it_would_alone),
        TEST(one_failure_stops_nothing_and_a_rerun_resumes),
        TEST(jobs_that_share_an_output_are_refused_up_front),
        TEST(joined_parts_are_the_whole_film),
        TEST(a_missing_doubled_or_foreign_part_is_refused),
        TEST(the_recipe_for_gnu_parallel_works),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
