"""GIF, APNG and WebP: held frames, delays, sizes, and a GIF's palette."""
import itertools
import struct
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from clips import decode_by_pillow
from harness import decode, draw, largest_difference, noise, save_picture, solid, succeed
from PIL import Image

KINDS = ["gif", "apng", "webp"]
TICKS = {"gif": Fraction(1, 100), "apng": Fraction(1, 10000), "webp": Fraction(1, 1000)}


def gif_delays(data):
    at = 13 + (6 << (data[10] & 7))
    while data[at] != 0x3B:
        if data[at : at + 2] == b"\x21\xf9":
            yield Fraction(struct.unpack_from("<H", data, at + 4)[0], 100)
        at += 2 if data[at] == 0x21 else 11
        while data[at]:
            at += 1 + data[at]
        at += 1


def apng_delays(data):
    at = 8
    while at < len(data):
        size, name = struct.unpack_from(">I4s", data, at)
        if name == b"fcTL":
            yield Fraction(*struct.unpack_from(">HH", data, at + 28))
        at += 12 + size


def webp_delays(data):
    at = 12
    while at < len(data):
        name, size = struct.unpack_from("<4sI", data, at)
        if name == b"ANMF":
            yield Fraction(int.from_bytes(data[at + 20 : at + 23], "little"), 1000)
        at += 8 + size + size % 2


def delays(path):
    """In seconds, as the file states them."""
    reader = {".gif": gif_delays, ".apng": apng_delays, ".webp": webp_delays}[Path(path).suffix]
    return list(reader(Path(path).read_bytes()))


def save_video(name, clip, rate=10):
    """Lossless, with alpha."""
    height, width = np.shape(clip)[1:3]
    Path("raw").write_bytes(np.array(clip, np.uint8).tobytes())
    succeed(f"ff -f rawvideo -pix_fmt rgba -s {width}x{height} -r {rate} -i raw -c:v ffv1 {name}")


def save_gif(name, clip, milliseconds):
    first, *rest = [Image.fromarray(each.astype(np.uint8)) for each in clip]
    disposal = 1 if np.min(clip, (0, 1, 2))[3] else 2
    first.save(name, save_all=True, append_images=rest, duration=milliseconds, disposal=disposal)


def held(clip):
    """Each picture that differs from the one before, and for how many frames it shows."""
    runs = [list(run) for _, run in itertools.groupby(clip, lambda picture: picture.tobytes())]
    return np.array([run[0] for run in runs]), [len(run) for run in runs]


def sprites(seed, background):
    """Patches that come, go and stay, in a lap that may start as it ends."""
    random = np.random.default_rng(seed)
    pictures = [solid(24, 16, background)]
    for i in range(6):
        picture = pictures[-1].copy()
        x, y = random.integers(0, 14, 2)
        picture[y : y + 5, x : x + 9] = noise(24, 16, 3, i)[y : y + 5, x : x + 9]
        if random.random() < 0.6:
            x, y = random.integers(0, 14, 2)
            picture[y : y + 4, x : x + 12] = pictures[0][0, 0]
        pictures.append(picture)
    order = [*random.permutation(7)]
    order += order[: seed % 2]
    return [pictures[i] for i in order for _ in range(random.integers(1, 4))]


@pytest.mark.parametrize("background", ["navy", "#0000"])
@pytest.mark.parametrize("seed", range(4))
def test_a_held_frame_is_stored_once_across_laps_and_threads(seed, background):
    lap = sprites(seed, background)
    save_gif("in.gif", lap, 100)
    job = f"still in.gif -r 10 -n {3 * len(lap) + seed} --background transparent"
    pictures, counts = held(draw(job))
    for threads in (1, 5):
        succeed(f"rasterfx {job} -j {threads} " + " ".join(f"-o {threads}.{k}" for k in KINDS))
    for kind in KINDS:
        assert Path(f"1.{kind}").read_bytes() == Path(f"5.{kind}").read_bytes()
        assert delays(f"1.{kind}") == [Fraction(count, 10) for count in counts]
        assert largest_difference(decode_by_pillow(f"1.{kind}"), pictures) == 0
    assert largest_difference(decode("1.gif"), pictures) == 0


@pytest.mark.parametrize("edge", ["wrap", "transparent"])
def test_laps_of_a_sprite_that_rests_are_replayed_exactly(edge):
    sprite = solid(6, 5, "#0000")
    sprite[1:4, 1:3] = noise(2, 3, 4)
    save_picture("in.png", sprite)
    for effect in ("scroll", "darius --depth 0.3"):
        job = (
            f"{effect} in.png -r 20 -d 7.3 --filter nearest --background transparent --edge {edge}"
        )
        pictures, counts = held(draw(job))
        succeed(f"rasterfx {job} -o a.gif")
        assert delays("a.gif") == [Fraction(count, 20) for count in counts]
        assert largest_difference(decode("a.gif"), pictures) == 0


@pytest.mark.parametrize("kind", KINDS)
def test_a_still_clip_is_one_frame_of_its_length(kind):
    save_picture("in.png", noise(8, 8, 4))
    succeed(f"rasterfx still in.png -d 90 -o a.{kind}")
    assert delays(f"a.{kind}") == [90]
    succeed(f"rasterfx still in.png -d 90 --format {kind} -o - | cmp - a.{kind}")


@pytest.mark.parametrize("kind, pieces", [("gif", 107), ("apng", 2), ("webp", 5)])
def test_a_hold_is_split_where_it_passes_the_longest_delay(kind, pieces):
    save_picture("in.png", noise(8, 8, 4))
    succeed(f"rasterfx still in.png -r 0.1 -n 7000 -o a.{kind}")
    assert (len(delays(f"a.{kind}")), sum(delays(f"a.{kind}"))) == (pieces, 70000)


def test_a_split_hold_keeps_what_is_under_it():
    clip = [solid(8, 1, "#0000") for _ in range(3)]
    clip[0][0, [0, 3, 7]] = clip[1][0, [0, 2, 3, 7]] = clip[2][0, 3] = (255, 0, 0, 255)
    save_video("in.mkv", [clip[0], *[clip[1]] * 70, clip[2]], "1/10")
    succeed("rasterfx still in.mkv -r 0.1 -n 72 --background transparent -o a.gif")
    assert delays("a.gif") == [10, 350, 350, 10]
    assert largest_difference(decode("a.gif"), [clip[i] for i in (0, 1, 1, 2)]) == 0


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("rate", ["30000/1001", "33.319"])
def test_rounded_delays_never_drift(kind, rate):
    save_picture("in.png", noise(64, 2, 4))
    succeed(f"rasterfx scroll in.png --speed 1 -r {rate} -n 900 -o a.{kind}")
    ends = list(itertools.accumulate(delays(f"a.{kind}")))
    assert len(ends) == 900
    assert max(abs(end - n / Fraction(rate)) for n, end in enumerate(ends, 1)) <= TICKS[kind] / 2


@pytest.mark.parametrize("kind", KINDS)
def test_an_animation_keeps_its_own_delays(kind):
    hundredths = [3, 7, 250, 2, 11]
    save_gif("in.gif", [noise(8, 8, 4, i) for i in range(5)], [10 * each for each in hundredths])
    succeed(f"rasterfx still in.gif --scale 2 --loops 2 -o a.{kind}")
    assert delays(f"a.{kind}") == [Fraction(each, 100) for each in hundredths] * 2


@pytest.mark.parametrize("background", ["black", "#0000"])
def test_pixel_art_is_no_larger_than_an_optimiser_makes_it(background):
    clip = [solid(96, 64, background) for _ in range(6)]
    for i, picture in enumerate(clip):
        picture[30:, 10:90] = noise(80, 34, 5)
        picture[4 + i : 12, 40:48] = noise(8, 8 - i, 5)
    save_gif("whole.gif", clip, 200)
    succeed("convert whole.gif -layers optimize in.gif && rasterfx still in.gif -o a.gif")
    assert largest_difference(decode("a.gif"), clip) == 0
    assert Path("a.gif").stat().st_size <= 1.05 * Path("in.gif").stat().st_size


@pytest.mark.parametrize("colors", [1, 2, 3, 4, 16, 17, 128, 255, 256])
def test_every_code_size_fills_and_clears_its_dictionary(colors):
    picture = noise(331, 200, colors)
    save_picture("in.png", picture)
    succeed("rasterfx still in.png -n 1 -o a.gif")
    assert largest_difference(decode_by_pillow("a.gif")[0], picture) == 0


def gradient(blue):
    y, x = np.mgrid[:48, :64]
    return np.dstack([x * 3, y * 4, x * 0 + blue, x * 0 + 255]).astype(np.int16)


def test_a_colour_survives_on_one_pixel_of_one_frame():
    clip = [gradient(40 + i) for i in range(100)]
    flashes = {3: (255, 0, 255), 41: (0, 255, 255), 77: (255, 255, 255), 98: (250, 30, 0)}
    for frame, color in flashes.items():
        clip[frame][20, 30, :3] = color
    save_video("in.mkv", clip)
    succeed("for j in 1 4; do rasterfx still in.mkv -j $j -o $j.gif; done; cmp 1.gif 4.gif")
    frames = decode("1.gif")
    for frame, color in flashes.items():
        assert largest_difference(frames[frame, 20, 30, :3], color) <= 4


def test_a_palette_is_as_close_as_palettegen_gets():
    succeed(
        "ff -f lavfi -i mandelbrot=s=96x64:r=10:end_pts=30 -t 2 -pix_fmt bgr0 -c:v ffv1 in.mkv\n"
        "ff -i in.mkv -lavfi 'split[a][b];[a]palettegen[p];[b][p]paletteuse' theirs.gif\n"
        "rasterfx still in.mkv -o ours.gif"
    )
    source = decode("in.mkv").astype(float)
    ours, theirs = (np.mean((decode(name) - source) ** 2) for name in ("ours.gif", "theirs.gif"))
    assert ours < theirs


def test_slow_frames_give_the_same_gif_with_no_temporary_folder():
    job = 'rasterfx mirage "$SOURCE/samples/walker.glb" -s 96x64 -n 6'
    succeed(f"{job} -o a.gif; TMPDIR=/nowhere {job} -o b.gif")
    assert Path("a.gif").read_bytes() == Path("b.gif").read_bytes()
