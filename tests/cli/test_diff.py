"""rasterfx diff, on clips that the ffmpeg command made."""
import json
import os
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from harness import as_clip, decode, expect, load_picture, notes, refuse, run, save, succeed

WIDTH, HEIGHT = 163, 91
PATTERN = f"ff -f lavfi -i testsrc=s={WIDTH}x{HEIGHT}:r=30:d=2"


@pytest.fixture(scope="module")
def encoded_twins(tmp_path_factory):
    """In frame 37, the 3x3 pixels at 100,50 have their red off by 9."""
    folder = tmp_path_factory.mktemp("twins")
    a = as_clip(expect(0, f"{PATTERN} -pix_fmt rgba -f rawvideo -").data, WIDTH, HEIGHT)
    b = a.copy()
    red = b[37, 50:53, 100:103, 0]
    red += np.where(red < 128, 9, -9)
    for name, frames in [("a", a), ("b", b)]:
        save(folder / "raw", frames.astype(np.uint8).tobytes())
        succeed(
            f"ff -f rawvideo -pix_fmt rgba -s {WIDTH}x{HEIGHT} -r 30 -i '{folder}/raw' "
            f"-c:v ffv1 -level 3 '{folder}/{name}.mkv'"
        )
    return folder, (a, b)


@pytest.fixture(autouse=True)
def twins(scratch_folder, encoded_twins):
    """The frames of a.mkv and b.mkv."""
    folder, frames = encoded_twins
    for name in ("a.mkv", "b.mkv"):
        shutil.copy(folder / name, name)
    return frames


def differences(arguments):
    """The report on two clips that must differ."""
    report = json.loads(expect(1, f"rasterfx diff {arguments} --json").out)
    assert report["same"] is False
    return report


@pytest.mark.parametrize(
    "output, name",
    [
        ("-c:v qtrle b.mov", "b.mov"),
        ("-f apng b.apng", "b.apng"),
        ("-pix_fmt rgb24 f/%d.png", "f/%d.png"),
        ("f/shot_%04d.tga", "f"),
        ("f/%d.tif", "f/"),
    ],
)
def test_nine_pixels_are_found_in_any_kind_of_clip(output, name):
    os.mkdir("f")
    succeed(f"ff -i b.mkv {output}")
    succeed(f"rasterfx diff b.mkv {name}")
    report = differences(f"a.mkv {name}")
    assert report["frames"] == [60, 60]
    (found,) = report["different"]
    expected = {"frame": 37, "time": 1.233, "pixels": 9, "box": [100, 50, 3, 3], "largest_error": 9}
    assert {key: found[key] for key in expected} == expected


def test_the_summary_says_where():
    summary = expect(1, "rasterfx diff a.mkv b.mkv").out
    assert "frame 37 (1.233 s): 9 pixels in 3x3 at 100,50, largest error 9" in summary


def test_a_hash_list_saved_on_windows_finds_the_frame():
    hashes = succeed("ff -i b.mkv -pix_fmt rgba -f framehash -")
    save("b.txt", hashes.replace("\n", "\r\n").encode("utf-8-sig"))
    assert [found["frame"] for found in differences("b.txt a.mkv")["different"]] == [37]


def test_what_a_hash_list_cannot_judge_is_refused():
    succeed(
        "ff -i b.mkv -pix_fmt rgba -f framehash rgba.txt -pix_fmt yuv444p b.y4m "
        "-pix_fmt yuv420p -f framemd5 yuv.framemd5"
    )
    refuse("it is YUV", "rasterfx diff rgba.txt b.y4m")
    refuse("no pixels", "rasterfx diff rgba.txt a.mkv --tolerance 1")
    refuse("-pix_fmt rgba", "rasterfx diff a.mkv yuv.framemd5")


@pytest.mark.parametrize(
    "limits, status",
    [
        ("--tolerance 9", 0),
        ("--tolerance 8", 1),
        ("--max-pixels 9", 0),
        ("--max-pixels 8", 1),
        ("--min-psnr 65.9", 0),
        ("--min-psnr 66.1", 1),
        ("--min-ssim 0.99", 0),
        ("--min-ssim 1", 1),
        ("--min-psnr 60 --max-pixels 8", 1),
        ("--tolerance 9 --min-psnr 70", 1),
    ],
)
def test_each_limit_holds_at_its_edge(limits, status):
    expect(status, f"rasterfx diff a.mkv b.mkv {limits}")


def test_a_different_length_is_named():
    succeed("ff -i a.mkv -c:v ffv1 -frames:v 50 short.mkv")
    report = differences("a.mkv short.mkv")
    assert (report["mismatch"], report["frames"], report["different"]) == (["length"], [60, 50], [])
    summary = expect(1, "rasterfx diff a.mkv short.mkv").out
    assert "length: a.mkv has 60 frames, and short.mkv has 50" in summary


def test_a_different_size_is_named():
    succeed("ff -i a.mkv -c:v ffv1 -s 80x45 small.mkv")
    report = differences("small.mkv a.mkv")
    assert (report["mismatch"], report["different"]) == (["size"], [])


def test_a_different_rate_is_named_unless_a_gif_rounds_it():
    job = "rasterfx scroll $SOURCE/samples/bg.png -s 16x16 -n 5 --speed 0"
    succeed(f"{job} -r 30 -o 30.mkv -o 30.gif")
    succeed(f"{job} -r 29.97 -o 29.mkv")
    report = differences("30.mkv 29.mkv")
    assert (report["mismatch"], report["different"]) == (["rate"], [])
    result = run("rasterfx diff 30.mkv 30.gif --json")
    assert result.status in (0, 1) and json.loads(result.out)["mismatch"] == []


@pytest.mark.parametrize("pixel_format", ["yuv420p", "yuv422p", "bgr0"])
def test_psnr_and_ssim_agree_with_ffmpeg(pixel_format):
    succeed(f"{PATTERN} -vf scale=167:91 -frames:v 1 -pix_fmt {pixel_format} -c:v ffv1 a.mkv")
    succeed(f"ff -i a.mkv -vf gblur -pix_fmt {pixel_format} -c:v ffv1 b.mkv")
    log = notes("ffmpeg -cpuflags 0 -i a.mkv -i b.mkv -lavfi '[0][1]psnr;[0][1]ssim' -f null -")
    report = differences("a.mkv b.mkv")
    (found,) = report["different"]
    assert found["psnr"] == pytest.approx(float(re.search(r"average:(\S+)", log)[1]), abs=1e-4)
    assert found["ssim"] == pytest.approx(float(re.search(r"All:(\S+)", log)[1]), abs=1e-5)
    assert differences("a.mkv b.mkv --cpu c -j 1") == report


@pytest.mark.parametrize(
    "encoding, name",
    [
        ("-c:v ffv1", "cut.mkv"),
        ("-movflags +faststart", "cut.mp4"),
        ("", "cut.mov"),
        ("", "cut.gif"),
        ("", "cut.apng"),
        ("", "cut.avi"),
        ("-c:v libx264 -enc_time_base 1/60", "cut.avi"),
        ("", "cut.ts"),
        ("-pix_fmt yuv444p", "cut.y4m"),
        ("-frames:v 1", "cut.png"),
        ("-frames:v 1", "cut.jpg"),
        ("-pix_fmt rgba -f framemd5", "cut.framemd5"),
    ],
)
def test_a_cut_side_is_trouble_even_against_itself(encoding, name):
    against_itself = f"rasterfx diff {name} {name}"
    succeed(f"{PATTERN} {encoding} {name}")
    succeed(against_itself)
    os.truncate(name, os.path.getsize(name) * 2 // 3 | 1)
    refuse(name, against_itself)
    os.truncate(name, 0)
    refuse("empty", against_itself)


def test_a_damaged_side_is_trouble_even_against_itself():
    with open("b.mkv", "r+b") as file:
        file.seek(50000)
        file.write(b"oops")
    refuse("damaged", "rasterfx diff b.mkv b.mkv")


def test_an_absent_side_is_an_error_in_junit():
    refuse("cannot open it", "rasterfx diff a.mkv gone.mkv --junit j.xml")
    assert '<error message="gone.mkv: cannot open it' in Path("j.xml").read_text()


def test_a_sequence_that_lacks_frames_is_trouble():
    os.mkdir("f")
    refuse("no numbered pictures", "rasterfx diff f f")
    succeed("ff -i a.mkv -frames:v 9 f/%d.png")
    os.remove("f/7.png")
    refuse("f/7.png is missing", "rasterfx diff f f")


def test_a_list_of_other_files_is_no_video():
    save("list.mp4", "ffconcat version 1.0\nfile a.mkv\n")
    refuse("not a video", "rasterfx diff list.mp4 a.mkv")


def test_evidence_shows_both_sides_and_the_place(twins):
    expect(1, "rasterfx diff a.mkv b.mkv -o e.png")
    left, middle, heat = load_picture("e.png")[51].reshape(3, WIDTH, 4)
    assert (left[101] == twins[0][37, 51, 101]).all()
    assert (middle[101] == twins[1][37, 51, 101]).all()
    assert heat[101, 0] > 200 and heat[99, 0] < 70
    assert tuple(heat[97]) == (0, 255, 255, 255)


def test_evidence_may_be_a_sequence():
    expect(1, "rasterfx diff a.mkv b.mkv -o e.png")
    expect(1, "rasterfx diff a.mkv b.mkv -o e/")
    succeed("cmp e/frame000037.png e.png")
    refuse("overwrite", "rasterfx diff a.mkv e -o e/")


def test_evidence_may_be_a_video():
    expect(1, "rasterfx diff a.mkv b.mkv -o e.mp4")
    assert len(decode("e.mp4")) == 60
    refuse("overwrite", "rasterfx diff a.mkv b.mkv -o b.mkv")


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("a.mkv b.mkv --junit ./a.mkv", "./a.mkv: this would overwrite a.mkv;"),
        ("a.mkv f -o f/1.png", "f/1.png: this would overwrite f;"),
        ("f/%d.png a.mkv --junit f/2.png", "f/2.png: this would overwrite f/%d.png;"),
        ("a.mkv gone.mkv --junit gone.mkv", "cannot open it"),
    ],
)
def test_a_report_replaces_no_side(arguments, message):
    succeed("mkdir f && ff -i a.mkv -frames:v 2 f/%d.png")

    def files():
        return {path: path.read_bytes() for path in Path().rglob("*.*") if path.is_file()}

    before = files()
    refuse(message, f"rasterfx diff {arguments}")
    assert files() == before


@pytest.mark.parametrize("evidence", ["./e7.png", "e%d.png"])
def test_the_two_reports_cannot_share_a_file(evidence):
    refuse("e7.png: two outputs would", f"rasterfx diff a.mkv b.mkv -o {evidence} --junit e7.png")


def test_a_lone_tga_is_a_still():
    succeed("ff -i a.mkv -frames:v 1 a.tga -frames:v 1 a.png")
    assert "same: 1 frame of 163x91" in expect(0, "rasterfx diff a.tga a.png").out


def test_names_stay_text_in_junit_and_on_the_terminal():
    os.rename(b"a.mkv", b'<a>&"\x1b\xff\xc3\xa9')
    succeed("ff -i b.mkv -frames:v 1 b.png")
    summary = expect(1, "rasterfx diff '<a>'* b.png --junit j.xml").out
    assert r'<a>&"\x1b\xffé has 60 frames' in summary
    assert 'name="&#60;a&#62;&#38;&#34;&#65533;&#65533;&#233;"' in Path("j.xml").read_text()
