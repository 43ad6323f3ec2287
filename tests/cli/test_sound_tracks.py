"""Sound tracks: their length, their mix, and the files that they come from."""
import numpy as np
import pytest
from clips import probe_streams
from harness import (
    SAMPLE_RATE,
    largest_difference,
    listen,
    noise,
    notes,
    refuse,
    save,
    save_picture,
    succeed,
)

TONE = "0.5*sin(2000*t)"

MIXED_FILM = """\
audio:
- {input: ramp.wav, offset: 0.25, skip: 0.1, loop: true, gain: -6dB, to: 1.5, fade-out: 0.25}
- {input: level.wav, fade-in: 0.5, gain: {1s: 1, 2s: 0}}
shots: [{duration: 1, layers: [a.png]}, {duration: 1}]
"""


@pytest.fixture(autouse=True)
def picture(scratch_folder):
    save_picture("a.png", noise(16, 16, colors=4))


def make_sound(name, formula, seconds, options=""):
    succeed(f"ff -f lavfi -i 'aevalsrc={formula}:s={SAMPLE_RATE}:d={seconds}' {options} './{name}'")


def amplitude(sound, start, end):
    """That of a sine as loud as the sound between these times."""
    return np.sqrt(2 * np.mean(sound[int(start * SAMPLE_RATE) : int(end * SAMPLE_RATE)] ** 2))


def three_seconds_of_tone(seconds, options=""):
    """Gives the left channel, having checked that it is as long as the picture."""
    make_sound("a.wav", TONE, seconds)
    succeed(f"rasterfx scroll a.png -d 3 --audio a.wav {options} -o a.mp4")
    streams = probe_streams("a.mp4", "codec_name,start_time,duration")
    assert streams == ["h264,0.000000,3.000000", "aac,0.000000,3.000000"]
    return listen("a.mp4")[:, 0]


def test_a_short_sound_is_followed_by_silence():
    sound = three_seconds_of_tone(1)
    assert amplitude(sound, 0.1, 0.9) == pytest.approx(0.5, abs=0.01)
    assert amplitude(sound, 1.1, 3) <= 0.001


def test_a_long_sound_ends_with_the_picture():
    assert amplitude(three_seconds_of_tone(5), 2.5, 2.9) == pytest.approx(0.5, abs=0.01)


def test_a_looped_sound_fades_out_with_the_picture():
    sound = three_seconds_of_tone(1, "--audio-loop --audio-fade-out 1")
    heard = [amplitude(sound, *times) for times in [(1.1, 1.9), (2.45, 2.55), (2.99, 3)]]
    assert heard == pytest.approx([0.5, 0.25, 0], abs=0.01)


def test_mute_leaves_out_a_videos_sound():
    make_sound("a.wav", TONE, 1)
    succeed("rasterfx scroll a.png --audio a.wav -o a.mp4")
    succeed("rasterfx scroll a.mp4 --mute -o b.mp4")
    assert probe_streams("b.mp4", "codec_type") == ["video"]


def test_sound_with_nowhere_to_go_gets_a_note():
    make_sound("a.wav", TONE, 1)
    assert "none of these outputs holds sound" in notes(
        "rasterfx scroll a.png --audio a.wav -o a.gif"
    )


def mix(options=""):
    succeed(f"rasterfx render film.yaml {options} -o a.mkv")
    return listen("a.mkv")[:, 0]


def test_tracks_are_mixed_to_the_sample_wherever_the_render_starts():
    make_sound("ramp.wav", "t", 0.5)
    make_sound("level.wav", "0.25", 2)
    save("film.yaml", MIXED_FILM)
    n = np.arange(2 * SAMPLE_RATE)
    t = n / SAMPLE_RATE
    looped = (n - 12000 + 4800) % 24000 / SAMPLE_RATE
    ramp = (t >= 0.25) * looped * 10 ** (-6 / 20) * np.clip((1.5 - t) / 0.25, 0, 1)
    level = 0.25 * np.minimum(t / 0.5, 1) * np.minimum(2 - t, 1)
    whole = mix()
    assert largest_difference(whole, ramp + level) < 2 / 32768

    tail = whole[SAMPLE_RATE:]
    assert largest_difference(mix("--shot 2"), tail) == 0
    assert largest_difference(mix("--start 1"), tail) == 0
    assert largest_difference(mix("--start 1 --loops 2")[SAMPLE_RATE : 3 * SAMPLE_RATE], whole) == 0


@pytest.mark.parametrize(
    "name, options, lap",
    [
        ("a.mp3", "-ar 44100", 2),
        # Vorbis may keep a few samples past its end.
        ("a.ogg", "-ar 22050 -ac 2 -af 'pan=stereo|c0=c0|c1=c0'", 0),
        ("a.opus", "", 2),
        ("a.m4a", "", 2),
        ("a.flac", "-ar 96000", 2),
        ("a.aiff", "", 2),
        ("p%d: 8.WAV", "-c:a pcm_u8 -ar 8000", 2),
        ("a.wav", "-c:a pcm_f32le", 2),
    ],
)
def test_any_sound_file_keeps_its_time_and_level(name, options, lap):
    make_sound(name, "0.5*sin(2*PI*200*t)", 1, options)
    succeed(f"rasterfx still a.png -d 3 --audio '{name}' --audio-loop -o a.mkv")
    n = lap * SAMPLE_RATE + np.arange(SAMPLE_RATE // 4, SAMPLE_RATE // 2)
    tone = 0.5 * np.sin(2 * np.pi * 200 * n / SAMPLE_RATE)
    assert largest_difference(listen("a.mkv")[n, 0], tone) < 0.05


@pytest.mark.parametrize(
    "options, message",
    [
        ("--audio list.wav -o a.mp4", "not a sound file"),
        ("--audio list.m3u8 -o a.mp4", "not a sound file"),
        ("--audio a.wva -o a.mp4", "did you mean 'a.wav'"),
        ("--audio a.wav --audio-skip 2 -o a.mp4", "leaves nothing"),
        ("--audio-loop -o a.mp4", "needs sound"),
        ("--audio a.wav --audio-gain -6 -o a.mp4", "0.5 or -6dB"),
        ("--audio a.wav --format mp4 -o a.wav", "would overwrite the input"),
    ],
)
def test_bad_sound_is_refused(options, message):
    make_sound("a.wav", "t", 1)
    save("list.wav", "ffconcat version 1.0\nfile a.wav\n")
    save("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\na.wav\n#EXT-X-ENDLIST\n")
    refuse(message, f"rasterfx still a.png {options}")
