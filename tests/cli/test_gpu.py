"""--device gpu against the CPU, on whatever EGL has: llvmpipe, where there is no GPU."""
import json

import pytest
from harness import (
    SHARED,
    SOURCE,
    decode_cleanly,
    needs_shared,
    refuse,
    run,
    save,
    share_within,
    succeed,
)

# Mesa keeps memory that it never frees.
WITH_MESA = "ASAN_OPTIONS=detect_leaks=0 rasterfx"
ON_GPU = f"{WITH_MESA} --device gpu"
LANDSCAPE_VIEW = "--eye 0,6,0 --target 0,0,-20 --unit 1 --wobble 28 --dissolve 30"


def assert_agrees(arguments):
    succeed(f"rasterfx mirage {arguments} -s 480x270 -o cpu.mkv")
    succeed(f"{ON_GPU} mirage {arguments} -s 480x270 -j 3 -o gpu.mkv")
    on_cpu, on_gpu = decode_cleanly("cpu.mkv"), decode_cleanly("gpu.mkv")
    assert len(on_cpu) == len(on_gpu)
    assert min(share_within(a, b, 3) for a, b in zip(on_cpu, on_gpu)) >= 0.99
    assert share_within(on_cpu[0], on_cpu[-1], 3) < 0.98


@pytest.mark.parametrize(
    "world", ["torii.yaml -n 4", "forest.yaml -n 2", "forest.yaml -n 2 --antialias 2"]
)
def test_the_worlds_agree(world):
    assert_agrees(f"$SOURCE/samples/{world} -r 1/3")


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
    assert_agrees("a.yaml -r 1 -n 2")


def test_every_kind_of_surface_agrees():
    succeed("$BUILD/tests/reference/make_scene textured a.glb")
    succeed("$BUILD/tests/reference/make_scene shapes b.glb")
    assert_agrees(f"a.glb --look plain -r 1 -n 2 {LANDSCAPE_VIEW}")
    # From here the masked panel's shadow is in the nearest map.
    assert_agrees(f"a.glb -r 1 -n 2 {LANDSCAPE_VIEW.replace('0,6,0', '0,8,-8')}")
    assert_agrees(f"b.glb --look plain -r 1 -n 2 {LANDSCAPE_VIEW}")
    assert_agrees("$SOURCE/samples/walker.glb --background transparent -r 1/3 -n 3")


def test_pictures_and_videos_agree():
    succeed("ff -f lavfi -i testsrc=s=480x270:r=1:d=8 -c:v png a.mov")
    assert_agrees("a.mov -r 1/2 -n 4")
    assert_agrees("$SOURCE/samples/logo.png -r 1/3 -n 3")


@needs_shared
@pytest.mark.parametrize("name", ["Fox.glb", "Duck.glb", "CesiumMan.glb"])
def test_real_models_agree(name):
    (path,) = (SHARED / "corpus").rglob(name)
    assert_agrees(f"'{path}' -r 1/3 -n 3")


def last_hash(options):
    job = "mirage $SOURCE/samples/walker.glb -s 160x90 --camera orbit -r 4"
    digest = succeed(f"{ON_GPU} {job} {options} --format framemd5 -o -").split()[-1]
    assert len(digest) == 32
    return digest


@pytest.mark.parametrize("frames", [8, 10])
def test_a_frame_keeps_nothing_of_those_before(frames):
    """Threads take turns at one shadow map, which is seldom cleared."""
    assert last_hash(f"-j 1 -n {frames}") == last_hash(f"--start {(frames - 1) / 4} -n 1")


def renderer_of(command):
    return json.loads(succeed(f"{command} --json"))["renderer"]


def test_it_says_what_draws_and_what_cannot():
    job = "mirage $SOURCE/samples/walker.glb -s 32x32 -n 1"
    assert renderer_of(f"rasterfx {job} -o a.mkv") == "cpu"
    name = renderer_of(f"{ON_GPU} {job} -o b.mkv")
    assert len(name) > 3
    walker = str(SOURCE / "samples/walker.glb")
    save("jobs", [dict(effect="mirage", input=walker, size="32x32", device="gpu", output="a.png")])
    assert renderer_of(f"{WITH_MESA} batch - < jobs") == name

    checked = run(f"{ON_GPU} {job} --check a.mkv")
    assert checked.status in (0, 1) and "an exact --check will fail" in checked.err
    refuse("--device gpu: ", f"__EGL_VENDOR_LIBRARY_FILENAMES=none.json {ON_GPU} {job} -o c.mkv")
    assert "libEGL" not in succeed("ldd $BUILD/rasterfx")
