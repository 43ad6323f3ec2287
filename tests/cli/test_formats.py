"""WebM, QuickTime, APNG and WebP, and other encoders by name."""
import re
from pathlib import Path

import numpy as np
import pytest
from clips import decode_accurately, from_channels, mean_difference, probe_streams
from harness import (
    CLEAR,
    SANITIZED,
    decode,
    draw,
    expect,
    largest_difference,
    refuse,
    save_picture,
    solid,
    succeed,
)

THREE_LAPS = "scroll a.png -r 50 --loops 3"
# x265 and SVT-AV1 keep memory that they never free.
LEAKS_ALLOWED = "ASAN_OPTIONS=detect_leaks=0"


@pytest.fixture(autouse=True)
def sprite(scratch_folder):
    """It has soft alpha, and an odd size."""
    picture = solid(45, 31, CLEAR)
    y, x = np.ogrid[3:28, 5:40]
    picture[y, x] = from_channels(6 * x, 8 * y, 200, np.minimum(255, 255 - 10 * (x - 20)))
    save_picture("a.png", picture)


def write_three_laps(options):
    """Gives the 150 frames that the outputs should hold."""
    succeed(f"rasterfx {THREE_LAPS} {options}")
    return draw(THREE_LAPS)


def on_grey(clip):
    """The colour of a pixel that is nearly clear hardly shows."""
    opacity = clip[..., 3:] / 255
    flat = np.rint(clip * opacity + 99 * (1 - opacity))
    flat[..., 3] = 255
    return flat


def decode_webp(path):
    """By ImageMagick, since ffmpeg reads no animated WebP."""
    succeed(f"convert {path} frame%04d.png")
    return decode("frame%04d.png")


def test_apng_is_exact_and_loops_forever():
    drawn = write_three_laps("-o a.apng")
    assert largest_difference(decode("a.apng"), drawn) == 0
    assert len(re.findall(rb"(?s)acTL\0\0\0.\0\0\0\0", Path("a.apng").read_bytes())) == 1


def test_mkv_is_exact():
    drawn = write_three_laps("-o a.mkv")
    assert largest_difference(decode("a.mkv"), drawn) == 0


def test_mov_keeps_alpha_and_laps():
    drawn = write_three_laps("-o a.mov")
    frames = decode_accurately("a.mov")
    assert largest_difference(on_grey(frames), on_grey(drawn)) <= 8
    assert frames[0, 10, 10, 3] == 255
    assert probe_streams("a.mov", "codec_tag_string,width,nb_frames") == ["ap4h,45,150"]


def test_webm_keeps_alpha_and_laps():
    drawn = write_three_laps("-o a.webm")
    frames = decode_accurately("a.webm", "-c:v libvpx-vp9")
    assert mean_difference(on_grey(frames), on_grey(drawn)) < 3


def test_webp_keeps_alpha_and_laps():
    drawn = write_three_laps("-o a.webp")
    assert mean_difference(on_grey(decode_webp("a.webp")), on_grey(drawn)) < 3
    chunks = succeed("webpinfo a.webp")
    assert "Loop count      : 0" in chunks
    assert sum(map(int, re.findall(r"Duration: (\d+)", chunks))) == 3000


def test_webp_is_exact_at_crf_0():
    drawn = write_three_laps("--crf 0 -o a.webp")
    assert largest_difference(decode_webp("a.webp"), drawn) == 0
    succeed(f"rasterfx {THREE_LAPS} -o a.apng")
    succeed("rasterfx diff a.webp a.apng")


def test_bytes_do_not_depend_on_threads():
    kinds = ["webm", "mov", "apng", "webp"]
    job = "xexex $SOURCE/samples/bg.png -s 528x130 -n 12 --audio $SOURCE/samples/theme.wav"
    for threads in (1, 5):
        outputs = " ".join(f"-o {threads}.{kind}" for kind in kinds)
        succeed(f"rasterfx {job} -j {threads} {outputs}")
    for kind in kinds:
        succeed(f"cmp 1.{kind} 5.{kind}")
    assert probe_streams("1.webm", "codec_name") == ["vp9", "opus"]
    assert probe_streams("1.mov", "codec_name") == ["prores", "pcm_s16le"]
    assert len(expect(0, "ff -i 1.webm -vn -f s16le -").data) == 4 * 9600


def test_a_large_reference_takes_few_encoders():
    job = "rasterfx scroll $SOURCE/samples/bg.png -s 1280x1024 -n 12"
    succeed(f"{job} -j 1 -o 1.mkv")
    succeed(f"/usr/bin/time -f %M -o kilobytes {job} -j 12 -o 12.mkv")
    succeed("cmp 1.mkv 12.mkv")
    assert SANITIZED or int(Path("kilobytes").read_text()) < 1_000_000


@pytest.mark.parametrize(
    "codec, name, stream, background, error",
    [
        ("qtrle", "a.mov", "qtrle,45,argb", "transparent", 0),
        ("png", "a.mov", "png,45,rgba", "transparent", 0),
        ("libx264", "a.mov", "h264,46,yuv420p", "black", 6),
        ("libx264", "a.mkv", "h264,46,yuv420p", "black", 6),
        ("libx264rgb", "a.mp4", "h264,45,gbrp", "black", 4),
        ("libx265", "a.mp4", "hevc,46,yuv420p", "black", 6),
        ("mjpeg", "a.mov", "mjpeg,46,yuvj420p", "black", 6),
        ("utvideo", "a.mkv", "utvideo,45,gbrap", "transparent", 0),
        ("prores_ks", "a.mov", "prores,45,yuva444p12le", "transparent", 1),
        ("prores", "a.mov", "prores,45,yuva444p12le", "transparent", 1),
        ("ffv1", "a.mkv", "ffv1,45,bgra", "transparent", 0),
    ],
)
def test_any_encoder_gets_the_frames_that_it_takes(codec, name, stream, background, error):
    environment = LEAKS_ALLOWED if codec == "libx265" else ""
    succeed(f"{environment} rasterfx scroll a.png -n 5 --codec {codec} -o {name}")
    assert probe_streams(name, "codec_name,width,pix_fmt") == [stream]
    unpadded = decode_accurately(name)[:, :31, :45]
    drawn = draw(f"scroll a.png -n 5 --background {background}")
    assert mean_difference(on_grey(unpadded), on_grey(drawn)) <= error


def test_av1_ends_with_all_its_frames():
    job = "rasterfx scroll a.png -s 64x64 -n 3 --codec libsvtav1 -o a.webm"
    succeed(f"{LEAKS_ALLOWED} timeout 60 {job}")
    assert len(decode("a.webm")) == 3


@pytest.mark.parametrize(
    "options, message",
    [
        ("--codec libx264 -o a.webm", "a webm file cannot hold h264"),
        ("--codec nothing -o a.webm", "libvpx-vp9"),
        ("--codec libx264 -o b.mp4 -o b.mov", "one video output"),
    ],
)
def test_an_encoder_that_does_not_suit_is_refused(options, message):
    refuse(message, f"rasterfx scroll a.png {options}")
