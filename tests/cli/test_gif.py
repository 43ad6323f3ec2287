"""GIFs, decoded with ffmpeg and walked block by block for their delays."""
import io
import struct
from pathlib import Path

import numpy as np
import pytest
from clips import from_channels, mean_difference
from harness import (
    BLACK,
    BLUE,
    CLEAR,
    GREEN,
    RED,
    WHITE,
    decode,
    draw,
    largest_difference,
    noise,
    notes,
    save,
    save_picture,
    solid,
    succeed,
)


def read_timing(path):
    """Gives the delays and the loop count as they are stored. ffmpeg would tidy short delays."""
    file = io.BytesIO(Path(path).read_bytes())

    def skip_color_table(flags):
        file.read(6 << (flags & 7) if flags & 0x80 else 0)

    def read_sub_blocks():
        return b"".join(iter(lambda: file.read(ord(file.read(1))), b""))

    delays, loop_count = [], None
    skip_color_table(file.read(13)[10])
    while (introducer := file.read(1)) != b";":
        if introducer == b"!":
            label, body = file.read(1), read_sub_blocks()
            if label == b"\xf9":
                delays += struct.unpack_from("<H", body, 1)
            elif label == b"\xff":
                (loop_count,) = struct.unpack_from("<H", body, 12)
        else:
            assert introducer == b","
            skip_color_table(file.read(9)[8])
            file.read(1)
            read_sub_blocks()
    assert file.read() == b""
    return delays, loop_count


@pytest.mark.parametrize(
    "options, count, total, shortest, longest",
    [
        ("-d 2 --fps 60", 100, 200, 2, 2),
        ("-d 3 --fps 30", 90, 300, 3, 4),
        ("-n 4 --fps 2", 4, 200, 50, 50),
        ("-n 1 --fps 2", 1, 50, 50, 50),
        ("--speed 0", 1, 100, 100, 100),
    ],
)
def test_delays_add_up(options, count, total, shortest, longest):
    save_picture("in.png", noise(256, 4, colors=4))
    succeed(f"rasterfx scroll in.png -o a.gif {options}")
    delays, loop_count = read_timing("a.gif")
    assert loop_count == 0
    assert (len(delays), sum(delays), min(delays), max(delays)) == (count, total, shortest, longest)


def test_a_rate_that_players_cannot_show_gets_a_note():
    save_picture("in.png", noise(256, 4, colors=4))
    assert "using 50 frames/s" in notes("rasterfx scroll in.png -o a.gif -d 2 --fps 60")


def as_gif(picture, job):
    """The frames of the job's GIF."""
    save_picture("in.png", picture)
    succeed(f"rasterfx {job} in.png -o a.gif")
    return decode("a.gif")


def assert_exact(picture, job, implied=""):
    """`implied` has the options that raw frames need, to be what a GIF is by default."""
    frames = as_gif(picture, f"{job} -r 10")
    assert largest_difference(frames, draw(f"{job} in.png -r 10 {implied}")) == 0


@pytest.mark.parametrize(
    "colors, job, implied",
    [
        (200, "xexex", "--background black"),
        (200, "xexex --background transparent", ""),
        (200, "darius -d 7.3 --depth 0.004", ""),
        (200, "gradius --speed 0 --scale 2 --pixel 2", "-n 1"),
        (256, "scroll --loops 3", ""),
        (256, "darius --depth 0.004", ""),
    ],
)
def test_few_colors_are_exact(colors, job, implied):
    assert_exact(noise(137, 89, colors), job, implied)


def test_blended_colors_are_exact_when_they_fit():
    stripes = solid(31, 7, BLACK)
    stripes.reshape(-1, 4)[::3] = WHITE
    assert_exact(stripes, "darius --filter linear")


def test_black_in_the_art_may_equal_the_background():
    art = noise(20, 20, colors=3)
    art[3, 17] = art[10, 0] = BLACK
    assert_exact(art, "xexex", "--background black")


def test_a_sprite_leaves_no_trail():
    # A triangle, whose lowest row is its widest.
    sprite = solid(40, 24, CLEAR)
    for y in range(5, 15):
        sprite[y, 20 - y : 12 + y] = (255, y * 16, 0, 255)
    frames = as_gif(sprite, "scroll -r 20 -d 2.5 -o f%02d.png")
    assert largest_difference(frames, decode("f%02d.png")) == 0


def test_an_opaque_frame_does_not_show_through_later_ones():
    art = noise(20, 10, colors=5)
    assert_exact(art, "scroll --edge transparent --background transparent --loops 3")


def test_partial_alpha_is_on_or_off():
    veil = np.array([[(10, 20, 30, 127), (40, 50, 60, 128)]])
    assert largest_difference(as_gif(veil, "scroll -n 1"), [[[CLEAR, (40, 50, 60, 255)]]]) == 0


def test_many_colors_come_close_and_do_not_flicker():
    # The top half is constant along its rows, so scrolling must not change it.
    y, x = np.ogrid[:128, :128]
    photo = from_channels(np.where(y < 64, 90, 4 * abs(x - 64) * 255 // 256), 2 * y, 99)
    frames = as_gif(photo, "scroll -r 10")
    assert mean_difference(frames, draw("scroll in.png -r 10")) < 2
    assert (frames[:, :64] == frames[0, :64]).all()


def test_a_backdrop_of_many_colors_does_not_flicker_behind_a_sprite():
    sprite = solid(96, 64, CLEAR)
    x = np.arange(96)
    sprite[3] = from_channels(2 * x, 255 - x, x * x % 256)
    succeed("ff -f lavfi -i mandelbrot=s=96x64 -frames:v 1 backdrop.png")
    frames = as_gif(sprite, "scroll --speed 0 --speed 2 backdrop.png")
    assert len(frames) > 1 and (frames[:, 4:] == frames[0, 4:]).all()


def test_a_lone_star_keeps_its_color():
    stars, places = [GREEN, BLUE, RED], ([109, 218, 328], [241, 482, 83])
    night = noise(640, 480) & (31, 31, 63, 255)
    night[places] = stars
    assert largest_difference(as_gif(night, "scroll -r 4")[0][places], stars) <= 4


def test_choosing_a_palette_starts_no_threads_of_its_own():
    save_picture("a.png", noise(256, 256))
    threads = []
    for cores in [1, 4]:
        succeed(
            f"OMP_NUM_THREADS={cores} ASAN_OPTIONS=detect_leaks=0 "
            "strace -qq -f -e trace=clone,clone3 -o trace rasterfx scroll a.png -n 2 -j 1 -o a.gif"
        )
        threads.append(Path("trace").read_text().count("CLONE_THREAD"))
    assert threads[0] == threads[1]


def test_a_lossy_frame_in_bands_decodes_and_does_not_depend_on_threads():
    save_picture("in.png", noise(32, 24))
    job = "scroll in.png -s 512x400 --filter linear -r 10 -n 3"
    succeed(
        f"for j in 1 4; do rasterfx {job} --gif-lossy 20 -j $j -o $j.gif; done; cmp 1.gif 4.gif"
    )
    assert mean_difference(decode("4.gif"), draw(job)) < 8


@pytest.mark.parametrize("loss", [0, 10])
def test_a_cut_starts_a_new_palette_and_a_fade_does_not(loss):
    """Each picture has 200 colours of its own, so one palette cannot hold both."""
    for seed, name in enumerate(["a.png", "b.png"]):
        save_picture(name, noise(48, 32, 200, seed=seed))
    shots = [
        {"duration": 0.4, "layers": [{"input": name, "effect": "scroll", "speed": "20px/s"}]}
        for name in ("a.png", "b.png", "a.png")
    ]
    save("cut.json", {"fps": 10, "shots": shots})
    succeed(f"rasterfx render cut.json --gif-lossy {loss} -j 3 -o cut.gif -o cut.mkv")
    frames, drawn = decode("cut.gif"), decode("cut.mkv")
    assert np.array_equal(frames[::4], drawn[::4])
    assert mean_difference(frames, drawn) <= loss / 2
    if loss == 0:
        stills = [{"duration": 1, "layers": [name]} for name in ("a.png", "b.png")]
        stills[1]["transition"] = {"kind": "fade", "duration": 0.8}
        save("fade.json", {"fps": 10, "shots": stills})
        succeed("rasterfx render fade.json -o fade.gif")
        assert len(np.unique(decode("fade.gif").reshape(-1, 4), axis=0)) <= 256
