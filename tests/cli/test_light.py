"""Smooth edges, tone mapping, shadows and ambient occlusion, in the lit looks."""
import colorsys

import numpy as np
import pytest
from harness import SANITIZED, SOURCE, draw_sized, largest_difference, save, share_within, succeed

FACING = dict(eye=[0, 0, 3], target=[0, 0, 0], bloom=0, wobble=0, dissolve=0)
BLACK_SKY = {f"sky-{part}": "black" for part in ("top", "horizon", "bottom")}
# A white sun and nothing else, so that a shadow is black.
ONLY_SUN = {"ambient": "black", "bounce": "black", "rim": "black", "shadow-color": "black"}
GROUND = dict(shape="box", size=[400, 1, 400], at=[0, -1, 0])


def shoot(scene, options="", size=(64, 64), effect="still"):
    save("s.json", scene)
    return draw_sized(*size, f"{effect} s.json -n 1 {options}")[0].astype(int)


def shining(color, emit, **shape):
    return dict(shape="box", material=dict(color=color, emit=emit), **shape)


def test_a_line_thinner_than_a_pixel_has_no_gaps():
    half_a_pixel = 0.027
    line = shining("white", 1, size=[half_a_pixel, 8, 0.001], at=[0.3, -4, 0], roll=4)
    light = (shoot({**FACING, **BLACK_SKY, "objects": [line]})[..., 1] / 255) ** 2.2
    assert largest_difference(light.sum(axis=1), np.full(64, 0.5)) <= 0.3


def test_the_default_is_as_smooth_as_four_shaded_samples_with_holes_and_glows():
    wall = dict(shape="box", size=[14, 9, 1], at=[0, -4, -12], roll=11, material="#304060")
    scene = {**FACING, **BLACK_SKY, "dissolve": 16, "objects": [wall]}
    hard, default, sampled, best = (
        shoot(scene, f"--antialias {n}", (160, 120), "mirage") for n in (0, 1, 2, 4)
    )
    errors = [np.sqrt(np.mean((frame - best) ** 2)) for frame in (hard, default, sampled)]
    assert errors[1] < 0.5 * errors[0]
    assert errors[1] < 1.1 * errors[2]


def test_translucent_triangles_meet_without_a_seam():
    pane = dict(shape="box", size=[9, 9, 0.01], at=[0, -4.5, 0], roll=9)
    pane["material"] = dict(color="white", emit=1, opacity=0.6)
    frame = shoot({**FACING, **BLACK_SKY, "objects": [pane]})
    assert np.ptp(frame[..., :3]) <= 2
    assert abs(frame[32, 32, 0] - 203) <= 1


def test_glass_tints_a_background():
    pane = dict(shape="box", size=[9, 9, 0.01], at=[0, -4.5, 0])
    pane["material"] = dict(color="#ff2020", transmission=1, roughness=0)
    red, green, blue, _ = shoot({**FACING, "objects": [pane]}, "--background white")[32, 32]
    assert red > 200 and red - green > 50 and abs(green - blue) < 10


@pytest.mark.parametrize("color", ["#ff8434", "#3080ff", "#40ff90", "#ff30a0"])
def test_a_bright_colour_keeps_its_hue_and_pales(color):
    def hue_and_saturation(levels):
        hue, saturation, _ = colorsys.rgb_to_hsv(*levels)
        return 360 * hue, saturation

    emits = (1, 4, 16)
    boxes = [
        shining(color, emit, size=[1, 2, 0.01], at=[i - 1, -1, 0]) for i, emit in enumerate(emits)
    ]
    row = shoot({**FACING, "objects": boxes})[32, [13, 32, 50], :3]
    assert largest_difference(row[0], list(bytes.fromhex(color[1:]))) <= 1
    hues, saturations = zip(*map(hue_and_saturation, row))
    assert np.ptp(hues) < 20
    assert saturations[0] > saturations[1] > saturations[2] > 0.1


def test_white_keeps_its_form_under_a_strong_sun():
    ball = dict(shape="sphere", size=[3, 3, 3], at=[0, -1.5, -1], sides=48)
    sun = {"sun-strength": 2, "sun-color": "white", "sun-azimuth": 0, "sun-elevation": 0}
    row = shoot({**FACING, **ONLY_SUN, **sun, "objects": [ball]})[32, [32, 44, 49, 52], 0]
    assert 255 > row[0] > row[1] > row[2] > row[3] > 150


def test_shadows_are_crisp_near_and_still_there_far_off():
    """The sun is overhead, and each roof is above the view."""
    roofs = [
        dict(shape="box", size=[width, 0.1, depth], at=[width / 2, 40, -distance])
        for width, depth, distance in [(9, 2, 4), (90, 40, 100)]
    ]
    scene = {**FACING, **ONLY_SUN, "eye": [0, 3, 0], "target": [0, 3, -9], "fov": 90}
    scene |= {"sun-elevation": 90, "occlusion": 0, "objects": [GROUND, *roofs]}
    frame = shoot(scene, size=(640, 400))[..., 0]
    near, far = frame[200 + 200 * 3 // 4], frame[200 + 200 * 3 // 100]
    assert near[:318].min() > 200 and near[323:630].max() < 5
    assert far[250:316].min() > 200 and far[326:390].max() < 5


@pytest.mark.parametrize("elevation, azimuth", [(6, 40), (9, 170), (20, 95), (50, -60)])
def test_open_ground_has_no_streaks_or_occlusion(elevation, azimuth):
    scene = {**FACING, **ONLY_SUN, "eye": [0, 1.7, 0], "target": [0, 0, -6], "objects": [GROUND]}
    scene |= {"sun-elevation": elevation, "sun-azimuth": azimuth}
    ground = shoot(scene, size=(160, 120))[36:, :, 0]
    assert ground.min() > 120 and np.ptp(ground) <= 2


def test_the_ground_darkens_where_a_thing_stands_on_it():
    def ground_before(height):
        post = dict(shape="cylinder", size=[0.6, 2, 0.6], at=[0, height, 0])
        scene = {**FACING, "eye": [0, 2, 3], "shadow-distance": 0, "objects": [GROUND, post]}
        return shoot(scene, size=(200, 200))[[110, 170], 100, 0]

    (at_foot, away), (under_floating, _) = ground_before(0), ground_before(1.5)
    assert at_foot < away - 8
    assert abs(under_floating - away) <= 2


def test_the_floors_shadow_lies_beneath_and_is_black_with_alpha():
    """A ball rests on the floor in the middle of the frame."""
    ball = dict(shape="sphere", size=[2, 2, 2])
    scene = {**FACING, "eye": [0, 2.5, 5], "look": "studio", "occlusion": 0, "objects": [ball]}
    frame = shoot(scene, "--background transparent", (160, 160))
    assert largest_difference(frame[86, 80], [0, 0, 0, 128]) <= 2
    assert frame[86, 20, 3] == frame[86, 140, 3] == frame[120, 80, 3] == 0
    assert len(np.unique(frame[86:100, 80, 3])) >= 4


def test_a_frame_keeps_nothing_of_the_shadows_before_it():
    """The camera flies far enough to move the maps, and the walker's shadow lies over them."""
    job = f"mirage {SOURCE}/samples/torii.yaml -r 1 --threads 1"
    frames = draw_sized(96, 54, f"{job} -n 10")
    for start in (4, 9):
        assert np.array_equal(draw_sized(96, 54, f"{job} --start {start} -n 1")[0], frames[start])


def test_a_scatter_that_takes_several_chunks_looks_as_its_visible_part():
    """All its copies are in view, but inside a crate, as is their shadow."""
    pane = dict(shape="box", size=[2, 2, 0.01], at=[1, -1, 1], material=dict(opacity=0.5))
    crate = dict(shape="box", size=[2, 2, 2], at=[0, -1, -1], turn=25, material="#6080c0")
    floor = dict(shape="box", size=[9, 0.1, 9], at=[0, -1.1, 0])
    # These copies are listed last, so they come in the last opaque chunk.
    ball = dict(shape="sphere", at=[-1, -1, 0.5], repeat=dict(count=2, step=[0, 1, 0]))
    hidden = dict(shape="cone", size=[0.01] * 3, at=[0, 0, -1], sides=48)
    hidden["scatter"] = dict(count=60000, area=[0.5, 0, 0.5])
    for look in ("dusk", "plain"):
        scene = {**FACING, "look": look, "unit": 1, "shadow-distance": 5}
        expected = shoot({**scene, "objects": [pane, crate, floor, ball]})
        actual = shoot({**scene, "objects": [pane, crate, floor, hidden, ball]})
        # Where the ball hides part of a pixel, the rest was shaded at a slightly different point.
        assert (
            share_within(actual, expected, 0) > 0.99 and largest_difference(actual, expected) < 10
        )


@pytest.mark.skipif(SANITIZED, reason="the sanitizer reserves terabytes of addresses")
def test_memory_does_not_grow_with_the_copies_in_view():
    field = dict(shape="cone", sides=6, scatter=dict(count=1000000, area=[300, 0, 300]))
    save("s.json", {"shadow-distance": 0, "objects": [field]})
    succeed("/usr/bin/time -f %M -o peak rasterfx still s.json -j 2 -s 320x180 -n 1 -o a.png")
    with open("peak") as peak:
        assert int(peak.read()) < 350_000
