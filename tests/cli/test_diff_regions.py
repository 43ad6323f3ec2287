"""--ignore, for diff and --check."""
import json
import os

import numpy as np
import pytest
from harness import (
    expect,
    is_color,
    load_picture,
    noise,
    notes,
    refuse,
    save,
    save_picture,
    succeed,
)

WIDTH, HEIGHT = 64, 48
STRIPE = (48, 192, 48, 255)


@pytest.fixture(autouse=True)
def pictures(scratch_folder):
    """b.png differs from a.png in 10x6 pixels at 5,7 and in the 16x12 of the last corner."""
    a = noise(WIDTH, HEIGHT)
    b = a.copy()
    b[7:13, 5:15, :3] ^= 128
    b[36:, 48:] = 0
    save_picture("a.png", a)
    save_picture("b.png", b)
    return a, b


def difference(arguments):
    return json.loads(expect(1, f"rasterfx diff {arguments} --json").out)["different"][0]


def test_only_what_lies_outside_the_regions_differs():
    corner = "a.png b.png --ignore 75%,75%,100%,100%"
    assert "same: 1 frame of 64x48; 2 regions ignored" in succeed(
        f"rasterfx diff {corner} --ignore 5,7,10,6"
    )
    assert difference(corner)["box"] == [5, 7, 10, 6]
    assert difference(f"{corner} --ignore 5,7,9,6")["box"] == [14, 7, 1, 6]
    assert difference(f"{corner} --ignore 5,8,10,6 --ignore 0,9,20,2")["pixels"] == 10


@pytest.mark.parametrize("cpu", ["c", "auto"])
def test_the_figures_are_those_of_the_rest_alone(pictures, cpu):
    for name, picture in zip("ab", pictures):
        save_picture(f"{name}-rest.png", picture[:32, :40])
    whole = difference(f"a.png b.png --ignore 40,0,24,48 --ignore 0,32,64,16 --cpu {cpu}")
    assert whole == difference("a-rest.png b-rest.png")
    assert whole["ssim"] < 0.99


def test_in_yuv_a_region_takes_the_chroma_that_it_touches():
    random = np.random.default_rng(1)
    luma, chroma = random.integers(0, 256, (16, 16)), random.integers(0, 256, (2, 8, 8))
    for name in "ab":
        planes = luma.astype(np.uint8).tobytes() + chroma.astype(np.uint8).tobytes()
        save(f"{name}.y4m", b"YUV4MPEG2 W16 H16 F1:1 C420jpeg\nFRAME\n" + planes)
        luma[3:5, 3:5] ^= 64
        chroma[:, 1:3, 1:3] ^= 64
    succeed("rasterfx diff a.y4m b.y4m --ignore 3,3,2,2")
    assert difference("a.y4m b.y4m --ignore 3,3,1,2")["box"] == [4, 2, 2, 4]


def test_the_evidence_stripes_a_region_and_shows_no_heat_in_it():
    expect(1, "rasterfx diff a.png b.png --ignore 48,36,16,12 -o e.png")
    panels = np.split(load_picture("e.png"), 3, axis=1)
    for panel in panels:
        striped = is_color(panel, STRIPE)
        assert striped[36, 48:].all() and striped[36:, 48].all()
        assert 0 < striped[37:47, 49:63].mean() < 0.3
        assert not striped[:36].any()
    assert (panels[2][7:13, 5:15, 0] == 255).all()
    assert panels[2][36:, 48:, 0].max() == STRIPE[0]


@pytest.mark.parametrize(
    "regions, status",
    [
        ("[[5, 7, 10, 6], [48, 36, 16, 12]]", 0),
        ("['5,7,10,6', '48,36,16,12']", 0),
        ("[5, 7, 59, 41]", 0),
        ("[5, 7, 10, 6]", 1),
    ],
)
def test_a_film_and_a_batch_take_one_region_or_a_list(regions, status):
    keys = f"check: a.png, ignore: {regions}"
    save("film.yaml", f"{{{keys}, shots: [{{layers: [{{input: b.png}}]}}]}}")
    save("batch.yaml", f"- {{effect: still, input: b.png, {keys}}}")
    expect(status, "rasterfx render film.yaml")
    expect(status, "rasterfx batch batch.yaml")


def test_what_cannot_be_ignored_is_refused():
    diff, check = "rasterfx diff a.png b.png", "rasterfx still a.png --check"
    refuse("four lengths", f"{diff} --ignore 1,2,3")
    refuse("holds no pixel of the 64x48 frame", f"{diff} --ignore 64,0,8,8")
    refuse("holds no pixel", f"{check} a.png --ignore 0,0,0,8 -o out.png")
    assert not os.path.exists("out.png")
    refuse("covers the whole", f"{diff} --ignore 0,0,50%,48 --ignore 32,0,32,48")
    refuse("--ignore needs a reference", "rasterfx still a.png --ignore 0,0,8,8 -o out.png")
    hashes = f"{check} a.framehash -n 1"
    notes(f"{hashes} --update")
    for update in ["--update", ""]:
        refuse(
            "a.framehash: a hash list has no pixels to leave out with --ignore",
            f"{hashes} --ignore 0,0,8,8 {update}",
        )
