"""Videos whose frames each show their own number, in a way that outlasts lossy coding."""
import numpy as np
from harness import as_clip, expect, save, succeed

BITS = 12
H264 = "-c:v libx264 -preset veryfast"


def record(arguments, frames, rate=25, first=0, inputs=""):
    """Runs ffmpeg with the frames as its first input. Each stripe is one bit."""
    bits = np.arange(first, first + frames)[:, None] >> np.arange(BITS) & 1
    rows = np.repeat(bits * 255, 8, axis=1).astype(np.uint8)
    save("counter.raw", np.repeat(rows[:, None], 32, axis=1).tobytes())
    succeed(
        f"ff -f rawvideo -pix_fmt gray -s {8 * BITS}x32 -r {rate} -i counter.raw {inputs} "
        f"-pix_fmt yuv420p {arguments}"
    )


def numbers_in(clip):
    return list((clip[:, 16, 4::8, 1] > 128) @ (1 << np.arange(BITS)))


def shown(arguments):
    """A length that is far too great fails, by a broken pipe, before it fills the memory."""
    raw = expect(0, f"rasterfx still {arguments} --mute -q --format rgba -o - | head -c 50M").data
    return numbers_in(as_clip(raw, 8 * BITS, 32))
