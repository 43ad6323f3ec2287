"""The blur, against a true Gaussian; and effects on a shot and on a film."""
import numpy as np
import pytest
from clips import draw_batch
from gaussian import gaussian
from harness import (
    draw,
    draw_film,
    draw_sized,
    largest_difference,
    noise,
    refuse,
    save,
    save_picture,
    succeed,
)
from light import premultiplied
from PIL import Image

WIDTH, HEIGHT = 72, 48


@pytest.fixture
def blocks():
    picture = noise(WIDTH // 12, HEIGHT // 12).repeat(12, 0).repeat(12, 1)
    save_picture("blocks.png", picture)
    return picture


def test_it_is_close_to_a_gaussian(blocks):
    sigmas = [0.4, 1, 1.99, 2, 3.3, 4.99, 5, 13, 50, 200]
    clips = draw_batch(f"blur blocks.png --radius {sigma} -n 1" for sigma in sigmas)
    for sigma, (frame,) in zip(sigmas, clips):
        assert largest_difference(frame, gaussian(blocks, sigma)) < 3, sigma


@pytest.mark.parametrize(
    "edge, mode", [("wrap", "wrap"), ("mirror", "symmetric"), ("transparent", "constant")]
)
def test_it_follows_the_edge(blocks, edge, mode):
    sigmas = [1.5, 7, 30]
    job = f"blur blocks.png -s {WIDTH}x{HEIGHT} --edge {edge} -n 1 --radius"
    for sigma, (frame,) in zip(sigmas, draw_batch(f"{job} {sigma}" for sigma in sigmas)):
        assert largest_difference(premultiplied(frame), gaussian(blocks, sigma, mode)) < 2, sigma


def test_a_tiled_or_scrolled_picture_blurs_across_its_seam(blocks):
    film = "{size: 72x48, shots: [{layers: [{input: blocks.png, %s}]}]}"
    frame = draw_film(film % "tile: both, effect: blur, radius: 1.5", "-n 1")[0]
    assert largest_difference(frame, gaussian(blocks, 1.5, "wrap")) < 2
    frame = draw_film(film % "effect: [{effect: blur, radius: 4}, scroll]", "-r 2")[1]
    rolled = np.roll(blocks, WIDTH // 2, 1)
    assert largest_difference(frame[:, 16:-16], gaussian(rolled, 4)[:, 16:-16]) < 2


def test_it_does_not_pop_as_the_radius_grows(blocks):
    """Each step is 1%, which moves a true Gaussian of black and white by up to 1.3 levels."""
    save_picture("hard.png", np.where(blocks > 127, 255, 0))
    frames = draw_sized(
        WIDTH, HEIGHT, "blur hard.png --radius '= 0.2 * 1.01^(50*time)' -r 50 -d 12"
    )
    assert np.abs(np.diff(frames, axis=0)).max() <= 3
    assert np.abs(np.diff(frames, axis=0)).mean(axis=(1, 2, 3)).max() < 0.6


def test_a_radius_of_0_changes_nothing(blocks):
    assert largest_difference(draw("blur blocks.png --radius 0 -n 1")[0], blocks) == 0


def test_a_huge_radius_stays_opaque(blocks):
    assert draw("blur blocks.png --radius 1000 -n 1")[..., 3].min() == 255


def test_a_layer_spreads_past_its_rectangle_and_keeps_its_colour():
    layer = "fill: orange, size: [20, 10]"
    film = "{size: 72x48, shots: [{layers: [{%s}]}]}"
    sharp = draw_film(film % layer, "-n 1")[0]
    frame = draw_film(film % f"{layer}, effect: blur, radius: 3", "-n 1")[0]
    assert largest_difference(premultiplied(frame), gaussian(sharp, 3)) < 5
    assert largest_difference(frame[frame[..., 3] > 8][:, :3].min(0), [255, 165, 0]) <= 1


SHOTS = """
    size: 72x48
    {film}
    shots:
    - {{duration: 1, layers: [blocks.png, {{fill: red, size: [20, 20]}}], {shot}}}
    - {{duration: 1, layers: [{{input: blocks.png, effect: scroll}}], transition: wipe}}
    """


def draw_shots(film="", shot="", options=""):
    return draw_film(SHOTS.format(film=film, shot=shot), f"-r 4 {options}")


def test_a_shots_effect_acts_on_all_its_layers_and_on_no_other_shot(blocks):
    sharp, frames = draw_shots(), draw_shots(shot="effect: blur, radius: 3")
    assert largest_difference(frames[0], gaussian(sharp[0], 3)) < 5
    assert largest_difference(frames[-1], sharp[-1]) == 0


def test_a_films_effect_acts_on_its_transitions_too(blocks):
    frames = draw_shots(film="effect: {effect: blur, radius: 3}")
    for frame, sharp in zip(frames, draw_shots(), strict=True):
        assert largest_difference(frame, gaussian(sharp, 3)) < 5


def test_a_films_keys_are_on_the_films_clock(blocks):
    effect = "effect: {effect: blur, radius: {0s: 0, 1s: 0, 1.25s: 3}}"
    frames, sharp = draw_shots(film=effect), draw_shots()
    assert largest_difference(frames[:5], sharp[:5]) == 0
    assert largest_difference(frames[5], gaussian(sharp[5], 3)) < 5
    assert largest_difference(draw_shots(film=effect, options="--shot 2")[-1], frames[-1]) == 0


def test_a_scanline_effect_moves_a_whole_shot(blocks):
    frames = draw_shots(shot="effect: scroll")
    assert largest_difference(frames[1], np.roll(draw_shots()[0], -WIDTH // 4, 1)) == 0


def test_the_radius_grows_with_the_film(blocks):
    frame = draw_shots(shot="effect: blur, radius: 2", options="--scale 2")[0]
    assert largest_difference(frame, gaussian(draw_shots(options="--scale 2")[0], 4)) < 5


def test_threads_and_shards_give_the_same_frames(blocks):
    save("a.yaml", SHOTS.format(film="effect: [darius, blur]", shot="effect: blur"))
    render = "rasterfx render a.yaml -r 8"
    succeed(f"{render} -j 1 --cpu c -o whole.mkv")
    succeed(f"{render} -j 3 --shard 1/2 -o 1.mkv; {render} --shard 2/2 -o 2.mkv")
    succeed("rasterfx join 1.mkv 2.mkv -o joined.mkv; rasterfx diff whole.mkv joined.mkv")


def test_the_mirage_is_only_for_a_layer():
    save("a.yaml", "shots: [{effect: mirage, layers: [{fill: red}]}]")
    refuse("on a layer", "rasterfx render a.yaml -o a.png")


def test_a_shot_has_no_palette_to_cycle():
    Image.fromarray(noise(8, 8, 4)[..., :3].astype(np.uint8)).quantize(4).save("a.png")
    save("a.yaml", "shots: [{effect: cycle, entries: [0, 3], layers: [a.png]}]")
    refuse("a.yaml:1:18: entries", "rasterfx render a.yaml -o a.mp4")
    chain = "[mirage, {effect: cycle, entries: [0, 3]}]"
    save("a.yaml", f"shots: [{{layers: [{{input: a.png, effect: {chain}}}]}}]")
    refuse("entries", "rasterfx render a.yaml -o a.mp4")


def test_a_films_effect_keeps_a_shots_own_background():
    film = "{size: 8x8, background: red, effect: blur, shots: [{background: transparent}]}"
    assert not draw_film(film, "-n 1").any()


def test_a_gap_in_a_shot_shows_its_background():
    shot = "{background: blue, effect: scroll, edge: transparent, layers: [{fill: red}]}"
    row = draw_film(f"{{size: 8x8, shots: [{shot}]}}", "-r 2")[1, 0]
    assert row.tolist() == 4 * [[255, 0, 0, 255]] + 4 * [[0, 0, 255, 255]]


@pytest.mark.parametrize("film, options", [("filter: nearest", ""), ("", "--filter nearest")])
def test_a_shots_effect_takes_the_filter(blocks, film, options):
    frame = draw_shots(film, "effect: darius", options)[1]
    assert set(map(tuple, frame.reshape(-1, 4))) <= set(map(tuple, draw_shots()[0].reshape(-1, 4)))


def test_a_tiled_fill_is_tiled_under_a_blur():
    layer = "fill: {from: red, to: blue, angle: 90}, size: [8, 8], tile: both"
    film = "{size: 32x16, shots: [{layers: [{%s}]}]}"
    blurred = draw_film(film % f"{layer}, effect: blur, radius: 0", "-n 1")
    assert largest_difference(blurred, draw_film(film % layer, "-n 1")) == 0


@pytest.mark.parametrize("x", [-12, -10, -9, -3])
def test_a_layer_glows_before_it_enters_the_frame(x):
    film = "{size: %dx32, shots: [{layers: [{%s, anchor: left, offset: [%d, 0]}]}]}"
    layer = "fill: red, size: [10, 10], effect: blur, radius: 3"
    inside = draw_film(film % (64, layer, 32 + x), "-n 1")
    assert largest_difference(draw_film(film % (32, layer, x), "-n 1"), inside[:, :, 32:]) <= 1
