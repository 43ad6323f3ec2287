"""MP4 and y4m output, decoded and probed with ffmpeg."""
import os
from pathlib import Path

import numpy as np
import pytest
from clips import decode_accurately, from_channels, mean_difference, probe_streams
from harness import (
    BLACK,
    BLUE,
    GREEN,
    decode,
    draw_sized,
    expect,
    largest_difference,
    load_picture,
    noise,
    probe,
    refuse,
    save_picture,
    solid,
    succeed,
)

# Half a level for rounding, and a little for fixed point.
ROUNDING = 0.52


@pytest.fixture(autouse=True)
def smooth_picture(scratch_folder):
    y, x = np.ogrid[:64, :96]
    save_picture("in.png", from_channels(5 * abs(x - 48), 4 * y, 128))


def read_planes(path):
    """The decoder's own bytes, frame after frame."""
    result = expect(0, f"ff -xerror -i {path} -fps_mode passthrough -f rawvideo -")
    assert result.err == ""
    return np.frombuffer(result.data, np.uint8)


def to_bt709(picture):
    """Y, Cb and Cr at limited range, for every pixel."""
    red, green, blue, _ = np.moveaxis(picture / 255, -1, 0)
    luma = 0.2126 * red + 0.7152 * green + 0.0722 * blue
    return 16 + 219 * luma, 128 + 224 * (blue - luma) / 1.8556, 128 + 224 * (red - luma) / 1.5748


def with_last_row_and_column_twice(plane):
    return np.pad(plane, (0, 1), mode="edge")


def test_colors_are_bt709_and_tagged():
    save_picture("green.png", solid(16, 16, GREEN))
    succeed("rasterfx scroll green.png -n 2 -o a.mp4")
    assert largest_difference(read_planes("a.mp4")[[0, 256, 320]], [173, 42, 26]) <= 1
    tags = "color_range,color_space,color_transfer,color_primaries,chroma_location"
    assert probe_streams("a.mp4", f"codec_name,pix_fmt,{tags}") == [
        "h264,yuv420p,tv,bt709,iec61966-2-1,bt709,center"
    ]


def test_y4m_follows_the_standard_at_odd_sizes():
    picture = noise(137, 89)
    save_picture("in.png", picture)
    succeed("rasterfx scroll in.png --speed 0 -n 40 -o - > a.y4m")
    luma, *chroma = to_bt709(picture)
    halved = [with_last_row_and_column_twice(c).reshape(45, 2, 69, 2).mean((1, 3)) for c in chroma]
    frame = np.concatenate([luma, *halved], axis=None)
    assert largest_difference(read_planes("a.y4m"), np.tile(frame, 40)) <= ROUNDING


def test_an_odd_size_is_padded_and_not_resampled():
    picture = noise(137, 89, colors=16)
    save_picture("in.png", picture)
    succeed("rasterfx scroll in.png -n 1 --crf 0 -o a.mp4 -o a.gif -o a.png")
    assert probe_streams("a.mp4", "width,height") == ["138,90"]
    assert largest_difference(decode("a.gif"), [picture]) == 0
    assert largest_difference(load_picture("a.png"), picture) == 0
    luma = with_last_row_and_column_twice(to_bt709(picture)[0])
    assert largest_difference(read_planes("a.mp4")[: luma.size], luma.ravel()) <= ROUNDING


@pytest.mark.parametrize(
    "options, color, levels", [("", BLACK, 2), ("--background '#00f'", BLUE, 3)]
)
def test_hidden_color_never_shows(options, color, levels):
    save_picture("in.png", solid(16, 16, (255, 0, 0, 0)))
    succeed(f"rasterfx scroll in.png -n 1 {options} -o a.mp4")
    assert largest_difference(decode_accurately("a.mp4"), [solid(16, 16, color)]) <= levels


# Short clips, then a lap of 60 repeated with tails of 0, 1, 2 and 3 frames.
@pytest.mark.parametrize("frames", [1, 2, 3, 60, 120, 181, 182, 183])
def test_every_length_has_its_frames_and_duration(frames):
    job = f"scroll in.png --speed 0.5 -r 30 -n {frames}"
    succeed(f"rasterfx {job} -o a.mp4")
    *stream, duration = probe("a.mp4", "stream=avg_frame_rate,start_time,duration:format=duration")
    assert stream == ["30/1", "0.000000", f"{frames / 30:.6f}"]
    assert float(duration) == pytest.approx(frames / 30, abs=1e-5)
    decoded = decode_accurately("a.mp4")
    assert len(decoded) == frames
    assert mean_difference(decoded, draw_sized(96, 64, job)) < 2


def test_later_laps_repeat_the_first_and_seek_exactly():
    succeed("rasterfx darius in.png --loops 3 -o a.mp4")
    laps = read_planes("a.mp4").reshape(3, 120, -1)
    assert (laps == laps[0]).all()
    sought = expect(0, "ff -ss 4.5 -i a.mp4 -frames:v 1 -f rawvideo -").data
    assert sought == laps[2, 30].tobytes()


def test_a_still_picture_fills_its_duration():
    succeed("rasterfx darius in.png --speed 0 -d 20 -r 29.97 -o a.mp4")
    assert probe_streams("a.mp4", "avg_frame_rate,nb_read_frames") == ["30000/1001,599"]


def test_the_index_comes_first_even_through_a_pipe():
    succeed("rasterfx xexex in.png -o a.mp4")
    file = Path("a.mp4").read_bytes()
    assert expect(0, "rasterfx xexex in.png -o - --format mp4").data == file
    assert file.index(b"moov") < file.index(b"mdat")


def test_crf_sets_the_quality():
    succeed("rasterfx xexex in.png -o fine.mp4 --crf 10.5")
    succeed("rasterfx xexex in.png -o rough.mp4 --crf 40")
    assert os.path.getsize("fine.mp4") > 2 * os.path.getsize("rough.mp4")


@pytest.mark.parametrize(
    "options, entry, stream",
    [
        ("--preset ultrafast --loops 2", "profile", "Constrained Baseline,240"),
        ("--codec-option profile=main --codec-option g=1 --loops 2", "profile", "Main,240"),
        ("--codec mpeg4 --codec-option bf=2 -d 5", "codec_name", "mpeg4,300"),
    ],
)
def test_encoder_options_take_effect(options, entry, stream):
    succeed(f"rasterfx xexex in.png -o a.mp4 {options}")
    assert probe_streams("a.mp4", f"{entry},nb_read_frames") == [stream]


@pytest.mark.parametrize(
    "options, message",
    [
        ("--preset meduim", "did you mean 'medium'"),
        ("--codec x264", "did you mean 'libx264'"),
        ("--codec-option nonsense=1", "has no option 'nonsense'"),
        ("--codec-option x264-params=nonsense=1", "nonsense"),
        ("--codec-option pixel_format=yuv422p", "pixel_format cannot be set"),
        ("--codec-option tune=anim", "did you mean 'animation'"),
        ("-n 1e8 -r 1000 --dry-run", "limit of 50000000 frames"),
        ("--codec-option tune --dry-run", "KEY=VALUE"),
        ("-o c.mp4 --codec mpeg4", "one video output"),
    ],
)
def test_bad_encoder_options_are_refused(options, message):
    refuse(message, f"rasterfx xexex in.png -o b.mp4 {options}")
