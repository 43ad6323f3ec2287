"""Sound: its level, its loops, files that are cut short, and the choice of a track."""
import struct
from pathlib import Path

import numpy as np
import pytest
from harness import SAMPLE_RATE as RATE
from harness import largest_difference, listen, notes, refuse, save, save_picture, solid, succeed

STEP = 1 / 32768
STILL = "rasterfx still a.png -r 5"


@pytest.fixture(autouse=True)
def picture(scratch_folder):
    save_picture("a.png", solid(16, 16, "red"))


def make(name, formula, seconds=1, rate=RATE, options=""):
    succeed(f"ff -f lavfi -i 'aevalsrc={formula}:s={rate}:d={seconds}' {options} {name}")


def render(options):
    succeed(f"{STILL} {options} -o o.mkv --replace")
    return listen("o.mkv")


def tone(hertz, count, level=0.5):
    return level * np.sin(2 * np.pi * hertz * np.arange(count) / RATE)


def test_sixteen_bits_come_out_as_they_went_in():
    samples = np.random.default_rng(1).integers(-32768, 32768, (RATE, 2)).astype("<i2")
    samples[:2] = [[-32768, 32767], [32767, -32768]]
    save("a.raw", samples.tobytes())
    succeed("ff -f s16le -ar 48000 -ac 2 -i a.raw a.wav")
    assert np.array_equal(render("-d 1 --audio a.wav") * 32768, samples)


@pytest.mark.parametrize("rate", [RATE, 44100])
@pytest.mark.parametrize("level, gain", [(4, 0.125), (0.005, 100)])
def test_nothing_is_rounded_or_clipped_before_the_gain(rate, level, gain):
    make("a.wav", f"{level}*sin(2*PI*200*t)", rate=rate, options="-c:a pcm_f32le")
    heard = render(f"-d 1 --audio a.wav --audio-gain {gain}")[:, 0]
    assert largest_difference(heard[50:-50], tone(200, RATE)[50:-50]) < 2 * STEP


def test_surround_is_mixed_down_at_its_level():
    make("a.wav", "0.4|0.1|0.2|0.3|0.1|0:c=5.1")
    wanted = [0.4 + 0.3 * 0.5**0.5, 0.1 + 0.2 * 0.5**0.5]
    assert largest_difference(render("-d 1 --audio a.wav")[100], wanted) < 2 * STEP


def test_a_loud_passage_is_turned_down_and_the_rest_is_not():
    make("a.wav", r"(0.25+0.55*between(t\,1\,1.5))*sin(2*PI*100*t)", 2)
    heard, source = render("-d 2 --audio a.wav --audio a.wav")[:, 0], listen("a.wav")[:, 0]
    quiet = np.r_[: RATE - 1024, int(1.7 * RATE) : 2 * RATE]
    assert largest_difference(heard[quiet], 2 * 2**0.5 * source[quiet]) < STEP
    loud = slice(RATE + 1024, RATE * 3 // 2)
    assert largest_difference(heard[loud], tone(100, 2 * RATE, 1)[loud]) < 0.001


def test_any_part_of_a_limited_mix_has_the_same_samples():
    make("a.wav", "sin(7*t)*sin(900*t)*random(0)", 0.7123, 44100)
    track = {"input": "a.wav", "gain": 3, "loop": True}
    save("f.json", {"size": "16x16", "fps": 5, "audio": track, "shots": [{"duration": 2}] * 2})
    succeed(
        """film="rasterfx render f.json"; $film -o all.mkv -o all.mp4; $film --shot 2 -o shot.mkv
        $film --start 1.2 -d 1 -o start.mkv
        for k in 1 2 3; do $film --shard $k/3 -o $k.mkv -o $k.mp4; done
        for x in mkv mp4; do rasterfx join [123].$x -o joined.$x; done; cmp all.mkv joined.mkv"""
    )
    whole = listen("all.mkv")
    assert np.array_equal(listen("shot.mkv"), whole[2 * RATE :])
    assert np.array_equal(listen("start.mkv"), whole[57600 : 57600 + RATE])
    assert np.array_equal(listen("joined.mp4"), listen("all.mp4"))


@pytest.mark.parametrize(
    "name, rate",
    [(name, 44100) for name in "a.wav a.flac a.m4a a.mp3 a.ogg".split()]
    + [(name, RATE) for name in "a.m4a a.opus a.webm a.ogg".split()],
)
@pytest.mark.parametrize("count", [49 * 409, 49 * 1429])
def test_a_loop_has_no_gap_and_does_not_drift(name, rate, count):
    hertz = 500 * rate / count
    make(name, f"0.5*sin(2*PI*{hertz}*t)", 2, rate, f"-af atrim=end_sample={count}")
    heard = render(f"-d 6 --audio {name} --audio-loop")[:, 0]
    laps = 3 * count * RATE // rate  # three are a whole number of samples
    assert np.array_equal(heard[laps:], heard[:-laps])
    error = heard - tone(hertz, 6 * RATE)
    assert np.abs(error).max() < 3 * STEP if name in ("a.wav", "a.flac") else error.std() < 0.1


def test_itunes_padding_is_left_out_of_a_loop():
    make("a.m4a", "0.5*sin(2*PI*200*t)", 1, 44100, "-af apad=pad_len=956 -use_editlist 0")

    def box(kind, body):
        return struct.pack(">I", 8 + len(body)) + kind + body

    fields = f" 00000000 {1024:08X} {956:08X} {44100:016X}".encode()
    tag = box(b"mean", bytes(4) + b"com.apple.iTunes") + box(b"name", bytes(4) + b"iTunSMPB")
    tag = box(b"----", tag + box(b"data", struct.pack(">II", 1, 0) + fields))
    data = bytearray(Path("a.m4a").read_bytes())
    for kind in (b"moov", b"udta", b"meta", b"ilst"):  # each ends with the file
        at = data.rindex(kind) - 4
        struct.pack_into(">I", data, at, len(data) - at + len(tag))
    save("a.m4a", bytes(data) + tag)
    heard = render("-d 3 --audio a.m4a --audio-loop")[:, 0]
    assert np.array_equal(heard[:RATE], heard[2 * RATE :])
    assert (heard - tone(200, 3 * RATE)).std() < 0.008


@pytest.mark.parametrize("kind", ["wav", "flac", "au", "matroska -c:a flac"])
def test_a_streamed_file_keeps_its_last_samples(kind):
    make("a.wav", "random(0)-0.5", 0.5)
    succeed(f"ff -i a.wav -f {kind} - | tee piped | {STILL} -d 1 --audio - --audio-loop -o p.mkv")
    wanted = np.tile(render("-d 1 --audio a.wav")[: RATE // 2], (2, 1))
    assert np.array_equal(listen("p.mkv"), wanted)
    assert np.array_equal(render("-d 1 --audio piped --audio-loop"), wanted)


@pytest.mark.parametrize(
    "name",
    "a.flac a.wav a.w64 a.aiff a.au a.caf a.mp3 a.ogg a.opus a.mka a.wv a.wma".split()
    + ["-rf64 always a.wav", "-movflags +faststart a.m4a"],
)
def test_a_file_that_is_cut_short_is_refused(name):
    make(name, "0.5*sin(2000*t)*random(0)", 4, 16000)
    name = name.split()[-1]
    data = Path(name).read_bytes()
    succeed(f"{STILL} -d 5 --audio {name} -o whole.mkv")
    for share in (0.6, 0.95):
        save(name, data[: int(len(data) * share)])
        refuse("cut short", f"{STILL} -d 1 --audio {name} -o o.mkv")
    refuse("cut short", f"{STILL} -d 5 --audio - -o o.mkv < <(cat {name})")


@pytest.mark.parametrize("name", ["a.mp3", "a.flac", "a.m4a", "a.wav", "a.aac"])
def test_tags_and_cover_art_are_no_damage(name):
    make(name, "0.5*sin(2000*t)")
    plain = render(f"-d 2 --audio {name}")
    if name not in ("a.wav", "a.aac"):
        cover = "-map 0 -map 1 -c copy -disposition:v attached_pic"
        succeed(f"ff -i {name} -i a.png {cover} cover.{name}")
        assert np.abs(render(f"-d 2 --audio cover.{name}")).max() > 0.4
    art = np.random.default_rng(1).bytes(60000)
    item = struct.pack("<II", len(art), 2) + b"Cover Art (Front)\0" + art
    footer = b"APETAGEX" + struct.pack("<IIII", 2000, len(item) + 32, 1, 0) + bytes(8)
    ape = item + footer if name in ("a.mp3", "a.aac") else b""
    save(name, Path(name).read_bytes() + ape + b"TAG" + b"title".ljust(125, b"\0"))
    assert np.array_equal(render(f"-d 2 --audio {name}"), plain)


def record(first):
    """Three tracks at steady levels. The second is silent for its first second."""
    levels = (first, r"0.2*gte(t\,1)", 0.3)
    sounds = " ".join(f"-f lavfi -i 'aevalsrc={level}:s=48000:d=2'" for level in levels)
    succeed(
        f"ff -f lavfi -i color=s=16x16:r=5:d=2 {sounds} -map 0 -map 1 -map 2 -map 3 -c:a flac "
        "-metadata:s:a:1 title=Mic -metadata:s:a:2 language=fra v.mkv"
    )


def level_of(arguments):
    succeed(f"rasterfx {arguments} -o o.mkv --replace")
    return round(float(listen("o.mkv")[-1, 0]), 3)


def test_the_default_track_is_played_unless_it_is_silent():
    record(0.1)
    assert level_of("still v.mkv") == 0.1
    succeed("ff -i v.mkv -map 0 -c copy -disposition:a:0 0 -disposition:a:2 default w.mkv")
    assert level_of("still w.mkv") == 0.3
    record(0)
    assert level_of("still v.mkv") == level_of("still a.png -d 2 --audio v.mkv") == 0.2
    assert level_of("still v.mkv --shard 1/2") == 0


def test_the_other_tracks_are_named_once():
    record(0)
    shots = [{"duration": 0.4, "layers": [{"input": "v.mkv", "skip": n / 5}]} for n in range(4)]
    save("f.json", {"audio": "v.mkv", "shots": shots})
    said = notes("rasterfx render f.json -o o.mkv")
    assert said.count("track 2 (Mic), as track 1 is silent") == said.count("1, 3 (fra)") == 1


def test_a_track_is_chosen_by_number_title_or_language():
    record(0.1)
    for track, level in (("3", 0.3), ("mic", 0.2), ("fra", 0.3)):
        assert level_of(f"still v.mkv --track {track}") == level
        assert level_of(f"still a.png -d 2 --audio v.mkv --audio-track {track}") == level
    layer = {"input": "v.mkv", "track": 3}
    save("f.json", {"audio": layer | {"track": "Mic"}, "shots": [{"layers": [layer]}]})
    assert level_of("render f.json") == 0.5
    refuse("it has 1, 2 (Mic), 3 (fra)", "rasterfx still v.mkv --track 4 -o x.mkv")
