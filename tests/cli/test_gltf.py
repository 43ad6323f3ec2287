"""The parts of glTF that assimp would misread, against values worked out from the specification."""
import json
import os
import struct

import numpy as np
import pytest
from harness import (
    BLUE,
    GREEN,
    RED,
    WHITE,
    covered,
    draw_sized,
    largest_difference,
    refuse,
    save,
    save_picture,
    succeed,
)

PLAIN = "--look plain --wobble 0 --dissolve 0"
# 10 pixels to the unit at z = 0, with the origin in the middle.
VIEW = "--unit 1 --eye 0,0,10 --target 0,0,0 --fov 90"

SHORT, UNSIGNED_SHORT, FLOAT = 5122, 5123, 5126
TRIANGLE_STRIP, NEAREST = 5, 9728

# The accessors. The square's side is 2, and the integer one's is 200.
SQUARE, INTEGER_SQUARE, UVS, TIMES, TWO_VALUES, SIX_VALUES = range(6)
ENDS = [-4, 0, 0, 4, 0, 0]


def accessor(offset, component, count, kind, view=0):
    return dict(bufferView=view, byteOffset=offset, componentType=component, count=count, type=kind)


def square_mesh(**members):
    return {"primitives": [{"mode": TRIANGLE_STRIP, "attributes": {"POSITION": SQUARE}, **members}]}


def save_gltf(values=(), **members):
    """TWO_VALUES and SIX_VALUES read the values. The one mesh is the square, unless given."""
    data = struct.pack("<12f", -1, 1, 0, -1, -1, 0, 1, 1, 0, 1, -1, 0)
    data += struct.pack("<" + "3h2x" * 4, -100, 100, 0, -100, -100, 0, 100, 100, 0, 100, -100, 0)
    data += struct.pack("<8H", 0, 0, 0, 65535, 65535, 0, 65535, 65535)
    data += struct.pack("<2f", 0, 2)
    data += struct.pack(f"<{len(values)}f", *values).ljust(18 * 4, b"\0")
    save("a b.bin", data)
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "meshes": [square_mesh()],
        "buffers": [{"uri": "a%20b.bin", "byteLength": len(data)}],
        "bufferViews": [
            {"buffer": 0, "byteLength": len(data)},
            {"buffer": 0, "byteOffset": 48, "byteLength": 32, "byteStride": 8},
        ],
        "accessors": [
            accessor(0, FLOAT, 4, "VEC3"),
            accessor(0, SHORT, 4, "VEC3", view=1),
            accessor(80, UNSIGNED_SHORT, 4, "VEC2") | {"normalized": True},
            accessor(96, FLOAT, 2, "SCALAR"),
            accessor(104, FLOAT, 2, "VEC3"),
            accessor(104, FLOAT, 6, "VEC3"),
        ],
    }
    save("a.gltf", document | members)


def translation(node, **sampler):
    return {
        "channels": [{"sampler": 0, "target": {"node": node, "path": "translation"}}],
        "samplers": [{"input": TIMES, **sampler}],
    }


def shoot(options):
    return draw_sized(200, 200, f"mirage a.gltf {PLAIN} {options}")


def still(options=VIEW):
    (frame,) = shoot(f"{options} -n 1")
    return frame


def centre_across(frame):
    """In units, along the middle row."""
    (columns,) = np.nonzero(covered(frame[100]))
    return (columns.mean() + 0.5 - 100) / 10


def hermite(t, start, leaving, arriving, end):
    """Over a span of 2 s."""
    return (
        (2 * t**3 - 3 * t**2 + 1) * start
        + 2 * (t**3 - 2 * t**2 + t) * leaving
        + (-2 * t**3 + 3 * t**2) * end
        + 2 * (t**3 - t**2) * arriving
    )


def save_slide(interpolation, values):
    output = TWO_VALUES if len(values) == 6 else SIX_VALUES
    save_gltf(
        values,
        # The two nodes share a name, which must not confuse the track.
        nodes=[{"name": "n", "children": [1]}, {"name": "n", "mesh": 0}],
        animations=[translation(1, output=output, interpolation=interpolation) | {"name": "slide"}],
    )


@pytest.mark.parametrize(
    "interpolation, values, place, tolerance",
    [
        ("LINEAR", ENDS, lambda t: -4 + 8 * t, 0.06),
        ("STEP", ENDS, lambda t: -4, 0.06),
        (
            "CUBICSPLINE",
            [0, 0, 0, -4, 0, 0, 15, 0, 0, -6, 0, 0, 4, 0, 0, 0, 0, 0],
            lambda t: hermite(t, -4, 15, -6, 4),
            0.1,
        ),
    ],
)
def test_each_kind_of_key_plays_rightly(interpolation, values, place, tolerance):
    save_slide(interpolation, values)
    places = [centre_across(frame) for frame in shoot(f"{VIEW} -r 5")]
    assert places == pytest.approx([place(n / 10) for n in range(10)], abs=tolerance)
    assert centre_across(still(f"{VIEW} --animation none")) == pytest.approx(0, abs=0.06)
    refuse("did you mean 'slide'", "rasterfx mirage a.gltf --animation slid -o a.mp4")


def test_parts_are_listed_and_each_hide_counts():
    nodes = [
        {"mesh": 0, "name": n, "translation": [x, 0, 0]} for x, n in enumerate(["a", "b", "c"])
    ]
    save_gltf(nodes=nodes, scenes=[{"nodes": [0, 1, 2]}])
    info = json.loads(succeed("rasterfx info --json a.gltf"))
    assert (info["parts"], info["triangles"]) == (["a", "b", "c"], 6)
    assert np.subtract(info["high"], info["low"]).tolist() == [4, 2, 0]
    hidden = still(f"{VIEW} --hide a --hide 'c*'")
    save_gltf(nodes=nodes, scenes=[{"nodes": [1]}])
    assert covered(hidden).any() and largest_difference(hidden, still()) == 0


def test_instances_all_show():
    instancing = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": TWO_VALUES}}}
    save_gltf(
        [-4, 0, 0, 6, 0, 0], nodes=[{"mesh": 0, "translation": [1, 0, 0], "extensions": instancing}]
    )
    frame = still()
    assert covered(frame).sum() == 2 * 20 * 20
    assert centre_across(frame) == pytest.approx(2)


@pytest.mark.parametrize(
    "transform, corners",
    [
        ({}, [[RED, GREEN], [BLUE, WHITE]]),
        ({"offset": [0.5, 0]}, [[GREEN, RED], [WHITE, BLUE]]),
        ({"offset": [0, 0.5], "scale": [1, 0.5]}, [[BLUE, WHITE], [BLUE, WHITE]]),
        # A quarter turn reads (v, -u).
        ({"rotation": 1.5707963}, [[BLUE, RED], [WHITE, GREEN]]),
    ],
)
def test_integer_attributes_and_texture_transforms_are_right(transform, corners):
    save_picture("t.png", np.array([[RED, GREEN], [BLUE, WHITE]]))
    texture = {"index": 0, "extensions": {"KHR_texture_transform": transform}}
    save_gltf(
        extensionsUsed=["KHR_texture_transform"],
        extensionsRequired=["KHR_mesh_quantization"],
        nodes=[{"mesh": 0, "scale": [0.04, 0.04, 0.04]}],
        meshes=[
            square_mesh(material=0, attributes={"POSITION": INTEGER_SQUARE, "TEXCOORD_0": UVS})
        ],
        materials=[{"pbrMetallicRoughness": {"baseColorTexture": texture}}],
        textures=[{"source": 0, "sampler": 0}],
        samplers=[{"magFilter": NEAREST}],
        images=[{"uri": "t.png"}],
    )
    frame = still()
    assert covered(frame).sum() == 80 * 80
    assert largest_difference(frame[np.ix_([85, 115], [85, 115])], corners) == 0


def test_a_mirrored_node_keeps_its_front_while_it_moves():
    save_gltf(
        ENDS,
        nodes=[{"mesh": 0, "scale": [-1, 1, 1]}],
        animations=[translation(0, output=TWO_VALUES)],
    )
    assert centre_across(still()) == pytest.approx(-4, abs=0.06)


def test_height_is_measured_in_the_rest_pose():
    """The clip starts at twice the size. At rest the square is to be 4 high, and stand on y = 0."""
    doubling = translation(0, output=TWO_VALUES) | {"name": "big"}
    doubling["channels"][0]["target"]["path"] = "scale"
    save_gltf([2] * 6, nodes=[{"mesh": 0}], animations=[doubling])
    save("s.json", {"objects": [{"model": "a.gltf", "height": 4, "animation": "big"}]})
    (frame,) = draw_sized(200, 200, f"mirage s.json {PLAIN} {VIEW} -n 1")
    assert list(np.nonzero(covered(frame[:, 100]))[0]) == list(range(40, 120))


def test_nodes_that_share_a_mesh_keep_their_own_weights():
    save_gltf(
        # The target doubles the square.
        meshes=[square_mesh(targets=[{"POSITION": SQUARE}])],
        nodes=[
            {"children": [1, 2]},
            {"mesh": 0, "translation": [-5, 0, 0]},
            {"mesh": 0, "weights": [1], "translation": [5, 0, 0]},
        ],
    )
    assert covered(still()).sum() == 20 * 20 + 40 * 40


def test_the_files_cameras_are_used():
    depths = {"znear": 1, "zfar": 9}
    save_gltf(
        nodes=[
            {"children": [1, 2], "mesh": 0},
            {"name": "Wide", "camera": 0, "translation": [3, 0, 5]},
            {"camera": 1},
        ],
        cameras=[
            {"type": "perspective", "perspective": {"yfov": 1.5707963, "aspectRatio": 2, **depths}},
            {"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 1, **depths}},
        ],
    )
    frame = still("--camera wide")
    assert covered(frame).sum() == 40 * 40
    assert centre_across(frame) == pytest.approx(-6)
    assert largest_difference(frame, still("--camera 0")) == 0
    refuse("side, Wide, or a number from 0 to 1", "rasterfx mirage a.gltf --camera 2 -o a.png")


@pytest.mark.parametrize("distance", [0.01, 5, 5000])
def test_an_orthographic_camera_sees_one_size_from_any_distance(distance):
    lens = {"xmag": 4, "ymag": 4, "znear": 0, "zfar": 9999}
    save_gltf(
        nodes=[{"children": [1], "mesh": 0}, {"camera": 0, "translation": [2, 0, distance]}],
        cameras=[{"type": "orthographic", "orthographic": lens}],
    )
    frame = still("--camera 0")
    assert covered(frame).sum() == 50 * 50
    assert covered(frame)[75:125, 25:75].all()


def test_what_cannot_be_read_is_refused_by_name():
    command = "rasterfx mirage a.gltf -o a.mp4"
    save_gltf(nodes=[{"mesh": 0}], extensionsRequired=["EXT_meshopt_compression"])
    refuse("it needs EXT_meshopt_compression", command)
    save_gltf(nodes=[{"mesh": 0, "children": [0]}])
    refuse("a.gltf: ", command)
    save_gltf(nodes=[{"mesh": 0, "scale": [0, 0, 0]}])
    refuse("it has no size", command)
    os.truncate("a b.bin", 100)
    refuse("its buffer a%20b.bin is cut short", command)
    os.remove("a b.bin")
    refuse("its buffer a%20b.bin is missing", command)
    os.truncate("a.gltf", 50)
    refuse("damaged at line 1", command)
