"""Bad inputs and a hostile machine: an earlier output stays whole, and the exit status is 2."""
import os
import shutil
import struct
from pathlib import Path

import pytest
from harness import SANITIZED, expect, noise, refuse, run, save, save_picture, succeed

# The sanitizer reserves terabytes of addresses.
CAPPED = "timeout 60 rasterfx -q" if SANITIZED else "prlimit -v2048000000 timeout 10 rasterfx -qj2"
KINDS = ["mp4", "gif", "webm", "mov", "apng", "webp", "mkv"]
EARLIER = b"earlier\n"


@pytest.fixture(autouse=True)
def earlier_outputs(scratch_folder):
    for kind in KINDS:
        save(f"out.{kind}", EARLIER)
    save_picture("in.png", noise(64, 64))


def assert_survived():
    assert all(Path(f"out.{kind}").read_bytes() == EARLIER for kind in KINDS)
    assert [name for name in os.listdir() if "rasterfx" in name] == []


def assert_refused(name, message):
    refuse(message, f"{CAPPED} scroll {name} -o out.mp4")
    assert_survived()


@pytest.mark.parametrize(
    "command",
    [
        "cp in.png a.png",
        *(f"ff -i in.png a.{kind}" for kind in "jpg bmp tga tiff qoi webp ppm ras".split()),
        "heif-enc -A in.png -o a.avif",
        *(
            f"rasterfx scroll in.png -n 9 -o a.{kind}"
            for kind in "gif apng webp mp4 mkv webm y4m".split()
        ),
        *(
            f"rasterfx scroll in.png -n 9 -o - --format mkv | ff -i - a.{kind}"
            for kind in "mp4 avi ts wmv".split()
        ),
    ],
)
def test_a_cut_input_is_refused_wherever_it_is_cut(command):
    succeed(command)
    whole = Path(command.split()[-1]).read_bytes()
    save("mislabelled.txt", whole)
    succeed(f"{CAPPED} scroll mislabelled.txt --format null")
    for percent in (1, 42, 83):
        save("cut", whole[: len(whole) * percent // 100 | 1])
        assert_refused("cut", "cut: ")


def test_a_cut_jpeg_is_refused_though_it_has_an_end_marker():
    succeed("ff -i in.png a.jpg")
    save("cut", Path("a.jpg").read_bytes()[:2000] + b"\xff\xd9")
    assert_refused("cut", "cut short")


def test_a_cut_pipe_is_refused():
    succeed("rasterfx scroll in.png -n 9 -o a.y4m")
    assert_refused("- < <(head -c -99 a.y4m)", "standard input: it is cut short")


LITTLE, BIG = struct.pack("<HH", 16000, 16000), struct.pack(">HH", 16000, 16000)
HUGE_HEADERS = {
    "gif": b"GIF89a%b\0\0\0,\0\0\0\0%b\x80\0\0\0\0\0\0\2\2D\1\0;" % (LITTLE, LITTLE),
    "qoi": b"qoif" + struct.pack(">II", 16000, 16000) + b"\4\0\xfd\xfd\0\0\0\0\0\0\0\1",
    "ppm": b"P6\n16000 16000\n255\nabc",
    "y4m": b"YUV4MPEG2 W16000 H16000 F1:1\nFRAME\n",
    "webp": b"RIFF\x12\0\0\0WEBPVP8L\6\0\0\0\x2f\x7f\xfe\x9f\x0f\0",
    "jpeg": b"\xff\xd8\xff\xc0\0\x0b\x08%b\1\1\x11\0\xff\xda\0\x08\1\1\0\0\x3f\0\xff\xd9" % BIG,
}


@pytest.mark.parametrize("kind", HUGE_HEADERS)
def test_a_huge_header_is_refused_before_allocating(kind):
    save("huge", HUGE_HEADERS[kind])
    assert_refused("huge", "over the limit")


@pytest.mark.parametrize(
    "start, gibibytes, message",
    [(b"\x89PNG", 2, "over the limit of 1 GiB"), (b"", 50, "not a picture")],
)
def test_a_huge_file_is_refused_before_it_is_read(start, gibibytes, message):
    save("huge", start)
    os.truncate("huge", gibibytes << 30)
    try:
        assert_refused("huge", message)
    finally:
        # It is sparse, but a tool that copies the build folder might fill it in.
        os.remove("huge")


def test_a_media_file_leads_to_no_other():
    succeed("rasterfx scroll in.png -s 16x16 -o real.mp4")
    succeed("ff -i real.mp4 -c copy real.ts")
    save("concat.mp4", "ffconcat version 1.0\nfile real.mp4\n")
    assert_refused("concat.mp4", "not a picture")
    segment = os.path.abspath("real.ts")
    save("list.mp4", f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{segment}\n#EXT-X-ENDLIST\n")
    assert_refused("list.mp4", "not a picture")

    assert_refused("file:real.mp4", "No such file")
    shutil.copy("real.mp4", "concat:x.mp4")
    succeed("rasterfx scroll concat:x.mp4 -o a.mp4")


@pytest.mark.parametrize("kind", KINDS)
def test_a_full_disk_leaves_the_earlier_file(kind):
    save_picture("in.png", noise(128, 128))
    refuse("File too large", f"prlimit --fsize=4096 rasterfx xexex in.png -q -n 20 -o out.{kind}")
    refuse("No space left", f"rasterfx xexex in.png -q -n 2 --format {kind} -o /dev/full")
    assert_survived()


@pytest.mark.parametrize("kind", KINDS)
def test_a_device_gets_the_bytes_that_a_file_does(kind):
    succeed(f"rasterfx xexex in.png -n 3 -o a.{kind}")
    piped = expect(0, f"rasterfx xexex in.png -n 3 --format {kind} -o /dev/stdout").data
    assert piped == Path(f"a.{kind}").read_bytes()


@pytest.mark.skipif(SANITIZED, reason="the sanitizer reserves terabytes of addresses")
def test_too_little_memory_is_an_error():
    succeed("rasterfx scroll in.png -s 1280x720 -n 4 -o in.mp4")
    commands = [f"prlimit --as={megabytes * 1024000} rasterfx" for megabytes in range(260, 700, 70)]
    # Under the lowest limits, the system may not be able to load the libraries at all.
    commands = [command for command in commands if run(f"{command} --version").status == 0]
    refusals = 0
    for kind in KINDS:
        for command in commands:
            job = f"{command} scroll in.mp4 -q -j 2 -n 2 -s 3840x2160 -o out.{kind}"
            result = run(job)
            if result.status == 0:
                save(f"out.{kind}", EARLIER)
                continue
            assert result.status == 2, f"`{job}` exited {result.status}:\n{result.err}"
            assert "rasterfx: " in result.err and "damaged" not in result.err, job
            assert_survived()
            refusals += 1
    assert refusals > 5


def signalled_while_waiting(signal, options):
    """A script that signals a render which has read all that its pipe holds so far."""
    succeed("rasterfx scroll in.png -s 256x256 -o a.y4m")
    os.mkfifo("pipe")
    # Without job control, the shell would make the render ignore SIGINT. Once cat gets through,
    # the render has taken all but a pipe's worth.
    return f"""
        set -m
        rasterfx scroll pipe -q {options} -o out.mp4 &
        set +m
        exec 3> pipe
        cat a.y4m >&3
        kill -{signal} $!
        wait $!
        """


@pytest.mark.parametrize("options", ["", "-d 9"])
def test_a_signal_ends_even_a_wait_for_a_pipe(options):
    refuse("interrupted", signalled_while_waiting("INT", options))
    assert_survived()


def test_a_kill_leaves_the_earlier_file():
    expect(137, signalled_while_waiting("KILL", "-d 9"))
    assert Path("out.mp4").read_bytes() == EARLIER
