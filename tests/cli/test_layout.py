"""The folders of lib/ depend on each other in one direction, as docs/architecture.md lists them."""
import re
from graphlib import TopologicalSorter

from harness import SOURCE

LIB = SOURCE / "lib"
FILES = [path for path in LIB.rglob("*") if path.suffix in (".c", ".h", ".glsl")]


def includes_of(path):
    names = re.findall(r'(?m)^#include "(.+/.+)"', path.read_text())
    return [(LIB / name).parent for name in names]


def documented_rows():
    text = (SOURCE / "docs/architecture.md").read_text()
    table = text.split("| `lib/` |")[1].split("\n\n")[0].splitlines()[2:]
    cells = [line.split("|")[1] for line in table]
    return {name: row for row, cell in enumerate(cells) for name in re.findall(r"`(\w+)/`", cell)}


def test_a_folder_uses_only_those_on_earlier_rows():
    rows = documented_rows()
    assert set(rows) == {path.relative_to(LIB).parts[0] for path in FILES}
    for path in FILES:
        own = path.relative_to(LIB).parts[0]
        for folder in includes_of(path):
            used = folder.relative_to(LIB).parts[0]
            assert used == own or rows[used] < rows[own], f"{path} includes from {used}/"


def test_subfolders_have_no_cycles():
    folders = TopologicalSorter()
    for path in FILES:
        folders.add(path.parent, *(set(includes_of(path)) - {path.parent}))
    assert LIB / "scene/raster" in list(folders.static_order())


def test_the_command_uses_only_the_public_header():
    for path in (SOURCE / "cli").rglob("*.[ch]"):
        assert includes_of(path) == [], path
