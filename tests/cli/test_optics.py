"""Water, depth of field, shafts of light, and the cameras that sprite sheets need."""
import json

import numpy as np
import pytest
from harness import covered, draw_sized, largest_difference, load_picture, save, succeed
from light import to_linear

# Only emitted light shows, with no fog, bloom or mirage.
DARK = """\
look: day
wobble: 0
dissolve: 0
bloom: 0
occlusion: 0
fog-strength: 0
mist-strength: 0
far-fog: [900, 1000]
halo: 0
sun-size: 0
sky-top: black
sky-horizon: black
sky-bottom: black
"""
LEVEL = "eye: [0, 1, 10]\ntarget: [0, 1, 0]\nfov: 40\n"
WHITE = "material: {color: white, emit: 1}"
LAMP = "shape: box, size: [1, 1, 0.01], material: {color: red, emit: 1}"


def play(settings, objects, options="-n 1", size=120):
    save("a.yaml", DARK + settings + "objects:\n" + "".join(f"- {{{o}}}\n" for o in objects))
    return draw_sized(size, size, f"still a.yaml {options}")


def water(keys, level=0):
    return (
        f"shape: box, size: [60, 0.1, 60], at: [0, {level - 0.1}, 0], "
        f"material: {{color: black, emit: 1, {keys}}}"
    )


@pytest.mark.parametrize("lens", ["", "ortho: 8\nelevation: 20\n"])
def test_still_water_shows_what_a_world_turned_upside_down_would(lens):
    above, sunk = f"{LAMP}, at: [1, 1.25, 0]", f"{LAMP}, at: [-2, -1.5, 0]"
    mirrored = play(LEVEL + lens, [above, sunk, water("reflect: 1", level=0.25)])
    expected = play(LEVEL + lens, [above, f"{LAMP}, at: [1, -1.75, 0]"])
    assert (expected[..., 0] > 128).sum() > 400
    assert (np.abs(mirrored - expected).max(axis=-1) > 128).sum() < 25


def test_less_reflection_is_dimmer_and_ripples_move_in_a_loop():
    lamp = f"{LAMP}, at: [0, 1, 0]"
    full, half = (play(LEVEL, [lamp, water(f"reflect: {r}")])[0, 80:, :, 0] for r in (1, 0.3))
    assert 40 < half.max() < full.max() - 40
    frames = play(LEVEL + "duration: 4\n", [lamp, water("ripple: 0.05")], "-r 1 -n 5")
    assert largest_difference(frames[0, :75], frames[1, :75]) == 0
    assert largest_difference(frames[0], frames[1]) > 60
    assert largest_difference(frames[0], frames[4]) == 0


def edge_width(frame):
    """That of the disc whose blur takes as long to go from a tenth to nine tenths."""
    light = to_linear(frame[len(frame) // 2, :, 1])
    return ((light > 0.1) & (light < 0.9)).sum() / 0.687


@pytest.mark.parametrize("depth, share", [(10, 0), (20, 0.5), (500, 0.98), (5, 1), (4, 1.5)])
def test_the_blur_is_a_thin_lenss(depth, share):
    wall = f"shape: box, size: [400, 800, 0.001], at: [200, -400, {10 - depth}], {WHITE}"
    (frame,) = play(LEVEL + "aperture: 0.05\nfocus: 10\n", [wall], size=400)
    assert edge_width(frame) == pytest.approx(share * 0.05 * 400, rel=0.2, abs=1.5)


def test_a_blurred_background_does_not_spill_over_what_is_sharp():
    objects = [f"shape: box, size: [400, 800, 1], at: [0, -400, -200], {WHITE}", LAMP]
    sharp, soft = (play(LEVEL + f"aperture: {a}\n", objects) for a in (0, 0.05))
    is_lamp = sharp[..., 1] < 3
    assert is_lamp.sum() > 200
    assert soft[is_lamp][:, 1].max() < 30


def test_a_shaft_fades_at_its_sides_and_ends():
    (frame,) = play(LEVEL, [f"shape: shaft, size: [3, 6, 3], at: [0, -2, 0], {WHITE}"])
    for line in to_linear(frame[50, :, 1]), to_linear(frame[:, 60, 1]):
        assert line.max() > 0.5 and line[0] == line[-1] == 0
        assert np.abs(np.diff(line)).max() < 0.15


@pytest.mark.parametrize(
    "view, size",
    [
        ("--azimuth 0 --elevation 0", (10, 20)),
        ("--azimuth 90 --elevation 0", (40, 20)),
        ("--azimuth 0 --elevation 90", (10, 40)),
        ("--azimuth 0 --elevation 30", (10, 37)),
    ],
)
def test_an_orthographic_view_has_the_height_given(view, size):
    box = [f"shape: box, size: [1, 2, 4], {WHITE}"]
    (frame,) = play("", box, f"--ortho 12 {view} --antialias 0 -n 1")
    y, x = np.nonzero(frame[..., 0] > 128)
    assert (np.ptp(x) + 1, np.ptp(y) + 1) == pytest.approx(size, abs=1)


def test_an_azimuth_and_an_elevation_are_an_eye():
    objects = ["shape: box", f"{LAMP}, at: [1, 0, 1]"]
    turned = play("eye: [0, 0, 8]\ntarget: [0, 0, 0]\nazimuth: 90\nelevation: 30\n", objects)
    placed = play(f"eye: [{8 * 0.75 ** 0.5}, 4, 0]\ntarget: [0, 0, 0]\n", objects)
    assert turned[..., 0].max() > 128
    assert (np.abs(turned - placed).max(axis=-1) > 8).sum() < 5


def test_a_sprite_sheet_has_a_crisp_row_for_each_way():
    succeed(
        "rasterfx outline $SOURCE/samples/walker.glb --animation Walk --ortho 2 --elevation 0 "
        "--antialias 0 -s 48x64 -r 4 --background transparent --then palette "
        "--each azimuth=90,270 --atlas -o a.png"
    )
    with open("a.json") as file:
        assert [tag["name"] for tag in json.load(file)["meta"]["frameTags"]] == ["90", "270"]
    left, right = np.split(load_picture("a.png")[:, :48], 2)
    assert set(left[..., 3].flat) == {0, 255}
    assert covered(left).sum() > 400
    assert (covered(left) != covered(right)[:, ::-1]).sum() < 10
