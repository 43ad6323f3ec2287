"""The four original effects against a double-precision statement of their formulas, on seeded
random cases, and against the original shaders' frames. Nothing here shares code with the library.
"""
import itertools
import math
import random
from dataclasses import dataclass

import numpy as np
import pytest
from clips import draw_batch, with_random_alpha
from features import SIMD_LEVELS
from harness import SHARED, covered, draw, load_picture, needs_shared, noise, save_picture
from light import premultiplied

EFFECTS = ["scroll", "gradius", "darius", "xexex"]
EDGES = ["wrap", "clamp", "mirror", "transparent"]
FITS = ["cover", "contain", "stretch", "none"]
DIRECTIONS = {"left": (1, 0), "right": (-1, 0), "up": (0, 1), "down": (0, -1)}
TEXEL_TOLERANCE = 0.002


class Scenario:
    """A picture and a job, which follow from the seed."""

    def __init__(self, seed):
        chance = random.Random(seed)

        def side(most):
            return chance.randint(1, most if chance.randrange(8) else 2)

        def decimal(low, high):
            return chance.randint(low * 10000, high * 10000) / 10000

        wide_source, wide_frame = seed % 11 == 0, seed % 7 == 0
        self.seed = seed
        self.effect = EFFECTS[seed % 4]
        self.columns = chance.randint(4000, 8192) if wide_source else side(90)
        self.rows = side(4 if wide_source else 60)
        self.source = noise(self.columns, self.rows, seed=seed)
        if seed % 3 == 0:
            self.source = with_random_alpha(self.source, seed)
        self.width = chance.randint(7679, 8192) if wide_frame else side(150)
        self.height = side(6 if wide_frame else 70)
        self.fit = "stretch" if wide_source or wide_frame else chance.choice(FITS)
        self.edge_across, self.edge_down = chance.choices(EDGES, k=2)
        self.speed_thousandths = chance.randint(-3000, 3000)
        self.start_ms = chance.randint(0, 5000 if seed % 2 else 10**9)
        self.options = {
            "scroll": {"direction": chance.choice(list(DIRECTIONS))},
            "gradius": {
                "lanes": chance.randint(1, 9),
                "ysize": chance.choice([self.rows, chance.randint(1, 100)]),
            },
            "darius": {"depth": decimal(-2, 2), "waves": decimal(-9, 9)},
            "xexex": {
                "xo": decimal(-1, 2),
                "yo": decimal(0, 1),
                "horizon": chance.randint(1, 300) / 1000,
                "diverge": chance.choice([False, True]),
            },
        }[self.effect]

    def save_as_job(self, **more):
        """Saves the picture, and gives the job that draws it."""
        save_picture(f"{self.seed}.png", self.source)
        return {
            "effect": self.effect,
            "input": f"{self.seed}.png",
            "size": f"{self.width}x{self.height}",
            "fit": self.fit,
            "edge": f"{self.edge_across},{self.edge_down}",
            "speed": f"{self.speed_thousandths}/1000",
            "start": f"{self.start_ms}ms",
            "frames": 1,
            **self.options,
            **more,
        }

    def laps(self, moves_across, moves_down):
        """A mirrored picture takes two laps to come round."""
        mirrored = (moves_across and self.edge_across == "mirror") or (
            moves_down and self.edge_down == "mirror"
        )
        return self.speed_thousandths * self.start_ms % (2_000_000 if mirrored else 1_000_000) / 1e6

    def texels(self, x, y):
        """What lies at these positions, which may be beyond the picture's edges."""
        column, within_columns = fold(x, self.columns, self.edge_across)
        row, within_rows = fold(y, self.rows, self.edge_down)
        return self.source[row, column] * (within_columns & within_rows)[..., np.newaxis]


def fold(position, size, edge):
    """Gives the texel's index, and whether there is a texel."""
    texel = np.floor(position).astype(np.int64)
    laps, index = np.divmod(texel, size)
    if edge == "mirror":
        index = np.where(laps % 2, size - 1 - index, index)
    elif edge == "clamp":
        index = texel.clip(0, size - 1)
    return index, (laps == 0) | (edge != "transparent")


@dataclass
class Reading:
    """Where each pixel reads, as a share of the picture. Arrays broadcast to [y, x]."""

    u: np.ndarray
    v: np.ndarray
    shown: np.ndarray
    doubtful: np.ndarray  # it lies on a border, where either answer is right
    seen_u: tuple  # the start and the length of the part of the picture that is in the frame
    seen_v: tuple
    row_centres: tuple = (-np.inf, np.inf)  # the first and last that a filter may use


def place(s):
    """The reading with no effect."""
    scales = (s.width / s.columns, s.height / s.rows)
    if s.fit != "stretch":
        scales = [{"cover": max(scales), "contain": min(scales), "none": 1}[s.fit]] * 2

    def axis(pixels, length):
        start = (pixels - length) / 2
        if s.fit == "none":
            start = math.floor(start)
        seen = (max(-start, 0) / length, min(length, pixels) / length)
        return (np.arange(pixels) + 0.5 - start) / length, seen

    u, seen_u = axis(s.width, s.columns * scales[0])
    v, seen_v = axis(s.height, s.rows * scales[1])
    v = v[:, np.newaxis]
    # Past a transparent edge, all but xexex may leave the picture's rectangle.
    free = [s.effect != "xexex" and edge == "transparent" for edge in (s.edge_across, s.edge_down)]
    inside = np.minimum(*(np.where(f, 1, np.minimum(x, 1 - x)) for f, x in zip(free, (u, v))))
    return Reading(u, v, inside > 0, abs(inside) < 1e-9, seen_u, seen_v)


def scroll(s, at, direction):
    across, down = DIRECTIONS[direction]
    t = s.laps(across, down)
    at.u, at.v = at.u + across * t, at.v + down * t


def gradius(s, at, lanes, ysize):
    # A row exactly between two strips belongs to the lower.
    strip = np.floor(at.v * ysize + 1e-9)
    at.doubtful |= at.v * ysize > strip + 1 - 1e-4
    at.u = at.u + s.laps(True, False) * (strip % lanes + 1)
    if lanes > 1:
        at.row_centres = (
            np.floor(strip * s.rows / ysize) + 0.5,
            np.ceil((strip + 1) * s.rows / ysize) - 0.5,
        )


def darius(s, at, depth, waves):
    at.u = at.u + depth * np.sin(2 * np.pi * (waves * at.v - s.laps(False, False)))


def xexex(s, at, xo, yo, horizon, diverge):
    t = s.laps(True, True)
    y = 2 * (at.v - (at.seen_v[0] + yo * at.seen_v[1]))
    at.doubtful |= abs(abs(y) - horizon) < 1e-9
    at.shown &= abs(y) >= horizon
    at.u = (at.u - (at.seen_u[0] + xo * at.seen_u[1])) / np.maximum(abs(y), horizon) + t
    at.v = at.v - t * np.sign(y) if diverge else at.v + t


FORMULAS = {"scroll": scroll, "gradius": gradius, "darius": darius, "xexex": xexex}


def is_nearest(s, at, frame):
    x, y = at.u * s.columns, at.v * s.rows
    corners = itertools.product([-TEXEL_TOLERANCE, TEXEL_TOLERANCE], repeat=2)
    return np.any([(frame == s.texels(x + dx, y + dy)).all(axis=-1) for dx, dy in corners], axis=0)


def is_linear(s, at, frame):
    x, y = at.u * s.columns - 0.5, np.clip(at.v * s.rows, *at.row_centres) - 0.5
    blend = sum(
        (across * down)[..., np.newaxis] * premultiplied(s.texels(np.floor(x) + i, np.floor(y) + j))
        for i, across in enumerate([1 - x % 1, x % 1])
        for j, down in enumerate([1 - y % 1, y % 1])
    )
    # Rounding a colour and its alpha costs half a level each.
    close = (abs(premultiplied(frame) - blend) <= [1.05, 1.05, 1.05, 0.55]).all(axis=-1)
    return close & ((frame[..., 3] > 0) | ~covered(frame))


@pytest.mark.parametrize("effect", EFFECTS)
@pytest.mark.parametrize("filter_name, is_right", [("nearest", is_nearest), ("linear", is_linear)])
def test_frames_follow_the_formulas(effect, filter_name, is_right):
    scenarios = [Scenario(seed) for seed in range(EFFECTS.index(effect), 600, len(EFFECTS))]
    jobs = [s.save_as_job(filter=filter_name) for s in scenarios]
    judged = 0
    for s, job, (frame,) in zip(scenarios, jobs, draw_batch(jobs)):
        at = place(s)
        FORMULAS[effect](s, at, **s.options)
        right = at.doubtful | np.where(at.shown, is_right(s, at, frame), ~covered(frame))
        assert right.all(), f"{job} is wrong at y, x = {np.argwhere(~right)[0]}"
        judged += np.count_nonzero(covered(frame) & ~at.doubtful)
    assert judged > 250_000


@needs_shared
@pytest.mark.parametrize("frame", [7, 53])
@pytest.mark.parametrize("name", [*EFFECTS, "xexex-diverge"])
def test_defaults_match_the_original_shaders(name, frame):
    theirs = load_picture(SHARED / f"reference/godot/{name}-{frame}.png")
    effect = name.replace("-", " --")
    (ours,) = draw(f"{effect} $SHARED/reference/chart.png --filter nearest --start {frame}/60 -n 1")
    assert ours.shape == theirs.shape

    # Only xexex differs, and only on a texel's border.
    rows, columns = np.nonzero((ours != theirs).any(axis=-1))
    assert len(rows) <= (15 if name.startswith("xexex") else 0)
    height, width, _ = ours.shape
    y = 2 * (rows + 0.5) / height - 1
    x = (((columns + 0.5) / width - 0.33) / abs(y) + frame / 120) * 512
    assert (abs(x - x.round()) < TEXEL_TOLERANCE).all()


@pytest.mark.parametrize("level", SIMD_LEVELS)
def test_every_cpu_level_draws_the_same(level):
    jobs = [
        Scenario(seed).save_as_job(
            filter="nearest" if seed % 5 < 2 else "linear",
            pixel=1 if seed % 13 else 3,
            background="#20408080" if seed % 9 < 4 else "transparent",
        )
        for seed in range(1001, 1151)
    ]
    plain, simd = (draw_batch([dict(job, cpu=cpu) for job in jobs]) for cpu in ("c", level))
    assert [job for job, a, b in zip(jobs, plain, simd) if not np.array_equal(a, b)] == []
