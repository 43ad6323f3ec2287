"""Default lengths and speeds when animations, videos and several layers share a clip."""
import numpy as np
import pytest
from clips import run_batch
from harness import draw, key_frames, noise, notes, plan, refuse, save, save_picture, solid, succeed
from PIL import Image, ImageSequence


def save_animation(name, delays, size=8):
    """Each frame is half transparent, in a colour of its own."""
    frames = [Image.new("RGBA", (size, size)) for _ in delays]
    for i, frame in enumerate(frames):
        frame.paste((250 - 10 * i, 20 * i, 90, 255), (0, 0, size, size // 2))
    frames[0].save(name, save_all=True, append_images=frames[1:], duration=delays, loop=0)


def delays_of(name):
    with Image.open(name) as animation:
        return [
            frame.load() and round(frame.info["duration"])
            for frame in ImageSequence.Iterator(animation)
        ]


@pytest.fixture(autouse=True)
def background(scratch_folder):
    save_picture("back.png", noise(8, 8, 16))


@pytest.mark.parametrize(
    "delays, arguments, seconds",
    [
        ([250, 250], "scroll back.png a.gif --speed 0.25 --speed 0", 4),
        ([300, 300], "scroll back.png a.gif --speed 0.25 --speed 0", 12),
        ([300, 300], "scroll back.png a.gif --speed 0.25 --speed 0 --loops 2", 24),
        ([300, 300], "darius a.gif --speed 1", 3),
        ([300, 300], "still a.gif b.gif", 1.2),
        ([300, 300], "still a.gif", 0.6),
        ([15000, 15000], "scroll a.gif --speed 0.5", 30),
    ],
)
def test_an_animation_joins_the_common_loop(delays, arguments, seconds):
    save_animation("a.gif", delays)
    save_animation("b.gif", [200, 200])
    planned = plan(f"{arguments} -o o.mp4")
    assert planned["seamless"] and planned["duration"] == pytest.approx(seconds)


def test_a_loop_that_is_too_long_closes_on_whole_plays_of_its_animation():
    save_animation("a.gif", [70] * 9)
    planned = plan("scroll a.gif -o o.mp4")
    assert planned["seamless"] and planned["duration"] < 6
    assert planned["speed"] == pytest.approx(1, rel=0.03)
    assert planned["duration"] / 0.63 == pytest.approx(round(planned["duration"] / 0.63), abs=0.02)
    assert "its first 10 s" in notes("rasterfx scroll a.gif --speed 1 -o o.mp4 --dry-run")


def test_seamless_retimes_an_animation():
    save_animation("a.gif", [250, 250])
    assert plan("still a.gif -d 1.2 --seamless -o o.mp4")["seamless"]
    frames = draw("still a.gif -d 1.2 -r 10 --seamless")
    assert list(frames[:, 0, 0, 0]) == ([250] * 3 + [240] * 3) * 2


@pytest.mark.parametrize(
    "arguments, cause",
    [("scroll v.mp4", "a video keeps"), ("scroll back.png --edge clamp", "the picture jumps")],
)
def test_seamless_says_when_it_cannot_close_a_loop(arguments, cause):
    succeed("ff -f lavfi -i testsrc2=s=16x16:d=2 v.mp4")
    job = f"{arguments} -d 1.2 --seamless -o o.mp4"
    said = notes(f"rasterfx {job} --dry-run")
    assert f"cannot close this loop, because {cause}" in said and "closes the loop" not in said
    assert not plan(job)["seamless"]


def laps_of_layers(speeds, options):
    """Follows a dot in each layer's own row, and gives the whole laps that it makes."""
    for row in range(len(speeds)):
        dot = np.zeros((len(speeds), 64, 4), np.uint8)
        dot[row, 0] = 255
        save_picture(f"{row}.png", dot)
    layers = " ".join(f"{row}.png --speed {speed}" for row, speed in enumerate(speeds))
    frames = draw(f"scroll {layers} --filter nearest --background black -r 25 {options}")
    places = frames[..., 0].argmax(axis=2)
    return (((places - np.roll(places, -1, axis=0)) % 64).sum(axis=0) / 64).tolist()


@pytest.mark.parametrize(
    "speeds, laps",
    [
        ((0.01, 0.3), [0, 1]),
        ((0.01, 0.02), [0, 1]),
        ((0.01, 0.01), [1, 1]),
        ((0.25, 0.5, 1), [1, 2, 4]),
        ((0.02, 0.05, 0.1, 0.2), [0, 1, 2, 3]),
        ((0.65, 0.7, 0.8), [2, 3, 4]),
    ],
)
def test_seamless_keeps_layers_in_order_and_stops_only_the_slowest(speeds, laps):
    assert laps_of_layers(speeds, "-d 4 --seamless") == laps


def test_seamless_names_each_change_and_a_better_length():
    job = "scroll back.png back.png --speed 0.05 --speed 0.1 -d 4 --seamless -o o.mp4 --dry-run"
    said = notes(f"rasterfx {job}")
    assert "back.png stops, back.png goes from speed 0.1 to 0.25; a length of 20 s needs" in said


def test_a_length_that_is_left_open_stays_within_the_destination():
    save_picture("wide.png", noise(390, 40, 16))
    job = "scroll wide.png wide.png --speed 0.04 --speed 0.125 --for steam-page -o o.gif"
    assert plan(job)["duration"] <= 12
    assert plan(f"{job} --seamless")["seamless"] and plan(f"{job} --seamless")["duration"] <= 12


@pytest.mark.parametrize(
    "options, jumps",
    [
        ("-d 1 -o o.gif", True),
        ("-d 2 -o o.gif", False),
        ("-d 1 -o o.mp4", False),
        ("-d 1 --seamless -o o.gif", False),
    ],
)
def test_an_animation_that_ends_inside_a_lap_gets_a_note(options, jumps):
    assert (
        "it jumps" in notes(f"rasterfx scroll back.png --speed 0.5 {options} --dry-run")
    ) == jumps


@pytest.mark.parametrize("extension", ["gif", "apng", "webp"])
def test_an_animation_keeps_its_own_delays_unless_a_rate_is_asked_for(extension):
    save_animation("a.gif", [30, 30, 1000, 70])
    delays = {
        "": [30, 30, 1000, 70],
        "--scale 2 --loops 2": [30, 30, 1000, 70] * 2,
        "--start 0.04": [20, 1000, 70],
        "-d 1.5": [30, 30, 1000, 70, 30, 30, 310],
        "-r 25": [40, 40, 1000, 40],
    }
    run_batch(f"still a.gif {options} -o {i}.{extension}" for i, options in enumerate(delays))
    assert {options: delays_of(f"{i}.{extension}") for i, options in enumerate(delays)} == delays


def test_two_animations_change_each_at_its_own_times():
    save_animation("a.gif", [70, 50], size=4)
    save_animation("b.gif", [30, 30], size=2)
    succeed("rasterfx still a.gif b.gif --fit none --anchor top-left -o o.gif")
    assert delays_of("o.gif") == [30, 30, 20, 20, 20]


def test_delays_that_a_gif_cannot_hold_are_resampled():
    save_animation("a.png", [15] * 8)
    assert plan("still a.png -o o.gif")["fps"] == 50


def test_a_cut_is_a_key_frame():
    shots = [{"duration": seconds, "layers": ["back.png"]} for seconds in (0.25, 0.5, 0.5, 0.5)]
    shots[2]["transition"] = {"duration": 0.2}
    save("f.json", {"fps": 10, "shots": shots})

    def keys_of(options):
        succeed(f"rasterfx render f.json {options} -o o.mp4")
        return key_frames("o.mp4")

    assert keys_of("") == [0, 3, 6, 8, 11]
    assert keys_of("--start 0.5") == [0, 1, 3, 6]
    assert keys_of("--shard 2/2") == [0, 3]
    assert keys_of("--start 0.5 --loops 1") == [0, 1, 3, 6, 11, 14]


@pytest.mark.parametrize("size, grass_rows", [("", 20), ("-s 160x90", 40), ("-s 80x120", 40)])
def test_inputs_of_one_width_share_a_scale_and_stand_on_the_bottom(size, grass_rows):
    save_picture("sky.png", solid(80, 60, "blue"))
    save_picture("grass.png", solid(80, 20, "lime"))
    column = draw(f"scroll sky.png grass.png -n 1 {size}")[0, :, 0]
    assert (column[-grass_rows:] == (0, 255, 0, 255)).all()
    assert (column[:-grass_rows] == (0, 0, 255, 255)).all()
    for own in ("--fit cover", "--anchor center"):
        assert (draw(f"scroll sky.png grass.png -n 1 {size} {own}")[..., 1] == 255).all()


@pytest.mark.parametrize(
    "effect, key", [("mode7", "zenith"), ("road", "zenith"), ("mode7", "color")]
)
def test_what_a_layer_covers_follows_from_all_of_its_keyframes(effect, key):
    save_picture("red.png", solid(32, 32, "red"))

    def later_frame(value, behind):
        layer = {"input": "back.png", "effect": effect, key: value}
        save("f.json", {"size": "32x32", "shots": [{"duration": 2, "layers": [*behind, layer]}]})
        succeed("rasterfx render f.json --start 1.5 -o o.png")
        with Image.open("o.png") as frame:
            return np.array(frame.convert("RGBA"))

    for behind in (["red.png"], []):
        keyed = later_frame({"0s": "white", "1s": "transparent"}, behind)
        assert np.array_equal(keyed, later_frame("transparent", behind))


def test_a_video_of_few_colors_is_enlarged_as_a_picture_is():
    save_picture("0.png", solid(32, 18, "black"))
    for name, colors in (("art", 16), ("photo", 0)):
        for i in range(1, 9):
            save_picture(f"{i}.png", noise(32, 18, colors))
        succeed(f"ff -i %d.png -c:v ffv1 {name}.mkv")
        job = "--scale 6 --start 0.2 -n 1"
        assert plan(f"still {name}.mkv -o o.mp4")["filter"] == ("nearest" if colors else "area")
        succeed(f"rasterfx still {name}.mkv --start 0.2 -o frame.png")
        assert np.array_equal(draw(f"still {name}.mkv {job}"), draw(f"still frame.png {job}"))


def test_a_skip_past_a_videos_end_is_refused_but_an_animations_wraps():
    succeed("ff -f lavfi -i testsrc2=s=16x16:d=2 v.mkv")
    refuse("lasts 2 s, so skipping 2 s leaves", "rasterfx still v.mkv --skip 2 -o o.mp4")
    refuse("leaves nothing", "cat v.mkv | rasterfx still - --skip 3 -d 1 -o o.mp4")
    save_animation("a.gif", [250, 250])
    assert draw("still a.gif --skip 2.3 -n 1")[0, 0, 0, 0] == 240


def test_a_video_that_runs_out_inside_a_shot_gets_a_note():
    succeed("ff -f lavfi -i testsrc2=s=16x16:d=2 v.mkv")

    def said(layer):
        shots = [{"duration": 1}, {"duration": 1.5, "layers": [{"input": "v.mkv", **layer}]}]
        save("f.json", {"shots": shots})
        return notes("rasterfx render f.json -o o.mp4 --dry-run")

    assert "v.mkv: the video runs out 1 s into the shot" in said({"skip": 1})
    assert said({"skip": 0.5}) == said({"skip": 1, "to": 1}) == said({"skip": 1, "from": 0.5}) == ""
    assert "runs out 2 s into the clip" in notes("rasterfx still v.mkv -d 3 -o o.mp4 --dry-run")
    assert notes("rasterfx still v.mkv --loops 2 -o o.mp4 --dry-run") == ""
