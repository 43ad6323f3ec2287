"""PNGs and their sequences."""
import os
from pathlib import Path

import pytest
from clips import decode_accurately, with_random_alpha
from harness import draw, files_in, largest_difference, noise, refuse, save_picture, succeed


@pytest.fixture(autouse=True)
def picture(scratch_folder):
    save_picture("in.png", noise(4, 4, colors=3))


def assert_exact(picture, job):
    save_picture("in.png", picture)
    succeed(f"rasterfx {job} in.png -r 3 -o out/%d.png")
    frames = decode_accurately("out/%d.png", "-err_detect crccheck+explode")
    assert largest_difference(frames, draw(f"{job} in.png -r 3")) == 0


@pytest.mark.parametrize("colors", [1, 17, 256, 0])
@pytest.mark.parametrize("job", ["xexex --loops 2", "scroll --scale 3 --filter nearest"])
def test_any_number_of_colors_is_exact(colors, job):
    assert_exact(noise(53, 31, colors), job)


@pytest.mark.parametrize(
    "options", ["", "--filter linear", "--background '#1238' -s 40x20 --fit contain"]
)
def test_alpha_is_exact(options):
    veiled = with_random_alpha(noise(13, 11), seed=5)
    assert {0, 255} < set(veiled[..., 3].flat)
    assert_exact(veiled, f"darius {options}")


def test_frames_are_numbered_from_zero():
    succeed("rasterfx scroll in.png -n 2 --start 5 -o a/b/ -o c/100%%-%02d.PNG -o d/%d.png")
    assert sorted(files_in("a")) == ["b", "b/frame000000.png", "b/frame000001.png"]
    assert sorted(files_in("c")) == ["100%-00.PNG", "100%-01.PNG"]
    assert sorted(files_in("d")) == ["0.png", "1.png"]


def test_a_url_escape_is_no_frame_number():
    succeed("rasterfx scroll in.png -o big%20dragon.png")
    assert Path("big%20dragon.png").read_bytes()


def test_two_frame_numbers_are_refused():
    refuse("two frame numbers", "rasterfx scroll in.png -o %d-%d.png")


def test_a_folder_in_a_frames_place_is_refused():
    os.makedirs("e/1.png")
    refuse("not a plain file", "rasterfx scroll in.png -o e/%d.png")


def test_repeated_frames_are_copies_and_not_links():
    succeed("rasterfx scroll in.png -r 4 -n 9 -o f%d.png")
    files = files_in()
    assert files["f8.png"] == files["f0.png"] != files["f1.png"]
    assert os.stat("f0.png").st_nlink == os.stat("f4.png").st_nlink == 1


def test_stale_frames_are_an_error_unless_replaced():
    succeed("rasterfx scroll in.png -n 4 -o s/f%02d.png")
    succeed("touch s/f9.png s/g09.png s/f09.txt")
    before = files_in("s")
    refuse("--replace", "rasterfx xexex in.png -n 2 -o s/f%02d.png")
    assert files_in("s") == before
    succeed("rasterfx xexex in.png -n 4 -o s/f%02d.png")
    succeed("rasterfx xexex in.png -n 2 -o s/f%02d.png --replace")
    assert sorted(files_in("s")) == ["f00.png", "f01.png", "f09.txt", "f9.png", "g09.png"]
