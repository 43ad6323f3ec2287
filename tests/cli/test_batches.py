"""Many jobs in one process, and one film in many."""
import json
import os
import re
import shutil
from pathlib import Path
from textwrap import dedent

import pytest
from harness import SOURCE, decode, expect, files_in, noise, refuse, save, save_picture, succeed

TRAILER = """\
fps: 29.97
vars: {logo: b.png}
audio: {input: theme.wav, fade-out: 1}
shots:
- {duration: 1, layers: [{input: a.png, effect: scroll}]}
- {duration: 1, transition: fade, layers: [{input: '${logo}', effect: darius}]}
"""
RENDER = "rasterfx render trailer.yaml"


@pytest.fixture(autouse=True)
def film(scratch_folder):
    save_picture("a.png", noise(64, 36))
    save_picture("b.png", noise(64, 36, 9, seed=2))
    shutil.copy(SOURCE / "samples/theme.wav", ".")
    save("trailer.yaml", TRAILER)


def save_jobs(name, jobs):
    save(name, dedent(jobs))


def statuses(report):
    return [json.loads(line)["status"] for line in report.splitlines()]


def test_each_job_gives_the_bytes_that_it_would_alone():
    succeed("mkdir batched alone lists")
    shutil.copy(SOURCE / "samples/walker.glb", ".")
    save_jobs(
        "lists/jobs.yaml",
        """\
        - {effect: xexex, input: ../a.png, scale: 2, output: [../batched/1.gif, ../batched/1.mp4]}
        - {film: ../trailer.yaml, set: {logo: a.png}, output: ../batched/2.mp4}
        - effect: scroll
          input: [../a.png, ../b.png]
          speed: [1, 2]
          opacity: 0.5
          output: ../batched/3.mkv
          audio: {input: ../theme.wav, gain: 0.5}
        - {effect: mirage, input: ../walker.glb, size: 48x27, output: ../batched/4.png}
        - {effect: mirage, input: ../walker.glb, size: 48x27, look: day, output: ../batched/5.png}
        """,
    )
    succeed("rasterfx batch lists/jobs.yaml -j 3")
    succeed("rasterfx xexex a.png --scale 2 -o alone/1.gif -o alone/1.mp4")
    succeed(f"{RENDER} --set logo=a.png -o alone/2.mp4")
    succeed(
        "rasterfx scroll a.png b.png --speed 1 --speed 2 --opacity 0.5"
        " --audio theme.wav --audio-gain 0.5 -o alone/3.mkv"
    )
    succeed("rasterfx mirage walker.glb -s 48x27 -o alone/4.png")
    succeed("rasterfx mirage walker.glb -s 48x27 --look day -o alone/5.png")
    assert len(os.listdir("alone")) == 6
    succeed("diff -r alone batched")


def test_one_failure_stops_nothing_and_a_rerun_resumes():
    jobs = """\
        - {effect: scroll, input: a.png, output: 1.gif}
        - {effect: scroll, input: "c\\e.png", output: 2.gif}
        - {effect: scroll, input: a.png, sped: 1, output: 3.gif}
        - {effect: scroll, input: a.png, output: f/}
        """
    save_jobs("jobs.yaml", jobs)
    first = expect(2, "rasterfx batch - --json -n 2 < jobs.yaml")
    assert statuses(first.out) == ["done", "failed", "failed", "done"]
    assert r"standard input:2:3: c\x1b.png: cannot open it" in first.err
    assert "standard input:3:34: a job has no key 'sped'; did you mean 'speed'?" in first.err

    shutil.copy("a.png", "c\x1b.png")
    save_jobs("jobs.yaml", jobs.replace("sped", "speed"))
    resume = "rasterfx batch jobs.yaml --skip-existing --json"
    assert statuses(succeed(resume)) == ["skipped", "done", "done", "done"]
    assert statuses(succeed(resume)) == ["skipped"] * 4
    assert len(decode("1.gif")) == 2

    save("check.yaml", "- {effect: darius, input: a.png, frames: 2, check: 1.gif}")
    expect(1, "rasterfx batch check.yaml")


@pytest.mark.parametrize(
    "one, other",
    [
        ("x.gif", "./x.gif"),
        ("d/x.gif", "link/x.gif"),
        ("new/f%02d.png", "new//f%d.png"),
        ("d/", "d/frame000003.png"),
        ("x.gif", "to_x.gif"),
    ],
)
def test_jobs_that_share_an_output_are_refused_up_front(one, other):
    os.mkdir("d")
    os.symlink("d", "link")
    os.symlink("x.gif", "to_x.gif")
    save_jobs(
        "jobs.yaml",
        f"""\
        - {{effect: scroll, input: a.png, output: first.gif}}
        - {{effect: scroll, input: a.png, output: '{one}'}}
        - {{effect: xexex, input: a.png, output: '{other}'}}
        """,
    )
    refuse("writes too; nothing was rendered", "rasterfx batch jobs.yaml")
    assert not Path("first.gif").exists()


@pytest.mark.parametrize(
    "reader",
    [
        "{film: trailer.yaml, output: first.gif}",
        "{effect: still, input: b.png, typo: 1}",
        "{film: faulty.yaml}",
    ],
)
def test_a_job_that_reads_anothers_output_is_refused_up_front(reader):
    save("faulty.yaml", "{typo: 1, shots: [{layers: [{fill: red, mask: b.png}]}]}")
    save_jobs(
        "jobs.yaml",
        f"""\
        - {{effect: scroll, input: a.png, output: b.png}}
        - {reader}
        """,
    )
    before = files_in()
    refuse(
        "jobs.yaml:2:3: this job reads b.png, which the job at jobs.yaml:1:3 writes",
        "rasterfx batch jobs.yaml",
    )
    assert files_in() == before


def test_joined_parts_are_the_whole_film():
    succeed(f"{RENDER} -o whole.mkv -o whole.mp4 -o whole/")
    for k in range(1, 8):
        succeed(f"{RENDER} --shard {k}/7 -j {k} -o p{k}.mkv -o p{k}.mp4 -o p{k}/ -o shared/f%d.png")

    succeed("rasterfx join p[4-7].mkv p[1-3].mkv -o a.mkv")
    succeed("cmp whole.mkv a.mkv")

    succeed("rasterfx join p?/ -o a/")
    succeed("diff -r whole a")
    succeed("rasterfx join shared -o b/")
    succeed("diff -r whole b")

    succeed("rasterfx join p?.mp4 -o a.mp4")
    succeed("cmp whole.mp4 a.mp4")


def test_parts_of_a_frame_or_two_join():
    for k in range(1, 5):
        succeed(f"rasterfx scroll a.png -n 7 --shard {k}/4 -o p{k}.mp4")
    succeed("rasterfx join p?.mp4 -o joined.mp4")
    succeed("rasterfx scroll a.png -n 7 -o whole.mp4")
    succeed("cmp whole.mp4 joined.mp4")


def test_a_missing_doubled_or_foreign_part_is_refused():
    for k in range(1, 4):
        succeed(f"{RENDER} --shard {k}/3 -o p{k}.mp4 -o p{k}/")
    succeed(f"{RENDER} -o whole.mp4")
    succeed(f"{RENDER} --shard 2/4 -o quarter.mp4")
    succeed(f"{RENDER} --shard 2/3 --set logo=a.png -o set.mp4")
    succeed(f"{RENDER} --shard 2/3 --crf 30 -o crf.mp4")
    succeed(f"{RENDER} --shard 2/3 -o p2.mkv")
    os.mkdir("moved")
    succeed("cp *.png *.wav *.yaml moved")
    succeed("rasterfx render moved/trailer.yaml --shard 2/3 -o moved.mp4")
    save("cut.mp4", Path("p2.mp4").read_bytes()[:-2000])
    shutil.copy("a.png", "b.png")
    succeed(f"{RENDER} --shard 2/3 -o input.mp4")

    refuse("this one is missing: 2/3", "rasterfx join p1.mp4 p3.mp4 -o a.mp4")
    refuse("these are missing: 1/3, 3/3", "rasterfx join p2/ -o a/")
    refuse("part 3 of 3 is given twice", "rasterfx join p?.mp4 p3.mp4 -o a.mp4")
    for foreign, message in [
        ("whole.mp4", "not a part"),
        ("quarter.mp4", "one of 4 parts"),
        ("set.mp4", "another film"),
        ("crf.mp4", "another film"),
        ("input.mp4", "another film"),
        ("p2.mkv", "not an MP4"),
        ("cut.mp4", "cut short"),
    ]:
        refuse(message, f"rasterfx join p1.mp4 {foreign} p3.mp4 -o a.mp4")
    succeed("ln -s p2.mp4 soft.mp4 && ln p3.mp4 hard.mp4")
    for output in ["p1.mp4", "moved/../p1.mp4", "soft.mp4", "hard.mp4"]:
        refuse("would overwrite a part", f"rasterfx join p?.mp4 -o {output}")
    shutil.copy("p1/frame000000.png", "p2/frame000020.png")
    refuse("part 2/3 have changed", "rasterfx join p?/ -o a/")
    os.remove("p2/frame000020.png")
    refuse("frame000020.png: cannot open it", "rasterfx join p?/ -o a/")
    refuse("can be made in parts", "rasterfx scroll a.png --shard 1/2 -o a.gif")
    refuse("count from 1", "rasterfx scroll a.png --shard 0/3 -o a.mp4")
    assert not Path("a.mp4").exists() and not Path("a").exists()

    succeed("rasterfx join p1.mp4 moved.mp4 p3.mp4 -o a.mp4")


def test_the_recipe_for_gnu_parallel_works(monkeypatch):
    monkeypatch.setenv("HOME", os.getcwd())
    page = (SOURCE / "docs/batches.md").read_text()
    succeed(re.search(r"^parallel .*?^rasterfx join.*?$", page, re.MULTILINE | re.DOTALL)[0])
    assert len(decode("trailer.mp4")) == 45


def test_a_models_companions_are_inputs_too():
    save("a.obj", "mtllib a.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    for part in (1, 2):
        save("a.mtl", f"newmtl paint\nKd 0.{part} 0 0\n")
        succeed(f"rasterfx mirage a.obj -s 32x32 -n 2 --shard {part}/2 -o {part}.mkv")
    refuse("another film", "rasterfx join 1.mkv 2.mkv -o a.mkv")
    refuse("overwrite the input", "rasterfx mirage a.obj --format mp4 -o a.mtl")
