"""The documents' examples run, against an installed copy."""
import os
import re
import shutil
from pathlib import Path

import pytest
from harness import SOURCE, expect, save, succeed

# Renders take one frame a second, so that they are quick.
QUICK_COMMAND = """\
#!/bin/sh
[ "$1" = join ] || [ "$1" = info ] || set -- "$@" -r 1
exec "${0%/*}/../root/bin/rasterfx" "$@"
"""
BUILDS_OR_NEEDS_SLURM = re.compile("scripts/|cmake|--wrap|sbatch")


@pytest.fixture(autouse=True)
def installed(scratch_folder, monkeypatch):
    succeed("cmake --install $BUILD --prefix $PWD/root")
    shutil.copytree("root/share/rasterfx/samples", "samples")
    shutil.copytree("samples", ".", dirs_exist_ok=True)
    os.mkdir("quick")
    save("quick/rasterfx", QUICK_COMMAND)
    os.chmod("quick/rasterfx", 0o755)
    (pkgconfig,) = Path.cwd().glob("root/lib*/pkgconfig")
    monkeypatch.setenv("PATH", os.path.abspath("quick"), prepend=os.pathsep)
    monkeypatch.setenv("PKG_CONFIG_PATH", str(pkgconfig))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(pkgconfig.parent))


def blocks(language, page):
    """A document's blocks of code in one language."""
    pattern = f"^```{language}\n(.*?)^```$"
    return re.findall(pattern, (SOURCE / page).read_text(), re.MULTILINE | re.DOTALL)


def run_lines(name, lines):
    """The script's name and its trace say which line failed."""
    save(f"{name}.sh", "\n".join(lines).replace("--preview", "--dry-run -o preview.mp4"))
    succeed(f"bash -ex {name}.sh")
    shutil.rmtree("frames", ignore_errors=True)


def test_every_command_runs():
    """The pages share a folder, since some use what others make."""
    shutil.copy("walker.glb", "model.glb")
    succeed("$BUILD/rasterfx xexex bg.png -s 64x36 -n 2 -o clip.mp4")
    save("first.yaml", blocks("yaml", "docs/scenes.md")[0])
    save("bow.yaml", blocks("yaml", "docs/directing.md")[0])
    save("frames.c", "".join(blocks("c", "docs/library.md")))

    pages = [SOURCE / "CONTRIBUTING.md", SOURCE / "README.md", *sorted(SOURCE.glob("docs/*.md"))]
    count = 0
    for page in pages:
        if page.stem == "performance":
            continue
        if page.stem == "videos":
            succeed("rasterfx scroll bg.png -n 2 -o frames/f%04d.png")
        if page.stem == "sprites":
            succeed("rasterfx still bg.png -s 60x70 -o hero.png")
            frames = [{"frame": {"x": 0, "y": 0, "w": 10, "h": 10}}]
            tags = [{"name": "swim", "from": 0, "to": 0}]
            save("hero.json", {"frames": frames, "meta": {"frameTags": tags}})
        if page.stem == "trailer":
            save("words.csv", blocks("csv", page)[0])
            save("teaser.yaml", blocks("yaml", page)[-1])
        lines = "".join(blocks("sh", page)).splitlines()
        lines = [line for line in lines if not BUILDS_OR_NEEDS_SLURM.search(line)]
        run_lines(page.stem, lines)
        count += len(lines)
    assert count > 30

    manual = (SOURCE / "man/rasterfx.1").read_text().replace(r"\-", "-").replace(r"\(aq", "'")
    examples = "".join(re.findall(r"^\.EX$(.*?)^\.EE$", manual, re.MULTILINE | re.DOTALL))
    lines = [line for line in examples.splitlines() if line.startswith("rasterfx")]
    assert lines
    run_lines("manual", lines)


def test_the_film_and_the_batch_render():
    save("film.yaml", blocks("yaml", "docs/films.md")[0])
    succeed("rasterfx render film.yaml -o film.mp4")
    films = [blocks("yaml", f"docs/{page}.md")[0] for page in ("keyframes", "time", "trailer")]
    for film in [*films, blocks("yaml", "docs/trailer.md")[1]]:
        save("film.yaml", film)
        succeed("rasterfx render film.yaml --dry-run")
    shutil.copy("logo.png", "logo_ja.png")
    save("jobs.yaml", "".join(blocks("yaml", "docs/batches.md")))
    succeed("rasterfx batch jobs.yaml --dry-run")


def test_the_program_draws_what_the_command_does():
    save("frames.c", "".join(blocks("c", "docs/library.md")))
    save("CMakeLists.txt", "".join(blocks("cmake", "docs/library.md")))
    succeed("cmake -B b -DCMAKE_PREFIX_PATH=$PWD/root")
    succeed("cmake --build b")
    command = expect(0, "root/bin/rasterfx xexex bg.png -s 320x180 --format rgba -o -")
    assert command.data and expect(0, "b/frames").data == command.data


def bash_completions(words):
    """An interactive shell does not stop at a command that fails, so this one must not either."""
    return succeed(
        f"""
        source root/share/bash-completion/completions/rasterfx
        COMP_WORDS=(rasterfx {words})
        COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
        set +e
        _rasterfx
        echo "${{COMPREPLY[*]}}"
        """
    ).split()


def test_each_shell_completes(monkeypatch):
    monkeypatch.setenv("PATH", os.path.abspath("root/bin"), prepend=os.pathsep)
    assert bash_completions("xex") == ["xexex"]
    assert bash_completions("xexex --div") == ["--diverge"]
    assert bash_completions("scroll --div") == []
    assert bash_completions("render --eac") == ["--each"]
    assert bash_completions("cycle --mode r") == ["rotate"]

    save(
        "complete.fish",
        """
        source root/share/fish/*/rasterfx.fish
        complete -C "rasterfx xexex --filter ne"
        """,
    )
    assert succeed("fish complete.fish | cut -f1") == "nearest\n"

    save(
        "complete.zsh",
        """
        _arguments() { print -l $@ }
        words=(rasterfx cycle)
        source root/share/zsh/*/_rasterfx
        """,
    )
    assert "]:value:(bounce rotate)" in succeed("zsh complete.zsh")
