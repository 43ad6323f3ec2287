"""--each: one job as a batch of its combinations, their files' names, and their shared sheets."""
import json
import os
from pathlib import Path

import numpy
import pytest
from harness import (
    BLUE,
    GREEN,
    RED,
    expect,
    files_in,
    is_color,
    load_picture,
    noise,
    notes,
    refuse,
    save,
    save_picture,
    succeed,
)

FILM = """\
size: ${frame}
fps: 4
variants:
  lang: words.csv
  shape: {wide: {frame: 32x16}, tall: {frame: 16x32}}
shots: [{duration: 1s, layers: [{fill: "${color}"}]}]
"""
EVERY = "rasterfx render film.yaml --each lang --each shape"
COLORS = {"en": RED, "de": GREEN, "ja": BLUE}
PAPER = (32, 32, 40, 255)


@pytest.fixture(autouse=True)
def inputs(scratch_folder):
    save_picture("a.png", noise(16, 12))
    save("film.yaml", FILM)
    save("words.csv", "key,en,de,ja\ncolor,red,lime,blue\ntitle,a,../b,c/d\n")


def lines(script, status=0):
    return [json.loads(line) for line in expect(status, f"{script} --json").out.splitlines()]


def film_with(head):
    save("film.yaml", f"{head}\nshots: [{{duration: 1s, layers: [{{input: a.png}}]}}]")


def test_each_value_gives_the_bytes_of_its_own_command():
    effect = "rasterfx darius a.png -n 3"
    succeed(
        f"{effect} --depth 0.5 --scale 3 --each depth=0.1,0.2 --each size=8x8,12x6 "
        "-o 'o/${depth}-${size}.gif'"
    )
    os.mkdir("apart")
    for depth in "0.1", "0.2":
        for size in "8x8", "12x6":
            succeed(f"{effect} --depth {depth} -s {size} -o apart/{depth}-{size}.gif")
    assert files_in("o") == files_in("apart")
    assert len(set(files_in("o").values())) == 4


def test_axes_combine_with_the_last_changing_fastest():
    jobs = lines(EVERY + " -o 'out/${lang}/${shape}.png'")
    order = [{"lang": lang, "shape": shape} for lang in COLORS for shape in ("wide", "tall")]
    assert [job["choice"] for job in jobs] == order
    for choice in order:
        picture = load_picture("out/{lang}/{shape}.png".format(**choice))
        assert picture.shape[:2] == {"wide": (16, 32), "tall": (32, 16)}[choice["shape"]]
        assert is_color(picture, COLORS[choice["lang"]]).all()


def test_an_axis_names_a_file_as_the_film_spells_it():
    assert "lang=ja: o/ja-wide.png" in notes(
        "rasterfx render film.yaml --each lang=JA -o 'o/${lang}-${shape}.png'"
    )
    succeed("rasterfx render film.yaml --set lang=DE -o 'o/${lang}-${shape}.png'")
    assert set(files_in("o")) == {"ja-wide.png", "de-wide.png"}


def test_a_name_stays_literal_where_there_is_no_choice():
    succeed("rasterfx still a.png -o '${lang}.png'")
    assert Path("${lang}.png").exists()


def test_a_variable_outranks_an_option_unless_it_has_dashes():
    save(
        "film.yaml",
        "size: 8x8\nvars: {scale: red}\nshots: [{duration: 1s, layers: [{fill: '${scale}'}]}]",
    )
    succeed("rasterfx render film.yaml --each scale=blue -o a1.png")
    succeed("rasterfx render film.yaml --each --scale=2 -o 'a${scale}.png'")
    assert is_color(load_picture("a1.png"), BLUE).sum() == 8 * 8
    assert is_color(load_picture("a2.png"), RED).sum() == 16 * 16


def test_an_escaped_name_is_no_variable():
    save("film.yaml", "{size: 8x8, shots: [{name: '$${scale}', layers: [{fill: red}]}]}")
    succeed("rasterfx render film.yaml --each scale=2 -o a.png")
    assert load_picture("a.png").shape[:2] == (16, 16)


NAMES = {
    "a\\,b": "a,b",
    "..": "__",
    "-": "_",
    "-1.5": "-1.5",
    "../up": ".._up",
    "/root": "_root",
    "%04d": "_04d",
    "${v}": "_{v}",
    "x\ty\x1b\x85z": "x_y__z",
    "b\\\\": "b_",
    "日本": "日本",
}


@pytest.mark.parametrize("in_film", [False, True])
def test_a_value_is_one_part_of_a_name(in_film):
    path = "'o/${v}/${v}.png'"
    film_with("vars: {v: 1}" + f"\noutput: {path}" * in_film)
    succeed(
        f"rasterfx render film.yaml --each 'v={','.join(NAMES)}'" + f" -o {path}" * (not in_film)
    )
    written = {name for name, data in files_in("o").items() if data}
    assert written == {f"{name}/{name}.png" for name in NAMES.values()}


def test_a_cell_adds_no_folder_to_the_films_output():
    save("film.yaml", FILM + "output: 'o/${title}.png'")
    succeed("rasterfx render film.yaml --each lang")
    assert set(files_in("o")) == {"a.png", ".._b.png", "c_d.png"}


def test_nor_does_a_value_that_comes_through_another_variable():
    film_with("vars: {v: 1, name: 'x/${v}', path: 'o/${name}'}\noutput: '${path}.png'")
    succeed("rasterfx render film.yaml --each v=../a,b")
    assert set(files_in("o")) == {"x", "x/.._a.png", "x/b.png"}


@pytest.mark.parametrize(
    "options",
    [
        '--each v=1,2 -o "o/${v}.png"',
        "--each v=1/2,1_2 -o 'o/${v}.png'",
        "--each v=1/2,1_2 --sheet -o 'o/${v}.png'",
        "--each v=.,,- -o 'o/${v}/'",
        "--each v=1,2 --check a.png --junit o/j.xml",
        "--each v=1,2 --sheet -o s.png -o '${v}.gif'",
    ],
)
def test_outputs_that_collide_are_refused(options):
    film_with("vars: {v: 1}")
    before = files_in()
    refuse("single quotes", f"rasterfx render film.yaml {options}")
    assert files_in() == before


@pytest.mark.parametrize(
    "message, options",
    [
        ("or name lang or shape", "--each lnag"),
        ("has no choice 'fr'", "--each lang=fr"),
        ("given twice", "--each lang --each lang=ja"),
        ("is not a size", "--each size=8x8,big"),
        ("over 10000", "--each frames=$(seq -s, 101) --each pixel=$(seq -s, 100)"),
        ("at most 64 rows", "--each frames=$(seq -s, 65) --sheet"),
    ],
)
def test_bad_names_and_values(message, options):
    refuse(message, f"rasterfx render film.yaml {options} -o o.png")


@pytest.mark.parametrize("job", ["still - <a.png", "render - <film.yaml", "still <(cat a.png)"])
def test_a_pipe_is_refused(job):
    err = expect(2, f"rasterfx {job} --each pixel=1,2 -o '${{pixel}}.png'").err
    assert err.count("can be read only once") == 1


def test_every_fault_is_reported_once_and_nothing_is_written():
    save("words.csv", "key,en,de,ja,fr\ncolor,red,,blue,rouge\n")
    before = files_in()
    command = EVERY + " -o 'out/${lang}/${shape}.png'"
    empty, bad, total = expect(2, command).err.splitlines()
    assert empty.startswith("rasterfx: lang=de: ")
    assert bad.startswith("rasterfx: lang=fr: ") and "rouge" in bad
    assert "4 of 8" in total
    assert [job["choice"]["lang"] for job in lines(command, 2)] == ["de", "de", "fr", "fr"]
    assert files_in() == before


def test_a_file_that_only_the_last_lacks_stops_all():
    save("film.yaml", "shots: [{duration: 1s, layers: [{input: '${art}.png'}]}]")
    err = expect(2, "rasterfx render film.yaml --each art=a,gone -o 'o/${art}.png'").err
    assert "art=gone: " in err
    assert not Path("o").exists()


def test_dry_run_and_skip_existing():
    command = "rasterfx render film.yaml --each lang -o 'o/${lang}.png'"
    assert succeed(f"{command} --dry-run").startswith("lang=en: o/en.png: 32x16")
    assert not Path("o").exists()
    succeed(command)
    os.remove("o/de.png")
    statuses = [job["status"] for job in lines(f"{command} --skip-existing")]
    assert statuses == ["skipped", "done", "skipped"]


def test_references_and_reports():
    command = "rasterfx render film.yaml --each lang --check 'refs/${lang}.mkv'"
    succeed(f"{command} --update")
    save("words.csv", "key,en,de,ja\ncolor,red,white,blue\n")
    jobs = lines(command + " --evidence 'e/${lang}/worst.png' --junit 'j/${lang}.xml'", 1)
    assert [job["status"] for job in jobs] == ["done", "different", "done"]
    assert jobs[1]["error"].startswith("lang=de: ")
    assert set(files_in("e")) == {*COLORS, *(f"{lang}/worst.png" for lang in COLORS)}
    assert set(files_in("j")) == {"en.xml", "de.xml", "ja.xml"}


def test_shards_join():
    succeed("rasterfx render film.yaml --each lang --each shard=1/2,2/2 -o '${lang}/${shard}.mkv'")
    succeed("rasterfx join ja/1_2.mkv ja/2_2.mkv -o ja.mkv")
    succeed("rasterfx render film.yaml --set lang=ja --check ja.mkv")
    expect(2, "rasterfx join ja/1_2.mkv de/2_2.mkv -o mixed.mkv")


def test_in_a_batch_a_fault_holds_back_only_its_job():
    os.mkdir("jobs")
    save(
        "jobs/all.yaml",
        [
            {"film": "../film.yaml", "each": "color=red,nope", "output": "o/${color}${pixel}.png"},
            {
                "film": "../film.yaml",
                "each": ["lang=de", "pixel=4"],
                "output": "o/${lang}${pixel}.png",
            },
        ],
    )
    err = expect(2, "rasterfx batch jobs/all.yaml --each pixel=1,2").err
    assert "color=nope: " in err
    assert set(files_in("jobs/o")) == {"de1.png", "de2.png"}


def spans(mask):
    """The lengths of the runs of true."""
    return [len(run) for run in "".join(" x"[int(bit)] for bit in mask).split()]


def test_a_sheet_has_a_labelled_row_for_each_choice():
    succeed(f"{EVERY} --sheet --sheet-grid 3x9 -o s.png")
    sheet = load_picture("s.png")
    tops = []
    for color in COLORS.values():
        shown = is_color(sheet, color)
        assert spans(shown.any(axis=1)) == [16, 32]
        top, bottom = shown.any(axis=1).nonzero()[0][[0, -1]]
        assert (spans(shown[top]), spans(shown[bottom])) == ([32] * 3, [16] * 3)
        tops.append(top)
    assert tops == sorted(tops)
    labels = [sheet[top - 30 : top] for top in tops]
    assert len({label.tobytes() for label in labels}) == 3
    assert not any(is_color(label, PAPER).all() for label in labels)


def test_some_names_give_a_sheet_for_each_and_all_give_the_usual_one():
    succeed(EVERY + " --sheet -o 's/${lang}.png'")
    for lang, color in COLORS.items():
        assert is_color(load_picture(f"s/{lang}.png"), color).sum() == 2 * 4 * 32 * 16
    succeed(EVERY + " --sheet -o 's/${lang}-${shape}.png'")
    succeed("rasterfx render film.yaml --set lang=de --sheet --check s/de-wide.png")


def test_a_sheet_takes_any_label_and_can_be_checked():
    film_with("vars: {v: 1}")
    values = r"$'v=\u65e5,\xff,a\nb,\U0010fffd,'$(printf 'W%.0s' {1..300})"
    command = f"LC_ALL=C.UTF-8; rasterfx render film.yaml --each {values} --sheet"
    succeed(f"{command} -o s.png")
    succeed(f"{command} --check ref.png --update")
    succeed(f"{command} --check ref.png -j 1")
    expect(1, f"{command} --check ref.png --flip across")


def test_a_row_shows_each_shot_clear_of_its_transitions():
    shots = [("red", 0.3), ("lime", 4), ("blue", 0.3), ("yellow", 0.3), ("cyan", 0.3)]
    fade = {"kind": "fade", "duration": 0.2, "align": "center"}
    shots = [{"duration": d, "transition": fade, "layers": [{"fill": c}]} for c, d in shots]
    shots[0]["duration"] = 0.4
    save("film.yaml", {"size": "128x8", "shots": [*shots, {"duration": 1}]})
    succeed("rasterfx render film.yaml --each pixel=1,2 --sheet -o shots.png")
    sheet = load_picture("shots.png")
    found = [tuple(color[:3]) for color in sheet[40, 70::136]]
    assert found == [(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0), (0, 255, 255)]


@pytest.mark.parametrize("part", ["", "--shot 2"])
def test_a_row_shows_each_title_however_short(part):
    def caption(color, **times):
        return {"text": "I", "style": {"color": color, "box": color, "padding": 64}, **times}

    grouped = {"layers": [caption("blue")], "from": 1, "to": 1.05}
    layers = [caption("yellow", **{"from": 3}), grouped, caption("lime", to=0.2)]
    shots = [{"duration": 1, "layers": [{"fill": "red"}]}, {"duration": 4, "layers": layers}]
    save("film.yaml", {"size": "160x160", "shots": shots})
    succeed(f"rasterfx render film.yaml {part} --each pixel=1,2 --sheet -o titles.png")
    found = [tuple(color[:3]) for color in load_picture("titles.png")[120, 88::168]]
    assert found == [(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)][bool(part) :]


def test_choices_of_one_frame_fill_the_columns_of_the_grid():
    command = "rasterfx still sample.png -n 1 --each background=red,lime,blue,cyan --opacity 0"
    save_picture("sample.png", numpy.full((40, 128, 4), 255, numpy.uint8))
    succeed(f"{command} --sheet --sheet-grid 3x1 -o grid.png")
    sheet = load_picture("grid.png")
    rows = [sheet[top + 50, 70::144, :3].tolist() for top in (0, len(sheet) // 2)]
    assert rows[0] == [[255, 0, 0], [0, 255, 0], [0, 0, 255]] and rows[1][0] == [0, 255, 255]


def test_a_films_dry_run_needs_no_output():
    save("film.yaml", "variants: {side: [8, 16]}\nsize: ${side}x8\nshots: [{duration: 1}]")
    assert "16x8" in succeed("rasterfx render film.yaml --each side --dry-run 2>&1")
    refuse("once for each name", "rasterfx render film.yaml --each side,size --dry-run")
