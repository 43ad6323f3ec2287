"""Lossless outputs and hash lists against the ffmpeg command, and --check."""
import json
import os
import re
import shutil
from pathlib import Path

import pytest
from features import SIMD_LEVELS
from harness import SOURCE, decode, expect, files_in, noise, refuse, save, save_picture, succeed

XEXEX = "rasterfx xexex $SOURCE/samples/bg.png -q -s 97x55 --filter nearest -r 10"


def lines_without(word, path):
    return [line for line in Path(path).read_text().splitlines() if word not in line]


@pytest.mark.parametrize("options", ["", "--background navy -d 5", "-s 3x1 -r 29.97 -n 70"])
def test_lossless_outputs_agree_with_ffmpeg(options):
    succeed(f"{XEXEX} {options} -o a.mkv -o a.framemd5 -o a.framehash -o a.rgba")
    succeed(
        "ff -i a.mkv -pix_fmt rgba -f rawvideo theirs.rgba "
        "-pix_fmt rgba -fflags +bitexact -f framemd5 theirs.framemd5 "
        "-pix_fmt rgba -f framehash -hash murmur3 theirs.framehash"
    )
    succeed("cmp a.rgba theirs.rgba")
    assert lines_without("sar", "a.framemd5") == lines_without("sar", "theirs.framemd5")
    assert lines_without("#", "a.framehash") == lines_without("#", "theirs.framehash")

    succeed(f"{XEXEX} {options} -j 5 --cpu c -o b.mkv")
    succeed("cmp a.mkv b.mkv")
    succeed("rasterfx diff a.mkv a.framehash")


@pytest.mark.parametrize(
    "name", ["a.mkv", "a.framehash", "a.framemd5", "a.gif", "a.y4m", "a.png", "a/", "f%03d.png"]
)
def test_every_exact_format_checks_clean_and_catches_a_change(name):
    refuse("--update writes it", f"{XEXEX} --check {name}")
    succeed(f"{XEXEX} --check {name} --update")
    succeed(f"{XEXEX} --check {name}")
    assert "frame 0" in expect(1, f"{XEXEX} --xo 0.34 --check {name}").out


def test_a_folder_needs_no_slash_and_loses_its_stale_frames():
    succeed(f"{XEXEX} -o a/")
    succeed(f"{XEXEX} --check a")
    succeed(f"{XEXEX} -n 3 --check a/ --update")
    assert len(os.listdir("a")) == 3


def test_a_lossy_reference_needs_a_limit():
    succeed(f"{XEXEX} -o a.mp4")
    succeed(f"{XEXEX} --check a.mp4 --min-psnr 25")
    expect(1, f"{XEXEX} --check a.mp4")
    expect(1, f"{XEXEX} --check a.mp4 --min-psnr 25 --diverge")


@pytest.fixture
def reference(scratch_folder):
    """The bytes of a.mkv."""
    succeed(f"{XEXEX} -o a.mkv")
    return Path("a.mkv").read_bytes()


def test_a_check_writes_only_what_it_is_asked_to(reference):
    expect(1, f"{XEXEX} --diverge --check a.mkv")
    assert files_in() == {"a.mkv": reference}

    checked = expect(1, f"{XEXEX} --diverge --check a.mkv -o b.mkv --evidence e.gif --json")
    report = json.loads(checked.out)
    assert (report["same"], report["frames"]) == (False, [20, 20])
    assert [output["path"] for output in report["outputs"]] == ["b.mkv"]
    assert len(decode("e.gif")) == 20


@pytest.mark.parametrize(
    "options, message",
    [
        ("--diverge --check a.mkv -o a.mkv", "overwrite"),
        ("--diverge --check a.mkv --evidence a.mkv", "overwrite"),
        ("--diverge --check a.mkv --junit a.mkv", "overwrite"),
        ("--check a.rgba --update", "use a .mkv"),
        ("--update -o b.mkv", "name one with --check"),
        ("--tolerance 3 -o b.mkv", "name one with --check"),
    ],
)
def test_a_mistaken_check_leaves_the_reference_alone(reference, options, message):
    refuse(message, f"{XEXEX} {options}")
    assert Path("a.mkv").read_bytes() == reference


def test_a_folder_of_other_names_is_not_updated():
    succeed(f"{XEXEX} -o f/%d.png")
    refuse("not named as ours", f"{XEXEX} --check f/ --update")


def test_the_manuals_recipe_passes_and_then_fails():
    manual = (SOURCE / "docs/references.md").read_text()
    record, check = re.findall(r"(?ms)^```sh\n(.*?)^```$", manual)[:2]
    shutil.copy(SOURCE / "samples/bg.png", "bg.png")
    succeed(record)
    succeed(check)
    assert 'failures="0"' in Path("report.xml").read_text()

    shutil.copy(SOURCE / "samples/dusk.png", "bg.png")
    expect(1, check)
    assert 'failures="1"' in Path("report.xml").read_text()
    assert Path("worst.png").read_bytes()


@pytest.mark.parametrize("level", ["c", *SIMD_LEVELS])
def test_pinned_frames_hold_at_every_cpu_level(level):
    """A change that moves a pixel breaks users' references too. If it is meant, rewrite these with
    tests/pins/check --update, and say so in the changelog."""
    succeed(f"$SOURCE/tests/pins/check --cpu {level}")


def test_update_makes_the_folder_and_a_batch_names_the_first_different_frame():
    save_picture("still.png", noise(16, 16))
    succeed("rasterfx still still.png -n 3 --check new/folder/a.framehash --update")
    job = {"effect": "scroll", "input": "still.png", "frames": 3, "speed": 4}
    save("b.json", [{**job, "check": "new/folder/a.framehash"}])
    said = expect(1, "rasterfx batch b.json").err
    assert "new/folder/a.framehash: different: 2 of 3 frames; the first is frame 1" in said
