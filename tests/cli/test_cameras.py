"""The reveal, the turntable, and the depths that follow a camera's target."""
import shutil

import numpy as np
import pytest
from harness import (
    SOURCE,
    covered,
    decode,
    draw_sized,
    largest_difference,
    load_picture,
    noise,
    plan,
    save,
    save_picture,
    share_within,
    succeed,
)

TURNTABLE = "--camera turntable"


@pytest.fixture(autouse=True)
def walker(scratch_folder):
    shutil.copy(SOURCE / "samples/walker.glb", ".")


def save_boxes(*boxes, **settings):
    save("a.json", {**settings, "objects": [{"shape": "box", **box} for box in boxes]})


def span(mask):
    """The first true index, and the one past the last."""
    indices = np.flatnonzero(mask)
    return indices[0], indices[-1] + 1


def is_red(pixels):
    return pixels[..., 0] - pixels[..., 1] > 128


def height_of(frame):
    top, bottom = span(covered(frame).any(axis=1))
    return (bottom - top) / len(frame)


@pytest.mark.parametrize(
    "source, size",
    [
        ("walker.glb --look plain", (160, 90)),
        ("walker.glb --look plain", (54, 96)),
        ("a.json --look plain --fov 10", (160, 90)),
        ("a.json --look plain", (160, 90)),
        ("a.png", (160, 90)),
    ],
)
def test_a_reveal_fills_the_frame_while_it_wavers_and_takes_shape(source, size):
    save_boxes({"size": [20, 10, 40]})
    save_picture("a.png", noise(160, 90))
    job = f"mirage {source} -r 1"
    frames = draw_sized(*size, job)
    assert min(map(height_of, frames)) >= 0.5

    steady = covered(draw_sized(*size, f"{job} --wobble 0"))
    whole = draw_sized(*size, f"{job} --wobble 0 --dissolve 0")
    formed = steady.sum(axis=(1, 2)) / covered(whole).sum(axis=(1, 2))
    assert 0.1 < formed[0] < 0.55 and formed[0] < formed[2] < formed[4] < 0.97
    for second in range(5):
        assert (covered(frames[second]) & ~steady[second]).any()
    assert largest_difference(frames[6], whole[6]) == 0


def test_a_reveal_reports_depths_that_leave_its_last_view_untouched():
    job = "mirage walker.glb --look plain --start 6 -n 1"
    lengths = plan(f"{job} -s 96x54 -o a.png")
    given = f"--wobble {lengths['wobble']:.4f} --dissolve {lengths['dissolve']:.4f}"
    assert 10 < lengths["wobble"] < lengths["dissolve"] < 100
    assert largest_difference(draw_sized(96, 54, f"{job} {given}"), draw_sized(96, 54, job)) == 0


def test_an_approach_through_given_depths_starts_far_away():
    frames = draw_sized(160, 90, "mirage walker.glb --look plain -r 1/6 -n 2 --dissolve 70")
    assert height_of(frames[0]) < 0.3 and height_of(frames[1]) > 0.75


@pytest.mark.parametrize("size, frame", [([1, 4, 1], (96, 54)), ([9, 1, 3], (54, 96))])
def test_a_turntable_keeps_its_model_whole_and_centred(size, frame):
    save_boxes({"size": size, "at": [50, 7, -20]})
    frames = draw_sized(*frame, f"mirage a.json {TURNTABLE} -r 4 --look plain")
    assert len(frames) == 24
    swept = covered(frames).any(axis=0)
    shares = []
    for axis, side in enumerate(frame):
        first, end = span(swept.any(axis=axis))
        assert first > 0.04 * side and end < 0.96 * side
        assert abs(first + end - side) <= 0.06 * side
        shares.append((end - first) / side)
    assert max(shares) > 0.75
    assert (
        largest_difference(
            frames, draw_sized(*frame, f"still a.json {TURNTABLE} -r 4 --look plain")
        )
        == 0
    )


def test_a_turntables_light_is_steady_on_the_screen():
    """A square pillar looks the same after each quarter turn, but not under an orbit."""
    save_boxes({"size": [1, 2, 1]})
    job = "still a.json -r 2/3 --look studio --shadow-distance 0"
    frames = draw_sized(64, 64, f"{job} {TURNTABLE}")
    assert share_within(frames[1:], frames[[0, 0, 0]], 3) > 0.99
    orbit = draw_sized(64, 64, f"{job} --camera orbit")
    assert share_within(orbit[0], orbit[2], 3) < 0.9


def test_a_turntable_is_in_the_studio_unless_a_look_is_named():
    def frame(options, **settings):
        save_boxes({}, **settings)
        return draw_sized(32, 32, f"still a.json -n 1 {options}")

    studio, night = frame(f"{TURNTABLE} --look studio"), frame(f"{TURNTABLE} --look night")
    assert largest_difference(studio, night) > 50
    assert largest_difference(frame(TURNTABLE), studio) == 0
    assert largest_difference(frame("", camera="Turntable"), studio) == 0
    assert largest_difference(frame(TURNTABLE, look="night"), night) == 0


@pytest.mark.parametrize(
    "job, frames",
    [
        ("mirage walker.glb --camera-time 2.7", 27),
        ("mirage walker.glb --dissolve 90", 60),
        ("still a.json --camera-time 2.7", 27),
    ],
)
def test_all_that_moves_closes_with_a_turntable(job, frames):
    """A --duration retimes nothing, so the cycles themselves must close."""
    save("a.json", {"objects": [{"model": "walker.glb", "animation": "0"}]})
    job = f"{job} {TURNTABLE} -r 10 --look plain"
    planned = plan(f"{job} -o a.mp4")
    assert planned["frames"] == frames and planned["seamless"]
    first, next_loop = (
        draw_sized(48, 48, f"{job} -n 2 --start {start}") for start in (0, frames / 10)
    )
    assert largest_difference(first, next_loop) == 0
    assert largest_difference(*first) > 0


def test_only_a_turntables_gif_is_smaller_and_slower():
    def shape(options):
        planned = plan(f"still walker.glb {TURNTABLE} {options}")
        return planned["width"], planned["height"], planned["frames"]

    assert shape("-o a.gif") == (704, 396, 120)
    assert shape("-o a.mp4 -o a.gif") == (1280, 720, 360)
    assert shape("-o a.gif -s 400x400 -r 10") == (400, 400, 60)
    job = f"rasterfx still walker.glb {TURNTABLE} -n 1 --look plain"
    succeed(f"{job} -o alone.gif; {job} -o both.gif -o both.png; cmp alone.gif both.gif")
    small, large = decode("alone.gif")[0], load_picture("both.png")
    assert abs(height_of(small[..., :3]) - height_of(large)) < 0.01


def test_the_mirage_follows_a_far_camera_and_not_a_near_one():
    def start(eye, target, *boxes, **settings):
        save_boxes({}, *boxes, eye=eye, target=target, **settings)
        return plan("mirage a.json --look plain -o a.png")["mirage_start"]

    ground = {"size": [900, 1, 900], "at": [0, -1, 0]}
    assert start([0, 0, 200], [0, 0, 0]) == pytest.approx(188, abs=1)
    assert start([0, 0, 200], [0, 0, 199]) == pytest.approx(188, abs=1)
    assert start([0, 2, 200], [0, 0, 0], ground, fov=2) == pytest.approx(188, abs=1)
    assert start([0, 0, 19], [0, 0, 0]) == pytest.approx(7, abs=1)
    assert start([0, 2, 200], [0, 0, 0], ground) == 0
    assert (
        start([0, 2, 200], [0, 0, 0], {"at": [2, 0, 0], "repeat": {"count": 40, "step": [0, 0, 5]}})
        == 0
    )
    assert start([0, 0, 200], [0, 0, 0], dissolve=150) == 0
    assert start([0, 0, 200], [0, 0, 0], **{"mirage-start": 7}) == 7


def test_a_target_stays_whole_as_the_camera_flies_down_to_it():
    eye = {"0s": [0, 40, 120], "2s": [0, 3, 70], "4s": [0, 3, 10]}
    target = {"size": [6, 6, 0.1], "material": "red"}
    save_boxes(target, {"size": [300, 1, 300], "at": [0, -1, 0]}, eye=eye, target=[0, 3, 0])
    frames, whole = (
        is_red(draw_sized(64, 64, f"{effect} a.json --look plain --wobble 0 -r 1")).sum(axis=(1, 2))
        for effect in ("mirage", "still")
    )
    assert whole.min() > 0 and list(frames) == list(whole)


@pytest.mark.parametrize("camera, start", [("follow", 0), ("side", 41)])
def test_a_walkers_camera_keeps_its_start(camera, start):
    save_boxes({"path": [[0, 0, 0], [9, 0, 0]]}, camera=camera)
    assert plan("mirage a.json -o a.png")["mirage_start"] == pytest.approx(start, abs=0.01)


@pytest.mark.parametrize(
    "job, is_hard",
    [
        ("still a.json --pixel 2", True),
        ("still a.json --pixel 2 --antialias 1", False),
        ("still smooth.json --pixel 2", False),
        ("render film.json --pixel 2", True),
        ("render blocks.json", True),
        ("render outer.json --pixel 2", True),
        ("render outer.json", False),
    ],
)
def test_big_pixels_are_not_smoothed(job, is_hard):
    save_boxes({"roll": 20}, bloom=0, antialias=2)
    shutil.copy("a.json", "smooth.json")
    save_boxes({"roll": 20}, bloom=0)
    film = {"size": "64x64", "shots": [{"layers": [{"input": "a.json", "sky": False}]}]}
    save("film.json", film)
    save("blocks.json", {**film, "pixel": 2})
    save("outer.json", {"size": "64x64", "shots": [{"layers": [{"film": "film.json"}]}]})
    alphas = np.unique(draw_sized(64, 64, f"{job} -n 1 --background transparent")[..., 3])
    assert (list(alphas) == [0, 255]) == is_hard and alphas.max() == 255


def random_shot(random, index):
    """One layer whose camera looks at a box, from any distance and at any scale."""
    size = 10 ** random.uniform(-3, 3)
    centre = random.normal(size=3) * size * 10
    fov = 10 ** random.uniform(0, 2)

    def eye():
        """From just outside the box to where it is a quarter of the frame tall."""
        direction = random.normal(size=3)
        farthest = 2 / np.tan(np.radians(fov / 2))
        steps = random.choice([0.51, farthest, random.uniform(0.51, farthest)])
        return list(centre + direction / np.abs(direction).max() * size * steps)

    eyes = [eye(), eye()]
    # A target need not lie on what it points at.
    targets = [list(centre + (at - centre) * random.choice([0, 0.9, -30])) for at in eyes]
    if index % 2:
        camera = {"eye": eyes[0], "target": targets[0]}
    else:
        camera = {"eye": dict(zip(["0s", "1s"], eyes)), "target": dict(zip(["0s", "1s"], targets))}
    # A lit look with a wobble would subdivide the box, which is slow.
    fog = {"far-fog": [25, 70], "far-fog-color": "black", "wobble": 0, "shadow-distance": 0}
    look = {"look": "plain"} if index % 3 else fog
    if index % 4 < 2:
        name = f"{index}.json"
        box = {"shape": "box", "size": [size] * 3, "at": list(centre - (0, size / 2, 0))}
        save(name, {"objects": [box]})
    else:
        name = f"{index}.obj"
        corners = centre + size * (np.indices((2, 2, 2)).reshape(3, -1).T - 0.5)
        faces = ["1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4"]
        lines = [f"v {x} {y} {z}" for x, y, z in corners] + [f"f {face}" for face in faces]
        save(name, "\n".join(lines) + "\n")
    layer = {"input": name, "effect": "mirage", "fov": round(fov, 2), "sky": False}
    return {"duration": 2, "layers": [{**layer, **camera, **look}]}


def test_no_camera_gives_a_blank_frame():
    random = np.random.default_rng(1)
    save("film.json", {"shots": [random_shot(random, index) for index in range(24)]})
    frames = draw_sized(32, 32, "render film.json -r 1 --background black")
    assert len(frames) == 48
    assert list(np.flatnonzero(frames[..., :3].max(axis=(1, 2, 3)) < 40)) == []


@pytest.mark.parametrize("distance", [100, 5000])
def test_shadows_reach_a_far_target(distance):
    ground, block = {"size": [8, 0.1, 8]}, {"size": [2, 2, 2], "at": [0, 1, 0]}
    save_boxes(ground, block, eye=[0, distance, distance], target=[0, 0, 0])
    job = f"still a.json -n 1 --fov {max(400 / distance, 1)} --sun-azimuth 90 --sun-elevation 45"
    side = 48 if distance == 100 else 400
    with_shadows, without = (
        draw_sized(side, side, f"{job} --shadow-distance {reach}") for reach in (45, 0)
    )
    assert 20 < ((without - with_shadows)[..., 1] > 20).sum()
