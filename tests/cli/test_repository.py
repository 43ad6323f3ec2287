"""What is generated and committed is up to date, and what is installed works."""
import json
import os
import re
from pathlib import Path

import jsonschema
import pytest
from harness import SOURCE, decode, largest_difference, load_picture, save, succeed

PAINTED = """bg stars lava dusk sky clouds peaks hills trees logo road track stage rings city
ship""".split()


def test_the_samples_are_what_their_painter_paints():
    succeed("$BUILD/samples/paint_samples .")
    for name in PAINTED:
        committed = load_picture(SOURCE / f"samples/{name}.png")
        assert largest_difference(load_picture(f"{name}.png"), committed) == 0, name


@pytest.mark.parametrize(
    "maker, name", [("make_walker", "walker.glb"), ("make_theme", "theme.wav")]
)
def test_the_walker_and_the_theme_are_what_their_makers_make(maker, name):
    succeed(f"$BUILD/samples/{maker} {name}")
    succeed(f"cmp {name} $SOURCE/samples/{name}")


def test_the_man_page_matches_the_option_tables():
    succeed("$BUILD/man/fill_man_page < $SOURCE/man/rasterfx.1.in | diff $SOURCE/man/rasterfx.1 -")
    assert succeed("groff -man -ww -z $SOURCE/man/rasterfx.1 2>&1") == ""


def validate(kind, text):
    save("a.yaml", text)
    schema = json.loads((SOURCE / f"schema/{kind}.schema.json").read_text())
    jsonschema.validate(json.loads(succeed("yq . a.yaml")), schema)


def assert_invalid(kind, text):
    with pytest.raises(jsonschema.ValidationError):
        validate(kind, text)


def test_the_schemas_match_the_tables_and_judge_files():
    for kind in ["film", "batch"]:
        succeed(f"$BUILD/schema/write_schema {kind} | cmp - $SOURCE/schema/{kind}.schema.json")
    validate("film", (SOURCE / "samples/trailer.yaml").read_text())
    assert_invalid("film", "shots: [{layers: [{input: a.png, effect: scroll, depth: 1}]}]")
    assert_invalid("film", "shots: [{layers: [{input: a.png, opacity: {0s: 2}}]}]")
    validate(
        "batch",
        """
        - {effect: scroll, input: [a.png, b.png], speed: [1, 9px/s], output: a.gif}
        - {film: a.yaml, set: {logo: b.png}, audio: {input: a.wav, loop: true}}
        """,
    )
    assert_invalid("batch", "[{effect: xexex, input: a.png, ouput: a.gif}]")


def test_the_installed_command_runs():
    succeed("cmake --install $BUILD --prefix $PWD/root")
    succeed("root/bin/rasterfx xexex root/share/rasterfx/samples/bg.png -n 2 -o a.mp4")
    assert len(decode("a.mp4")) == 2
    assert os.path.getsize("root/share/man/man1/rasterfx.1") > 0

    declared = set(re.findall(r"\w+", Path("root/include/rasterfx.h").read_text()))
    exported = set(
        re.findall(r" T (\S+)", succeed("nm -D --defined-only root/lib*/librasterfx.so"))
    )
    assert "rfx_job_create" in exported and exported <= declared
