"""Materials from glTF, MTL and scene files. A map must draw what the same factor draws, and each
format what its glTF twin does."""
import base64
import json
from pathlib import Path

import numpy as np
from cards import (
    LIT,
    PLAIN,
    Cards,
    assert_alike,
    assert_unlike,
    draw_models,
    save_halves,
    save_quarters,
)
from harness import BLACK, BLUE, GREEN, RED, WHITE, noise, refuse, save, save_picture

TEXELS = np.array([[RED, GREEN], [BLUE, WHITE]])
GREY = (128, 128, 128, 255)
FLAT_NORMAL = (128, 128, 255, 255)
LEFT, RIGHT = np.s_[:, 0], np.s_[:, 1]
CLAY = [0.8, 0.3, 0.1, 1]

# The second uv set is the first mirrored left to right, and the third is it upside down.
CORNERS = np.float32([[-1, 1, 0], [-1, -1, 0], [1, 1, 0], [1, -1, 0]])
UVS = np.float32([[0, 0], [0, 1], [1, 0], [1, 1]])
UV_SETS = [UVS, abs(UVS - np.float32([1, 0])), abs(UVS - np.float32([0, 1]))]


def data_uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def save_gltf(materials, images=(), **members):
    """Texture i is images[i]. The last material is drawn by nothing."""
    arrays = [CORNERS, *UV_SETS]
    data = b"".join(array.tobytes() for array in arrays)
    attributes = {"POSITION": 0} | {f"TEXCOORD_{i}": i + 1 for i in range(len(UV_SETS))}
    cards = range(len(materials))
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": list(cards)}],
        "nodes": [{"mesh": i, "translation": [2 * i, 0, 0]} for i in cards],
        "meshes": [
            {"primitives": [{"mode": 5, "attributes": attributes, "material": i}]} for i in cards
        ],
        "materials": [*materials, extended({}, anisotropy={"anisotropyStrength": 1})],
        "textures": [{"source": i} for i in range(len(images))],
        "images": [{"uri": uri} for uri in images],
        "buffers": [{"uri": data_uri(data), "byteLength": len(data)}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "accessors": [
            {
                "bufferView": 0,
                "byteOffset": sum(earlier.nbytes for earlier in arrays[:i]),
                "componentType": 5126,
                "count": 4,
                "type": f"VEC{array.shape[1]}",
            }
            for i, array in enumerate(arrays)
        ],
    }
    save("a.gltf", document | members)


def draw_gltf(materials, images=(), options=LIT, **members):
    save_gltf(materials, images, **members)
    return Cards("a.gltf", len(materials), options)


def draw_obj(materials, options=LIT, header=""):
    """Each material is its statements, with semicolons between them."""
    obj, mtl = "mtllib a.mtl\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n", header
    for i, statements in enumerate(materials):
        obj += "".join(f"v {2 * i + x} {y} 0\n" for x, y in [(-1, -1), (1, -1), (1, 1), (-1, 1)])
        obj += f"usemtl card {i}\nf -4/1 -3/2 -2/3 -1/4\n"
        mtl += f"newmtl card {i}\n" + statements.replace("; ", "\n") + "\n"
    save("a.obj", obj)
    save("a.mtl", mtl)
    return Cards("a.obj", len(materials), options)


def pbr(color=CLAY, metal=0, roughness=1, maps=(), **members):
    factors = {"baseColorFactor": color, "metallicFactor": metal, "roughnessFactor": roughness}
    return {"pbrMetallicRoughness": factors | dict(maps), **members}


def extended(material, **extensions):
    return material | {"extensions": {f"KHR_materials_{k}": v for k, v in extensions.items()}}


def texture(index, **transform):
    return {"index": index, "extensions": {"KHR_texture_transform": transform}}


def painted(info, **members):
    return pbr([1, 1, 1, 1], maps={"baseColorTexture": info}, **members)


def test_a_gltf_map_picks_its_uv_set_and_its_image():
    save_quarters("t.png", TEXELS)
    save_quarters("lossless.png", TEXELS[::-1])
    webp = {"extensions": {"EXT_texture_webp": {"source": 2}}}
    second, overridden, third, inline, by_extension = draw_gltf(
        [
            painted({"index": 0, "texCoord": 1}),
            painted(texture(0, texCoord=0) | {"texCoord": 1}),
            painted(texture(0, texCoord=2)),
            painted({"index": 1}),
            painted({"index": 2}),
        ],
        ["t.png", data_uri(Path("t.png").read_bytes()), "lossless.png"],
        PLAIN,
        textures=[{"source": 0}, {"source": 1}, webp],
        extensionsRequired=["EXT_texture_webp"],
    ).quarters()
    assert_alike(second, TEXELS[:, ::-1], 0)
    assert_alike([overridden, inline], [TEXELS] * 2, 0)
    assert_alike([third, by_extension], [TEXELS[::-1]] * 2, 0)


def test_a_gltf_that_names_no_texture_or_image_is_refused():
    save_gltf([painted({"index": 3})], ["t.png"])
    refuse("names a texture that is not there", "rasterfx still a.gltf -o a.png")
    save_gltf([painted({"index": 0})], textures=[{"source": 0}])
    refuse("an image is missing", "rasterfx still a.gltf -o a.png")


def test_emission_shines_by_its_factor_strength_and_map():
    save_quarters("t.png", TEXELS)

    def glowing(factor, **members):
        return pbr([0, 0, 0, 1], emissiveFactor=factor, **members)

    white = [1, 1, 1]
    dark, red, dim, strong, mapped, moved, second, lost = draw_gltf(
        [
            glowing([0, 0, 0], emissiveTexture={"index": 0}),
            glowing([1, 0, 0]),
            glowing([0.25, 0, 0]),
            extended(glowing([0.25, 0, 0]), emissive_strength={"emissiveStrength": 4}),
            glowing(white, emissiveTexture={"index": 0}),
            glowing(white, emissiveTexture=texture(0, offset=[0, 0.5])),
            glowing(
                white,
                maps={"baseColorTexture": {"index": 0}},
                emissiveTexture={"index": 0, "texCoord": 1},
            ),
            glowing(white, emissiveTexture={"index": 1}),
        ],
        ["t.png", "lost.png"],
    ).quarters()
    assert dark[..., :3].max() < 60
    assert red[..., 0].min() > 200 and red[..., 1:3].max() < 90
    assert_unlike(red, dim)
    assert_alike(red, strong)
    assert_alike(mapped[0, 0], red[0, 0])
    assert_unlike(mapped[0, 1], red[0, 1])
    assert_alike([moved, second], [mapped[::-1], mapped[:, ::-1]])
    assert_alike(lost, dark)


def test_a_second_uv_set_follows_subdivision_and_a_baked_morph():
    save_quarters("t.png", TEXELS)
    maps = {"baseColorTexture": {"index": 0}}
    material = pbr([0, 0, 0, 1], maps=maps, emissiveFactor=[1, 1, 1])
    material["emissiveTexture"] = {"index": 0, "texCoord": 1}
    (whole,) = draw_gltf([material], ["t.png"]).quarters()
    document = json.loads(Path("a.gltf").read_text())
    document["meshes"][0]["primitives"][0]["targets"] = [{"POSITION": 0}]
    save("a.gltf", document)
    # The wobble starts behind the card, so it subdivides the card and does not move it.
    (subdivided,) = draw_models(["a.gltf"], f"{LIT} --wobble 70")
    assert_alike(subdivided, whole)


def test_metal_and_roughness_come_from_factors_and_from_a_map_that_is_not_srgb():
    save_halves("t.png", (0, 128, 255, 255), (0, 128, 0, 0))
    maps = {"metallicRoughnessTexture": {"index": 0}}
    matte, glossy, metal, mapped, rough_metal, default, lost = draw_gltf(
        [
            pbr(),
            pbr(roughness=0.5),
            pbr(metal=1, roughness=0.5),
            pbr(metal=1, maps=maps),
            pbr(metal=1),
            {"pbrMetallicRoughness": {"baseColorFactor": CLAY}},
            pbr(metal=1, maps={"metallicRoughnessTexture": {"index": 1}}),
        ],
        ["t.png", "lost.png"],
    ).quarters()
    assert_unlike(matte, glossy)
    assert_unlike(glossy, metal)
    assert_unlike(metal, rough_metal)
    assert_alike([mapped[LEFT], mapped[RIGHT]], [metal[LEFT], glossy[RIGHT]], 8)
    assert_alike([default, lost], [rough_metal, matte])


def test_normal_and_occlusion_maps_change_the_light_by_their_strengths():
    # The sun is above and to the right. These lean up, down, right and left.
    leaning = [
        [(128, 218, 218, 255), (128, 38, 218, 255)],
        [(218, 128, 218, 255), (38, 128, 218, 255)],
    ]
    save_quarters("leaning.png", leaning)
    save_halves("flat.png", FLAT_NORMAL, FLAT_NORMAL)
    save_halves("occlusion.png", (255, 0, 0, 255), (0, 255, 255, 255))
    bare, flat, bumpy, unscaled, occluded, half = (
        card[..., 0]
        for card in draw_gltf(
            [
                pbr(),
                pbr(normalTexture={"index": 1}),
                pbr(normalTexture={"index": 0}),
                pbr(normalTexture={"index": 0, "scale": 0}),
                pbr(occlusionTexture={"index": 2}),
                pbr(occlusionTexture={"index": 2, "strength": 0.5}),
            ],
            ["leaning.png", "flat.png", "occlusion.png"],
        ).quarters()
    )
    assert_alike([flat, unscaled], [bare] * 2)
    assert (bumpy[LEFT] > bumpy[RIGHT] + 10).all()
    assert_alike(occluded[LEFT], bare[LEFT])
    assert (occluded[RIGHT] + 2 < half[RIGHT]).all() and (half[RIGHT] + 2 < bare[RIGHT]).all()


def test_glass_shows_what_is_behind_it_through_its_tint():
    save_halves("t.png", (255, 0, 0, 255), (0, 255, 255, 255))

    def glass(color, **members):
        return extended(pbr(color, roughness=0), transmission={"transmissionFactor": 1, **members})

    white = [1, 1, 1, 1]
    materials = [
        pbr(white, roughness=0),
        glass(white),
        glass([0, 1, 1, 1]),
        glass(white, transmissionTexture={"index": 0}),
    ]
    save_gltf(materials, ["t.png"])
    lamp = {"color": "magenta", "emit": 1}
    wall = {"shape": "box", "size": [20, 4, 1], "at": [0, -2, -2], "material": lamp}
    save("s.json", {"objects": [{"model": "a.gltf"}, wall]})
    # With the sun well to the side, no card reflects the edge of its band of light.
    look = LIT.replace("azimuth 20", "azimuth 45")
    solid, clear, tinted, mapped = Cards("s.json", len(materials), look).quarters()
    assert solid[..., 1].min() > 150
    assert clear[..., [0, 2]].min() > 200 and clear[..., 1].max() < 110
    assert tinted[..., 2].min() > 200 and tinted[..., :2].max() < 110
    assert_alike([mapped[LEFT], mapped[RIGHT]], [clear[LEFT], solid[RIGHT]], 8)


def test_specular_and_glossiness_become_metal_and_roughness():
    def old(**members):
        return extended({}, pbrSpecularGlossiness=members)

    # In sRGB, the clay is (231, 149, 89) and a dielectric's 4% is 56.
    clay = (231, 149, 89)
    save_halves("diffuse.png", BLACK, (*clay, 255))
    save_halves("specular.png", (*clay, 128), (56, 56, 56, 128), side=32)
    metal, plastic, old_metal, old_plastic, mapped = draw_gltf(
        [
            pbr(metal=1, roughness=0.5),
            pbr(roughness=0.5),
            old(diffuseFactor=[0, 0, 0, 1], specularFactor=CLAY[:3], glossinessFactor=0.5),
            old(diffuseFactor=CLAY, specularFactor=[0.04] * 3, glossinessFactor=0.5),
            old(diffuseTexture={"index": 0}, specularGlossinessTexture={"index": 1}),
        ],
        ["diffuse.png", "specular.png"],
    ).quarters()
    assert_unlike(metal, plastic)
    assert_alike([old_metal, old_plastic], [metal, plastic], 8)
    assert_alike([mapped[LEFT], mapped[RIGHT]], [metal[LEFT], plastic[RIGHT]], 8)


def test_what_is_left_out_is_named_only_if_it_would_show():
    save_halves("t.png", WHITE, WHITE)
    on_three_sets = painted(
        {"index": 0},
        normalTexture={"index": 1, "texCoord": 1},
        occlusionTexture={"index": 0, "texCoord": 2},
    )
    materials = [
        extended(pbr(), clearcoat={"clearcoatFactor": 1}, sheen={"sheenColorFactor": [0, 1, 0]}),
        extended(pbr(), iridescence={"iridescenceFactor": 0}, ior={"ior": 1.45}, specular={}),
        on_three_sets,
        painted({"index": 2}, normalTexture={"index": 2}),
    ]
    images = ["t.png", "bumps.png", "paint.png"]
    said = [note.split("a.gltf: ")[1] for note in draw_gltf(materials, images).notes]
    assert said == [
        "the texture bumps.png is missing, so it is drawn without",
        "the texture paint.png is missing, so it is drawn without",
        "left out: clearcoat, sheen, maps on a third uv set",
    ]
    assert "bumps.png" not in "".join(Cards("a.gltf", 4, PLAIN).notes)


def test_an_opacity_map_cuts_by_its_grey_or_its_alpha():
    save_halves("green.png", GREEN, GREEN, side=2)
    save_halves("grey.png", WHITE, BLACK)
    save_halves("alpha.png", BLACK, (255, 255, 255, 0))
    save_halves("soft.png", GREY, GREY)
    by_grey, by_alpha, alone, soft, itself, lost = draw_obj(
        [
            "map_Kd green.png; map_d grey.png",
            "map_Kd green.png; map_d alpha.png",
            "Kd 0 1 0; map_d grey.png",
            "Kd 0 1 0; map_d soft.png",
            "map_Kd grey.png; map_d grey.png",
            "map_Kd green.png; map_d lost.png",
        ],
        PLAIN,
    ).quarters()
    assert_alike([by_grey, by_alpha, alone], [[[GREEN, (0, 0, 0, 0)]] * 2] * 3, 0)
    assert_alike(soft, [[(0, 255, 0, 128)] * 2] * 2, 1)
    assert_alike(itself, [[WHITE, BLACK]] * 2, 0)
    assert (lost == GREEN).all()


def test_an_mtl_map_takes_its_options():
    save_quarters("my t.png", TEXELS)
    across, up, scaled, clamped, others = draw_obj(
        [
            "map_Kd -o .5 my t.png",
            "map_Kd -o 0 0.5 0 my t.png",
            "map_Kd -s 0.5 0.5 1 my t.png",
            "map_Kd -clamp on -o 0.5 0 my t.png",
            "map_Kd -blendu off -mm 0 1 -t 0 0 0 -imfchan r my t.png",
        ],
        f"{PLAIN} --filter nearest",
    ).quarters()
    assert_alike([across, up, others], [TEXELS[:, ::-1], TEXELS[::-1], TEXELS], 0)
    assert (scaled == BLUE).all()
    assert_alike(clamped, TEXELS[:, [1, 1]], 0)


def test_nearest_reaches_a_models_textures():
    texels = noise(4, 4)
    save_picture("t.png", texels)
    blocks = texels.repeat(4, axis=0).repeat(4, axis=1)
    assert_alike(draw_obj(["map_Kd t.png"], f"{PLAIN} --filter nearest").pictures[0], blocks, 0)
    assert_unlike(Cards("a.obj", 1, PLAIN).pictures[0], blocks)


def test_mtl_and_scene_materials_draw_as_their_gltf_twins():
    save_quarters("t.png", TEXELS)
    save_halves("normals.png", (218, 128, 218, 255), (38, 128, 218, 255))
    save_halves("grey.png", GREY, GREY)
    save_halves("metal.png", WHITE, BLACK)
    save_halves("packed.png", (0, 128, 255, 255), (0, 128, 0, 255))
    mapped = pbr(metal=1, maps={"metallicRoughnessTexture": {"index": 2}})
    twins = [
        ("Ks 0.5; Ns 250; illum 2", pbr(roughness=0.5)),
        ("Ka 1 1 1; Ks 0.5; Ns 250; illum 3", pbr(metal=1, roughness=0.5)),
        ("Pr 0.5; Pm 1", pbr(metal=1, roughness=0.5)),
        ("Ke 0 0.5 0", pbr(emissiveFactor=[0, 0.5, 0])),
        ("Ke 0 0 0; map_Ke t.png", pbr(emissiveFactor=[1, 1, 1], emissiveTexture={"index": 0})),
        ("norm normals.png", pbr(normalTexture={"index": 1})),
        ("map_Bump -bm 0.5 normals.png", pbr(normalTexture={"index": 1, "scale": 0.5})),
        ("map_Pr grey.png; map_Pm metal.png", mapped),
        ("map_Ns grey.png; map_refl metal.png", mapped),
    ]
    expected = draw_gltf([twin for _, twin in twins], ["t.png", "normals.png", "packed.png"])
    drawn = draw_obj([f"Kd 0.8 0.3 0.1; {text}" for text, _ in twins], header="# Blender 4.0\n")
    assert_alike(drawn.quarters(), expected.quarters())
    assert drawn.notes == []

    finishes = [{"roughness": 0.5}, {"roughness": 0.5, "metal": 1}]
    card = {"shape": "box", "size": [2, 2, 0.001]}
    boxes = [
        card | {"at": [2 * i, -1, 0], "material": {"color": "#e79559", **finish}}
        for i, finish in enumerate(finishes)
    ]
    save("s.json", {"objects": boxes})
    assert_alike(Cards("s.json", len(twins), LIT).quarters()[:2], expected.quarters()[:2])


def test_a_scene_material_may_be_glass():
    glass = {"transmission": 1, "roughness": 0}
    save(
        "s.json",
        {"objects": [{"shape": "box", "size": [2, 2, 1], "at": [0, -1, 0], "material": glass}]},
    )
    (clear,) = Cards("s.json", 1, f"{LIT} --background blue").quarters()
    assert clear[..., 2].min() > 200 and clear[..., :2].max() < 110


def test_exporters_defaults_leave_an_mtl_matte_and_opaque():
    save_halves("heights.png", WHITE, GREY)
    defaults = [
        "",
        "Ka 1 1 1; Ks 1 1 1; Ns 0; Tr 1; illum 2",
        "Ka 1 1 1; Ks 0.5 0.5 0.5; Ns 18; Tf 1 1 1; Ni 1; illum 4",
        "Ka 1 1 1; Ks 0 0 0; Ns 900; d 0; Ke 0 0 0; illum 3",
        "Ks 1 1 1; Ns 900; illum 1",
        "bump heights.png",
    ]
    cards = draw_obj([f"Kd 0.8 0.3 0.1; {text}" for text in [*defaults, "Ks 0.2; Ns 100"]])
    matte, *others, shiny = cards.quarters()
    assert_alike(others, [matte] * len(others), 2)
    assert_unlike(shiny, matte)
    assert [note.split("a.obj: ")[1] for note in cards.notes] == ["left out: height maps"]
