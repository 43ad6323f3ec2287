"""Cuts from a long video show the right frames, and read little else."""
from bisect import bisect
from fractions import Fraction
from pathlib import Path

import pytest
from counter_video import H264, numbers_in, record
from harness import draw, probe, save, succeed

FRAMES = 4000


def bytes_read(command):
    """A shell's count takes in those of the children that it has waited for."""
    return int(succeed(f"{command}; grep rchar /proc/$$/io; true").split()[-1])


def save_cuts(name, starts):
    layers = [{"input": name, "skip": f"{start}/25"} for start in starts]
    save("film.json", {"shots": [{"duration": 0.08, "layers": [layer]} for layer in layers]})


@pytest.mark.parametrize(
    "coding",
    [
        f"{H264} -x264-params open-gop=1 a.mp4",
        f"{H264} -movflags frag_keyframe a.mp4",
        f"{H264} a.mkv",
        f"{H264} a.avi",
        f"{H264} a.nut",
        f"{H264} a.ts",
        f"{H264} -flvflags add_keyframe_index a.flv",
        "-bf 2 a.avi",
        "-bf 2 a.mxf",
        "a.flv",
        "a.wmv",
        "a.ogv",
    ],
)
def test_cuts_show_the_right_frames(coding):
    record(f"-g 20 -q:v 4 {coding}", 700)
    starts = [500, 120, 698, 0, 339, 681, 200, 77]
    save_cuts(coding.split()[-1], starts)
    assert numbers_in(draw("render film.json")) == [n + i for n in starts for i in (0, 1)]


def assert_cuts_follow_stored_times(name, rate, skips, numbers):
    """Each shows the last frame whose time, by ffprobe and less half a tick, has come."""
    tick = Fraction(probe(name, "stream=time_base")[0])
    stamps = sorted(map(int, probe(name, "packet=pts")))
    starts = [(stamp - stamps[0] - Fraction(1, 2)) * tick for stamp in stamps]
    layers = [{"input": name, "skip": str(skip)} for skip in skips]
    shots = [{"duration": str(3 / rate), "layers": [layer]} for layer in layers]
    save("film.json", {"fps": str(rate), "shots": shots})
    wanted = [numbers[bisect(starts, skip + i / rate) - 1] for skip in skips for i in range(3)]
    assert numbers_in(draw("render film.json --mute")) == wanted


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.flv"])
def test_a_cut_near_a_frames_start_follows_the_stored_times(name):
    rate = Fraction(30000, 1001)
    record(f"{H264} {name}", 200, rate)
    skips = [frame / rate - Fraction(4, 10000) for frame in range(1, 190, 7)]
    assert_cuts_follow_stored_times(name, rate, skips, range(200))


def test_a_cut_after_a_splice_follows_the_stored_times():
    """Each copy starts about 2 ms later than the frame rate would put it."""
    record(f"{H264} part.mp4", 150, 30)
    save("list.txt", "file part.mp4\nduration 5.002\n" * 3)
    succeed("ff -f concat -i list.txt -c copy a.mp4")
    assert_cuts_follow_stored_times("a.mp4", Fraction(30), [1, 6, 8, 12], [*range(150)] * 3)


@pytest.mark.skipif(not Path("/proc/self/io").exists(), reason="the kernel counts no reads")
@pytest.mark.parametrize(
    "name", ["a.mp4", "a.mkv", "a.avi", "a.nut", "a.flv", "a.asf", "a.mxf", "a.ogv"]
)
def test_cuts_read_little_of_the_file(name):
    codec = {"a.flv": "flv -flvflags add_keyframe_index", "a.ogv": "libtheora", "a.asf": "wmv2"}
    record(
        f"-vf noise=alls=100:allf=t -g 10 -q:v {10 if name == 'a.ogv' else 1} -qmin 1 "
        f"-c:v {codec.get(name, 'mpeg2video')} part{name}",
        100,
    )
    succeed(
        f"ff -stream_loop 150 -i part{name} -c copy "
        f"{'-flvflags add_keyframe_index' * (name == 'a.flv')} {name}"
    )
    save_cuts(name, [9000, 400, 14000, 3000, 7000])
    idle = bytes_read("rasterfx --version")
    spent = bytes_read("rasterfx render film.json -j 2 --mute --format null") - idle
    assert spent < Path(name).stat().st_size / 5
