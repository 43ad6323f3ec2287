"""What an error lists and suggests."""
import re

import pytest
from harness import expect, noise, plan, refuse, save, save_picture


@pytest.fixture(autouse=True)
def picture(scratch_folder):
    save_picture("sky.png", noise(8, 8))


def suggestion(arguments):
    found = re.search(r"did you mean '?(.*?)'?\?", expect(2, f"rasterfx {arguments}").err)
    return found and found[1]


def listed(command, text):
    save("f.yaml", text)
    err = expect(2, f"rasterfx {command} f.yaml --format null").err
    return re.search(r"has no key 'zzz'; choose from (.*)", err)[1].split(", ")


@pytest.mark.parametrize("command", ["render", "batch"])
@pytest.mark.parametrize(
    "keys, some, none",
    [
        ("input: sky.png, effect: scroll", "speed zoom", "fov look sky depth up film set"),
        ("input: sky.png, effect: darius", "depth waves", "fov direction"),
        ("input: sky.png, effect: mirage", "fov look sky", "animation up"),
        ("input: a.glb, effect: still", "fov look animation up", "waves"),
        ("input: a.yaml, effect: scroll", "fov speed", "animation up"),
    ],
)
def test_an_unknown_key_lists_only_keys_that_would_do(command, keys, some, none):
    frame = "shots: [{layers: [{%s, zzz: 1}]}]" if command == "render" else "[{%s, zzz: 1}]"
    names = listed(command, frame % keys)
    assert len(names) == len(set(names))
    assert set(some.split()) <= set(names)
    assert not set(none.split()) & set(names)


def test_a_film_job_lists_no_effect():
    names = listed("batch", "[{film: a.yaml, zzz: 1}]")
    assert "set" in names and not {"effect", "input", "speed"} & set(names)


@pytest.mark.parametrize(
    "pair",
    "sped:speed speeed:speed spede:speed opactiy:opacity opasity:opacity durration:duration "
    "dur:duration ouptut:output outputs:output out:output backround:background fsp:fps fpd:fps "
    "frame:frames loop:loops sequence_fps:sequence-fps dryrun:dry-run Size:size zom:zoom "
    "seemless:seamless ancor:anchor thread:threads sun-colour:sun-color directon:direction".split(),
)
def test_a_typo_gets_its_option(pair):
    typed, meant = pair.split(":")
    assert suggestion(f"scroll sky.png --{typed} 1") == f"--{meant}"


@pytest.mark.parametrize(
    "word",
    "foo bar x id name text font mode type time rate angle rotate crop flip mask width "
    "height speak side delay label alpha reverse position rotation location comment wavs".split(),
)
def test_an_unrelated_word_gets_no_option(word):
    assert suggestion(f"scroll sky.png --{word} 1") is None


@pytest.mark.parametrize(
    "typed, meant",
    [("scrol", "scroll"), ("mode-7", "mode7"), ("gradious", "gradius"), ("twist", "twister")]
    + [("rendr", "render"), ("dif", "diff")]
    + [(word, None) for word in "wave fade blur shake fire flood read load style help2x".split()],
)
def test_effects_and_commands(typed, meant):
    assert suggestion(f"{typed} sky.png") == meant


@pytest.mark.parametrize(
    "typed, meant",
    [(name, "sky.png") for name in "skye.png Sky.PNG syk.png sky.jpg sky.pgn sky".split()]
    + [(name, None) for name in "sea.png bg.png a.png key.png spy.png png".split()],
)
def test_file_names(typed, meant):
    assert suggestion(f"still {typed} -o o.gif") == meant


@pytest.mark.parametrize(
    "options, message",
    [
        ("--u 'u/0'", "--u: the formula is never finite"),
        ("--v 'sqrt(-v)'", "--v: the formula is never finite"),
        ("--v 'log(t - 2)'", "--v: the formula is never finite"),
        ("--u 'u + 1/(rows - rows)'", "--u: the formula is never finite"),
        ("--u 'v < 0.5 ? u : nan' --v 'v < 0.5 ? nan : v'", "never finite together"),
    ],
)
def test_a_formula_that_is_never_finite_is_refused(options, message):
    refuse(message, f"rasterfx custom sky.png {options} -o o.gif --dry-run")


@pytest.mark.parametrize(
    "condition", ["v < 0.001", "t > 0.999", "t == 0.25", "v == 0.5", "rows == 224", "t == 0"]
)
def test_a_formula_that_is_seldom_finite_is_accepted(condition):
    assert plan(f"custom sky.png --v '{condition} ? v : nan' -n 2 -o o.gif")["frames"] == 2
