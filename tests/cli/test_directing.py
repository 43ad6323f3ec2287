"""Steps, cues, keyframes and wind in scene files, measured in orthographic views."""
import numpy as np
import pytest
from harness import SOURCE, draw_sized, largest_difference, refuse, save, succeed

# No fog, bloom or mirage.
PLAIN = """\
look: day
wobble: 0
dissolve: 0
bloom: 0
occlusion: 0
fog-strength: 0
mist-strength: 0
far-fog: [900, 1000]
"""
FRONT = "ortho: 8\neye: [0, 0, 20]\ntarget: [0, 0, 0]\n"
SIZE = 80
PIXEL = 8 / SIZE
RED, GREEN, BLUE = (
    f"material: {{color: '{color}', emit: 1}}" for color in ("#ff0000", "#00ff00", "#0000ff")
)
CUBE = "shape: box, size: [0.4, 0.4, 0.4]"
WALKER = f"model: '{SOURCE}/samples/walker.glb'"

# It points along its own +Z, for 3 m.
NEEDLE = "group: [{shape: box, size: [0.3, 0.3, 3], at: [0, 0, 1.5]}]"


def write(objects, settings=FRONT):
    save("a.yaml", PLAIN + settings + "objects:\n" + "".join(f"- {{{o}}}\n" for o in objects))


def play(objects, options, settings=FRONT):
    """Gives a clip for each of red, green and blue."""
    write(objects, settings)
    clip = draw_sized(SIZE, SIZE, f"still a.yaml --background black {options}")
    return np.moveaxis(clip[..., :3], -1, 0)


def middles(clip):
    """The x and the y of what each frame shows, in metres."""
    light = (clip / 255) ** 2.2
    places = (np.arange(SIZE) + 0.5) * PIXEL - 4
    total = light.sum(axis=(1, 2))
    return light.sum(axis=1) @ places / total, -light.sum(axis=2) @ places / total


def near(values, metres=PIXEL / 2):
    return pytest.approx(values, abs=metres)


def test_places_follow_from_speed_and_time():
    steps = "[{wait: 1s}, {walk: [1, 0, 0], speed: 2}, {walk: [1, 0, 0]}, {walk: [3, 0, 0]}]"
    path, walk, keyed = play(
        [
            f"{CUBE}, {RED}, at: [-3, 2, 0], path: [[0, 0, 0], [6, 0, 0]], speed: 1.5",
            f"{CUBE}, {GREEN}, at: [-3, 0, 0], speed: 1, do: {steps}",
            f"{CUBE}, {BLUE}, at: ['=time - 3', '=-1 - time * time / 20', 0]",
        ],
        "-r 1 -n 7",
    )
    assert middles(path)[0] == near([-3, -1.5, 0, 1.5, 3, 3, 3])
    # Getting under way costs a quarter of a second, and so does coming to rest.
    assert middles(walk)[0] == near([-3, -3, -1.5, 0.5, 1.75, 2.75, 3])
    time = np.arange(7)
    assert middles(keyed)[0] == near(time - 3)
    assert middles(keyed)[1] == near(-0.8 - time**2 / 20)


def test_it_stops_and_turns_before_it_walks_back():
    steps = "[{walk: [1, 0, 0]}, {walk: [-2, 0, 0]}]"
    parts = f"[{{{CUBE}, {RED}}}, {{{CUBE}, {GREEN}, at: [0, 1, 1]}}]"
    body, nose, _ = play([f"group: {parts}, at: [-1, 0, 0], speed: 2, do: {steps}"], "-r 10")
    x = middles(body)[0]
    facing = middles(nose)[0] - x
    assert len(x) == pytest.approx(10 * (1.25 + 1.3 + 2), abs=1)
    assert x[13:26] == near(1)
    moves = np.abs(np.diff(x)) > 0.05
    assert facing[1:][moves] == near(np.sign(np.diff(x))[moves], PIXEL)


def test_a_turn_takes_its_duration_and_ends_facing_the_point():
    steps = "[{face: [5, 0, 0], duration: 2s}, {face: camera, duration: 1s}]"
    needle, _, _ = play([f"{NEEDLE}, {RED}, do: {steps}"], "-r 1 -n 4")
    assert middles(needle)[0] == near([0, 1.5 * np.sin(np.pi / 4), 1.5, 0])


def test_a_turn_to_the_follow_camera_keeps_going_one_way():
    steps = "[{walk: [0, 0, -40], speed: 20}, {face: camera, duration: 1s}]"
    needle, _, _ = play(
        [f"{NEEDLE}, {RED}, at: [0, 0, 0], do: {steps}"], "-r 20 --start 2.25 -n 20", "ortho: 8\n"
    )
    x = middles(needle)[0]
    assert np.ptp(x) > 1
    assert np.abs(np.diff(x)).max() < 0.45


def test_a_path_settles_into_the_idle_clip_unless_there_is_none():
    walker = f"{WALKER}, scale: 1.5, path: [[0, 0, 0], [0.3, 0, 0]]"
    idles, held, stands = play(
        [
            f"{walker}, {RED}, at: [-2.3, 0, 0]",
            f"{walker}, {GREEN}, at: [-0.3, 0, 0], idle: none",
            f"{WALKER}, scale: 1.5, {BLUE}, at: [2, 0, 0], turn: 90, animation: Idle",
        ],
        "--start 2 -r 1 -n 2",
    )
    idles, held, stands = idles[..., :40] > 8, held[..., 20:60] > 8, stands[..., 40:] > 8
    assert (idles[0] != idles[1]).any() and (held[0] == held[1]).all()
    assert (idles != stands).sum() < 10 and (held != stands).sum() > 40


def test_a_model_with_no_idle_clip_still_steps_as_it_turns():
    walker = f"{WALKER}, scale: 2, idle: none"
    stepping, rigid, _ = play(
        [
            f"{walker}, {RED}, at: [-2, 0, 0], turn: 45, do: [{{face: [-1, 0, -1], duration: 1s}}]",
            f"{walker}, {GREEN}, at: [2, 0, 0], turn: 90, do: [{{wait: 1s}}]",
        ],
        "--start 0.5 -n 1",
    )
    assert ((stepping[0, 30:, :40] > 8) != (rigid[0, 30:, 40:] > 8)).sum() > 15


def test_a_walker_steps_over_joints_and_goes_down_into_a_trench():
    def slabs(gap, z):
        return [
            f"shape: box, size: [3, 1, 2], at: [{x * (1.5 + gap / 2)}, 0, {z + side * 1.05}], "
            "ground: true, material: {color: black, emit: 1}"
            for x in (-1, 1)
            for side in (-1, 1)
        ]

    def walker(color, height, z):
        return f"{CUBE}, {color}, speed: 1, path: [[-1, {height}, {z}], [1, {height}, {z}]]"

    walkers = [walker(RED, 1, 1), walker(GREEN, 2, 0), walker(BLUE, 1.5, -9)]
    across, along, trench = play(slabs(0.15, 0) + slabs(1, -10) + walkers, "-r 4 -n 9")
    assert middles(across)[1] == near(2.2)
    assert middles(along)[1] == near(3.2)
    assert middles(trench)[1][[0, 4, 8]] == near([2.7, 1.7, 2.7])


def test_what_is_aligned_lies_along_a_ramp():
    ramp = "shape: box, size: [12, 0.001, 9], roll: 20, ground: true, material: black"
    plank = "shape: box, size: [2, 0.2, 2]"
    planks = play(
        [
            ramp,
            f"{plank}, {RED}, at: [-2.5, 0, 0], align: ground",
            f"{plank}, {GREEN}, path: [[-1, 0, 0], [3, 0, 0]], speed: 1, align: ground",
            f"{plank}, {BLUE}, at: [2.5, 0, 0], on-ground: true",
        ],
        "--start 1 -n 1",
    )
    slope = np.tan(np.radians(20))
    for clip, place, own_slope in zip(planks, (-2.5, 0, 2.5), (slope, slope, 0)):
        rows, columns = np.nonzero(clip[0] > 180)
        assert -np.polyfit(columns, rows, 1)[0] == pytest.approx(own_slope, abs=0.04)
        assert middles(clip)[1] == near(place * slope + 0.1)


def test_an_object_shows_from_one_time_until_another():
    between, late, fading = play(
        [
            f"{CUBE}, {RED}, from: 0.5s, to: 1.5s",
            f"{CUBE}, {GREEN}, at: [1, 0, 0], from: 2s",
            f"{CUBE}, at: [2, 0, 0], material: {{emit: 1, color: {{0s: blue, 1s: black}}}}",
        ],
        "-r 2",
    ).max(axis=(2, 3))
    assert list(between > 128) == [0, 1, 1, 0, 0, 0]
    assert list(late > 128) == [0, 0, 0, 0, 1, 1]
    assert fading[0] > 250 > fading[1] > 100 and fading[2] < 3


def test_an_object_forms_at_an_even_pace():
    wall = f"shape: box, size: [7, 7, 0.01], at: [0, -3.5, 0], {GREEN}, reveal: =time / 4"
    _, wall, _ = play([wall], "-r 1 -n 5 --glow-color black")
    shares = (wall > 20).sum(axis=(1, 2)) / 70**2
    assert shares[0] == 0 and shares[4] == 1
    assert shares[1:4] == pytest.approx([0.25, 0.5, 0.75], abs=0.15)


def test_an_object_may_ignore_the_mirage():
    square = "shape: box, size: [2, 2, 0.01]"
    dissolved, whole, _ = play(
        [f"{square}, {RED}, at: [-2, 0, 0]", f"{square}, {GREEN}, at: [2, 0, 0], mirage: false"],
        "-n 1 --dissolve 5 --wobble 2 --mirage-start 0 --glow-color black",
    )
    assert (whole > 128).sum() == 400 and (whole[0, 20:40, 50:70] > 128).all()
    assert (dissolved > 128).sum() < 200


def test_bob_sway_and_flicker_keep_to_their_amounts_and_loop():
    clips = play(
        [
            f"{CUBE}, {RED}, at: [-3, 0, 0], bob: 1",
            f"shape: box, size: [0.2, 6, 0.2], at: [0, -3, 0], {GREEN}, sway: 1",
            f"{CUBE}, {BLUE}, at: [3, 0, 0], flicker: 0.5",
        ],
        "-r 5 -n 31",
        FRONT + "duration: 6\nwind: 270\n",
    )
    assert largest_difference(clips[:, 0], clips[:, 30]) == 0
    buoy, stem, flame = clips[:, :30]

    x, y = middles(buoy)
    assert x == near(-3) and y.mean() == near(0.2)
    assert 0.6 < np.abs(y - 0.2).max() < 1 + PIXEL / 2

    root, middle, top = (middles(stem * (np.arange(SIZE) == r)[:, None])[0] for r in (69, 40, 12))
    assert root == near(0, 0.02)
    assert -1 < top.min() < -0.4 and top.mean() < -0.2 and np.ptp(top) > 0.3
    assert middle == near(top * (2.95 / 5.75) ** 2)

    light = (flame[:, 38, 70] / 255) ** 2.2
    assert 0.49 < light.min() < 0.7 and 0.8 < light.max()


def test_a_copy_drifts_at_about_its_speed_and_stays_in_its_area():
    scatter = "scatter: {count: 1, area: [6, 0, 0], turn: 0, seed: 1}, on-ground: false"
    clips = play(
        [
            f"{CUBE}, {RED}, drift: [2, 0, 0], {scatter}",
            f"{CUBE}, {GREEN}, at: [0, 2, 0], drift: 2, {scatter}",
        ],
        "-r 4 -n 25",
        FRONT + "duration: 6\nwind: 270\n",
    )
    assert largest_difference(clips[:, 0], clips[:, 24]) == 0
    for clip, speed in zip(clips, (2, -2)):
        x = middles(clip[clip.max(axis=(1, 2)) > 128])[0]
        assert np.median(np.diff(x)) * 4 == pytest.approx(speed, rel=0.25)
        assert np.abs(x).max() < 3.3


@pytest.mark.parametrize("motion", ["bob: 1", "path: [[0, 0, 0], [3, 0, 0]], speed: 1"])
def test_a_shadow_follows_what_moves(motion):
    floor = "shape: box, size: [20, 0.1, 20], at: [0, -0.1, 0], material: '#00ff00'"
    ball = f"shape: sphere, at: [-1, 1.5, 0], material: '#ff0000', {motion}"
    # The eye and the sun are both 45 degrees up. So a rise of 1 m shows as 0.71 m, and moves the
    # shadow 1 m aside.
    view = "ortho: 8\neye: [0, 20, 20]\ntarget: [0, 0, 0]\n"
    sun = "sun-azimuth: -90\nsun-elevation: 45\nshadow-color: black\nambient: black\nrim: black\n"
    ball, floor, _ = play([floor, ball], "-r 1 -n 3", view + sun)
    x, y = middles(255 * (ball > floor))
    is_dark = (floor < 0.7 * floor[0, 0, 0]) & (ball <= floor)
    is_dark[:, :34] = False
    shadow = middles(255 * is_dark)[0]
    assert np.ptp(shadow) > 0.5
    assert np.diff(shadow) == near(np.diff(x + y * 2**0.5), PIXEL)


def test_the_cache_tells_one_step_from_another():
    def render(speed, options):
        write([f"{CUBE}, {RED}, do: [{{walk: [3, 0, 0], speed: {speed}}}]"])
        succeed(f"rasterfx still a.yaml -s 32x32 -r 4 -n 4 -q {options} -o a.mp4")
        with open("a.mp4", "rb") as file:
            return file.read()

    assert render(1, "--cache kept") != render(2, "--cache kept") == render(2, "")


@pytest.mark.parametrize(
    "keys, message",
    [
        ("do: [{play: Idel}]", "'Idel' is not known; did you mean 'Idle'?"),
        ("do: [{play: [Walk, Idle]}]", "a clip must be one name"),
        ("animation: [Walk, Idle]", "animation must be one name"),
        ("hide: [[pilgrim]]", "a part to hide must be one name"),
        ("do: [{walk: [1, 0, 0], face: camera}]", "a step cannot both walk and face"),
        ("do: [{walk: [1, 0, 0], speed: 0}]", "speed: '0' is out of range"),
        ("do: [{walk: camera}]", "a walk needs a point"),
        ("do: [{wait: -1s}]", "wait: '-1s' is out of range"),
        ("at: [1, 0, 2], do: [{face: [1, 5, 2]}]", "face: it stands at this point"),
        ("path: [[1, 0, 0], [1, 0, 0]]", "a path needs at least two different points"),
        ("speed: 2", "`speed` is for an object with a path or `do`"),
        ("from: 3s, to: 1s", "`from` must come before `to`"),
        ("hide: pilgrin", "did you mean 'pilgrim'?"),
    ],
)
def test_a_mistake_is_named(keys, message):
    write([f"{WALKER}, {keys}"])
    assert "a.yaml:13:" in refuse(message, "rasterfx still a.yaml -o a.png")
