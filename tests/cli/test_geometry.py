"""Crop, flip, rotation, percentages, masks and groups, against numpy and Pillow."""
import json

import numpy as np
import pytest
from harness import (
    decode,
    draw,
    draw_film,
    enlarged,
    largest_difference,
    listen,
    noise,
    refuse,
    save,
    save_picture,
    solid,
    succeed,
)
from PIL import Image

W, H = 48, 32


@pytest.fixture(autouse=True)
def art():
    picture = noise(12, 8, 6)
    save_picture("art.png", picture)
    return picture


def frames(*layers, options="-n 1", size=f"{W}x{H}", **shot):
    return draw_film(json.dumps({"size": size, "shots": [dict(shot, layers=layers)]}), options)


def frame(*layers, **others):
    return frames(*layers, **others)[0]


def pasted(picture, x, y):
    out = solid(W, H, "#0000")
    out[y : y + len(picture), x : x + picture.shape[1]] = picture
    return out


def assert_same(a, b, levels=0):
    assert largest_difference(a, b) <= levels


SPRITE = {"input": "art.png", "fit": "none"}


def test_percentages_are_of_the_frame_along_each_axis(art):
    assert_same(frame(dict(SPRITE, anchor="top-left", offset=["25%", "50%"])), pasted(art, 12, 16))
    bar = frame({"fill": "red", "size": ["50%", "25%"], "anchor": "bottom-right"})
    assert_same(bar, pasted(solid(24, 8, "red"), 24, 24))


def test_keyframes_pass_from_pixels_to_percentages(art):
    layer = dict(SPRITE, anchor="top-left", offset={"0s": [4, 0], "1s": ["50%", "25%"]})
    assert_same(frames(layer, options="-r 2")[1], pasted(art, 14, 4))


def test_zoom_takes_a_pair(art):
    assert_same(frame(dict(SPRITE, zoom=[4, 2])), pasted(enlarged(art, 4, 2), 0, 8))


def test_a_batch_takes_a_pair_only_as_text():
    job = {"effect": "still", "input": "art.png", "output": "a.png"}
    save("a.json", [dict(job, zoom="2,1")])
    succeed("rasterfx batch a.json")
    save("a.json", [dict(job, zoom=[2, 1])])
    refuse("write a pair as '2,1'", "rasterfx batch a.json -q")


@pytest.mark.parametrize("fit, size, zoom", [("width", "24x40", 2), ("height", "60x24", 3)])
def test_fit_matches_one_side(fit, size, zoom):
    fitted = frame({"input": "art.png", "fit": fit}, size=size)
    assert_same(fitted, frame(dict(SPRITE, zoom=zoom), size=size))


@pytest.mark.parametrize("crop", ["3,2,6,4", "25%,25%,50%,50%"])
def test_a_crop_gives_the_frame_its_size(art, crop):
    assert_same(draw(f"still art.png --crop {crop} -n 1")[0], art[2:6, 3:9])


@pytest.mark.parametrize("job", ["darius --filter linear", "scroll --filter area", "mirage"])
def test_nothing_outside_a_crop_is_read(art, job):
    save_picture("part.png", art[2:6, 3:9])
    job += " -s 48x32 -r 1 -n 4"
    assert_same(draw(f"{job} art.png --crop 3,2,6,4"), draw(f"{job} part.png"))


def test_a_cropped_gif_is_exact_and_a_video_is_cropped(art):
    succeed("rasterfx scroll art.png -r 3 -o a.mkv")
    succeed("rasterfx still art.png --crop 3,2,6,4 --flip down -o a.gif")
    assert_same(decode("a.gif")[0], art[2:6, 3:9][::-1])
    assert_same(draw("still a.mkv --crop 3,2,6,4"), decode("a.mkv")[:, 2:6, 3:9])


def test_a_crop_outside_the_picture_is_refused():
    refuse("art.png, which is 12x8", "rasterfx still art.png --crop 8,0,5,5 -o a.png")


@pytest.mark.parametrize("way, axes", [("across", 2), ("down", 1), ("both", (1, 2))])
def test_a_flip_mirrors_the_effects_too(way, axes):
    job = "darius art.png -s 50x30 --filter linear -r 2"
    assert_same(draw(f"{job} --flip {way}"), np.flip(draw(job), axes))


def test_a_flip_keeps_the_layers_place(art):
    layer = dict(SPRITE, flip="across", anchor="top-left", offset=[5, 3])
    assert_same(frame(layer), pasted(art[:, ::-1], 5, 3))


@pytest.mark.parametrize("effect", [{}, {"effect": "scroll"}])
@pytest.mark.parametrize("quarters", [1, 2, -1])
def test_quarter_turns_are_exact_and_clockwise(art, quarters, effect):
    turned = np.rot90(enlarged(art, 2), -quarters)
    expected = pasted(turned, (W - turned.shape[1]) // 2, (H - len(turned)) // 2)
    assert_same(frame(dict(SPRITE, zoom=2, rotate=90 * quarters, **effect)), expected)


def test_it_turns_about_the_anchor_after_the_flip_and_before_the_offset(art):
    layer = dict(SPRITE, anchor="top-left", flip="across", rotate=90, offset=[20, 5])
    assert_same(frame(layer), pasted(np.rot90(art[:, ::-1], -1), 12, 5))


@pytest.mark.parametrize("source", [{"input": "ramp.png", "fit": "none"}, {"effect": "scroll"}])
def test_any_angle_matches_pillow(source):
    y, x = np.mgrid[:60, :80]
    ramp = np.dstack([3 * x, 4 * y, x + y, 255 + 0 * x])
    save_picture("ramp.png", ramp)
    layer = dict({"input": "ramp.png", "fit": "none", "rotate": 23}, **source)
    expected = Image.open("ramp.png").rotate(-23, Image.BILINEAR).crop((24, 18, 56, 42))
    assert_same(frame(layer, size="32x24"), np.array(expected, np.int16), 2)


@pytest.mark.parametrize("source", [dict(SPRITE, zoom=2), {"fill": "red", "size": [24, 16]}])
def test_turned_edges_are_smooth_but_for_nearest(source):
    alpha = frame(dict(source, rotate=30))[..., 3]
    assert alpha.sum() / 255 == pytest.approx(24 * 16, abs=1.5)
    assert len(np.unique(alpha)) > 20
    assert set(frame(dict(source, rotate=30, filter="nearest"))[..., 3].flat) == {0, 255}


def test_a_turned_tiling_has_no_gaps():
    assert frame(dict(SPRITE, tile="both", rotate=40))[..., 3].min() == 255


def test_a_sway_is_not_sliced_at_its_rectangle(art):
    save_picture("padded.png", pasted(art, 18, 12))
    sway = {"effect": "darius", "edge": "transparent", "fit": "none"}
    small = frames(dict(sway, input="art.png", depth=0.5), options="-r 2")
    padded = frames(dict(sway, input="padded.png", depth=0.125, waves=4), options="-r 2")
    assert (small[..., 3] > 0).sum() == len(small) * 12 * 8
    assert_same(small, np.roll(padded, 2, 0))


def test_a_mask_cuts_by_its_alpha_and_opacity(art):
    mask = {"fill": "#0008", "size": [10, 6], "anchor": "top-left", "offset": [3, 2]}
    expected = pasted(enlarged(art, 4)[2:8, 3:13], 3, 2)
    expected[2:8, 3:13, 3] = 0x88
    assert_same(frame({"input": "art.png", "mask": mask}), expected, 1)
    assert frame({"input": "art.png", "mask": dict(mask, opacity=0.5)})[..., 3].max() == 0x44
    assert not frame({"input": "art.png", "mask": dict(mask, **{"from": 1})}).any()


PAIR = [dict(SPRITE, offset=[-3, -2]), {"fill": "red", "size": [8, 8], "offset": [2, 2]}]


def test_a_group_that_holds_a_mask_can_be_cropped():
    masked = {"fill": "red", "mask": {"fill": "white", "size": [8, 8]}}
    crop = {"crop": [0, 0, "50%", "50%"], "fit": "none"}
    expected = frame({"layers": [{"fill": "red", "size": [8, 8]}], **crop})
    assert expected.any(axis=-1).sum() == 4 * 4
    assert_same(frame({"layers": [masked], **crop}), expected)


def test_a_group_is_one_picture():
    flat = frame(*PAIR)
    assert_same(frame({"layers": PAIR}), flat)
    save_picture("flat.png", flat)
    for keys in [
        {"opacity": 0.5},
        {"zoom": 2, "offset": [5, 1]},
        {"zoom": [2, 1]},
        {"rotate": 180},
        {"flip": "down", "blend": "multiply"},
        {"crop": [20, 10, 12, 9], "fit": "none"},
        {"effect": "darius"},
    ]:
        back, keys = {"fill": "gray"}, dict(keys, filter="nearest")
        grouped = frame(back, dict(keys, layers=PAIR))
        assert_same(grouped, frame(back, dict(keys, input="flat.png")))


def test_a_shot_moves_as_a_group_does():
    moves = {"zoom": 0.5, "offset": [6, 2], "rotate": 90}
    shot = frame(*PAIR, background="navy", **moves)
    assert_same(shot, frame(dict(moves, layers=PAIR), background="navy"))


def test_an_option_moves_a_group_once():
    assert_same(frame({"layers": PAIR}, options="-n 1 --offset 4,0"), np.roll(frame(*PAIR), 4, 1))


def test_a_video_in_a_group_is_heard_only_while_the_group_shows():
    succeed("ff -f lavfi -i color=s=16x16:r=4:d=3 -f lavfi -i sine=d=3 -c:a flac v.mkv")
    save("a.yaml", "shots: [{duration: 3, layers: [{layers: [v.mkv], from: 1, to: 2}]}]")
    succeed("rasterfx render a.yaml -o a.mkv")
    assert list(np.abs(listen("a.mkv")).reshape(3, -1).max(1) > 0.01) == [False, True, False]


def test_many_sprites_over_scenery_match_numpy(art):
    random = np.random.default_rng(5)
    scenery = [{"input": "art.png"}, {"fill": "#0000"}]
    expected, sprites = enlarged(art, 4), []
    for x, y in random.integers(0, [W - 12, H - 8], (200, 2)).tolist():
        expected[y : y + 8, x : x + 12] = art
        sprites.append(dict(SPRITE, anchor="top-left", offset=[x, y]))
    assert_same(frame(*scenery, *sprites), expected)


def test_nesting_has_limits():
    layer = SPRITE
    for _ in range(17):
        layer = {"layers": [layer]}
    save("a.json", {"shots": [{"layers": [layer]}]})
    refuse("limit of 16 deep", "rasterfx render a.json -o a.png")
    a, b, c = ("{layers: [%s]}" % ", ".join(20 * [name]) for name in ["art.png", "*a", "*b"])
    layers = f"[&a {a}, &b {b}, {c}]"
    save("a.yaml", f"shots: [{{layers: {layers}}}]")
    refuse("limit of 4096 layers", "rasterfx render a.yaml -o a.png")


@pytest.mark.parametrize("effect", ["blur", ["still", "blur"]])
def test_a_blurred_picture_turns(effect):
    layer = dict(SPRITE, effect=effect)
    assert_same(frame(dict(layer, rotate=180)), frame(layer)[::-1, ::-1], 1)


def test_a_draft_keeps_a_titles_size_and_an_empty_title_shows_nothing():
    def width_at(scale):
        drawn = frame({"text": "PRESS START"}, size="640x360", options=f"-n 1 --scale {scale}")
        return np.ptp(drawn.any((0, 2)).nonzero()) / scale

    assert width_at(0.5) == pytest.approx(width_at(1), abs=4)
    assert not frame({"text": ""}).any()
