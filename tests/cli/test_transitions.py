"""The transitions slide, iris and mosaic."""

import numpy as np
import pytest
from clips import with_random_alpha
from features import SIMD_LEVELS
from harness import draw_sized, largest_difference, noise, refuse, save, save_picture
from light import premultiplied
from mosaic import mosaic

STEPS = 8


@pytest.fixture(params=["wide and opaque", "tall and veiled"])
def shots(request, scratch_folder):
    if request.param == "wide and opaque":
        pictures = [noise(53, 30, seed=seed) for seed in (1, 2)]
    else:
        pictures = [with_random_alpha(noise(21, 47, seed=seed), seed) for seed in (1, 2)]
    save_picture("a.png", pictures[0])
    save_picture("b.png", pictures[1])
    return pictures


def draw_transition(shots, transition, is_first=False, options=""):
    """Gives the frames that it lasts, and one more."""
    second = {"duration": 2, "layers": ["b.png"], "transition": {"duration": 1, **transition}}
    save("film.json", {"shots": [{"duration": 1, "layers": ["a.png"]}, second][is_first:]})
    height, width = shots[0].shape[:2]
    return draw_sized(
        width, height, f"render film.json -r {STEPS} -n {STEPS + 1} --filter nearest {options}"
    )


def check(frames, expected_at, tolerance):
    for n, frame in enumerate(frames):
        expected = expected_at(n / STEPS)
        assert largest_difference(premultiplied(frame), expected) <= tolerance, n


@pytest.mark.parametrize("direction", ["left", "right", "up", "down"])
def test_a_slide_pushes_one_shot_out_with_the_next(shots, direction):
    axis, sign = int(direction in ("left", "right")), 1 if direction in ("right", "down") else -1
    length = shots[0].shape[axis]

    def expected_at(p):
        moved = int(length * p * p * (3 - 2 * p) + 0.5)
        both = np.roll(np.concatenate(shots, axis), sign * moved, axis)
        return premultiplied(both.take(range(length), axis))

    check(draw_transition(shots, {"kind": "slide", "direction": direction}), expected_at, 0)


def iris(outside, inside, opening, right=0, down=0, softness=0):
    height, width = inside.shape[:2]
    y, x = np.mgrid[:height, :width] + 0.5
    edge = max(softness * height, 1)
    radius = opening * (np.hypot(width / 2 + abs(right), height / 2 + abs(down)) + edge)
    distance = np.hypot(x - width / 2 - right, y - height / 2 - down)
    share = np.clip((radius - distance) / edge, 0, 1)[..., None]
    return premultiplied(inside) * share + premultiplied(outside) * (1 - share)


@pytest.mark.parametrize("right, down, softness", [(0, 0, 0), (7, -4.5, 0.3), (-40, 3, 0)])
def test_an_iris_opens_from_a_point(shots, right, down, softness):
    frames = draw_transition(shots, {"kind": "iris", "offset": [right, down], "softness": softness})
    check(frames, lambda p: iris(*shots, p, right, down, softness), 1.5)


def test_an_iris_closes_through_a_colour_and_opens_again(shots):
    red = np.broadcast_to([255, 0, 0, 255], shots[0].shape)
    frames = draw_transition(shots, {"kind": "iris", "color": "red"})
    check(frames, lambda p: iris(red, shots[p >= 0.5], abs(2 * p - 1)), 1.5)
    frames = draw_transition(shots, {"kind": "iris", "color": "red"}, is_first=True)
    check(frames, lambda p: iris(red, shots[1], p), 1.5)


def test_a_mosaic_grows_swaps_and_shrinks(shots):
    def expected(shot, grown):
        return premultiplied(mosaic(shots[shot], 1 + 9.7 * grown))

    transition = {"kind": "mosaic", "block": 10.7}
    check(draw_transition(shots, transition), lambda p: expected(p >= 0.5, 1 - abs(2 * p - 1)), 1.1)
    check(draw_transition(shots, transition, is_first=True), lambda p: expected(1, 1 - p), 1.1)


@pytest.mark.parametrize("kind", ["slide", "iris", "mosaic"])
def test_it_is_the_same_when_aligned_and_on_any_cpu(shots, kind):
    frames = draw_transition(shots, {"kind": kind}, options="--cpu c --threads 1")
    for cpu in SIMD_LEVELS:
        aligned = {"kind": kind, "align": "center"}
        assert (draw_transition(shots, aligned, options=f"--start 0.5 --cpu {cpu}") == frames).all()


def test_a_key_of_another_kind_is_refused():
    save("film.yaml", "shots: [{transition: {kind: iris, block: 4}}]")
    refuse("an iris takes no block", "rasterfx render film.yaml -o a.gif")
