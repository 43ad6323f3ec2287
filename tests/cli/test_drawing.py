"""What frames hold: motion, seams, scaling, alpha and backgrounds."""
import numpy as np
import pytest
from harness import (
    BLACK,
    CLEAR,
    WHITE,
    draw,
    enlarged,
    largest_difference,
    load_picture,
    noise,
    plan,
    save_picture,
    solid,
    succeed,
)


def centres_of_line(frames):
    red = frames[:, 0, :, 0]
    return red @ np.arange(red.shape[1]) / red.sum(axis=1)


def test_a_slow_line_moves_evenly():
    line = solid(100, 1, BLACK)
    line[0, 80] = WHITE
    save_picture("line.png", line)
    # 0.18 laps of 100 pixels a second is 0.3 pixels a frame.
    smooth = centres_of_line(draw("scroll line.png --speed 0.18 -n 200 --filter linear"))
    crisp = centres_of_line(draw("scroll line.png --speed 0.18 -n 200 --filter nearest"))
    assert largest_difference(np.diff(smooth), np.full(199, -0.3)) <= 0.02
    assert (np.diff(crisp) <= 0).all()
    assert largest_difference(crisp, 80 - 0.3 * np.arange(200)) <= 0.51


@pytest.mark.parametrize("direction", ["left", "right", "up", "down"])
def test_a_solid_picture_stays_solid_across_the_seam(direction):
    flat = solid(16, 16, (201, 77, 3, 255))
    save_picture("flat.png", flat)
    (frame,) = draw(f"scroll flat.png --filter linear --start 1/32 -n 1 --direction {direction}")
    assert largest_difference(frame, flat) == 0


def test_a_day_into_a_loop_is_its_first_lap():
    save_picture("in.png", noise(61, 37))
    first = draw("xexex in.png")
    assert len(first) == 120
    assert largest_difference(first, draw("xexex in.png --start 86400")) == 0
    assert largest_difference(first[37:38], draw("xexex in.png --start 37/60 -n 1")) == 0
    ntsc = "darius in.png -r 29.97"
    assert largest_difference(draw(ntsc), draw(f"{ntsc} --start 2002000")) == 0


def test_enlarged_art_keeps_its_blocks():
    checker = np.array([[WHITE, BLACK], [BLACK, WHITE]])
    save_picture("checker.png", checker)
    (large,) = draw("scroll checker.png --scale 4 -n 1")
    assert largest_difference(large, enlarged(checker, 4)) == 0


def test_ties_fall_one_way_along_a_whole_row():
    save_picture("stripes.png", np.array([[WHITE, BLACK] * 1000]))
    # A sixth of a texel on, every third pixel's centre lies on a border.
    (frame,) = draw("scroll stripes.png --scale 3 --start 1/12000 -n 1")
    expected = [BLACK if (x + 1) // 3 % 2 else WHITE for x in range(6000)]
    assert largest_difference(frame[0], expected) == 0


def test_pixel_draws_small_and_enlarges():
    save_picture("in.png", noise(40, 30))
    (large,) = draw("xexex in.png -s 120x90 --pixel 3 --start 0.3 -n 1")
    (small,) = draw("xexex in.png --start 0.3 -n 1")
    assert largest_difference(large, enlarged(small, 3)) == 0

    flat = solid(41, 31, WHITE)
    save_picture("flat.png", flat)
    assert largest_difference(draw("gradius flat.png --pixel 8 -n 1"), [flat]) == 0


def test_soft_edges_do_not_darken():
    veil = solid(9, 9, (255, 255, 255, 128))
    save_picture("veil.png", veil)
    succeed("rasterfx darius veil.png -o a.png")
    succeed("rasterfx darius veil.png --filter linear -o b.png")
    assert largest_difference(load_picture("a.png"), veil) == 0
    assert largest_difference(load_picture("b.png"), veil) == 0

    save_picture("edge.png", np.array([[WHITE, (255, 0, 0, 0)]]))
    *color, alpha = draw("scroll edge.png --filter linear --start 0.25 -n 1")[0, 0, 0]
    assert color == [255, 255, 255] and alpha in (127, 128)


def test_backgrounds_lie_under_the_picture():
    save_picture("veil.png", solid(20, 1, (200, 100, 0, 102)))
    # 40% of the picture, and 60% of the background.
    (opaque,) = draw("scroll veil.png --background '#0000fa' -n 1")
    assert tuple(opaque[0, 0]) == (80, 40, 150, 255)
    # Alpha is 0.4 + 0.6 * 0.6 = 0.76, of which the picture has 10/19.
    (translucent,) = draw("scroll veil.png --background '#0000be99' -n 1")
    assert tuple(translucent[0, 0]) == (105, 53, 90, 194)

    (boxed,) = draw("scroll veil.png -s 20x3 --fit contain --background Teal -n 1")
    assert tuple(boxed[0, 5]) == (0, 128, 128, 255)
    assert tuple(boxed[1, 5]) == (80, 117, 77, 255)


@pytest.mark.parametrize(
    "colors, options, chosen",
    [
        (256, "", "nearest"),
        (256, "-s 64x63", "nearest"),
        (256, "-s 63x63", "area"),
        (256, "--pixel 2", "area"),
        (257, "", "area"),
    ],
)
def test_auto_is_nearest_only_for_few_colors_unshrunk(colors, options, chosen):
    picture = noise(64, 64, colors)
    assert len(np.unique(picture.reshape(-1, 4), axis=0)) == colors
    save_picture("in.png", picture)
    assert plan(f"scroll in.png -o a.gif {options}")["filter"] == chosen


def test_a_horizon_of_zero_is_safe():
    save_picture("in.png", solid(5, 5, WHITE))
    (frame,) = draw("xexex in.png --horizon 0 -n 1")
    assert tuple(frame[2, 0]) == CLEAR
    assert tuple(frame[1, 0]) == WHITE
    (nearly,) = draw("xexex in.png --horizon 0 --yo 0.500000000001 -n 1")
    assert tuple(nearly[2, 0]) == CLEAR


def test_scenery_has_no_hairline_above_its_sky():
    strip = noise(16, 80)
    strip[:40] = 0
    save_picture("strip.png", strip)
    job = "scroll strip.png --scale 2.5 --filter linear -n 1"
    assert not draw(job)[0, :90].any()
    assert draw(f"{job} --edge wrap")[0, 0].any()
