"""Ways to draw, decode and compare clips, beside those of harness.py."""
import json
import os
import shlex
from pathlib import Path

import numpy as np
from harness import AS_PAM, as_clip, expect, pams_as_clip, save, succeed
from PIL import Image, ImageSequence

# By default, ffmpeg takes short cuts from YUV to RGB that cost several levels.
ACCURATE_SCALING = "-sws_flags accurate_rnd+full_chroma_int+bilinear"


# A clip that is far too long fails before it fills the disk.
LIMIT_FILES = "ulimit -f 100000"
SHORT_OPTIONS = {"-d": "duration", "-n": "frames", "-o": "output", "-r": "fps", "-s": "size"}
# A model is read in a forked process. If another job's thread holds one of AddressSanitizer's locks
# at the fork, that process spins until its time runs out.
THREADS = "-j 1" if "address" in os.environ.get("RFX_SANITIZE", "") else ""


def as_job(arguments):
    """`rasterfx ARGUMENTS` as a batch file would have it. The inputs come before the options."""
    command, *words = shlex.split(os.path.expandvars(arguments))
    job, key = ({}, "film") if command == "render" else ({"effect": command}, "input")
    for word in words:
        if word.startswith("--") or word in SHORT_OPTIONS:
            key = SHORT_OPTIONS.get(word, word[2:])
            job.setdefault(key, [])
        else:
            job.setdefault(key, []).append(word)
    for key, values in job.items():
        if isinstance(values, list) and len(values) < 2:
            job[key] = values[0] if values else True
    return job


def run_batch(jobs, options=""):
    """Each job's report. A job is a command's arguments, or a dict as in a batch file. Starting a
    process costs more than a small job does, so one runs them all."""
    save("jobs.json", [as_job(job) if isinstance(job, str) else job for job in jobs])
    command = f"{LIMIT_FILES}; rasterfx batch jobs.json --json {THREADS} {options}"
    lines = succeed(command).splitlines()
    os.remove("jobs.json")
    return [json.loads(line) for line in lines]


def plan_batch(jobs):
    """What each job would write to its first output."""
    return [report["outputs"][0] for report in run_batch(jobs, "--dry-run")]


def draw_batch(jobs, options=""):
    """The frames of each job."""
    jobs = [as_job(job) if isinstance(job, str) else job for job in jobs]
    named = [{**job, "output": f"job{i}.rgba"} for i, job in enumerate(jobs)]
    clips = []
    for report in run_batch(named, options):
        (output,) = report["outputs"]
        path = Path(output["path"])
        clips.append(as_clip(path.read_bytes(), output["width"], output["height"]))
        path.unlink()
    assert len(clips) == len(jobs)
    return clips


def render_parts(arguments, count, *outputs):
    """In an output's name, # stands for the part's number."""
    options = " ".join(f"-o {name}" for name in outputs)
    parts = range(1, count + 1)
    run_batch(f"{arguments} --shard {k}/{count} {options.replace('#', str(k))}" for k in parts)


def encode_each(inputs, outputs):
    """One ffmpeg writes each output, which is some options and then a name. Gives the names, which
    have a number in front so that they differ."""
    parts = [output.rpartition(" ") for output in outputs]
    names = [f"{i}{name}" for i, (_, _, name) in enumerate(parts)]
    succeed(f"ff {inputs} " + " ".join(f"{part[0]} {name}" for part, name in zip(parts, names)))
    return names


def decode_accurately(path, input_options=""):
    """Like `decode`, but right to a level for YUV too."""
    result = expect(0, f'ff -xerror {input_options} -i "{path}" {ACCURATE_SCALING} {AS_PAM} -')
    assert result.err == ""
    return pams_as_clip(result.data)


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


def decode_by_pillow(path):
    """Fully transparent pixels come back all zero."""
    with Image.open(path) as file:
        clip = np.array([np.array(each.convert("RGBA")) for each in ImageSequence.Iterator(file)])
    clip[clip[..., 3] == 0] = 0
    return clip.astype(int)
