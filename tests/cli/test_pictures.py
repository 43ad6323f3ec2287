"""Reading stills: right against other readers, or refused with the cause."""
import os
import struct
from pathlib import Path

import numpy as np
import pytest
from clips import decode_accurately, draw_batch, mean_difference
from harness import (
    SHARED,
    as_clip,
    expect,
    largest_difference,
    load_picture,
    needs_shared,
    noise,
    refuse,
    save,
    save_picture,
    solid,
    succeed,
)

CORPUS = SHARED / "corpus"


def read_all(paths):
    job = {"effect": "scroll", "frames": 1, "filter": "nearest"}
    return [frame for (frame,) in draw_batch([dict(job, input=str(path)) for path in paths])]


def read(path):
    return read_all([path])[0]


@pytest.mark.parametrize(
    "encoding, levels",
    [
        ("png -pix_fmt rgb24", 0),
        ("png -pix_fmt rgba64be", 1),
        ("bmp -pix_fmt bgr24", 0),
        ("targa -rle 0", 0),
        ("targa -rle 1", 0),
        ("tiff -pix_fmt rgb24", 0),
        ("tiff -pix_fmt rgba -compression_algo lzw", 0),
        ("qoi", 0),
        ("libwebp -lossless 1 -pix_fmt bgra", 0),
        ("ppm", 0),
        ("pam", 0),
        ("sunrast", 0),
        ("sgi", 0),
        ("pcx", 0),
    ],
)
def test_each_format_is_read_whatever_its_name(encoding, levels):
    picture = noise(19, 11)
    save_picture("in.png", picture)
    succeed(f"ff -i in.png -c:v {encoding} -f image2 picture.dat")
    assert largest_difference(read("picture.dat"), picture) <= levels


def test_a_jpeg_is_read_as_ffmpeg_reads_it():
    save_picture("in.png", noise(19, 11))
    succeed("ff -i in.png -pix_fmt yuvj444p a.jpg")
    assert largest_difference(read("a.jpg"), decode_accurately("a.jpg")[0]) <= 3


@pytest.mark.parametrize(
    "orientation, mirrored, left_turns",
    [(1, 0, 0), (2, 1, 0), (3, 0, 2), (4, 1, 2), (5, 1, 1), (6, 0, 3), (7, 1, 3), (8, 0, 1)],
)
def test_exif_orientation_is_applied(orientation, mirrored, left_turns):
    save_picture("plain.jpg", noise(80, 72)[..., :3])
    exif = b"Exif\0\0MM" + struct.pack(">HIHHHIHxxI", 42, 8, 1, 0x112, 3, 1, orientation, 0)
    start = b"\xff\xd8\xff\xe1" + struct.pack(">H", len(exif) + 2)
    save("tagged.jpg", start + exif + Path("plain.jpg").read_bytes()[2:])
    plain, tagged = read_all(["plain.jpg", "tagged.jpg"])
    upright = np.rot90(np.fliplr(plain) if mirrored else plain, left_turns)
    assert largest_difference(tagged, upright) == 0


@needs_shared
def test_a_color_profile_is_applied():
    # This profile says that the stored red, green and blue are really green, blue and red.
    path = CORPUS / "images/icc/rgb-to-gbr-test.jpg"
    shown, stored = read(path), load_picture(path)
    assert mean_difference(shown, stored[..., [2, 0, 1, 3]]) < 2
    assert mean_difference(shown, stored) > 50
    succeed(f"convert '{path}' v5.bmp")
    assert mean_difference(read("v5.bmp"), shown) < 1


@pytest.fixture
def translucent(scratch_folder):
    """It is saved as a.png."""
    picture = noise(32, 32)
    picture[..., 3] -= np.arange(32 * 32).reshape(32, 32) % 128
    save_picture("a.png", picture)
    return picture


@pytest.mark.parametrize("kind, levels", [("unassociated", 0), ("associated", 2)])
def test_a_tiffs_alpha_is_right_however_it_is_stored(translucent, kind, levels):
    succeed(f"convert a.png -define tiff:alpha={kind} a.tif")
    assert largest_difference(read("a.tif"), translucent) <= levels


def test_a_turned_tiff_keeps_its_alpha(translucent):
    succeed("convert a.png -orient left-top a.tif")
    assert largest_difference(read("a.tif"), translucent.swapaxes(0, 1)) == 0


def test_a_premultiplied_tga_is_divided(translucent):
    succeed("ff -i a.png -vf format=gbrap,premultiply=inplace=1 -rle 0 a.tga")
    picture = Path("a.tga").read_bytes()
    # The extension area ends with the kind of alpha, and the footer points to that area.
    extension = bytes(494) + b"\4"
    save(
        "a.tga", picture + extension + struct.pack("<II", len(picture), 0) + b"TRUEVISION-XFILE.\0"
    )
    assert largest_difference(read("a.tga"), translucent) <= 3


def test_a_deep_grey_tiff_keeps_its_alpha(translucent):
    succeed("convert a.png -colorspace gray -depth 8 grey.png")
    succeed("convert grey.png -depth 16 a.tif")
    assert largest_difference(read("a.tif"), load_picture("grey.png")) <= 1


@pytest.mark.parametrize(
    "options, message",
    [
        ("-type palettealpha", "indexed colour with alpha"),
        (
            "-colorspace gray -alpha off -depth 16 -define tiff:tile-geometry=48x48",
            "16-bit grey in tiles",
        ),
    ],
)
def test_a_tiff_that_would_be_misread_is_refused(translucent, options, message):
    succeed(f"convert a.png {options} a.tif")
    refuse(message, "rasterfx still a.tif -o a.gif")


@pytest.mark.parametrize("name, options", [("a.heic", ""), ("a.avif", "-A")])
def test_heif_keeps_its_alpha(name, options):
    picture = solid(64, 64, (40, 200, 90, 128))
    save_picture("a.png", picture)
    succeed(f"heif-enc {options} -q 95 a.png -o {name}")
    assert largest_difference(read(name), picture) <= 3


def read_independently(path):
    """Its first frame, by ImageMagick; or by ffmpeg, for the kinds that ImageMagick gets wrong or
    lacks. Where no frame covers a GIF, it is transparent, as in browsers."""
    if any(part in path for part in ["12bit", "rgb32.bmp", ".qoi", "apng/"]):
        return decode_accurately(CORPUS / path)[0]
    options = ""
    if "cmyk" in path:
        options = "-colorspace sRGB"
    elif ".gif" in path:
        options = "-background none -flatten"
    printed = expect(
        0,
        f"convert '{CORPUS / path}[0]' {options} -auto-orient -set colorspace sRGB "
        r"-background '#0000' -alpha background -depth 8 -print '%w %h\n' rgba:-",
    ).data
    size, pixels = printed.split(b"\n", 1)
    return as_clip(pixels, *map(int, size.split()))[0]


@needs_shared
def test_the_whole_corpus_matches_other_readers():
    left_out = ["/icc/", "photo_rocket", "mode_16bit", "hpredict_cmyk"]
    files = [*CORPUS.glob("images/**/*"), *CORPUS.glob("art/**/*")]
    paths = [str(file.relative_to(CORPUS)) for file in files if file.is_file()]
    paths = [path for path in paths if not any(part in path for part in left_out)]
    assert len(paths) > 185
    for path, ours in zip(paths, read_all(CORPUS / path for path in paths)):
        assert largest_difference(ours, read_independently(path)) <= 1, path


@needs_shared
@pytest.mark.parametrize(
    "path, message",
    [
        ("tiff/hpredict_cmyk.tiff", "with alpha is unsupported"),
        ("apng/mode_16bit.png", "decode this kind of apng"),
    ],
)
def test_the_corpus_files_that_would_be_misread_are_refused(path, message):
    refuse(message, f"rasterfx still $SHARED/corpus/images/{path} -o a.gif")


@pytest.mark.parametrize("output", ["a.png", "a.jpg", "a.bmp", "a.tga", "-rle 0 a.tga"])
def test_a_cut_file_is_refused(output):
    save_picture("in.png", noise(64, 64))
    succeed(f"ff -i in.png {output}")
    whole = Path(output.split()[-1]).read_bytes()
    save("cut", whole[:-100])
    refuse("is cut short", "rasterfx scroll cut -o out.gif")
    save("cut", whole[:12])
    refuse("cut: ", "rasterfx scroll cut -o out.gif")


def assert_refused(name, message):
    refuse(message, f"rasterfx scroll {name} -o out.gif")
    assert not os.path.exists("out.gif")


@pytest.mark.parametrize(
    "source, name, message",
    [
        ("testsrc=s=32x32 -frames:v 1", "a.exr", "cannot read OpenEXR"),
        ("sine=d=0.1", "a.wav", "it holds no video"),
    ],
)
def test_media_of_another_kind_is_named(source, name, message):
    succeed(f"ff -f lavfi -i {source} {name}")
    assert_refused(name, message)


@pytest.mark.parametrize(
    "name, contents, message",
    [
        ("empty.png", b"", "empty.png: the file is empty"),
        (
            "text.png",
            "This is a line of text, and no picture.\n",
            "text.png: this is not a picture",
        ),
        (
            "huge.tga",
            struct.pack("<2xB9xHHBx", 2, 16000, 16000, 24),
            "16000x16000 is over the limit",
        ),
    ],
)
def test_a_file_that_cannot_be_read_is_named(name, contents, message):
    save(name, contents)
    assert_refused(name, message)


@pytest.mark.parametrize(
    "name, message",
    [("none.png", "none.png: cannot open it: No such file"), (".", "no numbered pictures")],
)
def test_a_path_with_no_picture_is_named(name, message):
    assert_refused(name, message)
