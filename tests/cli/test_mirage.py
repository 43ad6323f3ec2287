"""Scenes as users meet them: cameras, lengths, pictures, and the rasterizer's promises."""
import os

import numpy as np
import pytest
from harness import (
    RED,
    covered,
    draw,
    draw_sized,
    largest_difference,
    noise,
    notes,
    plan,
    save,
    save_picture,
    share_within,
    succeed,
)

STILL_AND_PLAIN = "--look plain --wobble 0 --dissolve 0 -n 1"


def save_obj(name, vertices, faces, header=""):
    """Faces count their vertices from 0."""
    lines = ["v " + " ".join(f"{value:.9g}" for value in vertex) for vertex in vertices]
    lines += ["f " + " ".join(str(index + 1) for index in face) for face in faces]
    save(name, header + "\n".join(lines) + "\n")


def save_cone(name, scale=1, z_up=False):
    """An eight-sided cone, with its tip along +Z or +Y."""
    vertices = [(np.cos(angle), 0, -np.sin(angle)) for angle in np.arange(8) * np.pi / 4]
    vertices.append((0, 3, 0))
    if z_up:
        vertices = [(x, -z, y) for x, y, z in vertices]
    save_obj(name, scale * np.array(vertices), [(i, (i + 1) % 8, 8) for i in range(8)])


@pytest.fixture(autouse=True)
def cone(scratch_folder):
    save_cone("cone.obj")


def test_scale_does_not_matter():
    options = "-r 1 --background transparent"
    frames = draw_sized(320, 180, f"mirage cone.obj {options}")
    assert covered(frames).any()
    for scale in (0.001, 1000):
        save_cone("scaled.obj", scale)
        assert share_within(frames, draw_sized(320, 180, f"mirage scaled.obj {options}"), 2) > 0.999


def test_a_fixed_camera_sees_from_very_near_and_very_far():
    small_triangle = [(-1, 1, 0), (1, 1, 0), (0, 2, 0)]
    vast_ground = [(-900, 0, 9), (900, 0, 9), (0, 0, -200)]
    save_obj("a.obj", small_triangle + vast_ground, [(0, 1, 2), (3, 4, 5)])
    (near,) = draw_sized(64, 64, f"mirage a.obj {STILL_AND_PLAIN} --eye 0,1.4,3 --target 0,1.4,0")
    assert covered(near)[29, 32]
    (far,) = draw_sized(64, 64, f"mirage cone.obj {STILL_AND_PLAIN} --eye 0,1,300 --fov 1")
    assert covered(far).mean() > 0.05


def test_z_up_puts_the_tip_on_top():
    save_cone("z.obj", z_up=True)
    options = "--start 6 -n 1 --look plain"
    (frame,) = draw_sized(160, 120, f"mirage z.obj {options} --up z")
    (upright,) = draw_sized(160, 120, f"mirage cone.obj {options}")
    assert share_within(frame, upright, 0) > 0.999
    widths = covered(frame).sum(axis=1)
    assert 1 <= widths[20] <= widths[90] // 3


def test_an_approach_goes_from_shreds_to_whole_and_holds():
    job = "mirage cone.obj -r 2 --look plain"
    frames = draw_sized(320, 180, job)
    assert len(frames) == 14

    # The same camera with no mirage.
    start = plan("mirage cone.obj -s 320x180 -o a.mp4")["mirage_start"]
    whole = draw_sized(320, 180, f"{job} --mirage-start {start} --dissolve 0 --wobble 0")
    assert 0 < covered(frames[0]).mean() < 0.5 * covered(whole[0]).mean()
    assert largest_difference(frames[12:], whole[[13, 13]]) == 0

    rows = covered(frames[13]).any(axis=1)
    assert 126 <= rows.sum() <= 170
    assert not rows[0] and not rows[179]


@pytest.mark.parametrize(
    "arguments, frames",
    [
        ("mirage cone.obj", 420),
        ("mirage cone.obj --camera-time 2", 180),
        ("mirage cone.obj --camera fixed", 754),
        ("mirage cone.obj --camera orbit --speed 2", 377),
        ("mirage cone.obj --camera orbit --wobble 0 --dissolve 0", 360),
        ("darius cone.obj", 120),
    ],
)
def test_lengths_follow_the_camera(arguments, frames):
    assert f"1280x720, {frames} frames" in succeed(f"rasterfx {arguments} -o a.mp4 --dry-run")


def test_a_still_shows_the_half_formed_moment_unless_given_one():
    assert "half-formed moment, at 2." in notes("rasterfx mirage cone.obj -s 160x90 -o half.png")
    assert notes("rasterfx mirage cone.obj -s 160x90 --start 0 -o a.png --dry-run") == ""


def test_an_orbit_closes_its_loop():
    frames = draw_sized(96, 54, "mirage cone.obj -r 2 --camera orbit --loops 2")
    assert len(frames) == 50
    assert largest_difference(frames[:25], frames[25:]) == 0
    assert largest_difference(frames[0], frames[1]) > 0


def test_a_picture_ends_exactly_as_itself():
    picture = noise(61, 47)
    picture[:3, :, 3] = np.random.default_rng(2).integers(1, 256, (3, 61))
    picture[4:6, 10:50] = 0
    save_picture("in.png", picture)
    frames = draw("mirage in.png -r 1")
    assert len(frames) == 7
    assert largest_difference(frames[6], picture) == 0
    assert 0.005 < covered(frames[0]).mean() < 0.2

    # The plane itself lands there too, so the hand-over cannot be seen.
    save_picture("art.png", noise(61, 47, 40))
    landing = draw_sized(366, 188, "mirage art.png -n 1 --start 5.9999")
    assert share_within(landing, draw_sized(366, 188, "scroll art.png -n 1"), 0) > 0.999


def test_a_model_is_a_source_for_scanline_effects():
    succeed("rasterfx mirage cone.obj -s 128x72 --camera fixed --wobble 0 --dissolve 0 -o a.png")
    of_model = draw_sized(128, 72, "darius cone.obj -r 3 --filter linear")
    assert largest_difference(of_model, draw("darius a.png -r 3 --filter linear")) == 0


def test_coarse_meshes_wave():
    # A wall of two triangles, 12 units tall: over three waves.
    save_obj("wall.obj", [(-3, -6, 0), (3, -6, 0), (3, 6, 0), (-3, 6, 0)], [(0, 1, 2, 3)])
    (frame,) = draw_sized(
        400,
        400,
        "mirage wall.obj --unit 1 --eye 0,0,20 --wobble 10 --dissolve 0 --start 1 -n 1"
        " --background transparent --bloom 0 --antialias 0",
    )
    rows = np.arange(110, 290)
    clip_y = (1 - (rows + 0.5) / 200) * 20
    left_edge = 200 + 200 * (-3 * np.sqrt(3) + np.sin(clip_y + 3)) / 20
    assert largest_difference(covered(frame)[rows].argmax(axis=1), left_edge) <= 1


@pytest.mark.parametrize("seed", range(6))
def test_a_mesh_has_no_cracks_or_overlaps(seed):
    """It is translucent, so that a pixel drawn twice would show as well as one that is missed."""
    side = 41
    grid = np.mgrid[:side, :side].reshape(2, -1) - side // 2
    if seed:
        # Cubing gives triangles of all sizes.
        grid = grid + np.random.default_rng(seed).uniform(-0.2, 0.2, grid.shape)
        grid += grid**3 / 20
        size, view = (333, 211), f"--eye 0,{seed},0 --target {seed // 2},0,-{seed}"
    else:
        # With no jitter, edges run through pixel centres.
        size, view = (210, 210), "--eye 0,10,0 --target 0,0,0 --fov 90"
    faces = []
    for i in range(side * (side - 1)):
        if i % side < side - 1:
            faces += [(i, i + side, i + 1), (i + 1, i + side, i + side + 1)]
    save("a.mtl", "newmtl veil\nKd 1 1 1\nd 0.6\n")
    save_obj("a.obj", [(x, 0, z) for z, x in grid.T], faces, "mtllib a.mtl\nusemtl veil\n")
    frames = draw_sized(*size, f"mirage a.obj {STILL_AND_PLAIN} --unit 1 {view}")
    assert (frames == (255, 255, 255, 153)).all()


def test_the_earlier_of_two_level_triangles_shows():
    corners = [(-9, -9, 0), (9, -9, 0), (0, 9, 0)]
    vertices = [corner + color for color in [(1, 0, 0), (0, 1, 0)] for corner in corners]
    save_obj("a.obj", vertices, [(0, 1, 2), (3, 4, 5)])
    frames = draw_sized(64, 64, f"mirage a.obj {STILL_AND_PLAIN} --unit 1 --eye 0.3,0.2,2")
    assert (frames == RED).all()


def test_files_do_not_depend_on_threads_or_cpu():
    succeed("$BUILD/tests/reference/make_scene skinned a.glb")
    for folder, machine in [("one", "-j 1"), ("five", "-j 5"), ("plain", "-j 3 --cpu c")]:
        os.mkdir(folder)
        outputs = " ".join(f"-o {folder}/a.{kind}" for kind in ["mp4", "gif", "png", "rgba"])
        succeed(f"rasterfx mirage a.glb -s 200x120 -r 3 {machine} {outputs}")
    succeed("diff -r one five")
    succeed("diff -r one plain")


def test_one_frame_starts_no_more_threads_than_asked():
    succeed(
        "ASAN_OPTIONS=detect_leaks=0 strace -qq -f -e trace=clone,clone3 -o trace "
        "rasterfx mirage $SOURCE/samples/torii.yaml -s 640x360 -j 8 -o a.png"
    )
    with open("trace") as trace:
        assert 1 < trace.read().count("CLONE_THREAD") <= 8
