"""Reading OBJ, PLY and STL; real models; and damaged files of every kind."""
import os
import shutil
import struct
from functools import cache

import numpy as np
import pytest
from clips import draw_batch
from damage import assert_survives_damage
from harness import (
    BUILD,
    RED,
    SHARED,
    covered,
    draw_sized,
    largest_difference,
    needs_shared,
    notes,
    refuse,
    save,
    save_picture,
    share_within,
    solid,
    succeed,
)

TEAL = (0, 128, 128, 255)
SCENES = SHARED / "corpus/scenes"

SQUARE_OBJ = """\
mtllib my car.mtl
v -1 -1 0
v 1 -1 0
v 1 1 0
v -1 1 0
vt .5 .5
usemtl paint
f 1/1 2/1 3/1 4/1
"""
SQUARE_PLY = """\
ply
format ascii 1.0
element vertex 4
property float x
property float y
property float z
property uchar red
property uchar green
property uchar blue
element face 1
property list uchar int vertex_indices
end_header
-1 -1 0 0 128 128
1 -1 0 0 128 128
1 1 0 0 128 128
-1 1 0 0 128 128
4 0 1 2 3
"""
BINARY_PLY_HEADER = b"""\
ply
format binary_little_endian 1.0
element vertex 3
property float x
property float y
property float z
element face 1
property list uchar uchar vertex_indices
end_header
"""
TRIANGLE_STL = """\
solid a
facet normal 0 0 0
outer loop
vertex -9 -9 0
vertex 9 -9 0
vertex 0 9 0
endloop
endfacet
endsolid a
"""


def close_up(model):
    view = "--unit 1 --eye 0,0,1 --target 0,0,0 --up y"
    return draw_sized(16, 16, f"mirage '{model}' --look plain --wobble 0 --dissolve 0 {view} -n 1")


def framing(model, size="96x64"):
    """The job that draws the end of the default approach."""
    return f"mirage '{model}' --start 6 -n 1 --look plain -s {size}"


def save_car(texture):
    save("my car.obj", SQUARE_OBJ)
    save("my car.mtl", f"newmtl paint\nmap_Kd {texture}\n")
    save_picture(texture, solid(4, 4, TEAL))


def test_an_obj_finds_its_material_and_texture():
    save_car("my tex.png")
    assert (close_up("my car.obj") == TEAL).all()

    os.mkdir("far")
    save("far/CAR.OBJ", SQUARE_OBJ.replace("\n", " \r\n").encode("utf-8-sig"))
    save("far/my car.mtl", "newmtl paint\r\n\tmap_Kd C:\\art\\MY TEX.png\r\n".encode("utf-8-sig"))
    shutil.move("my tex.png", "far")
    assert (close_up("far/CAR.OBJ") == TEAL).all()

    command = "rasterfx mirage 'my car.obj' -o a.mp4"
    assert "the texture my tex.png is missing" in notes(f"{command} -s 16x16 -n 1")
    save("my tex.png", "junk\n")
    assert "without the texture my tex.png" in notes(f"{command} --dry-run")
    os.remove("my car.mtl")
    assert "my car.mtl is missing" in notes(f"{command} --dry-run")


def test_a_models_own_files_are_never_overwritten():
    save_car("car.png")
    refuse("overwrite", "rasterfx mirage 'my car.obj' -q -o car.png")
    assert (close_up("my car.obj") == TEAL).all()


def test_ply_and_stl_are_read_whatever_their_names():
    save("ply.dat", SQUARE_PLY)
    assert (close_up("ply.dat") == TEAL).all()
    save("stl.dat", TRIANGLE_STL)
    assert covered(close_up("stl.dat")).all()
    succeed("rasterfx mirage - -s 16x16 -o a.png < ply.dat")


@pytest.mark.parametrize(
    "contents, message",
    [
        (SQUARE_PLY[:60], "no end_header"),
        (SQUARE_PLY[:-4], "cut short"),
        (SQUARE_PLY.replace("vertex 4", "vertex 4000000000"), "cut short"),
        (SQUARE_PLY.replace("face 1", "face 0"), "no faces"),
        (SQUARE_PLY.replace("4 0 1 2 3", "4 0 1 2 99"), "a.ply: "),
    ],
    ids=["in the header", "in a face", "huge count", "no faces", "wrong index"],
)
def test_a_cut_ply_is_refused(contents, message):
    save("a.ply", contents)
    refuse(message, "rasterfx mirage a.ply -o a.png")


@pytest.mark.parametrize("encoding", ["ascii", "binary_big_endian"])
def test_a_plys_faces_keep_their_colours(encoding):
    """A square and then a triangle share an edge, and a line lies between them in the file."""
    corners = [(-9, -9, 0), (0, -9, 0), (0, 9, 0), (-9, 9, 0), (9, 0, 0)]
    faces = [((0, 1, 2, 3), TEAL), ((0, 1), (0, 0, 0)), ((1, 4, 2), RED)]
    rows = [(">3f", corner) for corner in corners]
    rows += [
        (f">B{len(face)}i2Bf", (len(face), *face, *rgb[:2], rgb[2] / 255)) for face, rgb in faces
    ]
    header = (
        f"ply\nformat {encoding} 1.0\nelement vertex 5\n"
        "property float x\nproperty float y\nproperty float z\n"
        "element face 3\nproperty list uchar int vertex_indices\n"
        "property uchar red\nproperty uchar green\nproperty float blue\nend_header\n"
    )
    if encoding == "ascii":
        save("a.ply", header + "".join(" ".join(map(str, row)) + "\n" for _, row in rows))
    else:
        save("a.ply", header.encode() + b"".join(struct.pack(form, *row) for form, row in rows))
    assert np.array_equal(close_up("a.ply")[0, 8], [TEAL] * 8 + [RED] * 8)


def test_a_binary_ply_may_start_with_a_line_feed():
    corners = struct.pack("<9f", -9.0000095, -9, 0, 9, -9, 0, 0, 9, 0)
    assert corners.startswith(b"\n")
    save("a.ply", BINARY_PLY_HEADER + corners + bytes([3, 0, 1, 2]))
    assert covered(close_up("a.ply")).all()


def test_a_cut_stl_or_obj_is_refused():
    save("a.stl", TRIANGLE_STL[:-12])
    refuse("cut short", "rasterfx mirage a.stl -o a.png")
    save("a.obj", SQUARE_OBJ[:-9])
    refuse("cut short", "rasterfx mirage a.obj -o a.png")


def test_framing_ignores_stray_vertices_and_far_origins():
    save("near.obj", "v 0 0 0\nv 8 0 0\nv 0 8 0\nf 1 2 3\n")
    save("stray.obj", "v 0 0 0\nv 8 0 0\nv 0 8 0\nv 9999 0 0\nf 1 2 3\n")
    save("far.obj", "v 500000 0 4000000\nv 500008 0 4000000\nv 500000 8 4000000\nf 1 2 3\n")
    near, stray, far = draw_batch(map(framing, ["near.obj", "stray.obj", "far.obj"]))
    assert covered(near).mean() > 0.05
    assert largest_difference(near, stray) == 0
    assert share_within(near, far, 0) > 0.98


@pytest.mark.parametrize(
    "name, count", [("a.glb", 24), ("a.obj", 12), ("a.ply", 16), ("a.stl", 12)]
)
def test_damage_never_crashes_or_hangs(name, count):
    if name == "a.glb":
        succeed("$BUILD/tests/reference/make_scene skinned a.glb")
    else:
        save(name, {"a.obj": SQUARE_OBJ, "a.ply": SQUARE_PLY, "a.stl": TRIANGLE_STL}[name])
    assert_survives_damage(name, count)


@needs_shared
def test_damaged_fbx_never_crashes_or_hangs():
    assert_survives_damage(SCENES / "fbx/skinned_huesitos.fbx", 16)


@cache
def has_draco():
    return "libdraco" in succeed(f"ldd '{BUILD}/rasterfx'")


CORPUS = sorted(
    path
    for path in SCENES.rglob("*")
    if path.suffix in (".glb", ".gltf", ".obj", ".fbx", ".ply", ".stl")
)


@needs_shared
def test_every_corpus_model_shows_but_a_point_cloud():
    assert len(CORPUS) > 51
    (points,) = [path for path in CORPUS if path.name.endswith("points.ply")]
    refuse("holds points", f"rasterfx mirage '{points}' -o a.png")
    models = [p for p in CORPUS if p != points and ("Draco" not in str(p) or has_draco())]
    for model, clip in zip(models, draw_batch(map(framing, models))):
        assert covered(clip).mean() >= 0.02, model


@needs_shared
@pytest.mark.parametrize(
    "one, other",
    [
        ("kaykit-city/car_taxi.gltf", "kaykit-city/car_taxi.fbx"),
        ("kaykit-city/car_taxi.gltf", "kaykit-city/car_taxi_unity.fbx"),
        ("gltf/Duck/Duck.glb", "gltf/Duck/glTF-Quantized/Duck.gltf"),
        ("gltf/Duck/Duck.glb", "gltf/Duck/glTF-Draco/Duck.gltf"),
    ],
)
def test_one_model_in_several_formats_looks_the_same(one, other):
    if "Draco" in other and not has_draco():
        pytest.skip("this assimp was built without Draco")
    clips = draw_batch(framing(SCENES / model, "200x150") for model in (one, other))
    assert share_within(*clips, 4) > 0.98
