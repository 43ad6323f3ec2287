"""--max-size: where a file lands, what it gives up and keeps, and what is refused."""
import json
import os
import re
import subprocess

import numpy as np
import pytest
from harness import (
    SOURCE,
    decode,
    expect,
    files_in,
    listen,
    noise,
    plan,
    probe,
    refuse,
    run,
    save,
    save_picture,
    succeed,
    wait_until,
)
from PIL import Image

PHOTO = "darius photo.png -d 1"
ART = "scroll art.png --speed 1"
SOUND = "--audio $SOURCE/samples/theme.wav"


@pytest.fixture(autouse=True)
def pictures(scratch_folder):
    Image.fromarray(noise(24, 16).astype(np.uint8)).resize((96, 64), Image.BICUBIC).save(
        "photo.png"
    )
    save_picture("art.png", noise(120, 60, colors=16))


def fit(job, limit, name, least=0.85):
    """The output's report, once its file is known to be near the limit."""
    result = expect(0, f"rasterfx {job} --max-size {limit} -o {name} --json")
    (output,) = json.loads(result.out)["outputs"]
    assert least * limit <= os.path.getsize(name) == output["bytes"] <= limit == output["max_size"]
    for setting, change in output["given_up"].items():
        assert f"{setting} from {change['from']:.5g} to {change['to']:.5g}" in result.err
    return output


def shape_and_length(name):
    with Image.open(name) as image:
        length = 0
        for frame in range(image.n_frames):
            image.seek(frame)
            image.load()
            length += image.info["duration"]
        return image.n_frames, *image.size, length / 1000


@pytest.mark.parametrize(
    "text, size",
    [("1234", 1234), ("1.5MB", 1500000), ("2KiB", 2048), ("'3 mib'", 3 << 20)],
)
def test_units(text, size):
    assert plan(f"{PHOTO} --max-size {text} -o a.gif")["max_size"] == size


@pytest.mark.parametrize(
    "message, options",
    [
        ("such as 3000000, 3MB", "--max-size 3M -o a.gif"),
        ("out of range", "--max-size 0 -o a.gif"),
        ("a.apng: --max-size is for a GIF", "--max-size 1MB -o a.gif -o a.apng"),
        ("--shard", "--max-size 1MB --shard 1/2 -o a.mp4"),
    ],
)
def test_refusals(message, options):
    refuse(message, f"rasterfx {PHOTO} {options}")


@pytest.mark.parametrize(
    "extension, limit, setting",
    [
        ("mp4", 9000, "crf"),
        ("webm", 9000, "crf"),
        ("webp", 150000, "crf"),
        ("gif", 200000, "gif-lossy"),
    ],
)
def test_loss_goes_first(extension, limit, setting):
    output = fit(PHOTO, limit, f"a.{extension}")
    assert list(output["given_up"]) == [setting]
    change = output["given_up"][setting]
    succeed(f"rasterfx {PHOTO} --{setting} {change['to']} -o by-hand.{extension}")
    succeed(f"cmp a.{extension} by-hand.{extension}")


@pytest.mark.parametrize("extension", ["gif", "webp"])
def test_then_the_rate_goes_and_then_the_size_but_never_the_length(extension):
    name = f"a.{extension}"
    slower = fit(PHOTO, 28000, name)
    assert "fps" in slower["given_up"] and slower["width"] == 96
    assert shape_and_length(name) == (slower["frames"], 96, 64, 1)
    smaller = fit(PHOTO, 3000, name)
    assert smaller["width"] < 96
    assert shape_and_length(name) == (smaller["frames"], smaller["width"], smaller["height"], 1)


def test_a_gif_that_fits_is_exact_and_a_video_gets_better():
    job = f"{PHOTO} -r 15"
    succeed(f"rasterfx {job} -o usual.gif -o usual.mp4")
    assert fit(job, os.path.getsize("usual.gif"), "a.gif")["given_up"] == {}
    succeed("cmp a.gif usual.gif")
    assert fit(job, os.path.getsize("usual.mp4") * 3 // 2, "a.mp4")["given_up"] == {}


def test_what_was_asked_for_is_kept():
    assert set(
        fit(f"{PHOTO} -r 10 --gif-lossy 0 --gif-colors 256", 20000, "a.gif")["given_up"]
    ) == {
        "width",
        "height",
    }
    assert set(fit(f"{PHOTO} -s 96x64 --crf 10", 60000, "a.webp")["given_up"]) == {"fps"}


def test_pixel_art_keeps_its_colours_and_shrinks_by_a_whole_factor():
    output = fit(f"{ART} -r 10 --gif-lossy 0 --gif-colors 256", 9000, "a.gif", least=0.4)
    factor = 120 // output["width"]
    assert factor > 1 and (output["width"], output["height"]) == (120 // factor, 60 // factor)
    succeed(f"rasterfx {ART} -r 10 -o whole.gif")
    assert np.array_equal(decode("a.gif"), decode("whole.gif")[:, ::factor, ::factor])


def test_loss_that_saves_nothing_is_left_out():
    assert "crf" not in fit(f"{ART} -s 120x60", 40000, "a.webp")["given_up"]


def test_laps_are_still_encoded_once_at_a_lower_rate():
    output = fit(f"{ART} -s 120x60 --loops 3", 200000, "a.webp")
    assert output["fps"] < 60 and output["duration"] == 3
    assert output["reused_frames"] == output["frames"] * 2 // 3


@pytest.mark.parametrize("extension", ["mp4", "webm"])
def test_sound_counts(extension):
    output = fit(f"{PHOTO} {SOUND}", 20000, f"a.{extension}")
    assert output["given_up"]["sound-kbps"]["to"] < 160
    assert len(decode(f"a.{extension}")) == output["frames"]
    sound = listen(f"a.{extension}")
    assert abs(len(sound) - 48000) <= 1024 and np.abs(sound).max() > 0.05


def test_when_nothing_fits_no_file_changes_and_the_error_names_a_limit_that_works():
    job = f"{PHOTO} {SOUND}"
    save("a.mp4", "earlier")
    before = files_in()
    error = refuse("a.mp4: nothing fits", f"rasterfx {job} -q --max-size 4kB -o a.webp -o a.mp4")
    assert files_in() == before
    enough = re.search(r"--max-size (\S+) would", error)[1]
    succeed(f"rasterfx {job} --max-size {enough} -o a.mp4")
    assert float(probe("a.mp4", "stream=duration")[0]) == 1


@pytest.mark.parametrize("extension, clip, limit", [("mp4", PHOTO, 6000), ("gif", ART, 30000)])
def test_bytes_depend_on_neither_threads_nor_a_cache_nor_a_pipe(extension, clip, limit):
    job = f"rasterfx {clip} --max-size {limit}"
    succeed(f"{job} -j 1 -o a.{extension}")
    succeed(f"{job} -j 5 --cache cache --format {extension} -o - | cmp - a.{extension}")
    succeed(f"{job} -j 2 --cache cache -o b.{extension}")
    succeed(f"cmp a.{extension} b.{extension}")


def test_pixel_art_that_fits_at_half_size_keeps_its_frames_and_colours():
    job = "rasterfx water $SOURCE/samples/city.png --max-size 150kB -o a.gif --json"
    (report,) = json.loads(succeed(job))["outputs"]
    assert (report["width"], report["frames"], len(report["given_up"])) == (256, 100, 2)


def test_a_scene_is_the_same_from_its_kept_frames():
    job = "mirage $SOURCE/samples/walker.glb -s 64x48 -r 20 -d 1"
    succeed(f"rasterfx {job} --max-size 1MB -o a.gif")
    succeed(f"rasterfx {job} -o usual.gif")
    succeed("cmp a.gif usual.gif")


def test_each_job_and_output_has_the_limit_to_itself():
    succeed(
        f"rasterfx {PHOTO} --each max-size=5kB,8kB -o '${{max-size}}.mp4' -o '${{max-size}}.webp'"
    )
    for limit in 5, 8:
        for extension in "mp4", "webp":
            assert 850 * limit <= os.path.getsize(f"{limit}kB.{extension}") <= 1000 * limit
    save(
        "b.yaml", "- {effect: darius, input: photo.png, duration: 1, max-size: 8kB, output: b.webp}"
    )
    succeed("rasterfx batch b.yaml")
    succeed("cmp b.webp 8kB.webp")


def test_a_dry_run_states_the_limit_and_writes_nothing():
    before = files_in()
    assert "at most 10 bytes" in succeed(f"rasterfx {PHOTO} --max-size 10 -o a.gif --dry-run")
    assert files_in() == before


def has_a_scratch_file(process):
    """Trials are written to files that have no name."""
    return "(deleted)" in run(f"readlink /proc/{process.pid}/fd/*").out


def test_an_interrupted_search_leaves_nothing():
    before = files_in()
    walker = SOURCE / "samples/walker.glb"
    options = "-q -s 64x48 -d 600 --max-size 900kB -o a.mp4".split()
    with subprocess.Popen(
        ["rasterfx", "mirage", walker, *options], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as search:
        try:
            wait_until(lambda: has_a_scratch_file(search), 0.02)
        finally:
            search.terminate()
        assert search.stderr.read() == b"rasterfx: interrupted\n"
    assert search.returncode == 2 and files_in() == before
