"""Cuts from a long video: the right samples, for no more than they cost."""
import numpy as np
import pytest
from harness import SAMPLE_RATE as RATE
from harness import expect, largest_difference, listen, save, succeed

SWEEP = "aevalsrc=0.4*sin(2*PI*(300*t+5*t*t))|0.4*sin(2*PI*700*t)"


def make_video(name, codec, seconds, rate=RATE):
    succeed(
        f"ff -f lavfi -i color=s=16x16:r=5:d={seconds} -f lavfi -i '{SWEEP}:s={rate}:d={seconds}' "
        f"-g 10 -c:a {codec} {name}"
    )


def save_cuts(name, skips):
    shots = [{"duration": 0.4, "layers": [{"input": name, "skip": skip}]} for skip in skips]
    save("f.json", {"fps": 5, "shots": shots})


@pytest.mark.parametrize(
    "name, codec, rate",
    [
        ("v.mp4", "aac -aac_coder fast", 44100),
        ("v.mkv", "aac -aac_coder fast", RATE),
        ("v.mkv", "pcm_s16le", RATE),
        ("v.mkv", "flac", 44100),
        ("v.mkv", "ac3", RATE),
        ("v.webm", "libopus -compression_level 0", RATE),
        ("v.webm", "libvorbis", 44100),
        ("v.mov", "pcm_s16le", RATE),
        ("v.avi", "libmp3lame", 44100),
        ("v.avi", "pcm_s16le", RATE),
        ("v.flv", "libmp3lame", 44100),
        ("v.nut", "mp2", RATE),
        ("v.wmv", "wmav2", 44100),
        ("v.ts", "mp2 -c:v libx264", RATE),
    ],
)
def test_a_cut_has_the_samples_of_the_whole(name, codec, rate):
    make_video(name, codec, 12, rate)
    skips = [9, 5.4, 11.4, 7.2, 0]
    save_cuts(name, skips)
    succeed(f"rasterfx render f.json -o cuts.mkv; rasterfx still {name} -r 5 -o whole.mkv")
    whole, cuts = listen("whole.mkv"), listen("cuts.mkv")
    wanted = np.concatenate([whole[round(skip * RATE) :][: RATE * 2 // 5] for skip in skips])
    assert np.abs(wanted).max() > 0.3
    assert largest_difference(cuts, wanted) <= (0 if "pcm" in codec or codec == "flac" else 0.004)


@pytest.mark.parametrize("name", ["v.mp4", "v.mkv"])
def test_shards_agree_although_the_decoder_makes_noise(name):
    succeed(
        "ff -f lavfi -i color=s=16x16:r=5:d=64 -f lavfi -i anoisesrc=d=64:r=16000:a=0.3:seed=1 "
        f"-aac_coder fast -c:a aac -b:a 16k {name}"
    )
    succeed(
        f"""job="rasterfx still {name} --skip 57 -d 10"; $job -o whole.mkv
        for k in 1 2 3 4; do $job --shard $k/4 -o $k.mkv; done
        rasterfx join [1234].mkv -o joined.mkv"""
    )
    assert np.array_equal(listen("joined.mkv"), listen("whole.mkv"))


def bytes_moved(command):
    """What the command read and wrote, which Linux adds to its shell's counts."""
    counts = expect(0, f"{command}; cat /proc/$$/io").out.split()
    return np.array([int(counts[counts.index(key) + 1]) for key in ("rchar:", "wchar:")])


@pytest.mark.parametrize("name", ["v.mov", "v.mkv", "v.avi", "v.nut"])
def test_only_what_is_played_is_read_and_kept(name):
    succeed(
        "ff -f lavfi -i color=s=16x16:r=5:d=300 -f lavfi -i sine=d=300:r=48000 -g 10 -c:v mpeg4 "
        f"-c:a pcm_s16le {name}"
    )
    save_cuts(name, [280, 40, 160, 220, 100])
    job = "rasterfx render f.json --replace -o o.mkv"
    read, written = bytes_moved(job) - bytes_moved(f"{job} --mute")
    assert read < 8e6 and written < 3e6  # the file has 29 MB of sound


@pytest.mark.parametrize(
    "coding",
    [
        "-c:v libx264 -c:a mp2 -f mpegts part",
        "-c:a mp2 -f vob part",
        "-c:v libx264 -c:a flac -f matroska part",
        "-c:v libx264 -c:a flac -f matroska - > part",
        "-c:v libvpx -c:a libopus -f webm part",
        "-c:v libtheora -c:a libvorbis -f ogg part",
        "-c:a aac -f flv part",
        "-c:a aac -f flv -flvflags add_keyframe_index part",
    ],
)
def test_sound_is_in_step_after_skipping_past_a_join(coding):
    """Each part lasts 8 s, and has one click at a place of its own."""
    for n in range(3):
        click = f"aevalsrc=eq(n\\,{6 * RATE + 9600 * (n + 1)}):s={RATE}:d=7.9"
        succeed(
            f"ff -f lavfi -i testsrc=s=32x32:r=25:d=8 -f lavfi -i '{click}' -pix_fmt yuv420p "
            f"{coding}; cat part >> all"
        )
    parts = [2, 0, 1, 2, 1]
    shots = [{"duration": 1, "layers": [{"input": "all", "skip": 8 * n + 6}]} for n in parts]
    save("f.json", {"shots": shots})
    succeed("rasterfx render f.json -o cuts.mkv")
    clicks = np.abs(listen("cuts.mkv")[:, 0]).reshape(len(parts), RATE).argmax(1)
    assert clicks == pytest.approx([9600 * (n + 1) for n in parts], abs=600)
