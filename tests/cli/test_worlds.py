"""Scene files: their errors, copies, motion and cameras, and the samples."""
import re
import shutil
from collections import namedtuple
from pathlib import Path

import numpy as np
import pytest
from harness import (
    RED,
    SOURCE,
    covered,
    draw_sized,
    is_color,
    largest_difference,
    refuse,
    save,
    share_within,
    succeed,
)

BARE = "look: plain\nwobble: 0\ndissolve: 0\n"
# Nearly without perspective: 20 pixels to the metre in a frame 200 high.
FAR_OFF = BARE + "eye: [0, 0, 500]\ntarget: [0, 0, 0]\nfov: 1.14588\n"

# The last two are just outside.
Bounds = namedtuple("Bounds", "left top right bottom")


@pytest.fixture(autouse=True)
def walker(scratch_folder):
    shutil.copy(SOURCE / "samples/walker.glb", ".")


def scene_of(*objects, settings=FAR_OFF):
    return settings + "objects:\n" + "".join(f"- {{{keys}}}\n" for keys in objects)


def play(scene, options, width=200, height=200):
    save("a.yaml", scene)
    return draw_sized(width, height, f"mirage a.yaml {options}")


def first_frame(scene, options=""):
    return play(scene, f"-n 1 {options}")[0]


def red_bounds(frame):
    y, x = np.nonzero(is_color(frame, RED))
    return Bounds(x.min(), y.min(), x.max() + 1, y.max() + 1)


def test_the_ground_lifts_an_object_once():
    hill = "shape: box, size: [8, 2, 8], ground: true"
    pebble = "shape: box, material: red, on-ground: true"
    alone = red_bounds(first_frame(scene_of(hill, pebble)))
    grouped = red_bounds(first_frame(scene_of(hill, f"on-ground: true, group: [{{{pebble}}}]")))
    assert alone.bottom == 60
    assert grouped == alone


def test_naming_the_usual_look_keeps_the_files_own():
    scene = scene_of("shape: box", settings="sky-top: red\n")
    assert largest_difference(first_frame(scene), first_frame(scene, "--look dusk")) == 0


@pytest.mark.parametrize(
    "scene, place, word",
    [
        ("objects:\n  - {shape: bax}\n", "a.yaml:2:13: ", "box"),
        ("objects:\n  - shape: box\n    sise: [1, 1, 1]\n", "a.yaml:3:5: ", "size"),
        ("objects:\n  - {shape: box, material: stone}\n", "a.yaml:2:28: ", "stone"),
        ("objects:\n  - {model: gone.glb}\n", "a.yaml:2:13: ", "gone.glb"),
        ("objects:\n  - {model: [a.glb, b.glb]}\n", "a.yaml:2:13: ", "model must be one name"),
        ("objects:\n  - {use: [a, b]}\n", "a.yaml:2:11: ", "use must be one name"),
        ("bloom: lots\nobjects: [{shape: box}]\n", "a.yaml:1:8: ", "lots"),
        ("objects:\n  - {shape: box\n", "a.yaml:3:1: ", ""),
        ("objects: [{shape: box, repeat: {count: 99, scale: 2}}]\n", "a.yaml:1:32: ", "copy 15"),
        ("look: day\nfov:\u00a040\nobjects: [{shape: box}]\n", "a.yaml:", "no-break space"),
        ("things: {a: {use: a}}\nobjects: [{use: a}]\n", "a.yaml:1:", ""),
        ("objects: [{shape: box, scatter: {count: 3000000}}]\n", "a.yaml:1:41: ", "2000000"),
    ],
)
def test_errors_give_the_line_and_column(scene, place, word):
    save("a.yaml", scene)
    assert word in refuse(place, "rasterfx mirage a.yaml -o a.png")


@pytest.mark.parametrize("shape", ["box", "cylinder", "cone", "sphere"])
def test_a_shape_stands_on_its_origin_at_its_size(shape):
    scene = scene_of(f"shape: {shape}, size: [4, 3, 1], at: [1, -2, 0], material: '#ff0000'")
    assert largest_difference(red_bounds(first_frame(scene)), (80, 80, 160, 140)) <= 1


def test_a_repeat_is_its_copies_written_out():
    repeated = first_frame(
        scene_of(
            "use: post, at: [-3, -1, 0], repeat: {count: 3, step: [3, 1, 0], turn: 90}",
            settings=FAR_OFF + "things: {post: {shape: box, size: [1, 2, 0.5]}}\n",
        )
    )
    written = first_frame(
        scene_of(
            "shape: box, size: [1, 2, 0.5], at: [-3, -1, 0]",
            "shape: box, size: [0.5, 2, 1]",
            "shape: box, size: [1, 2, 0.5], at: [3, 1, 0]",
        )
    )
    assert covered(repeated).sum() == (2 + 1 + 2) * 20**2
    assert largest_difference(repeated, written) == 0


def test_a_repeat_scales_each_copy_from_the_one_before():
    scene = scene_of(
        "shape: box, size: [2, 2, 0.1], repeat: {count: 3, step: [2, 0, 0], scale: 0.5}"
    )
    assert covered(first_frame(scene)).sum() == (4 + 1 + 0.25) * 20**2


def scatter(seed):
    return first_frame(
        scene_of(
            "shape: box, size: [0.2, 0.2, 0.2], material: '#ff0000', "
            f"scatter: {{count: 300, area: [8, 4, 0], clear: 2, turn: 0, seed: {seed}}}"
        )
    )


def test_a_scatter_follows_its_seed():
    frame = scatter(1)
    assert largest_difference(frame, scatter(1)) == 0
    assert largest_difference(frame, scatter(2)) == 255


def test_a_scatter_fills_its_area_but_for_its_clear_strip():
    frame = scatter(1)
    box = red_bounds(frame)
    assert largest_difference((box.left, box.right), (20, 180)) <= 3
    assert not frame[:, 83:117].any()


def test_a_traveller_keeps_its_speed_and_stays_on_the_ground():
    slope = "shape: box, size: [12, 0.01, 2], roll: 20, ground: true"
    traveller = (
        "shape: box, size: [0.2, 1, 0.2], material: '#ff0000', "
        "speed: 2, path: [[-4, 0, 0], [4, 0, 0]]"
    )
    frames = play(scene_of(slope, traveller), "-r 2")
    assert len(frames) in (8, 9)
    left, top, right, _ = np.transpose([red_bounds(frame) for frame in frames[:-1]])
    ground = ((left + right) / 2 - 100) * np.tan(np.radians(20))
    assert largest_difference(100 - top[1:], 20 + ground[1:]) <= 1.5
    assert np.diff(left) == pytest.approx(19.4, abs=1.5)


@pytest.mark.parametrize("speed", [0.5, 1, 2])
def test_feet_do_not_slide_at_any_speed(speed):
    scene = scene_of(f"model: walker.glb, speed: {speed}, path: [[-1.5, 0, 0], [1.5, 0, 0]]")
    frames = play(scene, f"--eye 0,0,50 -r {30 * speed}", 400, 100)
    # Seen from ground level, the lowest row holds only the soles that are down.
    touched = covered(frames[:, 49]).any(axis=0)
    # Six footprints of about 25 cm; a sliding foot would smear over all 3 m.
    assert 100 <= touched.sum() <= 200


@pytest.mark.parametrize("camera", ["follow", "side"])
def test_a_camera_keeps_the_traveller_in_place(camera):
    traveller = "shape: box, material: '#ff0000', path: [[0, 0, 0], [12, 0, 0]]"
    frames = play(scene_of(traveller, settings=BARE), f"--camera {camera} -r 1")
    assert len(frames) == 10
    corners = [red_bounds(frame)[:2] for frame in frames[2:8]]
    assert largest_difference(corners, corners[:1] * 6) <= 1


PANNING = """\
fov: 1.14588
eye: {0s: [0, 0, 500], 2s: [4, 0, 500], ease: linear}
target: {0s: [0, 0, 0], 2s: [4, 0, 0], ease: linear}
"""


@pytest.mark.parametrize(
    "options, lefts", [("", [90, 70, 50, 30]), ("-n 4 --eye 0,0,500 --target 0,0,0", [90] * 4)]
)
def test_keyframes_move_the_camera_unless_options_override_them(options, lefts):
    scene = scene_of("shape: box, material: '#ff0000'", settings=BARE + PANNING)
    assert [red_bounds(frame).left for frame in play(scene, f"-r 2 {options}")] == lefts


@pytest.mark.parametrize(
    "name, encoding, newline", [("B.YML", "utf-8-sig", "\r\n"), ("c.yaml", "utf-16", "\n")]
)
def test_a_file_saved_on_windows_gives_the_same(name, encoding, newline):
    scene = FAR_OFF + "objects:\n  - shape: cone\n    material: '#ff0000'\n"
    Path(name).write_bytes(scene.replace("\n", newline).encode(encoding))
    assert (
        largest_difference(draw_sized(200, 200, f"mirage {name} -n 1"), [first_frame(scene)]) == 0
    )


def test_the_manuals_first_scene_renders():
    scene = re.search(r"(?ms)^```yaml\n(.*?)^```$", (SOURCE / "docs/scenes.md").read_text())[1]
    first, second = play(scene, "-r 1/4", 160, 90)
    assert share_within(first, second, 2) < 0.9


@pytest.mark.parametrize("name", ["torii", "forest"])
def test_the_samples_have_the_same_bits_everywhere(name):
    job = f"rasterfx mirage $SOURCE/samples/{name}.yaml -s 213x121 --start 3 -n 2"
    succeed(f"{job} --cpu c --threads 1 -o a.rgba")
    succeed(f"{job} --threads 3 -o b.rgba")
    succeed("cmp a.rgba b.rgba")
