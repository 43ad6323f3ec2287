#!/usr/bin/python3
"""Times --preview from a save to the changed pixels on the screen, under Xvfb, and prints the table
of docs/performance.md."""
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests/cli"))
from desktop import Window, open_screen  # noqa: E402
from harness import wait_until  # noqa: E402

SAVES = 12

PARALLAX = """\
size: 1920x1080
audio: {input: song.mp3}
shots:
  - duration: 180
    layers:
      - {input: sky.png}
      - {input: hills.png, effect: scroll, speed: 60px/s}
      - {input: trees.png, effect: scroll, speed: 120px/s}
      - {text: STAR RUNNER, style: {size: 16%, outline: 6}}
"""

CASES = [
    ("A 1080p film with a 3-minute song", "render", "film.yaml"),
    ("The trailer", "render", "trailer.yaml"),
    ("The torii", "mirage", "torii.yaml"),
    ("The forest", "mirage", "forest.yaml"),
]


def recolor(text: str, command: str, number: int) -> str:
    """Turns the picture red or blue, a little differently each time so that no frame is cached."""
    strong = 255 - number
    color = f"'#{strong:02x}0000'" if number % 2 else f"'#0000{strong:02x}'"
    if command == "render":
        return f"{text}effect: {{effect: grade, saturation: 0, tint: {color}}}\n"
    return re.sub(r"(?m)^(sky-\w+|\w+-color|ambient|bounce): '.*", rf"\1: {color}", text)


def is_red(window: Window) -> bool:
    sample = window.pixels[: window.height * 3 // 4 : 40, ::40].astype(np.int16)
    return bool((sample[..., 0] - sample[..., 2]).sum() > 0)


def time_saves(window: Window, command: str, path: Path, first: int) -> str:
    original = Path(f"{path}.original").read_text()
    times = []
    for number in range(first, first + SAVES):
        time.sleep(0.7)
        Path("new").write_text(recolor(original, command, number))
        started = time.perf_counter()
        os.replace("new", path)
        wait_until(lambda: is_red(window) == bool(number % 2), 0.001)
        times.append(1000 * (time.perf_counter() - started))
    return f"{statistics.median(times):.0f}, {max(times):.0f}"


def main() -> None:
    program = Path(os.environ.get("RASTERFX", ROOT / "build-test/rasterfx")).resolve()
    os.environ["PATH"] = f"{program.parent}:{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as folder, open_screen(2000, 1300) as screen:
        shutil.copytree(ROOT / "samples", folder, dirs_exist_ok=True)
        os.chdir(folder)
        Path("film.yaml").write_text(PARALLAX)
        song = "ffmpeg -v error -nostdin -stream_loop -1 -i theme.wav -t 180 song.mp3"
        subprocess.run(song.split(), check=True)

        print("### From a save to the screen, in milliseconds: the median and the worst\n")
        print("| Job | Playing | Paused |\n|---|---|---|")
        for title, command, name in CASES:
            path = Path(name)
            shutil.copy(path, f"{path}.original")
            path.write_text(recolor(path.read_text(), command, 0))
            with Window(screen, f"{command} {name}") as window:
                time.sleep(1)
                playing = time_saves(window, command, path, 1)
                window.press("space")
                print(f"| {title} | {playing} | {time_saves(window, command, path, 1 + SAVES)} |")


if __name__ == "__main__":
    main()
