"""The palette, against Oklab in double precision; its files; and the GIFs that it makes exact."""
import os
from pathlib import Path

import numpy as np
import pytest
from clips import draw_batch, run_batch
from features import SIMD_LEVELS
from harness import (
    decode_all,
    draw,
    draw_film,
    draw_sized,
    largest_difference,
    load_picture,
    noise,
    refuse,
    save,
    save_picture,
)
from light import to_linear
from PIL import Image

WIDTH, HEIGHT = 531, 24
LUMA = [0.2126, 0.7152, 0.0722]
COLORS = np.array([(0, 0, 0), (29, 43, 83), (255, 165, 0), (255, 241, 232)])
TO_CONES = [
    [0.4122214708, 0.5363325363, 0.0514459929],
    [0.2119034982, 0.6806995451, 0.1073969566],
    [0.0883024619, 0.2817188376, 0.6299787005],
]
TO_OKLAB = [
    [0.2104542553, 0.7936177850, -0.0040720468],
    [1.9779984951, -2.4285922050, 0.4505937099],
    [0.0259040371, 0.7827717662, -0.8086757660],
]


@pytest.fixture
def picture():
    pixels = noise(WIDTH, HEIGHT)
    save_picture("in.png", pixels)
    return pixels


def linear(pixels):
    return to_linear(pixels[..., :3])


def oklab(pixels):
    return np.cbrt(linear(pixels) @ np.transpose(TO_CONES)) @ np.transpose(TO_OKLAB)


def colors_in(pixels):
    return set(map(tuple, pixels[..., :3].reshape(-1, 3).tolist()))


def assert_nearest(frame, pixels, colors):
    assert colors_in(frame) <= colors_in(colors)
    lab = oklab(pixels)
    least = np.min([np.linalg.norm(lab - color, axis=-1) for color in oklab(colors)], 0)
    assert (np.linalg.norm(lab - oklab(frame), axis=-1) - least).max() < 2e-6


def match(options):
    return draw_sized(WIDTH, HEIGHT, f"palette in.png -n 1 {options}")[0]


@pytest.mark.parametrize("count, name", [(1, "a.png"), (16, "a.gif"), (256, "a.png")])
def test_each_pixel_takes_the_nearest_colour(picture, count, name):
    colors = noise(count, 1, seed=5)
    Image.fromarray(colors[..., :3].astype(np.uint8)).quantize(count).save(name)
    assert_nearest(match(f"--colors {name}"), picture, load_picture(name)[0])


def test_kept_answers_are_the_same_as_new_ones(picture):
    frames = draw("scroll in.png -r 3 -n 3 --speed 1 --filter nearest --threads 1 --then palette")
    assert largest_difference(frames[2], np.roll(frames[0], WIDTH // 3, 1)) == 0


@pytest.mark.parametrize("dither", ["none", "bayer"])
def test_every_cpu_gives_the_same_bits(picture, dither):
    command = f"xexex in.png -n 3 --then palette:colors=nes:dither={dither}"
    expected = draw(f"{command} --cpu c --threads 1")
    for level in SIMD_LEVELS:
        assert largest_difference(draw(f"{command} --cpu {level} --threads 3"), expected) == 0


@pytest.mark.parametrize(
    "text",
    [
        "000000\r\n1d2b53\r\nFFA500\r\nfff1e8",
        "\ufeff#000000\n\n#1d2b53 \n#ffa500\n#fff1e8\n#000000\n",
        "GIMP Palette\nName: A\nColumns: 0\n#\n  0   0   0\tIndex 0\n 29  43  83\n255 165 0 x\n"
        "255\t241\t232\tfff1e8\n",
        "GIMP Palette\r\nChannels: RGBA\r\n#\r\n0 255 0 0 Clear\r\n0 0 0 255 a\r\n"
        "29 43 83 255 b\r\n255 165 0 255 c\r\n255 241 232 255 d\r\n",
    ],
)
def test_it_reads_hex_and_gpl_files(picture, text):
    save("a.txt", text)
    assert_nearest(match("--colors a.txt"), picture, COLORS)


def test_a_list_and_a_file_in_a_film(picture):
    assert_nearest(match("--colors 'black, #1d2b53,Orange,fff1e8'"), picture, COLORS)
    os.mkdir("sub")
    save("sub/a.hex", "000000\n1d2b53\nffa500\nfff1e8\n")
    for colors in ["a.hex", "[000000, '#1d2b53', orange, fff1e8]"]:
        layer = "{input: ../in.png, effect: palette, colors: %s}" % colors
        save("sub/film.yaml", "shots: [{layers: [%s]}]" % layer)
        assert_nearest(draw("render sub/film.yaml -n 1")[0], picture, COLORS)


def test_named_palettes(picture):
    counts = {"1-bit": 2, "c64": 16, "cga": 4, "ega": 16, "GameBoy": 4, "zx-spectrum": 15}
    clips = draw_batch(f"palette in.png -n 1 --colors {name} --dither bayer" for name in counts)
    assert {name: len(colors_in(clip)) for name, clip in zip(counts, clips)} == counts


@pytest.mark.parametrize(
    "text, message",
    [
        ("000000\r\n\r\n1d2\r\n", "a.txt:3: '1d2' is not six hex digits"),
        ("GIMP Palette\n#\n0 256 0\n", "a.txt:3: '0 256 0' is not a colour"),
        ("GIMP Palette\n#\n", "a.txt:2: it has no colours"),
        ("".join(f"{i:06x}\n" for i in range(300)), "a.txt:257: it has over 256 colours"),
        ("000000\n" * 200000, "a.txt: it is over the limit of 1 MiB"),
    ],
    ids=range(5),
)
def test_a_damaged_file_gets_its_line(picture, text, message):
    save("a.txt", text)
    refuse(message, "rasterfx palette in.png --colors a.txt -o out.png")


def test_other_mistakes(picture):
    command = "rasterfx palette in.png -o out.png --colors"
    refuse("in.png: it has over 256 colours", f"{command} in.png")
    refuse("did you mean 'gameboy'?", f"{command} game-boy")
    refuse("did you mean 'orange'?", f"{command} red,ornage")
    save_picture("out.png", noise(4, 1))
    refuse("out.png", f"{command} out.png")
    assert load_picture("out.png").shape == (1, 4, 4)


def dithered_means(colors, palette):
    save_picture("flat.png", colors.repeat(8, 0).repeat(8, 1))
    frame = draw(f"palette flat.png -n 1 --dither bayer --colors {palette}")[0]
    return linear(frame).reshape(8, -1, 8, 3).mean((0, 2))


def test_dither_has_the_right_mean_in_linear_light():
    colors = noise(200, 1)
    middles = linear(colors[0] // 4 * 4 + 1.5)
    assert largest_difference(dithered_means(colors, "1-bit")[:, 0], middles @ LUMA) < 0.501 / 64
    corners = "000,00f,0f0,0ff,f00,f0f,ff0,fff"
    assert largest_difference(dithered_means(colors, corners), middles) < 2 / 64


def test_dither_is_a_bayer_matrix_of_the_films_pixels():
    bayer = np.zeros((1, 1))
    for _ in range(3):
        bayer = np.block([[4 * bayer, 4 * bayer + 2], [4 * bayer + 3, 4 * bayer + 1]])
    whites = round(64 * linear(np.full(3, 149.5))[0])
    expected = 255 * np.tile(bayer >= 64 - whites, (2, 2)).repeat(3, 0).repeat(3, 1)
    save_picture("grey.png", np.full((4, 4, 4), (150, 150, 150, 255)))
    frames = draw_sized(
        48, 48, "scroll grey.png -n 3 --pixel 3 --then palette:colors=1-bit:dither=bayer"
    )
    assert (frames[..., 0] == expected).all()


def test_dither_leaves_the_palettes_own_colours():
    art = noise(40, 40, colors=200)
    art[0, :3] = [(8, 8, 8, 255), (9, 9, 9, 255), (10, 8, 9, 255)]
    save_picture("art.png", art)
    assert (
        largest_difference(draw("palette art.png --colors art.png --dither bayer -n 1")[0], art)
        == 0
    )


@pytest.fixture
def ramp():
    pixels = noise(32, 16)
    pixels[..., 3] = np.repeat([0, 127, 128, 255], 8)
    save_picture("ramp.png", pixels)


def test_alpha_is_cut_or_dithered(ramp):
    for dither, shares in [("none", [0, 0, 1, 1]), ("bayer", [0, 0.5, 0.5, 1])]:
        alpha = draw(f"palette ramp.png -n 1 --dither {dither}")[0, ..., 3]
        assert set(alpha.flat) == {0, 255}
        assert list(alpha.reshape(16, 4, 8).mean((0, 2)) / 255) == shares


def assert_exact(jobs, *kinds):
    """Writes N.KIND for the Nth job. An animation stores a last frame that is held only once."""
    jobs = [f"{job} -s 48x32 -r 5" for job in jobs]
    names = [[f"{i}.{kind}" for kind in kinds] for i in range(len(jobs))]
    run_batch(f"{job} -o {' -o '.join(own)}" for job, own in zip(jobs, names))
    drawn = draw_batch(jobs)
    for column in zip(*names):
        for job, expected, shown in zip(jobs, drawn, decode_all(*column)):
            assert largest_difference(shown, expected[: len(shown)]) == 0, job
            assert (expected[len(shown) :] == shown[-1]).all(), job


def is_indexed(path):
    return b"PLTE" in Path(path).read_bytes()


def test_gifs_and_pngs_are_exact(picture, ramp):
    jobs = [
        "xexex in.png --pixel 2 --then palette:dither=bayer",
        "palette ramp.png --fit contain --colors gameboy",
        "scroll ramp.png --fit contain --background teal --then palette:colors=gameboy",
        "scroll in.png --then palette --then grade:hue=90 --then scroll --filter nearest",
    ]
    assert_exact([f"{job} -n 3" for job in jobs], "apng", "gif")
    assert all(is_indexed(f"{i}.apng") for i in range(len(jobs)))


MOVING = "{input: ramp.png, effect: [scroll, palette], fit: contain%s}"


# Each film, and whether the planner knows its colours.
FILMS = [
    ("{shots: [{layers: [%s]}]}" % (MOVING % ""), True),
    ("{background: navy, shots: [{layers: [%s]}]}" % (MOVING % ", zoom: {0: 1, 1: 0.5}"), True),
    (
        "{background: red, effect: palette, shots: [{duration: 0.6, layers: [{input: in.png}]},"
        " {duration: 1, transition: fade, layers: [{input: ramp.png}]}]}",
        True,
    ),
    ("{shots: [{layers: [%s]}]}" % (MOVING % ", opacity: {0: 1, 1: 0}"), False),
    ("{shots: [{layers: [%s]}]}" % (MOVING % ", opacity: '= 1 - time'"), False),
    ("{shots: [{layers: [%s]}]}" % (MOVING % ", rotate: 20"), False),
    ("{background: {0: red, 1: blue}, shots: [{layers: [%s]}]}" % (MOVING % ""), False),
    ("{shots: [{layers: [%s, {fill: '#f008'}]}]}" % (MOVING % ""), False),
    ("{shots: [{duration: 1, transition: fade, layers: [%s]}]}" % (MOVING % ""), False),
    ("{effect: [palette, blur], shots: [{layers: [{input: in.png}]}]}", False),
    (
        "{effect: [palette, {effect: grade, hue: {0: 0, 1: 90}}],"
        " shots: [{layers: [{input: in.png}]}]}",
        False,
    ),
]


def test_its_colours_are_known_unless_more_are_added(picture, ramp):
    """A PNG is indexed only if they are."""
    for i, (film, _) in enumerate(FILMS):
        save(f"{i}.yaml", film)
    assert_exact([f"render {i}.yaml -n 5" for i in range(len(FILMS))], "apng")
    assert [(film, is_indexed(f"{i}.apng")) for i, (film, _) in enumerate(FILMS)] == FILMS


def test_layers_that_share_a_palette_or_differ_keep_their_own(picture):
    layer = "{input: in.png, effect: palette, colors: %s, dither: %s, offset: [0, %d]}"
    kinds = [("nes", "none"), ("cga", "none"), ("nes", "bayer"), ("nes", "none")]
    layers = ", ".join(layer % (*kind, 6 * i) for i, kind in enumerate(kinds))
    frame = draw_film("shots: [{layers: [%s]}]" % layers, "-n 1")[0]
    for i, (colors, dither) in enumerate(kinds):
        alone = match(f"--colors {colors} --dither {dither} --offset 0,{6 * i}")
        assert largest_difference(frame[6 * i : 6 * i + 6], alone[6 * i : 6 * i + 6]) == 0


def test_cycle_moves_the_colours_that_a_palette_gives(picture):
    layer = (
        "{input: in.png, effect: [{effect: palette, colors: cga}, {effect: cycle, range: [0, 1]}]}"
    )
    frames = draw_film("shots: [{layers: [%s]}]" % layer, "-r 3 -n 2")
    assert colors_in(frames) == colors_in(frames[0])
    assert largest_difference(frames[0], frames[1]) > 0
