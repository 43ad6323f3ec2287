"""Our rasterizer against the same scenes on llvmpipe, drawn by the program in tests/reference/."""
import re

import pytest
from clips import draw_batch
from harness import SHARED, covered, load_picture, needs_shared, share_within, succeed

MAKE_SCENE = "$BUILD/tests/reference/make_scene"
# Mesa keeps memory that it never frees.
GL_MIRAGE = "ASAN_OPTIONS=detect_leaks=0 $BUILD/tests/reference/gl_mirage"
LANDSCAPE_VIEW = "eye=0,6,0 target=0,0,-20 unit=1"
MIRAGES = [
    "start=1.3 wobble=0 dissolve=0",
    "start=1.5 wobble=28 dissolve=0",
    "start=1.7 wobble=0 dissolve=30",
    "start=1.9 wobble=28 dissolve=30",
]


def assert_agrees(model, view, least_covered):
    """Both programs take the same options, but for the dashes."""
    cases = [f"size=640x360 frames=1 {view} {mirage}" for mirage in MIRAGES]
    dashed = [re.sub(r"(\S+)=", r"--\1 ", options) for options in cases]
    clips = draw_batch(f"mirage '{model}' --look plain {options}" for options in dashed)
    for options, (ours,) in zip(cases, clips):
        succeed(f"{GL_MIRAGE} '{model}' {options} out=theirs.png")
        assert share_within(ours, load_picture("theirs.png"), 2) >= 0.998, options
        assert covered(ours).mean() >= least_covered, options
    for clip in clips[1:]:
        assert share_within(clip, clips[0], 2) < 0.995


@pytest.mark.parametrize(
    "triangles, view, least_covered",
    [
        (3000, LANDSCAPE_VIEW, 0.5),
        (300000, LANDSCAPE_VIEW, 0.5),
        (3000, "eye=3,30,140 target=0,0,-30 fov=25 unit=2 mirage-start=55", 0.1),
    ],
)
def test_landscapes_agree(triangles, view, least_covered):
    succeed(f"{MAKE_SCENE} landscape a.glb {triangles}")
    assert_agrees("a.glb", view, least_covered)


def test_nested_mirrored_and_clipped_shapes_agree():
    succeed(f"{MAKE_SCENE} shapes a.glb")
    assert_agrees("a.glb", LANDSCAPE_VIEW, 0.08)


def test_textures_masks_and_blending_agree():
    succeed(f"{MAKE_SCENE} textured a.glb")
    assert_agrees("a.glb", LANDSCAPE_VIEW, 0.5)


def test_skin_morphs_and_node_motion_agree():
    succeed(f"{MAKE_SCENE} skinned a.glb")
    assert_agrees("a.glb", "eye=0,2,6 target=0,2,0 unit=0.18 animation=0", 0.01)


@needs_shared
@pytest.mark.parametrize(
    "name, view",
    [
        ("Fox", "eye=170,70,60 target=0,35,0 unit=5.5 animation=2"),
        ("BoxAnimated", "eye=2,2.8,2.6 target=0,1.5,0 unit=0.11 animation=0"),
        ("AnimatedMorphCube", "eye=2,1.4,2.6 target=0,0,0 unit=0.11 animation=0"),
        ("OrientationTest", "eye=14,10,16 target=0,0,0 unit=0.6"),
    ],
)
def test_real_models_agree(name, view):
    assert_agrees(SHARED / f"corpus/scenes/gltf/{name}/{name}.glb", view, 0.01)
