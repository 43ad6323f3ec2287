"""No file that a job names is replaced, and no render mixes two versions of a file."""
import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from harness import (
    SAMPLE_RATE,
    expect,
    noise,
    refuse,
    run,
    save,
    save_picture,
    solid,
    succeed,
    wait_until,
)
from sounds import save_wav, tone

SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"
TRACE = "ASAN_OPTIONS=detect_leaks=0 strace -f -qq -o trace"


@pytest.fixture(autouse=True)
def picture(scratch_folder):
    save_picture("a.png", solid(16, 16, "red"))


def spares(name, script, message="overwrite"):
    before = Path(name).read_bytes()
    refuse(message, script)
    assert Path(name).read_bytes() == before


def make_models():
    """Each names its own picture, in the way that its format does."""
    save("m.obj", f"mtllib other.mtl my lib.mtl\nusemtl m\n{SQUARE}")
    save("my lib.mtl", "newmtl m\r\nmap_Kd skin.png\r\n  map_Bump -bm 0.5 tex\\Bump Map.png\r\n")
    save("m.gltf", {"asset": {"version": "2.0"}, "images": [{"uri": "a%20b.png"}]})
    text = b'{"images":[{"uri":"glb\\u00e9.png"}]}'
    save("m.glb", b"glTF\2\0\0\0\0\0\0\0" + len(text).to_bytes(4, "little") + b"JSON" + text)
    save("t.fbx", '; FBX 7.4\nTexture: 1 {\n RelativeFilename: "C:\\art\\text.png"\n}')
    save("b.fbx", b"Kaydara FBX Binary  \0\x10RelativeFilenameS\7\0\0\0bin.png\0\0")
    save("m.ply", "ply\nformat ascii 1.0\ncomment TextureFile ply.png\nend_header\n")
    save("w.yaml", "things: {unused: [{model: m.obj}]}\nobjects: [{box: [1, 1, 1]}]")


@pytest.mark.parametrize(
    "model, texture",
    [
        ("m.obj", "skin.png"),
        ("m.obj", "tex/Bump Map.png"),
        ("m.gltf", "a b.png"),
        ("m.glb", "glbé.png"),
        ("t.fbx", "text.png"),
        ("b.fbx", "bin.png"),
        ("m.ply", "ply.png"),
        ("w.yaml", "skin.png"),
    ],
)
def test_a_texture_is_spared_when_its_model_is_not_drawn(model, texture):
    make_models()
    succeed(f"mkdir tex; cp a.png '{texture}'")
    save("f.json", {"shots": [{"duration": 1, "layers": [name]} for name in ("a.png", model)]})
    spares(texture, f"rasterfx render f.json --shot 1 -o '{texture}'")
    jobs = [{"input": model, "output": "m.png"}, {"input": "a.png", "output": texture}]
    save("b.json", [{"effect": "still", **job} for job in jobs])
    spares(texture, "rasterfx batch b.json", "nothing was rendered")
    assert not Path("m.png").exists()


def test_a_texture_that_is_missing_may_be_written():
    make_models()
    succeed("rasterfx still m.obj -s 8x8 -o skin.png")


@pytest.mark.parametrize("options", ["--mute", "--audio other.wav", "--shot 1"])
def test_a_track_is_spared_when_it_is_not_played(options):
    succeed("ff -f lavfi -i sine=d=1 v.mp4 other.wav")
    save("f.yaml", "{vars: {n: v}, audio: '${n}.mp4', shots: [{duration: 1, layers: [a.png]}]}")
    spares("v.mp4", f"rasterfx render f.yaml {options} -o v.mp4")


@pytest.mark.parametrize(
    "options",
    [
        "-o d/../d/f1.png",
        "-o link/f%d.png --replace",
        "-o hard.png",
        "--check d/f1.png --update",
        "--check ref.mkv --junit d/f1.png",
        "--check ref.mkv --evidence d/f1.png",
        "--format png -o - >> d/f1.png",
    ],
)
@pytest.mark.parametrize("frames", ["d", "d/f%d.png"])
def test_a_frame_of_another_shot_is_spared_by_any_name(frames, options):
    succeed("mkdir d; cp a.png d/f0.png; cp a.png d/f1.png; ln -s d link; ln d/f1.png hard.png")
    succeed("rasterfx still a.png -n 1 -o ref.mkv")
    save("f.json", {"shots": [{"duration": 1, "layers": [name]} for name in ("a.png", frames)]})
    spares("d/f1.png", f"rasterfx render f.json --shot 1 -n 1 {options}")


@pytest.mark.parametrize(
    "reader, writer",
    [
        ("{effect: still, input: d, output: x.png}", "output: d/f1.png"),
        ("{effect: still, input: d, output: x.png}", "output: d/f2.png"),
        ("{effect: still, input: d, output: x.png}", "output: link/"),
        ("{effect: still, input: d/f%d.png, output: x.png}", "output: d/f%01d.png, shard: 1/2"),
        ("{effect: still, input: hard.png, output: x.png}", "output: d/f1.png"),
        ("{effect: still, input: hard.png, output: x.png}", "output: d/f%d.png"),
        ("{effect: still, input: a.png, check: d}", "check: link/f%d.png, update: true"),
        ("{effect: still, input: d/f1.png, output: x.png}", "check: a.png, evidence: d/f%d.png"),
        ("{effect: stil, input: a.png, audio: {input: d/f1.png}}", "output: d/f1.png"),
        ("{film: broken.yaml, output: x.png}", "output: d/f1.png"),
        ("{effect: still, input: new/f7.png, output: x.png}", "output: new/f%d.png"),
        ("{effect: still, input: a.png, output: s1%02d.png}", "output: s1%d.png"),
        ("{effect: still, input: a.png, output: x.png}", "check: a.png, junit: b.yaml"),
    ],
)
def test_a_batch_spares_the_files_of_its_other_jobs(reader, writer):
    succeed("mkdir d; cp a.png d/f0.png; cp a.png d/f1.png; ln -s d link; ln d/f1.png hard.png")
    save("broken.yaml", "shots: [{layers: [d/f1.png], duraton: 1}]")
    save("b.yaml", f"- {reader}\n- {{effect: scroll, input: a.png, {writer}}}\n")
    spares("d/f1.png", "rasterfx batch b.yaml", "nothing was rendered")


def test_jobs_that_do_not_meet_share_a_folder():
    jobs = [{"output": f"o/s{n}_%d.png"} for n in (1, 11)]
    jobs += [{"output": "o/p%d.png", "shard": f"{n}/2"} for n in (1, 2)]
    save("b.json", [{"effect": "scroll", "input": "a.png", "frames": 2, **job} for job in jobs])
    succeed("rasterfx batch b.json; rasterfx batch b.json")
    assert len(list(Path("o").glob("*.png"))) == 6


def test_a_folder_is_listed_as_often_for_many_jobs_and_shots_as_for_few():
    succeed("mkdir o; rasterfx scroll a.png -n 40 -o in/")

    def listings(count):
        job = {"effect": "still", "input": "a.png", "frames": 1}
        save("b.json", [{**job, "output": f"o/s{n}_%d.png"} for n in range(count)])
        shots = [
            {"duration": 0.1, "layers": [{"input": "in/", "skip": n / 60}]} for n in range(count)
        ]
        save("f.json", {"shots": shots})
        script = "rasterfx batch b.json; rasterfx render f.json -o f.y4m"
        succeed(f"{TRACE} -e trace=openat bash -ec '{script}'")
        return int(succeed("""grep -cE '"(o|in)/?", .*O_DIRECTORY' trace"""))

    assert listings(30) == listings(2)


@pytest.mark.parametrize(
    "change",
    [
        "cp new.bmp a.bmp",
        "mv new.bmp a.bmp",
        "cp -p a.bmp old; cp new.bmp a.bmp; touch -r old a.bmp",
        "echo 'Kd 1 0 0' >> m.mtl",
        "cp new.bmp d/f1.bmp",
        "ff -f lavfi -i sine=880:d=1 a.wav",
    ],
)
def test_an_input_that_changes_during_a_render_is_an_error(change):
    assert "it changed during the render" in render_while(change, 2)
    assert not Path("o.mkv").exists()


@pytest.mark.parametrize("change", ["chmod 600 a.bmp", "ln a.bmp backup", "echo >> f.json"])
def test_other_changes_are_harmless(change):
    render_while(change, 0)


def render_while(change, status):
    """The first output is a pipe, which holds the render up while the change is made."""
    save_picture("a.bmp", solid(16, 16, "red"))
    save_picture("new.bmp", solid(16, 16, "blue"))
    save("m.obj", f"mtllib m.mtl\n{SQUARE}")
    save("m.mtl", "newmtl m\n")
    succeed("mkdir d; cp a.bmp d/f0.bmp; cp a.bmp d/f1.bmp")
    save_wav("a.wav", tone(440, SAMPLE_RATE))
    shot = {"duration": 1, "layers": ["a.bmp", "m.obj", "d"]}
    save("f.json", {"size": "256x256", "fps": 10, "audio": "a.wav", "shots": [shot]})
    return expect(
        status,
        "rasterfx render f.json -q --format rgba -o - -o o.mkv | "
        f"{{ head -c 1 > /dev/null; {change}; cat > /dev/null; }}",
    ).err


def test_parts_join_only_if_every_byte_of_their_inputs_agrees():
    save("m.obj", f"mtllib m.mtl\n{SQUARE}")
    save("m.mtl", "newmtl m\n")
    save_wav("a.wav", np.tile(tone(440, SAMPLE_RATE), 400))
    job = "rasterfx still m.obj -s 16x16 -n 2 --audio a.wav"
    succeed(f"{job} --shard 1/2 -o 1.mkv; mkdir moved; cp m.* a.wav moved")
    succeed(f"(cd moved; {job} --shard 2/2 -o ../2.mkv); rasterfx join 1.mkv 2.mkv -o j.mkv")
    succeed(f"printf x | dd of=a.wav bs=1 seek=70001 conv=notrunc; {job} --shard 2/2 -o 2.mkv")
    refuse("other inputs", "rasterfx join 1.mkv 2.mkv -o j.mkv")


@pytest.mark.parametrize("output, files", [("o.mp4", 1), ("o.gif", 1), ("f/", 3)])
def test_a_file_is_synced_before_it_takes_its_name(output, files):
    succeed(f"{TRACE} -y -e trace=/fsync,/rename rasterfx scroll a.png -n 3 -o {output}")
    calls = [line.split(None, 1)[1] for line in Path("trace").read_text().splitlines()]
    assert [call[:5] for call in calls] == ["fsync"] * files + ["renam"] * files
    assert all(".rasterfx-" in call for call in calls)


@pytest.mark.parametrize(
    "name", "HUP INT QUIT ABRT USR1 USR2 ALRM TERM XCPU VTALRM PROF IO PWR RTMIN".split()
)
def test_any_signal_that_would_end_a_render_leaves_no_draft(name):
    number = getattr(signal, f"SIG{name}")
    with subprocess.Popen(
        "rasterfx xexex a.png -q -s 640x360 --speed 0.0001 -d 200 -o o.mp4 -o f/".split(),
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as render:
        wait_until(lambda: list(Path("f").glob(".rasterfx-*")))
        render.send_signal(number)
        assert render.wait() == 2
    assert os.listdir() == ["a.png"]


@pytest.mark.parametrize("command", ["still m.obj -o o.png", "batch b.yaml"])
def test_a_signal_ends_a_models_import(command):
    """The importer is stopped, so it would never end by itself."""
    save("m.obj", SQUARE + "f 1/1 2/1 3/1\n" * 1000000)
    save("b.yaml", "[{effect: still, input: m.obj, output: o.png}]")
    with subprocess.Popen(["rasterfx", *command.split()], stderr=subprocess.PIPE) as render:
        importer = int(
            wait_until(lambda: run(f"cat /proc/{render.pid}/task/*/children").out.strip())
        )
        time.sleep(0.05)
        os.kill(importer, signal.SIGSTOP)
        render.terminate()
        assert render.wait(60) == 2
        wait_until(lambda: run(f"grep 'State:.[^Z]' /proc/{importer}/status").status)
        assert render.stderr.read() == b"rasterfx: interrupted\n"


def test_a_dry_run_refuses_a_folder_that_cannot_be_made():
    save_picture("b.png", noise(8, 8))
    refuse("Not a directory", "rasterfx scroll b.png -o a.png/frames/ --dry-run")
    refuse("too long", f"rasterfx scroll b.png -o {'n' * 245}%09d.png --dry-run")
