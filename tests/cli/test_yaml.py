"""Films, scenes and batches as programs write them."""
import json

import pytest
from harness import decode, draw, expect, largest_difference, noise, plan, refuse, run, save
from harness import save_picture, succeed

RENDER = "rasterfx render f.yaml -o o.mp4 --dry-run"
PLAIN = "{size: 8x8, fps: 4, shots: [{duration: 1, layers: [{input: a.png, effect: scroll}]}]}"


@pytest.fixture(autouse=True)
def picture(scratch_folder):
    save_picture("a.png", noise(8, 8))


def film(**layer):
    layer = {"input": "a.png", "effect": "scroll", **layer}
    return {"size": "8x8", "fps": 4, "shots": [{"duration": 1, "layers": [layer]}]}


def assert_alike(text, plain=PLAIN, command="render"):
    save("f.yaml", text)
    save("plain.yaml", plain)
    assert largest_difference(draw(f"{command} f.yaml"), draw(f"{command} plain.yaml")) == 0


@pytest.mark.parametrize("escaped", [False, True])
@pytest.mark.parametrize(
    "name",
    ["\U0001f30a\U0010ffff", "\\ud83c\\udf0a", "\\\U0001f30a", 'a" #b', "\x7f\x85 \u2028 \uffff"],
)
def test_any_name_in_json(name, escaped):
    save_picture(name + ".png", noise(8, 8))
    assert_alike(json.dumps(film(input=name + ".png"), ensure_ascii=escaped))


@pytest.mark.parametrize(
    "text",
    [
        "\t" + json.dumps(film(), indent="\t") + "\n\t\n",
        json.dumps(film(), separators=(",", ":")),
        json.dumps(film(), separators=("\r\n,", "\r\n:\t")),
        json.dumps(film(input="./a.png")).replace("/", "\\/"),
        json.dumps({"vars": {"k" * 2000: "a.png"}, **film(input="${" + "k" * 2000 + "}")}),
        json.dumps(film(opacity=1.0, offset=[1e-20, -0.0], zoom=1.0000000000000002)),
        json.dumps(film(), indent="\t").encode("utf-16"),
        json.dumps(film(), indent="\t").encode("utf-8-sig"),
    ],
    ids=range(8),
)
def test_any_layout_of_json(text):
    assert_alike(text)


def test_surrogate_pairs_in_yaml_keep_their_columns():
    save_picture("\U0001f30a.png", noise(8, 8))
    text = '# 5" wide\nshots:\n- layers: [{input: "\\uD83C\\uDF0A.png", zoon: 1}]'
    save("f.yaml", text)
    refuse("f.yaml:3:40: a layer has no key 'zoon'", RENDER)
    save("f.yaml", text.replace("zoon", "zoom"))
    assert plan("render f.yaml -o o.png")["width"] == 8


@pytest.mark.parametrize(
    "text, message",
    [
        ('// a film\n{"shots": []}', "f.yaml:1:1: JSON has no // comments"),
        ('{\n "fps": 30, // "fast"\n "shots": []}', "f.yaml:2:13: JSON has no // comments"),
        ('{\r\n "fps": 30 //fast\r\n}', "f.yaml:2:12: JSON has no // comments"),
        ('{"a": "//",\n"shots": [1,],\n/* x\n*/}', "f.yaml:3:1: JSON has no /* comments"),
        ('{"shots": [{"layers": [//no/a.png]}]}', "//no/a.png: cannot open it"),
        ('{"fps": 30}\n{"fps": 60}\n', "JSON Lines is not read, so make one list"),
        (b"fps: 30\n\n# \xc3\xa9 caf\xe9\nshots: []", "f.yaml:3:8: the byte 0xe9 is not UTF-8"),
        (b"fps: 30\r\n# \xc3", "f.yaml:2:3: the byte 0xc3 is not UTF-8"),
        (b"fps: 30\nsize\0", "f.yaml:2:5: this is a zero byte"),
        (b"fps: 30\n\nsize: \x1b", "f.yaml:3:7: control characters are not allowed (U+001B)"),
    ],
)
def test_what_is_not_yaml_is_named_in_its_place(text, message):
    save("f.yaml", text)
    refuse(message, RENDER)


def test_null_in_a_film_is_not_given():
    text = film(speed=None, depth=None, fov=None, opacity={"0s": 1, "1s": None, "ease": None})
    text["shots"][0].update(transition=None, background=None)
    text.update(audio=None, vars=None, scale=None, filter=None, output=None, seamless=None)
    assert_alike(text)
    assert_alike(film(effect=[{"effect": "scroll", "edge": None, "depth": None}]))
    assert_alike(film(effect=None), film(effect="still"))
    assert_alike(film(effect=[]), film(effect="still"))


@pytest.mark.parametrize("null", ["~", "null", "NULL", "", "# none", "!!null ''"])
def test_yamls_spellings_of_null(null):
    shot = "shots:\n- duration: 1\n  layers: [{input: a.png, effect: scroll}]"
    assert_alike(f"size: 8x8\nfps: 4\nbackground: {null}\n{shot}\n  transition: {null}\n")


def test_null_and_merge_keys_in_a_scene():
    top = "size: 16x16\nfps: 1\nshots: [{duration: 1, layers: [%s]}]"
    save(
        "a.yaml", "objects: [{shape: box, material: red}, {shape: box, material: red, at: [1,1,0]}]"
    )
    save(
        "b.yaml",
        "fov: ~\nthings: ~\nobjects:\n- &a {shape: box, material: {color: red, top: ~}, model: ~,"
        " path: ~, speed: ~, hills: ~}\n- {<<: *a, at: [1,1,0]}",
    )
    assert_alike(top % "b.yaml", top % "a.yaml")


def test_null_and_merge_keys_in_a_batch():
    save(
        "f.yaml",
        "vars: {a: a.png}\n" + PLAIN[1:-1].replace(", ", "\n", 2).replace("a.png", '"${a}"'),
    )
    save(
        "jobs.yaml",
        "- &a {effect: scroll, input: a.png, film: null, size: 8x8, fps: 4, duration: 1, depth: ~,"
        " format: null, output: 1.mkv}\n"
        "- {<<: *a, input: [a.png, a.png], speed: [3, null], output: 2.mkv}\n"
        "- {film: f.yaml, effect: ~, input: ~, set: {a: ~}, output: 3.mkv}\n",
    )
    succeed("rasterfx batch jobs.yaml")
    for name in "123":
        assert largest_difference(decode(f"{name}.mkv"), draw("render f.yaml")) == 0


def test_format_null_names_a_format():
    save("f.yaml", {**film(), "format": None})
    assert plan("render f.yaml")["format"] == "null"
    save("f.yaml", {**film(), "format": None, "output": "o.gif"})
    assert plan("render f.yaml")["format"] == "gif"


@pytest.mark.parametrize(
    "text, message",
    [
        ("background: #123\nshots: [{}]", "an unquoted # starts a comment"),
        ("fps: 1\r\nshots:\r\n- background: #123456 # blue\r\n", "an unquoted # starts a comment"),
        ("shots: [{layers: [{input: null}]}]", "a layer needs an input"),
        ("shots: [{layers: [{input: 'null'}]}]", "null: cannot open it"),
        ("shots: [{duraton: null}]", "did you mean 'duration'?"),
        ("vars: {a: null}\nshots: [{layers: ['${a}']}]", "the variable a has no value"),
        ("shots: [{<<: 1}]", "f.yaml:1:14: << takes keys and values"),
        ("shots: [{<<: {}, <<: {}}]", "<< is given twice"),
        ("shots: [&a {<<: *a}]", "holds itself"),
        ("shots: [{layers: [{input: a.png, zoom: {1s: 1, 0s: 2, 1000ms: 3}}]}]", "two keys at 1 s"),
    ],
)
def test_mistakes_are_still_refused(text, message):
    save("f.yaml", text)
    refuse(message, RENDER)


def test_own_keys_outrank_merged_ones_and_the_first_merged_outrank_the_rest():
    layers = (
        "[&a {input: a.png, speed: 2, effect: scroll}, &b {<<: *a, speed: 3, zoom: 2, fit: none},"
        " {opacity: 0.5, <<: [*a, *b], Fit: ~}]"
    )
    plain = film(speed=3, zoom=2, fit="none")
    plain["shots"][0]["layers"] += film(speed=2, zoom=2, opacity=0.5)["shots"][0]["layers"]
    assert_alike("{size: 8x8, fps: 4, shots: [{duration: 1, layers: %s}]}" % layers, plain)


def test_merge_keys_count_towards_the_limit_on_unfolding():
    lines = [f"a{n + 1}: &a{n + 1} {{<<: *a{n}, x{n}: *a{n}}}" for n in range(40)]
    save("f.yaml", "\n".join(["a0: &a0 {x: 1}", *lines]))
    refuse("makes over 8388608 values", RENDER)


def test_keyframes_in_any_order():
    assert_alike(
        film(zoom={"1s": 3, "ease": "smooth", "0s": 1, "500ms": 1.5}),
        film(zoom={"0s": 1, "500ms": 1.5, "1s": 3, "ease": "smooth"}),
    )


@pytest.mark.parametrize(
    "kind, text, is_valid",
    [
        (
            "film",
            {**film(speed=None, depth=None, zoom={"0s": 1, "ease": None}), "audio": None},
            True,
        ),
        ("film", {"shots": [{"transition": None, "layers": [{"<<": [{"input": "a.png"}]}]}]}, True),
        ("film", film(input=None), False),
        ("film", film(sped=None), False),
        ("film", film(depth=1), False),
        ("film", film(**{"<<": 1}), False),
        ("batch", [{"<<": {}, "effect": "scroll", "film": None, "speed": [1, None]}], True),
    ],
)
def test_the_schemas_allow_null_and_merge_keys(kind, text, is_valid):
    save("a.json", text)
    expect(0, f'"$BUILD/schema/write_schema" {kind} > schema.json')
    assert run("/usr/bin/jsonschema -i a.json schema.json").status == (0 if is_valid else 1)
