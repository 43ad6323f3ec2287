"""An option that changes nothing gets a note, and each job of a batch gets its own notes."""
import pytest
from harness import notes, save, save_picture, solid, succeed


@pytest.fixture(autouse=True)
def inputs(scratch_folder):
    save_picture("a.png", solid(16, 16, "red"))
    save("m.obj", "mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nf 1 2 3\n")
    succeed("ff -f lavfi -i color=s=16x16:d=1 -f lavfi -i sine=d=1 -c:v ffv1 -c:a flac v.mkv")
    succeed("mkdir d; cp a.png d/0.png; cp a.png d/1.png")


@pytest.mark.parametrize(
    "option, idle, used",
    [
        ("--sequence-fps 12", "v.mkv -o o.mp4", "d -o o.mp4"),
        ("--gain 0.5", "a.png -o o.mp4", "a.png v.mkv -o o.mp4"),
        ("--skip 0.5", "a.png -o o.mp4", "v.mkv -o o.mp4"),
        ("--sky false", "a.png -o o.mp4", "m.obj -o o.mp4"),
        ("--fit contain", "m.obj -o o.mp4", "a.png -o o.mp4"),
        ("--mute", "a.png -o o.mp4", "v.mkv -o o.mp4"),
        ("--crf 9", "a.png -o o.gif", "a.png -o o.webp"),
        ("--gif-lossy 9", "a.png -o o.webp", "a.png -o o.gif"),
        ("--preset slow", "a.png -o o.webp", "a.png -o o.mp4"),
        ("--replace", "a.png -o o.mp4", "a.png -o f/"),
        ("--seamless", "a.png -o o.png", "a.png -o o.mp4"),
    ],
)
def test_an_option_that_does_nothing_gets_a_note(option, idle, used):
    note = f"note: {option.split()[0]} does nothing here"
    assert note in notes(f"rasterfx scroll {idle} {option} --dry-run")
    assert "does nothing" not in notes(f"rasterfx scroll {used} {option} --dry-run")


def test_only_a_fast_speed_is_blamed_for_a_loop_of_few_frames():
    assert "--speed" in notes("rasterfx scroll a.png --speed 60 -o o.mp4 --dry-run")
    assert "--speed" not in notes("rasterfx scroll a.png --speed 1 -r 1 -o o.mp4 --dry-run")


def test_update_takes_the_options_of_its_check_without_a_note():
    command = "rasterfx scroll a.png --check new.mkv --tolerance 2 --junit r.xml --update --dry-run"
    assert "note" not in notes(command)


@pytest.mark.parametrize("update", ["--update", ""])
def test_a_reference_that_cannot_hold_the_sound_gets_a_note(update):
    for reference, options, is_noted in [
        ("r.framehash", "v.mkv", True),
        ("r.framehash", "v.mkv --mute", False),
        ("r.framehash", "a.png", False),
        ("r.mkv", "v.mkv", False),
    ]:
        command = f"rasterfx still {options} -n 2 --check {reference}"
        notes(f"{command} --update")
        assert ("only the pictures are checked" in notes(f"{command} {update}")) == is_noted


def test_a_layers_key_that_does_nothing_is_noted_with_its_place():
    save("f.yaml", "shots:\n- layers:\n  - {input: v.mkv, gain: 2}\n  - {input: a.png, gain: 2}")
    assert "f.yaml:4:13: gain does nothing" in notes("rasterfx render f.yaml --dry-run")


def test_each_job_gets_a_shared_sources_notes_once():
    save("f.json", {"size": "16x16", "shots": [{"duration": 0.1, "layers": ["m.obj"]}] * 3})
    save("b.json", [{"film": "f.json", "output": f"{n}.png"} for n in range(3)])
    said = notes("rasterfx batch b.json")
    assert [said.count(f"job {n}: m.obj: gone.mtl is missing") for n in (1, 2, 3)] == [1, 1, 1]
