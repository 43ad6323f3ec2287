"""A screen under Xvfb, and a preview's window on it. The benchmark uses these too."""
import mmap
import os
import re
import struct
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from harness import PATIENCE, wait_until


@contextmanager
def open_screen(width, height):
    """Gives the display's name, and its live pixels as RGB [y, x, channel]."""
    with tempfile.TemporaryDirectory() as folder:
        command = (
            f"Xvfb -displayfd 1 -noreset -nocursor -nolisten tcp -screen 0 {width}x{height}x24"
        )
        with subprocess.Popen(
            [*command.split(), "-fbdir", folder], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as server:
            try:
                display = f":{int(server.stdout.readline())}"
                with open(f"{folder}/Xvfb_screen0", "rb") as file:
                    dump = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
                # An XWD file has a header, and then 12 bytes for each colour of its palette.
                fields = struct.unpack_from(">20I", dump)
                pixels = np.frombuffer(
                    dump, np.uint8, width * height * 4, fields[0] + 12 * fields[19]
                )
                yield display, pixels.reshape(height, width, 4)[..., 2::-1]
            finally:
                server.terminate()


class Window:
    """Runs `rasterfx ARGUMENTS --preview`, with the mouse over it so that it gets the keys."""

    def __init__(self, screen, arguments, **variables):
        display, self.screen = screen
        self.environment = {
            **os.environ,
            "DISPLAY": display,
            "SDL_VIDEODRIVER": "x11",
            "SDL_AUDIODRIVER": "dummy",
            # OpenGL would be emulated, and slow to start.
            "SDL_RENDER_DRIVER": "software",
            "SDL_FRAMEBUFFER_ACCELERATION": "0",
            **variables,
        }
        with open("preview.err", "w") as errors:
            self.process = subprocess.Popen(
                ["bash", "-c", f"exec rasterfx {arguments} --preview"],
                env=self.environment,
                stdout=subprocess.PIPE,
                stderr=errors,
            )

    def __enter__(self):
        try:
            self.id = wait_until(self.find, 0.02)
            self.measure()
            self.xdotool(f"mousemove --window {self.id} 1 1 windowfocus --sync {self.id}")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    def find(self):
        assert self.process.poll() is None, self.errors()
        return self.xdotool(f"search --onlyvisible --pid {self.process.pid}", check=False).strip()

    def xdotool(self, words, check=True):
        command = ["xdotool", *words.split()]
        return subprocess.run(
            command, env=self.environment, check=check, capture_output=True, text=True
        ).stdout

    def measure(self):
        text = self.xdotool(f"getwindowgeometry --shell {self.id}")
        x, y, self.width, self.height = map(int, re.findall(r"=(-?\d+)", text)[1:5])
        self.pixels = self.screen[y : y + self.height, x : x + self.width]

    def press(self, keys):
        self.xdotool(f"key {keys}")

    def move_mouse(self, x, y, then=""):
        self.xdotool(f"mousemove --window {self.id} {x} {y} {then}")

    def shows(self, frame, zoom=1, top=0):
        """Whether that picture is there exactly, halfway across."""
        wanted = frame[..., :3].repeat(zoom, 0).repeat(zoom, 1)
        height, width = wanted.shape[:2]
        left = (self.width - width) // 2
        return np.array_equal(self.pixels[top : top + height, left : left + width], wanted)

    def await_frame(self, frame, zoom=1, top=0):
        wait_until(lambda: self.shows(frame, zoom, top))

    def errors(self):
        return Path("preview.err").read_text()

    def count_wakeups(self):
        """Of all its threads, so far."""
        tasks = Path(f"/proc/{self.process.pid}/task").glob("*/status")
        return sum(
            int(n) for t in tasks for n in re.findall(r"ctxt_switches:\s+(\d+)", t.read_text())
        )

    def leave(self):
        """Gives what it printed."""
        self.press("q")
        printed = self.process.communicate(timeout=PATIENCE)[0].decode()
        assert self.process.returncode == 0, self.errors()
        return printed
