"""Files are whole or absent, keep to their names, and do not depend on how they were made."""
import os
import stat
from pathlib import Path

import pytest
from features import SIMD_LEVELS
from harness import (
    CLEAR,
    expect,
    files_in,
    largest_difference,
    load_picture,
    noise,
    refuse,
    run,
    save,
    save_picture,
    solid,
    succeed,
)

EVERY_FORMAT = ["a.mp4", "a.gif", "a.y4m", "a.rgba", "seq/"]

# Far more work than any test waits for.
ENDLESS = "rasterfx xexex in.png -q -s 640x360 --speed 0.0001 -d 200"


def render_into(folder, arguments, names):
    os.makedirs(folder, exist_ok=True)
    succeed(f"rasterfx {arguments} " + " ".join(f"-o {folder}/{name}" for name in names))


@pytest.mark.parametrize(
    "job",
    [
        "xexex $SOURCE/samples/bg.png -s 160x90 -d 4.3 -r 25",
        "scroll art.png -s 600x400 --direction up --speed 6 -n 12",
        "darius photo.png -s 200x40 --crf 25 --preset fast -n 70",
        "darius art.png -s 320x240 --codec-option b=200k -n 40",
    ],
)
def test_bytes_do_not_depend_on_threads_or_cpu(job):
    """The large frames are for the video encoder, and have few colours so that a GIF is quick."""
    save_picture("photo.png", noise(50, 40))
    save_picture("art.png", noise(50, 40, colors=200))
    render_into("first", f"{job} -j 1", EVERY_FORMAT)
    for machine in ["-j 2", "-j 7", "-j 16 --cpu c"]:
        render_into("other", f"{job} {machine}", EVERY_FORMAT)
        succeed("diff -r first other")
        succeed("rm -r other")
    succeed("rm -r first")


@pytest.mark.parametrize("level", SIMD_LEVELS)
def test_each_cpu_level_gives_the_same_yuv(level):
    job = "rasterfx xexex $SOURCE/samples/bg.png -s 67x41 -n 3 --filter linear --format y4m -o -"
    assert expect(0, f"{job} --cpu {level}").data == expect(0, f"{job} --cpu c").data


def test_each_output_gets_the_bytes_it_would_alone():
    save_picture("in.png", noise(32, 32, 9))
    names = [*EVERY_FORMAT, "a.png"]
    render_into("together", "xexex in.png", names)
    for name in names:
        render_into("alone", "xexex in.png", [name])
    succeed("diff -r together alone")


@pytest.mark.parametrize("name", ["100%/a%d.png", "sc:1.png", "背景 1.PNG", "-x.png"])
def test_names_are_literal(name):
    picture = noise(6, 6)
    os.mkdir("100%")
    save_picture("100%/a1.png", solid(6, 6, CLEAR))
    save_picture(name, picture)
    succeed(f"rasterfx scroll -n 1 -o '50%/f%03d.png' -- '{name}'")
    assert largest_difference(load_picture("50%/f000.png"), picture) == 0


def test_output_names_are_literal():
    save_picture("sc:1.png", noise(6, 6))
    succeed("rasterfx scroll sc:1.png -n 1 -o 'x:%d.MP4' -o '100%.png' -o 'a%d/f%d.png'")
    for name in ["x:%d.MP4", "100%.png", "a%d/f0.png"]:
        assert os.path.getsize(name) > 0


def test_standard_input_is_read_only_when_named():
    save_picture("in.png", noise(6, 6))
    succeed(
        """
        printf '%s\\n' a b c | while read -r name; do
            rasterfx scroll in.png -o $name.mp4
        done
        """
    )
    assert sorted(os.listdir()) == ["a.mp4", "b.mp4", "c.mp4", "in.png"]
    succeed("cat in.png | rasterfx scroll - -o d.mp4")
    succeed("cmp a.mp4 d.mp4")


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("f2.png -o ./f2.png", "overwrite the input"),
        ("f2.png -o link.png", "overwrite the input"),
        ("f2.png -o hard.png", "overwrite the input"),
        ("link.png -o f%d.png", "overwrite the input"),
        ("f2.png -n 1 --replace -o f%d.png", "overwrite the input"),
        ("f2.png -o new/../f%d.png", "new/ does not exist"),
        ("f2.png -o a.mp4 -o ./a.mp4", "two outputs"),
        ("f2.png -o g%d.png -o g3.png", "two outputs"),
        ("f2.png -o - -o -", "two outputs"),
        ("f2.png -n 11 -o m/f%d.png -o ./m//f%02d.png", "two outputs"),
        ("- -o f2.png < f2.png", "overwrite the input"),
    ],
)
def test_an_output_is_never_an_input_or_another_output(arguments, message):
    save_picture("f2.png", noise(6, 6))
    os.symlink("f2.png", "link.png")
    os.link("f2.png", "hard.png")
    before = files_in()
    refuse(message, f"rasterfx scroll -q {arguments}")
    assert files_in() == before


@pytest.mark.parametrize(
    "output, signal",
    [("a.mp4", "INT"), ("a.gif", "TERM"), ("old/ --replace", "HUP"), ("new/deep/", "INT")],
)
def test_an_interrupt_leaves_earlier_files_and_no_partial_ones(output, signal):
    save_picture("in.png", noise(64, 64, 16))
    succeed("rasterfx scroll in.png -n 3 -o a.mp4 -o a.gif -o old/")
    before = files_in()
    refuse(
        "interrupted",
        f"""
        {ENDLESS} -o {output} &
        until [ -n "$(find . -type f -size +0 -path '*.rasterfx-*')" ]; do
            kill -0 $!
            sleep 0.02
        done
        kill -{signal} $!
        wait $!
        """,
    )
    assert files_in() == before


def test_ctrl_c_ends_a_shell_loop():
    save_picture("in.png", noise(8, 8))
    save(
        "loop",
        """
        for n in 1 2; do
            rasterfx xexex in.png -n 9999999 --speed 1e-6 -q -o $n.gif
            echo went on
            exit
        done
        """,
    )
    screen = run(
        """
        press_ctrl_c() {
            until [[ $(ls -A) == *part* ]] || ((SECONDS > 60)); do
                sleep 0.02
            done
            printf '\\3'
        }
        # A test run that was started in the background inherits an ignored SIGINT.
        press_ctrl_c | env --default-signal=INT script -qec 'bash loop' /dev/null
        """
    ).out
    assert "interrupted" in screen and "went on" not in screen
    assert sorted(os.listdir()) == ["in.png", "loop"]


def test_an_interrupt_stops_a_stalled_write():
    save_picture("in.png", noise(8, 8))
    os.mkfifo("pipe.y4m")
    refuse(
        "interrupted",
        f"""
        {ENDLESS} -o pipe.y4m &
        exec 3< pipe.y4m
        head -c 1 <&3
        sleep 0.2
        kill -INT $!
        wait $!
        """,
    )


def test_a_closed_pipe_stops_every_output():
    save_picture("in.png", noise(8, 8))
    refuse("closed the pipe", f"{ENDLESS} -o - -o a.gif | head -c 100")
    refuse("closed the pipe", f"{ENDLESS} -o - --format gif | head -c 100")
    refuse("standard output", "rasterfx scroll in.png -q -o - >&-")
    assert os.listdir() == ["in.png"]


@pytest.mark.parametrize("output", ["a.mp4", "a.gif", "a.png", "a.y4m", "s/"])
def test_a_failed_write_keeps_the_earlier_file(output):
    save_picture("in.png", noise(200, 200))
    for name in ["a.mp4", "a.gif", "a.png", "a.y4m"]:
        save(name, "earlier")
    before = files_in()
    refuse("File too large", f"prlimit --fsize=20480 rasterfx darius in.png -o {output}")
    assert files_in() == before


@pytest.mark.parametrize(
    "output, message",
    [
        ("/dev/full --format gif", "No space left"),
        ("missing/a.mp4", "the folder missing/ does not exist"),
        ("in.png/f%d.png", "Not a directory"),
        (".", "add a slash"),
    ],
)
def test_an_output_that_cannot_be_written_says_why(output, message):
    save_picture("in.png", noise(200, 200))
    refuse(message, f"rasterfx darius in.png -o {output}")


def test_links_pipes_and_permissions_survive():
    save_picture("in.png", noise(8, 8, 4))
    succeed("rasterfx darius in.png -o a.gif")

    os.mkdir("d")
    os.symlink("real.gif", "d/link.gif")
    succeed("rasterfx darius in.png -o d/link.gif")
    assert Path("d/link.gif").is_symlink()
    succeed("cmp a.gif d/real.gif")

    os.mkfifo("fifo.gif")
    succeed(
        """
        rasterfx darius in.png -o fifo.gif &
        cmp a.gif fifo.gif
        wait $!
        """
    )
    assert Path("fifo.gif").is_fifo()
    succeed("rasterfx darius in.png -o /dev/stdout --format gif | cmp - a.gif")

    os.chmod("a.gif", 0o640)
    succeed(
        """
        umask 022
        rasterfx scroll in.png -o a.gif -o b.gif
        """
    )
    assert stat.S_IMODE(os.stat("a.gif").st_mode) == 0o640
    assert stat.S_IMODE(os.stat("b.gif").st_mode) == 0o644
