"""--cache changes no byte of an output, whatever was edited and whatever befell its folder."""
import json
import os
import shutil
import stat
import subprocess
from pathlib import Path

import pytest
from harness import (
    BUILD,
    decode,
    expect,
    files_in,
    noise,
    notes,
    plan,
    refuse,
    run,
    save,
    save_picture,
    succeed,
)
from random_film import FILES, RandomFilm, overwrite, picture_bytes

# For a long run, give more: RFX_CACHE_SEEDS=100 RFX_CACHE_EDITS=30
SEEDS = int(os.environ.get("RFX_CACHE_SEEDS", 2))
EDITS = int(os.environ.get("RFX_CACHE_EDITS", 5))

OWN = Path("cache/rasterfx-cache")
ENTRY = "[0-9a-f]" * 32 + ".rfxc"


def entries(folder=OWN):
    """Each one's inode, which changes if it is written again."""
    return {path.name: path.stat().st_ino for path in Path(folder).glob(ENTRY)}


def save_film(lengths=(2, 2, 2), **keys):
    """No two shots are alike, and each is one segment."""
    layer = {"input": "a.png", "effect": "darius", "speed": 0.1}
    shots = [
        {"duration": length, "layers": [{**layer, "waves": 1 + i}]}
        for i, length in enumerate(lengths)
    ]
    save("film.yaml", {"size": "32x24", "fps": 30, "shots": shots, **keys})


def render(options="--cache cache", name="out.mp4"):
    succeed(f"rasterfx render film.yaml -q {options} -o {name}")
    return Path(name).read_bytes()


@pytest.fixture
def film():
    save("a.png", picture_bytes(1))
    save_film()


@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_edits_give_the_bytes_of_a_cold_render(seed):
    film = RandomFilm(seed)
    extension = ["mp4", "mkv", "webm", "apng", "mov", "webp"][seed % 6]
    done, undo = 0, film.restart
    while done <= EDITS:
        command = " ".join(["rasterfx render film.json -q", *film.arguments(extension == "mp4")])
        if run(f"{command} -o cold.{extension}").status == 2:
            undo()
        else:
            succeed(f"{command} --cache cache -o warm.{extension}")
            assert Path(f"warm.{extension}").read_bytes() == Path(f"cold.{extension}").read_bytes()
            if extension == "mkv":
                drawn = expect(0, f"{command} --format rgba -o -").data
                assert decode("warm.mkv").astype("u1").tobytes() == drawn
            done += 1
        undo = film.edit() if done else film.restart
    assert entries()


def test_every_file_that_a_film_leads_to_counts_by_its_contents():
    """Each has a shot, and is rewritten with its size and time. So no shot may be a hit."""
    RandomFilm(0)
    layers = {
        "a.png": {"film": "inner.yaml"},
        "sheet.png": {"input": "sheet.json"},
        "frames/f2.png": {"input": "frames/f%d.png"},
        "clip.y4m": {"input": "clip.y4m"},
        "texture.png": {"input": "scene.yaml"},
        "font.ttf": {"text": "GO", "style": {"font": "font.ttf", "size": 12}},
        "page.png": {"text": "GO", "style": {"font": "font.bmf", "size": 8}},
        "look.cube": {"input": "b.png", "effect": "grade", "lut": "look.cube"},
        "colors.png": {"input": "b.png", "effect": "palette", "colors": "colors.png"},
        "music.au": {"input": "b.png", "rotate": "= 90 * level"},
    }
    shots = [{"duration": 0.2, "layers": [layer]} for layer in layers.values()]
    save("film.yaml", {"size": "32x24", "fps": 10, "bpm": 99, "audio": "music.au", "shots": shots})
    render(name="before.mkv")
    for name in layers:
        overwrite(name, FILES[name](list(FILES).index(name) + 101))
    assert render(name="after.mkv") == render("", "cold.mkv")
    changed = (decode("before.mkv") != decode("after.mkv")).reshape(len(layers), -1).any(axis=1)
    assert changed.all()


def test_frames_that_follow_the_sound_are_no_hold_and_change_with_it(film):
    shots = [{"duration": 2, "layers": [{"input": "a.png", "rotate": "= 90 * level"}]}]
    save("film.yaml", {"fps": 10, "audio": "music.au", "shots": shots})
    clips = []
    for seed in range(2):
        overwrite("music.au", FILES["music.au"](seed))
        clips.append(render("--mute --crf 0 --cache cache"))
        frames = decode("out.mp4")
        assert (frames[1:] != frames[:-1]).any(axis=(1, 2, 3)).sum() > 15
    assert clips[0] != clips[1] == render("--mute --crf 0")


def test_an_installed_font_counts_by_its_contents(monkeypatch):
    os.mkdir("fonts")
    faces = [FILES["font.ttf"](seed) for seed in range(2)]
    save("fonts.conf", f"<fontconfig><dir>{Path.cwd()}/fonts</dir></fontconfig>")
    monkeypatch.setenv("FONTCONFIG_FILE", os.path.abspath("fonts.conf"))
    save("film.yaml", "{size: 64x64, shots: [{duration: 1, layers: [{text: Ж, zoom: 9}]}]}")
    clips = []
    for face in faces:
        overwrite("fonts/any.ttf", face)
        clips.append(render())
    assert clips[0] != clips[1] == render("")


def test_the_order_of_a_folders_frames_counts():
    os.mkdir("frames")
    save("frames/f1.png", picture_bytes(1))
    save("frames/f2.png", picture_bytes(2))
    save("film.yaml", "shots: [{duration: 2f, layers: [frames/]}]")
    before = render()
    succeed("cd frames; mv f1.png f10.png; mv f2.png f9.png")
    assert before != render() == render("")


def test_copies_of_a_file_are_cut_as_they_are_with_no_cache(film):
    shutil.copy("a.png", "copy.png")
    save("inner.yaml", {"shots": [{"duration": 1, "layers": [n]} for n in ["a.png", "copy.png"]]})
    save("film.yaml", "shots: [{duration: 20, layers: [{film: inner.yaml}]}]")
    assert render() == render("")


@pytest.mark.parametrize("name, encoded", [("out.mp4", 63), ("out.mkv", 3), ("out.apng", 3)])
def test_lengthening_a_shot_leaves_the_others_as_hits(film, name, encoded):
    render(name=name)
    save_film((2.1, 2, 2))
    command = f"render film.yaml --cache cache -o {name}"
    assert plan(command)["reused_frames"] == 183 - encoded
    done = json.loads(succeed(f"rasterfx {command} --json"))["outputs"][0]
    assert done["reused_frames"] == 183 - encoded
    assert Path(name).read_bytes() == render("", name)


def test_a_moved_project_hits_from_the_variable_a_batch_and_each(film, monkeypatch):
    cold = render()
    before = entries()
    succeed("mkdir moved; mv film.yaml moved; cp a.png moved; rm a.png")
    monkeypatch.setenv("RASTERFX_CACHE", "cache")
    save("jobs.yaml", "[{film: moved/film.yaml, output: 1.mp4}]")
    for command, name in [
        ("render moved/film.yaml -j 1 -o 0.mp4", "0.mp4"),
        ("batch jobs.yaml", "1.mp4"),
        ("render moved/film.yaml --each fps=30 -o '${fps}.mp4'", "30.mp4"),
    ]:
        for entry in before:
            os.utime(OWN / entry, (0, 0))
        succeed(f"rasterfx {command}")
        assert Path(name).read_bytes() == cold
        assert entries() == before and all((OWN / entry).stat().st_mtime for entry in before)
    succeed("rasterfx batch jobs.yaml --cache other")
    assert entries("other/rasterfx-cache").keys() == before.keys()


def test_another_build_shares_no_entry(film):
    render()
    before = entries()
    binary = (BUILD / "rasterfx").read_bytes()
    at = binary.index(b"\3\0\0\0GNU\0") + 8
    save("other", binary[:at] + bytes([binary[at] ^ 1]) + binary[at + 1 :])
    succeed("chmod +x other; ./other render film.yaml --cache cache -o out.mp4")
    assert len(entries()) == 2 * len(before)


def test_a_damaged_entry_is_a_miss_and_is_mended(film):
    save_film([2] * 6)
    cold = render()
    paths = [OWN / name for name in entries()]
    whole = [path.read_bytes() for path in paths]
    save(paths[0], whole[0][:99] + bytes([whole[0][99] ^ 1]) + whole[0][100:])
    save(paths[1], whole[1][:-30])
    save(paths[2], b"")
    save(paths[3], whole[4])
    save("mine", "kept")
    succeed(f"rm {paths[4]}; mkfifo {paths[4]}; ln -sf ../../mine {paths[5]}")
    save(OWN / "sizes.rfxc", "nonsense")
    assert render() == cold
    assert [path.read_bytes() for path in paths] == whole and Path("mine").read_text() == "kept"


def test_processes_side_by_side_in_a_full_cache(film):
    line = "rasterfx render film.yaml -q --cache cache --cache-size 0.0001"
    save_film([1] * 30)
    started = [subprocess.Popen(f"{line} -o {i}.mp4".split()) for i in range(3)]
    assert [process.wait() for process in started] == [0] * 3
    assert {Path(f"{i}.mp4").read_bytes() for i in range(3)} == {render("")}
    assert entries() and not files_in(OWN / "drafts")


def test_the_least_recently_used_go_and_nothing_of_the_users(film):
    save_film([2])
    render("--cache .")
    own = Path("rasterfx-cache")
    (used,) = entries(own)
    old = [own / f"{i:032x}.rfxc" for i in range(10)]
    stale, fresh = own / "drafts" / old[0].name, own / "drafts" / old[1].name
    users = [Path(old[0].name), own / "notes.txt", own / "drafts/a.rfxc"]
    for age, path in enumerate([own / used, stale, *users, *old]):
        if path.name != used:
            save(path, bytes(100_000))
        os.utime(path, (age, age))
    save(fresh, b"")
    (own / "sizes.rfxc").unlink()
    save_film([2, 2])
    render("--cache . --cache-size 0.0005")
    assert sum((own / name).stat().st_size for name in entries(own)) <= 500_000
    kept = [path.exists() for path in old]
    assert kept == sorted(kept) and sum(kept) >= 3
    assert all(path.exists() for path in [own / used, fresh, *users]) and not stale.exists()


def test_it_stays_within_its_size_from_run_to_run():
    save_picture("a.png", noise(64, 48))
    for crf in range(20, 24):
        save_film([1] * 8, crf=crf)
        render("--cache cache --cache-size 0.0001")
        assert 0 < sum((OWN / name).stat().st_size for name in entries()) <= 100_000


@pytest.mark.parametrize(
    "named, wanted", [(None, 0o600), (0o755, 0o600), (0o2770, 0o660), (0o1777, 0o600)]
)
def test_only_those_who_may_write_the_folder_may_read_it(film, named, wanted):
    if named:
        os.mkdir("cache")
        os.chmod("cache", named)
    render()
    (own,) = Path("cache").iterdir()
    assert entries(own)
    for path in [own, *own.rglob("*")]:
        assert stat.S_IMODE(path.stat().st_mode) & 0o666 == wanted


@pytest.mark.parametrize("setup", ["touch cache", "mkdir cache mine; ln -s ../mine " + str(OWN)])
def test_a_folder_that_cannot_be_written_costs_a_note(film, setup):
    err = notes(f"{setup}; rasterfx render film.yaml --cache cache -o noted.mp4")
    assert err.count("note: the cache lacks some of this render: cache: cannot write it") == 1
    assert Path("noted.mp4").read_bytes() == render("")
    assert not list(Path().glob("mine/*"))


def test_an_input_that_changes_during_a_render_leaves_no_entry(film):
    """The first output overfills a pipe, so the render waits there until that is read."""
    save("b.png", picture_bytes(2))
    save("film.yaml", {"shots": [{"duration": 1, "layers": [n]} for n in ["a.png", "b.png"]]})
    os.mkfifo("first.y4m")
    command = "rasterfx render film.yaml -s 160x120 --cache cache -o first.y4m -o out.mp4"
    with subprocess.Popen(command.split(), stderr=subprocess.PIPE) as process:
        with open("first.y4m", "rb") as pipe:
            pipe.read(1)
            overwrite("b.png", picture_bytes(3))
            pipe.read()
        assert b"b.png: it changed during the render" in process.stderr.read()
    assert not entries() and not list(OWN.glob("drafts/*"))


def test_what_must_not_use_it_leaves_no_folder(film):
    succeed(
        """export RASTERFX_CACHE=cache
        rasterfx render film.yaml -o out.mp4 --dry-run
        rasterfx render film.yaml -o out.png -o out.framehash
        rasterfx render film.yaml -o out.mp4 --codec-option b=100k
        rasterfx render film.yaml --check ref.mkv --update
        rasterfx render film.yaml --check ref.mkv -o out.mp4
        cat a.png | rasterfx darius - -o out.mp4
        rasterfx darius <(cat a.png) -o out.mp4
        RASTERFX_CACHE= rasterfx render film.yaml -o out.mp4"""
    )
    assert not Path("cache").exists()


def test_parts_join_whatever_their_caches(film):
    render("--shard 1/2 --cache cache --cache-size 1", "1.mp4")
    render("--shard 2/2", "2.mp4")
    succeed("rasterfx join 1.mp4 2.mp4 -o joined.mp4")
    assert Path("joined.mp4").read_bytes() == render()


def test_no_file_chooses_the_folder(film):
    for key in ["cache: there", "cache-size: 1", "each: 'cache=there'"]:
        save("jobs.yaml", f"[{{film: film.yaml, output: out.mp4, {key}}}]")
        assert "cache" in expect(2, "rasterfx batch jobs.yaml").err
    save_film(cache="there")
    refuse("cache", "rasterfx render film.yaml -o out.mp4")
    assert not Path("there").exists()
