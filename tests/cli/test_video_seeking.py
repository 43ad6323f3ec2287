"""Cuts from a long video show the right frames, and read little else."""
from pathlib import Path

import pytest
from counter_video import H264, numbers_in, record
from harness import draw, save, succeed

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
