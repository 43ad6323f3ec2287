"""The command line: options, errors, help, progress and JSON."""
import json
import os
import re
import shutil
from pathlib import Path

import pytest
from features import ABSENT_SIMD_LEVELS, LISTING
from harness import SOURCE, expect, noise, notes, refuse, save_picture, succeed


@pytest.fixture(autouse=True)
def picture(scratch_folder):
    save_picture("in.png", noise(8, 6, colors=4))


def test_options_stand_anywhere():
    succeed("rasterfx darius in.png --depth -0.2 --fps 10 --output a.gif")
    succeed("POSIXLY_CORRECT=1 rasterfx -qob.gif --depth=-1/5 darius -r10 -- in.png")
    succeed("cmp a.gif b.gif")


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("xexx in.png -o a.gif", "did you mean 'xexex'?"),
        ("xexex in.png --sped 1", "--sped is not an option; did you mean --speed?"),
        ("xexex in.png --dur=1", "--dur is not an option; did you mean --duration?"),
        ("xexex in.png -speed 1", "did you mean --speed?"),
        ("xexex in.png -x", "-x is not an option"),
        ("xexex in.png -o a.gif --depth 1", "xexex has no option --depth; darius has"),
        ("xexex in.png -o", "--output needs a value"),
        ("xexex in.png --diverge=yes", "--diverge takes no value"),
        ("xexex in.png -o a.gif --speed 0,5", "decimal point, not a comma"),
        ("xexex in.png -o a.gif --speed nan", "'nan' is not a number"),
        ("xexex in.png -o a.gif --speed 1/0", "'1/0' is not a number"),
        ("xexex in.png -o a.gif --speed 1e999", "use -1000 to 1000"),
        ("xexex in.png -o a.gif -d 1:75", "is not a time"),
        ("xexex in.png -o a.gif -d 0", "out of range"),
        ("xexex in.png -o a.gif -n 1.5", "not a whole number"),
        ("xexex in.png -o a.gif -s 1920", "such as 1920x1080"),
        ("xexex in.png -o a.gif -s 0x10", "use 1 to 16384"),
        ("xexex in.png -o a.gif --edge wrap,miror", "did you mean 'mirror'?"),
        ("xexex in.png -o a.gif --fit zzz", "cover, contain, stretch, none"),
        ("xexex in.png -o a.gif --background purpel", "did you mean 'purple'?"),
        ("xexex in.png -o a.gif --background '#12345'", "is not a colour"),
        ("xexex in.png -o a.avi", ".mp4, .gif, .png"),
        ("xexex in.png -o a.mp4 --format null", "applies to no output"),
        ("xexex in.png -o ''", "empty"),
        ("xexex in.png a.gif", "goes after -o"),
        ("xexex in.png", "no output"),
        ("xexex in.png -o - --json", "cannot share standard output"),
        ("xexex", "needs a picture"),
        ("xexex in.png -o a.gif --fov 30", "--fov is for a 3D model or the mirage"),
        ("mirage in.png -o a.gif --eye 1,2", "is not a point"),
        ("mirage in.png -o a.gif --camera orbt", "did you mean 'orbit'?"),
        ("mirage in.png -o a.gif --loops 2", "does not loop"),
        ("mirage in.png -o a.gif --eye 0,0,0", "looks nowhere"),
        ("list --speed 1", "only --json"),
        ("", "--help"),
    ],
)
def test_mistakes_are_named_with_a_way_out(arguments, message):
    refuse(message, f"rasterfx {arguments}")
    assert os.listdir() == ["in.png"]


@pytest.mark.parametrize("level", ABSENT_SIMD_LEVELS)
def test_a_cpu_level_that_the_machine_lacks_is_refused(level):
    refuse(f"this machine has no {level}", f"rasterfx scroll in.png --format null --cpu {level}")


def option_names(owner):
    return [option["name"] for option in owner["options"]]


def read_help(command):
    """Gives the text, having checked that it fits a terminal."""
    text = succeed(f"rasterfx {command} -h")
    assert max(map(len, text.splitlines())) <= 80
    return text


def assert_lists_options(text, owner):
    assert set(option_names(owner)) <= set(re.findall(r"--([\w-]+)", text))


def test_the_first_help_fits_a_screen_and_names_real_options():
    text = read_help("")
    assert len(text.splitlines()) < 24
    assert succeed("rasterfx help") == text
    for usage in re.findall(r"(?m)^ +((?:-\w, )?--[\w-]+(?: \w+)?)  ", text):
        assert f" {usage} " in succeed(f"rasterfx help {re.search('--[a-z-]+', usage)[0]}")


def test_the_topics_cover_every_option_and_their_examples_run():
    shutil.copytree(SOURCE / "samples", ".", dirs_exist_ok=True)
    topics = re.search(r"(?s)Topics:(.*?)\n\n", read_help(""))[1].split()
    text = "".join(map(read_help, topics))
    for group in LISTING["groups"]:
        assert_lists_options(text, group)
        assert f"\n{group['title']}:\n" in text
    everything = read_help("all")
    assert all(line in everything for line in text.splitlines() if re.match(r" +-", line))
    for example in re.findall(r"(?m)^  (rasterfx .*)", text):
        succeed(f"{example} --dry-run")


def test_help_explains_one_option_wherever_it_is():
    assert succeed("rasterfx help --crf") == succeed("rasterfx help crf")
    assert re.findall(r"(?m)^(\w+):", succeed("rasterfx help zenith")) == ["mode7", "road"]
    refuse("did you mean 'layers'?", "rasterfx help layer")


@pytest.mark.parametrize("effect", LISTING["effects"], ids=lambda effect: effect["name"])
def test_help_covers_each_effect(effect):
    assert effect["name"] in succeed("rasterfx list")
    assert_lists_options(read_help(effect["name"]), effect)


@pytest.mark.parametrize("command", ["", "render", "batch", "join", "diff", "info", "list"])
def test_each_command_has_help(command):
    assert f"rasterfx {command}" in read_help(command)


def test_help_describes_the_effect():
    assert "star field" in succeed("rasterfx gradius --help")


def test_the_version_is_the_projects():
    version = re.search(r"rasterfx VERSION (\S+)", (SOURCE / "CMakeLists.txt").read_text())[1]
    assert succeed("rasterfx --version") == f"rasterfx {version}\n"


@pytest.mark.parametrize("effect", LISTING["effects"], ids=lambda effect: effect["name"])
def test_names_are_unique_within_a_command(effect):
    """A scene's option gives way to the effect's, if it can also be had as --scene-NAME."""
    shared = [name for group in LISTING["groups"] for name in option_names(group)]
    names = shared + [name for name in option_names(effect) if f"scene-{name}" not in shared]
    assert sorted(names) == sorted(set(names))


def test_a_name_is_a_flag_in_every_effect_or_in_none():
    """One getopt table serves all effects."""
    options = [option for effect in LISTING["effects"] for option in effect["options"]]
    flags = {option["name"] for option in options if option["type"] == "flag"}
    others = {option["name"] for option in options if option["type"] != "flag"}
    assert flags and flags.isdisjoint(others)


def test_json_reports_what_was_written():
    outputs = json.loads(succeed("rasterfx xexex in.png -o a.mp4 -o a.png --json"))["outputs"]
    keys = ["path", "format", "width", "height", "frames", "bytes"]
    assert [[output[key] for key in keys] for output in outputs] == [
        ["a.mp4", "mp4", 8, 6, 120, Path("a.mp4").stat().st_size],
        ["a.png", "png", 8, 6, 1, Path("a.png").stat().st_size],
    ]


def test_odd_names_stay_text():
    result = expect(0, r"""rasterfx darius in.png -o $'"\\\e[2J\n\xff\xc2\x9b背.gif' --json""")
    assert json.loads(result.data)["outputs"][0]["path"] == '"\\\x1b[2J\n\ufffd\x9b背.gif'
    assert r'"\\x1b[2J\x0a\xff\xc2\x9b背.gif: 8x6' in result.err
    refuse(r"\x1b]0;x\x07: cannot open", r"rasterfx darius $'\e]0;x\a' -o a.gif")


def test_a_log_gets_one_closing_line():
    assert re.fullmatch(
        r"a\.mp4: 8x6, 120 frames \(2 s at 60 frames/s\), [0-9.]+ kB, in [0-9.]+ s\n",
        succeed("rasterfx darius in.png -o a.mp4 2>&1"),
    )


def test_quiet_says_nothing():
    assert succeed("rasterfx gradius in.png -q -o a.mp4 2>&1") == ""


# The reader dawdles once the render has begun, so that it lasts long enough on any machine.
SLOW_RENDER = "rasterfx darius in.png -s 512x512 -o - | { head -c 1; sleep 0.5; cat; } > /dev/null"


def test_a_terminal_gets_a_progress_bar():
    screen = succeed(f"TERM=xterm script -qec '{SLOW_RENDER}' /dev/null")
    for part in ["\r[", "/120  ", " frames/s  ", " left", "\r\x1b[Kstandard output: 512x512"]:
        assert part in screen


def test_a_log_gets_no_progress_bar():
    assert "\r" not in notes(SLOW_RENDER)


def test_a_terminal_gets_no_frames():
    assert "is a terminal" in expect(2, "script -qec 'rasterfx darius in.png -o -' /dev/null").out
