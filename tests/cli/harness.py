"""What the command's tests share: shell lines, pictures and sound."""
import json
import os
import re
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

import numpy as np
import pytest
from PIL import Image

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("RFX_BUILD", SOURCE / "build-test")).resolve()
SHARED = Path(os.environ.get("SHARED", SOURCE.parent / "shared"))
SANITIZED = bool(os.environ.get("RFX_SANITIZE"))

SAMPLE_RATE = 48000
PATIENCE = 60
TIMEOUT = 240
PRELUDE = 'ff() { ffmpeg -nostdin -v error -y "$@"; }\n'
AS_PAM = "-fps_mode passthrough -pix_fmt rgba -c:v pam -f image2pipe"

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


def wait_until(condition, interval=0.005):
    """Gives what the condition gives, once that is true."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(interval)
    return result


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


def enlarged(picture, across, down=None):
    return picture.repeat(down or across, axis=0).repeat(across, axis=1)


def as_clip(data, width, height):
    return np.frombuffer(data, np.uint8).reshape(-1, height, width, 4).astype(np.int16)


def draw(arguments):
    """The frames of `rasterfx ARGUMENTS`."""
    with tempfile.TemporaryDirectory() as folder:
        raw = Path(folder, "frames.rgba")
        report = succeed(f"rasterfx {arguments} -q --json --format rgba -o {raw}")
        size = json.loads(report)["outputs"][0]
        return as_clip(raw.read_bytes(), size["width"], size["height"])


def probe(path, entries, stream="v:0"):
    """ffprobe's values, such as for the entries `stream=width,height`."""
    return succeed(
        f"ffprobe -v error -select_streams {stream} -show_entries {entries} "
        f'-of default=nw=1:nk=1 "{path}"'
    ).split()


def key_frames(path):
    return [n for n, flag in enumerate(probe(path, "frame=key_frame")) if flag == "1"]


def pams_as_clip(data):
    """Fully transparent pixels come back all zero."""
    header = re.match(rb"P7\nWIDTH (\d+)\nHEIGHT (\d+)\n.*?ENDHDR\n", data, re.DOTALL)
    clip = as_clip(data.replace(header[0], b""), int(header[1]), int(header[2]))
    clip[clip[..., 3] == 0] = 0
    return clip


def convert_all(paths, stream, options):
    """What one ffmpeg makes of that stream of each file. It must find nothing wrong with any."""
    with tempfile.TemporaryDirectory() as folder:
        inputs = " ".join(f'-i "{path}"' for path in paths)
        outputs = " ".join(f"-map {i}:{stream} {options} {folder}/{i}" for i in range(len(paths)))
        assert notes(f"ff -xerror {inputs} {outputs}") == ""
        return [Path(folder, str(i)).read_bytes() for i in range(len(paths))]


def decode_all(*paths):
    """Each file's frames, as `decode` gives them. One process decodes them all."""
    return [pams_as_clip(data) for data in convert_all(paths, "v:0", AS_PAM)]


def decode(path):
    """Each stored frame, by the ffmpeg command, which must find nothing wrong with the file."""
    return decode_all(path)[0]


def listen(path):
    """The sound as [sample, channel], by the ffmpeg command, with full scale at 1."""
    raw = expect(0, f'ff -i "{path}" -vn -ac 2 -ar {SAMPLE_RATE} -f f32le -').data
    return np.frombuffer(raw, np.float32).reshape(-1, 2)


def largest_difference(a, b):
    assert np.shape(a) == np.shape(b)
    return np.abs(np.subtract(a, b)).max()


RED, GREEN, BLUE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)
WHITE, BLACK, CLEAR = (255, 255, 255, 255), (0, 0, 0, 255), (0, 0, 0, 0)


def draw_sized(width, height, arguments):
    """Like `draw`, but at a given size and through a pipe."""
    raw = expect(0, f"rasterfx {arguments} -s {width}x{height} -q --format rgba -o -").data
    assert raw
    return as_clip(raw, width, height)


def draw_film(film, options=""):
    """Saves the text as film.yaml, and draws that."""
    save("film.yaml", dedent(film))
    return draw(f"render film.yaml {options}")


def load_picture(path):
    """A still, by Pillow. Fully transparent pixels come back all zero."""
    with Image.open(path) as image:
        picture = np.array(image.convert("RGBA"), np.int16)
    picture[picture[..., 3] == 0] = 0
    return picture


def is_color(pixels, color):
    """True for each pixel that is exactly that colour."""
    return (pixels == color).all(axis=-1)


def covered(pixels):
    """True for each pixel that something was drawn on."""
    return pixels.any(axis=-1)


def trimmed(picture):
    """Without the rows and columns round it that nothing was drawn on."""
    rows, columns = np.nonzero(covered(picture))
    return picture[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]


def share_within(a, b, levels):
    """The share of pixels with no channel more than so many levels apart."""
    assert a.shape == b.shape
    return 1 - (np.abs(a - b) > levels).any(axis=-1).mean()


def files_in(folder="."):
    """Everything under a folder, hidden or not: each file's bytes, and None for each folder."""
    assert Path(folder).is_dir()
    return {
        str(path.relative_to(folder)): None if path.is_dir() else path.read_bytes()
        for path in Path(folder).rglob("*")
    }
