"""What the command's tests share: shell lines, pictures and sound."""
import json
import os
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("RFX_BUILD", SOURCE / "build-test")).resolve()
SHARED = Path(os.environ.get("SHARED", SOURCE.parent / "shared"))
SANITIZED = bool(os.environ.get("RFX_SANITIZE"))

SAMPLE_RATE = 48000
TIMEOUT = 240
PRELUDE = 'ff() { ffmpeg -nostdin -v error -y "$@"; }\n'

needs_shared = pytest.mark.skipif(
    not (SHARED / "corpus").is_dir(), reason="the reference data is absent; $SHARED names it"
)


@dataclass
class Result:
    status: int
    data: bytes
    err: str

    @property
    def out(self):
        return self.data.decode(errors="replace")


def run(script):
    """Runs bash, which stops at the first command that fails. `ff` is a quiet ffmpeg."""
    with subprocess.Popen(
        ["bash", "-e", "-o", "pipefail", "-c", PRELUDE + script],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as shell:
        try:
            data, err = shell.communicate(timeout=TIMEOUT)
        except subprocess.TimeoutExpired:
            os.killpg(shell.pid, signal.SIGKILL)
            raise
    return Result(shell.returncode, data, err.decode(errors="replace"))


def expect(status, script):
    result = run(script)
    assert result.status == status, f"`{script}` exited {result.status}:\n{result.err}{result.out}"
    return result


def succeed(script):
    """Gives the standard output."""
    return expect(0, script).out


def notes(script):
    """Gives the standard error of a script that succeeds."""
    return expect(0, script).err


def refuse(message, script):
    """The script must exit 2 with one line of error that holds the message. Gives that line."""
    err = expect(2, script).err
    assert message in err
    assert err.count("\n") == 1 and err.endswith("\n")
    return err


def plan(arguments):
    """What `rasterfx ARGUMENTS` would write to its first output."""
    return json.loads(succeed(f"rasterfx {arguments} --dry-run --json"))["outputs"][0]


def save(name, contents):
    """Bytes and text are saved as they are, and anything else as JSON."""
    if not isinstance(contents, (bytes, str)):
        contents = json.dumps(contents)
    Path(name).write_bytes(contents.encode() if isinstance(contents, str) else contents)


# A picture is RGBA as [y, x, channel], and a clip is [frame, y, x, channel]. Their type is wider
# than a byte, so that they can be subtracted.


def solid(width, height, color):
    return np.array(Image.new("RGBA", (width, height), color), np.int16)


def noise(width, height, colors=0, seed=1):
    """Opaque noise in so many colours, or in any if that is 0."""
    random = np.random.default_rng(seed)
    pixels = random.integers(0, 256, (colors or width * height, 4), np.int16)
    pixels[:, 3] = 255
    if colors:
        return pixels[random.integers(0, colors, (height, width))]
    return pixels.reshape(height, width, 4)


def save_picture(name, picture):
    Image.fromarray(picture.astype(np.uint8)).save(name)


def as_clip(data, width, height):
    return np.frombuffer(data, np.uint8).reshape(-1, height, width, 4).astype(np.int16)


def draw(arguments):
    """The frames of `rasterfx ARGUMENTS`."""
    raw = f"{arguments} --format rgba -o -"
    size = plan(raw)
    return as_clip(expect(0, f"rasterfx {raw} -q").data, size["width"], size["height"])


def probe(path, entries, stream="v:0"):
    """ffprobe's values, such as for the entries `stream=width,height`."""
    return succeed(
        f"ffprobe -v error -select_streams {stream} -show_entries {entries} "
        f'-of default=nw=1:nk=1 "{path}"'
    ).split()


def decode(path):
    """Each stored frame, by the ffmpeg command. Fully transparent pixels come back all zero."""
    width, height = map(int, probe(path, "stream=width,height")[:2])
    raw = expect(0, f'ff -i "{path}" -fps_mode passthrough -f rawvideo -pix_fmt rgba -').data
    clip = as_clip(raw, width, height)
    clip[clip[..., 3] == 0] = 0
    return clip


def listen(path):
    """The sound as [sample, channel], by the ffmpeg command, with full scale at 1."""
    raw = expect(0, f'ff -i "{path}" -vn -ac 2 -ar {SAMPLE_RATE} -f f32le -').data
    return np.frombuffer(raw, np.float32).reshape(-1, 2)


def largest_difference(a, b):
    assert np.shape(a) == np.shape(b)
    return np.abs(np.subtract(a, b)).max()
