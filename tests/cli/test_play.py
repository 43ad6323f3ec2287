"""`play` and `rate`: which of a source's frames shows when, for how long, and with what sound."""
import numpy as np
import pytest
from clips import draw_batch, plan_batch, run_batch
from harness import (
    SAMPLE_RATE,
    draw_film,
    draw_sized,
    largest_difference,
    listen,
    notes,
    plan,
    refuse,
    save,
    save_picture,
    solid,
    succeed,
)
from PIL import Image

STEP = 40


def numbered(count=4):
    """Frames whose red tells their number."""
    return [solid(8, 8, (STEP * (i + 1), 0, 0, 255)) for i in range(count)]


def numbers(clip):
    """-1 where the layer is gone."""
    return [round(frame[4, 4, 0] / STEP) - 1 for frame in clip]


def save_animation(name, delays):
    images = [Image.fromarray(frame.astype(np.uint8)) for frame in numbered(len(delays))]
    images[0].save(name, save_all=True, append_images=images[1:], duration=delays, loop=0)


def read_gif(name):
    """Each frame's number and delay."""
    with Image.open(name) as gif:
        return [
            (round(gif.convert("RGB").getpixel((4, 4))[0] / STEP) - 1, gif.info["duration"])
            for _ in map(gif.seek, range(gif.n_frames))
        ]


def make_source(kind):
    """Four frames at 10 a second. Gives the arguments that name it."""
    if kind == "gif":
        save_animation("in.gif", [100] * 4)
        return "in.gif"
    for i, frame in enumerate(numbered()):
        save_picture(f"f{i}.png", frame)
    if kind == "pictures":
        return "f%d.png --sequence-fps 10"
    succeed("ff -framerate 10 -i f%d.png -c:v ffv1 in.mkv")
    return "in.mkv"


ORDERS = {
    "--play hold": [0, 1, 2, 3, 3, 3, 3, 3],
    "--play once": [0, 1, 2, 3, -1, -1, -1, -1],
    "--play ping-pong": [0, 1, 2, 3, 2, 1, 0, 1],
    "--rate 0.5": [0, 0, 1, 1, 2, 2, 3, 3],
    "--rate 0 --skip 0.2": [2] * 8,
    "--rate -1": [3, 2, 1, 0, 3, 2, 1, 0],
    "--rate -0.5 --skip 0.1 --play hold": [2, 2, 1, 1, 0, 0, 0, 0],
    "--rate -1 --play ping-pong": [3, 2, 1, 0, 1, 2, 3, 2],
    "--rate 2 --from 0.2 --play once": [-1, -1, 0, 2, -1, -1, -1, -1],
}


@pytest.mark.parametrize("kind", ["gif", "pictures", "video"])
def test_the_order_of_frames(kind):
    source = make_source(kind)
    clips = draw_batch(f"still {source} {options} -r 10 --frames 8" for options in ORDERS)
    assert dict(zip(ORDERS, map(numbers, clips))) == ORDERS


def test_keyframes_of_rate_are_integrated():
    make_source("gif")
    film = "{fps: 10, duration: 0.8, shots: [{layers: [{input: in.gif, rate: %s}]}]}"
    steps = "{0s: 1, 0.2s: 0, 0.4s: -1, ease: hold}"
    assert numbers(draw_film(film % steps)) == [0, 1, 2, 2, 2, 1, 0, 3]
    assert numbers(draw_film(film % "{0s: 0, 1s: 2}")) == [n * n // 10 % 4 for n in range(8)]


def test_lengths_follow():
    source = make_source("video")
    lengths = {"--rate 0.5": 8, "--rate -2": 2, "--play ping-pong --loops 2": 12, "--play hold": 4}
    plans = plan_batch(f"still {source} {each} -o {i}.mp4" for i, each in enumerate(lengths))
    assert {options: planned["frames"] for options, planned in zip(lengths, plans)} == lengths
    refuse("leaves nothing", f"rasterfx still {make_source('gif')} --play once --skip 1 -o out.gif")
    refuse("plays once or holds", f"rasterfx still {source} --play hold --seamless -o out.mp4")


def test_a_gif_keeps_its_own_delays():
    save_animation("in.gif", [100, 60, 200, 40])
    expected = {
        "--rate -1": [(3, 40), (2, 200), (1, 60), (0, 100)],
        "--rate 2 --play hold": [(0, 50), (1, 30), (2, 100), (3, 20)],
        "--play ping-pong": [(0, 100), (1, 60), (2, 200), (3, 40), (2, 200), (1, 60)],
        "--sequence-fps 5": [(i, 200) for i in range(4)],
    }
    run_batch(f"still in.gif {options} -o {i}.gif" for i, options in enumerate(expected))
    assert {options: read_gif(f"{i}.gif") for i, options in enumerate(expected)} == expected


@pytest.mark.parametrize(
    "encoding", ["-g 300 in.mp4", "-g 7 -r 30000/1001 in.mkv", "-flags +ildct+ilme -g 50 in.ts"]
)
def test_backwards_is_forwards_reversed(encoding):
    """The frames are too many to stay in memory."""
    succeed(f"ff -f lavfi -i testsrc2=s=640x360:r=30:d=4 -c:v libx264 -preset ultrafast {encoding}")
    arguments = f"still {encoding.split()[-1]} --filter nearest"
    forwards = draw_sized(64, 36, arguments)
    assert (
        largest_difference(draw_sized(64, 36, f"{arguments} --rate -1 -j 3"), forwards[::-1]) == 0
    )


def test_backwards_with_no_room_on_disk():
    succeed("ff -f lavfi -i testsrc2=s=640x360:r=30:d=5 -c:v libx264 -preset ultrafast in.mp4")
    command = "rasterfx still in.mp4 -s 32x18 --rate -1 --format rgba -o - | cksum"
    assert succeed(f"ulimit -f 2000; {command}") == succeed(command)


def pitch(sound):
    return np.abs(np.fft.rfft(sound[:, 0])).argmax() * SAMPLE_RATE / len(sound)


def test_sound_follows_a_steady_rate():
    succeed("ff -f lavfi -i color=s=16x16:r=10:d=1 -f lavfi -i sine=1000:d=1 -c:a flac in.mkv")
    half = SAMPLE_RATE // 2
    succeed("rasterfx still in.mkv --rate 2 --play hold -d 1 -o hold.mkv")
    sound = listen("hold.mkv")
    assert pitch(sound[:half]) == 2000 and not sound[half + 100 :].any()
    succeed("rasterfx still in.mkv --rate 2 --play ping-pong -d 1.4 -o both.mkv")
    sound, again = listen("both.mkv"), SAMPLE_RATE * 9 // 10
    assert not sound[half:again].any()
    assert largest_difference(sound[again : again + half], sound[:half]) == 0
    assert "its sound is left out" in notes("rasterfx still in.mkv --rate -1 -o back.mkv")
    assert not plan("still in.mkv --rate -1 -o back.mkv")["sound"]


def test_a_scene_takes_rate_but_its_layers_keys_do_not():
    save("in.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 4 3\n")
    mirage = "mirage in.obj -r 4 --frames 3"
    fast = draw_sized(32, 32, f"{mirage} --rate 2")
    assert largest_difference(fast, draw_sized(32, 32, f"{mirage} -r 2")) == 0
    film = """{size: 32x32, fps: 2, duration: 1, shots: [{layers: [
              {input: in.obj, effect: mirage, rate: 0, eye: %s}]}]}"""
    keyed = draw_film(film % "{0s: [0, 0, 9], 0.5s: [1, 0, 3]}")
    assert largest_difference(keyed[0], keyed[1]) > 0
    sooner = draw_film(film % "{0s: [0, 0, 9], 0.1s: [1, 0, 3]}")
    assert largest_difference(keyed, sooner) == 0


def test_a_still_has_no_use_for_them():
    save_picture("in.png", solid(8, 8, "red"))
    said = notes("rasterfx still in.png --rate 2 --play once -o out.png")
    assert "--rate does nothing here" in said and "--play does nothing here" in said
