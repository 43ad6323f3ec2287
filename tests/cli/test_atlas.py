"""--atlas: a grid of all frames, and its JSON."""
import json
import os
import re
from pathlib import Path

import numpy as np
import pytest
from harness import (
    SOURCE,
    draw,
    expect,
    files_in,
    load_picture,
    noise,
    plan,
    refuse,
    save,
    save_picture,
    succeed,
)
from PIL import Image

WAVE = "darius art.png -n 7"


@pytest.fixture(autouse=True)
def pictures(scratch_folder):
    art, photo = noise(24, 16, colors=5), noise(24, 16)
    art[4:9, 6:12] = 0
    photo[:8, :, 3] = 100
    save_picture("art.png", art)
    save_picture("photo.png", photo)


def sheet(name="a.json"):
    return json.loads(Path(name).read_bytes().decode("ascii"))


def tags(name="a.json"):
    return [(tag["name"], tag["from"], tag["to"]) for tag in sheet(name)["meta"]["frameTags"]]


def cut_out():
    """Each frame, as an engine would find it. The rest of the picture must be clear."""
    data = sheet()
    picture = load_picture(data["meta"]["image"])
    assert picture.shape[:2] == (data["meta"]["size"]["h"], data["meta"]["size"]["w"])
    cells = []
    for box in (frame["frame"] for frame in data["frames"]):
        cell = picture[box["y"] :, box["x"] :][: box["h"], : box["w"]]
        cells.append(cell.copy())
        cell[:] = 0
    assert not picture.any()
    return cells


@pytest.mark.parametrize(
    "source, fps, mode",
    [
        (WAVE, 60, "P"),
        ("xexex photo.png -n 6 -r 29.97", 30000 / 1001, "RGBA"),
        ("scroll photo.png -n 6 --background navy -r 25", 25, "RGB"),
        (f"mirage {SOURCE}/samples/walker.glb -s 32x24 -n 3 --camera turntable", 60, "RGBA"),
        ("render film.yaml", 60, "RGBA"),
    ],
)
def test_an_atlas_holds_every_frame_and_reads_back(source, fps, mode):
    save("film.yaml", "shots: [{duration: 5f, layers: [{input: art.png, opacity: {0: 0, 4f: 1}}]}]")
    frames = draw(source)
    succeed(f"rasterfx {source} --atlas -o a.png -j 3")
    assert np.array_equal(cut_out(), frames)
    with Image.open("a.png") as image:
        assert image.mode == mode
    assert tags() == [("a", 0, len(frames) - 1)]
    ends = np.cumsum([frame["duration"] for frame in sheet()["frames"]])
    assert np.abs(ends - np.arange(1, len(frames) + 1) * 1000 / fps).max() <= 0.5
    again = draw(f"still a.json -r {fps:.2f} --loops 3")
    assert np.array_equal(again, np.tile(frames, (3, 1, 1, 1)))


def test_an_animation_keeps_its_delays_and_an_edited_duration_counts():
    frames = [Image.new("RGB", (4, 4), color) for color in ("red", "lime", "blue")]
    frames[0].save("in.gif", save_all=True, append_images=frames[1:], duration=[30, 200, 70])
    succeed("rasterfx still in.gif --atlas -o a.png")
    assert [frame["duration"] for frame in sheet()["frames"]] == [30, 200, 70]
    succeed("rasterfx darius art.png -n 2 --atlas -o a.png")
    save("a.json", re.sub(r'"duration": \d+', '"duration": 500', Path("a.json").read_text()))
    assert plan("still a.json -o a.mkv")["duration"] == 1


def test_each_choice_gets_a_row_and_a_tag():
    each = "rasterfx darius art.png --each frames=2,5 --each scale=1,2 --atlas"
    succeed(f"{each} -o a.png")
    assert tags() == [("2_1", 0, 1), ("2_2", 2, 3), ("5_1", 4, 8), ("5_2", 9, 13)]
    assert sorted({frame["frame"]["y"] for frame in sheet()["frames"]}) == [0, 16, 48, 64]
    expected = draw("darius art.png -n 5 --scale 2")
    assert np.array_equal(cut_out()[9:], expected)
    assert np.array_equal(draw("still a.json --tag 5_2"), expected)
    succeed(f"{each} -o 'new/${{scale}}.png'")
    assert tags("new/2.json") == [("2", 0, 1), ("5", 2, 6)]
    os.remove("new/1.json")
    os.truncate("new/2.png", 1)
    succeed(f"{each} -o 'new/${{scale}}.png' --skip-existing")
    assert os.path.exists("new/1.json") and os.path.getsize("new/2.png") == 1


def test_a_row_wraps_at_the_longest_side():
    succeed("rasterfx darius art.png -s 6000x2 --each frames=3,1 --atlas -o a.png")
    places = [(frame["frame"]["x"], frame["frame"]["y"]) for frame in sheet()["frames"]]
    assert places == [(0, 0), (6000, 0), (0, 2), (0, 4)]


def test_any_text_stays_text():
    names = ['"}, \\x', "a\nb\x7f\u2028", "走れ🔥"]
    save("film.json", {"vars": {"note": "a"}, "shots": [{"layers": ["art.png"]}]})
    save("values", ",".join(name.replace("\\", "\\\\").replace(",", "\\,") for name in names))
    succeed("""rasterfx render film.json -n 1 --each "note=$(cat values)" --atlas -o 'q"é.png'""")
    assert [tag[0] for tag in tags('q"é.json')] == names
    assert json.loads(succeed("""rasterfx info 'q"é.json' --json"""))["tags"] == names
    succeed(rf"rasterfx {WAVE} --atlas -o $'\xff.png'; rasterfx still $'\xff.json' -o back.png")
    assert tags(os.fsdecode(b"\xff.json")) == [("\ufffd", 0, 6)]


def test_a_dry_run_a_check_and_a_batch_agree_with_a_render():
    planned = plan(f"{WAVE} --atlas -o a.png")
    assert (planned["width"], planned["height"], planned["atlas_frames"]) == (48, 64, 7)
    assert not os.path.exists("a.json")
    succeed(f"rasterfx {WAVE} --atlas --check a.png --update -o a.gif")
    assert "1 frame of 48x64" in succeed(f"rasterfx {WAVE} --atlas --check a.png")
    expect(1, f"rasterfx {WAVE} --depth 0.5 --atlas --check a.png")
    save("batch.yaml", "- {effect: darius, input: art.png, frames: 7, atlas: true, output: b.png}")
    succeed("rasterfx batch batch.yaml; cmp a.png b.png")
    assert sheet("b.json")["frames"] == sheet()["frames"]


def test_an_atlas_that_is_too_large_is_told_what_would_fit():
    large = "darius art.png -s 1920x1080 --atlas -o a.png"
    message = refuse("500 frames of 1920x1080 are over an atlas's", f"rasterfx {large} -n 500")
    frames, size = re.search(r"(\d+) would fit.*--size (\S+)", message).groups()
    assert plan(f"{large} -n {frames}")["atlas_frames"] == 64
    assert plan(f"{large} -n 500 -s {size}")["atlas_frames"] == 500
    refuse("are over", f"rasterfx {large} -n 65")
    rows = expect(2, f"rasterfx {large} -n 24 --each depth=0.1,0.2,0.3").err
    assert "the first 2 would fit" in rows
    assert not os.path.exists("a.png")


def test_neither_file_is_written_unless_both_can_be():
    succeed(f"rasterfx {WAVE} --atlas -o in.png; cp in.json other.json; mkdir folder.json")
    before = files_in()
    refuse("other.json", "rasterfx darius other.json --atlas -o other.png")
    refuse("folder.json", f"rasterfx {WAVE} --atlas -o folder.png")
    refuse("two outputs", f"rasterfx {WAVE} --atlas -o a.png --check in.png --junit a.json")
    refuse("a.rgba", f"ulimit -f 8; trap '' XFSZ; rasterfx {WAVE} -q --atlas -o a.png -o a.rgba")
    refuse("needs a name that ends in .png", f"rasterfx {WAVE} --atlas --format png -o -")
    refuse("needs an output such as", f"rasterfx {WAVE} --atlas -o a.gif")
    refuse("give one", f"rasterfx {WAVE} --atlas --sheet -o a.png")
    refuse("made in parts", f"rasterfx {WAVE} --atlas --shard 1/2 -o a.png")
    twice = expect(2, f"rasterfx {WAVE} --atlas --each depth=0.1,0.1 -o a.png").err
    assert "two choices would have the tag '0.1'" in twice
    assert files_in() == before
