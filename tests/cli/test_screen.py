"""What all screen effects share: --then, their options' names, and keeping what is unchanged."""

import json
from pathlib import Path

import pytest

from harness import draw, draw_film, noise, refuse, save, save_picture, succeed


@pytest.fixture(autouse=True)
def art(scratch_folder):
    save_picture("art.png", noise(32, 24, colors=9))


def test_then_is_the_films_effect():
    chain = "[{effect: darius, depth: 0.1, edge: mirror}, {effect: blur, radius: '= time'}]"
    film = f"shots: [{{layers: [{{input: art.png, effect: scroll}}]}}]\neffect: {chain}"
    expected = draw_film(film, "-r 4 -d 1")
    then = "--then darius:depth=0.1:EDGE=mirror --then 'blur:radius== time' -r 4 -d 1"
    assert (draw(f"scroll art.png {then}") == expected).all()
    assert (draw_film(film.splitlines()[0], then) == expected).all()
    assert (draw("scroll art.png -r 4 -d 1") != expected).any()


def test_then_in_a_batch():
    save(
        "jobs.yaml", "- {effect: still, input: art.png, then: [xexex:diverge, blur], output: a.png}"
    )
    succeed("rasterfx batch jobs.yaml")
    succeed("rasterfx still art.png --then xexex:diverge=true --then blur --check a.png")


@pytest.mark.parametrize(
    "message, then",
    [
        ("did you mean 'blur'", "blurr"),
        ("did you mean 'radius'", "blur:radus=2"),
        ("as in blur:radius=1%", "blur:radius"),
        ("radius: 'wide' is not a length", "blur:radius=wide"),
        ("only be the main effect", "mirage"),
    ],
)
def test_a_bad_then_is_refused(message, then):
    refuse(message, f"rasterfx still art.png --then {then} -o a.png")


def test_no_effects_option_has_a_layers_or_an_outputs_name():
    listed = json.loads(succeed("rasterfx list --json"))
    names = {group["title"]: {o["name"] for o in group["options"]} for group in listed["groups"]}
    of_scenes = set().union(*(names.pop(title) for title in ("3D scene", "Mirage", "Look")))
    of_films = {"input", "fill", "layers", "film", "mask", "style", "corner", "name", "transition"}
    for effect in listed["effects"]:
        own = {option["name"] for option in effect["options"]}
        assert not own & of_films.union(*names.values()), effect["name"]
        assert {f"scene-{name}" for name in own & of_scenes} <= of_scenes, effect["name"]


RESTING = """
size: 32x24
fps: 8
effect: {effect: blur, radius: {2.5s: 1, 2.75s: 2}}
shots:
  - duration: 3s
    background: {2s: navy, 2.125s: teal}
    layers:
      - {input: art.png, effect: blur, radius: {0.25s: 1, 0.5s: 3}, opacity: {1s: 1, 1.125s: 0.5}}
      - {input: art.png, zoom: 0.5, effect: [blur, scroll], to: 0.5s}
      - {text: Hi, effect: blur, rotate: {1.5s: 0, 1.625s: 30}, reveal: {0.75s: 0.5, 0.875s: 1}}
      - {fill: {1.25s: red, 1.375s: lime}, size: [8, 8], mask: {fill: white, offset: [16, 0]}}
      - {input: art.png, cells: 2x1, sequence-fps: 0.6, zoom: 0.3, anchor: left, effect: blur}
  - {duration: 1s, transition: {kind: fade, duration: 0.25s, align: after}, layers: [art.png]}
"""


def test_kept_rows_equal_those_drawn_afresh():
    whole = draw_film(RESTING, "-j 1")
    each = ",".join(f"{frame}f" for frame in range(32))
    succeed(f"rasterfx render film.yaml --each start={each} -n 1 -o '${{start}}.rgba'")
    for frame, picture in enumerate(whole):
        assert picture.astype("u1").tobytes() == Path(f"{frame}f.rgba").read_bytes(), frame
