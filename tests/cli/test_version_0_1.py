"""What users of version 0.1 have stored still works. version_0_1/make says how it was made."""
import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from harness import SANITIZED, SOURCE, decode, expect, files_in, listen, refuse, save, succeed

EXCERPT = "render film.yaml --start 1.5 -r 30 -n 3"


@pytest.fixture(autouse=True)
def stored_files(scratch_folder):
    shutil.copytree(SOURCE / "tests/cli/version_0_1", ".", dirs_exist_ok=True)


def assert_keeps_fields(old, new):
    """A report may gain fields. Those that describe the machine or an encoder may change value."""
    if isinstance(old, dict):
        assert old.keys() <= new.keys()
        for key in old.keys() - {"elapsed", "threads", "cpu", "bytes"}:
            assert_keeps_fields(old[key], new[key])
    elif isinstance(old, list):
        assert len(old) == len(new)
        for pair in zip(old, new):
            assert_keeps_fields(*pair)
    else:
        assert old == new


@pytest.mark.parametrize("hashes", ["film.framehash", "film.framemd5"])
def test_a_film_matches_its_hashes(hashes):
    assert succeed(f"rasterfx render film.yaml --check {hashes}") == "same: 36 frames of 48x28\n"


def test_a_film_keeps_its_plan():
    plan = succeed("rasterfx render film.yaml -o film.mp4 --dry-run --json")
    assert_keeps_fields(json.loads(Path("film.plan.json").read_text()), json.loads(plan))


@pytest.mark.parametrize(
    "reference, also", [("mkv", ", and their sound"), ("y4m", ""), ("apng", "")]
)
def test_a_lossless_reference_holds(reference, also):
    verdict = succeed(f"rasterfx {EXCERPT} --check excerpt.{reference}")
    assert verdict == f"same: 3 frames of 48x28{also}\n"


def test_references_diff_clean_against_new_files():
    succeed(f"rasterfx {EXCERPT} -o new.mkv -o new/")
    assert "and their sound" in succeed("rasterfx diff excerpt.mkv new.mkv")
    succeed("rasterfx diff excerpt/ new/")


@pytest.mark.parametrize("reference", ["gif", "mp4"])
def test_a_lossy_reference_holds_within_a_limit(reference):
    succeed(f"rasterfx {EXCERPT} --check excerpt.{reference} --min-psnr 30")


@pytest.mark.parametrize(
    "job",
    [
        "mirage scene.yaml -s 64x36 -r 1 --check scene.mkv",
        "mirage cameras.yaml -s 64x36 -r 1 --check cameras.mkv",
        "render worlds.yaml --check worlds.mkv",
    ],
)
def test_a_scene_keeps_its_shapes_colours_and_motion(job):
    succeed(f"rasterfx {job} --look plain")


def test_a_scene_draws_in_its_own_look():
    succeed("rasterfx mirage scene.yaml -s 64x36 -r 1 -o lit.mkv")
    verdict = json.loads(expect(1, "rasterfx diff scene.mkv lit.mkv --json").out)
    assert verdict["mismatch"] == [] and len(verdict["different"]) == 6


def test_a_batch_writes_and_reports_the_same():
    report = succeed("mkdir out; rasterfx batch batch.yaml --json")
    old = Path("batch.jsonl").read_text()
    assert_keeps_fields(*([*map(json.loads, text.splitlines())] for text in (old, report)))
    assert files_in("out").keys() == files_in("batch").keys()
    succeed("diff -r -x '*.gif' -x '*.mp4' -x darius batch out; rasterfx diff {batch,out}/darius/")


def test_parts_join():
    succeed("for x in mp4 mkv; do rasterfx join parts/?.$x -o a.$x; done")
    for kind in ("mp4", "mkv"):
        parts = np.concatenate([decode(f"parts/{k}.{kind}") for k in (1, 2)])
        assert len(parts) == 5 and np.array_equal(decode(f"a.{kind}"), parts)
    tone = np.concatenate([listen(f"parts/{k}.mp4") for k in (1, 2)])
    assert len(tone) == 2400 and tone.max() > 0.05
    assert np.abs(listen("a.mp4")[:2400] - tone).mean() < 0.003
    succeed("rasterfx join parts/pngs -o a/; diff -r -x '.rasterfx*' a parts/pngs")


def test_parts_do_not_join_with_new_ones():
    succeed("rasterfx scroll dusk.png -n 5 --shard 2/2 -o new.mp4 -o parts/pngs/")
    message = "parts/1.mp4: rasterfx 0.1 made this part, but a later version made new.mp4"
    refuse(message, "rasterfx join new.mp4 parts/1.mp4 -o a.mp4")
    refuse("1-of-2: rasterfx 0.1 made this part", "rasterfx join parts/pngs -o a/")


@pytest.mark.skipif(SANITIZED, reason="a plain program cannot link a sanitized library")
def test_the_library_s_example_builds_both_ways_and_draws_the_same(monkeypatch):
    blocks = dict(re.findall(r"(?ms)^```(\w+)\n(.*?)^```$", Path("library.md").read_text()))
    save("frames.c", blocks["c"])
    save("CMakeLists.txt", blocks["cmake"])
    succeed("mkdir samples; cp dusk.png samples/bg.png; cmake --install $BUILD --prefix $PWD/root")
    (pkgconfig,) = Path.cwd().glob("root/lib*/pkgconfig")
    monkeypatch.setenv("PKG_CONFIG_PATH", str(pkgconfig))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(pkgconfig.parent))
    expected = Path("library.md5").read_text()

    assert succeed(blocks["sh"] + "md5sum < frames.rgba") == expected
    succeed("cmake -B b -DCMAKE_PREFIX_PATH=$PWD/root; cmake --build b")
    assert succeed("b/frames | md5sum") == expected
