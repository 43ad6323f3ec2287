"""What is measured in the whole film's mix: its loudness, and the levels that formulas follow."""
import re

import numpy as np
import pytest
from harness import SAMPLE_RATE as RATE
from harness import (
    draw_sized,
    expect,
    largest_difference,
    listen,
    notes,
    refuse,
    save,
    save_picture,
    solid,
    succeed,
)

STILL = "rasterfx still a.png -r 5"
STEP = 1 / 32768


@pytest.fixture(autouse=True)
def picture(scratch_folder):
    save_picture("a.png", solid(16, 16, "white"))


def seconds(length):
    return np.arange(round(length * RATE)) / RATE


def tone(hertz, length, level=0.1):
    return level * np.sin(2 * np.pi * hertz * seconds(length))


def hits(length):
    """Far more peaky than -14 LUFS has room for."""
    noise = np.convolve(np.random.default_rng(1).uniform(-1, 1, length * RATE), [0.4, 0.4], "same")
    return noise * np.exp(-(seconds(length) % 0.5) / 0.02) + tone(220, length, 0.02)


def save_sound(name, samples):
    save("sound.raw", samples.astype("<f4").tobytes())
    picture = "-f lavfi -i color=s=16x16:r=5 -shortest -c:v ffv1" * name.endswith("mkv")
    succeed(f"ff -f f32le -ar {RATE} -i sound.raw {picture} -c:a pcm_f32le {name}")


def save_film(shots, name="f.json", **keys):
    save(name, {"size": "16x16", "fps": 5, "shots": shots, **keys})


def meter(path):
    """Its loudness and true peak, by FFmpeg."""
    log = expect(0, f"ffmpeg -nostats -i {path} -vn -af ebur128=peak=true -f null -").err
    summary = log[log.rindex("Summary") :]
    return [float(re.search(rf"{key}: +(\S+)", summary)[1]) for key in ("I", "Peak")]


@pytest.mark.parametrize("level, target", [(0.002, -14), (3, -23)])
def test_a_steady_sound_only_changes_its_gain(level, target):
    # Long enough to be measured in two spans, which differ.
    source = np.r_[tone(997, 9, level), tone(997, 3, level / 2)]
    save_sound("a.wav", source)
    assert "note" not in notes(f"{STILL} -d 12 --audio a.wav --loudness {target} -o o.mkv")
    # BS.1770 gives this tone, at full scale in both channels, 0 LUFS. The windows overlap, and so
    # weigh 0.15 s less at each end.
    gain = 10 ** (target / 20) / level / np.sqrt((8.85 + 2.85 / 4) / 11.7)
    assert largest_difference(listen("o.mkv")[:, 0], gain * source) < 0.002 * gain * level


def test_hits_reach_the_target_under_the_ceiling_in_every_format():
    save_sound("a.wav", hits(3))
    names = [f"o.{kind}" for kind in ("mkv", "mov", "mp4", "webm")]
    assert "note" not in notes(f"{STILL} -d 3 --audio a.wav --loudness -14 -o {' -o '.join(names)}")
    for name in names:
        loudness, peak = meter(name)
        assert loudness == pytest.approx(-14, abs=0.21) and -3 < peak < -1


def test_peaks_between_the_samples_count():
    burst = np.sin(np.pi / 2 * np.arange(RATE) + np.pi / 4) * (abs(seconds(1) - 0.5) < 0.001)
    save_sound("a.wav", burst + tone(300, 1, 0.05))
    succeed(f"{STILL} -d 1 --audio a.wav --loudness -14 -o o.mkv")
    assert -3 < meter("o.mkv")[1] < -2


def test_every_part_has_the_samples_of_the_whole():
    save_sound("a.wav", hits(3))
    save_sound("v.mkv", tone(500, 1, 0.1))
    video = {"duration": 1, "layers": [{"input": "a.png"}, {"layers": [{"input": "v.mkv"}]}]}
    faded = {"duration": 1.4, "transition": {"duration": 0.4}, "layers": [{"input": "a.png"}]}
    save_film([video, faded, {"duration": 1}], audio="a.wav", loudness=-14)
    succeed(
        """film="rasterfx render f.json"; $film -o all.mkv -o all.mp4; $film --shot 2 -o shot.mkv
        $film --start 1.2 -d 1 -r 10 --threads 1 --cpu c -o start.mkv; $film --loops 2 -o loops.mkv
        for k in 1 2; do $film --shard $k/2 -o $k.mkv -o $k.mp4; done
        for x in mkv mp4; do rasterfx join [12].$x -o joined.$x; done; cmp all.mkv joined.mkv"""
    )
    whole, inner = listen("all.mkv"), slice(RATE // 10, RATE * 29 // 10)
    assert meter("all.mkv")[0] == pytest.approx(-14, abs=0.11)
    assert np.array_equal(listen("shot.mkv"), whole[28800 : 2 * RATE])
    assert np.array_equal(listen("start.mkv"), whole[57600 : 57600 + RATE])
    assert np.array_equal(listen("loops.mkv")[3 * RATE :][inner], whole[inner])
    assert np.array_equal(listen("joined.mp4"), listen("all.mp4"))


def test_a_part_of_a_video_has_the_gain_of_all_of_it():
    save_sound("v.mkv", np.r_[tone(997, 1, 0.1), tone(997, 1, 0.05)])
    video = "rasterfx still v.mkv --loudness -20"
    succeed(f"{video} -o all.mkv; {video} --start 1.2 -d 0.6 -o part.mkv")
    assert meter("all.mkv")[0] == pytest.approx(-20, abs=0.11)
    assert np.array_equal(listen("part.mkv"), listen("all.mkv")[57600:86400])


@pytest.mark.parametrize("length", [1, 0.2])
def test_a_still_has_the_loudness_of_what_it_plays(length):
    save_sound("a.wav", np.r_[tone(1000, 2, 0.5), tone(1000, 2, 0.01)])
    succeed(f"{STILL} --start 2.4 -d {length} --audio a.wav --loudness -20 -o o.mkv")
    save_film([{}], "inner.json", audio="a.wav", loudness=-20, start=2.4, duration=length)
    save_film([{"duration": length, "layers": [{"film": "inner.json"}]}])
    succeed("rasterfx render f.json -o nested.mkv")
    for name in "o.mkv", "nested.mkv":
        assert abs(listen(name)).max() == pytest.approx(0.1, abs=0.001)


def test_what_is_muted_does_not_count():
    save_sound("v.mkv", tone(500, 1, 0.9))
    save_sound("a.wav", tone(997, 1, 0.01))
    save_film([{"duration": 1, "layers": [{"input": "v.mkv"}]}], audio="v.mkv")
    succeed("cat a.wav | rasterfx render f.json --mute --audio - --loudness -20 -o o.mkv")
    assert largest_difference(listen("o.mkv")[:, 0], tone(997, 1, 0.1)) < 0.0005


def test_a_nested_film_keeps_its_own_loudness():
    save_sound("a.wav", tone(997, 1, 0.01))
    save_film([{"duration": 1}], "inner.json", audio="a.wav", loudness=-20)
    save_film([{"duration": 1, "layers": [{"film": "inner.json", "gain": 2}]}])
    succeed("rasterfx render f.json -o o.mkv")
    assert largest_difference(listen("o.mkv")[:, 0], tone(997, 1, 0.2)) < 0.001


@pytest.mark.parametrize(
    "level, length, note, peak", [(0, 1, "silent", 0), (0.01, 0.2, "under 0.4 s", 0.1)]
)
def test_what_cannot_be_measured_gets_a_note(level, length, note, peak):
    save_sound("a.wav", tone(1000, length, level))
    assert note in notes(f"{STILL} -d {length} --audio a.wav --loudness -20 -o o.mkv")
    assert abs(listen("o.mkv")).max() == pytest.approx(peak, abs=0.001)


def test_a_target_out_of_reach_gets_a_note_and_keeps_the_ceiling():
    save_sound("a.wav", np.arange(RATE) % 12000 == 100)
    said = notes(f"{STILL} -d 1 --audio a.wav --loudness -10 -o o.mkv")
    loudness, peak = meter("o.mkv")
    assert float(re.search(r"reaches (\S+) LUFS", said)[1]) == pytest.approx(loudness, abs=0.11)
    assert peak < -1


def test_a_gain_follows_its_formula_wherever_the_render_starts():
    save_sound("a.wav", tone(300, 1, 0.5))
    save_film([{"duration": 1}], audio={"input": "a.wav", "gain": "= 0.5 + 0.5 * sin(20 * time)"})
    succeed("rasterfx render f.json -o o.mkv; rasterfx render f.json --start 0.2001 -o late.mkv")
    heard, late = listen("o.mkv"), listen("late.mkv")[:30000]
    wanted = tone(300, 1, 0.5) * (0.5 + 0.5 * np.sin(20 * seconds(1)))
    assert largest_difference(heard[:, 0], wanted) < STEP
    assert np.array_equal(late, heard[9605:39605])


BANDS = [
    {"fill": color, "blend": "add", "opacity": f"= {band}"}
    for color, band in [("#f00", "level"), ("#0f0", "bass"), ("#00f", "treble")]
]


def levels(options=""):
    """[hundredth of a second, band]"""
    return draw_sized(2, 2, f"render f.json -r 100 {options}")[:, 0, 0, :3] / 255


def test_each_band_rises_with_its_hit_and_then_falls_steadily():
    gap = np.zeros(RATE // 2)
    save_sound("a.wav", np.r_[gap, tone(50, 0.5, 0.4), gap, tone(8000, 0.5, 0.1), gap])
    save_film([{"duration": 2.5, "layers": BANDS}], audio="a.wav", background="black")
    level, bass, treble = levels().T
    assert bass[:48].max() == 0 and bass[50] > 0.7 and bass[52:98].min() > 0.97
    assert treble[:148].max() < 0.01 and treble[150] > 0.7 and treble[152:198].min() > 0.97
    assert level[170] == pytest.approx(0.25, abs=0.01)
    assert largest_difference(bass[105:140], bass[105] * np.exp(-np.arange(35) / 15)) < 0.01


def test_an_empty_band_stays_near_nothing():
    save_sound("a.wav", tone(1000, 1, 0.5) * np.sin(np.pi * seconds(1)))
    save_film([{"duration": 1, "layers": BANDS}], audio="a.wav", background="black")
    assert levels().max(0) == pytest.approx([1, 0, 0], abs=0.005)


def test_levels_come_from_the_whole_film():
    save_sound("a.wav", hits(1))
    save_sound("v.mkv", tone(60, 1, 0.9))
    track = {"input": "a.wav", "gain": "= 1 - time / 2"}
    shots = [
        {"duration": 1, "layers": [{"input": "v.mkv"}]},
        {"duration": 1, "layers": BANDS, "audio": track},
    ]
    save_film(shots, background="black")
    second = levels()[100:]
    assert 0.1 < second[50:, 0].max() < 0.5
    for options in "--shot 2", "--start 1 --mute", "--start 1 --loudness -9 --cpu c --threads 1":
        assert np.array_equal(levels(options), second)


def test_a_piped_track_is_both_followed_and_heard():
    save_sound("a.wav", hits(1))
    save_film([{"duration": 1, "layers": BANDS}], background="black")
    film = "rasterfx render f.json --audio"
    succeed(f"cat a.wav | {film} - -o pipe.mkv; {film} a.wav -o file.mkv; cmp pipe.mkv file.mkv")


@pytest.mark.parametrize(
    "changed, keys, options",
    [
        ("a.wav", {"audio": "a.wav"}, "--mute"),
        ("v.mkv", {}, "--shot 2"),
        ("v.mkv", {"audio": "a.wav", "loudness": -20}, "--shot 2"),
    ],
)
def test_parts_must_share_what_is_measured_but_not_heard(changed, keys, options):
    save_sound("a.wav", hits(2))
    save_sound("v.mkv", tone(60, 1))
    second = {"duration": 1, "layers": [] if "loudness" in keys else BANDS}
    save_film([{"duration": 1, "layers": ["v.mkv"]}, second], **keys)
    part = f"rasterfx render f.json {options} --shard"
    succeed(f"{part} 1/2 -o 1.mkv; {part} 2/2 -o 2.mkv; rasterfx join 1.mkv 2.mkv -o same.mkv")
    succeed(f"rm 2.mkv {changed}")
    save_sound(changed, tone(90, 1, 0.3))
    succeed(f"{part} 2/2 -o 2.mkv")
    refuse("another film", "rasterfx join 1.mkv 2.mkv -o all.mkv")


def test_variants_share_a_measurement_only_if_their_mixes_are_equal():
    save_sound("a.wav", hits(1) * (1 - seconds(1)))
    save_sound("b.wav", tone(60, 1))
    usual = {"file": "a.wav", "gain": 1, "skip": 0, "lufs": -20, "tempo": 120, "length": 0.6}
    changes = [{}, {}, {"file": "b.wav"}, {"skip": 0.3}, {"lufs": -25}, {"length": 0.8}]
    changes += [{"gain": "= 1 / (1 + beat)", "tempo": tempo} for tempo in (120, 600)]
    save_film(
        [{"duration": "${length}", "layers": BANDS}],
        vars=usual,
        variants={"mix": {f"m{i}": change for i, change in enumerate(changes)}},
        audio={"input": "${file}", "gain": "${gain}", "skip": "${skip}"},
        loudness="${lufs}",
        bpm="${tempo}",
    )
    succeed(
        """rasterfx render f.json --each mix -o '${mix}.mkv'
        for m in m?.mkv; do rasterfx render f.json --set mix=${m%.mkv} -o 1$m; cmp $m 1$m; done"""
    )
