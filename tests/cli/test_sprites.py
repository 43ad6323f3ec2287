"""Sprites, from a grid of cells and from Aseprite's and TexturePacker's JSON."""
import numpy as np
import pytest
from PIL import Image

from harness import (
    BLUE,
    RED,
    decode,
    draw,
    draw_film,
    draw_sized,
    is_color,
    largest_difference,
    noise,
    notes,
    refuse,
    save,
    save_picture,
    solid,
    succeed,
)

WIDTH, HEIGHT = 8, 6


def make_cells(count=6):
    """Each has a clear border, which differs from cell to cell."""
    cells = np.zeros((count, HEIGHT, WIDTH, 4), np.int16)
    for i, cell in enumerate(cells):
        cell[i % 2 : 4 + i % 3, i % 3 : 7] = noise(7 - i % 3, 4 + i % 3 - i % 2, 5, seed=i)
    return cells


def save_grid(cells):
    save_picture("grid.png", np.vstack([np.hstack(row) for row in np.split(cells, 2)]))


def pack(cells, **extra):
    """Saves sheet.png with the cells trimmed, and every other one turned. Gives their frames."""
    sheet, frames = solid(10 * len(cells), 10, "magenta"), []
    for i, cell in enumerate(cells):
        left, top, right, bottom = Image.fromarray(cell.astype(np.uint8)).getbbox()
        stored = np.rot90(cell[top:bottom, left:right], -(i % 2))
        sheet[1 : 1 + stored.shape[0], 10 * i : 10 * i + stored.shape[1]] = stored
        size = {"w": right - left, "h": bottom - top}
        frames.append(
            {
                "frame": {"x": 10 * i, "y": 1, **size},
                "rotated": i % 2 == 1,
                "spriteSourceSize": {"x": left, "y": top, **size},
                "sourceSize": {"w": WIDTH, "h": HEIGHT},
                **{key: values[i] for key, values in extra.items()},
            }
        )
    save_picture("sheet.png", sheet)
    return frames


def save_aseprite(cells, durations):
    ways = ["forward", "reverse", "pingpong", "pingpong_reverse"]
    tags = [{"name": way, "from": 1, "to": 4, "direction": way} for way in ways]
    meta = {"image": "C:\\art\\sheet.png", "frameTags": tags}
    save("hero.json", {"frames": pack(cells, duration=durations), "meta": meta})


def assert_shows(arguments, cells, order):
    assert largest_difference(draw_sized(WIDTH, HEIGHT, f"still {arguments}"), cells[order]) == 0


def test_a_grid_plays_along_its_rows():
    cells = make_cells()
    save_grid(cells)
    assert largest_difference(draw("still grid.png --cells 3x2"), cells) == 0
    assert_shows("grid.png --cells 3x2 --cell 4 --frames 1", cells, [4])
    assert_shows("grid.png --cells 3x2 --cell 0,5-3,0", cells, [0, 5, 4, 3, 0])
    assert_shows("grid.png --cells 3x2 --cell 1-2 --sequence-fps 30", cells, [1, 1, 2, 2])
    layer = "{input: grid.png, cells: 3x2, cell: [2, 3-4], play: ping-pong}"
    assert (
        largest_difference(draw_film("shots: [{layers: [%s]}]" % layer), cells[[2, 3, 4, 3]]) == 0
    )


@pytest.mark.parametrize(
    "effect",
    [
        "darius {} --filter linear --edge wrap",
        "xexex {} --filter area --edge mirror",
        "mode7 {}",
        "mirage {} --start 2",
        "still {} --filter area --zoom 0.05",
    ],
)
def test_a_cell_is_drawn_as_if_it_had_no_neighbours(effect):
    cells = np.array([noise(WIDTH, HEIGHT, seed=i) for i in range(4)])
    save_grid(cells)
    save_picture("alone.png", cells[2])
    alone = draw_sized(32, 24, effect.format("alone.png") + " --frames 2")
    frozen = "grid.png --cells 2x2 --cell 2,1 --rate 0"
    assert largest_difference(draw_sized(32, 24, effect.format(frozen) + " --frames 2"), alone) == 0


def test_a_long_list_of_cells_is_read_to_its_end():
    cells = make_cells()
    save_grid(cells)
    listed = "0," * 1200 + "4"
    last = draw(f"still grid.png --cells 3x2 --cell {listed} --start 1200f -n 1")
    assert largest_difference(last[0], cells[4]) == 0


def test_tags_play_in_their_direction():
    cells = make_cells()
    save_aseprite(cells, [100] * 6)
    assert largest_difference(draw("still hero.json -r 10"), cells) == 0
    assert_shows("hero.json -r 10 --tag forward --cell 3,0", cells, [4, 1])
    assert_shows("hero.json -r 10 --tag reverse", cells, [4, 3, 2, 1])
    assert_shows("hero.json -r 10 --tag pingpong", cells, [1, 2, 3, 4, 3, 2])
    assert_shows("hero.json -r 10 --tag pingpong_reverse", cells, [4, 3, 2, 1, 2, 3])
    assert_shows("hero.json -r 10 --tag forward --sequence-fps 5 --cell 0-1", cells, [1, 1, 2, 2])


def test_a_hash_has_animations_by_list_or_by_name():
    cells = make_cells(4)
    names = ["run_10.png", "idle.png", "run_2.png", "run_1.png"]
    frames, animations = dict(zip(names, pack(cells))), {"stop": [names[2], names[1]]}
    save("sheet.json", {"frames": frames, "animations": animations, "meta": {}})
    assert_shows("sheet.json", cells, [0, 1, 2, 3])
    assert_shows("sheet.json --tag stop", cells, [2, 1])
    assert_shows("sheet.json --tag run", cells, [3, 2, 0])
    assert_shows("sheet.json --tag idle --frames 1", cells, [1])


def test_a_gif_is_exact_and_keeps_the_durations():
    cells, durations = make_cells(), [100, 40, 250, 70, 30, 1000]
    save_aseprite(cells, durations)
    succeed("rasterfx still hero.json --scale 3 -o out.gif")
    assert largest_difference(decode("out.gif"), cells.repeat(3, 1).repeat(3, 2)) == 0
    with Image.open("out.gif") as gif:
        assert [gif.info["duration"] for _ in map(gif.seek, range(gif.n_frames))] == durations
    save_grid(cells)
    succeed("rasterfx still grid.png --cells 3x2 -o grid.gif")
    assert largest_difference(decode("grid.gif"), cells) == 0


def test_a_batch_gives_each_input_its_own_cells():
    cells = make_cells()
    save_grid(cells)
    job = "{effect: still, input: [grid.png, grid.png], cells: 3x2, cell: [0, 5], output: out.png}"
    save("jobs.yaml", f"[{job}]")
    succeed("rasterfx batch jobs.yaml")
    both = np.where(cells[5][..., 3:] > 0, cells[5], cells[0])
    assert largest_difference(decode("out.png")[0], both) == 0


def test_what_is_not_there_is_refused_with_its_place():
    cells = make_cells()
    save_grid(cells)
    save_aseprite(cells, [100] * 6)
    save("far.json", {"frames": pack(cells), "meta": {"image": "grid.png"}})
    save("lost.json", {"frames": pack(cells), "meta": {"image": "lost.png"}})
    save("hero.aseprite", bytes(4) + b"\xe0\xa5" + bytes(122))
    problems = {
        "grid.png, cells: 5x2": "24x12 pixels do not divide into 5 columns and 2 rows",
        "grid.png, cells: 3x2, cell: 2-6": "grid.png has no cell 6: they run from 0 to 5",
        "grid.png, cells: 3x2, cell: 1-": "is not a number, a run or a list",
        "hero.json, tag: jump": "has no tag 'jump'; it has 'forward', 'reverse'",
        "far.json": "this frame reaches past its image, which is 24x12",
        "lost.json": "lost.json: lost.png",
        "hero.aseprite": "aseprite -b hero.aseprite --sheet hero.png --data hero.json --list-tags",
    }
    for layer, problem in problems.items():
        save("film.yaml", "shots:\n- layers: [{input: %s}]" % layer)
        assert "film.yaml:2:" in refuse(problem, "rasterfx render film.yaml -o out.gif")


def test_the_image_is_an_input():
    save_aseprite(make_cells(), [100] * 6)
    refuse("sheet.png", "rasterfx still hero.json -o sheet.png")
    succeed("rasterfx still hero.json --shard 1/2 -o a.mkv")
    save_picture("sheet.png", solid(60, 10, "red"))
    succeed("rasterfx still hero.json --shard 2/2 -o b.mkv")
    refuse("b.mkv", "rasterfx join a.mkv b.mkv -o out.mkv")


def test_idle_options_get_a_note():
    save_grid(make_cells())
    said = notes("rasterfx still grid.png --cell 1 --tag run -o out.png")
    assert "--cell does nothing here" in said and "--tag does nothing here" in said


def test_a_plain_picture_among_sprites_takes_no_cell():
    save_picture("back.png", noise(7, 5))
    save_picture("pair.png", np.hstack([solid(2, 2, RED), solid(2, 2, BLUE)]))
    job = "still back.png pair.png --cell 1 --fit none -n 1"
    frame = draw(f"{job} --cells 1x1 --cells 2x1")[0]
    assert is_color(frame[2, 3], BLUE) and (frame[0] == noise(7, 5)[0]).all()
    refuse("with 1x1 for a plain picture", f"rasterfx {job} --cells 2x1 -o a.png")
