"""`rasterfx info` says what each kind of file holds."""
import json
import re

import numpy as np
import pytest
from harness import SOURCE, expect, noise, refuse, save, save_picture, solid, succeed
from sounds import save_wav

RATE = 22050


def info(path):
    return json.loads(succeed(f"rasterfx info --json {path}"))


def drums(beats, seconds, rate=RATE, bar=4):
    """A kick or a snare at each of those times, a hi-hat between them, and a chord to each bar."""
    random = np.random.default_rng(1)
    t = np.arange(rate) / rate
    hiss = random.normal(size=rate)
    kick = np.sin(2 * np.pi * (55 * t - 3 * np.exp(-30 * t))) * np.exp(-14 * t)
    snare = (0.4 * hiss + 0.4 * np.sin(2 * np.pi * 190 * t)) * np.exp(-25 * t)
    hat = 0.1 * np.diff(hiss, prepend=0) * np.exp(-70 * t)
    mix = np.zeros(int((seconds + 3) * rate))
    for n, (time, following) in enumerate(zip(beats, beats[1:])):
        pitches = 220 * 2 ** (random.integers(0, 12, (3, 1)) / 12)
        chord = 0 if n % bar else 0.1 * np.sin(2 * np.pi * pitches * t).sum(0) * (1 - t)
        mix[round(time * rate) :][:rate] += (snare if n % bar % 2 else kick) + chord
        mix[round((time + following) / 2 * rate) :][:rate] += hat
    return 0.4 * mix[: int(seconds * rate)]


@pytest.mark.parametrize(
    "bpm, skip, seconds, bar, rate",
    [
        (85, 0, 12, 4, 8000),
        (100, 2.2, 15, 3, 44100),
        (128, 0.35, 15, 4, 48000),
        (142.5, 0.1, 20, 4, RATE),
        (117.31, 0.72, 180, 4, 11025),
    ],
)
def test_the_grid_lies_on_the_first_beat_and_the_last(bpm, skip, seconds, bar, rate):
    beats = np.arange(skip, seconds, 60 / bpm)
    save_wav("in.wav", drums(beats, seconds, rate, bar), rate)
    (sound,) = info("in.wav")["sounds"]
    assert sound["duration"] == seconds
    assert sound["skip"] == pytest.approx(skip, abs=0.011)
    last = sound["skip"] + (len(beats) - 1) * 60 / sound["bpm"]
    assert last == pytest.approx(beats[-1], abs=0.016)
    assert sound["bpm"] == bpm or bpm % 0.5


UNSTEADY = {
    "silence": lambda random: np.zeros(5 * RATE),
    "noise": lambda random: random.normal(0, 0.1, 20 * RATE),
    "tone": lambda random: 0.5 * np.sin(np.arange(10 * RATE) * 2 * np.pi * 440 / RATE),
    "one hit": lambda random: drums([0.1, 0.2], 4),
    "random hits": lambda random: drums(np.sort(random.uniform(0, 20, 40)), 20),
    "speeding up": lambda random: drums(np.cumsum(np.linspace(0.6, 0.4, 60)), 30),
    "two tempos": lambda random: drums(np.cumsum([0.6] * 25 + [0.47] * 32), 30),
}


@pytest.mark.parametrize("name", UNSTEADY)
def test_no_tempo_is_guessed(name):
    save_wav("in.wav", UNSTEADY[name](np.random.default_rng(2)), RATE)
    assert succeed("rasterfx info in.wav").endswith(", no steady beat\n")


def test_the_theme_gives_keys_to_paste_and_the_loudness_that_ffmpeg_measures():
    theme = SOURCE / "samples/theme.wav"
    assert succeed(f"rasterfx info {theme}").splitlines()[1:] == ["  bpm: 120", "  skip: 0s"]
    stereo = "-af 'pan=stereo|c0=FC+FL|c1=FC+FR,ebur128'"
    log = succeed(f"ffmpeg -nostdin -i {theme} {stereo} -f null - 2>&1")
    lufs = float(re.findall(r"I: +(\S+) LUFS", log)[-1])
    assert info(theme)["sounds"][0]["loudness"] == pytest.approx(lufs, abs=0.15)


def test_a_cover_does_not_make_a_song_a_picture():
    save_picture("cover.png", noise(8, 8))
    succeed("ff -f lavfi -i sine=d=1 -i cover.png -map 0 -map 1 -c:v copy song.mp3")
    song = info("song.mp3")
    assert (song["kind"], song["sounds"][0]["duration"]) == ("sound", 1)


def test_a_video_lists_each_track():
    succeed(
        "ff -f lavfi -i testsrc=s=32x24:r=25:d=8 -i $SOURCE/samples/theme.wav -f lavfi "
        "-i anullsrc=d=8 -map 0 -map 1 -map 2 -c:v ffv1 -c:a flac -metadata:s:a:0 title=Music "
        "-metadata:s:a:1 language=deu v.mkv"
    )
    video = info("v.mkv")
    keys = "kind", "width", "height", "fps", "duration"
    assert [video[key] for key in keys] == ["video", 32, 24, 25, 8]
    tracks = [(s["title"], s["language"], s["bpm"], s["loudness"] is None) for s in video["sounds"]]
    assert tracks == [("Music", None, 120, False), (None, "deu", None, True)]


def test_animations_and_sequences_count_their_frames():
    succeed(
        "mkdir f; for o in a.gif f/%d.png; do ff -f lavfi -i testsrc=s=16x8:r=10:d=0.5 $o; done"
    )
    gif = info("a.gif")
    assert (gif["kind"], gif["frames"], gif["duration"], gif["fps"]) == ("animation", 5, 0.5, 10)
    for path in "f", "f/%d.png":
        assert succeed(f"rasterfx info {path}") == f"{path}: sequence, 16x8, 5 frames\n"


def test_pictures():
    save_picture("photo.png", noise(40, 30))
    save_picture("art.png", noise(40, 30, colors=5))
    assert succeed("rasterfx info photo.png art.png").splitlines() == [
        "photo.png: picture, 40x30",
        "art.png: picture, 40x30, pixel art in 5 colours",
    ]


@pytest.mark.parametrize("columns, rows, used", [(6, 1, 6), (1, 4, 4), (4, 3, 10), (1, 1, 1)])
def test_gutters_give_the_grid(columns, rows, used):
    sheet = solid(24 * columns, 32 * rows, (0, 0, 0, 0))
    for n in range(used):
        y, x = n // columns * 32, n % columns * 24
        sheet[y + 6 : y + 32, x + 3 + n % 3 : x + 20] = 255
    save_picture("sheet.png", sheet)
    picture = info("sheet.png")
    assert picture["alpha"] and picture.get("cells", "1x1") == f"{columns}x{rows}"


def test_only_the_sample_ship_has_a_grid():
    lines = succeed("rasterfx info --json $SOURCE/samples/*.png").splitlines()
    assert [p["cells"] for p in map(json.loads, lines) if "cells" in p] == ["8x5"]


def test_a_sheets_tags_stay_text():
    name = 'r"un\x1b[2J'
    frames = [{"frame": {"x": 0, "y": 0, "w": 10, "h": 12}, "duration": 100}] * 2
    tags = [{"name": tag, "from": 0, "to": 1} for tag in ("idle", name)]
    save("hero.json", {"frames": frames, "meta": {"frameTags": tags}})
    assert info("hero.json")["tags"] == ["idle", name]
    assert succeed("rasterfx info hero.json") == (
        'hero.json: sprite sheet, 10x12, 2 frames\n  tags: idle, r"un\\x1b[2J\n'
    )


def test_a_film_a_model_a_scene_and_a_font():
    save(
        "film.yaml",
        """
        size: 32x16
        variants: {tint: {warm: {c: red}, cold: {c: blue}}}
        shots: [{name: a, duration: 1s, background: "${c}"}, {duration: 2s}]
        """,
    )
    film = info("film.yaml")
    assert (film["kind"], film["width"], film["duration"]) == ("film", 32, 3)
    assert film["axes"] == [{"name": "tint", "choices": ["warm", "cold"]}]
    assert [shot["start"] for shot in film["shots"]] == [0, 1]
    assert [c["name"] for c in info("$SOURCE/samples/walker.glb")["clips"]] == ["Walk", "Idle"]
    assert info("$SOURCE/samples/torii.yaml")["kind"] == "scene"
    save_picture("page.png", noise(8, 8))
    save(
        "game.fnt",
        'info face="g" size=8\ncommon lineHeight=8 base=7 pages=1\npage id=0 file="page.png"\n'
        "char id=65 x=0 y=0 width=8 height=8 xoffset=0 yoffset=0 xadvance=8 page=0\n",
    )
    assert info("game.fnt") == {"path": "game.fnt", "kind": "font", "size": 8}


def test_a_table_of_strings():
    save("words.csv", "key,en,de\nyes,Yes,Ja\nno,No,Nein\n")
    assert succeed("rasterfx info words.csv") == (
        "words.csv: table\n  columns: en, de\n  keys: yes, no\n"
    )


def test_a_bad_file_does_not_stop_the_rest():
    save_picture("a.png", noise(4, 4))
    succeed("head -c 9000 $SOURCE/samples/theme.wav > cut.wav")
    result = expect(2, "rasterfx info missing.png cut.wav a.png")
    assert result.out.startswith("a.png: picture")
    assert "missing.png" in result.err and "cut.wav: it is cut short" in result.err
    refuse("info takes files", "rasterfx info")
    refuse("info has no option --scale", "rasterfx info a.png --scale 2")
    refuse("save it to a file", "rasterfx info - < a.png")


def test_a_file_in_place_of_the_command_gets_the_command_that_fits():
    refuse("`rasterfx render t.yaml`", "rasterfx t.yaml -o a.mp4")
    refuse("`rasterfx xexex bg.png`", "rasterfx bg.png -o a.mp4")
