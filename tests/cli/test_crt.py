"""The CRT, against its statement in docs/formulas.md and against what people dislike in others."""
import itertools

import numpy as np
import pytest
from clips import draw_batch, plan_batch
from features import SIMD_LEVELS
from harness import (
    decode,
    draw,
    draw_film,
    draw_sized,
    largest_difference,
    noise,
    refuse,
    save,
    save_picture,
    solid,
    succeed,
)
from light import to_linear, to_srgb

FLAT = "curve=0:glow=0:phosphor=none"


def smoothstep(t):
    t = t.clip(0, 1)
    return t * t * (3 - 2 * t)


def convolve(picture, weights):
    """Down and across, without the edges."""
    for _ in range(2):
        count = len(picture) - len(weights) + 1
        picture = sum(w * picture[i : i + count] for i, w in enumerate(weights)).swapaxes(0, 1)
    return picture


def statement(art, width, height, curve=0.3, glow=0.3, sharpness=0.5, phosphor="grille"):
    lines, columns = art.shape[:2]
    pitch = height / lines
    signal = to_linear(art[..., :3])
    signal *= 1.06 - 0.17 * signal
    weights = (1 - (np.arange(-8, 9) / 9) ** 2) ** 3
    halo = convolve(np.pad(signal, ((8, 8), (8, 8), (0, 0)), "edge"), weights / weights.sum())

    column, row = np.meshgrid(np.arange(width), np.arange(height))
    x, y = (2 * column + 1) / width - 1, (2 * row + 1) / height - 1
    bow_x, bow_y = np.array([height, width]) * curve / 4 / (width + height)
    v = y * (1 + bow_y * x * x)
    at = (v + 1) / 2 * lines - 0.5
    spot = np.clip(1 - 0.8 * sharpness, columns / width, 1)

    def sweep(line):
        u = x * (1 + bow_x * ((2 * line + 1) / lines - 1) ** 2)
        place = ((u + 1) / 2 * columns).clip(0, columns - 0.5)[..., None]
        direct = spread = 0
        for texel in np.floor(place) + np.array([-1, 0, 1]).reshape(3, 1, 1, 1):
            index = line, texel[..., 0].clip(0, columns - 1).astype(int)
            start, end = (smoothstep(0.5 + (texel + i - place) / (2 * spot)) for i in (0, 1))
            direct += signal[index] * (end - start)
            spread += halo[index] * (1 - abs(texel + 0.5 - place)).clip(0)
        return direct, spread

    upper = at.clip(0, lines - 1).astype(int)
    within = (at.clip(0, lines - 1) - upper)[..., None]
    (d0, g0), (d1, g1) = sweep(upper), sweep((upper + 1).clip(0, lines - 1))
    share = smoothstep(0.5 + (within - 0.5) / np.clip(2 / pitch, 0.6, 1))
    direct = np.array([d0, d1]) * (1 - glow / 4)
    total = direct + (g0 + (g1 - g0) * within) * glow / 4

    triad = 2 * int(min(pitch, height / 120) / 3 + 0.5)
    channel, across = np.arange(3), column[..., None]
    if triad < 6:
        triad, mask = 2, 0.22 * (-1.0) ** (across + channel)
    else:
        mask = 0.45 * np.cos(2 * np.pi * ((across + 0.5) / triad - (channel + 0.5) / 3))
    mask *= phosphor != "none"
    n = np.ceil(2.5 / pitch)
    phase = (at - (n - 1) / 2) / n + (phosphor == "slot") * 0.15 * (-1.0) ** (column // triad)
    closest = n * pitch / (1 + bow_y)
    b = 0.25 * np.clip((closest - 4.5) / 2, 0, 1)
    a = min(0.7 * np.sqrt(closest - 2), 0.92 + 0.6 * b)
    odd, even = a * np.cos(2 * np.pi * phase), 1 + b * np.cos(4 * np.pi * phase)
    narrow = (even + odd)[..., None] * (1 + mask) - 1
    wide = 1 - (even - odd)[..., None] * (1 - mask)
    above, below = total + direct * (1 - total) * (narrow + (wide - narrow) * total)
    light = above + (below - above) * share

    size = min(width, height) * np.sqrt(curve)
    p = (abs(x) * (1 + bow_x * v * v) - 1) * width / 2 + 0.08 * size
    q = (abs(v) - 1) * height / 2 + 0.08 * size
    outside = np.hypot(p.clip(0), q.clip(0)) + np.maximum(p, q).clip(None, 0) - 0.08 * size
    light *= smoothstep((0.5 - outside) / (1 + 0.012 * size))[..., None] ** 2
    return to_srgb(light.clip(0, 1))


@pytest.mark.parametrize(
    "width, height, options",
    [
        (160, 120, {}),
        (204, 153, {"curve": 1, "glow": 1, "sharpness": 0, "phosphor": "slot"}),
        (60, 45, {"curve": 0, "glow": 0, "sharpness": 1, "phosphor": "none"}),
        (32, 960, {"phosphor": "slot", "sharpness": 0.9}),
    ],
)
def test_it_follows_its_statement(width, height, options):
    art = noise(*((40, 30) if width > height else (4, 120)), colors=40)
    save_picture("art.png", art)
    words = " ".join(f"--{key} {value}" for key, value in options.items())
    drawn = draw_sized(width, height, f"crt art.png -n 1 {words}")[0]
    assert (drawn[..., 3] == 255).all()
    assert largest_difference(drawn[..., :3], statement(art, width, height, **options)) < 0.8


@pytest.mark.parametrize("height", [360, 611, 720, 1080, 2160])
def test_a_flat_grey_has_no_moire_and_keeps_its_brightness(height):
    taps = np.exp(-0.5 * np.linspace(-4, 4, 8 * max(height // 200, 3) + 1) ** 2)
    levels = [24, 128, 255]
    for level in levels:
        save_picture(f"{level}.png", solid(96, 600, (level,) * 3))
    cases = list(itertools.product(levels, [0.3, 1]))
    options = f"-s 200x{height} -n 1 --fit stretch --lines 240"
    clips = draw_batch(f"crt {level}.png {options} --curve {curve}" for level, curve in cases)
    for (level, curve), clip in zip(cases, clips):
        middle = clip[0, height // 8 : -height // 8, 50:150, 1]
        assert np.ptp(convolve(middle, taps / taps.sum())) < 1.2, (level, curve)
        assert 0.85 < middle.mean() / level < 1.15, (level, curve)
        assert 0.85 < to_linear(middle).mean() / to_linear(np.array(level)) < 1.15, (level, curve)
        assert np.ptp(middle.mean(axis=1)) > level / 30, (level, curve)


@pytest.mark.parametrize("height, phosphor", [(720, "grille"), (1080, "slot"), (2160, "grille")])
def test_grey_stays_grey_in_an_mp4(height, phosphor):
    save_picture("grey.png", solid(96, 600, "grey"))
    succeed(f"rasterfx crt grey.png -n 1 -s 120x{height} --phosphor {phosphor} -o a.mp4")
    middle = decode("a.mp4")[0, 120:-120, 24:96, :3]
    blocks = middle.reshape(-1, 24, 6, 12, 3).mean(axis=(1, 3))
    assert np.ptp(blocks, axis=-1).max() < 3


def test_lines_that_alternate_keep_their_light():
    art = solid(40, 60, "black")
    art[::2, :, :3] = 255
    save_picture("stripes.png", art)
    middle = to_linear(draw("crt stripes.png -n 1")[0, 40:200, 40:120, :3])
    assert middle.mean() == pytest.approx(0.89 / 2, rel=0.02)


def test_a_brighter_beam_is_wider():
    widths = []
    for level in (60, 160, 255):
        art = solid(4, 5, "black")
        art[2, :, :3] = level
        save_picture("line.png", art)
        beam = to_linear(draw_sized(64, 80, f"still line.png -n 1 --then crt:{FLAT}")[0, :, 32, 1])
        widths.append(beam.sum() / beam.max())
    assert widths[0] + 1 < widths[1] < widths[2] - 1


def test_the_frame_grows_to_four_pixels_a_line():
    sizes = [
        ("crt art.png", (160, 520)),
        ("crt enlarged.png", (160, 520)),
        ("xexex art.png --then crt", (160, 520)),
        ("crt photo.png", (1280, 960)),
        ("crt photo.png --lines 60", (320, 240)),
        ("crt photo.png --lines 5", (40, 30)),
        ("crt art.png --scale 2", (80, 260)),
        ("crt art.png -s 50x50", (50, 50)),
        ("render whole.yaml", (160, 520)),
        ("render inset.yaml", (40, 130)),
    ]
    art = noise(40, 130, colors=9)
    save_picture("art.png", art)
    save_picture("enlarged.png", art.repeat(3, 0).repeat(3, 1))
    save_picture("photo.png", noise(40, 30))
    save("whole.yaml", "{effect: crt, shots: [{layers: [{input: art.png}]}]}")
    save("inset.yaml", "shots: [{layers: [{input: art.png}, {input: photo.png, effect: crt}]}]")
    plans = plan_batch(f"{job} -o {i}.mp4" for i, (job, _) in enumerate(sizes))
    assert [(job, (p["width"], p["height"])) for (job, _), p in zip(sizes, plans)] == sizes


def test_art_gives_its_rows_from_wherever_it_lies():
    art = noise(24, 130, colors=9)
    save_picture("art.png", art)
    save_picture("enlarged.png", art.repeat(2, 0).repeat(2, 1))
    save_picture("clear.png", solid(5, 5, (0, 0, 0, 0)))
    # The frame cuts the art off in the middle of a row.
    alone = draw_sized(96, 301, "crt art.png -n 1")
    for way in (
        "crt enlarged.png",
        "still art.png --then crt",
        "still art.png clear.png --then crt",
    ):
        assert largest_difference(draw_sized(96, 301, f"{way} -n 1"), alone) <= 1


def test_a_scanline_effect_is_drawn_at_the_tubes_resolution():
    save_picture("art.png", noise(40, 30, colors=9))
    moment = "darius art.png --edge wrap --start 0.3 -n 1"
    save_picture("small.png", draw(moment)[0])
    assert largest_difference(draw(f"{moment} --then crt"), draw("crt small.png -n 1")) == 0


@pytest.mark.parametrize("kind", ["fade", "wipe", "wave", "dissolve", "slide", "iris", "mosaic"])
def test_a_transition_is_drawn_at_the_tubes_resolution(kind):
    save_picture("a.png", noise(40, 30, colors=9))
    save_picture("b.png", noise(40, 30, colors=5)[::-1])
    film = """
    shots:
    - {duration: 1, layers: [{input: a.png}]}
    - {duration: 1, layers: [{input: b.png}], transition: {kind: %s, duration: 1}}
    """
    save_picture("small.png", draw_film(film % kind, "--start 0.37 -n 1")[0])
    drawn = draw("render film.yaml --start 0.37 -n 1 --then crt")
    assert largest_difference(drawn, draw("still small.png -n 1 --then crt:lines=30")) == 0


def test_one_shot_has_the_whole_films_lines():
    save_picture("a.png", noise(20, 15, colors=9))
    save_picture("b.png", noise(40, 30, colors=9))
    film = """
    size: 160x120
    fps: 1
    effect: crt
    shots:
    - {duration: 1, layers: [{fill: teal}]}
    - {duration: 1, layers: [{input: a.png}]}
    - {duration: 1, layers: [{input: b.png}]}
    """
    for number, frame in enumerate(draw_film(film), 1):
        assert largest_difference(draw(f"render film.yaml --shot {number}")[0], frame) == 0


@pytest.mark.parametrize("faulty", ["missing.png", "{fill: red, zoom: '= 1 / time'}"])
def test_one_shot_is_drawn_whatever_is_wrong_in_anothers_nested_film(faulty):
    save("inner.yaml", "{size: 8x8, shots: [{layers: [{fill: red, zoom: '= time'}, %s]}]}" % faulty)
    film = "{size: 32x24, fps: 1, effect: crt, shots: [%s{duration: 1, layers: [{fill: teal}]}]}"
    second = draw_film(film % "{duration: 1, layers: [{film: inner.yaml}]}, ", "--shot 2")
    assert largest_difference(second, draw_film(film % "")) == 0


@pytest.mark.parametrize("colors", [0, 2])
def test_fine_detail_is_averaged(colors):
    save_picture("fine.png", noise(160, 160, colors))
    drawn = draw_sized(160, 160, f"still fine.png -n 1 --then crt:lines=10:{FLAT}")[0, ..., :3]
    assert drawn.reshape(10, 16, 10, 16, 3).mean(axis=(1, 3)).std(axis=(0, 1)).max() < 8


def test_a_transparent_edge_does_not_darken():
    art = solid(20, 20, (255, 255, 255, 0))
    art[6:14, 6:14, 3] = 255
    save_picture("sprite.png", art)
    drawn = draw("crt sprite.png -n 1 --glow 1 --phosphor none")[0]
    assert (drawn[28:52, 28:52, 3] == 255).all() and not drawn[0, 0].any()
    assert 0 < drawn[40, 20, 3] < 64
    assert drawn[drawn[..., 3] > 0][:, :3].min() > 200


def test_a_small_tube_shows_what_is_behind_its_corners_and_a_tiled_one_fills_the_frame():
    save_picture("art.png", solid(16, 12, "blue"))
    film = "{size: 128x96, shots: [{layers: [{fill: red}, {input: art.png, zoom: 0.5, %s}]}]}"
    small = draw_film(film % "effect: {effect: crt, curve: 1}", "-n 1")[0]
    assert tuple(small[24, 32]) == (255, 0, 0, 255) and small[48, 64, 0] == 0
    for more in ("", ", rotate: 30"):
        tiled = draw_film(film % f"effect: crt, tile: both{more}", "-n 1")[0]
        assert tiled[10:-10, 10:-10, 2].min() > 200


FILM = """
size: 131x75
fps: 10
effect: {effect: crt, lines: 20, curve: {0: 0, 1: 1}, glow: '= 0.5 + 0.5 * sin(9 * time)'}
shots:
- {duration: 0.5, layers: [{input: art.png, effect: scroll}]}
- duration: 0.8
  transition: {kind: wipe, duration: 0.3}
  layers:
  - {input: art.png, effect: [{effect: crt, phosphor: slot}, darius]}
  - {input: art.png, effect: crt, zoom: {0: 0.01, 0.5: 1.5}}
  - {text: A, effect: crt}
"""


def test_the_bits_are_the_same_on_every_cpu_and_thread_and_shard():
    save_picture("art.png", noise(40, 30, colors=9))
    whole = draw_film(FILM, "--threads 1 --cpu c")
    assert len({frame.tobytes() for frame in whole}) == 10
    assert largest_difference(draw("render film.yaml --threads 3"), whole) == 0
    assert largest_difference(draw("render film.yaml --start 0.7 -n 2"), whole[7:9]) == 0
    for level in SIMD_LEVELS:
        assert largest_difference(draw(f"render film.yaml --cpu {level}"), whole) == 0


def test_every_format_gets_the_same_picture():
    save_picture("art.png", noise(40, 30, colors=9))
    succeed("rasterfx crt art.png -n 1 -o a.mp4 -o a.png -o a.mkv")
    assert largest_difference(decode("a.png"), draw("crt art.png -n 1")) == 0
    succeed("rasterfx crt art.png -n 1 --check a.mkv")


def test_lines_must_be_positive():
    save_picture("art.png", noise(4, 4))
    refuse("--lines", "rasterfx crt art.png --lines 0 -o a.png")
