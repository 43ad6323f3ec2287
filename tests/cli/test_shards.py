"""How --shard splits a film, and that `join` gives the bytes of one render."""
import json
import random
import shutil
from pathlib import Path

import numpy as np
import pytest
from harness import (
    SOURCE,
    decode,
    files_in,
    key_frames,
    listen,
    noise,
    plan,
    probe,
    refuse,
    save,
    save_picture,
    succeed,
)

FILM = "render film.json"
SOUND = "--audio theme.wav"
MOVING = {"input": "a.png", "effect": "xexex"}


def save_film(*shots, fps=10):
    """Each shot is its frames and its layer."""
    shots = [{"duration": frames / fps, "layers": [layer]} for frames, layer in shots]
    save("film.json", {"size": "64x32", "fps": fps, "shots": shots})


@pytest.fixture(autouse=True)
def film(scratch_folder):
    picture = noise(64, 32)
    picture[:8, :, 3] = 99
    save_picture("a.png", picture)
    shutil.copy(SOURCE / "samples/theme.wav", ".")
    save_film((1, "a.png"), (1, MOVING), (1, "a.png"), (9, MOVING), (2, MOVING))


def ranges(job, count, output="a.mp4"):
    plans = [plan(f"{job} --shard {k}/{count} -o {output}") for k in range(1, count + 1)]
    found = [range(p["first_frame"], p["first_frame"] + p["frames"]) for p in plans]
    assert [n for part in found for n in part] == list(range(plan(f"{job} -o {output}")["frames"]))
    return found


def render_parts(job, count, kind):
    succeed(f"for k in `seq {count}`; do rasterfx {job} --shard $k/{count} -o p$k.{kind}; done")


def render_and_join(job, count, kind):
    render_parts(job, count, kind)
    succeed(f"rasterfx {job} -o whole.{kind}; rasterfx join p*.{kind} -o joined.{kind}")


def test_a_scene_gets_more_parts_than_a_picture_that_is_as_long():
    save("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    scene = {"input": "a.obj", "effect": "mirage", "antialias": 2}
    save_film((300, {**MOVING, "speed": 0.013}), (300, scene), fps=100)
    for output in ("a.mp4", "a.mkv"):
        assert sum(part.start >= 300 for part in ranges(FILM, 4, output)) == 3


def test_lossy_parts_start_at_the_key_frames_of_one_render():
    succeed(f"rasterfx {FILM} -o a.mp4")
    assert [part.start for part in ranges(FILM, 7)] == key_frames("a.mp4") + [14, 14]


def test_laps_are_nearly_free_but_for_a_bit_rate_target():
    save_film((1200, {**MOVING, "speed": 1}), (480, {**MOVING, "speed": 0.013}), fps=60)
    assert 1200 <= len(ranges(FILM, 2)[0]) <= 1440
    assert 720 <= len(ranges(f"{FILM} --codec-option b=100k", 2)[0]) <= 960


@pytest.mark.parametrize("output", ["a.mov", "a/"])
def test_lossless_frames_of_equal_cost_are_spread_evenly(output):
    job = "xexex a.png -n 14"
    assert sorted(map(len, ranges(job, 4, output))) == [3, 3, 4, 4]
    assert list(map(len, ranges("xexex a.png -n 2", 3, output))) == [1, 1, 0]


@pytest.mark.parametrize(
    "kind, options",
    [
        ("mp4", ""),
        ("mp4", f"{SOUND} --preset medium -r 29.97 --start 0.03"),
        ("mp4", f"{SOUND} --loudness -14 --loops 2"),
        ("mp4", f"{SOUND} --codec libx265"),
        ("mp4", "--codec libvpx-vp9"),
        ("mp4", "--codec mpeg4 --codec-option bf=2"),
        ("mkv", f"{SOUND} -r 23.976"),
        ("webm", f"{SOUND} --background transparent"),
        ("mov", f"{SOUND} --background transparent"),
        ("mov", "--codec libx264 --codec-option level=1"),
    ],
)
def test_a_join_has_the_bytes_of_one_render(kind, options):
    render_and_join(f"{FILM} {options}", 2, kind)
    succeed(f"cmp whole.{kind} joined.{kind}")


def test_a_join_raises_the_level_as_one_render_does():
    save_picture("a.png", noise(128, 96))
    save_film((60, {"input": "a.png", "opacity": 0.01}), (60, MOVING), fps=30)
    job = f"{FILM} -s 128x96"
    render_and_join(job, 2, "mp4")
    succeed("cmp whole.mp4 joined.mp4")
    assert int(*probe("p1.mp4", "stream=level")) < int(*probe("joined.mp4", "stream=level"))


def test_a_bit_rate_target_joins_to_every_frame_and_the_same_sound():
    render_and_join(f"{FILM} {SOUND} --codec-option b=2M", 2, "mp4")
    parts = np.concatenate([decode("p1.mp4"), decode("p2.mp4")])
    assert len(parts) == 14 and np.array_equal(decode("joined.mp4"), parts)
    assert np.array_equal(listen("joined.mp4"), listen("whole.mp4"))


@pytest.mark.parametrize("kind", ["mp4", "webm"])
def test_an_empty_part_is_a_file_that_join_needs(kind):
    job = f"xexex a.png -n 1 {SOUND}"
    render_and_join(job, 2, kind)
    succeed(f"cmp whole.{kind} joined.{kind}; ffprobe -v error p2.{kind}")
    refuse("this one is missing: 2/2", f"rasterfx join p1.{kind} -o a.{kind}")
    piped = f"rasterfx {job} --shard 2/2 --format {kind} -o - | cat >piped.{kind}"
    succeed(f"{piped}; rasterfx join p1.{kind} piped.{kind} -o a.{kind}; cmp a.{kind} whole.{kind}")


def test_an_empty_part_is_reported():
    job = "xexex a.png -n 1 --shard 2/2"
    assert "0 frames" in succeed(f"rasterfx {job} -o a.mp4 --dry-run")
    assert "a.mp4" not in files_in()
    report = json.loads(succeed(f"rasterfx {job} -o a.mp4 --json"))["outputs"][0]
    assert (report["first_frame"], report["frames"], report["duration"]) == (1, 0, 0)
    assert report["bytes"] == Path("a.mp4").stat().st_size


def test_an_empty_part_of_pngs_is_a_labelled_folder():
    job = "rasterfx xexex a.png -n 2"
    succeed(f"{job} -o whole/; for k in 1 2 3; do {job} --shard $k/3 -o p$k/; done")
    assert [path.name for path in Path("p3").iterdir()] == [".rasterfx-part-3-of-3"]
    succeed("rasterfx join p3 p2 p1 -o joined/; diff -r whole joined")


@pytest.mark.parametrize("kind", ["mp4", "mkv", "mov"])
def test_a_change_to_any_byte_of_a_part_is_refused(kind):
    render_parts(f"{FILM} {SOUND}", 2, kind)
    part = Path(f"p2.{kind}").read_bytes()
    places = random.Random(1).sample(range(len(part)), 3)
    for place in [*places, len(part) - 1, part.index(b" up to ") - 1, part.rindex(b", sum ") + 9]:
        save(f"p2.{kind}", part[:place] + bytes([part[place] ^ 1]) + part[place + 1 :])
        refuse(f"p2.{kind}: ", f"rasterfx join p?.{kind} -o a.{kind}")
    assert f"a.{kind}" not in files_in()


def test_parts_of_another_format_in_a_like_container_are_refused():
    succeed(f"for x in webm mov; do rasterfx {FILM} --shard 1/1 -o p.$x; done")
    refuse("p.webm: this is not an MKV", "rasterfx join p.webm -o a.mkv")
    refuse("p.mov: this is not an MP4", "rasterfx join p.mov -o a.mp4")
