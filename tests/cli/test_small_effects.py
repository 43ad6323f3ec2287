"""mosaic, vignette, grain, shake and flash, against their statements in docs/formulas.md."""

import json

import numpy as np
import pytest
from clips import draw_batch, with_random_alpha
from features import SIMD_LEVELS
from harness import (
    WHITE,
    draw_film,
    draw_sized,
    is_color,
    largest_difference,
    noise,
    plan,
    refuse,
    save,
    save_picture,
    solid,
    succeed,
)
from light import premultiplied
from mosaic import mosaic

WIDTH, HEIGHT = 75, 46
OPAQUE = noise(WIDTH, HEIGHT)
VEILED = with_random_alpha(OPAQUE, 2)


@pytest.fixture(autouse=True)
def art(scratch_folder):
    save_picture("opaque.png", OPAQUE)
    save_picture("veiled.png", VEILED)


def draw(arguments):
    return draw_sized(WIDTH, HEIGHT, f"{arguments} --filter nearest")


def draw_layer(layer, options="-n 1"):
    save("film.yaml", f"{{size: {WIDTH}x{HEIGHT}, shots: [{{layers: [{{{layer}}}]}}]}}")
    return draw(f"render film.yaml {options}")


@pytest.mark.parametrize("name, picture", [("opaque.png", OPAQUE), ("veiled.png", VEILED)])
def test_a_block_is_the_mean_of_its_pixels(name, picture):
    sides = [0, 1, 1.37, 2, 5, 7.77, 16, 33, 500]
    job = dict(effect="mosaic", input=name, frames=1, filter="nearest")
    for side, clip in zip(sides, draw_batch([dict(job, block=side) for side in sides])):
        expected = mosaic(picture, max(side, 1))
        assert largest_difference(clip[0][..., 3], expected[..., 3]) < 0.501, side
        shows = clip[0][..., 3] > 0
        assert largest_difference(clip[0][shows], expected[shows]) < 0.501, side
        assert not clip[0][~shows].any()


def test_a_tall_block_does_not_overflow():
    save_picture("white.png", solid(4, 1200, "white"))
    assert is_color(draw_sized(4, 1200, "mosaic white.png --block 600 -n 1"), WHITE).all()


def test_blocks_move_with_a_sprite_and_pass_its_rectangle():
    layer = "input: veiled.png, crop: [0, 0, 19, 10], fit: none, offset: [%d, %d]"
    plain = draw_layer(layer % (0, 0))[0]
    frame = draw_layer(layer % (7, -3) + ", effect: mosaic, block: 8")[0]
    expected = np.roll(mosaic(plain, 8), (-3, 7), (0, 1))
    assert largest_difference(premultiplied(frame), premultiplied(expected)) < 1.1


def vignette(picture, strength):
    height, width = picture.shape[:2]
    v, u = (np.mgrid[:height, :width] + 0.5) / [[[height]], [[width]]] * 2 - 1
    q = (u**2 + v**2) / 2
    shaded = picture.astype(float)
    shaded[..., :3] *= (1 - strength * q**2 * (3 - 2 * q))[..., None]
    return shaded


@pytest.mark.parametrize("strength", [0, 0.6, 1])
def test_a_vignette_follows_its_statement(strength):
    frame = draw(f"vignette veiled.png --strength {strength} -n 1")[0]
    assert largest_difference(frame, vignette(VEILED, strength)) < 1.02
    assert (frame[..., 3] == VEILED[..., 3]).all()


@pytest.mark.parametrize("keys", ["zoom: 3, offset: [9, 4]", "zoom: 0.3, tile: both"])
def test_a_vignette_lies_about_what_shows(keys):
    plain = draw_layer(f"input: opaque.png, {keys}")[0]
    frame = draw_layer(f"input: opaque.png, {keys}, effect: vignette")[0]
    assert largest_difference(frame, vignette(plain, 0.6)) < 1.02


def test_a_vignette_has_no_bands():
    dark = solid(160, 288, "#101010")
    save_picture("dark.png", dark)
    error = draw_sized(160, 288, "vignette dark.png -n 1")[0] - vignette(dark, 0.6)
    # Plain rounding would leave patches that are half a level out.
    assert np.abs(error[..., 0].reshape(36, 8, 20, 8).mean((1, 3))).max() < 0.15


def test_grain_follows_its_statement():
    save_picture("grey.png", solid(WIDTH, HEIGHT, "#808080"))
    n = (draw("grain grey.png --strength 1 -r 30")[..., :1] - 128) / (128 * 127 / 256)
    assert abs(n.mean()) < 0.01 and 0.32 < n.std() < 0.345 and np.abs(n).max() < 1.01
    assert np.abs(np.corrcoef(n.reshape(30, -1)) - np.eye(30)).mean() < 0.03
    frames, c = draw("grain veiled.png --strength 0.5 -r 30"), VEILED[..., :3]
    assert largest_difference(frames[..., :3], c + 0.5 * n * (c * (255 - c)) / 256) < 1.2
    assert (frames[..., 3] == VEILED[..., 3]).all()
    assert (frames[..., :3] == c)[:, (c == 0) | (c == 255)].all()


def test_grain_is_coarser_but_no_weaker_in_a_large_frame():
    save_picture("grey.png", solid(1, 1, "#808080"))
    n = draw_sized(1600, 1600, "grain grey.png --strength 1 -n 1")[0, :400, :, 0] / 63.5
    assert 0.32 < n.std() < 0.345
    # A Gaussian of 1 pixel leaves neighbours a correlation of exp(-1/4).
    for a, b in (n[1:], n[:-1]), (n[:, 1:], n[:, :-1]):
        assert np.corrcoef(a.ravel(), b.ravel())[0, 1] == pytest.approx(0.78, abs=0.03)


@pytest.mark.parametrize(
    "arguments",
    [
        "still opaque.png",
        "still opaque.png -r 29.97 --loops 2",
        "still opaque.png -d 0.7 --seamless",
        "scroll opaque.png --speed 1.3",
        "scroll opaque.png --speed 0.4 -d 1.1 --seamless",
    ],
)
def test_grain_keeps_a_loops_length_and_closes_with_it(arguments):
    bare, grainy = (plan(f"{arguments} {more} -o a.mp4") for more in ("", "--then grain"))
    assert grainy["frames"] == bare["frames"] and grainy["seamless"]
    frames = draw(f"{arguments} --then grain")
    assert (frames[0] != frames[2]).any()
    lap = f"{grainy['frames'] * 1001}/30000" if "29.97" in arguments else f"{grainy['frames']}/60"
    assert (draw(f"{arguments} --then grain --start {lap}") == frames).all()


def level(age, decay):
    return np.exp(-age / decay) if 0 <= age < 6 * decay - 1e-9 else 0


def age_at(time, times):
    return min((time - at for at in times if at <= time), default=-1)


def test_a_flash_follows_its_statement():
    frames = draw("flash veiled.png --at 1,0.25 --decay 0.2 --color '#ff8000cc' -r 8 -d 2.5")
    for n, frame in enumerate(frames):
        share = 0.8 * level(age_at(n / 8, [0.25, 1]), 0.2)
        expected = VEILED + share * ([255, 128, 0, 0] - VEILED) * [1, 1, 1, 0]
        assert largest_difference(frame, expected * (VEILED[..., 3:] > 0)) <= (share > 0), n


def jolt(age, amount, decay):
    angle = 2 * np.pi * (0.15 + 0.381966 * np.floor(30 * age + 1e-6))
    return [round(amount * level(age, decay) * turn(angle)) for turn in (np.sin, np.cos)]


@pytest.mark.parametrize("amount", [9, 200])
@pytest.mark.parametrize("name, picture", [("opaque.png", OPAQUE), ("veiled.png", VEILED)])
def test_a_shaken_frame_has_no_gaps(name, picture, amount):
    mode = "symmetric" if picture is OPAQUE else "edge"
    padded = np.pad(picture, [(amount, amount), (amount, amount), (0, 0)], mode)
    for n, frame in enumerate(draw(f"shake {name} --at 0.1 --amount {amount} -r 20 -d 1.2")):
        down, right = jolt(age_at(n / 20, [0.1]), amount, 0.15)
        assert (frame == padded[amount - down :, amount - right :][:HEIGHT, :WIDTH]).all(), n


@pytest.mark.parametrize("x", [0, -40, -46])
@pytest.mark.parametrize(
    "source", ["input: veiled.png, crop: [0, 0, 15, 10], fit: none", "text: WWW"]
)
def test_a_shaken_sprite_only_moves(source, x):
    down, right = jolt(0, 12, 0.15)
    frame = draw_layer(f"{source}, offset: [{x}, 0], effect: shake, amount: 12")
    assert frame.any()
    assert (frame == draw_layer(f"{source}, offset: [{x + right}, {down}]")).all()


def test_a_later_sway_does_not_cut_a_shaken_sprite():
    layer = "input: veiled.png, crop: [0, 0, 15, 10], fit: none, filter: nearest, effect: [%s]"
    shake = "{effect: shake, amount: 12}"
    frame = draw_layer(layer % f"{shake}, {{effect: haze, depth: 0}}")
    assert frame.any() and (frame == draw_layer(layer % shake)).all()


def test_shaken_scenery_stays_on_the_frames_edge():
    strip = "fill: white, size: [100%, 20], anchor: bottom, effect: shake, amount: 8"
    frames = draw_layer(strip, "-n 12")
    assert is_color(frames[:, -10:], WHITE).all() and (frames[0] != frames[2]).any()


@pytest.mark.parametrize("effect", ["shake", "flash"])
def test_it_lasts_until_it_has_died_away(effect):
    assert plan(f"{effect} opaque.png --at 2,30f --decay 0.25 -o a.mp4")["frames"] == 210


def test_with_a_tempo_each_lands_on_the_nearest_frame():
    film = """
        size: 8x8
        bpm: 130
        shots:
          - {duration: 1b}
          - {duration: 7b, effect: flash, at: [1b, 2b, 3b, 4b, 5b], layers: [{fill: navy}]}
        """
    lit = is_color(draw_film(film, "-r 24")[:, 0, 0], WHITE)
    assert list(np.flatnonzero(lit)) == [round(beat * 24 * 60 / 130) for beat in range(2, 7)]


def test_a_list_may_have_a_thousand_times():
    def film(count):
        effect = {"effect": "flash", "at": [f"{n}.125b" for n in range(count)], "decay": 1}
        save("film.json", {"bpm": 133.7, "shots": [{"layers": ["opaque.png"], "effect": effect}]})
        return "render film.json -o a.mp4"

    assert plan(film(1000))["frames"] == round(60 * (999.125 * 60 / 133.7 + 6))
    refuse("over the limit of 1000 times", f"rasterfx {film(1001)}")
    refuse("at is over the limit", f"rasterfx {film(5000)}")


@pytest.mark.parametrize(
    "at, message",
    [
        ("1,x", "'x' is not a time"),
        ("1,", "'' is not a time"),
        ("1,2b", "no tempo"),
        ("1,-1", "range"),
    ],
)
def test_a_bad_time_in_a_list_is_named(at, message):
    refuse(message, f"rasterfx flash opaque.png --at {at} -o a.gif")


def test_the_listing_names_the_type():
    effects = {
        each["name"]: each for each in json.loads(succeed("rasterfx list --json"))["effects"]
    }
    assert effects["shake"]["options"][0]["type"] == "times"


CHAIN = "--then mosaic:block=2.3 --then shake:at=0,0.4 --then vignette --then flash:at=0.2"


@pytest.mark.parametrize("name", ["opaque.png", "veiled.png"])
def test_the_bits_are_the_same_on_any_cpu_thread_or_shard(name):
    job = f"grain {name} {CHAIN} -d 1.5 -r 40"
    frames = draw(f"{job} --cpu c --threads 1")
    for cpu in SIMD_LEVELS:
        assert (draw(f"{job} --cpu {cpu} --threads 3") == frames).all()
    assert (draw(f"grain {name} {CHAIN} -r 40 --start 0.525 -n 9") == frames[21:30]).all()
    succeed(
        f"for n in 1 2 3; do rasterfx {job} -q --shard $n/3 -o $n.mkv; done\n"
        f"rasterfx join 1.mkv 2.mkv 3.mkv -q -o all.mkv\n"
        f"rasterfx {job} -q --check all.mkv"
    )
