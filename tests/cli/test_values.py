"""Eases for each key, and formulas, wherever a value may change over time."""

import math

import numpy as np
import pytest
from harness import (
    SAMPLE_RATE,
    draw,
    draw_film,
    largest_difference,
    listen,
    noise,
    plan,
    refuse,
    save,
    save_picture,
    succeed,
)
from sounds import save_wav

WIDTH, RATE = 400, 20
TIMES = np.arange(2 * RATE) / RATE
HEAD = f"size: {WIDTH}x2\nfps: {RATE}\nbpm: 130\n"
DOT = "fill: white, size: [4, 2]"


def positions(frames):
    """How far a dot's centre is from the frame's."""
    alpha = frames[:, 0, :, 3]
    return (alpha * (np.arange(WIDTH) + 0.5)).sum(axis=1) / alpha.sum(axis=1) - WIDTH / 2


def one_shot(layer, head=HEAD):
    return f"{head}shots: [{{duration: 2s, layers: [{{{layer}}}]}}]"


def path_of(offset, options=""):
    """A fill keeps to whole pixels, so this moves a picture."""
    dot = np.zeros((2, 8, 4), np.int16)
    dot[:, 3:5] = 255
    save_picture("dot.png", dot)
    layer = f"input: dot.png, fit: none, filter: linear, offset: {offset}"
    return positions(draw_film(one_shot(layer), options))


def refuse_layer(message, layer, head=HEAD):
    save("film.yaml", one_shot(layer, head))
    return refuse(message, "rasterfx render film.yaml --dry-run")


def bounce(t):
    """Robert Penner's."""
    for end, top, floor in [(1, 0, 0), (2, 1.5, 0.75), (2.5, 2.25, 0.9375), (9, 2.625, 0.984375)]:
        if t < end / 2.75:
            return 7.5625 * (t - top / 2.75) ** 2 + floor


EASES = {
    "back": lambda t: 1 + 2.70158 * (t - 1) ** 3 + 1.70158 * (t - 1) ** 2,
    "bounce": np.vectorize(bounce),
    "elastic": lambda t: 1 - 2 ** (-10 * t) * np.cos(6.5 * np.pi * t),
}


def save_music():
    """A low note in the first half second, and a high one in the third."""
    t = np.arange(2 * SAMPLE_RATE) / SAMPLE_RATE
    low, high = np.sin(2 * np.pi * 60 * t), np.sin(2 * np.pi * 8000 * t)
    save_wav("music.wav", 0.5 * (low * (t < 0.5) + high * ((t >= 1) & (t < 1.5))))


def scrolled(speed, options=""):
    """How many pixels a dot has scrolled to the left."""
    dot = np.zeros((2, WIDTH, 4), np.int16)
    dot[:, -10:-8] = 255
    save_picture("dot.png", dot)
    layer = f"input: dot.png, effect: scroll, filter: linear, speed: {speed}"
    gone = -positions(draw_film(one_shot(layer), options))
    return gone + WIDTH / 2 - 9


@pytest.mark.parametrize("ease", EASES)
def test_a_key_has_the_ease_into_it(ease):
    keys = f"{{2s: [0, 0], 1s: {{value: [100, 0], ease: {ease}}}, 0s: [0, 0], ease: in}}"
    first = 100 * EASES[ease](TIMES[:RATE])
    second = 100 - 100 * TIMES[:RATE] ** 2
    assert largest_difference(path_of(keys), np.concatenate([first, second])) < 0.02


@pytest.mark.parametrize("ease", EASES)
def test_an_eased_speed_is_integrated(ease):
    fine = (np.arange(200000) + 0.5) / 100000
    speeds = 20 + 100 * EASES[ease](np.minimum(fine / 1.5, 1))
    expected = np.concatenate([[0], np.cumsum(speeds) / 100000])[:-1:5000]
    keys = f"{{0s: 20px/s, 1.5s: 120px/s, ease: {ease}}}"
    assert largest_difference(scrolled(keys), expected) < 0.02


def test_an_overshoot_stays_in_range():
    frames = draw_film(one_shot("fill: white, opacity: {0s: 0, 2s: 1, ease: elastic}"))
    expected = 255 * np.minimum(EASES["elastic"](TIMES / 2), 1)
    assert largest_difference(frames[:, 0, 0, 3], expected) <= 0.5
    frames = draw_film(one_shot("fill: {0s: '#fff0', 2s: white, ease: elastic}"))
    assert largest_difference(frames[:, 0, 0, 3], expected) <= 0.5


@pytest.mark.parametrize(
    "formula, expected",
    [
        ("100 * sin(tau * time)", 100 * np.sin(2 * np.pi * TIMES)),
        ("20 * beat", 20 * TIMES * 130 / 60),
        ("100 * progress", 50 * TIMES),
        ("min(time, 250ms) * 100 + 10 * (2b + 5f + 1s)", np.minimum(TIMES, 0.25) * 100 + 21.7308),
        ("-20% + 10% * time + 3", -77 + 40 * TIMES),
        ("7%4 + time % 1", 3 + TIMES % 1),
        ("100 * pulse(10f, 0.25)", np.where(TIMES < 0.5, 0, 100 * np.exp((0.5 - TIMES) * 4))),
        ("2 * 3", np.full(len(TIMES), 6)),
    ],
)
def test_a_formula_gives_its_value(formula, expected):
    assert largest_difference(path_of(f'["= {formula}", 0]'), expected) < 0.02


def test_a_frame_on_a_beat_counts_as_on_it():
    # At 130 beats a minute, each thirteenth beat is on a frame.
    film = f"""{HEAD}shots:
      - duration: 7b
      - duration: 20b
        layers: [{{{DOT}, offset: ["= floor(beat) + 100 * pulse(6b, 1ms)", 0]}}]"""
    save("film.yaml", film)
    found = positions(draw("render film.yaml --start 119f -n 3"))
    assert largest_difference(found, [12, 113, 13]) < 0.02


def test_wiggle_is_smooth_noise_of_its_seed():
    first, second = (path_of(f'["= 100 * wiggle(4, {seed})", 0]', "-r 200") for seed in (1, 2))
    assert 40 < np.abs(first).max() <= 100
    assert np.abs(np.diff(first)).max() < 8
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.8


def test_a_formula_speed_is_integrated():
    speed = '"= 100px/s * (1 + cos(3 * time)) + 0.1 * time"'
    expected = 100 * (TIMES + np.sin(3 * TIMES) / 3) + 0.05 * WIDTH * TIMES**2
    found = scrolled(speed)
    assert largest_difference(found, expected) < 0.02
    assert (scrolled(speed, "--start 1.5 -j 1") == found[30:]).all()


def test_formulas_draw_what_their_keyframes_do():
    save_picture("art.png", noise(32, 24, colors=9))
    succeed("ff -f lavfi -i testsrc=s=32x24:r=8:d=3 -c:v ffv1 video.mkv")
    layers = [
        ("input: art.png, zoom: %s", '"= 1 + time"', "{0s: 1, 2s: 3}"),
        ("input: art.png, zoom: %s", '["= 1 + time", 2]', "{0s: [1, 2], 2s: [3, 2]}"),
        ("input: art.png, rotate: %s", '"= 32 * time"', "{0s: 0, 2s: 64}"),
        ("input: art.png, effect: darius, depth: %s", '"= time / 8"', "{0s: 0, 2s: 0.25}"),
        ("input: art.png, effect: blur, radius: %s", '"= 12.5% * time"', "{0s: 0%, 2s: 25%}"),
        ("input: video.mkv, rate: %s", '"= 0.3 + time"', "{0s: 0.3, 2s: 2.3}"),
        ("text: ABCDEFG, reveal: %s", '"= progress"', "{0s: 0, 2s: 1}"),
        (
            "input: art.png, effect: mirage, fov: %s",
            '"= 30 + 8 * time"',
            "{0: 30, 2: 46, ease: linear}",
        ),
        ("input: art.png, effect: mirage, speed: %s", '"= 1 + time"', "{0s: 1, 2s: 3}"),
    ]
    head = "size: 32x24\nfps: 4\n"
    for layer, formula, keys in layers:
        found, expected = (draw_film(one_shot(layer % each, head)) for each in (formula, keys))
        assert (found[0] != found[-1]).any(), layer
        assert (np.abs(found - expected) > 1).mean() < 0.005, layer


def test_a_scene_file_has_formulas_on_its_own_clock():
    scene = "objects: [{shape: box}]\ntarget: [0, 0, 0]\nwobble: 0\neye: %s"
    film = "size: 32x24\nfps: 4\nbpm: 120\nshots: [{duration: 1}, {duration: 2, layers: [%s]}]"

    def shown(eye):
        save("world.yaml", scene % eye)
        return draw_film(film % "{input: world.yaml, skip: 1s}")

    found = shown('["= time", "= beat / 2 + progress", 4]')
    assert (found[4] != found[-1]).any()
    assert (found == shown("{1s: [1, 1, 4], 3s: [3, 4, 4], ease: linear}")).all()
    save("world.yaml", scene % '["= sqrt(2 - time)", 1, 4]')
    refuse("eye: at time 2.25 s", "rasterfx render film.yaml --dry-run")


def test_a_formula_on_the_command_line():
    save_picture("art.png", noise(8, 8, colors=5))
    frames = draw("still art.png --opacity '= progress' -d 1 -r 4")
    assert frames[:, 0, 0, 3].tolist() == [0, 64, 128, 191]
    assert not plan("still art.png --opacity '= time' -o a.gif")["seamless"]
    refuse("needs a duration", "rasterfx still art.png --opacity '= progress' -o a.gif")
    refuse("a formula does not loop", "rasterfx still art.png --opacity '=time' --loops 2 -o a.gif")
    refuse("only where keyframes may", "rasterfx still art.png --scale '= 2' -o a.gif")


def test_a_gain_is_a_formula_on_its_tracks_clock():
    save_wav("hum.wav", np.full(3 * SAMPLE_RATE, 0.5))
    track = '{input: hum.wav, gain: "= progress * (1 + sin(20 * time)) / 2"}'
    t = np.arange(2 * SAMPLE_RATE) / SAMPLE_RATE
    expected = 0.5 * t / 2 * (1 + np.sin(20 * t)) / 2
    save("inner.yaml", f"size: 8x8\naudio: {track}\nshots: [{{duration: 2}}]")
    for shot, factor in [(f"audio: {track}", 1), ("layers: [{film: inner.yaml, gain: 0.5}]", 0.5)]:
        save("film.yaml", f"size: 8x8\nfps: 2\nshots: [{{duration: 1}}, {{duration: 2, {shot}}}]")
        succeed("rasterfx render film.yaml -o out.mkv")
        assert largest_difference(listen("out.mkv")[SAMPLE_RATE:, 0], expected * factor) < 1e-3


FOLLOWING = f"""{HEAD}audio: music.wav
shots:
  - duration: 1s
    layers: &dot [{{{DOT}, offset: ["= 100 * bass - 100 * treble", 0]}}]
  - duration: 1s
    layers: *dot
"""


def test_a_formula_follows_the_whole_mix():
    save_music()
    whole = draw_film(FOLLOWING)
    found = positions(whole)
    assert found[2:9].min() > 85 and found[22:29].max() < -85
    assert np.abs(found[[17, 39]]).max() < 25
    assert (draw("render film.yaml --mute") == whole).all()
    assert (draw("render film.yaml --shot 2") == whole[RATE:]).all()
    assert (draw("render film.yaml --start 1.2 -n 3") == whole[24:27]).all()
    succeed(
        "for k in 1 2 3; do rasterfx render film.yaml --shard $k/3 -o $k.mkv; done;"
        "rasterfx join 1.mkv 2.mkv 3.mkv -o all.mkv; rasterfx render film.yaml --check all.mkv"
    )


def test_a_nested_film_follows_the_outer_mix():
    save_music()
    whole = draw_film(FOLLOWING)
    dot = f'{{{DOT}, offset: ["= 100 * bass - 100 * treble", 0]}}'
    save("inner.yaml", f"{HEAD}shots: [{{duration: 1s, layers: [{dot}]}}]")
    outer = (
        HEAD
        + "audio: music.wav\nshots: [{duration: 1}, {duration: %s, layers: [film: inner.yaml]}]"
    )
    assert (draw_film(outer % 1)[RATE:] == whole[RATE:]).all()
    save("film.yaml", outer % 2)
    refuse("can neither repeat", "rasterfx render film.yaml --dry-run")


def test_a_speed_that_follows_the_sound_is_the_same_from_any_start():
    save_music()
    found = scrolled('"= 100px/s * bass"', "--audio music.wav")
    assert 45 < found[-1] < 80 and math.isclose(found[-1], found[-5], abs_tol=0.1)
    assert (scrolled('"= 100px/s * bass"', "--audio music.wav --start 1") == found[RATE:]).all()


def test_a_share_is_clamped():
    frames = draw_film(one_shot('fill: white, opacity: "= 2 * time - 1"'))
    assert largest_difference(frames[:, 0, 0, 3], 255 * np.clip(2 * TIMES - 1, 0, 1)) <= 0.5


def test_a_formula_counts_only_while_its_layer_shows():
    inner = f'{{{DOT}, zoom: "= sqrt(time - 1)"}}'
    assert len(draw_film(one_shot(f"layers: [{inner}], from: 1s"))) == len(TIMES)


@pytest.mark.parametrize(
    "message, keys",
    [
        ("film.yaml:4:40: zoom: at time 1.05 s its formula gives -0.05", 'zoom: "= 1 - time"'),
        ("opacity: at time 0.5 s its formula is not a finite", 'opacity: "= 1 / (time - 0.5)"'),
        ("did you mean 'bass'", 'zoom: "= 1 + bas"'),
        ("'u' is not known", 'zoom: "= u"'),
        ("follows the sound, but there is none", 'zoom: "= 1 + bass"'),
        ("a formula starts with =", 'zoom: "1 + time"'),
        ("it needs 2 parts", 'offset: "= time"'),
        ("write a decimal point", 'zoom: "= 1 + 0,5 * time"'),
        ("this value is not in %", 'rotate: "= 50% * time"'),
        ("a formula takes no dB", 'opacity: "= -6 dB"'),
        ("may only be added to", 'offset: ["= sin(5%)", 0]'),
        ("in place of the keyframes", 'zoom: {0s: "= time", 1s: 2}'),
        ("this key needs a value", "zoom: {0s: 1, 1s: {ease: back}}"),
        ("did you mean 'bounce'", "zoom: {0s: 1, 1s: {value: 2, ease: bounc}}"),
    ],
)
def test_a_bad_value_is_refused_before_drawing(message, keys):
    refuse_layer(message, f"{DOT}, {keys}")


def test_what_a_formula_cannot_be_or_use():
    refuse_layer("change a colour with keyframes", 'fill: "= time"')
    refuse_layer("needs a bpm", f'{DOT}, zoom: "= 1 + beat"', "")
    refuse_layer("needs a bpm", f'{DOT}, zoom: "= 1 + pulse(2b, 1)"', "")
    refuse_layer("a gain cannot", DOT, 'audio: {input: a.wav, gain: "= bass"}\n')
    save_music()
    refuse_layer("gain: at time 1.0", DOT, 'audio: {input: music.wav, gain: "= 1 - time"}\n')
