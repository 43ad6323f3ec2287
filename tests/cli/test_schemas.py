"""What the schemas say of times, formulas, eases and variants."""
import json

import jsonschema
import pytest
from harness import SOURCE

VALIDATORS = {
    kind: jsonschema.Draft7Validator(
        json.loads((SOURCE / f"schema/{kind}.schema.json").read_text())
    )
    for kind in ["film", "batch"]
}


def film(**keys):
    return {"shots": [{}], **keys}


def shot(**keys):
    return film(shots=[keys])


def layer(**keys):
    return shot(layers=[{"input": "a.png", **keys}])


def job(**keys):
    return [{"film": "a.yaml", **keys}]


GOOD = [
    film(bpm=130, loudness=-14, duration="8b", audio={"input": "a.ogg", "fade-out": "4b"}),
    film(
        variants={"lang": "a.csv", "hour": ["day"], "shape": {"a": {"at": [0, "-2%"]}, "b": None}}
    ),
    film(vars={"a": [1, 2], "b": {"0s": 1}}, size="${frame}", styles={"a": "${b}"}),
    film(shots="${all}", styles="${all}", audio="${all}"),
    film(shots=["${ending}", {"layers": "${all}", "transition": "${t}"}]),
    shot(duration="30f", audio=[{"input": "a.wav", "offset": "1/2b", "gain": "= time"}]),
    shot(name="fight", transition={"kind": "fade", "duration": "1b", "align": "center"}),
    layer(offset={"0s": ["-60%", 0], "4b": {"value": [0, "20%"], "ease": "back"}, "9f": "${a}"}),
    layer(opacity={"0": 0, "1:30": {"value": 1}, "ease": "elastic"}),
    layer(zoom="= 1 + 0.1 * bass", offset=["= sin(time)", "5%"], rotate="=9 *\n beat"),
    layer(zoom=[1, "= level"], offset=["${x}%", 0], crop="${box}", mask="${mask}"),
    layer(effect="scroll", speed="= time"),
    shot(layers=[{"film": "a.yaml", "set": {"a": [1, 2]}}, {"film": "a.yaml", "set": "${all}"}]),
    shot(layers=[{"text": "a", "style": {"font": ["${a}", "b"], "shadow": "${c}"}}]),
    job(set={"at": [0, 1], "fade": {"0s": 1}}, bpm=90, duration="4b", loudness=-14),
    job(each=["lang", "shape=wide,tall"], output="${lang}-${shape}.mp4"),
]
BAD = [
    film(bpm=0),
    film(loudness=3),
    film(variants=["a.csv"]),
    film(variants="${all}"),
    film(variants={"lang": "${a}.csv"}),
    film(variants={"shape": {}}),
    film(variants={"shape": {"wide": 3}}),
    film(vars="${all}"),
    film(shots="all ${of} them"),
    shot(duration="8 bars"),
    shot(duration="= 3"),
    shot(audio={"offset": "4b"}),
    shot(transition={"align": "middle"}),
    layer(opacity={"soon": 1}),
    layer(opacity={"1b": {"ease": "back"}}),
    layer(opacity={"1b": {"value": 2}}),
    layer(opacity={"1b": {"value": 1, "ease": "springy"}}),
    layer(opacity={"1b": "= time"}),
    layer(zoom="1 + bass"),
    layer(offset=["= time"]),
    layer(fit="= 1"),
    job(set=[1]),
    job(set="${all}"),
]


@pytest.mark.parametrize("text", GOOD + BAD)
def test_a_schema_passes_good_files_only(text):
    validator = VALIDATORS["batch" if isinstance(text, list) else "film"]
    assert validator.is_valid(text) == (text in GOOD), text
