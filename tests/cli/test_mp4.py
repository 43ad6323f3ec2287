"""H.264 levels and idr_pic_id, key frames at cuts."""
import re
from pathlib import Path

import numpy as np
import pytest
from clips import render_parts
from harness import (
    convert_all,
    decode,
    decode_all,
    key_frames,
    noise,
    notes,
    probe,
    refuse,
    run,
    save,
    save_picture,
    succeed,
)

# The standard's MaxBR and MaxCPB. High profile counts them in 1250 bits.
LIMITS = {
    10: (64, 175),
    11: (192, 500),
    12: (384, 1000),
    13: (768, 2000),
    20: (2000, 2000),
    21: (4000, 4000),
    22: (4000, 4000),
    30: (10000, 10000),
    31: (14000, 14000),
    32: (20000, 20000),
    40: (20000, 25000),
    41: (50000, 62500),
}
BUSY = "rasterfx xexex noise.png -r 30"


@pytest.fixture(autouse=True)
def pictures(scratch_folder):
    save_picture("noise.png", noise(128, 96))
    save_picture("small.png", noise(32, 32, 4))


def traced(path, field):
    """A syntax element's values, with one for each slice or parameter set that has it."""
    trace = notes(f"ffmpeg -nostdin -i {path} -map 0:v -c copy -bsf:v trace_headers -f null -")
    return [int(value) for value in re.findall(rf" {field} +[01]+ = (\d+)", trace)]


def level_of(path):
    data = Path(path).read_bytes()
    avcc = re.search(rb"\x01...\xff\xe1\x00.\x67", data, re.DOTALL).start()
    (level,) = {data[avcc + 3], *traced(path, "level_idc")}
    return level


def levels_that_fit(path, rate=30):
    bits = 8 * np.array(probe(path, "packet=size"), int)

    def fits(most_rate, buffer):
        full = buffer
        for size in bits:
            if size > full:
                return False
            full = min(full - size + most_rate / rate, buffer)
        return bits.mean() * rate <= most_rate

    return [level for level, limits in LIMITS.items() if fits(*(1250 * each for each in limits))]


def assert_decodes_cleanly(path):
    assert notes(f"ff -xerror -err_detect explode -i {path} -f null -") == ""


@pytest.mark.parametrize(
    "options, name",
    [
        ("", "a.mp4"),
        ("--loops 3 --audio $SOURCE/samples/theme.wav", "a.mp4"),
        ("--codec-option x264-params=repeat-headers=1:keyint=7", "a.mp4"),
        ("--codec libx264", "a.mov"),
        ("--codec libx264", "a.mkv"),
    ],
)
def test_the_level_is_the_lowest_that_the_rate_fits(options, name):
    succeed(f"{BUSY} {options} -o {name}; {BUSY} {options} --format {name[2:]} -o - | cmp - {name}")
    level = level_of(name)
    assert level > 11
    assert level == min(levels_that_fit(name))
    assert_decodes_cleanly(name)


def test_a_burst_raises_the_level_though_the_mean_fits():
    busy = {"duration": 2, "layers": [{"input": "noise.png", "effect": "xexex"}]}
    calm = {"duration": 60, "layers": [{"input": "noise.png"}]}
    save("film.json", {"fps": 30, "shots": [busy, calm]})
    succeed("rasterfx render film.json -o a.mp4")
    assert int(probe("a.mp4", "stream=bit_rate")[0]) < 1250 * LIMITS[11][0]
    fitting = levels_that_fit("a.mp4")
    assert 11 not in fitting and level_of("a.mp4") in fitting


def test_a_calm_clip_keeps_the_level_of_its_size():
    succeed("rasterfx still small.png -s 1280x720 -r 60 -n 60 -o a.mp4")
    assert level_of("a.mp4") == 32


@pytest.mark.parametrize("option", ["level=1.1", "x264-params=ref=1:level=11"])
def test_a_chosen_level_stays_in_parts_and_their_join(option):
    job = f"{BUSY} --codec-option {option}"
    succeed(f"{job} -o a.mp4; for k in 1 2; do {job} --shard $k/2 -o $k.mp4; done")
    succeed("rasterfx join 1.mp4 2.mp4 -o b.mp4")
    assert [level_of(name) for name in ("a.mp4", "1.mp4", "b.mp4")] == [11] * 3


@pytest.mark.parametrize("options", ["", "--codec-option x264-params=repeat-headers=1"])
def test_parts_of_different_levels_are_joined(options):
    calm = {"duration": 2, "layers": [{"input": "noise.png", "opacity": 0.01}]}
    busy = {"duration": 2, "layers": [{"input": "noise.png", "effect": "xexex"}]}
    save("film.json", {"fps": 30, "shots": [calm, busy]})
    render_parts(f"render film.json {options}", 2, "#.mp4")
    succeed("rasterfx join 1.mp4 2.mp4 -o a.mp4")
    level = level_of("a.mp4")
    assert level_of("1.mp4") < level_of("2.mp4") <= level and level in levels_that_fit("a.mp4")
    joined, *parts = decode_all("a.mp4", "1.mp4", "2.mp4")
    assert np.array_equal(joined, np.concatenate(parts))


def assert_idr_ids_differ(path, count):
    """The slices of one picture must agree."""
    ids = np.reshape(traced(path, "idr_pic_id"), (count, -1))
    assert (ids == ids[:, :1]).all() and (ids[1:] != ids[:-1]).all()
    assert_decodes_cleanly(path)


def test_idr_ids_differ_at_the_seams_of_laps():
    succeed("rasterfx scroll small.png -r 501 --speed 1 -n 1004 -o a.mp4")
    assert_idr_ids_differ("a.mp4", 7)
    frames = decode("a.mp4")
    assert np.array_equal(frames[:501], frames[501:1002])


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--preset ultrafast",
        "--crf 0",
        "--codec libx264rgb",
        "--codec-option x264-params=slices=2:cqm=jvt",
        "--codec-option x264-params=interlaced=1",
    ],
)
def test_idr_ids_differ_between_parts_of_one_frame(options):
    save_cuts([1, 1, 1])
    render_parts(f"render film.json {options}", 3, "#.mp4")
    succeed("rasterfx join ?.mp4 -o a.mp4")
    assert_idr_ids_differ("a.mp4", 3)
    joined, *parts = convert_all(["a.mp4", "1.mp4", "2.mp4", "3.mp4"], "v:0", "-f rawvideo")
    assert joined == b"".join(parts)


def save_cuts(lengths):
    layers = [{"input": "noise.png", "effect": "scroll", "speed": 0.1}]
    save(
        "film.json", {"fps": 10, "shots": [{"duration": n / 10, "layers": layers} for n in lengths]}
    )


@pytest.mark.parametrize(
    "options, name",
    [
        ("", "a.mp4"),
        ("--preset medium --codec-option x264-params=open-gop=1", "a.mp4"),
        ("", "a.webm"),
        ("--codec libx265", "a.mp4"),
        ("--codec libsvtav1", "a.webm"),
        ("--codec libvpx", "a.webm"),
        ("--codec mpeg4 --codec-option bf=2 --codec-option g=99", "a.mp4"),
    ],
)
def test_each_cut_opens_a_closed_group(options, name):
    save_cuts([1, 6, 1, 1, 12, 6])
    succeed(f"ASAN_OPTIONS=detect_leaks=0 rasterfx render film.json {options} -o {name}")
    assert {0, 1, 7, 8, 9, 21} <= set(key_frames(name))
    packets = probe(name, "packet=pts_time,flags")
    times, flags = np.array(packets[::2], float), packets[1::2]
    for cut in (1, 7, 8, 9, 21):
        assert flags[cut].startswith("K") and times[:cut].max() < times[cut] == times[cut:].min()


def test_cuts_are_key_frames_in_parts_and_their_join():
    save_cuts([7, 1, 1, 12, 6])
    render_parts("render film.json", 3, "#.mp4")
    succeed("rasterfx join ?.mp4 -o a.mp4")
    assert key_frames("a.mp4") == [0, 7, 8, 9, 21]
    assert_idr_ids_differ("a.mp4", 5)


@pytest.mark.parametrize(
    "job, message",
    [
        ("-s 16384x16384 -o a.mp4", "16384x16384"),
        ("-s 16384x16384 -o a.webm", "16384x16384"),
        ("-s 16384x16384 -o a.mov", "16384x16384"),
        ("-s 16384x16384 -o a.mkv", "16384x16384"),
        ("-s 16384x16 -o a.webp", "16383"),
        ("-r 99991/1000 --codec mpeg4 -o a.mp4", "timebase"),
    ],
)
def test_a_dry_run_refuses_what_a_real_run_does(job, message):
    command = f"rasterfx scroll small.png -n 1 {job}"
    assert refuse(message, f"{command} --dry-run") == run(command).err
