"""Photoshop files, and the colour tags of PNG, HEIC and AVIF."""
import struct
import zlib

import numpy as np
import pytest
from harness import draw, largest_difference, noise, refuse, save, save_picture, succeed
from light import to_srgb
from PIL import ImageCms

BITMAP, GREY, INDEXED, RGB, CMYK, LAB = 0, 1, 2, 3, 4, 9
BT709, BT2020, P3 = 1, 9, 12
GAMMA_28, LINEAR, SRGB, PQ, HLG = 5, 8, 13, 16, 18


def show(path):
    return draw(f"still {path} -n 1")[0]


def block(data, size=4):
    return len(data).to_bytes(size, "big") + data


def resource(number, data, name=b""):
    name = block(name, 1) + bytes(1 - len(name) % 2)
    return b"8BIM" + struct.pack(">H", number) + name + block(data) + bytes(len(data) % 2)


def pack_bits(row):
    """With the code that does nothing, and padding, as some programs write them."""
    if len(set(row)) == 1:
        return bytes([128, 257 - len(row), row[0]])
    return bytes([len(row) - 1]) + row + b"\x80"


def psd(planes, mode=RGB, depth=8, packed=False, large=False, layers=0, tag=b"", **parts):
    """`planes` is [channel, y, x], and `layers` is the count of layers."""
    planes = np.array(planes, ">u2" if depth == 16 else np.uint8)
    channels, height, width = planes.shape
    rows = [row.tobytes() for plane in planes for row in plane]
    if packed:
        rows = [pack_bits(row) for row in rows]
        rows = [len(row).to_bytes(4 if large else 2, "big") for row in rows] + rows
    size = 8 if large else 4
    listed = struct.pack(">hH", layers, 0) + parts.get("record", b"")
    section = block(listed if layers else b"", size) + block(b"") + tag
    width *= 8 if depth == 1 else 1
    return b"".join(
        [
            b"8BPS" + struct.pack(">H6xHIIHH", 1 + large, channels, height, width, depth, mode),
            block(parts.get("palette", b"")),
            block(parts.get("resources", b"")),
            block(section if layers or tag else b"", size),
            struct.pack(">H", packed),
            *rows,
        ]
    )


def flat(*values):
    return np.multiply.outer(values, np.ones((2, 4), int))


@pytest.mark.parametrize("large", [False, True])
@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("depth", [8, 16])
def test_a_psds_spare_channels_are_not_its_alpha(depth, packed, large):
    picture = noise(7, 5)
    picture[2, :, :3] = 9
    planes = np.concatenate([picture.transpose(2, 0, 1)[:3], np.zeros((3, 5, 7))])
    planes *= 257 if depth == 16 else 1
    names = resource(1053, struct.pack(">3I", 4, 5, 6))
    save("a.psd", psd(planes, RGB, depth, packed, large, layers=1, resources=names))
    assert largest_difference(show("a.psd"), picture) == 0


@pytest.mark.parametrize(
    "declaration",
    [
        {"layers": -1},
        {"layers": -2, "large": True},
        {"tag": b"8BIMPatt" + block(b"x") + bytes(3) + b"8BIMMtrn" + block(b"")},
        {"tag": b"8BIMLr16" + block(b"\xff\xff\0\0", 8), "large": True},
        {"resources": resource(1000, b"odd", b"name") + resource(1053, struct.pack(">2I", 0, 4))},
    ],
)
def test_a_psds_transparency_is_kept_and_its_white_matte_removed(declaration):
    matted = [round(level * 0.4 + 255 * 0.6) for level in (200, 30, 90)]
    save("a.psd", psd(flat(*matted, 102, 0), **declaration))
    assert largest_difference(show("a.psd")[0, 0], (200, 30, 90, 102)) <= 1


@pytest.mark.parametrize("compression", ["none", "rle"])
@pytest.mark.parametrize("lowest", [0, 200])
def test_imagemagicks_psds_have_no_matte(compression, lowest):
    picture = np.random.default_rng(1).integers(lowest, 256, (9, 150, 4))
    picture[..., 3] = picture[..., 3] // 2 + 1
    save_picture("a.png", picture)
    succeed(f"convert a.png -compress {compression} a.psd")
    assert largest_difference(show("a.psd"), show("a.png")) == 0


@pytest.mark.parametrize("names, alpha", [(b"", 51), (resource(1006, b"\4mask"), 255)])
def test_an_undeclared_channel_is_transparency_if_it_is_nameless_and_no_layer_is_solid(
    names, alpha
):
    record = bytes(14) + struct.pack(">HhI", 1, -1, 0)
    save("a.psd", psd(flat(200, 30, 90, 51), layers=1, record=record, resources=names))
    assert tuple(show("a.psd")[0, 0]) == (200, 30, 90, alpha)


PALETTE = b"".join(bytes([0, level]) + bytes(254) for level in (200, 30, 90))


@pytest.mark.parametrize(
    "file, color",
    [
        (psd(flat(70, 0), GREY), (70, 70, 70, 255)),
        (psd(flat(204, 51), GREY, layers=-1), (0, 0, 0, 51)),
        (psd(flat(0x80), BITMAP, 1), (0, 0, 0, 255)),
        (psd(flat(0x7F), BITMAP, 1, packed=True), (255, 255, 255, 255)),
        (psd(flat(1), INDEXED, palette=PALETTE), (200, 30, 90, 255)),
        (psd(flat(1), INDEXED, palette=PALETTE, resources=resource(1047, b"\0\1")), (0, 0, 0, 0)),
        (psd(flat(0, 255, 255, 255, 0), CMYK), (0, 255, 255, 255)),
        (psd(flat(204, 255, 255, 255, 51), CMYK, layers=-1), (0, 255, 255, 51)),
    ],
    ids=range(8),
)
def test_a_psds_modes(file, color):
    save("a.psd", file)
    assert tuple(show("a.psd")[0, 0]) == color


@pytest.mark.parametrize(
    "file, cause",
    [
        (psd(flat(1, 2, 3, 4))[:-1], "cut short"),
        (psd(flat(1, 2, 3), packed=True)[:-1], "cut short"),
        (psd(flat(1, 2, 3))[:30], "cut short"),
        (psd(flat(1, 2, 3), packed=True)[:-2] + b"\xff\3", "damaged"),
        (psd(flat(1, 2)), "damaged"),
        (psd(flat(1, 2, 3), LAB), "Lab"),
        (psd(flat(255, 255, 255), layers=1, resources=resource(1057, b"\0\0\0\1\0")), "Maximize"),
    ],
    ids=range(7),
)
def test_a_psd_that_cannot_be_shown_is_refused(file, cause):
    save("a.psd", file)
    refuse(cause, "rasterfx still a.psd -o a.png")


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png(pixels, *chunks, depth=8, apple=False):
    pixels = np.array(pixels, ">u2" if depth == 16 else np.uint8)
    height, width, channels = pixels.shape
    header = struct.pack(">IIBB3x", width, height, depth, 6 if channels == 4 else 2)
    data = zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels))
    return b"".join(
        [
            b"\x89PNG\r\n\x1a\n" + (chunk(b"CgBI", b"\x50\0\x20\2") if apple else b""),
            chunk(b"IHDR", header),
            *chunks,
            chunk(b"IDAT", data[2:-4] if apple else data),
            chunk(b"IEND", b""),
        ]
    )


def apng(frames, *chunks, depth):
    """Two frames of a tenth of a second each."""
    height, width, _ = frames[0].shape
    first, second = (
        chunk(b"fcTL", struct.pack(">5I2H2x", number, width, height, 0, 0, 1, 10))
        for number in (0, 1)
    )
    still = png(frames[0], *chunks, chunk(b"acTL", struct.pack(">II", 2, 0)), first, depth=depth)
    data = png(frames[1], depth=depth).split(b"IDAT", 1)[1][:-16]
    return still[:-12] + second + chunk(b"fdAT", struct.pack(">I", 2) + data) + still[-12:]


def cicp(primaries, transfer, full=True):
    return chunk(b"cICP", bytes([primaries, transfer, 0, full]))


def iccp(profile, name=b"icc"):
    return chunk(b"iCCP", name + b"\0\0" + zlib.compress(profile))


SRGB_PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
SWAPPED_PROFILE = (
    SRGB_PROFILE.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
)


def to_pq(nits):
    power = (np.array(nits) / 10000) ** (2610 / 16384)
    return ((3424 / 4096 + 2413 / 128 * power) / (1 + 2392 / 128 * power)) ** (2523 / 32)


@pytest.mark.parametrize(
    "chunks, stored, shown, slack",
    [
        ([cicp(P3, SRGB)], (234, 51, 35), (255, 0, 0), 4),
        ([iccp(SWAPPED_PROFILE), cicp(P3, SRGB)], (234, 51, 35), (255, 0, 0), 4),
        ([cicp(BT709, SRGB), iccp(SWAPPED_PROFILE)], (200, 30, 90), (200, 30, 90), 0),
        ([cicp(2, 2), iccp(SWAPPED_PROFILE)], (200, 30, 90), (90, 30, 200), 1),
        ([cicp(BT709, BT709)], (200, 30, 90), (200, 30, 90), 0),
        ([cicp(BT709, SRGB, full=False)], (235, 16, 89), (255, 0, 85), 0),
        ([cicp(BT709, LINEAR)], (255, 51, 0), to_srgb(np.array([1, 0.2, 0])), 1),
        ([cicp(BT709, GAMMA_28)], (255, 102, 0), to_srgb(np.array([1, 0.4, 0]) ** 2.8), 1),
    ],
)
def test_a_pngs_cicp_is_followed(chunks, stored, shown, slack):
    save("a.png", png([[stored] * 2] * 2, *chunks))
    assert largest_difference(show("a.png")[0, 0, :3], shown) <= slack


def with_cicp_tag(profile, codes):
    """The copyright's entry is given to the new tag."""
    tag, at = b"cicp" + bytes(4) + bytes(codes), profile.index(b"cprt")
    entry = b"cicp" + struct.pack(">II", len(profile), len(tag))
    return struct.pack(">I", len(profile) + 12) + profile[4:at] + entry + profile[at + 12 :] + tag


@pytest.mark.parametrize(
    "tag",
    [
        cicp(BT2020, PQ),
        iccp(SRGB_PROFILE, b"ITUR_2100_PQ_FULL"),
        iccp(with_cicp_tag(SRGB_PROFILE, [BT2020, PQ, 0, 1])),
    ],
    ids=["cICP", "name", "tag"],
)
def test_a_pq_png_keeps_its_light_and_its_16_bits(tag):
    light = np.linspace(0, 0.5, 300)
    pixels = np.full((2, 300, 4), 100 * 257)
    pixels[..., :3] = np.round(65535 * to_pq(203 * light))[:, None]
    save("a.png", png(pixels, tag, depth=16))
    shown = show("a.png")
    assert largest_difference(shown[0, :, 1], to_srgb(light)) < 0.8
    assert (shown[..., 3] == 100).all()


@pytest.mark.parametrize(
    "chunks, depth",
    [
        ([cicp(P3, SRGB)], 8),
        ([iccp(SWAPPED_PROFILE)], 8),
        ([cicp(BT709, SRGB), iccp(SWAPPED_PROFILE)], 8),
        ([cicp(BT709, SRGB, full=False)], 8),
        ([cicp(BT709, LINEAR)], 8),
        ([cicp(BT709, GAMMA_28)], 8),
        ([cicp(BT2020, PQ)], 16),
        ([cicp(BT2020, HLG, full=False)], 16),
        ([iccp(SRGB_PROFILE, b"ITUR_2100_PQ_FULL")], 16),
    ],
    ids=range(9),
)
def test_an_apngs_frames_look_as_its_stills_do(chunks, depth):
    frames = [noise(8, 4, seed=seed).astype(int) * (257 if depth == 16 else 1) for seed in (1, 2)]
    for number, pixels in enumerate(frames):
        pixels[0, :, 3] //= 5
        save(f"{number}.png", png(pixels, *chunks, depth=depth))
    save("a.png", apng(frames, *chunks, depth=depth))
    succeed("cat [01].png > joined.png")
    stills = [show("0.png"), show("1.png")]
    for name in ("a.png", "joined.png"):
        assert largest_difference(draw(f"still {name} -r 10 -n 2"), stills) == 0


@pytest.mark.parametrize("transfer, name", [(PQ, "smpte2084"), (HLG, "arib-std-b67")])
def test_hdr_stills_look_as_hdr_video_does(transfer, name):
    pixels = np.full((64, 64, 3), (36000, 28000, 20000))
    save("a.png", png(pixels, cicp(BT2020, transfer), depth=16))
    save("plain.png", png(pixels, depth=16))
    tags = f"-color_primaries bt2020 -color_trc {name}"
    yuv = "scale=out_color_matrix=bt2020:out_range=pc,format=yuv420p10le"
    avif = f"{tags} -color_range pc -colorspace:0 bt2020nc -crf 0 -cpu-used 8"
    succeed(
        f"ff -i plain.png -pix_fmt gbrp12le {tags} -c:v ffv1 a.mkv; "
        f"ff -i plain.png -vf {yuv} {avif} a.avif; "
        f"ff -i plain.png -filter_complex '[0]{yuv};[0]format=gray10le,geq=802' {avif} clear.avif"
    )
    video = show("a.mkv")
    assert largest_difference(show("a.png"), video) <= 1
    assert largest_difference(show("a.avif"), video) <= 3
    assert largest_difference(show("clear.avif"), video - (0, 0, 0, 55)) <= 3


@pytest.mark.parametrize(
    "stored, shown",
    [((90, 30, 200), (200, 30, 90, 255)), ((18, 6, 40, 51), (200, 30, 90, 51))],
)
def test_an_iphone_png_is_premultiplied_bgr(stored, shown):
    save("a.png", png([[stored] * 2] * 2, apple=True))
    assert tuple(show("a.png")[0, 0]) == shown
