"""Glow, shadow and outline, against their statements in docs/formulas.md."""
from functools import cache

import numpy as np
import pytest
from features import SIMD_LEVELS
from gaussian import blurred
from harness import draw_film, draw_sized, largest_difference, noise, save_picture
from light import premultiplied
from PIL import Image, ImageDraw

WIDTH, HEIGHT = 96, 64
FILM = "{size: %dx%d, shots: [{layers: [{%s}]}]}"
SPRITE = "input: sprite.png, fit: none"
ALL = "{effect: outline, width: 2.5}, {effect: glow, radius: 3}, {effect: shadow, shift: [-4, 3.5]}"


@pytest.fixture(autouse=True)
def sprite():
    """A triangle with smooth sides, which touches its rectangle."""
    shape = Image.new("L", (96, 64))
    ImageDraw.Draw(shape).polygon([(0, 0), (95, 20), (30, 63)], 255)
    picture = noise(6, 4).repeat(4, 0).repeat(4, 1)
    picture[..., 3] = shape.reduce(4)
    save_picture("sprite.png", picture)


def frames(layer, options="-n 1", width=WIDTH):
    return draw_film(FILM % (width, HEIGHT, layer), options)


@cache
def smooth(effects=""):
    return frames(f"{SPRITE}, filter: linear" + (f", effect: {effects}" if effects else ""))[0]


def glowing(picture, radius, threshold, strength, mode):
    own = premultiplied(picture)
    knee = ((picture[..., :3].max(-1) / 255 - threshold) / max(1 - threshold, 0.1)).clip(0, 1)
    bright = own[..., :3] * (knee * knee * (3 - 2 * knee))[..., None]
    light = np.minimum(strength * blurred(bright, radius, mode) / 255, 1)
    return own + np.dstack([light, light.max(-1)]) * (255 - own)


@pytest.mark.parametrize("radius, threshold, strength", [(1, 0, 1), (3, 0.6, 1), (7, 0.95, 3)])
def test_a_glow(radius, threshold, strength):
    options = f"radius: {radius}, threshold: {threshold}, strength: {strength}"
    expected = glowing(smooth(), radius, threshold, strength, "constant")
    assert largest_difference(premultiplied(smooth(f"glow, {options}")), expected) < 2


def test_a_glow_on_a_full_frame():
    picture = noise(12, 8).repeat(8, 0).repeat(8, 1)
    save_picture("a.png", picture)
    frame = draw_sized(WIDTH, HEIGHT, "glow a.png --radius 4 -n 1")[0]
    assert largest_difference(frame, glowing(picture, 4, 0.5, 1, "edge")) < 2


def moved(plane, shift):
    for axis, by in zip((1, 0), shift):
        whole = int(np.floor(by))
        near, far = np.roll(plane, whole, axis), np.roll(plane, whole + 1, axis)
        plane = near + (by - whole) * (far - near)
    return plane


@pytest.mark.parametrize("shift, radius", [([3, 2], 0), ([-7.25, 1.5], 1), ([0, -5], 4)])
def test_a_shadow(shift, radius):
    own = premultiplied(smooth())
    cast = blurred(moved(own[..., 3], shift), radius or 0.01, "constant") / 255
    share = 0.8 * cast * (1 - own[..., 3] / 255)
    frame = smooth(f"shadow, shift: {shift}, radius: {radius}, color: '#2040ffcc'")
    assert largest_difference(premultiplied(frame), own + share[..., None] * [32, 64, 255, 255]) < 2


def outlined(picture, width, distance):
    own = premultiplied(picture)
    reach = range(-int(width) - 1, int(width) + 2)
    dilated = np.max(
        [
            np.roll(own[..., 3], (y, x), (0, 1)) - 255 * max(distance(x, y) - width, 0)
            for x in reach
            for y in reach
        ],
        0,
    )
    return own + (dilated - own[..., 3])[..., None] * [1, 0, 0, 1]


def chessboard(x, y):
    return max(abs(x), abs(y))


@pytest.mark.parametrize("corners, distance", [("auto", np.hypot), ("square", chessboard)])
@pytest.mark.parametrize("width", [0, 0.4, 1, 2.5, 13])
def test_an_outline(width, corners, distance):
    frame = smooth(f"outline, width: {width}, color: red, corners: {corners}")
    assert largest_difference(premultiplied(frame), outlined(smooth(), width, distance)) < 2


@pytest.mark.parametrize("option, pixels", [("", 3), ("width: 1,", 1), ("width: 4.4,", 4)])
def test_an_outline_follows_the_squares_of_pixel_art(option, pixels):
    art = noise(8, 8, 3)
    art[(art == art[0, 0]).all(-1)] = 0
    save_picture("art.png", art)
    layer = "input: art.png, fit: none, zoom: 3"
    frame = frames(f"{layer}, effect: outline, {option} color: red")[0]
    assert largest_difference(frame, outlined(frames(layer)[0], pixels, chessboard)) == 0


@pytest.mark.parametrize("effect", ["glow", "shadow, color: white", "outline, color: white"])
def test_white_does_not_darken_at_its_edge(effect):
    frame = frames(f"fill: white, size: [9, 9], offset: [0.5, 0.5], effect: {effect}")[0]
    assert (frame[..., 3] > 0).sum() > 100 and frame[frame[..., 3] > 0][:, :3].min() == 255


def test_a_shadow_follows_an_outline():
    outline = "{effect: outline, width: 3}"
    alone = smooth(outline)[..., 3]
    both = smooth(f"[{outline}, {{effect: shadow, shift: [0, 26], radius: 0, color: red}}]")
    assert largest_difference(both[47:, :, 3], alone[21:38]) == 0


@pytest.mark.parametrize("last", ["darius, depth: 0", "earthbound, depth: 0", "haze, depth: 0"])
def test_a_later_sway_does_not_cut_them(last):
    frame, expected = smooth(f"[{ALL}, {{effect: {last}}}]"), smooth(f"[{ALL}]")
    assert largest_difference(premultiplied(frame), premultiplied(expected)) < 2


def test_later_water_cuts_them_only_at_the_bottom():
    frame, dry = smooth(f"[{ALL}, {{effect: water, line: 1}}]"), smooth(f"[{ALL}]")
    assert dry[..., 40:, :, :].any() and not frame[..., 40:, :, :].any()
    above = np.s_[..., :40, :, :]
    assert largest_difference(premultiplied(frame[above]), premultiplied(dry[above])) < 2


def test_a_later_scroll_wraps_a_glow_and_does_not_cut_its_top():
    layer = "fill: white, size: [20, 8], effect: [{effect: glow, radius: 3}, scroll]"
    alpha = frames(layer, "-r 3")[1, :, 38:58, 3]
    column = blurred(np.pad(np.ones((8, 1)), [(28, 28), (0, 0)]), 3, "edge") * 255
    assert largest_difference(alpha[:28], column[:28].repeat(20, 1)) < 2


@pytest.mark.parametrize("x", [-30, -25, -5])
def test_they_show_before_their_layer_enters(x):
    layer = f"{SPRITE}, anchor: left, offset: [%d, 0], effect: [{ALL}]"
    inside = premultiplied(frames(layer % (48 + x))[..., 48:, :])
    assert largest_difference(premultiplied(frames(layer % x, width=48)), inside) < 2


def test_a_chain_on_a_zooming_picture_does_not_fade_at_the_frames_edge():
    layer = "fill: white, zoom: {0s: 1, 1s: 1.5}, effect: [blur, {effect: glow, radius: 9}, shadow]"
    assert frames(layer, "-r 3").min() == 255


def test_every_cpu_and_thread_count_gives_the_same_bits():
    effects = f"[{ALL}, {{effect: blur, radius: {{0s: 0, 1s: 9}}}}]"
    layer = f"{SPRITE}, zoom: 2.3, filter: linear, rotate: {{0s: 0, 1s: 20}}, effect: {effects}"
    first = frames(layer, "-r 6 -j 1 --cpu c")
    for level in SIMD_LEVELS:
        assert largest_difference(frames(layer, f"-r 6 -j 3 --cpu {level}"), first) == 0


def test_a_layers_glow_does_not_open_the_edges_of_its_shots_effect():
    film = "{size: 96x64, shots: [{effect: darius, layers: [{%s}]}]}"
    layer = "fill: white, size: [96, 40], effect: glow, radius: 1"
    assert draw_film(film % layer, "-n 1")[0, 20:44].min() == 255


def test_an_outline_round_a_frame_of_pixel_art_is_crisp():
    art = noise(8, 8, 3)
    art[(art == art[0, 0]).all(-1)] = 0
    save_picture("art.png", art)
    layer = "input: art.png, fit: none, zoom: 3"
    frame = frames(layer, "-n 1 --then outline:width=3:color=red")[0]
    assert largest_difference(frame, outlined(frames(layer)[0], 3, chessboard)) == 0


def test_the_default_outline_is_at_least_a_pixel():
    frame = premultiplied(smooth("outline, color: red"))
    assert largest_difference(frame, outlined(smooth(), 1, np.hypot)) < 2
