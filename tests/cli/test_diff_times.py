"""diff and --check pair an animation's frames by time."""
import json
import os
from fractions import Fraction

import numpy as np
import pytest
from clips import run_batch
from harness import decode, expect, succeed
from PIL import Image

TICKS = {"gif": 10, "apng": 1, "webp": 1}


def frame(shade):
    return Image.new("RGB", (8, 8), (40 * shade, 0, 0))


def animate(name, shades, delays):
    """Stores each frame that differs from the last. Delays are in milliseconds."""
    first, *rest = map(frame, shades)
    kind = {"apng": "PNG"}.get(name.split(".")[1])
    first.save(name, kind, save_all=True, append_images=rest, duration=delays, lossless=True)


def save_pictures(folder, shades):
    os.mkdir(folder)
    for number, shade in enumerate(shades):
        frame(shade).save(f"{folder}/{number}.png")


def store_every_frame(rate, **clips):
    """Each clip is its shades. NAME/ gets its pictures, and NAME.mkv and NAME.framehash too."""
    inputs = outputs = ""
    for i, (name, shades) in enumerate(clips.items()):
        save_pictures(name, shades)
        inputs += f" -framerate {rate} -i {name}/%d.png"
        outputs += f" -map {i} -c:v ffv1 -pix_fmt bgra {name}.mkv"
        outputs += f" -map {i} -pix_fmt rgba -f framehash {name}.framehash"
    succeed(f"ff {inputs} {outputs}")


def verdict(status, a, b):
    expect(status, f"rasterfx diff {b} {a}")
    return json.loads(expect(status, f"rasterfx diff {a} {b} --json").out)


@pytest.mark.parametrize("kind, rate", [("gif", 50), ("apng", 60)])
@pytest.mark.parametrize("delays", [[30] * 4, [100, 70, 250, 30], [20, 30, 20, 20]])
def test_resampled_delays_equal_their_source(kind, rate, delays):
    animate("a.gif", range(4), delays)
    count = int(Fraction(sum(delays) * rate, 1000) + Fraction(1, 2))
    ends = np.cumsum(delays) * rate
    save_pictures("old", [int(sum(ends <= 1000 * n)) for n in range(count)])
    exactly = "-lavfi 'split[a][b];[a]palettegen[p];[b][p]paletteuse'"
    options = exactly if kind == "gif" else "-pix_fmt rgba"
    succeed(f"ff -framerate {rate} -i old/%d.png {options} old.{kind}")
    assert verdict(0, f"old.{kind}", "a.gif")["same"]
    succeed(f"rasterfx still a.gif --check old.{kind}")
    animate("late.gif", range(4), [delays[0] + 20, *delays[1:]])
    assert verdict(1, f"old.{kind}", "late.gif")["different"]
    animate("long.gif", range(4), [*delays[:3], delays[3] + 20])
    assert verdict(1, f"old.{kind}", "long.gif")["mismatch"] == ["length"]


@pytest.mark.parametrize("rate", [10, 30, 48, 50])
def test_a_held_frame_equals_its_repeats(rate):
    holds = [1, 4, 1, 1, 7]
    shades = np.repeat(range(5), holds).tolist()
    store_every_frame(rate, right=shades, long=shades + [4], wrong=shades[:10] + [5] + shades[11:])
    for kind, tick in TICKS.items():
        held = f"held.{kind}"
        ends = np.floor(np.cumsum([0] + holds) * 1000 / rate / tick + 0.5) * tick
        animate(held, range(5), [int(delay) for delay in np.diff(ends)])
        for other in ("right.mkv", "right.framehash", "right"):
            assert verdict(0, held, other)["same"]
        assert verdict(1, held, "long.mkv")["mismatch"] == ["length"]
        for other in ("wrong.mkv", "wrong"):
            assert [each["frame"] for each in verdict(1, held, other)["different"]] == [10]
    run_batch(f"still right.mkv -r {rate} --check held.{kind}" for kind in TICKS)


@pytest.mark.parametrize("kind", TICKS)
@pytest.mark.parametrize("delays", [[100, 90, 110], [100, 110, 90], [100, 100, 110]])
def test_a_wrong_delay_is_a_difference(kind, delays):
    animate("a.gif", range(3), [100] * 3)
    animate(f"b.{kind}", range(3), delays)
    assert not verdict(1, "a.gif", f"b.{kind}")["same"]


def test_the_evidence_shows_the_frames_that_met():
    animate("held.gif", [1, 2], [300, 200])
    store_every_frame(10, all=[1, 1, 1, 2, 5])
    expect(1, "rasterfx diff held.gif all.mkv -o e.mkv")
    assert decode("e.mkv")[:, 4, [4, 12], 0].tolist() == [[40, 40]] * 3 + [[80, 80], [80, 200]]
