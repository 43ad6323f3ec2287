"""Frames and beats, named shots, a shot's sound, and transitions that keep the cut in place."""
import json
import math
from fractions import Fraction

import numpy as np
import pytest
from harness import (
    BLUE,
    GREEN,
    RED,
    SAMPLE_RATE,
    decode,
    draw,
    draw_film,
    is_color,
    listen,
    noise,
    plan,
    probe,
    refuse,
    save,
    save_picture,
    succeed,
)
from sounds import save_wav

NTSC = Fraction(30000, 1001)


def changes(clip):
    """The frames that differ from the one before."""
    return (np.flatnonzero((clip[1:] != clip[:-1]).any(axis=(1, 2, 3))) + 1).tolist()


def nearest(seconds, fps):
    return math.floor(seconds * fps + Fraction(1, 2))


def shot(color, duration, **keys):
    return {"duration": duration, "background": color, **keys}


def film(shots, options="", **keys):
    return draw_film(json.dumps({"size": "2x2", "shots": shots, **keys}), options)


def heard(options=""):
    succeed(f"rasterfx render film.yaml {options} -o a.mkv")
    return listen("a.mkv")[:, 0]


def timeline(options=""):
    return json.loads(succeed(f"rasterfx render film.yaml {options} --dry-run --json"))["shots"]


EVERY_TIME = """
    size: 8x8
    fps: 20
    bpm: 120
    duration: {end}
    start: {a}
    vars: {{length: {c}}}
    shots:
      - duration: "${{length}}"
        layers:
          - {{input: a.png, effect: darius, from: {a}, to: {c}, opacity: {{{a}: 0, {b}: 1}}}}
      - duration: {c}
        transition: {{duration: {a}}}
        layers: [{{input: a.png, offset: {{0s: [0, 0], {b}: [4, 0]}}}}]
"""


@pytest.mark.parametrize("rate", ["", "-r 8"])
@pytest.mark.parametrize("times", ["5f 10f 20f 25f", "1/2b 1B 2b 2.5b"])
def test_frames_and_beats_go_wherever_seconds_do(times, rate):
    save_picture("a.png", noise(8, 8))

    def drawn(words):
        return draw_film(
            EVERY_TIME.format(**dict(zip(["a", "b", "c", "end"], words.split()))), rate
        )

    assert np.array_equal(drawn(times), drawn("0.25 0.5 1 1.25"))


@pytest.mark.parametrize(
    "options, frames",
    [("-d 30f", 30), ("-r 24 -d 30f", 30), ("-d 8b --bpm 120", 240), ("--bpm 90 -r 30 -d 3b", 60)],
)
def test_a_plain_command_counts_in_its_own_options(options, frames):
    save_picture("a.png", noise(2, 2))
    assert plan(f"still a.png {options} -o a.mp4")["frames"] == frames


def test_options_count_in_the_films_rate_and_tempo():
    shots = [{"duration": "8b", "layers": [{"fill": "red"}]}]
    assert len(film(shots, "-d 10f -r 40", fps=20, bpm=120)) == 20
    assert len(film(shots, "-d 30f -r 10", bpm=120)) == 5
    assert len(film(shots, "-r 10 --start 2b", bpm=120)) == 30
    assert len(film(shots, "-r 10 --start 2b --bpm 240", bpm=120)) == 15
    assert changes(film(shots, "-r 10 --from 3b", bpm=120)) == [15]


def test_a_nested_film_has_its_own_rate_and_tempo():
    inner = [shot("red", "5f"), shot("lime", "1b"), shot("blue", 9)]
    save("inner.yaml", {"size": "2x2", "fps": 10, "bpm": 130, "shots": inner})
    outer = [{"duration": 2, "layers": [{"film": "inner.yaml"}]}]
    assert changes(film(outer, "--bpm 60", fps=20)) == [10, 19]


@pytest.mark.parametrize(
    "keys, message",
    [
        ({"duration": "8b"}, "duration: '8b' counts beats, but there is no tempo"),
        ({"background": {"1b": "red"}}, "'1b' counts beats"),
        ({"duration": "8 bars"}, "is not a time"),
        ({"duration": "-3f"}, "'-3f' is out of range"),
        ({"duration": "1e30f"}, "is out of range"),
        ({"name": "7"}, "would take '7' for a shot's number"),
        ({"audio": {"input": "a.wav", "offset": 2}}, "the track is never heard"),
        ({"transition": {"kind": "cut", "align": "after"}}, "a cut takes no align"),
    ],
)
def test_bad_shots(keys, message):
    save("film.yaml", {"shots": [{"duration": 1, **keys}]})
    assert "film.yaml:1:" in refuse(message, "rasterfx render film.yaml -o a.mp4")


def test_a_beat_on_the_command_line_needs_a_tempo():
    refuse("--start: '8b' counts beats", "rasterfx still --text a --start 8b -o a.png")


@pytest.mark.parametrize("bpm", ["130", "128.5", "93.75", "133.333"])
def test_ten_minutes_of_cuts_stay_on_the_nearest_frame(bpm):
    beat = 60 / Fraction(bpm)
    count = math.ceil(600 / beat / 3)
    clip = film([shot(["red", "blue"][i % 2], "3b") for i in range(count)], fps=29.97, bpm=bpm)
    assert changes(clip) + [len(clip)] == [nearest(3 * i * beat, NTSC) for i in range(1, count + 1)]


def test_after_ten_minutes_a_shots_sound_is_on_its_beat():
    save_wav("click.wav", np.full((50, 2), 0.5))
    shots = [shot(["red", "blue"][i % 2], "1b", audio="click.wav") for i in range(1340)]
    save("film.yaml", {"size": "2x2", "fps": 29.97, "bpm": 133.333, "shots": shots})
    clicks = np.flatnonzero(np.diff(heard("--start 600") > 0.25, prepend=False))[::2]
    beats = np.arange(1334, 1340) * 60 / 133.333
    assert np.abs(600 + clicks / SAMPLE_RATE - beats).max() < 1 / SAMPLE_RATE


HOLDS = {"0b": "red", "1b": "lime", "2b": "blue", "3b": "red", "ease": "hold"}
STAGES = [
    {"fill": "red", "to": "1b"},
    {"fill": "lime", "from": "1b", "to": "2b"},
    {"fill": "blue", "from": "2b", "to": "3b"},
]


@pytest.mark.parametrize("fps", [7, 24])
@pytest.mark.parametrize(
    "keys",
    [
        {"layers": STAGES},
        {"layers": [{"layers": STAGES}], "zoom": 2},
        {"layers": [{"fill": HOLDS}]},
        {
            "layers": [
                {"fill": "red", "opacity": {"0b": 1, "1b": 0, "2b": 1, "3b": 0, "ease": "hold"}}
            ]
        },
        {"background": HOLDS},
        {"background": {f"{i}b": {"value": HOLDS[f"{i}b"], "ease": "hold"} for i in range(4)}},
    ],
)
def test_entrances_exits_and_held_keys_land_on_the_nearest_frame(keys, fps):
    clip = film([shot("white", "1b"), {"duration": "4b", **keys}], f"-r {fps}", bpm=130)
    assert changes(clip) == [nearest(Fraction(60 * beat, 130), fps) for beat in range(1, 5)]


@pytest.mark.parametrize("fps", [7, 24])
def test_a_pulse_starts_on_the_nearest_frame(fps):
    opacity = "= " + " + ".join(f"pulse({beat}b, 9999) / 3" for beat in (1, 2, 3))
    pulsing = shot("black", "4b", layers=[{"fill": "red", "opacity": opacity}])
    clip = film([shot("black", "1b"), pulsing], f"-r {fps}", bpm=130)
    assert changes(clip) == [nearest(Fraction(60 * beat, 130), fps) for beat in (2, 3, 4)]


def test_without_a_tempo_a_cut_waits_for_the_next_frame():
    shots = [shot("red", 0.51), shot("blue", 0.49)]
    assert changes(film(shots, fps=10)) == [6]
    assert changes(film(shots, fps=10, bpm=100)) == [5]


def test_a_key_frame_opens_the_shot_on_the_nearest_frame():
    save("film.yaml", {"size": "16x16", "bpm": 130, "shots": [shot("red", "2b"), shot("blue", 1)]})
    succeed("rasterfx render film.yaml -o a.mp4")
    flags = probe("a.mp4", "frame=key_frame")
    assert flags[55:57] == ["1", "0"]


def test_a_shot_by_its_name():
    shots = [shot("red", 0.1), shot("lime", 0.1, name="fight"), shot("blue", 0.1, name="the end")]
    assert is_color(film(shots, "--shot fight"), GREEN).all()
    assert is_color(film(shots, "--shot 'the end'"), BLUE).all()
    assert is_color(film(shots, "--shot 2"), GREEN).all()
    refuse("did you mean 'fight'", "rasterfx render film.yaml --shot figth -o a.mp4")
    refuse("has 3 shots", "rasterfx render film.yaml --shot 0 -o a.mp4")
    save("film.yaml", {"shots": shots + [shots[1]]})
    refuse("shot 2 is already called 'fight'", "rasterfx render film.yaml -o a.mp4")


def test_the_timeline_has_names_and_beats():
    name = 'a "b"\x1b'
    fade = {"duration": "1b", "align": "before"}
    shots = [shot("red", "13b"), shot("blue", "6.5b", name=name, transition=fade)]
    save("film.yaml", {"bpm": 130, "shots": shots})
    line = succeed("rasterfx render film.yaml --dry-run").splitlines()[1]
    assert line == (
        'shot 2 (a "b"\\x1b): 6 s to 9 s (13b to 19.5b), 0 layers, '
        "fade of 0.461538 s (1b) before the cut"
    )
    wanted = {"name": name, "start": 6, "start_beat": 13, "beats": 6.5, "align": "before"}
    assert wanted.items() <= timeline()[1].items()


@pytest.fixture
def ringing():
    """A sound that starts 0.5 s into the second shot, rises, and stops in the third."""
    save_wav("hum.wav", np.full((2 * SAMPLE_RATE, 2), 0.5))
    track = {"input": "hum.wav", "offset": "1b", "to": "3b", "gain": {"1b": 0, "2b": 1}}
    shots = [shot("red", 1), shot("lime", 1, audio=[track]), shot("blue", 1, name="last")]
    save("film.yaml", {"size": "2x2", "fps": 10, "bpm": 120, "shots": shots})
    seconds = np.arange(3 * SAMPLE_RATE) / SAMPLE_RATE
    return np.clip(seconds - 1.5, 0, 0.5) * (seconds < 2.5)


def assert_sounds_like(sound, wanted):
    assert len(sound) == len(wanted)
    assert (np.abs(sound - wanted) > 0.01).mean() < 0.005


def test_a_shots_sound_counts_from_it_and_rings_on(ringing):
    whole = heard()
    assert_sounds_like(whole, ringing)
    assert np.array_equal(heard("--shot last"), whole[2 * SAMPLE_RATE :])
    succeed("for k in 1 2 3 4; do rasterfx render film.yaml --shard $k/4 -o p$k.mkv; done")
    succeed("rasterfx join p?.mkv -o joined.mkv")
    assert np.array_equal(listen("joined.mkv")[:, 0], whole)


def test_a_shots_sound_is_the_films_own(ringing):
    assert not plan("render film.yaml --mute -o a.mkv")["sound"]
    save_wav("other.wav", np.full((3 * SAMPLE_RATE, 2), 0.25))
    assert_sounds_like(heard("--audio other.wav"), np.full(len(ringing), 0.25))
    succeed("mv film.yaml inner.yaml")
    save("film.yaml", {"shots": [shot("red", 1), shot("red", 3, layers=[{"film": "inner.yaml"}])]})
    assert_sounds_like(heard("-r 10")[SAMPLE_RATE:], ringing)


@pytest.mark.parametrize("align, first", [("before", 6), ("center", 8), ("after", 10)])
def test_an_aligned_transition_keeps_the_cut(align, first):
    fade = {"duration": 0.4, "align": align}
    shots = [
        {"duration": 1, "layers": [{"fill": "red"}]},
        {"duration": 1, "layers": [{"fill": "blue"}], "transition": fade},
    ]
    clip = film(shots, fps=10)
    share = np.clip((np.arange(20) - first) / 4, 0, 1)
    assert np.abs(clip[:, 0, 0, 2] - 255 * share).max() <= 1
    assert np.abs(clip[:, 0, 0, 0] - 255 * (1 - share)).max() <= 1
    for number, color in (1, RED), (2, BLUE):
        alone = film(shots, f"--shot {number}", fps=10)
        assert len(alone) == 10 and is_color(alone, color).all()


def test_clocks_run_on_under_an_aligned_transition():
    """A wipe leaves the top row to the new shot, and the bottom row to the old."""
    save_picture("a.png", noise(8, 8))
    scroll = {"input": "a.png", "effect": "scroll", "speed": 1}
    late = {"fill": "lime", "from": 0}
    keyed = {"fill": "red", "size": [1, 8], "offset": {"0s": [0, 0], "1s": [8, 0]}}
    wipe = {"kind": "wipe", "direction": "down", "duration": 1, "align": "center"}
    shots = [
        {"duration": 1, "layers": [scroll]},
        {"duration": 1, "layers": [scroll, keyed, late], "transition": wipe},
    ]
    clip = film(shots, size="8x8", fps=8)
    loop = film([{"duration": 2, "layers": [scroll]}], size="8x8", fps=8)
    assert np.array_equal(clip[:12, 7], loop[:12, 7])
    early = loop[5:8, 0]
    early[:, 3] = RED
    assert np.array_equal(clip[5:8, 0], early)
    assert is_color(clip[8:, 0], GREEN).all()


def test_a_video_waits_for_its_shot_and_is_heard_to_the_transitions_end():
    save_wav("hum.wav", np.full((2 * SAMPLE_RATE, 2), 0.5))
    succeed(
        "ff -f lavfi -i testsrc2=16x16:10:2 -i hum.wav -c:v ffv1 -c:a pcm_s16le v.mkv",
    )
    wipe = {"kind": "wipe", "direction": "down", "duration": 0.4, "align": "center"}
    shots = [
        shot("red", 1),
        {"duration": 1, "layers": ["v.mkv"], "transition": wipe},
        shot("red", 1, transition=wipe),
    ]
    clip, video = film(shots, size="16x16", fps=10), draw("still v.mkv")
    assert np.array_equal(clip[9, 0], video[0, 0])
    assert np.array_equal(clip[12:22, 15], video[2:12, 15])
    sound = heard()[:: SAMPLE_RATE // 10]
    assert not sound[:11].any() and not sound[22:].any()
    assert 0 < sound[11] < 0.49 and np.allclose(sound[12:18], 0.5, atol=0.01)
    assert sound[19] > sound[20] > sound[21] > 0


def test_aligned_and_overlapping_transitions_mix():
    def fade(align):
        return {"duration": 0.5, "align": align}

    shots = [shot("red", 1, transition=fade(a)) for a in ["before", "after", None, "center"]]
    clip = film(shots, fps=10, background="blue")
    assert [each["start"] for each in timeline()] == [0, 1, 1.5, 2.5]
    assert len(clip) == 35 and is_color(clip[0], BLUE).all() and is_color(clip[5:], RED).all()


@pytest.mark.parametrize(
    "aligns, length, message",
    [
        (["after", "before"], 0.6, "the shot before has only 0.4 s left after its own"),
        (["center", "center"], 1.2, "half on each side of the cut, but the shot before has only"),
        (["after", "after"], 1.2, "lasts 1.2 s, but its shot only 1 s"),
        (["before", "before"], 1, None),
        (["center", "center"], 1, None),
    ],
)
def test_aligned_transitions_need_room(aligns, length, message):
    later = [shot("red", 1, transition={"duration": length, "align": a}) for a in aligns]
    save("film.yaml", {"shots": [shot("red", 1), *later]})
    if message:
        refuse(message, "rasterfx render film.yaml -o a.mp4")
    else:
        assert plan("render film.yaml -o a.mp4")["frames"] == 180


def test_a_looping_sprite_runs_before_its_shots_start():
    save_picture("cells.png", np.array([[RED, GREEN, BLUE]]))
    succeed("rasterfx still cells.png --cells 3x1 --sequence-fps 10 -o cells.gif")
    wipe = {"kind": "wipe", "direction": "down", "duration": 0.5, "align": "before"}
    for sprite in {"input": "cells.png", "cells": "3x1", "sequence-fps": 10}, "cells.gif":
        shots = [shot("white", 1), {"duration": 1, "layers": [sprite], "transition": wipe}]
        clip = film(shots, size="8x8", fps=10)
        assert np.array_equal(clip[7:13, 0, 0], [RED, GREEN, BLUE] * 2)


def test_a_batchs_jobs_count_as_their_commands_do():
    save_picture("a.png", noise(2, 2))
    shots = [{"duration": 9, "layers": ["a.png"]}]
    save("film.yaml", {"fps": 10, "bpm": "${tempo}", "vars": {"tempo": 1}, "shots": shots})
    keys = {"duration": "2b", "opacity": {"0f": 1, "2f": 0, "1b": 1, "ease": "hold"}}
    jobs = [
        {"effect": "still", "input": "a.png", "fps": 10, "bpm": 60, "output": "a.mkv", **keys},
        {"film": "film.yaml", "set": {"tempo": 60}, "output": "b.mkv", **keys},
    ]
    save("jobs.yaml", jobs)
    for options, beat in ("", 10), ("--bpm 120", 5):
        succeed(f"rasterfx batch jobs.yaml {options}")
        for clip in decode("a.mkv"), decode("b.mkv"):
            assert changes(clip) == [2, beat] and len(clip) == 2 * beat


def test_a_scene_file_counts_as_its_command_does():
    save("scene.yaml", {"duration": "2b", "objects": [{"shape": "box"}]})
    assert plan("mirage scene.yaml --bpm 90 -r 30 -o a.mp4")["frames"] == 40
    refuse("scene.yaml:1:14: duration: '2b' counts beats", "rasterfx mirage scene.yaml -o a.mp4")
