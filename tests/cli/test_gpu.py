"""--device gpu against the CPU, on whatever EGL has: llvmpipe, where there is no GPU."""
import json
import re

import pytest
from clips import draw_batch, run_batch
from harness import SHARED, needs_shared, refuse, run, save, share_within, succeed

ON_GPU = "rasterfx --device gpu"
LANDSCAPE_VIEW = "--eye 0,6,0 --target 0,0,-20 --unit 1 --wobble 28 --dissolve 30"


@pytest.fixture(autouse=True)
def allow_leaks(monkeypatch):
    """Mesa keeps memory that it never frees."""
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0")


def assert_agree(*cases):
    """One process draws them all on the GPU, and so loads each shader once."""
    jobs = [f"mirage {case} -s 480x270" for case in cases]
    on_gpu = draw_batch([f"{job} --device gpu" for job in jobs], "-j 3")
    for job, wanted, drawn in zip(jobs, draw_batch(jobs), on_gpu):
        assert min(share_within(a, b, 3) for a, b in zip(wanted, drawn, strict=True)) >= 0.99, job
        assert share_within(wanted[0], wanted[-1], 3) < 0.98, job


def test_the_worlds_agree():
    worlds = ["torii.yaml -n 4", "forest.yaml -n 2", "forest.yaml -n 2 --antialias 2"]
    assert_agree(*(f"$SOURCE/samples/{world} -r 1/3" for world in worlds))


def test_what_changes_on_cue_agrees():
    save(
        "a.yaml",
        """\
eye: [0, 2, 9]
target: [0, 1, 0]
aperture: 0.02
objects:
- {shape: box, size: [40, 0.1, 40], at: [0, -0.4, 0], material: {color: navy, reflect: 0.8}}
- {shape: box, size: [8, 0.5, 3], at: [0, -0.5, 0]}
- {shape: sphere, size: [3, 3, 3], reveal: {0s: 0.4, 2s: 1}, material: {color: {0s: red, 1s: blue}}}
- {shape: cone, size: [1, 4, 1], at: [-4, 0, 0], sway: 1, bob: 0.3,
   repeat: {count: 2, step: [8, 0, 0]}}
- {shape: box, size: [9, 9, 1], at: [0, 0, -40], mirage: false, from: 1s}
""",
    )
    assert_agree("a.yaml -r 1 -n 2")


def test_every_kind_of_surface_agrees():
    succeed("$BUILD/tests/reference/make_scene textured a.glb")
    succeed("$BUILD/tests/reference/make_scene shapes b.glb")
    succeed("ff -f lavfi -i testsrc=s=480x270:r=1:d=8 -c:v png a.mov")
    assert_agree(
        f"a.glb --look plain -r 1 -n 2 {LANDSCAPE_VIEW}",
        # From here the masked panel's shadow is in the nearest map.
        f"a.glb -r 1 -n 2 {LANDSCAPE_VIEW.replace('0,6,0', '0,8,-8')}",
        f"b.glb --look plain -r 1 -n 2 {LANDSCAPE_VIEW}",
        "$SOURCE/samples/walker.glb --background transparent -r 1/3 -n 3",
        "a.mov -r 1/2 -n 4",
        "$SOURCE/samples/logo.png -r 1/3 -n 3",
    )


@needs_shared
def test_real_models_agree():
    names = ["Fox", "Duck", "CesiumMan"]
    assert_agree(*(f"'{SHARED}/corpus/scenes/gltf/{n}/{n}.glb' -r 1/3 -n 3" for n in names))


def hashes(options):
    job = "mirage $SOURCE/samples/walker.glb -s 160x90 --camera orbit -r 4"
    return re.findall(
        r"\b[0-9a-f]{32}\b", succeed(f"{ON_GPU} {job} {options} --format framemd5 -o -")
    )


def test_a_frame_keeps_nothing_of_those_before():
    """Threads take turns at one shadow map, which is seldom cleared."""
    in_turn = hashes("-j 1 -n 10")
    for frame in 7, 9:
        assert hashes(f"--start {frame / 4} -n 1") == [in_turn[frame]]


def renderer_of(command):
    return json.loads(succeed(f"{command} --json"))["renderer"]


def test_it_says_what_draws_and_what_cannot():
    save("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    job = "mirage a.obj --look plain -s 32x32 -n 1"
    assert renderer_of(f"rasterfx {job} -o a.mkv") == "cpu"
    name = renderer_of(f"{ON_GPU} {job} -o b.mkv")
    assert len(name) > 3
    assert run_batch([f"{job} --device gpu -o a.png"])[0]["renderer"] == name

    checked = run(f"{ON_GPU} {job} --check a.mkv")
    assert checked.status in (0, 1) and "an exact --check will fail" in checked.err
    refuse("--device gpu: ", f"__EGL_VENDOR_LIBRARY_FILENAMES=none.json {ON_GPU} {job} -o c.mkv")
    assert "libEGL" not in succeed("ldd $BUILD/rasterfx")
