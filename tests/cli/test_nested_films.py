"""A film as a layer of another."""
import os

import numpy as np
import pytest
from harness import (
    draw,
    draw_film,
    largest_difference,
    listen,
    noise,
    refuse,
    save,
    save_picture,
    succeed,
)

INNER = """
size: 24x16
vars: {tint: red}
shots:
- {duration: 1, layers: [{input: art.png, effect: scroll}]}
- {duration: 1, transition: wipe, layers: [{fill: '${tint}', size: [9, 9], corner: 4}]}
"""


@pytest.fixture(autouse=True)
def inner():
    os.mkdir("sub")
    save_picture("sub/art.png", noise(24, 16, 6))
    save("sub/inner.yaml", INNER)


def nested(keys="", options="-r 4", top=""):
    return draw_film(f"{{{top} shots: [{{layers: [{{film: sub/inner.yaml, {keys}}}]}}]}}", options)


def alone(options=""):
    return draw(f"render sub/inner.yaml -r 4 {options}")


def assert_same(a, b):
    """Translucent pixels are premultiplied once more on their way."""
    assert largest_difference(a[..., 3], b[..., 3]) == 0
    assert largest_difference(a[..., :3] * (a[..., 3:] > 9), b[..., :3] * (b[..., 3:] > 9)) <= 1


def test_it_has_its_own_size_length_and_folder():
    assert_same(nested(), alone())


def test_set_gives_its_variables():
    assert_same(nested("set: {tint: blue}"), alone("--set tint=blue"))


def test_it_is_drawn_at_the_size_that_it_shows():
    assert_same(nested(top="size: 72x48,"), alone("--scale 3"))


def test_it_loops_and_takes_skip_rate_and_crop():
    frames = alone()
    assert_same(nested("skip: 0.5", "-r 4 -d 3"), frames[(np.arange(12) + 2) % 6])
    assert_same(nested("rate: 2"), frames[::2])
    save("sub/inner.yaml", INNER + "fps: 4")
    assert_same(nested("rate: -1"), frames[::-1])
    assert_same(nested("crop: [4, 2, 10, 8], fit: none"), frames[:, 2:10, 4:14])


def loud_quarters(layer):
    succeed("ff -f lavfi -i sine=d=0.5 sub/beep.wav")
    save("sub/a.yaml", "{size: 8x8, audio: {input: beep.wav, offset: 0.5}, shots: [{duration: 1}]}")
    shots = f"[{{duration: 0.5}}, {{duration: 2, layers: [{layer}]}}, {{duration: 0.5}}]"
    save("a.yaml", f"{{size: 8x8, fps: 4, shots: {shots}}}")
    succeed("rasterfx render a.yaml -o a.mkv")
    middles = listen("a.mkv").reshape(12, -1)[:, 2000:-2000]
    return "".join("#" if level > 0.01 else "." for level in np.abs(middles).max(1))


@pytest.mark.parametrize(
    "keys, heard",
    [
        ("", "....##..##.."),
        ("play: once", "....##......"),
        ("skip: 0.75", "..#..##..#.."),
        ("from: 0.25, to: 1", ".....#......"),
        ("rate: 2", "...#.#.#.#.."),
    ],
)
def test_its_sound_follows_it(keys, heard):
    assert loud_quarters(f"{{film: sub/a.yaml, {keys}}}") == heard


def test_a_skip_past_its_end_is_refused():
    save("a.yaml", "shots: [{layers: [{film: sub/inner.yaml, skip: 5, play: once}]}]")
    refuse("leaves nothing", "rasterfx render a.yaml -o a.png")


def test_a_film_that_includes_itself_is_refused():
    save("a.yaml", "shots: [{layers: [{film: sub/b.yaml}]}]")
    save("sub/b.yaml", "shots: [{layers: [{layers: [{film: ../a.yaml}]}]}]")
    assert "b.yaml:1:36" in refuse("would include itself", "rasterfx render a.yaml -o a.png")


def test_deep_nesting_is_quick_and_has_a_limit():
    for depth in range(17):
        save(f"{depth}.yaml", f"shots: [{{layers: [{{film: {depth + 1}.yaml}}]}}]")
    save("17.yaml", "shots: [{layers: [sub/art.png]}]")
    assert_same(draw("render 1.yaml -n 1"), draw("still sub/art.png -n 1"))
    refuse("limit of 16 deep", "rasterfx render 0.yaml -o a.png")


def test_its_files_are_inputs():
    save("sub/b.yaml", "{vars: {name: none}, shots: [{layers: ['${name}.png']}]}")
    save("a.yaml", "shots: [{layers: [{film: sub/b.yaml, set: {name: art}}]}]")
    refuse("input", "rasterfx render a.yaml -o sub/art.png")
    succeed("rasterfx render a.yaml --shard 1/2 -o 1.mkv")
    save_picture("sub/art.png", noise(24, 16, 6, seed=2))
    succeed("rasterfx render a.yaml --shard 2/2 -o 2.mkv")
    refuse("2.mkv", "rasterfx join 1.mkv 2.mkv -o a.mkv")
