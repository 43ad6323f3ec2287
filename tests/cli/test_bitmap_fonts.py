"""The built-in font, BMFont files and grid fonts, against pictures put together here."""
import struct
import unicodedata

import numpy as np
import pytest
from harness import (
    covered,
    draw_sized,
    enlarged,
    expect,
    largest_difference,
    refuse,
    save,
    save_picture,
    trimmed,
)
from PIL import Image

# Each glyph's page, x, y, width, height, xoffset, yoffset and xadvance. They touch on their pages.
GLYPHS = {
    "A": (0, 0, 0, 5, 6, 0, 1, 6),
    "V": (0, 5, 0, 4, 6, 1, 1, 7),
    '"': (0, 0, 6, 3, 2, 0, 0, 4),
    "Ж": (1, 2, 1, 6, 7, -1, 2, 7),
    " ": (0, 0, 0, 0, 0, 0, 0, 3),
}
KERNING = {"AV": -1, 'Ж"': 2}
TEXT = 'AVЖ" VA'
SIZE, PAGE_SIDE = 8, 12
PAGES = ["a & b_0.png", "a & b_1.png"]

# Blobs of all shades, whose brightest is opaque.
COVERAGE = np.random.default_rng(1).choice([90, 160, 255], (2, PAGE_SIDE, PAGE_SIDE))
COVERAGE[:, -1] = 0


def white(coverage):
    return np.dstack([255 * (coverage > 0)] * 3 + [coverage])


def save_film(text, frame=(128, 48), **style):
    layer = {"text": text, "style": {"width": "100%", **style}}
    shot = {"duration": "1s", "layers": [layer]}
    save("film.json", {"size": "%dx%d" % frame, "background": "transparent", "shots": [shot]})


def title(text, frame=(128, 48), **style):
    """The text's ink alone."""
    save_film(text, frame, **style)
    return trimmed(draw_sized(*frame, "render film.json -n 1")[0])


def refuse_title(message, **style):
    save_film("A", **style)
    return refuse(message, "rasterfx render film.json -n 1 -o out.png")


def tags(packed=0, glyphs=GLYPHS, **info):
    yield "info", {"face": "Tëst <1>", "size": -SIZE, "charset": "", "unicode": 1, **info}
    yield "common", {"lineHeight": 10, "base": 7, "pages": 2, "packed": packed}
    for number, name in enumerate(PAGES):
        yield "page", {"id": number, "file": name}
    yield "chars", {"count": len(glyphs)}
    for place, (letter, glyph) in enumerate(glyphs.items()):
        fields = zip("page x y width height xoffset yoffset xadvance".split(), glyph)
        channel = 1 << place % 4 if packed else 15
        yield "char", {"id": ord(letter), "letter": letter, **dict(fields), "chnl": channel}
    yield "kernings", {"count": len(KERNING)}
    for (first, second), amount in KERNING.items():
        yield "kerning", {"first": ord(first), "second": ord(second), "amount": amount}


def as_text(**options):
    def pair(key, value):
        return f'{key}="{value}"' if isinstance(value, str) else f"{key}={value:<4}"

    return "".join(
        f"{name} {' '.join(pair(*item) for item in fields.items())}\n"
        for name, fields in tags(**options)
    )


def as_xml():
    def pair(key, value):
        return f'{key}="{value}"'.replace("&", "&amp;").replace("b_", "&#98;_")

    lines = [
        f"  <{name} {' '.join(pair(*item) for item in fields.items())}/>\n"
        for name, fields in tags()
    ]
    return f'<?xml version="1.0"?>\n<!-- <char id="65"> -->\n<font>\n{"".join(lines)}</font>\n'


def as_binary():
    blocks = [
        struct.pack("<hBBH8x", -SIZE, 0xC0, 0, 100) + b"Test\0",
        struct.pack("<5H5B", 10, 7, PAGE_SIDE, PAGE_SIDE, 2, 0, 0, 4, 4, 4),
        b"".join(name.encode() + b"\0" for name in PAGES),
        b"".join(struct.pack("<I4H3h2B", ord(c), *g[1:], g[0], 15) for c, g in GLYPHS.items()),
        b"".join(struct.pack("<2Ih", *map(ord, pair), by) for pair, by in KERNING.items()),
    ]
    return b"BMF\3" + b"".join(
        struct.pack("<BI", kind, len(block)) + block for kind, block in enumerate(blocks, 1)
    )


def save_bmfont(contents, paint=white):
    save("font.fnt", contents)
    for name, coverage in zip(PAGES, COVERAGE):
        save_picture(name, paint(coverage))


def typeset(paint=white):
    line, pen = np.zeros((16, 64, 4), int), 2
    for place, letter in enumerate(TEXT):
        page, x, y, width, height, left, top, advance = GLYPHS[letter]
        glyph = paint(COVERAGE[page])[y : y + height, x : x + width]
        line[top : top + height, pen + left : pen + left + width] += glyph
        pen += advance + KERNING.get(TEXT[place : place + 2], 0)
    return trimmed(line)


FORMS = {
    "text": as_text(),
    "windows": b"\xef\xbb\xbf" + as_text().replace("\n", "\r\n").encode(),
    "utf-16": as_text().encode("utf-16"),
    "fractions": as_text().replace("xadvance=6 ", "xadvance=5.8 ").rstrip(),
    "russian": as_text(unicode=0, charset="RUSSIAN")
    .replace("=1046", "=198")
    .encode("cp1251", "replace"),
    "xml": as_xml(),
    "binary": as_binary(),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_of_bmfont_is_set_by_its_offsets_and_kerning(form):
    save_bmfont(FORMS[form])
    drawn = title(TEXT, font="font.fnt", size=2 * SIZE + 1)
    assert largest_difference(drawn, enlarged(typeset(), 2)) == 0


PAINTS = {
    "grey": lambda coverage: coverage,
    "black on white": lambda coverage: 255 - coverage,
    "black": lambda coverage: np.dstack([0 * coverage] * 3 + [coverage]),
    "every channel": lambda coverage: np.dstack([coverage] * 4),
    "zero alpha": lambda coverage: np.dstack([coverage] * 3 + [0 * coverage]),
}


@pytest.mark.parametrize("paint", PAINTS)
def test_a_font_of_one_colour_takes_the_texts(paint):
    save_bmfont(as_text(), PAINTS[paint])
    drawn = title(TEXT, font="font.fnt", size=SIZE, color="red")
    assert largest_difference(drawn, typeset() * [1, 0, 0, 1]) == 0


def test_a_font_of_many_colours_keeps_them():
    def paint(coverage):
        return np.dstack([coverage, coverage // 2, 255 - coverage, 255 * (coverage > 0)])

    save_bmfont(as_text(), paint)
    assert largest_difference(title(TEXT, font="font.fnt", size=SIZE), typeset(paint)) == 0


def test_packed_glyphs_come_from_their_own_channels():
    pages = np.full((2, PAGE_SIDE, PAGE_SIDE, 4), 33)
    for channel, (page, x, y, width, height, *_) in zip([2, 1, 0, 3], GLYPHS.values()):
        place = (page, slice(y, y + height), slice(x, x + width))
        pages[(*place, channel)] = COVERAGE[place]
    save("font.fnt", as_text(packed=1))
    for name, page in zip(PAGES, pages):
        save_picture(name, page)
    assert largest_difference(title(TEXT, font="font.fnt", size=SIZE), typeset()) == 0


DAMAGE = {
    "font.fnt:7: x is 'five', which is not a number": as_text().replace("x=5 ", "x=five "),
    "font.fnt:7: char 86, of 4x6 at 9,0, lies outside": as_text().replace("x=5 ", "x=9 "),
    "font.fnt:9: char 1046 is on page 5": as_text().replace("page=1", "page=5"),
    "font.fnt:4: a & b_9.png: cannot open": as_text().replace("b_1", "b_9"),
    "font.fnt:6: this BMFont is cut short": as_text().split("char id=86")[0],
    "font.fnt:6: width is 9999, but must be": as_text().replace("width=5", "width=9999"),
    "font.fnt:16: this BMFont is cut short": as_xml()[:-20],
    "font.fnt: this BMFont is cut short": as_binary()[:-3],
    "font.fnt:14: its pages hold distance fields": as_text() + "distanceField fieldType=msdf\n",
}


@pytest.mark.parametrize("message", DAMAGE)
def test_a_damaged_bmfont_is_refused_with_its_place(message):
    save_bmfont(DAMAGE[message])
    refuse_title(message, font="font.fnt")


def test_a_bmfonts_pages_are_inputs():
    save_bmfont(as_binary())
    save_film("A", font="font.fnt")
    refuse("overwrite the input", f"rasterfx render film.json -n 1 -o '{PAGES[1]}'")


CHARS = "H é\nЖ♥z"
CELLS = np.random.default_rng(2).choice([0, 255], (6, 8, 6))
CELLS[:, :, -1] = CELLS[:, -1] = CELLS[1] = CELLS[5] = 0
SHEET = np.vstack([np.hstack(CELLS[:3]), np.hstack(CELLS[3:])])
GRID = {"input": "grid.png", "cells": "3x2", "chars": CHARS}


def on(background, ink):
    return np.where(SHEET[..., None], ink, background)


SHEETS = {
    "clear": white(SHEET),
    "on magenta": on([255, 0, 255], [0, 40, 0]),
    "spare column": white(np.pad(SHEET, ((0, 0), (0, 1)))),
}


@pytest.mark.parametrize("sheet", SHEETS)
def test_a_grid_font_sets_its_cells_side_by_side(sheet):
    save_picture("grid.png", SHEETS[sheet])
    expected = enlarged(trimmed(white(np.hstack(CELLS[[4, 0, 1, 3, 2]]))), 3)
    assert largest_difference(title("♥H Жé", font=GRID, size=24), expected) == 0


def test_a_coloured_grid_loses_only_its_background():
    sheet = on([0, 90, 90, 255], [255, 200, 0, 255])
    sheet[::2][SHEET[::2] > 0] = [200, 0, 0, 255]
    save_picture("grid.png", sheet)
    expected = trimmed((sheet * (SHEET[..., None] > 0))[:8, :6])
    drawn = title("H", font={**GRID, "chars": "H"}, size=8)
    assert largest_difference(drawn, expected) == 0


def test_a_grid_that_does_not_fit_is_refused():
    save_picture("grid.png", white(SHEET))
    refuse_title("18x16 pixels do not divide into 4 columns", font={**GRID, "cells": "4x2"})
    refuse_title("chars has 7 characters, but 3x2 cells", font={**GRID, "chars": "ABCDEFG"})


def test_the_built_in_font_has_a_shape_of_its_own_for_each_of_europes_letters():
    letters = [chr(c) for c in [*range(0x21, 0x7F), *range(0xA1, 0x180)] if c not in (0xAD, 0xD0)]
    letters += "ȘșȚțẞẀẁẂẃẄẅỲỳƏəǤǥǦǧǨǩƷʒǮǯ‘’“”„‹›–—…•€™←↑→↓♥★▶♪"
    pitch = 32
    frame = (32, pitch * (len(letters) + 1))
    save_film("\n".join(letters), frame, size=16, **{"line-height": 2})
    # A character from an installed font would get a note.
    result = expect(0, "rasterfx render film.json -n 1 -o out.png")
    assert "font" not in result.err
    with Image.open("out.png") as image:
        alpha = np.array(image.convert("RGBA"))[pitch // 2 : -pitch // 2, :, 3]
    assert set(np.unique(alpha)) == {0, 255}
    glyphs = dict(zip(letters, alpha.reshape(len(letters), pitch, -1) > 0))
    assert len({glyph.tobytes() for glyph in glyphs.values()}) == len(letters)

    capital_rows = glyphs["H"].any(axis=1)
    for letter in filter(str.isupper, letters):
        base = unicodedata.normalize("NFD", letter)[0]
        if base not in (letter, "L"):
            accented, plain = (glyphs[c][capital_rows][..., None] for c in (letter, base))
            assert np.array_equal(trimmed(accented), trimmed(plain)), letter


def test_the_built_in_figures_share_a_width_and_letters_are_kerned():
    def widths(lines):
        ink = covered(title("\n".join(lines), (64, 400), size=16, align="left"))
        return [np.nonzero(ink[top])[0].max() for top in range(0, len(ink), 19)]

    *figures, kerned, plain = widths([f"{digit}H" for digit in range(10)] + ["ToH", "HoH"])
    assert len(set(figures)) == 1
    assert kerned == plain - 2
