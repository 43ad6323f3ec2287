"""Lossy GIFs and smaller palettes, as both ffmpeg and Pillow decode them."""
import os

import numpy as np
import pytest
from clips import decode_by_pillow, from_channels, mean_difference
from harness import CLEAR, decode, draw, noise, save, save_picture, solid, succeed


def photo(width=96, height=64):
    y, x = np.ogrid[:height, :width]
    grain = noise(width, height)[..., 0] // 16
    return from_channels(x * 230 // width + grain, y * 230 // height + grain, 90 + grain)


def encode_for_pillow(job, loss):
    succeed(f"rasterfx {job} --gif-lossy {loss} -o a.gif")
    return decode_by_pillow("a.gif")


def encode(job, loss):
    """The stored frames, on which the two decoders must agree."""
    frames = encode_for_pillow(job, loss)
    assert np.array_equal(frames, decode("a.gif"))
    return frames


def squared_distance(a, b):
    return ((a - b)[..., :3] ** 2).sum(axis=-1)


@pytest.mark.parametrize("colors", [0, 40, 256])
def test_bytes_fall_and_errors_stay_bounded(colors):
    save_picture("in.png", noise(96, 64, colors) if colors else photo())
    job = "scroll in.png -r 10 -n 6 --speed 0.3125"
    drawn, job = draw(job), f"{job} --gif-dither none"
    nearest = squared_distance(encode_for_pillow(job, 0), drawn)
    sizes = [os.path.getsize("a.gif")]
    for loss in [20, 50, 100] if colors == 0 else [100]:
        errors = squared_distance(encode(job, loss), drawn)
        assert (errors - nearest).max() <= loss * (loss + 5) / 3
        sizes.append(os.path.getsize("a.gif"))
    assert all(smaller < 0.97 * larger for larger, smaller in zip(sizes, sizes[1:]))


def test_a_loss_too_small_to_swap_any_color_costs_no_bytes():
    save_picture("in.png", noise(24, 16, colors=6))
    job = "darius in.png --scale 4 -r 10"
    exact, size = encode_for_pillow(job, 0), os.path.getsize("a.gif")
    assert np.array_equal(encode(job, 1), exact) and os.path.getsize("a.gif") <= size


def save_film_with_sprite(offset, duration):
    """The sprite is so like its backdrop that any of its pixels could be kept."""
    save_picture("back.png", photo())
    save_picture("sprite.png", photo()[24:40, 40:56] + (12, 12, 12, 0))
    sprite = {"input": "sprite.png", "fit": "none", "offset": offset}
    save("f.json", {"fps": 10, "shots": [{"duration": duration, "layers": ["back.png", sprite]}]})


def test_a_sprite_leaves_no_trail_and_its_backdrop_does_not_flicker():
    save_film_with_sprite({"0": [-65, 0], "1": [0, 0]}, 2)
    frames, drawn = encode("render f.json", 100), draw("render f.json")
    assert len(frames) == 10
    never_covered = (drawn == drawn[0]).all(axis=(0, 3))
    assert (frames[:, never_covered] == frames[0, never_covered]).all()
    assert np.array_equal(frames[-1, :, :40], frames[0, :, :40])
    # What stays is held to an eighth of the bound.
    nearest = squared_distance(
        encode_for_pillow("render f.json --gif-dither none", 0)[-1], drawn[-1]
    )
    assert (squared_distance(frames[-1], drawn[-1]) - nearest).max() <= 100 * 105 / 3 / 8


def test_a_backdrop_is_the_same_on_both_sides_of_the_seam():
    save_film_with_sprite({"0": [-70, 0], "1": [60, 0]}, 1)
    frames, drawn = encode("render f.json", 100), draw("render f.json")
    shared = (drawn[-1] == drawn[0]).all(axis=-1)
    assert np.array_equal(frames[-1][shared], frames[0][shared])


@pytest.mark.parametrize("has_holes", [False, True])
def test_every_lap_shows_the_same_frames_and_alpha_is_exact(has_holes):
    picture = photo()
    if has_holes:
        picture[10:30, 20:50] = picture[40, ::3] = CLEAR
    save_picture("in.png", picture)
    job = "scroll in.png -r 12 --speed 1"
    lap = encode(job, 60)
    assert np.array_equal(lap[..., 3], draw(job)[..., 3])
    assert np.array_equal(encode(f"{job} --loops 3", 60), np.concatenate([lap] * 3))


def test_a_slow_fade_is_followed():
    save("f.json", {"size": "16x16", "fps": 10, "shots": [{"duration": 6, "layers": [
        {"fill": {"0": "#000", "6": "#3c3c3c"}}]}]})  # fmt: skip
    frames = encode("render f.json", 30)
    assert 5 < len(frames) and (np.diff(frames[:, 0, 0, 0]) >= 0).all()
    assert frames[-1, ..., :3].min() >= 50


@pytest.mark.parametrize("count", [2, 16])
def test_colors_are_limited_even_where_more_would_be_exact(count):
    save_picture("in.png", noise(32, 32, colors=17))
    frames = encode(f"scroll in.png -r 4 --gif-colors {count}", 0)
    assert count // 2 < len(np.unique(frames.reshape(-1, 4), axis=0)) <= count


def test_colors_that_fit_the_limit_are_exact_beside_transparency():
    art = noise(32, 32, colors=4)
    art[5] = CLEAR
    save_picture("in.png", art)
    assert np.array_equal(encode("scroll in.png -n 1 --gif-colors 4", 0)[0], art)


def test_the_dither_keeps_a_gradients_mean():
    ramp = solid(256, 16, "black")
    ramp[..., :3] = np.arange(256)[:, None]
    save_picture("in.png", ramp)

    def error_of_blocks(dither, loss):
        frame = encode_for_pillow(f"still in.png -n 1 --gif-colors 8 --gif-dither {dither}", loss)
        return mean_difference(
            *(p.reshape(4, 4, 64, 4, 4).mean(axis=(1, 3)) for p in (frame, ramp))
        )

    assert error_of_blocks("auto", 0) == error_of_blocks("bayer", 0)
    assert error_of_blocks("bayer", 10) < 0.7 * error_of_blocks("none", 10)
    assert error_of_blocks("auto", 10) == error_of_blocks("none", 10)
