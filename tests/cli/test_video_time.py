"""A video's frames, rate and length, whatever its container did to its times."""
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from counter_video import H264, record, shown
from harness import draw, listen, plan, probe, save, succeed
from PIL import Image

# To make room for the delay of MP3, ffmpeg would repeat the first frame.
SOUND = {"a.avi": "-c:a pcm_s16le"}


def rate_of(name):
    succeed(f"rasterfx still {name} -n 2 --mute -o out.y4m")
    return Fraction(probe("out.y4m", "stream=r_frame_rate")[0])


@pytest.mark.parametrize("rate", ["60", "60000/1001", "30000/1001", "24000/1001"])
@pytest.mark.parametrize("route", ["mkv", "flv", "mkv mp4", "flv mkv", "mkv ts", "flv nut"])
def test_rounded_times_keep_every_frame_and_the_rate(route, rate):
    kinds = route.split()
    record(f"{H264} a.{kinds[0]}", 150, rate)
    if kinds[1:]:
        succeed(f"ff -i a.{kinds[0]} -c copy a.{kinds[1]}")
    assert rate_of(f"a.{kinds[-1]}") == Fraction(rate)
    assert shown(f"a.{kinds[-1]}") == list(range(150))


@pytest.mark.parametrize(
    "coding",
    [
        "-c:v libvpx a.webm",
        "-c:v ffv1 a.mkv",
        "a.wmv",
        "a.flv",
        "a.avi",
        "a.ogv",
        "a.mpg",
        "-c:v mpeg4 -video_track_timescale 600 a.mov",
        "-c:v mpeg4 -video_track_timescale 1000 a.mp4",
    ],
)
def test_ntsc_stays_exact(coding):
    record(f"-q:v 5 {coding}", 130, "60000/1001")
    name = coding.split()[-1]
    assert rate_of(name) == Fraction(60000, 1001)
    assert shown(name) == list(range(130))


@pytest.mark.parametrize("rate, jitter", [(30, 7), (60, 3), (24, 0), (15, 12)])
@pytest.mark.parametrize("name", ["a.webm", "a.mp4"])
def test_a_browser_recording_has_its_cameras_rate(name, rate, jitter):
    times = f"settb=1/1000,setpts='N*1000/{rate}+{jitter}*sin(N*N)'"
    record(
        f'-vf "{times}" -fps_mode passthrough -enc_time_base 1/1000 -c:v libvpx-vp9 -cpu-used 8 '
        "-live 1 a.webm",
        90,
        rate,
    )
    # Browsers write no DefaultDuration, so it becomes a Void.
    data = bytearray(Path("a.webm").read_bytes())
    at = data.index(b"\x23\xe3\x83")
    size = 2 + (data[at + 3] & 127)
    data[slice(at, at + size + 2)] = bytes([0xEC, 128 | size]) + bytes(size)
    save("a.webm", bytes(data))
    succeed("ff -i a.webm -c copy a.mp4")
    assert rate_of(name) == rate
    assert shown(name) == list(range(90))


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.webm", "a.ts", "a.flv", "a.avi", "a.nut"])
def test_the_last_frame_is_held_while_the_sound_runs_on(name):
    record(f"{SOUND.get(name, '')} {name}", 25, inputs="-f lavfi -i sine=d=3")
    frames = shown(name)
    assert frames[:25] == list(range(25)) and set(frames[25:]) == {24}
    assert len(frames) == pytest.approx(75, abs=2)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts", "a.avi", "a.wmv", "a.ogv"])
def test_the_padding_of_sound_adds_no_frame(name):
    record(f"-q:v 8 {SOUND.get(name, '')} {name}", 25, inputs="-f lavfi -i sine=d=1")
    assert shown(name) == list(range(25))


def test_theora_keeps_a_final_hold():
    record("-vf tpad=stop=75:stop_mode=clone -g 64 -q:v 7 a.ogv", 25, inputs="-f lavfi -i sine=d=4")
    assert shown("a.ogv") == list(range(25)) + [24] * 75


@pytest.mark.parametrize(
    "kind, coding, offset",
    [
        ("ts", H264, 0),
        ("ts", H264, 5000),
        ("ts", "-q:v 2 -bf 2", 0),
        ("mpg", "-q:v 2", 0),
        ("mkv", H264, 0),
        ("mkv", f"{H264} -live 1", 0),
        ("webm", "-c:v libvpx", 0),
        ("flv", "-q:v 2", 0),
        ("ogv", "-q:v 7", 0),
    ],
)
def test_joined_files_play_whole(kind, coding, offset):
    for n in range(3):
        record(f"{coding} -output_ts_offset {offset * (n == 1)} {n}.{kind}", 100, first=100 * n)
    succeed(f"cat [012].{kind} > all.{kind}")
    assert shown(f"all.{kind}") == list(range(300))
    assert shown(f"all.{kind} --skip 9 -n 2") == [225, 226]


@pytest.mark.parametrize("coding", [f"{H264} -f mpegts", "-f vob", "-c:a flac -f matroska"])
def test_sound_keeps_step_across_joins(coding):
    click = "-f lavfi -i 'aevalsrc=eq(n\\,24000):s=48000:d=0.9'"
    record(f"{coding} part", 25, inputs=click)
    succeed("cat part part part > all; rasterfx still all -o out.mkv")
    heard = np.abs(listen("out.mkv")[:, 0])
    assert len(heard) == 3 * 48000
    assert heard.reshape(3, -1).argmax(1) == pytest.approx([24000] * 3, abs=600)


@pytest.mark.parametrize("name", ["a.png", "a.gif", "a.webp"])
@pytest.mark.parametrize("delay, seconds", [(0, 0.2), (10, 0.2), (20, 0.04)])
def test_brief_delays_follow_browsers(name, delay, seconds):
    first, second = (Image.new("RGB", (8, 8), color) for color in ("red", "blue"))
    first.save(name, save_all=True, append_images=[second], duration=delay, lossless=True)
    assert plan(f"still {name} -r 100 -o out.mp4")["duration"] == pytest.approx(seconds)


def test_a_fast_apng_is_still_a_reference():
    record("-c:v ffv1 a.mkv", 12, 120)
    succeed("rasterfx still a.mkv -r 120 -o a.apng; rasterfx still a.mkv -r 120 --check a.apng")
    assert len(draw("still a.mkv")) == 12
