"""Small FBX files, in text and in binary, whose pictures can be worked out by hand."""
import os
from pathlib import Path

import numpy as np
import pytest
from damage import assert_survives_damage
from fbx_writer import VERSION, Node, as_binary, as_text
from harness import (
    BLUE,
    GREEN,
    RED,
    WHITE,
    covered,
    draw_sized,
    largest_difference,
    notes,
    refuse,
    save,
    save_picture,
)

# 10 pixels to the metre at z = 0, with the origin in the middle.
VIEW = "--look plain --wobble 0 --dissolve 0 --unit 1 --eye 0,0,10 --target 0,0,0 --fov 90"

TICKS_PER_SECOND = 46186158000
ROOT, MODEL, MESH, MATERIAL, TEXTURE, VIDEO, STACK, LAYER, CURVE_NODE, CURVE = np.arange(
    10, dtype=np.int64
)

# It is off centre both ways, so that a mirrored or turned axis shows.
RECTANGLE = [(-2, -1, 0), (6, -1, 0), (6, 3, 0), (-2, 3, 0)]
TEXELS = np.array([[RED, GREEN], [BLUE, WHITE]])

pytestmark = pytest.mark.parametrize("encode", [as_text, as_binary], ids=["text", "binary"])


def properties(*rows):
    """Each row is a name, a type and the values."""
    return Node(
        "Properties70", *(Node("P", name, kind, "", "A", *rest) for name, kind, *rest in rows)
    )


def settings(z_up):
    axes = {
        "UpAxis": 2 if z_up else 1,
        "UpAxisSign": 1,
        "FrontAxis": 1 if z_up else 2,
        "FrontAxisSign": -1 if z_up else 1,
        "CoordAxis": 0,
        "CoordAxisSign": 1,
    }
    rows = [(name, "int", value) for name, value in axes.items()]
    return Node("GlobalSettings", properties(*rows, ("UnitScaleFactor", "double", 100.0)))


def layer_element(kind, mapping, reference, values):
    return Node(
        kind,
        0,
        Node("MappingInformationType", mapping),
        Node("ReferenceInformationType", reference),
        values,
    )


def quad(corners):
    uvs = Node("UV", np.float64([0, 0, 1, 0, 1, 1, 0, 1]))
    elements = [
        layer_element("LayerElementUV", "ByPolygonVertex", "Direct", uvs),
        layer_element(
            "LayerElementMaterial", "AllSame", "IndexToDirect", Node("Materials", np.int32([0]))
        ),
    ]
    uses = [Node("LayerElement", Node("Type", e.name), Node("TypedIndex", 0)) for e in elements]
    vertices = Node("Vertices", np.float64(corners))
    # A polygon's last index is stored inverted.
    indices = Node("PolygonVertexIndex", np.int32([0, 1, 2, ~3]))
    layer = Node("Layer", 0, *uses)
    return Node("Geometry", MESH, ("Geometry", "quad"), "Mesh", vertices, indices, *elements, layer)


def scene(objects=(), links=(), color=(1.0, 1.0, 1.0), at=(0.0, 0.0, 0.0), z_up=False):
    """A link is a child, its parent, and the parent's property if it feeds one."""
    corners = [(x, -z, y) for x, y, z in RECTANGLE] if z_up else RECTANGLE
    place = properties(("Lcl Translation", "Lcl Translation", *at))
    paint = [Node("ShadingModel", "lambert"), properties(("DiffuseColor", "Color", *color))]
    links = [(MODEL, ROOT), (MESH, MODEL), (MATERIAL, MODEL), *links]
    return [
        Node("FBXHeaderExtension", Node("FBXVersion", VERSION)),
        settings(z_up),
        Node(
            "Objects",
            quad(corners),
            Node("Model", MODEL, ("Model", "card"), "Mesh", Node("Version", 232), place),
            Node("Material", MATERIAL, ("Material", "paint"), "", *paint),
            *objects,
        ),
        Node("Connections", *(Node("C", "OP" if link[2:] else "OO", *link) for link in links)),
    ]


def textured(path, content=None):
    names = [Node("FileName", path), Node("RelativeFilename", path)]
    objects = [Node("Texture", TEXTURE, ("Texture", "art"), "", *names)]
    links = [(TEXTURE, MATERIAL, "DiffuseColor")]
    if content:
        objects += [
            Node("Video", VIDEO, ("Video", "art"), "Clip", *names, Node("Content", content))
        ]
        links += [(VIDEO, TEXTURE)]
    return scene(objects, links)


def sliding():
    """The clip `slide` goes from x = -4 to x = 4 in 2 s."""
    times = np.int64([0, 2 * TICKS_PER_SECOND])
    span = properties(("LocalStart", "KTime", times[0]), ("LocalStop", "KTime", times[1]))
    rest = properties(*((f"d|{axis}", "Number", 0.0) for axis in "XYZ"))
    keys = [Node("KeyTime", times), Node("KeyValueFloat", np.float32([-4, 4]))]
    objects = [
        Node("AnimationStack", STACK, ("AnimStack", "slide"), "", span),
        Node(
            "AnimationLayer",
            LAYER,
            ("AnimLayer", "base"),
            "",
            properties(("Weight", "Number", 100.0)),
        ),
        Node("AnimationCurveNode", CURVE_NODE, ("AnimCurveNode", "T"), "", rest),
        Node("AnimationCurve", CURVE, ("AnimCurve", ""), "", *keys),
    ]
    links = [
        (LAYER, STACK),
        (CURVE_NODE, LAYER),
        (CURVE_NODE, MODEL, "Lcl Translation"),
        (CURVE, CURVE_NODE, "d|X"),
    ]
    return scene(objects, links)


def shoot(options="-n 1"):
    return draw_sized(200, 200, f"mirage a.fbx {VIEW} {options}")


def rectangle_at(x, y):
    """The pixels that RECTANGLE covers when it is moved by so many metres."""
    left, top = 80 + round(10 * x), 70 - round(10 * y)
    mask = np.zeros((200, 200), bool)
    mask[top : top + 40, left : left + 80] = True
    return mask


def assert_textured():
    (frame,) = shoot()
    assert largest_difference(frame[np.ix_([80, 100], [100, 140])], TEXELS) == 0


def save_texture(path):
    save_picture(path, TEXELS.repeat(8, axis=0).repeat(8, axis=1))


def test_a_polygon_lies_where_its_node_puts_it(encode):
    save("a.fbx", encode(scene(at=(-3.0, 2.0, 0.0))))
    assert np.array_equal(covered(shoot()), [rectangle_at(-3, 2)])


def test_a_material_gives_its_colour(encode):
    save("a.fbx", encode(scene(color=(1.0, 1.0, 0.0))))
    (frame,) = shoot()
    assert (frame[rectangle_at(0, 0)] == (255, 255, 0, 255)).all()


@pytest.mark.parametrize(
    "written, actual",
    [("art.png", "art.png"), (r"maps\art.png", "maps/art.png"), (r"C:\work\art.png", "art.png")],
)
def test_a_texture_is_found_and_lies_upright(encode, written, actual):
    os.mkdir("maps")
    save_texture(actual)
    save("a.fbx", encode(textured(written)))
    assert_textured()
    refuse("overwrite the input", f"rasterfx mirage a.fbx -q -o {actual}")
    os.remove(actual)
    assert "art.png is missing" in notes("rasterfx mirage a.fbx -o a.mp4 --dry-run")


def test_an_embedded_texture_needs_no_file(encode):
    save_texture("other.png")
    save("a.fbx", encode(textured("art.png", Path("other.png").read_bytes())))
    assert_textured()


def test_the_files_up_axis_stands_it_upright(encode):
    save("a.fbx", encode(scene(z_up=True)))
    assert np.array_equal(covered(shoot()), [rectangle_at(0, 0)])


def test_an_animation_plays_at_its_own_pace(encode):
    save("a.fbx", encode(sliding()))
    expected = [rectangle_at(x, 0) for x in range(-4, 4)]
    assert np.array_equal(covered(shoot("-r 4 --animation slide")), expected)
    assert np.array_equal(covered(shoot("-n 1 --animation none")), [rectangle_at(0, 0)])


def test_damage_never_crashes_or_hangs(encode):
    save("a.fbx", encode(sliding()))
    assert_survives_damage("a.fbx", 12)
