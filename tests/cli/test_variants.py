"""Variables that hold lists, variants, and a translator's CSV."""
import csv
import io
import json
import os
from pathlib import Path

import pytest
from harness import (
    BLUE,
    GREEN,
    RED,
    draw_sized,
    largest_difference,
    plan,
    refuse,
    save,
    save_picture,
    solid,
    succeed,
)

RENDER = "rasterfx render f.yaml -o a.mkv"


def film(head, layers="[{fill: red}]"):
    return f"{head}\nfps: 2\nshots: [{{duration: 1, layers: {layers}}}]\n"


def drawn(text, options=""):
    save("f.yaml", text)
    return draw_sized(48, 24, f"render f.yaml {options}")


def filled(head, value, options=""):
    """What the value becomes, as the name of a shot."""
    save("f.yaml", f'{head}\nsize: 8x8\nshots: [{{name: "<{value}>", duration: 1}}]')
    return json.loads(succeed(f"{RENDER} {options} --dry-run --json"))["shots"][0]["name"][1:-1]


AXES = """
vars: {a: 0, b: 0, both: "${lang}+${a}"}
variants:
  lang: [en, pt_BR]
  shape: {wide: {a: 1, c: "${b}!"}, tall: {b: 2, c: ""}, bare: }
"""


@pytest.mark.parametrize(
    "options, result",
    [
        ("", "wide 1 0 0! en+1"),
        ("--set shape=TALL --set lang=PT-br", "tall 0 2  pt_BR+0"),
        ("--set shape=tall --set shape=wide --set a=7 --set b=8", "wide 7 8 8! en+7"),
        ("--set shape=bare --set 'c=${a}'", "bare 0 0 ${a} en+0"),
    ],
)
def test_a_choice_outranks_vars_and_set_outranks_both(options, result):
    assert filled(AXES, "${shape} ${a} ${b} ${c} ${both}", options) == result


def test_a_value_under_vars_stays_as_written_in_a_film_with_no_variants():
    assert filled("vars: {a: '${5} $${', b: '${a}'}", "${a}${b}") == "${5} $${${a}"


def test_a_variable_that_only_another_choice_uses_may_be_set():
    assert filled("variants: {s: {a: {x: 1}, b: {x: '${y}'}}}", "${x}", "--set y=2") == "1"


def doubling(first, form):
    pairs = [f"v{i + 1}: " + form.replace("@", f"${{v{i}}}") for i in range(40)]
    return f"variants: {{s: [a]}}\nvars: {{v0: {first}, {', '.join(pairs)}, x: '${{v40}}'}}"


@pytest.mark.parametrize(
    "head, options, message",
    [
        (AXES, "--set shape=round", "f.yaml:5:10: shape has no choice 'round'; it has wide, tall,"),
        (AXES + "  more: {one: {x: 1}, two: {c: 1}}", "", "6:29: both shape and more give the"),
        ("variants: {s: {a: {x: red, s: 1}}}", "", "'s', which is the name of an axis"),
        ("variants: {s: {a: {}, b: {x: 1}}}", "", "the choice a of s gives no value for 'x'"),
        ("vars: {x: red}\nvariants:\n s:\n  a:\n   x: #fff", "", "quote a #colour"),
        ("variants: {s: {a: {x: red}}}", "--set xx=1", "has no variable 'xx'"),
        ("variants: {s: {a: {x: 'a${ss}'}}}", "", "1:23: 'ss' is not in vars or variants"),
        ("variants: {s: {a: red}}", "", "the choice a of s must be keys and values"),
        ("variants: {s: {a: {x: 0,5}}}", "", "write a decimal point"),
        ("variants: {s: [pt-br, pt_BR]}", "", "the choice 'pt_BR' is given twice"),
        ("variants: {s: {}}", "", "s must have from 1 to 1024 choices"),
        ("variants: {s: gone.csv}", "", "f.yaml:1:15: gone.csv"),
        (
            "vars: {x: '${y}', y: ['${x}']}\nvariants: {s: [a]}",
            "",
            "1:23: the variable x is made from itself",
        ),
        (
            "vars: {x: 'a${y}', y: [1]}\nvariants: {s: [a]}",
            "",
            "y holds a list or a mapping, so it must be the whole",
        ),
        ("vars: {x: {from: red,\n  too: blue}}", "", "f.yaml:2:3: "),
        ("vars: {x: {from: red}}", "--set 'x={from: red'", "--set x:"),
        (doubling("abcdefgh", "'@@'"), "", "variables make the film too large"),
        (doubling("[1]", "['@', '@']"), "", "variables make the film too large"),
        (doubling("1", "{a: '@', b: '@'}"), "", "variables make the film too large"),
        (doubling("1", "{a: {b: '@'}}"), "", "variables nest this over 64 deep"),
    ],
    ids=lambda value: value[:24],
)
def test_faulty_variables_are_refused(head, options, message):
    save("f.yaml", film(head, "[{fill: '${x}'}]"))
    refuse(message, f"{RENDER} {options}")


WHOLE = "[{text: A, style: '${style}', offset: '${at}', opacity: '${fade}'}, '${more}']"
VALUES = {
    "style": "{size: 12, color: '#0f0', box: ~}",
    "at": "[9, -20%]",
    "fade": "{0s: 0.5, 1s: 1}",
    "more": "[{fill: red, size: [4, 4]}, {text: 'é \"${x}\": y', anchor: bottom}]",
}


def test_a_variable_holds_a_list_or_a_mapping_wherever_it_is_given():
    layers = WHOLE.replace("'${more}'", VALUES["more"][1:-1])
    for name, value in VALUES.items():
        layers = layers.replace(f"'${{{name}}}'", value)
    expected = drawn(film("size: 48x24", layers.replace("${", "$${")))
    given = ", ".join(f"{name}: {value}" for name, value in VALUES.items())
    escaped = given.replace("${", "$${")
    for head in [f"vars: {{{escaped}}}", f"variants: {{s: {{a: {{{escaped}}}}}}}"]:
        assert largest_difference(drawn(film(f"size: 48x24\n{head}", WHOLE)), expected) == 0

    bare = film("size: 48x24\nvars: {more: []}", WHOLE)
    quoted = [f"{name}={value}".replace("'", "'\\''") for name, value in VALUES.items()]
    assert largest_difference(drawn(bare, " ".join(f"--set '{q}'" for q in quoted)), expected) == 0

    save("inner.yaml", film("size: 48x24", WHOLE))
    save("jobs.yaml", f"- {{film: inner.yaml, set: {{{given}}}, format: rgba, output: a.rgba}}")
    succeed("rasterfx batch jobs.yaml")
    assert Path("a.rgba").read_bytes() == expected.astype("uint8").tobytes()
    nested = drawn(film("size: 48x24", f"[{{film: inner.yaml, set: {{{escaped}}}}}]"))
    assert largest_difference(nested, expected) <= 1


def test_set_is_text_or_a_list_as_its_place_needs():
    both = film("size: 48x24", "[{text: '${a}', offset: '${a}'}]")
    expected = drawn(film("size: 48x24", "[{text: '[9, 2]', offset: [9, 2]}]"))
    assert largest_difference(drawn(both, "--set 'a=[9, 2]'"), expected) == 0
    save("inner.yaml", both)
    outer = film("size: 48x24", "[{film: inner.yaml, set: {a: '${b}'}}]")
    assert largest_difference(drawn(outer, "--set 'b=[9, 2]'"), expected) <= 1

    for name, color in [("[a]", RED), ("b.png", GREEN), ("c.png", BLUE)]:
        save_picture("new.png", solid(2, 1, color))
        os.rename("new.png", name)
    assert tuple(drawn(film("size: 48x24", "['${a}']"), "--set 'a=[a]'")[0, 9, 9]) == RED
    listed = film("vars: {a: [b.png]}", "'${a}'")
    assert tuple(drawn(listed, "--set 'a=b.png, c.png'")[0, 9, 9]) == BLUE


ROWS = [
    ["key", "en", "pt_BR", "zh-Hans"],
    ["hi", "Run, jump, burn", "Corra; pule, já", "跑,跳"],
    ["bye", 'One\n"two" ${hi}', "Tchau, tchau", "再见"],
]
TABLE = "variants: {lang: t.csv}"


def saved(rows=ROWS, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


SAVED = {
    "clean": saved(),
    "excel": "\ufeff" + saved(delimiter=";").replace("\n", "\r\n"),
    "hint": "\ufeffsep=;\r\n" + saved(delimiter=";"),
    "tabs": saved(delimiter="\t"),
    "old mac": saved().replace("\n", "\r").rstrip(),
    "all quoted": saved(delimiter=";", quoting=csv.QUOTE_ALL),
    "numbers": "Strings, final\n" + saved(delimiter=";"),
    "padded title": saved([["Strings, v2", "", "", ""], [""] * 4, *ROWS], delimiter=";"),
    "wide title": saved([["Strings", "", "3 May"], ["", "For the trailer"], *ROWS]),
    "empty rows": saved([[], ROWS[0], [""] * 4, ROWS[1], [], [" "], ROWS[2], [""] * 9]),
    "empty columns": saved([["", *row[:2], "", *row[2:], "", ""] for row in ROWS]),
    "capitals": saved([["", "EN", "PT_br", "ZH-HANS"], *ROWS[1:]]),
    "spaces": saved([[f" {row[0]}\u00a0", *(f" {cell} " for cell in row[1:])] for row in ROWS]),
    "headings": saved([ROWS[0], ["---"], ROWS[1], ["---"], ROWS[2], ["unused", "", "x"]]),
    "notes": saved(
        [
            ["Strings", "3 May"],
            ["Key", "Description", "Max length", *ROWS[0][1:], "Translator's notes"],
            *([row[0], "A title", "20", *row[1:], ""] for row in ROWS[1:]),
        ]
    ),
    "godot": saved(
        [
            ["keys", "?plural", "_Comment", "?context", *ROWS[0][1:]],
            ["hi", "", "", "menu", "a", "b", "c"],
            ["hi", "his", "A note", "", *ROWS[1][1:]],
            ["", "", "", "", "d", "e"],
            ["bye", "", "", "end", r"One\n\"two\" ${hi}", *ROWS[2][2:]],
        ]
    ),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_table_as_people_save_it_is_the_same_table(form):
    save("t.csv", SAVED[form])
    for column, options in [(1, ""), (2, "--set lang=pt-br"), (3, "--set lang=zh-Hans")]:
        expected = "|".join(row[column] for row in ROWS)
        assert filled(TABLE, "${lang}|${hi}|${bye}", options) == expected


@pytest.mark.parametrize(
    "text, result",
    [
        ('key\ten\tde\nhi\t"Go" said he\t"Los"\n', '"Go" said he'),
        ('key,en\nhi,A 5" disk', 'A 5" disk'),
        ("Strings, final\n;English\nhi;Go, now\n", "Go, now"),
        ("key,English\nhi,Yes;no\n", "Yes;no"),
        ("key,en\nhi,a\\\\n\\d\n", "a\\n\\d"),
    ],
)
def test_a_cell_keeps_its_text(text, result):
    save("t.csv", text)
    assert filled(TABLE, "${hi}") == result


@pytest.mark.parametrize(
    "text, message",
    [
        (saved().encode("utf-16"), "t.csv:1:1: this is UTF-16; save the file as UTF-8"),
        (saved().encode("utf-16-le"), "t.csv:1:2: this is a zero byte; save the file as UTF-8"),
        ("key,en\nhi,já\n".encode("cp1252"), "t.csv:2:5: the byte 0xe1 is not UTF-8"),
        ("key,ja\nhi,行け\n".encode("shift-jis"), "t.csv:2:4: the byte 0x8d is not UTF-8"),
        (saved([*ROWS, ROWS[1]]), "t.csv:5: the key 'hi' is given twice, here and on line 2"),
        ("key,en,de,EN\nhi,a,b,c", "t.csv:1: columns 2 and 4 are both 'en'"),
        ("de,en,Key\nLos,Go,hi", "t.csv:1: the keys are in column 3; move them to the first"),
        ("key,en,,\r\n\r\nhi,Go, now,", "t.csv:3: the row of 'hi' has text in column 3"),
        ("key,en,,de\nhi,Go, now,Los", "t.csv:2: the row of 'hi' has text in column 3"),
        ('key;en\nhi;"Go\nbye;Bye, now\n', "t.csv:2: column 2 opens a quote that is not closed"),
        ('key,en\nhi,"Go\nbye,"Bye"\n', "t.csv:2: column 2 opens a quote that is not closed"),
        ('key\ten\nhi\t"Go\nbye\t"Bye"\n', "t.csv:2: column 2 opens a quote that is not closed"),
        ("key,en,de\nhi, ,Los", "t.csv:2: the key 'hi' has an empty cell in column en"),
        ("key,en\nhi", "t.csv:2: the key 'hi' has an empty cell in column en"),
        ("k,?context,en\nhi,a,b\nhi,c,d", "t.csv:2: the key 'hi' has another context on line 3"),
        ("key,One;Two\nhi,a;b", "either commas or semicolons could separate its cells"),
        ("hi\nbye\n", "t.csv:1: no row is a header"),
        ("key,_notes\nhi,a", "t.csv:1: the header names no language"),
        ("key,en\nhi,a\nlang,b", "t.csv gives the variable 'lang', which is the name of an axis"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "bytes",
)
def test_a_faulty_table_is_refused_at_its_place(text, message):
    save("t.csv", text)
    save("f.yaml", film(f"{TABLE}\nvars: {{hi: a}}", "[{text: '${hi}'}]"))
    refuse(message, RENDER)


def test_a_table_may_be_large_and_its_cells_long():
    save("t.csv", saved([ROWS[0], *([f"key{i}", "x" * 9000 * (i == 7), i] for i in range(5000))]))
    assert filled(TABLE, "${key4999}", "--set lang=pt_BR --set key3=a") == "4999"
    assert filled(TABLE, "${key0}", "--set key0=given") == "given"
    save("f.yaml", film(f"{TABLE}\nvars: {{x: '${{key7}}'}}", "[{fill: '${x}'}]"))
    refuse("'xxxxxxxx", RENDER)
    save("f.yaml", film(TABLE, "[{text: '${kye4999}'}]"))
    assert refuse("did you mean 'key4999'?", RENDER).endswith("?\n")


@pytest.mark.parametrize("path", ["sub/f.yaml", "outer.yaml"])
def test_a_table_is_an_input(path):
    os.mkdir("sub")
    save("sub/t.csv", "key,en\ntint,red\n")
    save("sub/f.yaml", film(f"{TABLE}\nsize: 16x16", "[{fill: '${tint}'}]"))
    save("outer.yaml", film("", "[{film: sub/f.yaml}]"))
    render = f"rasterfx render {path}"
    refuse("sub/t.csv", f"{render} --format rgba -o sub/t.csv")
    save(
        "jobs.yaml",
        f"[{{film: {path}, set: {{lang: no}}, output: a.mkv}},"
        " {effect: still, text: a, format: rgba, output: sub/t.csv}]",
    )
    refuse("sub/t.csv", "rasterfx batch jobs.yaml")
    assert Path("sub/t.csv").read_text() == "key,en\ntint,red\n"

    succeed(f"{render} --shard 1/2 -o 1.mkv; echo more,a >> sub/t.csv")
    succeed(f"{render} --shard 2/2 -o 2.mkv")
    refuse("another film", "rasterfx join 1.mkv 2.mkv -o all.mkv")
    # The pipe holds less than one frame, so the render waits while the table changes.
    refuse(
        "sub/t.csv: it changed during the render",
        f"{render} -q -s 512x512 --format rgba -o - |"
        " { head -c 1 > /dev/null; echo last,a >> sub/t.csv; cat > /dev/null; }",
    )


@pytest.mark.parametrize(
    "head",
    [
        "output: '${hi}.mkv'",
        "vars: {a: '${hi}'}\noutput: ['${a}.mkv']",
        "vars: {a: ['${hi}.mkv']}\noutput: '${a}'",
    ],
)
def test_a_cell_never_adds_a_folder(head):
    os.mkdir("sub")
    save("t.csv", "key,en,de\nhi,a,../b\n")
    save("f.yaml", film(f"{TABLE}\nsize: 8x8\n{head}"))
    assert plan("render f.yaml --set lang=de")["path"] == ".._b.mkv"
    assert plan("render f.yaml --set hi=sub/c")["path"] == "sub/c.mkv"
