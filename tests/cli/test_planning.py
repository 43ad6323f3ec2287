"""Lengths, speeds and sizes, as --dry-run reports them."""
import os
from fractions import Fraction

import numpy as np
import pytest
from harness import (
    BLACK,
    WHITE,
    draw_sized,
    expect,
    largest_difference,
    load_picture,
    noise,
    notes,
    plan,
    refuse,
    save_picture,
    solid,
    succeed,
)
from PIL import Image


@pytest.fixture(autouse=True)
def picture(scratch_folder):
    save_picture("in.png", solid(30, 20, (1, 2, 3, 255)))


def assert_planned(arguments, summary, note):
    """With None for the note, there must be none."""
    result = expect(0, f"rasterfx {arguments} --dry-run")
    assert summary in result.out
    assert result.err == "" if note is None else note in result.err
    assert os.listdir() == ["in.png"]


@pytest.mark.parametrize(
    "arguments, summary, note",
    [
        (
            "xexex in.png -o a.mp4",
            "120 frames (2 s at 60 frames/s), mp4, nearest filter, speed 0.5, seamless",
            None,
        ),
        ("xexex in.png -o a.gif", "100 frames (2 s at 50 frames/s)", None),
        (
            "scroll in.png -o a.mp4 --speed 0.7",
            "86 frames (1.43333 s at 60 frames/s), mp4, nearest filter, speed 30/43, seamless",
            None,
        ),
        (
            "scroll in.png -o a.mp4 --speed -0.7 --loops 3",
            "258 frames (4.3 s at 60 frames/s), mp4, nearest filter, speed -30/43, seamless",
            None,
        ),
        (
            "xexex in.png -o a.mp4 -r 29.97",
            "60 frames (2.002 s at 29.97 frames/s), mp4, nearest filter, speed 500/1001, seamless",
            None,
        ),
        ("scroll in.png -o a.mp4 --edge mirror", "120 frames", None),
        ("scroll in.png -o a.mp4 --edge wrap,mirror", " 60 frames (", None),
        ("scroll in.png -o a.mp4 --edge wrap,mirror --direction up", "120 frames", None),
        ("darius in.png -o a.mp4 --edge mirror", "120 frames", None),
        ("scroll in.png -o a.mp4 --edge clamp", "not seamless", "jumps back"),
        ("scroll in.png -o a.gif --speed 45", " 1 frame", "laps a second"),
        ("xexex in.png -o a.mp4 --speed 0", " 60 frames (", None),
        ("darius in.png -o a.mp4 --depth 0", " 60 frames (", None),
        ("scroll in.png -o a.mp4 --speed 0.05", "1200 frames", None),
        ("scroll in.png -o a.png --speed 0.7", "1 frame, png, nearest filter, speed 0.7", None),
    ],
)
def test_the_default_is_one_seamless_loop(arguments, summary, note):
    assert_planned(arguments, summary, note)


@pytest.mark.parametrize(
    "options, summary, note",
    [
        (
            "-o a.mp4",
            "600 frames (10 s at 60 frames/s), mp4, nearest filter, speed 0.01, not seamless",
            "--loops 1 gives all of it, and --seamless",
        ),
        ("-o a.mp4 --loops 1", "6000 frames", None),
        ("-o a.mp4 --seamless", "speed 0.1, seamless", "speed 0.1 closes"),
        (
            "-o a.gif",
            "1000 frames (20 s at 50 frames/s), gif, nearest filter, speed 0.05, seamless",
            "sped up",
        ),
        ("-o a.gif --speed 0.01", "500 frames", "--loops 1"),
    ],
)
def test_a_long_loop_is_cut_or_sped_up(options, summary, note):
    assert_planned(f"gradius in.png {options}", summary, note)


@pytest.mark.parametrize(
    "options, summary, note",
    [
        (
            "-d 2.5",
            "150 frames (2.5 s at 60 frames/s), mp4, nearest filter, speed 0.5, not seamless",
            None,
        ),
        ("-d 2.5s", " 150 frames", None),
        ("-d 250ms", " 15 frames", None),
        ("-d 1:30", " 5400 frames", None),
        ("-d 1:00:00.5", " 216030 frames", None),
        ("-d 1ms", " 1 frame", None),
        ("-n 7 -r 30000/1001", " 7 frames (0.233567 s", None),
        ("-d 5.2 --seamless", "speed 15/26, seamless", "closes the loop"),
        ("-d 0.1 --seamless --speed -0.5", "speed -10, seamless", "closes"),
        ("-d 10 --speed 0.30000000000000004", "speed 0.3, seamless", None),
        ("-d 10 --speed 3E-1", "speed 0.3, seamless", None),
    ],
)
def test_a_given_length_is_kept(options, summary, note):
    assert_planned(f"xexex in.png -o a.mp4 {options}", summary, note)


def test_a_length_that_cannot_be_kept_is_refused():
    refuse("give one", "rasterfx xexex in.png -o a.mp4 -d 1 -n 3")
    refuse("f%04d.png or folder/", "rasterfx xexex in.png -o a.png -d 1")
    refuse("over the limit", "rasterfx xexex in.png -o a.mp4 --speed 1e-9 --loops 1000000")


LATEST = "9999999.999999999"


@pytest.mark.parametrize("fps, speed", [("999.999", "999.999999999"), ("1000999/1001", "1e-9")])
def test_extreme_values_stay_exact(fps, speed):
    timing = f"--start {LATEST} -r {fps} --speed {speed}"
    laps = [Fraction(speed) * (Fraction(LATEST) + n / Fraction(fps)) % 1 for n in range(3)]

    # A millionth of a lap, which is what a double would lose, is 4 levels in these stripes.
    width = 16000
    stripes = solid(width, 1, BLACK)
    stripes[:, ::2] = WHITE
    stripes[:, 5000:5100] = WHITE
    save_picture("stripes.png", stripes)
    frames = draw_sized(width, 1, f"scroll stripes.png --filter linear -n 3 {timing}")
    x = np.arange(width)
    rows = [np.interp(x + float(lap * width), x, stripes[0, :, 0], period=width) for lap in laps]
    assert largest_difference(frames[:, 0, :, 0], rows) <= 1.5

    save_picture("in.png", noise(30, 30))
    succeed(f"rasterfx xexex in.png --format null -n 3 {timing}")
    succeed(f"rasterfx xexex in.png -o late.png {timing}")
    succeed(f"rasterfx xexex in.png -o early.png --speed 1 --start {float(laps[0]):.9f}")
    assert largest_difference(load_picture("late.png"), load_picture("early.png")) <= 1


def test_an_extreme_loop_closes():
    planned = plan(
        f"xexex in.png -o a.y4m --start {LATEST} -r 999.999 --speed 999.999999999"
        " -d 999999.999999999 --seamless"
    )
    assert planned["frames"] == 999_999_000 and planned["seamless"]
    assert planned["speed"] == pytest.approx(1000, abs=1e-10)


@pytest.mark.parametrize(
    "options, summary, note",
    [
        ("-o a.png", "30x20,", None),
        ("-o a.png --scale 2.5", "75x50,", None),
        ("-o a.png --scale 0.001", "1x1,", None),
        ("-o a.png -s 1920X1080", "1920x1080,", None),
        ("-o a.mp4 -s 137x89", "138x90,", "137x89 is padded to 138x90"),
    ],
)
def test_sizes_follow_the_options(options, summary, note):
    assert_planned(f"xexex in.png {options}", summary, note)


def test_a_size_that_cannot_be_kept_is_refused():
    refuse("give one", "rasterfx xexex in.png -o a.png -s 4x4 --scale 2")
    refuse("limit of 16384", "rasterfx xexex in.png -o a.png --scale 1000")


def test_a_large_picture_is_shrunk_unless_a_scale_is_given():
    Image.new("RGB", (4000, 2200)).save("large.bmp")
    shrunk = expect(0, "rasterfx scroll large.bmp -o a.png --dry-run")
    assert "1920x1056" in shrunk.out and "--scale 1" in shrunk.err
    assert "4000x2200" in succeed("rasterfx scroll large.bmp -o a.png --dry-run --scale 1")


def test_a_seam_gets_a_note():
    ramp = solid(64, 64, BLACK)
    ramp[..., 0] = 4 * np.arange(64)
    save_picture("ramp.png", ramp)
    assert "--edge mirror" in notes("rasterfx scroll ramp.png -o a.gif --dry-run")
    assert notes("rasterfx scroll ramp.png -o a.gif --dry-run --direction up") == ""
    assert notes("rasterfx scroll ramp.png -o a.gif --dry-run --edge wrap") == ""
    assert notes("rasterfx darius ramp.png -o a.gif --dry-run") == ""
    assert notes("rasterfx xexex $SOURCE/samples/bg.png -o a.gif --dry-run") == ""
