"""What recurs is encoded once, and a file has the same bytes however its frames were come by."""
import json
import re
from pathlib import Path

import numpy as np
import pytest
from harness import SOURCE, decode, draw, noise, notes, run, save, save_picture, succeed

SIZE = (64, 48)


@pytest.fixture(autouse=True)
def pictures(scratch_folder):
    for seed, name in enumerate("ab"):
        save_picture(f"{name}.png", noise(*SIZE, colors=4, seed=seed + 1))


def shot(frames, name="a", **layer):
    return {"duration": f"{frames}f", "layers": [{"input": f"{name}.png", **layer}]}


def lap(frames, period, name="a"):
    return shot(frames, name, effect="darius", speed=f"60/{period}")


def save_film(*shots, **more):
    save("f.json", {"fps": 60, "shots": shots, **more})


def reused(command):
    """For each job, the frames that each of its outputs reuses."""
    jobs = map(json.loads, succeed(f"rasterfx {command} --json").splitlines())
    return [[output["reused_frames"] for output in job["outputs"]] for job in jobs]


def packet_times(path):
    text = succeed(f"ffprobe -v error -show_entries packet=pts,dts -of json {path}")
    return np.array([[p["pts"], p["dts"]] for p in json.loads(text)["packets"]]).T


def same(a, b):
    return Path(a).read_bytes() == Path(b).read_bytes()


@pytest.mark.parametrize(
    "name, frames",
    [("o.mp4", 120 + 10), ("o.webm", 120 + 10), ("o.mkv", 9 + 120 + 10), ("o%d.png", 9 + 120 + 10)],
)
def test_laps_and_holds_inside_a_film_are_counted(name, frames):
    save_film(shot(10, "b"), lap(180, 60), shot(10, "b"))
    assert reused(f"render f.json -o {name} --dry-run") == [[frames]]
    assert f", {frames} frames reused" in succeed(f"rasterfx render f.json -o {name} --dry-run")
    assert reused(f"render f.json -o {name}") == [[frames]]


@pytest.mark.parametrize("name", ["o.mkv", "o%d.png", "o.apng"])
def test_copied_frames_are_those_that_would_be_drawn(name):
    save_film(shot(3, "b"), lap(11, 4), shot(2, "b"), lap(3, 4, "b"), fps=30)
    succeed(f"rasterfx render f.json -o {name}")
    drawn = draw("render f.json")
    if name == "o.apng":
        drawn = drawn[[True, *(drawn[1:] != drawn[:-1]).any(axis=(1, 2, 3))]]
    assert np.array_equal(decode(name), drawn)


@pytest.mark.parametrize("name", ["o.mp4", "o.webm", "o.mov", "o.framemd5"])
def test_threads_and_temporary_files_leave_the_bytes_alone(name):
    save_film(lap(1, 7), lap(100, 48), shot(2, "b"), lap(9, 5, "b"), shot(2, "b"), lap(30, 70))
    succeed(f"rasterfx render f.json --threads 1 -o first{name}")
    for command in "rasterfx", "TMPDIR=missing rasterfx":
        succeed(f"{command} render f.json --threads 7 -o {name}")
        assert same(name, f"first{name}")


def test_b_frames_get_one_quantiser_on_any_number_of_threads():
    """These frames have a block whose quantiser is on the edge of rounding the other way."""
    command = f"rasterfx render {SOURCE}/samples/trailer.yaml --mute --start 7.75 -d 0.5"
    for threads in 1, 8:
        succeed(f"{command} --threads {threads} -o {threads}.mp4")
    assert same("1.mp4", "8.mp4")


def test_repeated_headers_do_not_record_the_threads():
    command = "rasterfx darius a.png --frames 9 --codec-option x264-params=repeat-headers=1"
    succeed(f"{command} -o o.mp4")
    assert b"threads=" not in Path("o.mp4").read_bytes()
    assert len(decode("o.mp4")) == 9


@pytest.mark.parametrize(
    "codec", ["libx264", "libx264 --preset medium", "libx265", "mpeg4 --codec-option bf=2"]
)
def test_frames_stay_in_order_after_very_short_segments(codec):
    if codec.split()[0] not in succeed("ffmpeg -v error -encoders"):
        pytest.skip(f"this FFmpeg has no {codec}")
    save_film(lap(1, 7), lap(2, 7, "b"), lap(12, 90), lap(1, 7), lap(12, 90))
    succeed(f"rasterfx render f.json --codec {codec} -o o.mp4")
    shown, decoded = packet_times("o.mp4")
    tick = decoded[1] - decoded[0]
    assert sorted(shown) == list(range(0, 28 * tick, tick))
    assert (np.diff(decoded) == tick).all() and (decoded <= shown).all()
    frames = decode("o.mp4")
    assert np.array_equal(frames[3:15], frames[16:])


def test_a_header_that_comes_with_the_first_packet_is_kept():
    if "librav1e" not in succeed("ffmpeg -v error -encoders"):
        pytest.skip("this FFmpeg has no librav1e")
    save_film(shot(1), shot(1, "b"), shot(1))
    for threads in 1, 4:
        succeed(f"rasterfx render f.json --codec librav1e --threads {threads} -o {threads}.mp4")
    assert same("1.mp4", "4.mp4") and len(decode("4.mp4")) == 3


@pytest.mark.parametrize("threads", [1, 4])
@pytest.mark.parametrize("extension", ["mp4", "mkv"])
def test_variants_share_what_is_equal(extension, threads):
    save_film(lap(20, 90), lap(30, 90, "b"), shot(1, "b", zoom="${zoom}"), vars={"zoom": 2})
    command = f"render f.json --each zoom=2,3,4 --threads {threads} -o 'z${{zoom}}.{extension}'"
    assert reused(f"{command} --dry-run") == [[0], [50], [50]]
    assert np.sum(reused(command)) == 100
    for zoom in 2, 3, 4:
        succeed(f"rasterfx render f.json --set zoom={zoom} -o alone.{extension}")
        assert same(f"z{zoom}.{extension}", f"alone.{extension}")


def test_outputs_of_one_job_share():
    save_film(lap(20, 90))
    for option in "--dry-run", "":
        assert reused(f"render f.json -o a.mp4 -o a.mkv -o b.mp4 {option}") == [[0, 0, 20]]
    assert same("a.mp4", "b.mp4")


@pytest.mark.parametrize(
    "each, extension",
    [
        ("crf=10,40", "mp4"),
        ("crf=0,40", "webp"),
        ("preset=ultrafast,fast", "mp4"),
        ("codec=libx264,mpeg4", "mkv"),
        ("codec-option=g=2,g=3", "webm"),
        ("fps=30,25", "mp4"),
    ],
)
def test_jobs_that_encode_differently_share_nothing(each, extension):
    option, values = each.split("=", 1)
    command = "darius a.png --frames 4"
    jobs = reused(f"{command} --each {each} -o '${{{option}}}.{extension}'")
    assert jobs == [[0], [0]]
    for value in values.split(","):
        succeed(f"rasterfx {command} --{option} {value} -o alone.{extension}")
        assert same(f"{value}.{extension}", f"alone.{extension}")


def test_a_job_that_fails_spoils_no_other():
    save_film(lap(40, 90), lap(40, 90, "b"))
    save("jobs.json", [{"film": "f.json", "output": name} for name in ("/dev/full", "o.mp4")])
    result = run("rasterfx batch jobs.json --format mp4 --threads 2")
    assert "No space left" in result.err
    succeed("rasterfx render f.json -o alone.mp4")
    assert same("o.mp4", "alone.mp4")


def test_a_bit_rate_is_met_over_many_shots():
    save_film(*[lap(20, 50, name) for name in "ab" * 12])
    assert reused("render f.json --codec-option b=100k -o o.mp4") == [[0]]
    sizes = succeed("ffprobe -v error -show_entries packet=size -of csv=p=0 o.mp4")
    assert sum(map(int, re.findall(r"\d+", sizes))) == pytest.approx(100_000, rel=0.2)


def test_a_pipe_gives_the_bytes_of_its_file():
    succeed("ff -f lavfi -i testsrc2=s=64x48:r=60:d=11 -c:v mpeg4 -g 999 in.nut")
    succeed("rasterfx darius in.nut --frames 620 --threads 8 -o file.mp4")
    succeed("cat in.nut | rasterfx darius - --frames 620 --threads 8 -o pipe.mp4")
    assert same("file.mp4", "pipe.mp4")


def test_many_segments_need_few_open_files():
    save_film(*[shot(1, zoom=1 + n % 60 / 8) for n in range(120)], vars={"n": 1})
    said = notes("ulimit -n 40; rasterfx render f.json --threads 2 -o a.mp4 -o b.mp4")
    assert "120 frames reused" in said
