"""Titles, against Pillow, which sets them with raqm and FreeType."""
import json
import os
import shutil
import struct
from pathlib import Path

import numpy as np
import pytest
from features import SIMD_LEVELS
from harness import (
    BLACK,
    BLUE,
    GREEN,
    RED,
    WHITE,
    covered,
    decode,
    draw,
    draw_sized,
    is_color,
    largest_difference,
    load_picture,
    noise,
    notes,
    refuse,
    save,
    save_picture,
    succeed,
    trimmed,
)
from PIL import Image, ImageDraw, ImageFont

FONTS = {
    "sans.ttf": "DejaVuSans.ttf",
    "serif.ttf": "DejaVuSerif.ttf",
    "bold.ttf": "DejaVuSans-Bold.ttf",
    "cubic.otf": "Inconsolata.otf",
    "hindi.ttf": "Lohit-Devanagari.ttf",
    "kana.ttf": "DotGothic16-Regular.ttf",
}
FONTS = {name: next(Path("/usr/share/fonts").rglob(file)) for name, file in FONTS.items()}
WIDTH, HEIGHT, SIZE = 480, 160, 32


@pytest.fixture(autouse=True)
def fonts(scratch_folder, monkeypatch):
    """Only what a test puts in installed/ counts as installed."""
    for name, path in FONTS.items():
        os.symlink(path, name)
    os.mkdir("installed")
    here = Path.cwd()
    save(
        "fonts.conf",
        f"<fontconfig><dir>{here}/installed</dir><cachedir>{here}/cache</cachedir></fontconfig>",
    )
    monkeypatch.setenv("FONTCONFIG_FILE", str(here / "fonts.conf"))


def title(text, layer=None, **style):
    style = {key.replace("_", "-"): value for key, value in style.items()}
    return {"text": text, "style": {"font": "sans.ttf", "size": SIZE, **style}, **(layer or {})}


def save_film(*layers, **keys):
    """Each layer is a shot of one frame."""
    shots = [{"duration": 1, "layers": [layer]} for layer in layers]
    film = {"size": f"{WIDTH}x{HEIGHT}", "fps": 1, "shots": shots, **keys}
    save("film.json", json.dumps(film, ensure_ascii=False))


def draw_each(*layers, **keys):
    save_film(*layers, **keys)
    return draw_sized(WIDTH, HEIGHT, "render film.json")


def ink_box(picture):
    rows, columns = np.nonzero(covered(picture))
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def lines_of(picture):
    """Each band of rows that has ink."""
    edges = np.flatnonzero(np.diff(covered(picture).any(axis=1), prepend=False, append=False))
    return [picture[top:bottom] for top, bottom in edges.reshape(-1, 2)]


def set_by_pillow(pieces, size=SIZE, stroke=0):
    """The coverage of (text, font) from left to right. It is set large, to escape hinting."""
    factor = 8
    image = Image.new("L", (WIDTH * factor, HEIGHT * factor))
    pen = 20 * factor
    for text, path in pieces:
        font = ImageFont.truetype(path, size * factor, layout_engine=ImageFont.Layout.RAQM)
        ImageDraw.Draw(image).text(
            (pen, 110 * factor), text, 255, font, "ls", stroke_width=stroke * factor
        )
        pen += font.getlength(text)
    return np.array(image.reduce(factor), np.int16)


def assert_same_ink(picture, coverage, levels=64):
    def centre(plane):
        return (np.indices(plane.shape) * plane).sum(axis=(1, 2)) / plane.sum()

    alpha = picture[..., 3]
    moved = np.roll(coverage, np.round(centre(alpha) - centre(coverage)).astype(int), (0, 1))
    assert largest_difference(alpha, moved) <= levels
    assert np.abs(alpha - moved).sum() < 0.08 * alpha.sum()


def test_shaping_and_order_match_raqm():
    cases = [
        ("AVATAR To office fly", "serif.ttf"),
        ("e\u0301 q\u0323\u0307 Å A\u030a", "sans.ttf"),
        ("لا مرحبا بالعالم", "sans.ttf"),
        ("שָׁלוֹם (עולם) 123 abc!", "sans.ttf"),
        ("go שלום 42 עולם for now", "sans.ttf"),
        ("हिन्दी क्षत्रिय कर्म", "hindi.ttf"),
        ("Cubic curves & 80%", "cubic.otf"),
    ]
    for frame, case in zip(draw_each(*(title(text, font=font) for text, font in cases)), cases):
        assert_same_ink(frame, set_by_pillow([case]))


def test_each_cluster_takes_the_first_font_that_has_it():
    (frame,) = draw_each(title("AbשלוםCd", font=["serif.ttf", "bold.ttf", "sans.ttf"]))
    assert_same_ink(
        frame, set_by_pillow([("Ab", "serif.ttf"), ("שלום", "bold.ttf"), ("Cd", "serif.ttf")])
    )


def save_collection(name, paths):
    header, tables = b"ttcf" + struct.pack(">II", 0x10000, len(paths)), b""
    for path in paths:
        start, font = 12 + 4 * len(paths) + len(tables), bytearray(Path(path).read_bytes())
        for at in range(20, 20 + 16 * struct.unpack_from(">H", font, 4)[0], 16):
            struct.pack_into(">I", font, at, struct.unpack_from(">I", font, at)[0] + start)
        header, tables = header + struct.pack(">I", start), tables + font
    save(name, header + tables)


def test_collections_and_families_give_the_same_as_their_files():
    save_collection("both.ttc", ["serif.ttf", "bold.ttf"])
    for name in ["bold.ttf", "sans.ttf"]:
        shutil.copy(name, "installed")
    names = ["serif.ttf", "both.ttc", "bold.ttf", {"input": "both.ttc", "face": 1}]
    names += ["DejaVu Sans Bold", "sans.ttf", "dejavu sans"]
    frames = [frame.tobytes() for frame in draw_each(*(title("Hg", font=name) for name in names))]
    assert [frames.index(frame) for frame in frames] == [0, 0, 2, 2, 2, 5, 5]


def test_lines_break_where_a_reader_expects():
    cases = [
        ("one two three four", "one two\nthree four", "sans.ttf", 170),
        ("aa bb\u00a0cc", "aa\nbb cc", "sans.ttf", 110),
        ("aa bb\u00adcc", "aa\nbbcc", "sans.ttf", 110),
        ("one\r\ntwo\n", "one\ntwo", "sans.ttf", 400),
        ("אחת שתיים שלוש", "אחת שתיים\nשלוש", "sans.ttf", 170),
        ("あいうえ。かきっ「く」", "あいう\nえ。か\nきっ\n「く」", "kana.ttf", 100),
        ("あいウィッシュ", "あい\nウィッ\nシュ", "kana.ttf", 100),
        ("あノブレーキ", "あノブ\nレーキ", "kana.ttf", 132),
        ("あいうちょっと", "あいう\nちょっと", "kana.ttf", 132),
    ]
    frames = draw_each(
        *(
            title(text, font=font, width=width, line_height=1.1)
            for *texts, font, width in cases
            for text in texts
        )
    )
    for wrapped, by_hand in zip(frames[::2], frames[1::2]):
        assert largest_difference(wrapped, by_hand) == 0


def assert_pairs_match(pairs):
    frames = draw_each(*(layer for pair in pairs for layer in pair))
    for pair, first, second in zip(pairs, frames[::2], frames[1::2]):
        assert first.any() and largest_difference(first, second) == 0, pair


def test_a_word_that_is_wider_than_a_line_breaks_at_a_soft_hyphen():
    cases = [
        ("12 Hoch|bahn|strecken", "12 Hoch-\nbahn-\nstrecken", {"width": 170}),
        ("12 Hoch|bahn|strecken", "12 Hochbahn-\nstrecken", {"width": 240}),
        ("Hoch|bahn|strecken", "Hochbahn-\nstrecken", {"width": 220, "spacing": 3}),
        ("Hoch|bahn|strecken", "Hochbahn-\nstrecken", {"width": 200, "font": "builtin"}),
        ("Dampf|lok", "Dampf-\nlok", {"width": 115, "font": "cubic.otf"}),
        ("mmmm|mm|mm", "mmmm-\nmmmm", {"width": 190}),  # six letters fit, but not with a hyphen
        ("אבגד|הוזח", "אבגד-\nהוזח", {"width": 90}),
        ("Steam-|Liste", "Steam-\nListe", {"width": 130}),
        ("|A|V|A| T|o|\n|é||", "AVA To\né", {}),
        ("T|o T|o", "To To", {"font": "builtin"}),
        ("مر|حبا", "مرحبا", {}),
    ]
    pairs = [
        [title(text.replace("|", "\u00ad"), **style) for text in texts] for *texts, style in cases
    ]
    pairs.append([title(text, {"reveal": 0.5}) for text in ["a\u00adb\u00adcdef", "abcdef"]])
    assert_pairs_match(pairs)
    (ligature,) = draw_each(title("Dampf\u00adlok", width=130, line_height=1.5))
    assert len(lines_of(ligature)) == 2


def test_a_paragraph_runs_in_the_direction_of_its_words():
    left_to_right, right_to_left = "\u202a{}\u202c", "\u202b{}\u202c"
    cases = [
        ("Steam بانتظارك الآن!", right_to_left),
        ("Night Drift 2 قريبا!", right_to_left),
        ("עכשיו on the Steam Deck!", right_to_left),
        ("أضفها على\nSteam!", right_to_left),
        ("\u200fon Steam now!", right_to_left),
        ("Say שלום to them!", left_to_right),
        ("\u2067שלום לך\u2069 Bob!", left_to_right),
        ("\u200eSteam بانتظارك الآن!", left_to_right),
        ("\u200eשלום עולם!", left_to_right),
    ]
    pairs = [
        (title(text), title("\n".join(map(embedding.format, text.split("\n")))))
        for text, embedding in cases
    ]
    pairs.append((title("Hello!\nשלום!"), title("\u200eHello!\n\u200fשלום!")))
    assert_pairs_match(pairs)
    assert largest_difference(*draw_each(title("\u200fGo!"), title("\u200eGo!"))) == 255


def test_text_shrinks_to_fit_and_no_word_is_split():
    word, words = "Unbreakable", "a long line of many words " * 4
    narrow, low, usual, tiny = draw_each(
        title(word, size=90, width=200),
        title(words, size=60, width=300, height=80, outline=2),
        title(word * 3, size=90),
        title("GAME OVER", font="builtin", width=40),
    )
    assert len(lines_of(narrow)) == 1 and 190 <= trimmed(narrow).shape[1] <= 200
    assert 60 <= trimmed(low).shape[0] <= 80 and trimmed(low).shape[1] <= 300
    assert 0.88 * WIDTH <= trimmed(usual).shape[1] <= 0.9 * WIDTH
    assert trimmed(tiny).shape[1] <= 40


def test_alignment_line_height_and_spacing():
    *aligned, apart, plain, spaced, joined, still_joined = draw_each(
        *(title("HHHH\nH", align=side) for side in ["left", "center", "right"]),
        title("H\nH", line_height=2),
        title("HHHH"),
        title("HHHH", spacing=10),
        title("مرحبا"),
        title("مرحبا", spacing=10),
    )
    for frame, share in zip(aligned, [0, 0.5, 1]):
        long, short = (np.array(ink_box(line))[::2] for line in lines_of(frame))
        assert abs((long - short) @ [1 - share, share]) <= 1
    assert len(trimmed(apart)) - len(trimmed(plain)) == 2 * SIZE
    assert trimmed(spaced).shape[1] - trimmed(plain).shape[1] == 30
    assert largest_difference(joined, still_joined) == 0


def test_outline_shadow_box_and_gradient():
    plain, outlined, hollow, shadowed, boxed, graded = draw_each(
        title("Hog", size=64),
        title("Hog", size=64, outline=3, outline_color="red"),
        title("Hog", size=64, outline=3, color="transparent"),
        title("Hog", size=64, shadow=[5, -7], shadow_color="blue"),
        title("Hog", size=64, box="lime", padding=10),
        title("HH\nHH", size=48, color={"from": "red", "to": "blue"}),
    )
    inside, outside = plain[..., 3] == 255, plain[..., 3] == 0
    # Coverage by distance is a quarter short in a pixel where two outlines cross.
    assert_same_ink(outlined, set_by_pillow([("Hog", "sans.ttf")], 64, stroke=3), 96)
    assert is_color(outlined[inside], WHITE).all() and is_color(outlined, RED).any()
    assert not hollow[inside].any()
    assert (hollow[outside][:, 3] == outlined[outside][:, 3]).all()
    assert (shadowed[outside][:, 3] == np.roll(plain, (-7, 5), (0, 1))[outside][:, 3]).all()
    assert is_color(shadowed, BLUE).any() and is_color(shadowed[inside], WHITE).all()

    advance = ImageFont.truetype("sans.ttf", 640).getlength("Hog") / 10
    assert trimmed(boxed).shape[:2] == (np.ceil(64 * 1.2) + 20, np.ceil(advance) + 20)
    assert (trimmed(boxed)[..., 3] == 255).all() and is_color(trimmed(boxed)[0], GREEN).all()

    first, second = lines_of(graded)
    assert largest_difference(first, second) == 0
    assert first[1, :, 2].max() > 230 and first[-1, :, 0].max() > 230 > 20 > first[-1, :, 2].max()


def test_reveal_shows_whole_clusters_in_reading_order_and_moves_nothing():
    for text, side in [("ae\u0301cd", 0), ("אבגד", 2)]:
        frames = draw_each(*(title(text, {"reveal": n / 4}, spacing=4) for n in range(5)))
        assert not frames[0].any()
        for fewer, more in zip(frames[1:], frames[2:]):
            assert ink_box(fewer)[side] == ink_box(more)[side]
            assert (more[covered(fewer)] == fewer[covered(fewer)]).all()
            assert covered(more).sum() > covered(fewer).sum()
    typed = title("אבגד", {"reveal": {"0s": 0, "4s": 1}}, spacing=4)
    save_film(shots=[{"duration": 5, "layers": [typed]}])
    assert largest_difference(draw_sized(WIDTH, HEIGHT, "render film.json"), frames) == 0


@pytest.mark.parametrize("font", ["sans.ttf", "builtin"])
def test_a_page_that_is_typed_out_matches_its_stills(font):
    text = "Wq jW\n" * 5 + "end"
    style = {"font": font, "size": 16, "line_height": 1.1, "outline": 3, "shadow": [2, -19]}
    stills = draw_each(*(title(text, {"reveal": n / 28}, **style) for n in range(29)))
    typed = title(text, {"reveal": {"0s": 0, "28s": 1}}, **style)
    save_film(shots=[{"duration": 29, "layers": [typed]}])
    assert largest_difference(draw_sized(WIDTH, HEIGHT, "render film.json -j 1"), stills) == 0


def test_credits_roll_past_as_parts_of_one_tall_picture():
    text = "\n".join(f"Level design {n}" for n in range(40))
    style = {"height": 2000, "outline": 2, "color": {"from": "red", "to": "blue"}}
    rolling = title(text, {"anchor": "top", "offset": {"0s": [0, 0], "40s": [0, -1480]}}, **style)
    save_film(shots=[{"duration": 40, "layers": [rolling]}])
    frames = draw_sized(WIDTH, HEIGHT, "render film.json")
    save_film(size=f"{WIDTH}x2000", shots=[{"duration": 1, "layers": [rolling]}])
    (whole,) = draw_sized(WIDTH, 2000, "render film.json")
    assert largest_difference(frames, np.stack([whole[37 * n :][:HEIGHT] for n in range(40)])) == 0


def test_it_is_drawn_at_the_size_that_it_shows():
    reference = set_by_pillow([("Sharp", "sans.ttf")], 64)
    zoomed, swayed = draw_each(
        title("Sharp", {"zoom": 4}, size=16),
        title("Sharp", {"effect": "darius", "depth": 0}, size=64),
    )
    assert_same_ink(zoomed, reference)
    assert_same_ink(swayed, reference)
    save_film(title("Sharp", size=16), size=f"{WIDTH // 4}x{HEIGHT // 4}")
    assert_same_ink(draw("render film.json --scale 4")[0], reference)


def test_a_title_is_cropped_exactly_and_sways_whole():
    cropped, plain, swayed = draw_each(
        title("HHH", {"crop": [5, 4, 40, 20]}, box="red"),
        title("HHH", font="builtin"),
        title("HHH", {"effect": "darius"}, font="builtin"),
    )
    assert trimmed(cropped).shape[:2] == (20, 40)
    assert (swayed != plain).any() and (swayed.sum(axis=1) == plain.sum(axis=1)).all()


def test_a_bitmap_font_stays_crisp():
    small, double, odd, swayed = draw_each(
        title("Pixel é", font="builtin", size=16),
        title("Pixel e\u0301", font="builtin", size=37),
        title("Pixel é", {"offset": [0.4, 7.3]}, font="builtin", outline=2, shadow=[1.5, 2]),
        title("Pixel é", {"effect": "darius", "depth": 0}, font="builtin"),
    )
    assert largest_difference(trimmed(small).repeat(2, 0).repeat(2, 1), trimmed(double)) == 0
    assert largest_difference(swayed, double) == 0
    assert set(np.unique(odd)) == {0, 255}
    save_film(title("Pixel é", font="builtin", size=16))
    enlarged = trimmed(draw("render film.json --scale 1.9")[0])
    assert largest_difference(enlarged, trimmed(double)) == 0
    chunky = trimmed(draw_sized(WIDTH, HEIGHT, "render film.json --pixel 3")[0])
    assert largest_difference(chunky[::3, ::3], trimmed(small)) == 0


def test_the_bits_do_not_depend_on_threads_or_the_cpu():
    style = dict(
        outline=2, shadow=[2, 3], box="#0008", color={"from": "red", "to": "#ff08", "angle": 30}
    )
    layers = [
        title("Slide é", {"offset": {"0s": [-300, 0], "1s": [90, 33]}}, **style),
        title("Zoom", {"zoom": {"0s": 0, "1s": 30}, "reveal": {"0s": 0, "0.5s": 1}}, **style),
        title("Sway", {"effect": "darius"}, font="builtin", color={"0s": "red", "1s": "blue"}),
    ]
    save_film(fps=12, shots=[{"duration": 1, "layers": layers}])
    hashes = {
        succeed(f"rasterfx render film.json -q --format framehash -o - {options}")
        for options in ["-j 1", "-j 5", *(f"--cpu {level}" for level in ["c", *SIMD_LEVELS])]
    }
    assert len(hashes) == 1


def test_text_is_the_input_or_a_caption():
    assert notes('rasterfx darius --text "GAME OVER" -r 5 -q -o over.gif') == ""
    frames = decode("over.gif")
    assert frames.shape[1:3] == (720, 1280) and (frames[0] != frames[2]).any()
    letters = is_color(frames, WHITE)
    assert (letters | is_color(frames, BLACK)).all() and len(set(letters.sum(axis=(1, 2)))) == 1

    save_picture("back.png", noise(WIDTH, HEIGHT))
    options = "--text Hi --font sans.ttf --text-size 32 --text-color red --text-anchor top"
    (alone,) = draw_each(title("Hi", {"anchor": "top"}, color="red"))
    assert largest_difference(draw_sized(WIDTH, HEIGHT, f"still {options}")[0], alone) == 0
    scroll = "scroll back.png -n 3 --zoom 2 --speed 9"
    captioned, bare = (draw_sized(WIDTH, HEIGHT, f"{scroll} {more}") for more in [options, ""])
    assert is_color(captioned[:, alone[..., 3] == 255], RED).all()
    assert (captioned[:, ~covered(alone)] == bare[:, ~covered(alone)]).all()


def test_batches_and_named_styles_find_fonts_beside_their_file():
    gradient = {"from": "red", "to": "blue"}
    (expected,) = draw_each(title("Hi", color=gradient))
    os.mkdir("in")
    os.rename("sans.ttf", "in/own.ttf")
    style = {"font": "own.ttf", "size": "20%", "color": gradient}
    save_film({"text": "Hi", "style": "big"}, styles={"big": style})
    os.rename("film.json", "in/film.json")
    job = {"effect": "still", "size": f"{WIDTH}x{HEIGHT}", "text": "Hi", "font": ["own.ttf"]}
    job.update({"text-size": SIZE, "text-color": gradient, "output": "a.png"})
    save("in/jobs.json", [job, {"film": "film.json", "output": "b.png"}])
    succeed("rasterfx batch in/jobs.json")
    for name in "ab":
        assert largest_difference(load_picture(f"in/{name}.png"), expected) == 0


def test_a_users_text_is_only_drawn():
    texts = ["${b}", "= 1+t", "%s%n 5%", "null"]
    names = {f"a{i}": text for i, text in enumerate(texts)}
    frames = draw_each(
        *(title("${%s}" % name) for name in names), title("= 1+t"), vars={**names, "b": "no"}
    )
    for frame, text in zip(frames, [*texts, "= 1+t"]):
        assert_same_ink(frame, set_by_pillow([(text, "sans.ttf")]))
    assert "\x1b" not in refuse("U+001B", "rasterfx still --text $'a\\e[2J' -o a.png")


def test_an_unlisted_font_is_noted_and_refused_where_machines_must_agree():
    save_film(title("aあ"), title("い"))
    refuse("'あ' (U+3042) is in no listed or installed font", "rasterfx render film.json -o a.mkv")
    shutil.copy("kana.ttf", "installed")
    shutil.rmtree("cache")  # which may count a change within the second as none
    said = notes("rasterfx render film.json -o a.mkv")
    assert said.count("installed/kana.ttf") == 1 and "film.json:1:" in said
    refuse("--check uses no other", "rasterfx render film.json --check a.mkv")
    refuse("installed/kana.ttf", "rasterfx render film.json --shard 1/2 -o b.mkv")
    save_film(*(title(text, font=["sans.ttf", "DotGothic16"]) for text in ["aあ", "い"]))
    succeed("rasterfx render film.json --check a.mkv")


def test_fontconfig_is_left_alone_unless_it_is_needed():
    opened = "strace -f -e trace=%file -o calls rasterfx still --text Hi -o a.png"
    for font, is_needed in [("builtin", False), ("sans.ttf", False), ("Absent", True)]:
        succeed(f"{opened} --font {font} || true")
        assert ("fonts.conf" in Path("calls").read_text()) == is_needed


def test_fonts_count_as_inputs():
    shutil.copy("sans.ttf", "font.png")
    refuse("font.png", "rasterfx still --text Hi --font font.png -o font.png")
    jobs = [
        {"text": "a", "output": "font.png"},
        {"text": "a", "font": "font.png", "output": "b.png"},
    ]
    save("jobs.json", [{"effect": "still", **job} for job in jobs])
    refuse("font.png", "rasterfx batch jobs.json")
    assert Path("font.png").read_bytes() == Path("sans.ttf").read_bytes()

    part = "rasterfx scroll --text Hi -s 64x36 -n 4 --font {} --shard {}/2 -o {}.mkv"
    for font, number, name in [("sans.ttf", 1, "a"), ("font.png", 2, "b"), ("bold.ttf", 2, "c")]:
        succeed(part.format(font, number, name))
    succeed("rasterfx join a.mkv b.mkv -o whole.mkv")
    refuse("c.mkv", "rasterfx join a.mkv c.mkv -o whole.mkv")


@pytest.mark.parametrize(
    "layer, message",
    [
        (title("a", font="cut.ttf"), "cut.ttf: the font is damaged or cut short"),
        (title("a", font="blank.ttf"), "blank.ttf: the font is damaged"),
        (title("a", font="./film.json"), "is not a TTF, OTF, TTC or BMFont"),
        (title("a", font="snas.ttf"), "sans.ttf"),
        (title("a", font="Absent"), "'Absent' is neither a font file nor an installed family"),
        (title("a", font={"input": "sans.ttf", "face": 1}), "it has no face 1"),
        (title("a", colour="red"), "did you mean 'color'"),
        (title("a", color={"from": "red"}), "a gradient needs two colours"),
        (title("a", width=10, padding=9), "does not fit"),
        (title("a" * 50001), "over the limit of 50000"),
        ({"text": "a", "style": "titel"}, "did you mean 'title'"),
        ({"text": "a", "size": 9}, "go in its `style`"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_refused_with_its_place(layer, message):
    font = Path("sans.ttf").read_bytes()
    save("cut.ttf", font[: len(font) // 2])
    save("blank.ttf", font[:400].ljust(len(font), b"\0"))
    save_film(layer, styles={"title": {"size": 9}})
    assert "film.json:1:" in refuse(message, "rasterfx render film.json -o a.png")


def test_bad_options_are_refused():
    refuse("not UTF-8, from byte 2", "rasterfx still --text $'a\\xff' -o a.png")
    refuse("--font needs words", "rasterfx still a.png --font sans.ttf -o b.png")
    refuse("--text is not for a film", "rasterfx render film.json --text a -o a.png")
