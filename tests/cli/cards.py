"""A row of square cards that face a far camera, so that one frame shows many materials."""
import math

import numpy as np
from harness import as_clip, expect, largest_difference, save, save_picture

SIDE = 16
DISTANCE = 60
PLAIN = "--look plain"
# With no fog, bloom or shadows, a card's colour depends on little but its material.
LIT = (
    "--look day --bloom 0 --shadow-distance 0 --fog-strength 0 --mist-strength 0 "
    "--far-fog 900,1000 --sun-azimuth 20 --sun-elevation 20"
)


class Cards:
    """Card i is 2 wide and high, with its centre at x = 2i."""

    def __init__(self, path, count, options):
        view = f"--eye {count - 1},0,{DISTANCE} --target {count - 1},0,0"
        fov = 2 * math.degrees(math.atan(1 / DISTANCE))
        result = expect(
            0,
            f"rasterfx still {path} {view} --fov {fov:.6f} {options} "
            f"-s {count * SIDE}x{SIDE} -n 1 --format rgba -o -",
        )
        self.pictures = np.split(as_clip(result.data, count * SIDE, SIDE)[0], count, axis=1)
        self.notes = [line for line in result.err.splitlines() if f"{path}: " in line]

    def quarters(self):
        """For each card, the middle pixel of each quarter, as [y, x, channel]."""
        middles = [SIDE // 4, 3 * SIDE // 4]
        return [picture[np.ix_(middles, middles)] for picture in self.pictures]


def draw_models(paths, options):
    """Each model is one card, centred on its origin."""
    objects = [{"model": path, "at": [2 * i, 0, 0]} for i, path in enumerate(paths)]
    save("cards.json", {"objects": objects})
    return Cards("cards.json", len(paths), options).quarters()


def save_quarters(name, colors, side=16):
    """`colors` is 2 by 2."""
    save_picture(name, np.array(colors).repeat(side // 2, axis=0).repeat(side // 2, axis=1))


def save_halves(name, left, right, side=16):
    save_quarters(name, [[left, right]] * 2, side)


def assert_alike(a, b, levels=4):
    assert largest_difference(a, b) <= levels


def assert_unlike(a, b):
    assert largest_difference(a, b) >= 16
