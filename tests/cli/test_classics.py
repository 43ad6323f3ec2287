"""The effects beyond the four originals, users' formulas, and the area filter."""
import re
import shlex
import shutil

import numpy as np
import pytest
from clips import draw_batch, from_channels, mean_difference
from features import EFFECTS
from harness import (
    BLACK,
    SOURCE,
    covered,
    draw,
    draw_sized,
    expect,
    largest_difference,
    noise,
    refuse,
    save,
    save_picture,
    solid,
    succeed,
)


# Each effect, an edge, and its own u and v as formulas.
STATEMENTS = [
    ("scroll", "wrap", "u+t", "v"),
    ("scroll --direction up", "mirror", "u", "v+t"),
    ("gradius", "wrap", "u+t*(mod(floor(v*rows),5)+1)", "v"),
    ("darius", "clamp", "u+0.1*sin(2*pi*(v-t))", "v"),
    ("xexex", "wrap", "abs(2*v-1)<0.05?nan:(u-0.33)/abs(2*v-1)+t", "v+t"),
    ("xexex --diverge --horizon 0", "wrap", "(u-0.33)/abs(2*v-1)+t", "v-t*sign(v-0.5)"),
    ("earthbound --mode horizontal", "mirror", "u+0.05*sin(tau*(2*v+t))", "v"),
    ("earthbound", "mirror", "u+(-1)^floor(v*rows)*0.05*sin(tau*(2*v+t))", "v"),
    ("earthbound --mode vertical", "mirror", "u", "v+0.05*sin(tau*(2*v+t))"),
    ("bands --bands 0.3,0.5 --laps 0,-1,3", "wrap", "u+t*if(v<0.3,0,v<0.5?-1:3)", "v"),
    (
        "floor --line 0.45 --vanish 0.04",
        "mirror",
        "u+0.15*sin(tau*t)*(max(v,0.45)-0.41)/0.59",
        "v",
    ),
    (
        "haze --line 0.42 --spread 0.2 --depth 0.03",
        "mirror",
        "u+0.03*exp(-((v-0.42)/0.2)^2)*(sin(tau*(18*v+2*t))+sin(tau*(31*v+3*t))/2)",
        "v",
    ),
    (
        "water --color transparent --line 0.5 --depth 0.1",
        "mirror",
        "v<0.5?u:u+0.1*(2*v-0.75)*sin(tau*(8*ln(8*v-3)/ln(5)-t))",
        "v<0.5?v:0.5-1.5*(v-0.5)+0.08*(2*v-1)*cos(tau*(8*ln(8*v-3)/ln(5)-t))",
    ),
    (
        "road --zenith transparent --color transparent --line 0.5",
        "clamp,wrap",
        "v<0.5?nan:0.5+(u-0.5-0.35*sin(tau*t)*(2-2*v)^3)/(4*v-2)",
        "-1.5/(2*v-1)-16*t",
    ),
]


def test_custom_can_state_the_other_effects():
    save_picture("a.png", noise(53, 37))
    options = "-s 107x74 --fit stretch --filter nearest --speed 0.37 -r 3 -n 9"
    stated, own = [], []
    for effect, edge, u, v in STATEMENTS:
        name, _, more = effect.partition(" ")
        stated.append(f"custom a.png --edge {edge} --u '{u}' --v '{v}'")
        own.append(f"{name} a.png --edge {edge} {more}")
    shared = [[f"{job} {options}" for job in jobs] for jobs in (stated, own)]
    for job, by_formula, by_effect in zip(own, *map(draw_batch, shared)):
        assert largest_difference(by_formula, by_effect) == 0, job


QUARTERS = [
    "1-2*3/8",
    "2^3^2/2048",
    "-2^2+4.25",
    "2**-2",
    "-7%2/4",
    "2.5e-1",
    "1-.5-.25",
    "(1<2&&2<=2||0)/4",
    "0?1:1?1/4:0",
    "clamp(9,0,1)/4",
    "fract(-0.75)",
    "4/COLUMNS*4",
]


def test_formulas_follow_the_usual_rules():
    picture = noise(64, 4)
    save_picture("a.png", picture)
    clips = draw_batch(f"custom a.png --u 'u+({quarter})' --v v -n 1" for quarter in QUARTERS)
    for quarter, (frame,) in zip(QUARTERS, clips):
        assert largest_difference(frame, np.roll(picture, -16, axis=1)) == 0, quarter


@pytest.mark.parametrize("filter_name", ["nearest", "linear", "area"])
def test_swapping_u_and_v_transposes(filter_name):
    picture = noise(20, 20, colors=9)
    save_picture("a.png", picture)
    (frame,) = draw(f"custom a.png --u v --v u -n 1 --filter {filter_name}")
    assert largest_difference(frame, picture.swapaxes(0, 1)) == 0


@pytest.mark.parametrize(
    "job, planned",
    [
        ("custom --u u+t/3", "not seamless"),
        ("custom --v 'v > t ? v : nan'", "not seamless"),
        ("custom --u u+t --edge mirror", "240 frames"),
        ("road --pace 3 --edge mirror", "(8 s"),
    ],
)
def test_the_plan_knows_where_a_loop_closes(job, planned):
    assert planned in succeed(f"rasterfx {job} $SOURCE/samples/road.png --dry-run -o a.mp4")


@pytest.mark.parametrize(
    "formula, message",
    [
        ("u + sin(v", "at column 10, a ')' is missing"),
        ("u + * 2", "at column 5, a number or a name is missing"),
        ("u + sine(v)", "at column 5, 'sine' is not known; did you mean 'sin'?"),
        ("2 pi", "at column 3, an operator is missing"),
        ("u + 0,5", "decimal point"),
        ("v = 1 ? u : 0", "write == to compare"),
        ("u \N{MINUS SIGN} t", "in ASCII"),
        ("2*\N{GREEK SMALL LETTER PI}", "or pi"),
        ("v + u*u", "at column 6, it stops being a straight line"),
        ("v + sin(u)", "at column 5, it stops being"),
        ("1/u", "at column 2, it stops being"),
        ("u ? 1 : 0", "it stops being"),
        pytest.param("(" * 300, "too deep", id="deep"),
    ],
)
def test_a_bad_formula_is_pointed_at(formula, message):
    refuse(message, f"rasterfx custom a.png --u {shlex.quote(formula)} -o a.gif")


# These have no lap, or need more options to show it.
NOT_IN_LAPS = "mirage still crt blur mosaic vignette grain shake flash custom cycle".split()
NOT_IN_LAPS += "glow shadow outline grade palette".split()


LOOPS = [
    *({"effect": name} for name in EFFECTS if name not in NOT_IN_LAPS),
    {"effect": "mode7", "move": "fly", "edge": "mirror"},
    {"effect": "mode7", "move": "spin"},
    {"effect": "cycle", "smooth": True},
    {"effect": "cycle", "smooth": True, "mode": "rotate"},
]


def test_every_effect_closes_its_loop():
    shutil.copy(SOURCE / "samples/rings.png", "a.png")
    shared = dict(input="a.png", size="64x36", filter="linear", speed=0.5, frames=1)
    moments = [
        draw_batch(dict(job, **shared, start=t) for job in LOOPS) for t in (0, 0.3, 3.9999999)
    ]
    for job, first, later, all_but_back in zip(LOOPS, *moments):
        assert mean_difference(first, later) > 0.5, job
        assert mean_difference(first, all_but_back) < 0.05, job


def save_ramp():
    """Five colours, from the brightest on the left to the darkest."""
    ramp = from_channels([255, 200, 0, 90, 0], [255, 200, 90, 0, 0], [255, 0, 0, 0, 9])
    save_picture("a.png", ramp[np.newaxis])
    return ramp


@pytest.mark.parametrize(
    "options, orders",
    [
        ("--mode rotate --range 0.25,1", ["01234", "30124", "23014", "12304"]),
        ("", ["01234", "10134", "21034", "12134"]),
    ],
)
def test_cycle_moves_colours_and_no_pixel(options, orders):
    ramp = save_ramp()
    expected = [[ramp[list(map(int, order))]] for order in orders]
    assert largest_difference(draw(f"cycle a.png --speed 1 -r 4 {options}"), expected) == 0


def test_cycle_takes_entries_from_an_indexed_picture():
    ramp = save_ramp()
    # Our own indexed PNG lists colours as they first appear.
    succeed("rasterfx still a.png -o b.png")
    frames = draw("cycle b.png --entries 0,2 --mode rotate --speed 1 -r 3")
    assert largest_difference(frames[1, 0], ramp[[1, 2, 0, 3, 4]]) == 0
    refuse("not an indexed", "rasterfx cycle a.png --entries 0,2 -o a.gif")
    refuse("run from 0 to 4", "rasterfx cycle b.png --entries 0,9 -o a.gif")


def test_cycle_starts_from_a_photos_own_colours():
    photo = noise(40, 40)
    save_picture("a.png", photo)
    frames = draw("cycle a.png -r 2")
    assert largest_difference(frames[0], photo) == 0
    assert mean_difference(frames[1], photo) > 10


def save_chart():
    """Each texel's red is its column, and its green is its row."""
    y, x = np.ogrid[:256, :256]
    save_picture("a.png", from_channels(x, y, 0))


def test_the_ground_is_in_perspective():
    save_chart()
    # A quarter turn on, it looks towards +x from the picture's centre.
    (frame,) = draw(
        "mode7 a.png --move spin --start 2 -n 1 --filter nearest "
        "--fade 0 --height 0.1 --lens 90 --line 0"
    )
    y, x = np.ogrid[64:256:17, 0:256:19]
    ahead = 0.1 * 0.5 / ((y + 0.5) / 256)
    right = ahead * ((x + 0.5) / 128 - 1)
    expected = from_channels(np.floor(128 + 256 * ahead), np.floor(128 + 256 * right), 0)
    assert largest_difference(frame[y, x], expected) == 0


def test_the_column_shows_one_face_at_an_eighth_of_a_turn():
    save_chart()
    (frame,) = draw(
        "twister a.png --twist 0 --sway 0 --start 0.5 -n 1 --filter nearest --width 0.70710678"
    )
    expected = np.zeros((256, 4))
    expected[64:192] = from_channels(192 + np.arange(128) // 2, 9, 0)
    assert largest_difference(frame[9], expected) == 0


@pytest.mark.parametrize(
    "job", ["mode7 --line 0.29861 --height 100", "road --stripes 1000 --filter area"]
)
def test_the_row_under_the_horizon_is_drawn(job):
    assert covered(draw_sized(128, 72, f"{job} $SOURCE/samples/track.png -n 1")).all()


def supersample(job):
    """The job at 128x80, with each pixel the mean of 64 by 16 samples."""
    raw = expect(0, f"rasterfx {job} -s 8192x1280 --filter nearest --format rgba -o -").data
    rows = np.frombuffer(raw, np.uint8).reshape(80, 16, 128, 64, 4).sum(axis=1, dtype=np.uint16)
    return rows.sum(axis=2) / (16 * 64)


@pytest.mark.parametrize(
    "job",
    [
        "xexex $SOURCE/samples/bg.png",
        "xexex small.png --edge mirror",
        "mode7 $SOURCE/samples/track.png",
        "mode7 small.png --edge mirror",
        "mode7 $SOURCE/samples/bg.png --move fly",
        "still large.bmp",
        "scroll small.png --direction down",
        "darius small.png --edge transparent",
        "road $SOURCE/samples/road.png --line 0.5",
    ],
)
def test_area_is_close_to_supersampling(job):
    save_picture("small.png", noise(23, 17))
    if "large.bmp" in job:
        save_picture("large.bmp", noise(1500, 700)[..., :3])
    job += " --fit stretch --start 0.377 -n 1 --background black"
    ideal = supersample(job)
    clips = draw_batch(f"{job} -s 128x80 --filter {name}" for name in ("area", "nearest"))
    area, nearest = (np.abs(clip - ideal)[..., :3].sum() for clip in clips)
    assert area < nearest / 5


def test_area_keeps_enlarged_art_crisp():
    stripe = solid(4, 1, BLACK)
    stripe[0, 1, :3] = 200
    save_picture("a.png", stripe)
    (moved,) = draw("scroll a.png --scale 8 --filter area --speed 0.25px/s --start 1 -n 1")
    assert list(moved[3, :, 0]) == [0] * 7 + [50] + [200] * 7 + [150] + [0] * 16


@pytest.mark.parametrize("effect", ["xexex --horizon 0", "mode7 --line -0.01 --fade 0"])
def test_area_keeps_flat_art_flat(effect):
    color = (13, 200, 255, 255)
    save_picture("a.png", solid(301, 203, color))
    frames = draw_sized(97, 60, f"{effect} a.png --filter area -n 3")
    assert largest_difference(frames, [solid(97, 60, color)] * 3) == 0


FLAG_CALLER = """
#include <stdio.h>
int main(void)
{
    rfx_span span;
    row(&(values){.depth = 0.1}, &(rfx_moment){.t = 0.25}, 1, &span);
    printf("%.3f", span.u);
}
"""


def test_the_effect_in_contributing_builds_and_draws():
    (effect,) = re.findall(r"(?ms)^```c\n(.*?)^```$", (SOURCE / "CONTRIBUTING.md").read_text())
    assert effect.count("\n") < 40
    save("flag.c", effect + FLAG_CALLER)
    # The linker drops the node kind, which needs the library.
    succeed(
        "cc -Wall -Wextra -Werror -I$SOURCE/lib -I$SOURCE/lib/include flag.c -lsleef "
        "-fdata-sections -Wl,--gc-sections"
    )
    assert succeed("./a.out") == "-0.100"
