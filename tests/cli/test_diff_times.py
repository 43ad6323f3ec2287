"""diff and --check pair an animation's frames by time."""
import json
from fractions import Fraction

import numpy as np
import pytest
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


def store_every_frame(name, shades, rate):
    succeed("rm -rf pngs; mkdir pngs")
    for number, shade in enumerate(shades):
        frame(shade).save(f"pngs/{number}.png")
    options = {
        "gif": "-filter_complex 'split[a][b];[a]palettegen[p];[b][p]paletteuse'",
        "mkv": "-c:v ffv1 -pix_fmt bgra",
    }.get(name.split(".")[1], f"-pix_fmt rgba -f {name.split('.')[1]}")
    succeed(f"ff -framerate {rate} -i pngs/%d.png {options} {name}")


def verdict(status, a, b):
    expect(status, f"rasterfx diff {b} {a}")
    return json.loads(expect(status, f"rasterfx diff {a} {b} --json").out)


@pytest.mark.parametrize("kind, rate", [("gif", 50), ("apng", 60)])
@pytest.mark.parametrize("delays", [[30] * 4, [100, 70, 250, 30], [20, 30, 20, 20]])
def test_resampled_delays_equal_their_source(kind, rate, delays):
    animate("a.gif", range(4), delays)
    count = int(Fraction(sum(delays) * rate, 1000) + Fraction(1, 2))
    ends = np.cumsum(delays) * rate
    store_every_frame(f"old.{kind}", [int(sum(ends <= 1000 * n)) for n in range(count)], rate)
    assert verdict(0, f"old.{kind}", "a.gif")["same"]
    succeed(f"rasterfx still a.gif --check old.{kind}")
    animate("late.gif", range(4), [delays[0] + 20, *delays[1:]])
    assert verdict(1, f"old.{kind}", "late.gif")["different"]
    animate("long.gif", range(4), [*delays[:3], delays[3] + 20])
    assert verdict(1, f"old.{kind}", "long.gif")["mismatch"] == ["length"]


@pytest.mark.parametrize("kind", TICKS)
@pytest.mark.parametrize("rate", [10, 30, 48, 50])
def test_a_held_frame_equals_its_repeats(kind, rate):
    holds, tick = [1, 4, 1, 1, 7], TICKS[kind]
    ends = np.floor(np.cumsum([0] + holds) * 1000 / rate / tick + 0.5) * tick
    animate(f"held.{kind}", range(5), [int(delay) for delay in np.diff(ends)])
    shades = [int(shade) for shade in np.repeat(range(5), holds)]
    store_every_frame("all.mkv", shades, rate)
    store_every_frame("all.framehash", shades, rate)
    for other in ("all.mkv", "all.framehash", "pngs"):
        assert verdict(0, f"held.{kind}", other)["same"]
    succeed(f"rasterfx still all.mkv -r {rate} --check held.{kind}")

    store_every_frame("long.mkv", shades + [4], rate)
    assert verdict(1, f"held.{kind}", "long.mkv")["mismatch"] == ["length"]
    shades[10] = 5
    store_every_frame("wrong.mkv", shades, rate)
    for other in ("wrong.mkv", "pngs"):
        assert [each["frame"] for each in verdict(1, f"held.{kind}", other)["different"]] == [10]


@pytest.mark.parametrize("kind", TICKS)
@pytest.mark.parametrize("delays", [[100, 90, 110], [100, 110, 90], [100, 100, 110]])
def test_a_wrong_delay_is_a_difference(kind, delays):
    animate("a.gif", range(3), [100] * 3)
    animate(f"b.{kind}", range(3), delays)
    assert not verdict(1, "a.gif", f"b.{kind}")["same"]


def test_the_evidence_shows_the_frames_that_met():
    animate("held.gif", [1, 2], [300, 200])
    store_every_frame("all.mkv", [1, 1, 1, 2, 5], 10)
    expect(1, "rasterfx diff held.gif all.mkv -o e.mkv")
    assert decode("e.mkv")[:, 4, [4, 12], 0].tolist() == [[40, 40]] * 3 + [[80, 80], [80, 200]]
