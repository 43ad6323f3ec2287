"""Materials, light, fog and the final passes, against values worked out from docs/scenes.md."""
import numpy as np
import pytest
from harness import draw_sized, largest_difference, save
from light import to_srgb

# 10 pixels to the metre at z = 0, with the origin in the middle, and no light but a white ambient.
STUDIO = """\
eye: [0, 0, 10]
target: [0, 0, 0]
fov: 90
wobble: 0
dissolve: 0
bloom: 0
occlusion: 0
rim: black
sun-strength: 0
sun-color: white
ambient: white
bounce: white
antialias: 0
sky-top: black
sky-horizon: black
sky-bottom: black
objects:
"""
SUNLIT = "--ambient black --bounce black --sun-strength 1 --sun-elevation 0"


def wall(material=None):
    painted = f", material: {material}" if material else ""
    return f"{{shape: box, size: [16, 16, 1], at: [0, -8, -0.5]{painted}}}"


def card(z, material):
    return f"{{shape: box, size: [2, 2, 0.01], at: [0, -1, {z}], material: {material}}}"


def shoot(objects, options=""):
    save("a.yaml", STUDIO + "".join(f"- {item}\n" for item in objects))
    (frame,) = draw_sized(200, 200, f"mirage a.yaml -n 1 {options}")
    return frame


def red_of(objects, options=""):
    return shoot(objects, options)[..., 0]


def rolled_off(light):
    excess = np.maximum(light - 0.6, 0)
    return light - excess + 0.45 * excess / (excess + 0.45)


def assert_light(levels, light):
    """Dithering and rounding each move a level by up to a half."""
    assert largest_difference(levels, to_srgb(light)) <= 1.3


def test_gradients_run_along_their_lines():
    def graded(angle):
        gradient = f"{{from: black, to: white, origin: -4, length: 8, angle: {angle}}}"
        return red_of([wall(f"{{all: blue, front: {gradient}}}")])

    pixels = np.arange(30, 170)
    light = np.clip(((pixels + 0.5 - 100) / 10 + 4) / 8, 0, 1)
    assert_light(graded(90)[77, pixels], rolled_off(light))
    assert_light(graded(0)[199 - pixels, 77], rolled_off(light))


@pytest.mark.parametrize(
    "eye, level",
    [
        ("9,0,0", 0x20),
        ("-9,0,0", 0x40),
        ("0,9,0.01", 0x60),
        ("0,-9,0.01", 0x80),
        ("0,0,9", 0xA0),
        ("0,0,-9", 0xC0),
    ],
)
def test_each_way_has_its_own_colour(eye, level):
    box = """{shape: box, at: [0, -0.5, 0], material: {
        right: '#200000', left: '#400000', top: '#600000',
        bottom: '#800000', front: '#a00000', back: '#c00000'}}"""
    assert abs(red_of([box], f"--eye {eye}")[100, 100] - level) <= 1


@pytest.mark.parametrize("angle", range(0, 170, 25))
def test_sunlight_is_half_lambert_or_in_steps(angle):
    sun = f"{SUNLIT} --shadow-distance 0 --sun-azimuth {angle}"
    light = (0.5 * np.cos(np.radians(angle)) + 0.5) ** 2
    assert_light(red_of([wall()], sun)[100, 100], rolled_off(light))
    assert_light(red_of([wall()], f"{sun} --toon 2")[100, 100], rolled_off(round(2 * light) / 2))


def test_a_shadow_falls_away_from_the_sun_in_its_colour():
    sun = f"{SUNLIT} --sun-azimuth 45 --shadow-color '#808080'"
    light, grey = (0.5 * 0.5**0.5 + 0.5) ** 2, 0.2159
    red = red_of([wall(), card(3, "{shadow: true}")], sun)
    assert_light(red[100, 70], light * grey)
    assert_light(red[100, 55], rolled_off(light))
    assert_light(red[85, 70], rolled_off(light))
    assert_light(red[100, 130], rolled_off(light))
    assert_light(red_of([wall(), card(3, "{shadow: false}")], sun)[100, 70], rolled_off(light))


def test_fog_thickens_with_depth_and_mist_thins_with_height():
    dark = [wall("black")]
    assert_light(red_of(dark, "--fog 11,20 --fog-color white --fog-strength 0.6")[100, 100], 0)
    assert_light(red_of(dark, "--fog 5,15 --fog-color white --fog-strength 0.6")[100, 100], 0.3)
    assert_light(red_of(dark, "--far-fog 2,9 --far-fog-color white")[100, 100], 1)
    misty = red_of(dark, "--mist -2,2 --mist-color white --mist-strength 0.5")
    assert_light(misty[130, 100], 0.5)
    assert_light(misty[70, 100], 0)


def test_only_bright_things_bloom():
    row = red_of([card(0, "{emit: 4}")], "--bloom 1")[100]
    assert row[113] > row[125] > 10
    assert abs(row[113] - row[86]) <= 6
    assert red_of([card(0, "{emit: 0.2}")], "--bloom 1")[100, 113] == 0


def test_smoothing_comes_nearer_to_many_samples():
    slab = ["{shape: box, size: [9, 7, 0.01], at: [0, -3, 0], roll: 17}"]
    best = shoot(slab, "--antialias 4")
    hard, smoothed, sampled = (abs(shoot(slab, f"--antialias {n}") - best).mean() for n in range(3))
    assert smoothed < 0.7 * hard
    assert sampled < 0.7 * hard


def test_dither_keeps_what_lies_between_two_levels():
    mean = red_of([wall("{emit: 0.101}")])[50:150, 50:150].mean()
    assert abs(mean - to_srgb(0.101)) <= 0.3
