"""Making sound files, and listening to them."""
import struct

import numpy as np
from harness import SAMPLE_RATE, convert_all, save

PCM, FLOAT = 1, 3


def tone(hertz, count, level=0.5):
    """So many samples of a sine."""
    return level * np.sin(2 * np.pi * hertz * np.arange(count) / SAMPLE_RATE)


def save_wav(name, samples, rate=SAMPLE_RATE, as_floats=False):
    """The samples are [sample] or [sample, channel], with full scale at 1."""
    if as_floats:
        stored = np.array(samples, "<f4")
    else:
        stored = np.clip(np.multiply(samples, 32768), -32768, 32767).astype("<i2")
    step, bits = stored[0].nbytes, 8 * stored.itemsize
    layout = FLOAT if as_floats else PCM, stored[0].size, rate, rate * step, step, bits
    body = b"WAVEfmt " + struct.pack("<I2H2I2H4sI", 16, *layout, b"data", stored.nbytes)
    save(name, b"RIFF" + struct.pack("<I", len(body) + stored.nbytes) + body + stored.tobytes())


def listen_to_all(*paths):
    """Each file's sound, as `listen` gives it. One process decodes them all."""
    raws = convert_all(paths, "a:0", f"-ac 2 -ar {SAMPLE_RATE} -f f32le")
    return [np.frombuffer(raw, np.float32).reshape(-1, 2) for raw in raws]
