"""x264's settings follow from how each segment moves, within one track."""
import re
from pathlib import Path

import numpy as np
import pytest
from harness import notes, probe, save, succeed

SIZE = (320, 192)
FRAMES = 36
STAGE = "$SOURCE/samples/stage.png"


@pytest.fixture(autouse=True)
def picture(scratch_folder):
    succeed(f"ff -i {STAGE} -vf scale={SIZE[0]}:{SIZE[1]}:flags=lanczos a.png")


def scroll(pixels_a_second, **more):
    return {"effect": "scroll", "speed": f"{pixels_a_second}px/s", **more}


KINDS = [
    scroll(80),
    {"effect": "xexex"},
    {},
    {"effect": "grain"},
    scroll(72),
    scroll(1800, direction="up"),
    {"zoom": {"0s": 1, "0.6s": 1.2}},
]


def save_film(kinds, fps=60):
    shots = [{"duration": FRAMES / fps, "layers": [{"input": "a.png", **k}]} for k in kinds]
    save("film.json", {"fps": fps, "shots": shots})


def psnr_of_frames(video, reference):
    succeed(f"ff -i {video} -i {reference} -lavfi psnr=f=psnr.txt -f null -")
    return np.array(re.findall(r"psnr_avg:(\S+)", Path("psnr.txt").read_text()), float)


def picture_types(path):
    return "".join(probe(path, "frame=pict_type"))


@pytest.mark.parametrize("options", ["", "--crf 0", "--crf 1"])
def test_every_tuning_fits_one_track(options):
    save_film(KINDS)
    succeed(f"rasterfx render film.json {options} -o a.mp4")
    assert notes("ff -xerror -err_detect explode -i a.mp4 -f null -") == ""
    for field in ("pts", "dts"):
        times = np.array(probe("a.mp4", f"packet={field}"), int)
        assert len(times) == FRAMES * len(KINDS) and len(set(np.diff(np.sort(times)))) == 1


def test_bytes_do_not_depend_on_threads_or_cpu():
    save_film(KINDS)
    succeed(
        "rasterfx render film.json -s 192x1088 --threads 1 --cpu c -o a.mp4;"
        "for n in 5 32; do rasterfx render film.json -s 192x1088 --threads $n -o b.mp4;"
        "cmp a.mp4 b.mp4; done"
    )


@pytest.mark.parametrize("speed, stride", [(75, 4), (72, 5), (70, 6), (1220, 3)])
def test_p_frames_fall_where_a_scroll_has_moved_whole_pixels(speed, stride):
    succeed(f"rasterfx scroll a.png --speed {speed}px/s -n 31 -o a.mp4")
    assert picture_types("a.mp4").startswith("I" + ("B" * (stride - 1) + "P") * 5)


@pytest.mark.parametrize("fps", [30, 60])
def test_quality_is_even_from_one_tuning_to_the_next(fps):
    """The picture hardly moves, so only the tuning differs."""
    save_film([scroll(1), {"effect": "custom", "u": "u + t / 1000"}, {}], fps)
    succeed("rasterfx render film.json -o a.mp4 -o a.y4m")
    means = psnr_of_frames("a.mp4", "a.y4m").reshape(-1, FRAMES).mean(axis=1)
    assert means.min() > 40 and np.ptp(means) < 3


def test_a_fast_vertical_scroll_costs_as_little_as_one_across():
    succeed(
        "ff -i a.png -vf scale=320:1280 tall.png; ff -i tall.png -vf transpose wide.png;"
        "rasterfx scroll tall.png --direction up --speed 1440px/s -n 36 -o up.mp4;"
        "rasterfx scroll wide.png --speed 1440px/s -n 36 -o left.mp4"
    )
    assert Path("up.mp4").stat().st_size < 1.3 * Path("left.mp4").stat().st_size


@pytest.mark.parametrize("option", ["bf=0", "x264-params=bframes=0", "profile=baseline"])
def test_a_codec_option_outranks_the_tuning(option):
    save_film(KINDS[:3])
    succeed(f"rasterfx render film.json --codec-option {option} -o a.mp4")
    assert picture_types("a.mp4") == ("I" + "P" * (FRAMES - 1)) * 3


def test_crf_orders_quality_and_0_is_lossless():
    job = "rasterfx scroll a.png --speed 75px/s -n 24"
    succeed(f"{job} -o a.y4m -o a.mp4; for q in 0 2 20 30; do {job} --crf $q -o $q.mp4; done")
    scores = [psnr_of_frames(f"{crf}.mp4", "a.y4m").mean() for crf in (0, 2, 20, 30)]
    assert np.inf == scores[0] > scores[1] > scores[2] > scores[3]
    succeed("cmp a.mp4 20.mp4")
