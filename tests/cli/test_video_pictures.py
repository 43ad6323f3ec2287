"""Shapes, alpha and icons, as players and browsers show them."""
import io
import struct

import numpy as np
import pytest
from harness import draw, largest_difference, noise, plan, save, save_picture, solid, succeed
from PIL import Image


@pytest.mark.parametrize(
    "second, box",
    [("36x64", (22, 0, 42, 36)), ("128x36", (0, 9, 64, 27)), ("32x18", (0, 0, 64, 36))],
)
def test_a_change_of_shape_is_fitted(second, box):
    succeed(
        f"for size in 64x36 {second}; do ff -f lavfi -i color=white:s=$size:d=0.2 -f mpegts -; done"
        " > a.ts"
    )
    expected = Image.new("RGBA", (64, 36), "black")
    expected.paste("white", box)
    assert largest_difference(draw("still a.ts")[-1], np.array(expected)) <= 2


@pytest.mark.parametrize("colors", [4, 256])
def test_a_gif_clears_to_transparent(colors):
    picture = noise(32, 32, colors)
    save_picture("a.png", picture)
    succeed(
        "convert a.png a.gif; gifsicle --crop 0,0+8x8 a.gif -o b.gif;"
        "gifsicle -d 10 --disposal background a.gif b.gif -o c.gif"
    )
    expected = np.zeros_like(picture)
    expected[:8, :8] = picture[:8, :8]
    assert largest_difference(draw("still c.gif -r 10"), [picture, expected]) == 0


@pytest.mark.parametrize(
    "colors, alpha", [("yuv420p", "gray"), ("yuv444p10le", "gray10le"), ("gbrp", "gray")]
)
def test_an_animated_avif_keeps_its_alpha(colors, alpha):
    frames = [solid(32, 32, (200, 30, 30, level)) for level in (255, 64, 160)]
    for n, frame in enumerate(frames):
        save_picture(f"{n}.png", frame)
    succeed(
        f"ff -i %d.png -lavfi 'split[a][b];[a]format={colors}[c];"
        f"[b]alphaextract,scale=out_range=pc,format={alpha}[d]' "
        "-map [c] -map [d] -cpu-used 8 -crf 4 a.avif"
    )
    assert largest_difference(draw("still a.avif"), frames) <= 3


def icon_of(*images):
    """Each is a PNG, which leaves the directory's size and depth saying nothing."""
    directory, files = b"", b""
    for image in images:
        image.save(file := io.BytesIO(), "PNG")
        at = 6 + 16 * len(images) + len(files)
        directory += struct.pack("<4xHHII", 1, 0, file.tell(), at)
        files += file.getvalue()
    return struct.pack("<HHH", 0, 1, len(images)) + directory + files


def test_an_icon_gives_its_largest_and_then_deepest_picture():
    sides = [(16, "RGBA", "red"), (256, "L", 9), (256, "RGBA", "lime"), (48, "RGBA", "blue")]
    save("a.ico", icon_of(*(Image.new(mode, (n, n), color) for n, mode, color in sides)))
    assert largest_difference(draw("still a.ico -n 1")[0], solid(256, 256, "lime")) == 0
    succeed("convert -size 64x64 xc:red -define icon:auto-resize=16,64,32 b.ico")
    assert plan("still b.ico -o out.png")["width"] == 64


def test_an_icon_of_few_colours_keeps_its_mask():
    picture = noise(20, 20, 5)
    picture[3:9, 2:15] = 0
    save_picture("a.png", picture)
    succeed("convert a.png -type PaletteAlpha -colors 16 a.ico")
    assert largest_difference(draw("still a.ico -n 1")[0], picture) == 0


@pytest.mark.parametrize("order, layout", [("tff", "yuv420p"), ("bff", "yuv422p10le")])
def test_interlaced_motion_is_not_combed_and_still_lines_are_kept(order, layout):
    fields = np.zeros((8, 32, 64), np.uint8)
    fields[:, 24::2] = 255
    for n, field in enumerate(fields):
        field[:16, : 6 * n + 4] = 255
    save("a.raw", fields.tobytes())
    succeed(
        f"ff -f rawvideo -pix_fmt gray -s 64x32 -r 50 -i a.raw -vf interlace={order}:lowpass=off "
        f"-pix_fmt {layout} -field_order {order[0] * 2} -c:v ffv1 a.mkv"
    )
    frames = draw("still a.mkv")[..., 1]
    # The bar's last row has only one neighbour in its field.
    rows = np.arange(32) != 15
    assert largest_difference(frames[:3, rows], fields[:6:2, rows]) <= 2
    assert largest_difference(frames[3, :15], fields[6, :15]) <= 2
