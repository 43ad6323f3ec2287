"""Videos, animations, sequences and pipes as inputs."""
import itertools
import json
import os
import shutil
import struct
from pathlib import Path

import numpy as np
import pytest
from clips import draw_batch, encode_each, plan_batch
from features import EFFECTS
from harness import (
    SAMPLE_RATE,
    SHARED,
    covered,
    decode,
    decode_all,
    draw,
    draw_film,
    draw_sized,
    largest_difference,
    listen,
    load_picture,
    needs_shared,
    noise,
    refuse,
    save,
    save_picture,
    solid,
    succeed,
)


def save_counter(rate, frames):
    """Gives it as ffmpeg's input. Frame n is a flat grey of 16 + 4 (n mod 56), so that it can be
    told after lossy coding."""
    save("counter.rgb", b"".join(bytes([16 + 4 * (n % 56)]) * 32 * 32 * 3 for n in range(frames)))
    return f"-f rawvideo -pix_fmt rgb24 -s 32x32 -r {rate} -i counter.rgb"


def encode_counter(rate, frames, outputs):
    succeed(f"ff {save_counter(rate, frames)} {outputs}")


def numbers_in(frames):
    return [round((grey - 16) / 4) for grey in frames[:, 5, 5, 1]]


def numbers_shown(arguments):
    return numbers_in(draw_sized(32, 32, f"still {arguments}"))


def test_every_frame_shows_once_at_the_nominal_rate():
    kinds = ["mp4", "mkv", "ts", "flv", "avi", "h264", "nut"]
    codings = [f"-c:v libx264 -qp 1 -pix_fmt yuv444p a.{kind}" for kind in kinds]
    names = encode_each(save_counter("30000/1001", 40), codings)
    plans = plan_batch(f"still {name} -o {name}.mp4" for name in names)
    clips = draw_batch(f"still {name} --loops 2" for name in names)
    for name, planned, clip in zip(names, plans, clips):
        assert (planned["frames"], planned["fps"]) == (40, pytest.approx(30000 / 1001)), name
        assert numbers_in(clip) == [*range(40)] * 2, name


@pytest.mark.parametrize(
    "output",
    ["-c:v libx264 -qp 1 -pix_fmt yuv420p -f mpeg", "-q:v 1 -f mpeg", "-q:v 1 -f avi"],
)
def test_a_stream_with_few_times_is_whole(output):
    encode_counter(25, 40, f"{output} - > streamed")
    assert numbers_shown("streamed") == [*range(40)]


def test_joined_streams_are_whole():
    encode_counter(25, 20, "-q:v 1 1.ts")
    encode_counter(25, 40, "-ss 0.8 -output_ts_offset 0.84 -q:v 1 2.ts")
    succeed("cat 1.ts 2.ts > joined.ts")
    assert numbers_shown("joined.ts") == [*range(40)]


@pytest.mark.parametrize("codec, name", [("libx264 -qp 1", "a.mp4"), ("ffv1", "a.mkv")])
def test_frames_are_picked_by_their_times(codec, name):
    # Frame n starts at n * n / 100 s.
    encode_counter(100, 10, f"-vf setpts=N*N -fps_mode passthrough -c:v {codec} {name}")
    assert numbers_shown(f"{name} -r 50 -n 41") == [int((2 * n) ** 0.5) for n in range(41)]


@pytest.mark.parametrize(
    "command",
    [
        "ff -r 10 -i f%d.png -lavfi 'split[a][b];[a]palettegen[p];[b][p]paletteuse' "
        "-final_delay 50 a.gif",
        "ff -r 10 -i f%d.png -final_delay 1/2 a.apng",
        "img2webp -d 100 f1.png f2.png -d 500 f3.png -o a.webp",
    ],
    ids=["gif", "apng", "webp"],
)
def test_an_animation_holds_its_last_frame_and_loops(command):
    encode_counter(10, 3, "f%d.png")
    succeed(command)
    name = command.split()[-1]
    assert len(numbers_shown(name)) == 42
    lap = [0, 0, 1, 1] + [2] * 10
    assert numbers_shown(f"{name} -r 20 -d 2") == (lap * 3)[:40]


def test_delays_of_a_sixtieth_do_not_drift():
    encode_counter(60, 100, "a.apng")
    assert numbers_shown("a.apng") == [n % 56 for n in range(100)]


@pytest.mark.parametrize(
    "output, command",
    [
        ("f/%03d.png", "rasterfx still f -r 10"),
        ("f/%03d.png", "rasterfx still f/%03d.png --sequence-fps 10"),
        ("f/%03d.png", "cat f/*.png | rasterfx still - -r 10"),
        ("-q:v 1 -f image2pipe jpegs", "cat jpegs | rasterfx still - -r 10"),
        ("-pix_fmt yuv444p a.y4m", "cat a.y4m | rasterfx still -"),
        ("-c:v libx264 -qp 1 a.mp4", "cat a.mp4 | rasterfx still -"),
        ("-c:v libx264 -qp 1 a.mp4", "rasterfx still - < a.mp4"),
        ("-c:v ffv1 a.nut", "rasterfx still <(cat a.nut)"),
    ],
)
def test_sequences_and_pipes_are_videos_too(output, command):
    os.mkdir("f")
    encode_counter(10, 12, output)
    succeed(f"{command} -o once.mkv")
    succeed(f"{command} -d 3 -o looped.mkv")
    once, looped = map(numbers_in, decode_all("once.mkv", "looped.mkv"))
    assert once == [*range(12)] and looped == [n % 12 for n in range(30)]


def test_an_endless_pipe_is_read_only_as_far_as_it_is_needed():
    endless = "ff -f lavfi -i testsrc=s=32x32 -pix_fmt yuv420p -f yuv4mpegpipe -"
    succeed(f"rasterfx scroll - -d 1 -o a.gif < <({endless})")
    assert len(decode("a.gif")) == 25


def test_a_sequence_is_neither_overwritten_nor_mixed_in_size():
    os.mkdir("f")
    encode_counter(10, 12, "f/%03d.png")
    refuse("would overwrite the input", "rasterfx scroll f -n 13 -o f/%03d.png")
    save_picture("f/013.png", solid(3, 3, 0))
    refuse("it is 3x3, but the sequence starts at 32x32", "rasterfx scroll f -o a.mkv")


@pytest.mark.parametrize(
    "name, encoding",
    [
        ("a.mp4", "-x264-params open-gop=1"),
        ("a.mkv", ""),
        ("a.ts", ""),
        ("a.webm", "-c:v libvpx-vp9 -cpu-used 8"),
    ],
)
def test_seeking_and_threads_change_no_frame(name, encoding):
    succeed(f"ff -f lavfi -i testsrc2=s=64x48:r=10:d=20 -g 15 {encoding} {name}")
    whole = draw_sized(64, 48, f"still {name}")
    assert len(whole) == 200
    # Jobs would share one file's decoder, so each has a copy to seek in afresh.
    frames = range(45, 200, 29)
    copies = {frame: shutil.copy(name, f"{frame}{name}") for frame in frames}
    jobs = [f"still {copy} --start {frame + 400}/10 -n 1" for frame, copy in copies.items()]
    for frame, (sought,) in zip(frames, draw_batch(jobs)):
        assert largest_difference(sought, whole[frame]) == 0, frame
    assert largest_difference(draw_sized(64, 48, f"still {name} --start 15"), whole[150:]) == 0

    succeed(f"rasterfx darius {name} -j 1 -d 25 -o a.gif -o a.framehash")
    succeed(f"rasterfx darius {name} -j 7 -d 25 -o b.gif --check a.framehash")
    succeed("cmp a.gif b.gif")


def display_matrix(cosine, sine):
    """A clockwise turn, as a track's header holds it. Each ffmpeg has its own way to write one."""
    return struct.pack(">9i", *np.array([cosine, sine, 0, -sine, cosine, 0, 0, 0]) << 16, 1 << 30)


@pytest.mark.parametrize("right_turns, cosine, sine", [(1, 0, 1), (2, -1, 0), (3, 0, -1)])
def test_a_video_is_upright(right_turns, cosine, sine):
    picture = noise(24, 16)
    save_picture("a.png", picture)
    succeed("ff -i a.png -c:v png a.mov")
    before, _, after = Path("a.mov").read_bytes().rpartition(display_matrix(1, 0))
    save("a.mov", before + display_matrix(cosine, sine) + after)
    assert largest_difference(draw("still a.mov"), [np.rot90(picture, -right_turns)]) == 0


def test_a_video_has_square_pixels():
    save_picture("a.png", noise(24, 16))
    succeed("ff -i a.png -c:v png -vf setsar=2 a.mov")
    assert draw("still a.mov").shape == (1, 16, 48, 4)


def assert_color_survives(color, codings, levels):
    """Each coding has its own tolerance."""
    save_picture("a.png", solid(16, 16, color))
    clips = draw_batch(f"still {name} -n 1" for name in encode_each("-i a.png", codings))
    for coding, most, (frame,) in zip(codings, levels, clips, strict=True):
        assert largest_difference(frame[7, 7], color) <= most, coding


def test_range_and_matrix_are_honoured():
    codings = [
        "-vf scale=out_color_matrix=bt709 -colorspace bt709 -pix_fmt yuv420p",
        "-pix_fmt yuv422p",
        "-pix_fmt yuv422p10le",
        "-vf scale=out_color_matrix=bt709,setsar=4/3 -colorspace bt709 -pix_fmt yuv420p",
        "-vf scale=out_range=pc,setsar=4/3 -color_range pc -pix_fmt yuv420p10le",
        "-vf scale=1280:720:out_color_matrix=bt709 -pix_fmt yuv420p",
        "-vf scale=out_color_matrix=bt709:out_range=pc -colorspace bt709 -color_range pc "
        "-pix_fmt yuv444p",
        "-vf scale=out_color_matrix=bt2020:out_range=pc -colorspace bt2020nc -color_range pc "
        "-pix_fmt yuv420p10le",
    ]
    outputs = [f"{coding} -c:v ffv1 a.mkv" for coding in codings]
    assert_color_survives((40, 200, 90, 255), outputs, [2] * len(outputs))


def test_alpha_is_honoured():
    levels = {
        "-c:v libvpx-vp9 -lossless 1 a.webm": 2,
        "-c:v qtrle a.mov": 0,
        "-c:v prores_ks -pix_fmt yuva444p10le a.mov": 2,
    }
    assert_color_survives((40, 200, 90, 128), levels, levels.values())


def test_chroma_is_enlarged_as_zscale_does_it():
    succeed(
        "ff -f lavfi -i mandelbrot=s=98x62,gblur=sigma=2 -frames:v 1 -pix_fmt yuv420p "
        "-chroma_sample_location center -c:v ffv1 a.mkv"
    )
    to_rgb = "zscale=min=170m:rin=limited:cin=center:f=bilinear:m=gbr:r=full,format=gbrp"
    succeed(f"ff -i a.mkv -vf {to_rgb} a.png")
    assert largest_difference(draw("still a.mkv"), [load_picture("a.png")]) <= 1


def assert_same_without_simd(picture, codings):
    save_picture("b.png", picture)
    jobs = [f"still {name}" for name in encode_each("-i b.png", codings)]
    for coding, plain, usual in zip(codings, draw_batch(jobs, "--cpu c"), draw_batch(jobs)):
        assert np.array_equal(plain, usual), coding


def test_chroma_of_an_odd_size_is_the_same_without_simd():
    assert_same_without_simd(noise(97, 61), ["-pix_fmt yuv420p -c:v ffv1 b.mkv"])


def test_hdr_and_wide_gamuts_are_mapped():
    spaces = [
        ("t=smpte2084:p=2020:m=2020_ncl:npl=203", 2),
        # zscale applies HLG's gamma to each channel, and the standard to their luminance.
        ("t=arib-std-b67:p=2020:m=2020_ncl:npl=203", 10),
        ("t=iec61966-2-1:p=smpte432:m=709", 2),
    ]
    from_srgb = "zscale=tin=iec61966-2-1:pin=709:min=gbr:rin=full:r=limited"
    levels = {
        f"-vf format=gbrp,{from_srgb}:{space},format=yuv444p{depth}le -c:v ffv1 a.mkv": most
        for space, most in spaces
        for depth in (10, 12)
    }
    assert_color_survives((150, 110, 70, 255), levels, levels.values())
    assert_same_without_simd(noise(38, 10), levels)


def test_a_rare_matrix_is_refused():
    succeed(
        "ff -f lavfi -i color=s=16x16:d=0.04 -pix_fmt yuv444p -colorspace ycgco -c:v ffv1 a.mkv"
    )
    refuse("unsupported matrix ycgco", "rasterfx still a.mkv -o a.gif")


@pytest.fixture
def sliding_noise(scratch_folder):
    """It is a.mov, at 2 frames a second, and f0.png to f7.png. Every frame has the same colours,
    since cycle takes a video's palette from its first."""
    for n in range(8):
        save_picture(f"f{n}.png", np.roll(noise(48, 32)[..., :3], -6 * n, axis=1))
    succeed("ff -r 2 -i f%d.png -c:v png a.mov")


def test_every_effect_reads_the_frame_of_its_moment(sliding_noise):
    job = {"start": 2.5, "frames": 1, "filter": "linear"}
    of_video, of_still = (
        draw_batch([dict(job, effect=effect, input=name) for effect in EFFECTS])
        for name in ("a.mov", "f5.png")
    )
    for effect, a, b in zip(EFFECTS, of_video, of_still):
        assert largest_difference(a, b) == 0, effect


def test_a_layer_reads_the_frame_of_its_moment(sliding_noise):
    film = "shots: [{duration: 1}, {duration: 2, layers: [{input: a.mov, from: 0.5, skip: 2}]}]"
    assert largest_difference(draw_film(film)[4], load_picture("f5.png")) == 0


def encode_click(sample, seconds, input_options, output):
    """Two seconds of pictures, with sound that is silent but for one sample at half scale."""
    click = f"aevalsrc=eq(n\\,{sample})/2:s={SAMPLE_RATE}:d={seconds}"
    succeed(
        f"ff -f lavfi -i testsrc=s=32x32:r=10:d=2 {input_options} -f lavfi -i '{click}' {output}"
    )


@pytest.mark.parametrize("command", ["rasterfx scroll a.mkv", "cat a.mkv | rasterfx scroll -"])
def test_a_videos_sound_stays_in_step(command):
    # The sound starts 0.5 s into the pictures, and ends before them.
    encode_click(12000, 1, "-itsoffset 0.5", "-c:v ffv1 -c:a flac a.mkv")
    succeed(f"{command} --loops 2 -o b.mkv")
    laps = np.zeros((2, 2 * SAMPLE_RATE))
    laps[:, 36000] = 0.5
    assert largest_difference(listen("b.mkv")[:, 0], laps.ravel()) == 0


def test_sound_stays_in_step_with_reordered_frames():
    encode_click(36000, 2, "", "-c:v libx264 -c:a pcm_s16le a.avi")
    succeed("rasterfx still a.avi -o b.mkv")
    assert listen("b.mkv")[36000, 0] == 0.5


def test_mute_is_reported():
    encode_click(12000, 1, "-itsoffset 0.5", "-c:v ffv1 -c:a flac a.mkv")
    report = json.loads(succeed("rasterfx scroll a.mkv --mute -o b.mp4 --json"))
    assert report["outputs"][0]["sound"] is False


@pytest.mark.parametrize("output", ["b.gif", "b.apng"])
def test_a_gif_that_starts_opaque_keeps_its_later_alpha(output):
    dot = r"\( xc:none -fill blue -draw 'point 0,0' \)"
    succeed(f"convert -delay 10 -dispose background -size 8x8 xc:red {dot} a.gif")
    succeed(f"rasterfx still a.gif -r 10 -o {output}")
    assert covered(decode(output)[1]).mean() == 1 / 64


def without_repeats(frames):
    return [key for key, _ in itertools.groupby(hash(frame.tobytes()) for frame in frames)]


@needs_shared
@pytest.mark.parametrize(
    "name",
    [
        "art/campfire.gif",
        "art/car_turntable.gif",
        "images/gif/mixed-disposal.gif",
        "images/gif/dispose_prev.gif",
        "images/apng/ball.png",
        "images/apng/dispose_op_previous.png",
    ],
)
def test_corpus_animations_match_other_readers(name):
    path = SHARED / "corpus" / name
    ours, theirs = draw(f"still '{path}' -r 50"), decode(path)
    assert ours.shape[1:] == theirs.shape[1:]
    assert without_repeats(ours) == without_repeats(theirs)
