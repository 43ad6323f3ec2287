"""diff and --check hear the sound."""
import json
from pathlib import Path

import pytest
from harness import expect, save_picture, solid, succeed

JOB = "rasterfx still a.png -r 5 -d 2 -q"
LOOSE = "--min-psnr 20"
SOUNDS = {
    "tone": "0.3*sin(2*PI*441*t)",
    "noise": "random(0)-0.5|random(1)*random(1)-0.25",
    "drums": r"(random(0)-0.5)*exp(-40*mod(t\,0.25))+0.2*sin(700*t)*exp(-9*mod(t\,0.5))",
    "loud": r"1.5*(mod(220*t\,1)-0.5)+0.6*sgn(sin(2070*t))",
}


@pytest.fixture(autouse=True)
def picture(scratch_folder):
    save_picture("a.png", solid(16, 16, "red"))


def make(name, formula, options=""):
    succeed(f"ff -f lavfi -i 'aevalsrc={formula}:s=48000:d=2' -c:a pcm_f32le {options} {name}")


def verdict(status, command):
    return json.loads(expect(status, f"{command} --json").out)


@pytest.mark.parametrize("kind", SOUNDS)
def test_our_own_lossy_codecs_are_no_difference(kind):
    make("a.wav", SOUNDS[kind])
    succeed(f"{JOB} --audio a.wav -o r.mkv -o r.mp4 -o r.webm")
    for name in ("r.mkv", "r.mp4", "r.webm"):
        assert verdict(0, f"{JOB} --audio a.wav --check {name} {LOOSE}")["sound"]["same"]
    assert verdict(0, f"rasterfx diff r.mp4 r.webm {LOOSE}")["sound"]["same"]


@pytest.mark.parametrize("name", ["r.mkv", "r.mp4"])
@pytest.mark.parametrize("kind", ["tone", "noise"])
def test_any_change_is_found(name, kind):
    make("a.wav", SOUNDS[kind])
    make("other.wav", SOUNDS["drums"])
    make("gap.wav", SOUNDS[kind], r"-af 'aeval=val(ch)*not(between(t\,1.2\,1.22)):c=same'")
    succeed(f"{JOB} --audio a.wav -o {name}")
    check = f"{JOB} --check {name} {LOOSE} --audio"
    for change in ("other.wav", "a.wav --audio-offset 0.001", "a.wav --audio-gain -0.5dB"):
        assert verdict(1, f"{check} {change}")["mismatch"] == ["sound"]
    sound = verdict(1, f"{check} gap.wav")["sound"]
    assert 1.15 < sound["from"] <= 1.2 and 1.2 < sound["to"] < 1.27


def test_high_notes_are_told_apart_in_a_lossy_reference():
    make("a.wav", "0.3*sin(2*PI*8000*t)")
    make("b.wav", "0.3*sin(2*PI*9000*t)")
    succeed(f"{JOB} --audio a.wav -o r.mp4")
    assert verdict(1, f"{JOB} --audio b.wav --check r.mp4 {LOOSE}")["mismatch"] == ["sound"]


def test_a_lossless_reference_allows_only_rounding():
    make("a.wav", SOUNDS["tone"])
    make("near.wav", SOUNDS["tone"] + "+(random(0)-0.5)/16384")
    make("hum.wav", SOUNDS["tone"] + "+0.001*sin(300*t)")
    succeed(f"{JOB} --audio a.wav -o r.mkv; {JOB} --audio near.wav --check r.mkv")
    expect(1, f"{JOB} --audio hum.wav --check r.mkv")


def test_a_reference_that_was_clipped_still_holds():
    make("a.wav", SOUNDS["loud"], "-ac 2")
    succeed(f"{JOB} -o p.mkv; ff -i p.mkv -i a.wav -c:v copy -c:a pcm_s16le r.mkv")
    assert verdict(0, f"{JOB} --audio a.wav --check r.mkv")["sound"]["same"]


def test_missing_sound_differs_unless_it_is_muted_or_cannot_be_held():
    make("a.wav", SOUNDS["tone"])
    succeed(f"{JOB} --audio a.wav -o r.mkv -o r.framehash; {JOB} -o silent.mkv")
    for command in ("rasterfx diff r.mkv silent.mkv", f"{JOB} --check r.mkv"):
        assert verdict(1, command)["sound"]["missing"]
        assert verdict(0, f"{command} --mute")["sound"] is None
    assert verdict(0, "rasterfx diff silent.mkv r.mkv")["sound"] is None
    assert "only the pictures" in expect(0, "rasterfx diff r.mkv r.framehash").err


def test_the_time_is_reported():
    make("a.wav", SOUNDS["tone"])
    succeed(f"{JOB} --audio a.wav -o r.mkv; {JOB} --audio a.wav --audio-to 1.5 -o short.mkv")
    said = expect(1, "rasterfx diff r.mkv short.mkv --junit r.xml").out
    for report in (said, Path("r.xml").read_text()):
        assert "between 1.4" in report and "and 2.000 s" in report
        assert "different in sound" in report
