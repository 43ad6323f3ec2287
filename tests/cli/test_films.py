"""Film files: the timeline, transitions, variables, previews and mistakes."""
import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from harness import (
    BLACK,
    BLUE,
    RED,
    decode,
    draw,
    draw_film,
    is_color,
    largest_difference,
    load_picture,
    noise,
    refuse,
    save,
    save_picture,
    solid,
    succeed,
)

THREE_SHOTS = """\
size: 48x27
fps: 10
shots:
- {duration: 1, layers: [{input: a.png, effect: scroll}]}
- {duration: 1.5, transition: wave, layers: [{input: a.png, effect: darius}]}
- {duration: 1, transition: Dissolve, layers: [{input: a.png, effect: xexex}]}
"""


def red_to_blue(transition):
    """Gives the ten frames of the transition, having checked those round it."""
    save_picture("red.png", solid(40, 20, RED))
    save_picture("blue.png", solid(40, 20, BLUE))
    frames = draw_film(
        f"""
        fps: 10
        shots:
        - {{duration: 2, layers: [red.png]}}
        - {{duration: 2, transition: {{duration: 1, {transition}}}, layers: [blue.png]}}
        """
    )
    assert frames.shape == (30, 20, 40, 4)
    assert (frames[:11] == RED).all() and (frames[20:] == BLUE).all()
    return frames[10:20]


def test_a_fade_rises_evenly_and_never_flashes_back():
    n = np.arange(10)
    red, _, blue, _ = red_to_blue("kind: fade")[:, 3, 3].T
    assert largest_difference(blue, 25.5 * n) <= 0.5
    assert (red + blue == 255).all()

    red, green, blue, _ = red_to_blue("kind: fade, color: lime")[:, 3, 3].T
    assert largest_difference(green, 255 - 51 * abs(n - 5)) == 0
    assert not blue[:5].any() and not red[5:].any()

    opening = draw_film(
        """
        fps: 2
        shots: [{duration: 2, transition: {duration: 1}, layers: [red.png]}]
        """
    )
    assert len(opening) == 4
    assert tuple(opening[1, 0, 0]) == (255, 0, 0, 128)


@pytest.mark.parametrize(
    "direction, passed",
    [("right", np.s_[:, :12]), ("left", np.s_[:, 28:]), ("down", np.s_[:6]), ("up", np.s_[14:])],
)
def test_a_wipe_travels_its_way(direction, passed):
    expected = solid(40, 20, RED)
    expected[passed] = BLUE
    assert largest_difference(red_to_blue(f"kind: wipe, direction: {direction}")[3], expected) == 0


def test_a_dissolve_eats_holes_with_glowing_rims():
    frames = red_to_blue("kind: dissolve, color: lime")
    blue = is_color(frames, BLUE).sum(axis=(1, 2))
    assert (np.diff(blue) >= 0).all()
    assert 100 < blue[5] < 700
    assert np.count_nonzero(frames[5, ..., 1]) > 20
    assert blue[9] > 760


def test_a_wave_sways_whole_rows():
    red_to_blue("kind: wave")
    ramp = solid(200, 16, BLACK)
    ramp[..., 0] = np.arange(200)
    save_picture("a.png", ramp)
    frames = draw_film(
        """
        fps: 2
        shots:
        - {duration: 1, layers: [a.png]}
        - duration: 1
          transition: {kind: wave, duration: 1, depth: 0.1, waves: 1}
          layers: [a.png]
        """
    )
    v = (np.arange(16) + 0.5) / 16
    expected = np.round(100 + 20 * np.sin(2 * np.pi * (v - 0.75)))
    assert largest_difference(frames[1, :, 100, 0], expected) == 0


def test_a_shot_a_start_and_loops_cut_the_timeline():
    save_picture("a.png", noise(32, 18))
    whole = draw_film(THREE_SHOTS)
    assert len(whole) == 25
    second = draw("darius a.png -s 48x27 -r 10 -d 1.5")
    assert largest_difference(draw("render film.yaml --shot 2"), second) == 0
    assert largest_difference(draw("render film.yaml --start 2"), whole[20:]) == 0
    assert largest_difference(draw("render film.yaml --loops 2")[32], whole[7]) == 0
    assert largest_difference(draw("render film.yaml --loops 1 --start 2")[12], whole[7]) == 0

    summary = succeed("rasterfx render film.yaml --dry-run")
    assert "shot 3: 1.5 s to 2.5 s, 1 layer, dissolve of 0.5 s" in summary
    shots = json.loads(succeed("rasterfx render film.yaml --dry-run --json"))["shots"]
    assert [shot["start"] for shot in shots] == [0, 0.5, 1.5]
    refuse("has 3 shots", "rasterfx render film.yaml --shot 4 -o a.mp4")
    refuse("the film ends at 2.5 s", "rasterfx render film.yaml -d 3 -o a.mp4")
    refuse("the film ends at 2.5 s", "rasterfx render film.yaml --start 3 -o b.png")
    refuse("no output is named", "rasterfx render film.yaml")


def test_every_output_and_machine_gives_the_same_frames():
    save_picture("a.png", noise(32, 18))
    drawn = draw_film(THREE_SHOTS)
    succeed("rasterfx render film.yaml -j 5 -o a.mkv -o f/ -o a.gif -o a.mp4")
    succeed("rasterfx render film.yaml -j 1 --cpu c -o b.mp4 --check f/")
    succeed("cmp a.mp4 b.mp4")
    assert largest_difference(drawn, decode("a.mkv")) == 0
    assert len(decode("a.gif")) == 25
    refuse("would overwrite the input", "rasterfx render film.yaml -o a.png")
    refuse("would overwrite the input", "rasterfx render film.yaml --format mkv -o film.yaml")


def test_a_sheet_shows_frames_from_start_to_end():
    red_to_blue("kind: fade")
    succeed("rasterfx render film.yaml --sheet-grid 3x1 -o a.png -o a.mp4")
    cells = load_picture("a.png")[10, 10::136]
    assert largest_difference(cells, [RED, (127, 0, 128, 255), BLUE]) == 0
    assert len(decode("a.mp4")) == 30
    succeed("rasterfx scroll red.png --sheet -o b.png")
    assert load_picture("b.png").shape[1] == 8 + 4 * 136
    refuse("-o sheet.png", "rasterfx render film.yaml --sheet -o a.mp4")


def test_a_variable_is_only_ever_a_value():
    os.mkdir("in")
    save_picture("in/red.png", solid(2, 2, RED))
    save_picture("in/b, opacity: 0} ${x}.png", solid(2, 2, BLUE))
    save(
        "in/film.yaml",
        "vars: {name: red, n: 2}\n"
        "shots: [{duration: '${n}s', layers: ['${name}.png']}]\n"
        "fps: 1\n",
    )
    assert len(draw("render in/film.yaml")) == 2
    succeed("rasterfx render in/film.yaml --set 'name=b, opacity: 0} ${x}' --set n=3 -o a.mkv")
    assert tuple(decode("a.mkv")[2, 0, 0]) == BLUE
    refuse(
        "has no variable 'nmae'; did you mean 'name'?",
        "rasterfx render in/film.yaml --set nmae=a -o a.mp4",
    )
    refuse(
        r"film.yaml:2:20: duration: '1\x0alayers: []s' is not a time",
        "rasterfx render in/film.yaml --set 'n=1\nlayers: []' -o a.mp4",
    )


def test_a_film_as_people_save_it_is_the_same_film():
    save_picture("a.png", noise(32, 18))
    shutil.copy("a.png", "A.PNG")
    save("a.yaml", THREE_SHOTS)
    succeed("rasterfx render a.yaml -o a.framehash")

    save("windows.yaml", THREE_SHOTS.replace("\n", "\r\n").encode("utf-8-sig"))
    save("wide.yaml", THREE_SHOTS.encode("utf-16"))
    capitals = THREE_SHOTS
    for word in ["48X27", "A.PNG", "Wave", "Layers", "Scroll"]:
        capitals = capitals.replace(word.lower(), word)
    save("CAPITALS.YAML", capitals)
    succeed("yq . a.yaml > a.json")
    for film in ["windows.yaml", "wide.yaml", "CAPITALS.YAML", "a.json", "- < a.yaml"]:
        succeed(f"rasterfx render {film} --check a.framehash")


def sky_with(keys):
    return f"shots: [{{layers: [{{input: sky.png, {keys}}}]}}]"


@pytest.mark.parametrize(
    "film, message",
    [
        (
            "shots:\n- duraton: 1",
            "f.yaml:2:3: a shot has no key 'duraton'; did you mean 'duration'?",
        ),
        (
            "shots:\n- layers: [{input: skye.png}]",
            "f.yaml:2:20: skye.png: cannot open it: No such file or directory;"
            " did you mean 'sky.png'?",
        ),
        (
            "shots: [{duration: 1}, {duration: 1, layers: [sky.png, f.yaml]}]",
            "f.yaml:1:56: f.yaml:1:1: this is a film",
        ),
        (
            "vars: {logo: a}\nshots: [{layers: ['${lgo}']}]",
            "f.yaml:2:19: 'lgo' is not in vars, nor given by --set; did you mean 'logo'?",
        ),
        ("shots: [{layers: [{input: ${a}}]}]", "quote a variable"),
        (
            "shots:\n- {duration: 1}\n- {duration: 3, transition: {duration: 2}}",
            "f.yaml:3:29: this transition lasts 2 s, but the shot before has only 1 s",
        ),
        (
            "shots:\n- {duration: 3}\n- {duration: 1, transition: {duration: 2}}",
            "f.yaml:3:29: this transition lasts 2 s, but its shot only 1 s",
        ),
        (
            "shots: [{duration: 1}, {duration: 0.8, transition: fade},"
            " {duration: 1, transition: fade}]",
            "0.3 s left after its own",
        ),
        ("shots: [{duration: 1}, {layers: [sky.png]}]", "f.yaml:1:24: this shot needs a duration"),
        ("shots: [{duration: 1, layers: [{input: sky.png, from: 1}]}]", "never shows"),
        (sky_with("from: 2, to: 1"), "never shows"),
        ("shots: [{transition: {kind: wipe, color: red}}]", "a wipe takes no color"),
        ("shots: [{transition: fdae}]", "did you mean 'fade'?"),
        (sky_with("effect: scroll, depth: 1"), "the effect scroll has no key 'depth'"),
        (sky_with("effect: [scroll, mirage]"), "must come first"),
        (sky_with("fov: 30"), "f.yaml:1:27: fov is for a 3D model"),
        (sky_with("zoom: {1s: 1, 1.0: 2}"), "two keys at 1 s"),
        ("shots:\n- duration: 2,5s", "decimal point"),
        ("shots: [{duration: 2,5s}]", "decimal point"),
        (sky_with("opacity: {0s: 0,5, 1s: 1}"), "decimal point"),
        (sky_with("opacity: {0,5s: 1}"), "decimal point"),
        (sky_with("effect: scroll, speed: 1,5px/s"), "decimal point"),
        ("background: #102030\nshots: [{}]", "an unquoted # starts a comment"),
        ("shots:\n\t- {}", "indent with spaces"),
        ("shots: &a [*a]", "holds itself"),
        (sky_with("zoom: {0s:1, 1s:2}"), "a space after the colon"),
        (sky_with("speed: 1"), "`effect: scroll` has"),
        ("size: 4x4", "a film needs shots"),
        ("audio: {input: a.wav, ofset: 1}\nshots: [{}]", "did you mean 'offset'?"),
        ("audio: sky.png\nshots: [{}]", "f.yaml:1:8: sky.png: it holds no sound"),
    ],
)
def test_mistakes_have_a_place_and_a_way_out(film, message):
    save_picture("sky.png", solid(4, 4, RED))
    save("f.yaml", film)
    refuse(message, "rasterfx render f.yaml -o a.mp4")
    assert sorted(os.listdir()) == ["f.yaml", "sky.png"]


def peak_kilobytes(shots):
    save("f.json", {"shots": [{"duration": 0.1, "layers": [f"{i}.png"]} for i in range(shots)]})
    succeed("/usr/bin/time -f %M -o peak rasterfx render f.json -q -r 10 -s 64x36 --format null")
    return int(Path("peak").read_text())


def test_a_long_film_holds_only_the_sources_in_use(monkeypatch):
    monkeypatch.setenv("ASAN_OPTIONS", "quarantine_size_mb=1")
    save_picture("a.png", solid(640, 360, RED))
    for i in range(300):
        os.link("a.png", f"{i}.png")
    # All 300 would take 276 MB.
    assert peak_kilobytes(300) < peak_kilobytes(60) + 20000
