"""Ways to draw, decode and compare clips, beside those of harness.py."""
import json
import tempfile
from pathlib import Path

import numpy as np
from harness import as_clip, load_picture, notes, save, succeed

# By default, ffmpeg takes short cuts from YUV to RGB that cost several levels.
ACCURATE_SCALING = "-sws_flags accurate_rnd+full_chroma_int+bilinear"


def draw_batch(jobs):
    """The frames of each job, which is a dict as in a batch file. One process draws them all."""
    save("jobs.json", [{**job, "output": f"job{i}.rgba"} for i, job in enumerate(jobs)])
    clips = []
    for line in succeed("rasterfx batch jobs.json --json").splitlines():
        (output,) = json.loads(line)["outputs"]
        path = Path(output["path"])
        clips.append(as_clip(path.read_bytes(), output["width"], output["height"]))
        path.unlink()
    assert len(clips) == len(jobs)
    return clips


def decode_accurately(path, input_options=""):
    """Like `decode_cleanly`, but right to a level for YUV too."""
    with tempfile.TemporaryDirectory() as folder:
        assert not notes(
            f'ff -xerror {input_options} -i "{path}" -fps_mode passthrough {ACCURATE_SCALING} '
            f"-pix_fmt rgba -compression_level 0 {folder}/%06d.png"
        )
        return np.stack([load_picture(frame) for frame in sorted(Path(folder).iterdir())])


def probe_streams(path, entries):
    """A line of ffprobe's values for each stream, such as `h264,96` for `codec_name,width`."""
    count = "-count_frames" if "nb_read_frames" in entries else ""
    return succeed(
        f'ffprobe -v error {count} -show_entries stream={entries} -of csv=p=0 "{path}"'
    ).splitlines()


def mean_difference(a, b):
    """For each colour channel. A difference in alpha is added to theirs."""
    assert a.shape == b.shape
    return np.abs(a - b).mean() * 4 / 3


def from_channels(red, green, blue, alpha=255):
    """A picture whose channels are numbers, or arrays that broadcast to [y, x]."""
    return np.stack(np.broadcast_arrays(red, green, blue, alpha), axis=-1).astype(np.int16)


def with_random_alpha(picture, seed):
    """Gives it stretches of opaque, clear and partly clear pixels, as real art has."""
    random = np.random.default_rng(seed)
    area = picture.shape[:2]
    stretches = np.cumsum(random.random(area) < 1 / 24).reshape(area)
    kind = random.integers(0, 4, stretches.max() + 1)[stretches]
    veiled = picture.copy()
    veiled[..., 3] = np.choose(kind, [255, 255, random.integers(0, 256, area), 0])
    veiled[veiled[..., 3] == 0] = 0
    return veiled
