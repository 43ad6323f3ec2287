"""Small FBX files, in text and in binary, whose pictures can be worked out by hand."""
import os
from pathlib import Path

import numpy as np
import pytest
from cards import LIT, assert_alike, assert_unlike, draw_models, save_halves
from damage import assert_survives_damage
from fbx_writer import VERSION, Node, as_binary, as_text
from harness import (
    BLACK,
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
ROOT, MODEL, MESH, MATERIAL, TEXTURE, VIDEO, STACK, LAYER, CURVE_NODE, CURVE, CAMERA = np.arange(
    11, dtype=np.int64
)
# The right, up and front axes, each counted from 1 and signed.
Y_UP, Z_UP = (1, 2, 3), (1, 3, -2)

# It is off centre both ways, so that a mirrored or turned axis shows.
RECTANGLE = [(-2, -1, 0), (6, -1, 0), (6, 3, 0), (-2, 3, 0)]
TEXELS = np.array([[RED, GREEN], [BLUE, WHITE]])

pytestmark = pytest.mark.parametrize("encode", [as_text, as_binary], ids=["text", "binary"])


def properties(*rows):
    """Each row is a name, a type and the values."""
    return Node(
        "Properties70", *(Node("P", name, kind, "", "A", *rest) for name, kind, *rest in rows)
    )


def settings(axes, centimetres):
    rows = [("UnitScaleFactor", "double", centimetres)]
    for name, axis in zip(["CoordAxis", "UpAxis", "FrontAxis"], axes):
        rows += [(name, "int", abs(axis) - 1), (f"{name}Sign", "int", 1 if axis > 0 else -1)]
    return Node("GlobalSettings", properties(*rows))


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


def scene(
    objects=(),
    links=(),
    color=(1.0, 1.0, 1.0),
    at=(0.0, 0.0, 0.0),
    axes=Y_UP,
    centimetres=100.0,
    corners=RECTANGLE,
    finish=(),
    creator="FBX SDK",
    placing=(),
):
    """A link is a child, its parent, and the parent's property if it feeds one."""
    to_file = np.eye(3)[np.abs(axes) - 1] * np.sign(axes)[:, None] * 100 / centimetres
    corners = corners @ to_file
    place = properties(("Lcl Translation", "Lcl Translation", *at), *placing)
    paint = [Node("ShadingModel", "phong"), properties(("DiffuseColor", "Color", *color), *finish)]
    links = [(MODEL, ROOT), (MESH, MODEL), (MATERIAL, MODEL), *links]
    return [
        Node("FBXHeaderExtension", Node("FBXVersion", VERSION), Node("Creator", creator)),
        settings(axes, centimetres),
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


def sliding(**members):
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
    return scene(objects, links, **members)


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


@pytest.mark.parametrize("axes, centimetres", [(Z_UP, 100.0), ((-1, 3, 2), 1.0), ((3, 1, 2), 2.5)])
def test_the_files_axes_and_unit_stand_it_upright_in_metres(encode, axes, centimetres):
    save("a.fbx", encode(scene(axes=axes, centimetres=centimetres)))
    assert np.array_equal(covered(shoot()), [rectangle_at(0, 0)])


def numbers(**values):
    kinds = {int: "enum", float: "Number", tuple: "Color"}
    return [
        (name, kinds[type(value)], *(value if isinstance(value, tuple) else [value]))
        for name, value in values.items()
    ]


def test_every_kind_of_lens_gives_its_view(encode):
    """Each is 10 m away and sees a height of 20 m. A camera looks along its +X."""
    wide = dict(AspectWidth=200.0, AspectHeight=100.0)
    lenses = [
        dict(wide, ApertureMode=1, FieldOfView=126.8699),
        dict(wide, ApertureMode=2, FieldOfView=90.0),
        dict(FocalLength=12.7, FilmWidth=1.5, FilmHeight=1.0),
        dict(wide, ApertureMode=3, GateFit=2, FocalLength=12.7, FilmWidth=2.0, FieldOfView=5.0),
        dict(wide, CameraProjectionType=1, GateFit=2, OrthoZoom=40 / 30),
    ]
    place = properties(
        ("Lcl Translation", "Lcl Translation", 0.0, 0.0, 10.0),
        ("Lcl Rotation", "Lcl Rotation", 0.0, 90.0, 0.0),
    )
    objects, links = [], []
    for i, lens in enumerate(lenses):
        node, attribute = CAMERA + 2 * i, CAMERA + 2 * i + 1
        objects += [
            Node("Model", node, ("Model", f"lens{i}"), "Camera", Node("Version", 232), place),
            Node(
                "NodeAttribute",
                attribute,
                ("NodeAttribute", ""),
                "Camera",
                properties(*numbers(**lens)),
            ),
        ]
        links += [(node, ROOT), (attribute, node)]
    save("a.fbx", encode(scene(objects, links)))
    for i in range(len(lenses)):
        frames = draw_sized(200, 200, f"still a.fbx --look plain --camera lens{i} -n 1")
        assert np.array_equal(covered(frames), [rectangle_at(0, 0)]), lenses[i]


def card(maps=(), creator="FBX SDK", **finish):
    objects, links = [], []
    for i, (socket, path) in enumerate(dict(maps).items()):
        names = [Node("FileName", path), Node("RelativeFilename", path)]
        objects += [Node("Texture", CAMERA + i, ("Texture", socket), "", *names)]
        links += [(CAMERA + i, MATERIAL, socket)]
    square = [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]
    return scene(
        objects, links, (0.8, 0.3, 0.1), corners=square, finish=numbers(**finish), creator=creator
    )


def test_a_material_gives_its_finish_and_maps(encode):
    save_halves("mask.png", WHITE, BLACK)
    save_halves("normals.png", (218, 128, 218, 255), (38, 128, 218, 255))
    grey, blender = (0.5, 0.5, 0.5), "Blender (stable FBX IO)"
    phong = dict(SpecularColor=grey, ShininessExponent=25.0)
    cards = [
        card(),
        card(**phong, ReflectionFactor=1.0, EmissiveColor=grey, EmissiveFactor=0.0),
        card({"Bump": "mask.png"}),
        card(**phong, creator=blender),
        card(**phong, ReflectionFactor=1.0, creator=blender),
        card({"ReflectionFactor": "mask.png"}, **phong, creator=blender),
        card(EmissiveColor=grey, EmissiveFactor=0.5),
        card({"EmissiveColor": "mask.png"}, EmissiveFactor=0.25),
        card({"TransparentColor": "mask.png"}),
        card({"NormalMap": "normals.png"}),
    ]
    paths = [f"{i}.fbx" for i in range(len(cards))]
    for path, nodes in zip(paths, cards):
        save(path, encode(nodes))
    drawn = draw_models(paths, f"{LIT} --background transparent")
    matte, defaults, heights, glossy, metal, part_metal, glowing, part_glowing, cut, bumpy = drawn
    assert_alike([defaults, heights], [matte] * 2, 2)
    for one, other in [(matte, glossy), (glossy, metal), (matte, glowing)]:
        assert_unlike(one, other)
    for halved, left, right in [
        (part_metal, metal, glossy),
        (part_glowing, glowing, matte),
        (cut, matte, 0 * matte),
    ]:
        assert_alike([halved[:, 0], halved[:, 1]], [left[:, 0], right[:, 1]], 8)
    assert (bumpy[:, 0, 0] > bumpy[:, 1, 0] + 10).all()


def test_an_animation_plays_at_its_own_pace(encode):
    save("a.fbx", encode(sliding()))
    expected = [rectangle_at(x, 0) for x in range(-4, 4)]
    assert np.array_equal(covered(shoot("-r 4 --animation slide")), expected)
    assert np.array_equal(covered(shoot("-n 1 --animation none")), [rectangle_at(0, 0)])


def test_an_animated_node_is_pre_rotated_once(encode):
    half_turn = [("PreRotation", "Vector3D", 0.0, 0.0, 180.0)]
    save("a.fbx", encode(sliding(at=(3.0, 0.0, 0.0), placing=half_turn)))
    assert np.array_equal(covered(shoot("-n 1")), [rectangle_at(-8, -2)])


def test_a_skin_follows_its_bone_from_where_it_was_bound(encode):
    """The mesh was bound at x = 3 to a bone at the origin, which has since risen by 2."""
    bone, skin, cluster = CAMERA + np.arange(3)
    bound_at = np.eye(4)
    bound_at[3, 0] = 3
    risen = properties(("Lcl Translation", "Lcl Translation", 0.0, 2.0, 0.0))
    binding = [
        Node("Indexes", np.int32([0, 1, 2, 3])),
        Node("Weights", np.ones(4)),
        Node("Transform", bound_at),
        Node("TransformLink", np.eye(4)),
    ]
    objects = [
        Node("Model", bone, ("Model", "bone"), "LimbNode", Node("Version", 232), risen),
        Node("Deformer", skin, ("Deformer", "skin"), "Skin", Node("Version", 101)),
        Node("Deformer", cluster, ("SubDeformer", "bone"), "Cluster", *binding),
    ]
    links = [(bone, ROOT), (skin, MESH), (cluster, skin), (bone, cluster)]
    save("a.fbx", encode(scene(objects, links, at=(3.0, 0.0, 0.0))))
    assert np.array_equal(covered(shoot()), [rectangle_at(3, 2)])


def test_damage_never_crashes_or_hangs(encode):
    save("a.fbx", encode(sliding()))
    assert_survives_damage("a.fbx", 12)
