"""Layers: where they lie, how they blend, chains and keyframes."""
import shutil

import numpy as np
import pytest
from harness import (
    BLACK,
    CLEAR,
    RED,
    SOURCE,
    draw,
    draw_film,
    draw_sized,
    is_color,
    largest_difference,
    load_picture,
    noise,
    refuse,
    save_picture,
    solid,
    succeed,
)


def test_a_film_of_one_layer_is_the_plain_command():
    save_picture("a.png", noise(37, 23))
    film = draw_film(
        """
        size: 50x30
        fps: 7
        background: navy
        shots: [{layers: [{input: a.png, effect: xexex, xo: 0.4}]}]
        """
    )
    plain = draw("xexex a.png --xo 0.4 -s 50x30 -r 7 --background navy")
    assert largest_difference(film, plain) == 0


@pytest.mark.parametrize(
    "keys, left, top, width, height",
    [
        ("fit: none", 16, 8, 8, 4),
        ("fit: none, anchor: bottom", 16, 16, 8, 4),
        ("fit: none, anchor: top-right, offset: [-3, 2]", 29, 2, 8, 4),
        ("fit: none, anchor: bottom-left, zoom: 3", 0, 8, 24, 12),
        ("fit: none, zoom: 2, offset: '1,-1'", 13, 5, 16, 8),
        ("fit: contain, zoom: 0.5, anchor: left", 0, 5, 20, 10),
        ("fit: none, anchor: top, tile: across", 0, 0, 40, 4),
        ("fit: none, offset: [500, 0]", 0, 0, 0, 0),
        ("zoom: 0", 0, 0, 0, 0),
    ],
)
def test_anchor_offset_zoom_and_tile_place_the_rectangle(keys, left, top, width, height):
    save_picture("a.png", solid(8, 4, RED))
    expected = solid(40, 20, CLEAR)
    expected[top : top + height, left : left + width] = RED
    (frame,) = draw_film(
        f"""
        size: 40x20
        shots:
        - layers:
          - {{input: a.png, {keys}}}
        """,
        "-n 1",
    )
    assert largest_difference(frame, expected) == 0
    (doubled,) = draw_sized(80, 40, "render film.yaml -n 1")
    assert largest_difference(doubled, expected.repeat(2, axis=0).repeat(2, axis=1)) == 0


BLENDS = {
    "normal": lambda below, above: above,
    "add": lambda below, above: np.minimum(below + above, 1),
    "multiply": lambda below, above: below * above,
    "screen": lambda below, above: 1 - (1 - below) * (1 - above),
}


def color_and_alpha(picture):
    return picture[..., :3] / 255, picture[..., 3:] / 255


@pytest.mark.parametrize("mode", BLENDS)
def test_blends_follow_their_formulas(mode):
    below, above = noise(64, 16, seed=2), noise(64, 16, seed=3)
    index = np.arange(64 * 16).reshape(16, 64)
    above[..., 3] = 255 - index * 7 % 256
    below[8:, :, 3] = 255 - index[8:] * 11 % 256
    save_picture("below.png", below)
    save_picture("above.png", above)
    (drawn,) = draw_film(
        f"""
        shots:
        - layers:
          - below.png
          - {{input: above.png, blend: {mode}, opacity: 0.6}}
        """,
        "-n 1",
    )

    # As "Compositing and Blending Level 1" has it.
    backdrop, back = color_and_alpha(below)
    source, front = color_and_alpha(above)
    front *= 0.6
    mixed = (1 - back) * source + back * BLENDS[mode](backdrop, source)
    color, alpha = color_and_alpha(drawn)
    assert 255 * largest_difference(alpha, front + back * (1 - front)) <= 1
    premultiplied = front * mixed + back * (1 - front) * backdrop
    assert 255 * largest_difference(color * alpha, premultiplied) <= 2


def test_a_chain_reads_what_the_effect_before_drew():
    save_picture("a.png", noise(48, 30))
    moment = "--start 0.3 -n 1"
    chained = draw_film(
        """
        shots:
        - layers:
          - input: a.png
            effect: [{effect: scroll, direction: up}, {effect: darius, edge: mirror}, xexex]
        """,
        moment,
    )
    save_picture("b.png", draw(f"scroll a.png --direction up {moment}")[0])
    save_picture("c.png", draw(f"darius b.png --edge mirror {moment}")[0])
    assert largest_difference(chained, draw(f"xexex c.png {moment}")) == 0


def test_parallax_needs_no_file():
    succeed("cp $SOURCE/samples/{sky,hills,trees}.png .")
    three = "rasterfx scroll sky.png hills.png trees.png"
    succeed(f"{three} --speed 0.025 --speed 0.05 --speed 0.1 --start 1 -o a.png")
    graph = """
        [0] format=gbrap, scroll=hpos=0.9749 [sky];
        [1] format=gbrap, scroll=hpos=0.9499 [hills];
        [2] format=gbrap, scroll=hpos=0.8999 [trees];
        [sky][hills] overlay=format=gbrp [back];
        [back][trees] overlay=format=gbrp"""
    succeed(f"ff -i sky.png -i hills.png -i trees.png -lavfi '{graph}' b.png")
    assert largest_difference(load_picture("a.png"), load_picture("b.png")) == 0

    summary = succeed(
        "rasterfx scroll sky.png hills.png --speed 1/2 --speed 1/3 -o a.mp4 --dry-run"
    )
    assert "360 frames (6 s at 60 frames/s), mp4, nearest filter, speed 0.5, seamless" in summary
    refuse("--speed is given 2 times for 3 inputs", f"{three} --speed 1 --speed 2 -o a.mp4")


@pytest.mark.parametrize(
    "speed, distance",
    [
        ("30px/s", lambda early, late: 30 * (early + late)),
        ("{0s: 0, 2s: 100px/s}", lambda early, late: 25 * early**2 + 100 * late),
        ("{0s: 0, 2s: 0.25, ease: in}", lambda early, late: 100 * early**3 / 12 + 100 * late),
        ("{1s: 40px/s, 2s: -10px/s, ease: hold}", lambda early, late: 40 * early - 10 * late),
    ],
)
def test_a_keyframed_speed_is_integrated(speed, distance):
    """`early` and `late` are the seconds gone before and after the key at 2 s."""
    dot = solid(400, 1, BLACK)
    dot[0, 0] = RED
    save_picture("a.png", dot)
    frames = draw_film(
        f"""
        fps: 10
        shots:
        - duration: 3
          layers:
          - {{input: a.png, effect: scroll, direction: right, speed: {speed}}}
        """
    )
    _, places = np.nonzero(is_color(frames[:, 0], RED))
    time = np.arange(30) / 10
    early = np.minimum(time, 2)
    assert largest_difference(places, distance(early, time - early)) <= 0.501


def test_only_what_scrolls_takes_pixels_a_second():
    save_picture("a.png", solid(4, 4, RED))
    refuse("does not scroll", "rasterfx darius a.png --speed 5px/s -o a.mp4")


@pytest.mark.parametrize(
    "ease, at_a_quarter", [("linear", 64), ("in", 16), ("out", 112), ("in-out", 40), ("hold", 0)]
)
def test_keyframes_ease_numbers(ease, at_a_quarter):
    save_picture("a.png", solid(4, 4, RED))
    pixels = draw_film(
        f"""
        fps: 4
        shots:
        - duration: 3
          layers:
          - input: a.png
            opacity: {{1s: 0, 2s: 1, ease: {ease}}}
        """
    )[:, 0, 0]
    assert pixels[3, 3] == 0
    assert pixels[5, 3] == at_a_quarter
    assert tuple(pixels[11]) == RED


def test_keyframes_ease_colours():
    pixels = draw_film(
        """
        size: 2x2
        fps: 2
        background: {0s: transparent, 1s: red, 2s: blue}
        shots: [{duration: 2}]
        """
    )[:, 0, 0]
    assert tuple(pixels[1]) == (255, 0, 0, 128)
    assert tuple(pixels[3]) == (128, 0, 128, 255)


def test_a_layer_shows_between_its_times():
    save_picture("a.png", solid(4, 4, RED))
    frames = draw_film(
        """
        fps: 10
        shots:
        - {duration: 1}
        - {duration: 1, layers: [{input: a.png, from: 0.2, to: 500ms}]}
        """
    )
    assert largest_difference(frames[:, 1, 1], [CLEAR] * 12 + [RED] * 3 + [CLEAR] * 5) == 0
    assert tuple(draw("still a.png --from 2 -r 1")[-1, 0, 0]) == RED


def test_a_scene_is_a_layer_with_keyframes_of_its_own():
    shutil.copy(SOURCE / "samples/walker.glb", ".")
    keyed = draw_film(
        """
        size: 96x54
        shots:
        - duration: 3
          layers:
          - input: walker.glb
            effect: mirage
            from: 1
            skip: 3
            sun-color: {1s: '#f00000', 3s: '#0000f0'}
            sun-elevation: {0s: 10, 4s: 50}
        """,
        "--start 2 -n 1",
    )
    sun = "--sun-color '#780078' --sun-elevation 30"
    plain = draw_sized(96, 54, f"mirage walker.glb --start 4 -n 1 {sun}")
    assert largest_difference(keyed, plain) == 0

    save_picture("a.png", solid(96, 54, RED))
    over = draw_film("shots: [{layers: [a.png, walker.glb]}]", "-n 1")
    on_red = draw_sized(96, 54, "still walker.glb -n 1 --background red")
    assert largest_difference(over, on_red) == 0
