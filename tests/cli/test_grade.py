"""The grade, against its formulas in double precision and against ffmpeg's lut3d."""
import os
from pathlib import Path

import numpy as np
import pytest
from features import SIMD_LEVELS
from harness import (
    decode,
    draw,
    draw_film,
    draw_sized,
    largest_difference,
    load_picture,
    noise,
    refuse,
    save,
    save_picture,
    succeed,
)

WIDTH, HEIGHT = 67, 40
LUMA = np.array([0.2126, 0.7152, 0.0722])
INVERT = "LUT_1D_SIZE 2\n1 1 1\n0 0 0\n"


@pytest.fixture
def picture():
    pixels = noise(WIDTH, HEIGHT)
    pixels[0, :8, :3] = [[255 * (i >> c & 1) for c in range(3)] for i in range(8)]
    save_picture("in.png", pixels)
    return pixels


def grade(options):
    return draw_sized(WIDTH, HEIGHT, f"grade in.png -n 1 {options}")[0]


def adjusted(pixels, brightness=1, contrast=1, saturation=1, hue=0, tint=(1, 1, 1)):
    color, axis, angle = pixels[..., :3] / 255, np.ones(3) / np.sqrt(3), np.radians(hue)
    turned = color * np.cos(angle) + np.cross(axis, color) * np.sin(angle)
    turned += axis * (color @ axis)[..., None] * (1 - np.cos(angle))
    color = (color @ LUMA)[..., None] + saturation * (turned - (turned @ LUMA)[..., None])
    return np.clip((color * tint * brightness - 0.5) * contrast + 0.5, 0, 1)


def through_cube(color, cube):
    """The cube is indexed by blue, green and red."""
    position = np.clip(color, 0, 1).reshape(-1, 3) * (len(cube) - 1)
    corner = np.minimum(position.astype(int), len(cube) - 2)
    shares, rows = position - corner, np.arange(len(corner))
    out = cube[tuple(corner.T[::-1])]
    for axis in np.argsort(-shares).T:
        before = cube[tuple(corner.T[::-1])]
        corner[rows, axis] += 1
        out = out + shares[rows, axis, None] * (cube[tuple(corner.T[::-1])] - before)
    return out.reshape(color.shape)


def through_curves(color, curves):
    inputs = np.linspace(0, 1, len(curves))
    return np.stack([np.interp(color[..., c], inputs, curves[:, c]) for c in range(3)], -1)


def random_table(*shape):
    return np.random.default_rng(2).uniform(-0.2, 1.2, (*shape, 3)).round(5)


def points(table, form="%.5f"):
    return (f"{form} {form} {form}\n" * (table.size // 3)) % tuple(table.flat)


def assert_rounds(frame, color):
    assert largest_difference(frame[..., :3], 255 * np.clip(color, 0, 1)) < 0.52


def test_its_defaults_change_nothing(picture):
    assert largest_difference(grade(""), picture) == 0
    assert largest_difference(grade("--hue 360"), picture) == 0


@pytest.mark.parametrize(
    "options",
    [{"saturation": 0}, {"hue": 120}, dict(brightness=1.2, contrast=0.7, saturation=2, hue=-33)],
)
def test_it_follows_its_formula(picture, options):
    words = " ".join(f"--{key} {value}" for key, value in options.items())
    assert_rounds(grade(f"{words} --tint ffcc66"), adjusted(picture, **options, tint=(1, 0.8, 0.4)))


def test_alpha_is_kept(picture):
    picture[..., 3] = np.arange(WIDTH) * 3
    save_picture("in.png", picture)
    frame = grade("--contrast 0.5")
    assert largest_difference(frame[..., 3], picture[..., 3]) == 0
    assert not frame[:, 0].any()
    assert_rounds(frame[:, 1:], adjusted(picture[:, 1:], contrast=0.5))


def test_options_take_keyframes(picture):
    layer = "{input: in.png, effect: grade, brightness: {0: 1, 1: 0}}"
    frames = draw_film("shots: [{layers: [%s]}]" % layer, "-r 2 -n 4")
    for frame, brightness in zip(frames, [1, 0.5, 0, 0]):
        assert_rounds(frame, adjusted(picture, brightness))


@pytest.mark.parametrize("size", [2, 17, 65])
def test_a_cube_agrees_with_ffmpeg(picture, size):
    cube = random_table(size, size, size)
    save("a.cube", f"LUT_3D_SIZE {size}\n{points(cube)}")
    succeed("ff -i in.png -vf lut3d=a.cube:interp=tetrahedral ff.png")
    frame = grade("--lut a.cube")
    assert largest_difference(frame, load_picture("ff.png")) <= 1
    assert_rounds(frame, through_cube(picture[..., :3] / 255, cube))


@pytest.mark.parametrize("ending", [b"\r\n", b"\r"])
def test_it_reads_what_photoshop_writes(picture, ending):
    cube = random_table(3, 3, 3)
    text = b'\xef\xbb\xbf#Created by: an editor\nTITLE "\xe9t\xe9"\n\n#LUT size\nLUT_3D_SIZE\t3 \n'
    text += b"DOMAIN_MIN 0.0 -1 0.25\nDOMAIN_MAX 1.0 2 0.75\n\n" + points(cube, "%.5E").encode()
    save("a.CUBE", text.strip().replace(b"\n", ending))
    color = (picture[..., :3] / 255 - [0, -1, 0.25]) / [1, 3, 0.5]
    assert_rounds(grade("--lut a.CUBE"), through_cube(color, cube))


def test_curves_work_alone_and_as_a_shaper(picture):
    curves, cube = random_table(9), random_table(4, 4, 4)
    header = "LUT_1D_SIZE 9\nLUT_1D_INPUT_RANGE 0 1.5\n"
    shaped = through_curves(adjusted(picture, hue=50) / 1.5, curves)
    save("a.cube", header + points(curves))
    assert_rounds(grade("--lut a.cube --hue 50"), shaped)
    save(
        "b.cube", f"{header}LUT_3D_SIZE 4\nLUT_3D_INPUT_RANGE -1 1\n{points(curves)}{points(cube)}"
    )
    frame = grade("--lut b.cube --hue 50")
    assert_rounds(frame, through_cube((shaped + 1) / 2, cube))
    for options in ["--cpu c --threads 1", *(f"--cpu {level}" for level in SIMD_LEVELS)]:
        assert largest_difference(grade(f"--lut b.cube --hue 50 {options}"), frame) == 0


@pytest.mark.parametrize(
    "text, message",
    [
        ("0 0 0\n", "1: this is not a .cube file"),
        ("#\nLUT_3D_SIZE 100000\n", "2: the size must be a whole number from 2 to 256"),
        ("LUT_3D_SIZE 2\r\n\r\n0 0 0\r\n", "3: it ends after 1 of its 8 points"),
        (INVERT + "0 0 0\n", "4: there are more than the 2 points"),
        ("LUT_1D_SIZE 2\n0 0 0\n1 nan 1\n", "3: '1 nan 1' is not three numbers"),
        ("LUT_1D_SIZE 2\n0,5 0 0\n", "2: '0,5 0 0' is not three numbers; write decimal points"),
        ("DOMAIN_MAX 1 0 1\n" + INVERT, "3: DOMAIN_MIN must be less than DOMAIN_MAX"),
        (INVERT.encode("utf-16"), "1: this is not plain text"),
    ],
)
def test_a_damaged_lut_gets_its_line(picture, text, message):
    save("a.cube", text)
    refuse(f"a.cube:{message}", "rasterfx grade in.png --lut a.cube -o out.png")


def test_a_huge_lut_is_refused_unread(picture):
    save("a.cube", INVERT)
    os.truncate("a.cube", 2 << 30)
    refuse("over the limit of 1024 MiB", "rasterfx grade in.png --lut a.cube -o out.png")


def test_a_lut_counts_from_its_film_or_batch(picture):
    os.mkdir("sub")
    save("sub/a.cube", INVERT)
    save("sub/film.yaml", "shots: [{layers: [{input: ../in.png, effect: grade, lut: a.cube}]}]")
    assert_rounds(draw("render sub/film.yaml -n 1")[0], 1 - adjusted(picture))
    job = "{effect: still, input: ../in.png, then: 'grade:lut=a.cube:hue=0', output: out.png}"
    save("sub/batch.yaml", f"[{job}]")
    succeed("rasterfx batch sub/batch.yaml")
    assert_rounds(load_picture("sub/out.png"), 1 - adjusted(picture))


def test_a_lut_is_an_input(picture):
    save("a.cube", INVERT)
    save("copy.cube", INVERT)
    save("other.cube", INVERT.replace("0 0 0", "0 0 1"))
    command = "rasterfx scroll in.png -q -n 4 --then grade:lut"
    refuse("a.cube", f"{command}=a.cube --format y4m -o a.cube")
    assert Path("a.cube").read_text() == INVERT
    for name, part in [("a", 1), ("copy", 2), ("other", 2)]:
        succeed(f"{command}={name}.cube --shard {part}/2 -o {name}.mkv")
    succeed("rasterfx join a.mkv copy.mkv -o whole.mkv")
    refuse("other.mkv", "rasterfx join a.mkv other.mkv -o mixed.mkv")


@pytest.mark.parametrize("options", ["", "--fit contain", "--fit contain --background navy"])
def test_graded_art_keeps_an_exact_palette(options):
    save_picture("art.png", noise(16, 16, colors=9))
    command = f"scroll art.png -s 48x32 -r 10 -n 3 {options} --then grade:contrast=0.5"
    succeed(f"rasterfx {command} -o out.gif -o out.apng")
    expected = draw(command)
    assert b"PLTE" in Path("out.apng").read_bytes()
    assert largest_difference(decode("out.apng")[0], expected[0]) == 0
    expected[expected[..., 3] == 0] = (64, 64, 64, 255)
    assert largest_difference(decode("out.gif"), expected) == 0
