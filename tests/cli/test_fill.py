"""The fill source, against the formulas of CSS's gradients and rounded corners."""
import numpy as np
import pytest
from harness import decode, draw_film, largest_difference, plan, refuse, save, solid, succeed

WIDTH, HEIGHT = 64, 40
Y, X = np.mgrid[:HEIGHT, :WIDTH] + 0.5


def film(layer):
    return f"{{size: {WIDTH}x{HEIGHT}, shots: [{{layers: [{layer}]}}]}}"


def first_frame(layer, options=""):
    return draw_film(film(layer), f"-n 1 {options}")[0]


def test_a_colour_fills_the_frame():
    assert largest_difference(first_frame("{fill: teal}"), solid(WIDTH, HEIGHT, "teal")) == 0


def test_a_film_of_fills_alone_is_720p():
    save("a.yaml", "shots: [{layers: [{fill: red}]}]")
    output = plan("render a.yaml -o a.png")
    assert (output["width"], output["height"]) == (1280, 720)


@pytest.mark.parametrize("scale", [1, 3])
def test_a_size_is_in_the_films_pixels(scale):
    layer = "{fill: '#f008', size: [10, 6], anchor: top-left, offset: [4, 2]}"
    expected = solid(WIDTH * scale, HEIGHT * scale, "#0000")
    expected[2 * scale : 8 * scale, 4 * scale : 14 * scale] = (255, 0, 0, 0x88)
    assert largest_difference(first_frame(layer, f"--scale {scale}"), expected) == 0


@pytest.mark.parametrize("angle", [0, 30, 90, 180, 225, -60])
def test_a_gradient_runs_from_corner_to_corner(angle):
    right, up = np.sin(np.radians(angle)), np.cos(np.radians(angle))
    along = (X - WIDTH / 2) * right - (Y - HEIGHT / 2) * up
    share = 0.5 + along / (abs(right) * WIDTH + abs(up) * HEIGHT)
    frame = first_frame(f"{{fill: {{from: red, to: blue, angle: {angle}}}}}")
    assert largest_difference(frame[..., 2], 255 * share) <= 1
    assert largest_difference(frame[..., 0], 255 * (1 - share)) <= 1


def test_a_radial_gradient_ends_in_the_corners():
    share = np.hypot(2 * X / WIDTH - 1, 2 * Y / HEIGHT - 1) / np.sqrt(2)
    frame = first_frame("{fill: {from: black, to: white, radial: true}}")
    assert largest_difference(frame[..., 1], 255 * share) <= 1


def test_a_gradient_to_transparent_does_not_darken():
    frame = first_frame("{fill: {from: white, to: transparent}}")
    assert frame[frame[..., 3] > 0][:, :3].min() >= 254


@pytest.mark.parametrize("options", ["", "--scale 4"])
def test_round_corners_have_a_circles_area(options):
    frame = first_frame("{fill: red, size: [40, 30], corner: 12}", options)
    area = frame[..., 3].sum() / 255 / (frame.shape[1] / WIDTH) ** 2
    assert area == pytest.approx(40 * 30 - (4 - np.pi) * 12**2, abs=1)


def test_colours_take_keyframes():
    frames = draw_film(film("{fill: {0s: black, 1s: '#c8c8c8'}}"), "-r 4")
    assert list(frames[:, 0, 0, 0]) == [0, 50, 100, 150]


def test_an_effect_moves_a_fill():
    gradient = "fill: {from: red, to: blue, angle: 90}"
    frames = draw_film(film(f"{{{gradient}, effect: scroll}}"), "-r 4")
    assert largest_difference(frames[1], np.roll(first_frame(f"{{{gradient}}}"), -16, 1)) == 0


def test_a_gif_keeps_its_transparent_corners():
    save("a.yaml", film("{fill: red, corner: 10}"))
    succeed("rasterfx render a.yaml -o a.gif")
    frame = decode("a.gif")[0]
    assert list(frame[0, 0]) == [0, 0, 0, 0] and list(frame[20, 20]) == [255, 0, 0, 255]


@pytest.mark.parametrize(
    "layer, message",
    [
        ("{fill: {from: red}}", "a gradient needs two colours"),
        ("{fill: {from: red, to: blue, angel: 3}}", "did you mean 'angle'"),
        ("{fill: {form: red, too: blue}}", "no key 'form'"),
        ("{fill: red, input: a.png}", "cannot have both"),
        ("{fill: redd}", "did you mean 'red'"),
        ("{fill: red, size: [0, 4]}", "out of range"),
    ],
)
def test_a_bad_fill_is_refused_with_its_place(layer, message):
    save("a.yaml", film(layer))
    assert "a.yaml:1:" in refuse(message, "rasterfx render a.yaml -o a.png")
