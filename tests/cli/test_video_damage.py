"""What plays whole is read, and what has lost something is refused."""
import json
from pathlib import Path

import pytest
from counter_video import H264, numbers_in, record, shown
from harness import AS_PAM, expect, pams_as_clip, refuse, save, succeed

HEVC = "-c:v libx265 -preset ultrafast -x265-params log-level=none"
OPEN_GOP = f"{H264} -x264-params open-gop=1:keyint=30:scenecut=0:b-adapt=0:repeat-headers=1"
KINDS = "mp4 mkv webm avi flv ts nut wmv ogv mpg y4m gif apng".split()


def assert_refused(name):
    for threads in (1, 4):
        refuse("cut short or damaged", f"rasterfx still {name} -q -j {threads} --format null")


def packets_of(name):
    listing = succeed(f"ffprobe -v error -select_streams v -show_packets -of json {name}")
    return [(int(p["pos"]), int(p["size"])) for p in json.loads(listing)["packets"]]


def overwrite(name, at, data):
    with open(name, "r+b") as file:
        file.seek(at)
        file.write(data)


@pytest.mark.parametrize("coding", [OPEN_GOP, f"{HEVC}:keyint=30", "-c:v mpeg2video -bf 2 -g 30"])
@pytest.mark.parametrize("kind", ["mp4", "mkv", "ts"])
def test_a_trimmed_open_gop_copy_is_read(coding, kind):
    record(f"{coding} a.mp4", 150)
    for start in (2, 3, 4):
        succeed(f"ff -ss {start} -i a.mp4 -c copy b.{kind}")
        # FFmpeg complains of the references that were cut off.
        frames = pams_as_clip(expect(0, f"ff -i b.{kind} {AS_PAM} -").data)
        assert shown(f"b.{kind} -j {start - 1}") == numbers_in(frames)


@pytest.mark.parametrize("coding", [H264, OPEN_GOP, HEVC, "-bf 2", "-c:v mpeg4"])
@pytest.mark.parametrize("skipped", [188 * 20, 188 * 20 + 77])
def test_a_capture_may_start_between_key_frames(coding, skipped):
    record(f"{coding} -g 30 -q:v 3 a.ts", 120)
    save("b.ts", Path("a.ts").read_bytes()[skipped:])
    frames = shown("b.ts")
    assert 0 < frames[0] <= 32 and frames == list(range(frames[0], 120))


@pytest.mark.parametrize(
    "coding",
    [
        f"{OPEN_GOP} -bf 0 b.mkv",
        "-c:v libvpx b.webm",
        "-sc_threshold 1e9 b.avi",
        "-sc_threshold 1e9 b.flv",
    ],
)
def test_a_copy_may_start_between_key_frames(coding):
    options, _, name = coding.rpartition(" ")
    record(f"{options} -g 30 -keyint_min 30 a{name}", 90)
    succeed(f"ff -i a{name} -ss 0.5 -c copy -copyinkf {name}")
    assert shown(name) == list(range(30, 90))


@pytest.mark.parametrize("kind", [k for k in KINDS if k != "nut"] + ["live.webm"])
@pytest.mark.parametrize("extra", [b"<!-- served by a host -->\n", bytes(5000)], ids=len)
def test_bytes_after_the_end_are_ignored(kind, extra):
    record(f"{'-live 1' * ('live' in kind)} -q:v 8 a.{kind}", 30)
    save(f"b.{kind}", Path(f"a.{kind}").read_bytes() + extra)
    assert shown(f"b.{kind} -r 25") == list(range(30))


@pytest.mark.parametrize("kind", [k for k in KINDS if k != "mpg"] + ["live.webm"])
def test_a_cut_inside_a_frame_is_refused(kind):
    options = {"mp4": "-movflags faststart", "live.webm": "-live 1"}.get(kind, "")
    record(f"-vf noise=alls=40:allf=t {options} a.{kind}", 30)
    at, size = packets_of(f"a.{kind}")[20]
    save("cut", Path(f"a.{kind}").read_bytes()[: at + size // 2 | 1])
    assert_refused("cut")


def test_a_gif_needs_no_end_byte():
    record("a.gif", 5)
    whole = Path("a.gif").read_bytes()
    for ending in (b"", b"<html>", b"\0;"):
        save("b.gif", whole[:-1] + ending)
        assert shown("b.gif -r 25") == list(range(5))
    save("b.gif", whole[:-4])
    assert_refused("b.gif")


def test_a_gif_may_repeat_its_header():
    record("a.gif", 3)
    record("b.gif", 2, first=3)
    save("c.gif", Path("a.gif").read_bytes()[:-1] + Path("b.gif").read_bytes())
    assert shown("c.gif -r 25") == list(range(5))


def test_a_matroska_file_needs_no_index_but_all_of_its_clusters():
    record("-c:v ffv1 -cluster_time_limit 200 a.mkv", 30)
    whole = Path("a.mkv").read_bytes()
    save("b.mkv", whole[:-9])
    assert shown("b.mkv") == list(range(30))
    save("b.mkv", whole[: whole.rindex(b"\x1f\x43\xb6\x75")])
    assert_refused("b.mkv")


@pytest.mark.parametrize(
    "kind, coding, header", [("h264", H264, b"\x06"), ("hevc", HEVC, b"\x4e\x01")]
)
def test_a_bad_sei_message_loses_nothing(kind, coding, header):
    record(f"{coding} -bf 0 a.{kind}", 40)
    whole, at = Path(f"a.{kind}").read_bytes(), packets_of(f"a.{kind}")[20][0]
    save(f"b.{kind}", whole[:at] + b"\0\0\0\1" + header + b"\x05\x70short\x80" + whole[at:])
    for threads in (1, 4):
        assert shown(f"b.{kind} -j {threads}") == list(range(40))


@pytest.mark.parametrize(
    "coding",
    [
        f"{H264} a.mp4",
        f"{H264} a.ts",
        f"{H264} a.mkv",
        "-c:v ffv1 -level 3 a.mkv",
        "-c:v mjpeg -strict -1 -cluster_time_limit 200 a.mkv",
        "-c:v libvpx -g 5 a.webm",
        "-g 1 a.flv",
        "-g 1 a.nut",
        "-page_duration 80000 a.ogv",
        "a.avi",
        "a.wmv",
        "a.gif",
    ],
)
def test_a_hole_in_the_middle_is_refused(coding):
    record(f"-vf noise=alls=40:allf=t {coding}", 100)
    name = coding.split()[-1]
    size = Path(name).stat().st_size
    overwrite(name, size // 2, bytes(size // 10))
    assert_refused(name)


@pytest.mark.parametrize("coding", [H264, "-c:v ffv1 -level 3", "-c:v mpeg4 -bf 2"])
def test_a_spoilt_frame_is_refused(coding):
    record(f"-vf noise=alls=40:allf=t {coding} a.mov", 40)
    at, size = max(packets_of("a.mov")[10:30], key=lambda packet: packet[1])
    overwrite("a.mov", at + size // 2, b"\xff" * (size // 4))
    assert_refused("a.mov")
