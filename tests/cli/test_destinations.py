"""--for: each destination's defaults, and what it refuses."""
import json
import os
import re
from pathlib import Path

import numpy as np
import pytest
from harness import (
    SAMPLE_RATE,
    decode,
    expect,
    listen,
    noise,
    plan,
    refuse,
    save,
    save_picture,
    succeed,
)
from sounds import save_wav

H264 = {"codec_name": "h264", "profile": "High", "pix_fmt": "yuv420p", "color_space": "bt709"}
AAC = {"codec_name": "aac", "profile": "LC", "sample_rate": "48000"}


@pytest.fixture(autouse=True)
def inputs(scratch_folder):
    save_picture("art.png", noise(40, 30, colors=4))
    save_picture("photo.png", noise(40, 30))
    samples = np.zeros(SAMPLE_RATE)
    samples[2400:2410] = 0.9
    save_wav("click.wav", samples)


def deliver(name, arguments, output="out.mp4"):
    """The result's streams and its video packets, by ffprobe."""
    found = json.loads(
        succeed(
            f"rasterfx {arguments} --for {name} -o {output}\n"
            f"ffprobe -v error -show_streams -show_packets -of json {output}"
        )
    )
    return found["streams"], [p for p in found["packets"] if p["stream_index"] == 0]


def assert_has(stream, *wanted, **more):
    expected = {key: value for part in (*wanted, more) for key, value in part.items()}
    assert {key: stream[key] for key in expected} == expected


def closed_group_starts(packets):
    """A group is closed if none of its frames shows before its key frame."""
    starts = [i for i, packet in enumerate(packets) if "K" in packet["flags"]]
    for start in starts:
        assert packets[start]["pts"] == min(packet["pts"] for packet in packets[start:])
    return starts


def test_the_list_has_every_choice_with_its_source_and_date():
    listing, text = json.loads(succeed("rasterfx list --json")), succeed("rasterfx list")
    option = next(o for g in listing["groups"] for o in g["options"] if o["name"] == "for")
    assert {"none", *(row["name"] for row in listing["destinations"])} == set(option["choices"])
    for row in listing["destinations"]:
        assert re.search(rf"(?m)^  {row['name']} .*\n +as of {row['date']}, from \w", text)
        assert row["source"] in text
    assert "128x128; 256 KiB" in text


def test_youtube():
    film = "darius art.png -s 64x48 -r 12 -n 14 --audio click.wav"
    (video, sound), packets = deliver("youtube", film)
    assert_has(video, H264, color_primaries="bt709", start_pts=0)
    assert_has(sound, AAC, start_pts=0)
    assert closed_group_starts(packets) == [0, 6, 12]
    shown = [packet["pts"] // packet["duration"] for packet in packets]
    assert shown[:4] == [0, 3, 1, 2]
    data = Path("out.mp4").read_bytes()
    assert b"elst" not in data[: data.index(b"mdat")] and data.index(b"moov") < data.index(b"mdat")
    assert 2400 <= np.argmax(listen("out.mp4")[:, 0]) < 2410


def test_youtube_in_shards_gives_the_same_file():
    save("film.yaml", "for: youtube\nshots: [&a {duration: 4f, layers: [art.png]}, *a]")
    film = "rasterfx render film.yaml -s 64x48 --crf 20 --audio click.wav"
    succeed(
        f"{film} -o whole.mp4; {film} --each shard=1/2,2/2 -o '${{shard}}.mp4'\n"
        "rasterfx join 1_2.mp4 2_2.mp4 -o joined.mp4; cmp whole.mp4 joined.mp4"
    )
    assert b"elst" not in Path("joined.mp4").read_bytes()


@pytest.mark.parametrize("fps, rate", [(30, 8e6), (60, 12e6)])
def test_youtube_aims_at_its_bit_rate(fps, rate):
    film = f"rasterfx still art.png -s 32x32 -r {fps} -n 2 --for youtube"
    succeed(f"{film} -o a.mp4; {film} --codec-option b={rate:.0f} -o b.mp4; cmp a.mp4 b.mp4")
    expect(1, f"{film} --codec-option b=20k -o b.mp4; cmp a.mp4 b.mp4")


def test_a_steam_trailer_keeps_its_bit_rate_however_simple():
    film = "still art.png -s 64x48 -n 6 --audio click.wav"
    (video, sound), _ = deliver("steam-trailer", film)
    assert_has(video, H264, r_frame_rate="60/1")
    assert_has(sound, AAC)
    assert 15e6 < int(video["bit_rate"]) < 21e6
    refuse("at least 5 Mbit/s", f"rasterfx {film} --for steam-trailer --crf 30 -o low.mp4")
    assert not os.path.exists("low.mp4")


@pytest.mark.parametrize("output", ["out.mp4", "out.webm"])
def test_a_steam_page_has_bt709_tags(output):
    (video,), _ = deliver("steam-page", "darius art.png -s 64x48 -n 2", output)
    assert_has(video, color_space="bt709", color_primaries="bt709", color_transfer="bt709")


@pytest.mark.parametrize("name", ["x", "discord", "shorts"])
def test_other_videos(name):
    (video, sound), packets = deliver(name, "darius art.png -s 48x64 -n 6 --audio click.wav")
    assert_has(video, H264, r_frame_rate="60/1")
    assert_has(sound, AAC)
    assert closed_group_starts(packets) == [0]


def test_pixel_art_survives_in_whole_blocks():
    art = noise(160, 4, colors=4)
    save_picture("strip.png", art)
    succeed("rasterfx still strip.png -n 1 --for x -o out.mp4")
    assert np.abs(decode("out.mp4")[0, 4::8, 4::8] - art).mean() < 3


@pytest.mark.parametrize(
    "name, size",
    [
        ("discord-emoji", (128, 128)),
        ("discord-sticker", (320, 320)),
        ("itch-cover", (630, 500)),
    ],
)
def test_gifs_fill_their_frame(name, size):
    (video,), _ = deliver(name, "darius art.png -n 2", "out.gif")
    assert (video["codec_name"], video["width"], video["height"]) == ("gif", *size)


def test_a_file_is_made_to_fit_or_else_refused():
    save_picture("noise.png", noise(128, 128, colors=256))
    film = "rasterfx scroll noise.png -d 0.26 --for discord-emoji"
    report = json.loads(succeed(f"{film} -o out.gif --json"))["outputs"][0]
    assert (report["width"], report["max_size"]) == (128, 256 << 10) and report["given_up"]
    assert os.path.getsize("out.gif") <= 256 << 10
    exact = f"{film} -r 50 --gif-lossy 0 --gif-colors 256 -q -o exact.gif"
    refuse("--for discord-emoji takes at most 262144 bytes, and the smallest", exact)
    save_picture("noise.png", noise(320, 320))
    sticker = "rasterfx scroll noise.png -n 2 -q --for discord-sticker -o out.apng"
    refuse("--for discord-sticker takes at most 524288 bytes", sticker)
    assert not os.path.exists("out.apng")


def test_enlarged_art_shrinks_to_a_whole_factor():
    save_picture("strip.png", noise(384, 8, colors=16))
    film = "rasterfx still strip.png -n 1 --gif-lossy 0 --gif-colors 256 --for steam-page"
    report = json.loads(succeed(f"{film} --max-size 4kB -o out.gif --json"))["outputs"][0]
    assert (report["width"], report["height"]) == (384, 8)


@pytest.mark.parametrize(
    "size, site, expected",
    [
        ("1280x720", "youtube", (1920, 1080)),
        ("1280x720", "steam-page", (960, 540)),
        ("1280x720", "x", (1280, 720)),
        ("640x360", "youtube", (1920, 1080)),
        ("1200x674", "steam-page", (1170, 658)),  # where the art was never whole
    ],
)
def test_a_film_of_enlarged_art_keeps_whole_pixels(size, site, expected):
    save_picture("small.png", noise(320, 180, colors=4))
    save("film.yaml", {"size": size, "shots": [{"duration": 1, "layers": ["small.png"]}]})
    found = json.loads(succeed(f"rasterfx render film.yaml --for {site} -o a.mp4 --dry-run --json"))
    assert (found["outputs"][0]["width"], found["outputs"][0]["height"]) == expected


def test_a_film_at_its_arts_own_size_is_not_enlarged_by_a_fraction():
    save_picture("own.png", noise(640, 8, colors=4))
    save("film.yaml", {"size": "640x8", "shots": [{"duration": 1, "layers": ["own.png"]}]})
    assert "640x8," in succeed("rasterfx render film.yaml --for steam-page -o a.gif --dry-run")


def test_frames_and_rates():
    save_picture("wide.png", noise(512, 288, colors=4))
    save("film.yaml", "size: 320x180\nshots: [{duration: 1s, layers: [art.png]}]")
    save("24.y4m", b"YUV4MPEG2 W2 H2 F24:1\n" + b"FRAME\n\x80\x80\x80\x80\x80\x80" * 2)
    cases = [
        ("input: art.png, for: youtube", "mp4", 1440, 1080, 60),
        ("input: art.png, for: youtube, scale: 2, fps: 25", "mp4", 80, 60, 25),
        ("input: wide.png, for: steam-trailer, then: crt", "mp4", 1536, 864, 60),
        ("input: art.png, for: steam-page", "gif", 1160, 870, 50),
        ("input: photo.png, for: steam-page", "gif", 1170, 878, 50),
        ("input: art.png, for: x", "gif", 40, 30, 50),
        ("input: photo.png, for: discord", "mp4", 40, 30, 60),
        ("input: photo.png, for: shorts", "mp4", 1080, 1920, 60),
        ("input: 24.y4m, for: steam-trailer, size: 2x2", "mp4", 2, 2, 30),
        ("input: 24.y4m, for: shorts, size: 2x2", "mp4", 2, 2, 24),
    ]
    jobs = [f"- {{effect: still, {c[0]}, output: {i}.{c[1]}}}\n" for i, c in enumerate(cases)]
    save("batch.yaml", "".join(jobs))
    lines = succeed("rasterfx batch batch.yaml --dry-run").splitlines()
    for line, (*_, width, height, fps) in zip(lines, cases, strict=True):
        assert f": {width}x{height}," in line and f" at {fps} frames/s" in line
    film = plan("render film.yaml --for steam-page --max-size 9MB -o a.gif")
    assert (film["width"], film["height"], film["max_size"]) == (960, 540, 5000000)


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("youtube -o a.gif", "a.gif: --for youtube makes one .mp4 file"),
        ("x -o a.mp4 -o a.gif", "render them apart"),
        ("x -o a.mp4 --codec mpeg4", "needs H.264"),
        ("x -o a.mp4 --crf 0", "never lossless"),
        ("x -o a.mp4 -r 61", "at most 60 frames/s, and this has 61"),
        ("x -o a.gif -n 351", "at most 350 frames, and this has 351"),
        ("x -o a.gif -n 218 -s 1280x1080", "300 million pixels, which is 217 frames"),
        ("steam-trailer -o a.mp4 -r 25", "29.97, 30, 59.94 or 60 frames/s"),
        ("steam-page -o a.gif -s 1171x10", "at most 1170 pixels across"),
        ("steam-page -o a.gif -d 12.1", "at most 12 s, and this lasts 12.1 s"),
        ("discord-sticker -o a.gif -s 64x64", "only 320x320"),
        ("discord -o a.mp4 --shard 1/2", "cannot go with --shard"),
    ],
)
def test_what_would_be_rejected_is_refused_before_drawing(arguments, message):
    refuse(message, f"rasterfx darius art.png --dry-run --for {arguments}")
