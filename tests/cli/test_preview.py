"""The real window, under Xvfb. What it shows is compared with what a render writes."""
import os
import shutil
import time
from pathlib import Path

import numpy as np
import pytest
from desktop import Window, open_screen
from harness import (
    BUILD,
    SAMPLE_RATE,
    draw,
    largest_difference,
    listen,
    load_picture,
    noise,
    refuse,
    save,
    save_picture,
    succeed,
    wait_until,
)

# On this screen, the window enlarges 320x180 twice.
SCREEN, ZOOM = (800, 600), 2
TIMELINE_Y, CONTROLS_Y, MARGIN = 180 * ZOOM + 25, 180 * ZOOM + 88, 8
BACKDROP = (16, 16, 22)

FILM = """\
size: 320x180
fps: 10
variants: {tint: {red: {ink: '#f008'}, blue: {ink: '#00f8'}}}
shots:
  - {name: one, duration: 1s, layers: [{input: art/a.png, effect: scroll, speed: 0.3}]}
  - duration: 1s
    layers:
      - {input: art/a.png, effect: darius, depth: 0.1}
      - {fill: "${ink}", size: [40, 40]}
"""


@pytest.fixture(scope="module")
def screen():
    with open_screen(*SCREEN) as opened:
        yield opened


@pytest.fixture(autouse=True)
def art(scratch_folder):
    os.mkdir("art")
    save_picture("art/a.png", noise(320, 180, colors=16))
    save("film.yaml", FILM)


def replace(name, text):
    """Saves as many editors do, by renaming another file."""
    save(name + ".new", text)
    os.replace(name + ".new", name)


def pause_at_start(window):
    window.press("End Right")


def is_error_shown(window):
    red, green, blue = window.pixels[1:5].reshape(-1, 3).T
    return ((red > 80) & (green < 40) & (blue < 50)).all()


def test_keys_and_the_timeline_reach_the_frames_of_a_render(screen):
    frames = draw("render film.yaml")
    with Window(screen, "render film.yaml") as window:
        wait_until(lambda: any(window.shows(frame, ZOOM) for frame in frames[1:]))
        for keys, frame in [
            ("End", 19),
            ("Right Right", 1),
            ("shift+Right", 10),
            ("Left", 9),
            ("shift+Left", 0),
            ("shift+Left l Left", 19),
            ("Right", 10),
            ("l Home", 0),
        ]:
            window.press(keys)
            window.await_frame(frames[frame], ZOOM)

        span = (window.width - 2 * MARGIN) / len(frames)
        window.move_mouse(MARGIN + int(4.5 * span), TIMELINE_Y, "mousedown 1")
        window.await_frame(frames[4], ZOOM)
        window.move_mouse(MARGIN + int(13.5 * span), 100, "mouseup 1")
        window.await_frame(frames[13], ZOOM)

        window.press("question")
        wait_until(lambda: not window.shows(frames[13], ZOOM))
        # A key that is held acts once, or this would leave.
        window.xdotool("keydown Escape sleep 0.8 keyup Escape key v")
        window.await_frame(draw("render film.yaml --set tint=blue")[13], ZOOM)
        assert window.leave() == "rasterfx render film.yaml --set tint=blue -o out.mp4\n"
        assert window.errors() == ""


def test_a_save_shows_at_the_same_time_and_an_error_waits_to_be_mended(screen):
    def await_frame_12():
        window.await_frame(draw("render film.yaml")[12], ZOOM)

    with Window(screen, "render film.yaml") as window:
        window.press("End shift+Left Right Right")
        await_frame_12()
        replace("film.yaml", FILM.replace("depth: 0.1", "depth: 0.2"))
        await_frame_12()

        last_good = window.pixels[200:360].copy()
        save("film.yaml", FILM.replace("depth", "dept"))
        wait_until(lambda: is_error_shown(window))
        assert np.array_equal(window.pixels[200:360], last_good)
        assert window.errors().startswith("rasterfx: film.yaml:8:44: a layer has no key 'dept'")
        save("film.yaml", FILM)
        await_frame_12()

        save_picture("art/a.png", noise(320, 180, colors=16, seed=2))
        await_frame_12()

        # A file that is not there yet, in a folder that is not, and then behind a link.
        save("film.yaml", FILM.replace("art/a.png", "new/deep/b.png"))
        wait_until(lambda: "new/deep/b.png" in window.errors())
        os.makedirs("new/deep")
        os.makedirs("far/away")
        save_picture("far/away/c.png", noise(320, 180, colors=16, seed=3))
        os.symlink("../../far/away/c.png", "new/deep/b.png")
        await_frame_12()
        save_picture("far/away/c.png", noise(320, 180, colors=16, seed=4))
        await_frame_12()

        # A build may delete the folder that a link leads into, and make it again.
        shutil.rmtree("far/away")
        wait_until(lambda: is_error_shown(window))
        os.mkdir("far/away")
        save_picture("far/away/c.png", noise(320, 180, colors=16, seed=5))
        await_frame_12()
        window.leave()


def test_the_looping_shot_is_followed_by_its_name(screen):
    with Window(screen, "render film.yaml") as window:
        window.press("End Right l")
        window.await_frame(draw("render film.yaml")[0], ZOOM)
        replace("film.yaml", FILM.replace("shots:", "shots:\n  - {duration: 0.5s}"))
        window.await_frame(draw("render film.yaml")[5], ZOOM)
        window.leave()


def test_a_scene_that_starts_broken_is_followed_and_its_model_is_read_once(screen):
    def show_with(keys):
        save(
            "scene.yaml",
            f"{{eye: [0, 0, 5], target: [0, 0, 0], objects: [{{model: a.obj, {keys}}}]}}",
        )

    def await_render():
        frame = draw(f"{command} -n 1")[0]
        wait_until(lambda: window.measure() or window.shows(frame))

    command = "still scene.yaml -s 640x360"
    save("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    show_with("trn: 1")
    with Window(screen, command) as window:
        wait_until(lambda: is_error_shown(window))
        show_with("turn: 10")
        await_render()
        # A model is read by a child process, whose page faults are added to its parent's.
        stat = Path(f"/proc/{window.process.pid}/stat")
        faults = stat.read_text().split()[10]
        show_with("turn: 50")
        await_render()
        assert stat.read_text().split()[10] == faults
        save("a.obj", "v 0 0 0\nv 2 0 0\nv 0 1 0\nf 1 2 3\n")
        await_render()
        assert stat.read_text().split()[10] != faults
        window.leave()


def test_numbers_change_live_and_the_printed_command_renders_them(screen):
    shutil.copy("art/a.png", "it's $a.png")
    command = (
        r"""darius it\'s\ \$a.png --speed 1/2 -r 10 --text $'a\\ \'b\nc' --each edge=wrap,mirror"""
    )
    with Window(screen, command) as window:
        window.press("End Right Right Up BackSpace Tab Up Up shift+Down")
        window.await_frame(draw(command[:-23] + "--edge wrap --depth 0.119")[1], ZOOM)
        window.move_mouse(160, CONTROLS_Y, "mousedown 1")
        window.move_mouse(160 + 3 * 8, CONTROLS_Y, "mouseup 1")
        window.press("v")
        expected = draw(command[:-23] + "--edge mirror --depth 0.149")
        window.await_frame(expected[1], ZOOM)
        printed = window.leave()
    assert printed.count("\n") == 1 and printed.endswith(" --depth 0.149 -o out.mp4\n")
    succeed(printed.replace("out.mp4", "f%d.png"))
    assert largest_difference(load_picture("f1.png"), expected[1]) == 0


def test_pixel_art_keeps_a_whole_factor_and_a_pause_uses_no_cpu(screen):
    succeed("ff -f lavfi -i sine=d=2 a.wav")
    command = "scroll art/a.png --audio a.wav"
    with Window(screen, command) as window:
        pause_at_start(window)
        window.xdotool(
            f"windowmove {window.id} 0 0 windowsize --sync {window.id} 790 {window.height + 60}"
        )
        window.measure()
        window.await_frame(draw(f"{command} -n 1")[0], ZOOM, top=30)

        def sleeps():
            before = window.count_wakeups()
            time.sleep(0.2)
            return window.count_wakeups() == before

        # ThreadSanitizer has a timer of its own.
        wait_until(lambda: os.environ.get("RFX_SANITIZE") == "thread" or sleeps())
        window.leave()


def test_a_window_may_be_narrower_than_its_margins(screen):
    with Window(screen, "render film.yaml") as window:
        window.press("End")
        window.await_frame(draw("render film.yaml")[19], ZOOM)
        window.xdotool(f"windowsize --sync {window.id} 9 300")
        wait_until(lambda: (window.pixels[1, :9] == BACKDROP).all())
        window.leave()


def start_recording(screen, arguments, milliseconds):
    """SDL writes the sound to a file, and waits that long after each 1024 samples."""
    return Window(
        screen,
        arguments,
        SDL_AUDIODRIVER="disk",
        SDL_DISKAUDIOFILE="heard.raw",
        SDL_DISKAUDIODELAY=str(milliseconds),
        SDL_AUDIO_DISK_TIMESCALE=str(milliseconds / 1000 * SAMPLE_RATE / 1024),  # for SDL 3
    )


def read_recording():
    data = Path("heard.raw").read_bytes() if os.path.exists("heard.raw") else b""
    return np.frombuffer(data[: len(data) // 8 * 8], np.float32).reshape(-1, 2)


def has_heard(lap):
    """Whether the recording holds two laps, end to end."""
    heard = read_recording()[-3 * len(lap) :]
    starts = np.flatnonzero(np.abs(heard[: len(lap), 0] - lap[0, 0]) < 1e-4)
    twice = np.tile(lap, (2, 1))
    return len(heard) == 3 * len(lap) and any(
        largest_difference(heard[start : start + len(twice)], twice) < 1e-4 for start in starts
    )


def test_the_sound_is_the_renders_and_follows_a_save(screen):
    succeed("ff -f lavfi -i anoisesrc=d=1:r=44100:a=0.3:seed=1 a.wav")
    film = "{size: 320x180, audio: {input: a.wav, gain: %s}, shots: [{duration: 0.5}]}"
    save("film.yaml", film % 1)
    with start_recording(screen, "render film.yaml", 2) as window:
        for gain in [1, 0.5]:
            replace("film.yaml", film % gain)
            succeed("rasterfx render film.yaml -o a.mkv")
            lap = listen("a.mkv")
            assert len(lap) == SAMPLE_RATE // 2
            wait_until(lambda: has_heard(lap), 0.05)
        window.leave()


def test_the_picture_follows_a_sound_that_runs_fast(screen):
    succeed("ff -f lavfi -i sine=d=1 a.wav")
    shots = "[{duration: 70, background: red}, {duration: 1000, background: blue}]"
    save(
        "film.yaml",
        f"{{size: 320x180, fps: 1, audio: {{input: a.wav, loop: true}}, shots: {shots}}}",
    )
    with start_recording(screen, "render film.yaml", 0) as window:
        # By the system's clock, this would take longer than the test waits.
        wait_until(lambda: (window.pixels[10, 10] == (0, 0, 255)).all())
        window.leave()


def test_what_is_too_slow_says_so_and_a_paused_frame_is_whole(screen):
    command = "mirage $SOURCE/samples/walker.glb -s 640x360 -d 1000 -j 1 --cpu c --antialias 3"
    with Window(screen, command) as window:

        def says_so():
            status = window.pixels[TIMELINE_Y + 20 : TIMELINE_Y + 46, window.width // 2 :]
            return (status == (255, 196, 72)).all(axis=-1).any()

        wait_until(says_so)
        pause_at_start(window)
        window.await_frame(draw(command.replace("-d 1000", "-n 1"))[0])
        wait_until(lambda: not says_so())
        window.leave()


def test_with_no_window_to_be_had_the_error_names_the_sheet():
    line = "xexex art/a.png --preview"
    assert "--sheet" in refuse("needs a display", f"env -i PATH=$PATH rasterfx {line}")
    shutil.copy(BUILD / "rasterfx", "alone")
    assert "--sheet" in refuse("install the package rasterfx-preview", f"./alone {line}")
    assert "SDL" not in succeed("readelf -d alone")


def test_a_fault_in_the_command_ends_it(screen, monkeypatch):
    monkeypatch.setenv("DISPLAY", screen[0])
    monkeypatch.setenv("SDL_VIDEODRIVER", "x11")
    for message, line in [
        ("missing.png", "xexex missing.png"),
        ("takes no pipe", "xexex - < art/a.png"),
        ("--xo", "xexex art/a.png --xo far"),
        ("--check cannot go with --preview", "xexex art/a.png --check a.mkv"),
        ("not `batch`", "batch film.yaml"),
    ]:
        refuse(message, f"rasterfx {line} --preview")
